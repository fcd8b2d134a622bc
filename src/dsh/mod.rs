//! All that knows DSH: its home, its log, its markers, its tools and its patch file.

pub mod call;
pub mod log;
pub mod patch;
pub mod plugin;
mod shim;
pub mod text;
pub mod tools;
pub mod version;

use crate::store::file::list;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

pub struct Home {
    pub path: PathBuf,
}

/// Changes whenever a log does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub bytes: u64,
    pub modified_us: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self {
            bytes: metadata.len(),
            modified_us: modified.unwrap_or_default().as_micros() as u64,
        }
    }
}

impl Home {
    pub fn patch_file(&self) -> PathBuf {
        self.path.join("cordis.patch.yml")
    }

    pub fn sessions(&self) -> PathBuf {
        self.path.join("sessions")
    }

    /// Each session's log. Where DSH has migrated one, the newest format.
    pub fn logs(&self) -> Vec<(PathBuf, Stamp)> {
        let projects = list(&self.sessions());
        let sessions: Vec<PathBuf> = projects
            .flat_map(|project| list(&project.path()))
            .map(|session| session.path())
            .collect();
        let newest = |session: &PathBuf| {
            let logs = list(session).filter_map(|entry| {
                Some((
                    log_version(Path::new(&entry.file_name()))?,
                    Stamp::of(&entry.metadata().ok()?),
                    entry,
                ))
            });
            logs.max_by_key(|(version, stamp, _)| (*version, stamp.modified_us))
                .map(|(_, stamp, entry)| (entry.path(), stamp))
        };
        sessions.par_iter().filter_map(newest).collect()
    }
}

/// The format that a log's name gives: 4 for `session.v4.jsonl.zstd`.
fn log_version(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?;
    let version = name
        .strip_suffix(".zstd")
        .unwrap_or(name)
        .strip_suffix(".jsonl")?
        .strip_prefix("session")?;
    if version.is_empty() {
        Some(0)
    } else {
        version.strip_prefix(".v")?.parse().ok()
    }
}
