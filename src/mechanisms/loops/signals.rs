//! Follows TokenEconomizer's per-turn signals, but a pass clears a failure and files are told apart by path.

use crate::bounded::push_bounded;
use crate::call::{Digest, Reading, keyed_digest};
use serde::{Deserialize, Serialize};

const MAX_FILES: usize = 48;

/// The figures that a turn is judged by, and that a healthy turn leaves behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub calls: u32,
    /// The most edits to one file.
    pub churn: u32,
    pub files: u32,
    pub failures: u32,
    /// Failures that had come before.
    pub repeats: u32,
}

impl Figures {
    pub fn stagnation(&self) -> f64 {
        f64::from(self.repeats) / f64::from(self.failures.max(1))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct EditedFile {
    path: Digest,
    edits: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signals {
    pub figures: Figures,
    /// Whatever was edited since.
    pub last_check_failed: bool,
    files: Vec<EditedFile>,
}

impl Signals {
    pub fn note_call(&mut self, reading: &Reading) {
        self.figures.calls += 1;
        for file in &reading.edited {
            self.note_edit(keyed_digest([file]));
        }
        if reading.check().is_some() {
            self.last_check_failed = reading.failure.is_some();
        }
    }

    /// An attempt failed, in a way that has now come so many `times`.
    pub fn note_failure(&mut self, times: u32) {
        self.figures.failures += 1;
        self.figures.repeats += u32::from(times > 1);
    }

    fn note_edit(&mut self, path: Digest) {
        let known = self.files.iter().position(|file| file.path == path);
        let edits = known.map_or(0, |at| self.files.remove(at).edits) + 1;
        self.figures.files += u32::from(known.is_none());
        self.figures.churn = self.figures.churn.max(edits);
        push_bounded(&mut self.files, EditedFile { path, edits }, MAX_FILES);
    }
}
