//! What has to succeed to clear a failure.

use crate::call::{Action, Digest, Reading, keyed_digest};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    kind: Digest,
    /// For a check of only part of the project.
    part: Option<Digest>,
}

impl Task {
    pub fn of(reading: &Reading) -> Self {
        let call = reading.call;
        match (reading.check(), &call.action) {
            (Some(run), _) => Self {
                kind: run.task(),
                part: run.operands().next().map(|_| run.work()),
            },
            (None, Action::Edit { .. }) => Self::whole(keyed_digest(
                ["edit"].into_iter().chain(call.files_at_stake()),
            )),
            (None, _) => Self::whole(keyed_digest([&call.tool, &call.arguments])),
        }
    }

    pub fn whole(kind: Digest) -> Self {
        Self { kind, part: None }
    }

    /// A pass of one test file says nothing about a failure in another.
    pub fn covers(self, failed: Self) -> bool {
        let is_other_part =
            self.part.is_some() && failed.part.is_some() && self.part != failed.part;
        self.kind == failed.kind && !is_other_part
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_covers_the_same_check_unless_each_ran_another_part() {
        let task = |kind, part| Task { kind, part };
        for (passed, failed, covers) in [
            (task(1, None), task(1, Some(5)), true),
            (task(1, Some(5)), task(1, None), true),
            (task(1, Some(5)), task(1, Some(5)), true),
            (task(1, Some(5)), task(1, Some(6)), false),
            (task(1, None), task(2, None), false),
        ] {
            assert_eq!(passed.covers(failed), covers, "{passed:?} {failed:?}");
        }
    }
}
