//! The shim's files, and `te`'s place in a DSH home.

use super::Home;
use super::patch::{self, Row};
use super::shim::FILES;
use crate::store::file::{self, Durability, Lock};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

pub const PACKAGE: &str = "dsh-plugin-te";

/// A change to the patch file. `None` is no file.
pub struct Edit {
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Absent,
    /// Its row is disabled, or a file that the row names is gone.
    Inert,
    Loads,
}

impl Home {
    pub fn standing(&self) -> Standing {
        let is_whole =
            |row: &Row| self.path.join(&row.shim).exists() && which::which(&row.bin).is_ok();
        match self.installed_row().ok().flatten() {
            _ if !self.packages().is_empty() => Standing::Loads,
            None => Standing::Absent,
            Some(row) if is_whole(&row) && !self.is_row_disabled() => Standing::Loads,
            Some(_) => Standing::Inert,
        }
    }

    pub fn is_row_disabled(&self) -> bool {
        self.read_patch()
            .is_ok_and(|text| patch::is_disabled(&text.unwrap_or_default()))
    }

    fn shim_folder(&self) -> PathBuf {
        self.path.join("te").join("hooks")
    }

    pub fn row_for(&self, bin: &Path) -> Result<Row> {
        let text = |path: &Path| {
            path.to_str()
                .map(str::to_owned)
                .with_context(|| format!("{} is not valid Unicode", path.display()))
        };
        Ok(Row {
            shim: text(&self.shim_folder().join("shim.mjs"))?,
            bin: text(bin)?,
        })
    }

    pub fn installed_row(&self) -> Result<Option<Row>> {
        self.read_patch()
            .and_then(|text| patch::find(&text.unwrap_or_default()))
            .with_context(|| self.cannot("read"))
    }

    pub fn install(&self, bin: &Path, dry_run: bool) -> Result<Edit> {
        let row = self.row_for(bin)?;
        self.edit_patch(dry_run, |text| {
            let after = patch::add(text, &row)?;
            if !dry_run {
                self.write_shim()?;
            }
            Ok(Some(after))
        })
    }

    pub fn uninstall(&self, dry_run: bool) -> Result<Edit> {
        let edit = self.edit_patch(dry_run, |text| text.map_or(Ok(None), patch::remove))?;
        if !dry_run {
            let names = FILES
                .iter()
                .rev()
                .map(|(name, _)| *name)
                .chain(["install.lock"]);
            names.for_each(|name| drop(fs::remove_file(self.shim_folder().join(name))));
            self.shim_folder()
                .ancestors()
                .take(2)
                .for_each(|folder| drop(fs::remove_dir(folder)));
        }
        Ok(edit)
    }

    pub fn shim_is_current(&self) -> bool {
        FILES.iter().all(|(name, text)| {
            fs::read(self.shim_folder().join(name)).is_ok_and(|found| found == text.as_bytes())
        })
    }

    /// After an upgrade. A shim that belongs to another copy of `te` is left alone.
    pub fn refresh_shim(&self, bin: &Path) -> Result<()> {
        let is_ours = || {
            self.installed_row()
                .ok()
                .flatten()
                .is_some_and(|row| Some(row) == self.row_for(bin).ok())
        };
        if self.shim_folder().exists() && !self.shim_is_current() && is_ours() {
            self.write_shim()
        } else {
            Ok(())
        }
    }

    /// The profiles that have `te` from `dsh plugin add`, each with its binary.
    pub fn packages(&self) -> Vec<(String, PathBuf)> {
        let package = |profile: fs::DirEntry| {
            let folder = profile.path().join("node_modules").join(PACKAGE);
            let bin = folder
                .join("bin")
                .join(format!("te{}", std::env::consts::EXE_SUFFIX));
            folder
                .exists()
                .then(|| (profile.file_name().to_string_lossy().into_owned(), bin))
        };
        file::list(&self.path.join("profiles"))
            .filter_map(package)
            .collect()
    }

    fn write_shim(&self) -> Result<()> {
        FILES.iter().try_for_each(|(name, text)| {
            file::write(
                &self.shim_folder().join(name),
                text.as_bytes(),
                Durability::Synced,
            )
        })
    }

    fn read_patch(&self) -> Result<Option<String>> {
        let path = self.patch_file();
        ensure!(
            path.metadata().map_or(0, |file| file.len()) <= patch::MAX_BYTES as u64,
            "it is larger than 1 MiB"
        );
        let text = file::read(&path)?.map(String::from_utf8).transpose();
        text.ok().context(
            "it is not UTF-8, which is all that DSH reads; it may have been saved as UTF-16",
        )
    }

    fn edit_patch(
        &self,
        dry_run: bool,
        change: impl FnOnce(Option<&str>) -> Result<Option<String>>,
    ) -> Result<Edit> {
        let path = self.patch_file();
        let _lock = (!dry_run)
            .then(|| Lock::guarding(&self.shim_folder().join("install")))
            .transpose()?;
        let before = self.read_patch().with_context(|| self.cannot("edit"))?;
        let mut after = change(before.as_deref()).with_context(|| self.cannot("edit"))?;
        if after.is_none() && path.is_symlink() && before.is_some() {
            after = Some("[]\n".to_owned());
        }
        match &after {
            _ if dry_run || after == before => {}
            Some(text) => file::write_through_links(&path, text.as_bytes())?,
            None => fs::remove_file(&path).with_context(|| self.cannot("delete"))?,
        }
        Ok(Edit { before, after })
    }

    fn cannot(&self, verb: &str) -> String {
        format!("cannot {verb} {}", self.patch_file().display())
    }
}
