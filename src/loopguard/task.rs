//! What has to succeed to clear a failure.

use crate::call::{Action, Digest, Reading, digest};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    kind: Digest,
    /// For a check of only part of the project.
    part: Option<Digest>,
}

impl Task {
    pub fn of(reading: &Reading) -> Self {
        match (reading.check(), &reading.call.action) {
            (Some(run), _) => Self {
                kind: run.task(),
                part: run.operands().next().map(|_| run.work()),
            },
            (None, Action::Edit { .. }) => Self {
                kind: digest(["edit"].into_iter().chain(reading.call.files_at_stake())),
                part: None,
            },
            (None, _) => Self {
                kind: digest([&reading.call.tool, &reading.call.arguments]),
                part: None,
            },
        }
    }

    /// A pass of one test file says nothing about a failure in another.
    pub fn covers(self, failed: Self) -> bool {
        self.kind == failed.kind
            && (self.part.is_none() || failed.part.is_none() || self.part == failed.part)
    }
}
