//! `.te.json` at a checkout's root. It comes with the clone, so it is small, plain and never a way to another file.

use super::edited::{self, Object};
use super::file;
use crate::say;
use anyhow::{Context, Result, ensure};
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::Value;
use std::path::{Path, PathBuf};

const NAME: &str = ".te.json";
const FACTS: &str = "facts";
const MAX_BYTES: u64 = 64 * 1024;

pub struct CheckoutFile {
    pub path: PathBuf,
}

#[derive(Default)]
pub struct Contents {
    pub facts: Vec<Value>,
    pub settings: Object,
}

impl CheckoutFile {
    pub fn in_folder(root: &Path) -> Self {
        let path = root.join(NAME);
        Self { path }
    }

    /// Empty if there is no file.
    pub fn read(&self) -> Result<Contents> {
        // A log from another system has a root that is not absolute here.
        let found = self
            .path
            .symlink_metadata()
            .ok()
            .filter(|_| self.path.is_absolute());
        let Some(metadata) = found else {
            return Ok(Contents::default());
        };
        let path = self.path.display();
        ensure!(metadata.is_file(), say!("checkout-not-a-file", path = path));
        ensure!(
            metadata.len() <= MAX_BYTES,
            say!("checkout-too-large", path = path)
        );
        let mut settings = edited::read(&self.path)?;
        let facts = match settings.remove(FACTS) {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Array(facts)) => facts,
            Some(_) => anyhow::bail!(say!("checkout-facts-no-list", path = path)),
        };
        Ok(Contents { facts, settings })
    }

    /// Each fact is its keys and values. Comments, order and layout stay as the team left them.
    pub fn add_facts(&self, facts: Vec<Vec<(String, String)>>) -> Result<()> {
        self.read()?;
        let text = edited::read_text(&self.path)?.unwrap_or_default();
        let root = CstRootNode::parse(&text, &edited::syntax())?;
        let list = root.object_value_or_set().array_value_or_set(FACTS);
        list.ensure_multiline();
        for fact in facts {
            let fields = fact
                .into_iter()
                .map(|(key, text)| (key, CstInputValue::String(text)));
            list.append(CstInputValue::Object(fields.collect()));
        }
        let written = file::write_through_links(&self.path, root.to_string().as_bytes());
        written.with_context(|| say!("checkout-not-written"))
    }
}
