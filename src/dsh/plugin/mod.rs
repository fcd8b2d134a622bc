//! `te`'s place in a DSH home: a row in the patch file, the shim, and a copy of the binary.

mod binary;
mod shim_files;

use super::Home;
use super::patch::{self, PatchRow};
use crate::say;
use crate::store::Fault;
use crate::store::file::{self, Lock};
use anyhow::{Context, Result, ensure};
use shim_files::ShimFiles;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// From the patch file, so that the home can be moved or copied.
const SHIM: &str = "./te/hooks/shim.mjs";
pub const PACKAGE: &str = "dsh-plugin-te";

/// A change to the patch file. `None` is no file.
pub struct Edit {
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Installation {
    Absent,
    /// Its row is disabled, or a file that the row names is gone.
    Inert,
    Loads,
}

impl Home {
    pub fn installation(&self) -> Installation {
        let packages = self.packages();
        if packages.iter().any(|(_, binary)| binary.exists()) {
            return Installation::Loads;
        }
        let is_whole = |row: &PatchRow| {
            self.path.join(&row.shim).exists() && self.binary_for(row.bin.as_ref()).is_some()
        };
        match self.installed_row().ok().flatten() {
            None if packages.is_empty() => Installation::Absent,
            Some(row) if is_whole(&row) && !self.is_row_disabled() => Installation::Loads,
            _ => Installation::Inert,
        }
    }

    pub fn is_row_disabled(&self) -> bool {
        self.read_patch()
            .is_ok_and(|text| patch::is_disabled(&text.unwrap_or_default()))
    }

    pub fn installed_row(&self) -> Result<Option<PatchRow>> {
        self.read_patch()
            .and_then(|text| patch::find(&text.unwrap_or_default()))
            .with_context(|| say!("file-cannot-read", path = self.patch_file().display()))
    }

    pub fn shim_is_current(&self) -> bool {
        self.shim_files().is_current()
    }

    /// `binary` is the one that is running.
    pub fn install(&self, binary: &Path, dry_run: bool) -> Result<Edit> {
        let add = |text: Option<&str>| patch::add(text, &self.row_for(binary, text)?).map(Some);
        // Tried first with no lock, so that a refusal leaves nothing behind.
        let planned = self.plan(add)?;
        if dry_run {
            return Ok(planned);
        }
        let _lock = self.lock_install()?;
        self.write_files(binary)?;
        self.apply(self.plan(add)?)
    }

    /// Carries an upgrade into the home, when `binary` is the one that the row names or a later version.
    pub fn refresh(&self, binary: &Path) -> Result<()> {
        if !self.needs_refresh(binary) {
            return Ok(());
        }
        let _lock = self.lock_install()?;
        // Another process may have done it, or taken te out, before this one got the lock.
        if !self.needs_refresh(binary) {
            return Ok(());
        }
        self.write_files(binary)?;
        let renew = |text: Option<&str>| match text {
            Some(old) if self.can_rewrite(old) => {
                patch::add(text, &self.row_for(binary, text)?).map(Some)
            }
            _ => Ok(text.map(str::to_owned)),
        };
        self.apply(self.plan(renew)?).map(drop)
    }

    fn needs_refresh(&self, binary: &Path) -> bool {
        let text = self.read_patch().ok().flatten().unwrap_or_default();
        let Ok(Some(row)) = patch::find(&text) else {
            return false;
        };
        if !is_same_file(binary, row.bin.as_ref()) {
            return self.shim_files().is_older() && self.can_rewrite(&text);
        }
        let is_row_outdated = row.shim != SHIM && self.can_rewrite(&text);
        let is_copied = binary::is_copy_of(&self.binary_copy(), binary);
        is_row_outdated || !is_copied || !self.shim_is_current()
    }

    /// A row that the user has edited or write-protected is never rewritten unasked.
    fn can_rewrite(&self, text: &str) -> bool {
        patch::is_as_written(text) && file::check_editable(&self.patch_file()).is_ok()
    }

