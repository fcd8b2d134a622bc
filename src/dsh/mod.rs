//! All that knows DSH: its home, its log, its markers, its tools and its patch file.

pub mod call;
pub mod headless;
pub mod log;
pub mod patch;
pub mod plugin;
pub mod prompts;
pub mod shell;
mod shim;
pub mod text;
pub mod tools;
pub mod version;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

const SQLITE_STORE: &str = ".segments/sessions.sqlite";

/// Why a total may be short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    Sqlite,
    Folder,
    Unopened,
    NoHeader,
    /// A format that `te` does not know, and reads as far as its records parse.
    Format(u32),
    DamagedFrame,
    OversizedRecord,
    DamagedRecord,
}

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

    /// Each session's log, and what kept others from being found.
    pub fn logs(&self) -> Listing {
        let mut listing = Listing::default();
        let root = self.sessions();
        if root.join(SQLITE_STORE).exists() {
            listing.gaps.push(Gap::Sqlite);
        }
        let mut sessions = Vec::new();
        for project in listing.take(entries(&root)) {
            sessions.extend(listing.take(entries(&project)));
        }
        let found: Vec<_> = sessions
            .par_iter()
            .map(|folder| newest_log(folder))
            .collect();
        for log in found {
            let log = listing.take(log);
            listing.logs.extend(log);
        }
        listing
    }
}

#[derive(Default)]
pub struct Listing {
    pub logs: Vec<(PathBuf, Stamp)>,
    pub gaps: Vec<Gap>,
}

impl Listing {
    fn take<T: Default>(&mut self, found: Result<T, Gap>) -> T {
        found.unwrap_or_else(|gap| {
            self.gaps.push(gap);
            T::default()
        })
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Gap> {
    match fs::read_dir(folder) {
        Ok(entries) => Ok(entries.flatten().map(|entry| entry.path()).collect()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Vec::new())
        }
        Err(_) => Err(Gap::Folder),
    }
}

/// Where DSH has migrated a log, the newest format stands for the session.
fn newest_log(folder: &Path) -> Result<Option<(PathBuf, Stamp)>, Gap> {
    let mut logs = Vec::new();
    for path in entries(folder)? {
        let Some(version) = log_version(&path) else {
            continue;
        };
        // This follows a link, whose own size and time never change.
        let metadata = path.metadata().map_err(|_| Gap::Unopened)?;
        logs.push((version, Stamp::of(&metadata), path));
    }
    let newest = logs
        .into_iter()
        .max_by_key(|(version, stamp, _)| (*version, stamp.modified_us));
    Ok(newest.map(|(_, stamp, path)| (path, stamp)))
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
