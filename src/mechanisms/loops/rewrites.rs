//! One file, or one passage of it, written again and again with nothing run and nothing learned between.

use super::repeats::Streak;
use crate::call::vocabulary::Intent;
use crate::call::{Digest, Extent, Reading, keyed_digest, path};
use serde::{Deserialize, Serialize};

/// A draft that is this much longer than any before adds something.
const GROWTH_BYTES: usize = 24;
const WORDS_OF_A_LOOK: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rewrites {
    drafts: Streak,
    file_name: Digest,
    /// The passage that the last draft put in.
    passage: Option<Digest>,
    longest: usize,
}

impl Rewrites {
    pub fn times(&self) -> u32 {
        self.drafts.times
    }

    pub fn note_call(&mut self, reading: &Reading, is_new: bool) {
        let runs_something = reading
            .script
            .active()
            .any(|(_, run)| run.intent != Intent::Change);
        let only_looks = !reading.script.has_active_run();
        match reading.edited.as_slice() {
            [file] if !runs_something => self.note_draft(reading, file),
            [] if only_looks && (!is_new || self.looks_at_file(reading)) => {}
            _ => *self = Self::default(),
        }
    }

    fn note_draft(&mut self, reading: &Reading, file: &str) {
        let (replaces_last, passage) = match reading.extent {
            Extent::Whole => (true, None),
            Extent::Passage { old, new } => (self.passage == Some(old), Some(new)),
            Extent::Unknown => (false, None),
        };
        let key = keyed_digest([file]);
        let bytes = reading.call.arguments.len();
        let has_grown = bytes > self.longest + GROWTH_BYTES;
        if !replaces_last || has_grown || !self.drafts.is_of(key) {
            *self = Self::default();
        }
        self.drafts.add(key);
        self.file_name = keyed_digest([path::file_name(file).to_lowercase()]);
        self.passage = passage;
        self.longest = self.longest.max(bytes);
    }

    /// Reading a draft back checks nothing.
    fn looks_at_file(&self, reading: &Reading) -> bool {
        let words = reading.call.arguments.rsplit(['"', '\'', '/', '\\', ' ']);
        let mut words = words.filter(|word| !word.is_empty()).take(WORDS_OF_A_LOOK);
        self.times() > 0 && words.any(|word| keyed_digest([word.to_lowercase()]) == self.file_name)
    }
}
