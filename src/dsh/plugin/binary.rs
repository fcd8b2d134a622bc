//! The copy of the binary in DSH's home, which outlasts a cleared cache or a moved environment.
//! `hooks/binary.mjs` chooses among binaries by the same rules.

use super::{Home, PACKAGE, is_same_file};
use crate::dsh::Stamp;
use crate::os;
use std::path::{Path, PathBuf};

const NAME: &str = if cfg!(windows) { "te.exe" } else { "te" };

impl Home {
    pub(super) fn binary_copy(&self) -> PathBuf {
        self.path.join("te").join("bin").join(NAME)
    }

    pub fn is_binary_copy(&self, binary: &Path) -> bool {
        is_same_file(binary, &self.binary_copy())
    }

    /// What DSH runs for a row that names `source`: the copy, unless `source` has changed since it was copied.
    pub fn binary_for(&self, source: &Path) -> Option<PathBuf> {
        let copy = which::which(self.binary_copy()).ok();
        let source = which::which(source).ok();
        match (copy, source) {
            (Some(copy), Some(source)) if !is_copy_of(&copy, &source) => Some(source),
            (copy, source) => copy.or(source),
        }
    }
}

/// A copy gets its source's time. Whole seconds are all that some file systems and archives keep.
pub fn is_copy_of(copy: &Path, source: &Path) -> bool {
    let stamp = |path: &Path| {
        let stamp = Stamp::of(&path.metadata().ok()?);
        Some((stamp.bytes, stamp.modified_us / 1_000_000))
    };
    stamp(copy) == stamp(source)
}

/// The binary of the npm package in `folder`: its own, or that of this system's package beside it.
pub fn packaged(folder: &Path) -> PathBuf {
    let own = folder.join("bin").join(NAME);
    match dunce::canonicalize(folder) {
        Ok(real) if !own.exists() => {
            let beside = real.with_file_name(format!("{PACKAGE}-{}", os::platform()));
            beside.join(NAME)
        }
        _ => own,
    }
}
