//! Keeps the state folder bounded, and removes it on request.

use super::edited::Object;
use super::file::{self, Durability, TEMPORARY_PREFIX, list, with_suffix};
use super::{Store, document};
use crate::config::{entries_of, known_key};
use anyhow::{Context, Result};
use chrono::DateTime;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DAY: Duration = Duration::from_secs(24 * 3600);
const MAX_LOG_BYTES: u64 = 128 * 1024;
/// All that `te` ever puts at the top of its folder, which the user may share with other things.
const OWN_FOLDERS: &[&str] = &[
    "live",
    "days",
    "totals",
    "jobs",
    "spending",
    "summaries",
    "unlearned",
    "checkouts",
    "trials",
    "repos",
];
const OWN_FILES: &[&str] = &[
    "config.json",
    "prices.json",
    "fold-index.json",
    "host.json",
    "habits.json",
    "missing-programs.json",
    "budgeted.json",
    "budget-units.json",
    "recent.json",
    "tail.jsonl",
    "taken-steps.json",
    "installed.json",
    "trial.json",
    "trial-run.lock",
    "errors.log",
    "fold.lock",
    "fold-queue.lock",
    "swept",
    "te-report.html",
];

impl Store {
    pub fn error_log(&self) -> PathBuf {
        self.root.join("errors.log")
    }

    pub fn log_error(&self, line: &str) -> std::io::Result<()> {
        let path = self.error_log();
        if path.metadata().is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
            fs::rename(&path, with_suffix(&path, ".1"))?;
        }
        let mut log = file::open_or_create(&path, OpenOptions::new().append(true))?;
        log.write_all(format!("{line}\n").as_bytes())
    }

    /// At most once a day: drops idle sessions, old budget days, old set-aside files and what a killed writer left.
    pub fn sweep(&self) -> Result<()> {
        let stamp = self.root.join("swept");
        if age(&stamp).is_some_and(|age| age < DAY) {
            return Ok(());
        }
        for path in self.files() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
            let is_transient = ["live", "totals", "jobs", "days"]
                .iter()
                .any(|it| folder == *it);
            // A lock file is never written to, so it is as old as the record that it guards.
            let measured = if is_transient && name.ends_with(".lock") {
                path.with_extension("")
            } else {
                path.clone()
            };
            let keep_for = match () {
                () if name.starts_with(TEMPORARY_PREFIX) => DAY,
                () if is_transient
                    || name.ends_with(document::SET_ASIDE) && folder != "spending" =>
                {
                    33 * DAY
                }
                () => continue,
            };
            if age(&measured)
                .or(age(&path))
                .is_some_and(|age| age > keep_for)
                && !self.is_another_programs(&path)
            {
                let _ = fs::remove_file(&path);
            }
        }
        file::write(&stamp, b"", Durability::Quick)
    }

    /// Every file of `te`'s own.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_own = |name: &str| {
            let is_beside = |own: &&str| {
                name.strip_prefix(*own)
                    .is_some_and(|rest| ["", ".1", ".lock", ".good", ".damaged"].contains(&rest))
            };
            name.starts_with(TEMPORARY_PREFIX) || OWN_FILES.iter().any(is_beside)
        };
        let mut files: Vec<PathBuf> = list(&self.root)
            .filter(|entry| is_own(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .collect();
        let is_state = |name: &str| {
            name.starts_with(TEMPORARY_PREFIX)
                || [".json", ".json.lock", ".json.good", ".json.damaged"]
                    .iter()
                    .any(|end| name.ends_with(end))
        };
        for folder in self.folders() {
            files.extend(
                list(&folder)
                    .filter(|entry| is_state(&entry.file_name().to_string_lossy()))
                    .map(|entry| entry.path()),
            );
        }
        files
    }

    /// `TE_HOME` may name a folder that other programs use too, so a file's name alone proves nothing.
    /// An empty file is what a power cut leaves.
    pub fn is_another_programs(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let starts = |is_ours: fn(&[u8]) -> bool| {
            fs::read(path).is_ok_and(|bytes| bytes.is_empty() || is_ours(&bytes))
        };
        let is_at_top = path.parent() == Some(&self.root);
        if is_at_top && !self.is_shared
            || path.parent().and_then(Path::parent) == Some(&self.root.join("repos"))
        {
            return false;
        }
        let is_ours = match name.as_ref() {
            "config.json" if is_at_top => self
                .settings(None)
                .read()
                .is_ok_and(|object| holds_only_settings(&object)),
            "prices.json" if is_at_top => {
                self.prices().read().is_ok_and(|object| !object.is_empty())
            }
            "errors.log" | "errors.log.1" => starts(is_error_log),
            "te-report.html" => true,
            _ if name.ends_with(".json") || name.ends_with(".lock") || name == "swept" => {
                starts(document::is_document)
            }
            _ => true,
        };
        !is_ours
    }

    /// Inner ones first.
    fn folders(&self) -> Vec<PathBuf> {
        let is_key = |name: &str| {
            name.rsplit_once('-').is_some_and(|(_, hash)| {
                hash.len() == 10 && hash.bytes().all(|b| b.is_ascii_hexdigit())
            })
        };
        let repositories = list(&self.root.join("repos"))
            .filter(|entry| is_key(&entry.file_name().to_string_lossy()));
        let own = OWN_FOLDERS
            .iter()
            .filter(|name| **name != "repos")
            .map(|name| self.root.join(name));
        repositories.map(|entry| entry.path()).chain(own).collect()
    }

    /// Deletes `te`'s own files, and each folder that this leaves empty.
    pub fn purge(&self) -> Result<()> {
        for path in self
            .files()
            .into_iter()
            .filter(|path| !self.is_another_programs(path))
        {
            fs::remove_file(&path)
                .with_context(|| crate::say!("file-cannot-delete", path = path.display()))?;
        }
        for folder in self
            .folders()
            .into_iter()
            .chain([self.root.join("repos"), self.root.clone()])
        {
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}

/// Words such as `enabled` and `language` could be any program's.
fn holds_only_settings(object: &Object) -> bool {
    let entries = entries_of(object);
    let is_marked = match object.get("format") {
        Some(format) => format == 1,
        None => entries.iter().any(|(key, _)| key.contains('_')),
    };
    is_marked && entries.iter().all(|(key, _)| known_key(key).is_ok())
}

fn is_error_log(bytes: &[u8]) -> bool {
    let is_ours = |line: &str| {
        let (time, rest) = line.split_once(' ').unwrap_or_default();
        let is_place =
            rest.starts_with("hook") || rest.starts_with("fold") || rest.ends_with(": panic");
        is_place && DateTime::parse_from_rfc3339(time).is_ok()
    };
    String::from_utf8_lossy(bytes).lines().all(is_ours)
}

/// `None` too for a time in the future, as after the clock was set back.
pub fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}
