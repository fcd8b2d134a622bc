//! All that one read of a log hands to the next.

use super::prefix::Prefix;
use super::turns::UnattendedTurns;
use crate::dsh::Gap;
use crate::mechanisms::compaction::Culprit;
use crate::money::usage::ModelId;
use serde::{Deserialize, Serialize};

/// How far a log has been read, and what is needed to go on from there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// The next read starts here, and comes to `last` again.
    pub(super) offset: u64,
    /// It shows whether the log was replaced. A hash of the log's bytes would let a password in them be guessed.
    pub(super) last: Option<RecordId>,
    pub(super) seed: Seed,
    pub(super) directory: Option<String>,
    pub(super) shell_directory: Option<String>,
    pub(super) prefix: Prefix,
    pub(super) turns: UnattendedTurns,
    /// The model that the next request goes to.
    pub(super) route: Option<ModelId>,
    pub(super) effort: Option<String>,
    pub(super) max_output_tokens: u64,
    /// What had to be skipped.
    pub(super) skipped: Option<Gap>,
    /// Of the turn before the last, and of the last.
    pub(super) turn_starts: [TurnStart; 2],
}

/// All that is needed to read a turn's calls again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TurnStart {
    pub offset: u64,
    pub before: Option<RecordId>,
    pub seed: Seed,
    pub directory: Option<String>,
    pub shell_directory: Option<String>,
}

impl Bookmark {
    pub fn unattended_turns(&self) -> &UnattendedTurns {
        &self.turns
    }

    /// The tool or section of the system prompt, and how often it changed.
    pub fn most_changed_part(&self) -> Option<&(Culprit, u32)> {
        self.prefix.most_changed_part()
    }
}

/// Where a fork's log is in the history that it copied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Seed {
    #[default]
    Inside,
    /// A fork of a fork holds its parent's marker too, so the copy goes on while records are older than the session.
    Marked,
    Past,
}

/// A record's number and time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordId {
    pub seq: u64,
    pub time: i64,
}
