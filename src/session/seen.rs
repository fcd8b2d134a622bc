//! What a log shows of `te`'s effects, so that what was decided can be held against what happened.

use super::{Ending, Logged, Mechanism, Record, Topic};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    effects: BTreeSet<Mechanism>,
    last_request_ms: i64,
    /// A turn was cut short, which can drop a message or a summary through nobody's fault.
    was_disturbed: bool,
}

impl Seen {
    pub(super) fn observe(&mut self, logged: &Logged) {
        match &logged.record {
            Record::Told {
                topic: Topic::Facts | Topic::Compacted | Topic::Summarised,
                ..
            } => {
                self.effects.insert(Mechanism::Facts);
            }
            Record::Told {
                topic: Topic::Nudge,
                ..
            } => {
                self.effects.insert(Mechanism::Guard);
            }
            Record::Compacted(_) | Record::CompactionFailed => {
                self.effects.insert(Mechanism::Compaction);
            }
            Record::Request(_) => self.last_request_ms = logged.time_ms,
            Record::TurnEnded(ending) => self.was_disturbed |= *ending != Ending::Completed,
            Record::Resumed => self.was_disturbed = true,
            _ => {}
        }
    }

    pub fn has_request(&self) -> bool {
        self.last_request_ms > 0
    }

    /// Whether an effect that was decided at that time happened. `None` while the log cannot tell.
    pub fn confirms(&self, mechanism: Mechanism, decided_ms: i64) -> Option<bool> {
        if self.effects.contains(&mechanism) {
            return Some(true);
        }
        (self.last_request_ms > decided_ms && !self.was_disturbed).then_some(false)
    }
}
