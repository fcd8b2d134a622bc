//! JSON files that people edit: settings and prices.

use super::Fault;
use super::document::GOOD_COPY;
use super::file::{self, Durability, Lock, with_suffix};
use crate::say;
use anyhow::{Context, Result, bail, ensure};
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, parse_to_serde_value};
use serde_json::{Map, Value};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 1024 * 1024;

pub type Object = Map<String, Value>;

pub struct EditedFile {
    pub path: PathBuf,
    /// What else it takes to count as readable.
    pub check: fn(&Object) -> Result<()>,
}

impl EditedFile {
    /// Empty if there is no file.
    pub fn read(&self) -> Result<Object> {
        let object = read(&self.path)?;
        (self.check)(&object)
            .with_context(|| say!("edited-not-valid", path = self.path.display()))?;
        Ok(object)
    }

    /// While the file cannot be read, the last good copy stands in, and the second value says so.
    pub fn read_or_last_good(&self) -> (Object, Option<String>) {
        let problem = match self.read() {
            Ok(object) => return (object, None),
            Err(problem) => format!("{problem:#}"),
        };
        let copy = self.good_copy();
        let object = read(&copy).unwrap_or_default();
        let warning = if object.is_empty() {
            say!("edited-ignored", problem = problem)
        } else {
            say!("edited-good-copy", problem = problem, copy = copy.display())
        };
        (object, Some(warning))
    }

    /// Comments, order and layout stay as the person left them.
    pub fn update(&self, change: impl FnOnce(&CstObject)) -> Result<()> {
        let _lock = Lock::guarding(&self.path)?;
        self.read().with_context(|| say!("edited-mend-first"))?;
        let root = CstRootNode::parse(&read_text(&self.path)?.unwrap_or_default(), &syntax())?;
        let object = root.object_value_or_set();
        if object.get("format").is_none() {
            object.append("format", CstInputValue::Number(FORMAT.to_string()));
        }
        change(&object);
        file::write_through_links(&self.path, root.to_string().as_bytes())?;
        file::write(
            &self.good_copy(),
            root.to_string().as_bytes(),
            Durability::Synced,
        )
    }

    /// Takes a hand edit into the good copy.
    pub fn keep_good_copy(&self) -> Result<()> {
        let is_behind = || {
            self.read()
                .ok()
                .filter(|object| read(&self.good_copy()).ok().as_ref() != Some(object))
        };
        if is_behind().is_none() {
            return Ok(());
        }
        let _lock = Lock::guarding(&self.path)?;
        let Some(object) = is_behind() else {
            return Ok(());
        };
        file::write(
            &self.good_copy(),
            &serde_json::to_vec_pretty(&object)?,
            Durability::Synced,
        )
    }

    fn good_copy(&self) -> PathBuf {
        with_suffix(&self.path, GOOD_COPY)
    }
}

/// Comments and trailing commas are fine. `1,5` must not pass for two values.
pub(super) fn syntax() -> ParseOptions {
    ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        ..ParseOptions::default()
    }
}

pub(super) fn read_text(path: &Path) -> Result<Option<String>> {
    let metadata = match path.metadata() {
        // A link to a file that is gone still shows that there should be one.
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => return Ok(None),
        other => other.with_context(|| say!("cannot-read", path = path.display()))?,
    };
    ensure!(
        metadata.len() <= MAX_BYTES,
        say!("edited-too-large", path = path.display())
    );
    let bytes = file::read(path).with_context(|| say!("cannot-read", path = path.display()))?;
    let bytes = bytes.unwrap_or_default();
    // This follows a byte-order mark, so it reads what Notepad and PowerShell save.
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !malformed && !text.contains('\0'),
        say!("edited-not-text", path = path.display())
    );
    Ok(Some(text.into_owned()))
}

pub(super) fn read(path: &Path) -> Result<Object> {
    let Some(text) = read_text(path)? else {
        return Ok(Object::new());
    };
    // A file that had settings and is now empty was more likely cut off than cleared.
    let had_content = || {
        with_suffix(path, GOOD_COPY)
            .metadata()
            .is_ok_and(|copy| copy.len() > 2)
    };
    ensure!(
        !text.trim().is_empty() || !had_content(),
        say!("edited-empty", path = path.display())
    );
    let object: Option<Object> = parse_to_serde_value(&text, &syntax())
        .with_context(|| say!("edited-not-an-object", path = path.display()))?;
    let object = object.unwrap_or_default();
    if object
        .get("format")
        .and_then(Value::as_u64)
        .is_some_and(|format| format > FORMAT)
    {
        bail!(Fault::Newer(path.to_owned()));
    }
    Ok(object)
}
