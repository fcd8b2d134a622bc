//! What hooks have reported and the fold has not taken in yet, as one line of JSON each. Hooks only append to it.

use super::file::{self, Durability, Lock};
use crate::money::ledger::Line;
use crate::say;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::OpenOptions;
use std::io::{Seek, Write};
use std::path::PathBuf;

/// A hook with a budget reads all of it, so a fold is due each time it has grown by this much.
const BYTES_BETWEEN_FOLDS: u64 = 8 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Request(Line),
    /// A session's log outside DSH's home, which the fold would not find by itself.
    Log(PathBuf),
}

/// It is locked for as long as this lives.
pub struct Tail {
    path: PathBuf,
    _lock: Lock,
}

impl Tail {
    pub(super) fn lock(path: PathBuf) -> Result<Self> {
        let _lock = Lock::guarding(&path)?;
        Ok(Self { path, _lock })
    }

    pub fn read(&self) -> Result<Vec<Item>> {
        read(&self.path)
    }

    /// Gives whether a fold is due.
    pub fn append(&self, items: &[Item]) -> Result<bool> {
        if items.is_empty() {
            return Ok(false);
        }
        let bytes = encoded(items)?;
        let append = || {
            let mut file = file::open_or_create(&self.path, OpenOptions::new().append(true))?;
            file.write_all(&bytes)?;
            file.stream_position()
        };
        let end =
            append().with_context(|| say!("file-cannot-write", path = self.path.display()))?;
        let start = end.saturating_sub(bytes.len() as u64);
        Ok(start / BYTES_BETWEEN_FOLDS != end / BYTES_BETWEEN_FOLDS)
    }

    /// For the fold alone.
    pub fn replace(&self, items: &[Item]) -> Result<()> {
        file::write(&self.path, &encoded(items)?, Durability::Quick)
    }
}

/// A line that a killed hook left unfinished was never acknowledged, and is reported again.
pub(super) fn read(path: &std::path::Path) -> Result<Vec<Item>> {
    let bytes = file::read(path).with_context(|| say!("cannot-read", path = path.display()))?;
    let bytes = bytes.unwrap_or_default();
    let lines = bytes
        .split(|byte| *byte == b'\n')
        .filter(|it| !it.is_empty());
    Ok(Vec::from_iter(
        lines.filter_map(|line| serde_json::from_slice(line).ok()),
    ))
}

/// Each line begins with its line break, so that it never joins an unfinished one.
fn encoded(items: &[Item]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items {
        bytes.push(b'\n');
        serde_json::to_writer(&mut bytes, item)?;
    }
    Ok(bytes)
}

pub fn requests_in(items: &[Item]) -> impl Iterator<Item = &Line> {
    items.iter().filter_map(|item| match item {
        Item::Request(line) => Some(line),
        Item::Log(_) => None,
    })
}