    /// The row names the place where upgrades arrive, which the copy is not.
    fn row_for(&self, binary: &Path, text: Option<&str>) -> Result<PatchRow> {
        let bin = match patch::find(text.unwrap_or_default())? {
            Some(old) if self.is_binary_copy(binary) => old.bin,
            _ => binary
                .to_str()
                .with_context(|| say!("install-path-not-unicode", path = binary.display()))?
                .to_owned(),
        };
        Ok(PatchRow {
            shim: SHIM.to_owned(),
            bin,
        })
    }

    /// The binary comes first: an old shim works with a new binary, which can also finish the upgrade.
    fn write_files(&self, binary: &Path) -> Result<()> {
        if !self.is_binary_copy(binary) {
            file::copy_program(binary, &self.binary_copy())?;
        }
        self.shim_files().write()
    }

    pub fn uninstall(&self, dry_run: bool) -> Result<Edit> {
        let remove = |text: Option<&str>| text.map_or(Ok(None), patch::remove);
        let planned = self.plan(remove)?;
        if dry_run {
            return Ok(planned);
        }
        let lock = self.lock_install()?;
        let edit = self.apply(self.plan(remove)?)?;
        drop(lock);
        self.shim_files().delete();
        file::delete_program(&self.binary_copy())?;
        let own = self.path.join("te");
        let _ = fs::remove_file(own.join("hooks").join("install.lock"));
        for folder in [own.join("hooks"), own.join("bin"), own] {
            let _ = fs::remove_dir(folder);
        }
        Ok(edit)
    }

    /// The profiles that have `te` from `dsh plugin add`, each with its binary.
    pub fn packages(&self) -> Vec<(String, PathBuf)> {
        let package = |profile: fs::DirEntry| {
            let name = profile.file_name().to_string_lossy().into_owned();
            let folder = profile.path().join("node_modules").join(PACKAGE);
            folder.exists().then(|| (name, binary::packaged(&folder)))
        };
        file::list(&self.path.join("profiles"))
            .filter_map(package)
            .collect()
    }

    fn shim_files(&self) -> ShimFiles {
        ShimFiles {
            folder: self.path.join("te").join("hooks"),
        }
    }

    fn read_patch(&self) -> Result<Option<String>> {
        let path = self.patch_file();
        let bytes = path.metadata().map_or(0, |file| file.len());
        ensure!(bytes <= patch::MAX_BYTES as u64, say!("patch-too-large"));
        let text = file::read(&path)?.map(String::from_utf8).transpose();
        text.ok().with_context(|| say!("patch-not-utf8"))
    }

    /// What `change` would make of the patch file, if that can be written.
    fn plan(&self, change: impl Fn(Option<&str>) -> Result<Option<String>>) -> Result<Edit> {
        let path = self.patch_file();
        let cannot_edit = || say!("file-cannot-edit", path = path.display());
        let before = self.read_patch().with_context(cannot_edit)?;
        let mut after = change(before.as_deref()).with_context(cannot_edit)?;
        if after.is_none() && path.is_symlink() && before.is_some() {
            after = Some("[]\n".to_owned());
        }
        if after != before {
            file::check_editable(&path).with_context(cannot_edit)?;
        }
        Ok(Edit { before, after })
    }

    fn apply(&self, edit: Edit) -> Result<Edit> {
        match &edit.after {
            _ if edit.after == edit.before => {}
            Some(text) => file::write_through_links(&self.patch_file(), text.as_bytes())?,
            None => file::delete(&self.patch_file())?,
        }
        Ok(edit)
    }

    /// Its holder may be copying a binary, which takes longer than a hook would wait.
    fn lock_install(&self) -> Result<Lock> {
        let path = self.shim_files().folder.join("install.lock");
        let lock = Lock::try_take(&path, Duration::from_secs(30))?;
        Ok(lock.ok_or(Fault::Locked(path))?)
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    let real = |path| dunce::canonicalize(path).ok();
    real(one).is_some_and(|one| Some(one) == real(other))
}
