//! The shim on disk. Each version's files have a folder of their own, and a one-line entry point names the folder.
//! That line is written last, so DSH finds a whole set wherever an install is cut short.

use super::PACKAGE;
use crate::call::digest;
use crate::dsh::shim::FILES;
use crate::store::file::{self, Durability, TEMPORARY_PREFIX};
use anyhow::Result;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;

const ENTRY: &str = "shim.mjs";
/// DSH looks for this beside the entry point.
const MANIFEST: &str = "package.json";
const CLIENT: &str = "client.js";
/// What 0.1.0 put beside the entry point.
const LOOSE_FILES: [&str; 6] = [
    "hooks.json",
    "runner.mjs",
    "session.mjs",
    "tools.mjs",
    "model.mjs",
    "person.mjs",
];

type Version = [u32; 3];

pub struct ShimFiles {
    pub folder: PathBuf,
}

impl ShimFiles {
    pub fn is_current(&self) -> bool {
        layout(FILES)
            .iter()
            .all(|(name, text)| self.holds(name, text))
    }

    /// Whether an earlier version of `te` wrote them.
    pub fn is_older(&self) -> bool {
        let installed = self.installed_set().and_then(|set| version_of(&set));
        installed.or(Some([0, 1, 0])) < version_of(&set_name(FILES))
    }

    pub fn write(&self) -> Result<()> {
        let previous = self.installed_set();
        for (name, text) in layout(FILES) {
            if !self.holds(&name, &text) {
                file::write(&self.folder.join(name), text.as_bytes(), Durability::Synced)?;
            }
        }
        // The previous set stays, since a running DSH may still read from it.
        let current = set_name(FILES);
        if let Some(previous) = previous.filter(|previous| *previous != current) {
            self.delete_sets_except(&[&previous, &current]);
        }
        Ok(())
    }

    pub fn delete(&self) {
        for name in [ENTRY, MANIFEST] {
            let _ = fs::remove_file(self.folder.join(name));
        }
        self.delete_sets_except(&[]);
    }

    fn delete_sets_except(&self, kept: &[&str]) {
        for entry in file::list(&self.folder) {
            let name = entry.file_name().to_string_lossy().into_owned();
            if version_of(&name).is_some() && !kept.contains(&name.as_str()) {
                let _ = fs::remove_dir_all(entry.path());
            } else if LOOSE_FILES.contains(&name.as_str()) || name.starts_with(TEMPORARY_PREFIX) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn holds(&self, name: &str, text: &str) -> bool {
        self.read(name).is_some_and(|found| found == text)
    }

    fn read(&self, name: &str) -> Option<String> {
        String::from_utf8(file::read(&self.folder.join(name)).ok()??).ok()
    }

    fn installed_set(&self) -> Option<String> {
        let entry = self.read(ENTRY)?;
        let path = entry.strip_prefix("export * from './")?;
        Some(path.split_once('/')?.0.to_owned())
    }
}

/// Such as `0.1.0-3fa9c2d41b07`.
fn set_name(files: &[(&str, &str)]) -> String {
    let contents = digest(files.iter().flat_map(|(name, text)| [name, text]));
    format!("{}-{contents:012x}", env!("CARGO_PKG_VERSION"))
}

fn version_of(set: &str) -> Option<Version> {
    let numbers = set.split_once('-')?.0.split('.');
    let numbers: Option<Vec<u32>> = numbers.map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// Every file, in an order in which none names a file that comes after it.
fn layout(files: &[(&str, &str)]) -> Vec<(String, String)> {
    let set = set_name(files);
    let mut layout: Vec<(String, String)> = files
        .iter()
        .map(|(name, text)| (format!("{set}/{name}"), renamed(name, text)))
        .collect();
    if let Some((_, manifest)) = files.iter().find(|(name, _)| *name == MANIFEST) {
        layout.push((
            MANIFEST.to_owned(),
            pointing_into(&set, &renamed(MANIFEST, manifest)),
        ));
    }
    let entry = format!("export * from './{set}/{ENTRY}'\n");
    layout.push((ENTRY.to_owned(), entry));
    layout
}

/// DSH's window does not start if two plugins have one name, and the package may be installed as well.
fn renamed(name: &str, text: &str) -> String {
    if [MANIFEST, CLIENT].contains(&name) {
        text.replacen(PACKAGE, &format!("{PACKAGE}-installed"), 1)
    } else {
        text.to_owned()
    }
}

/// The manifest as it reads from one folder further up.
fn pointing_into(set: &str, manifest: &str) -> String {
    let mut manifest: Value = serde_json::from_str(manifest).unwrap_or_default();
    let exports = manifest["exports"].as_object_mut().into_iter().flatten();
    for (_, target) in exports {
        if let Some(name) = target.as_str().and_then(|path| path.strip_prefix("./")) {
            *target = format!("./{set}/{name}").into();
        }
    }
    manifest.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_dsh_opens_first_is_written_last_and_points_into_the_set() {
        let files = [
            (ENTRY, "export const name = 'te'"),
            (MANIFEST, r#"{"exports":{"./client":"./client.js"}}"#),
            ("client.js", ""),
        ];
        let set = set_name(&files);
        let layout = layout(&files);
        let (inside, front) = layout.split_at(files.len());
        assert!(inside.iter().all(|(name, _)| name.starts_with(&set)));
        let manifest = format!(r#"{{"exports":{{"./client":"./{set}/client.js"}}}}"#);
        assert_eq!(front[0], (MANIFEST.into(), manifest));
        assert_eq!(front[1].1, format!("export * from './{set}/shim.mjs'\n"));
    }

    #[test]
    fn a_sets_name_gives_its_version() {
        for (name, version) in [
            ("0.10.2-3fa9c2d41b07", Some([0, 10, 2])),
            ("1.0.0-rc.1-3fa9c2d41b07", Some([1, 0, 0])),
            ("my-notes", None),
            ("2026-backup", None),
        ] {
            assert_eq!(version_of(name), version, "{name}");
        }
    }
}
