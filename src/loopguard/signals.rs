//! Follows TokenEconomizer's per-turn signals, but a pass clears a failure and files are told apart by path.

use super::task::Task;
use crate::bounded::push_bounded;
use crate::call::{Digest, Reading, digest};
use serde::{Deserialize, Serialize};

const REMEMBERED: usize = 48;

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
struct Failure {
    signature: Digest,
    task: Task,
    times: u32,
    attempt: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signals {
    pub figures: Figures,
    /// The last check failed, whatever was edited since.
    pub is_red: bool,
    edits: Vec<(Digest, u32)>,
    failures: Vec<Failure>,
}

impl Signals {
    pub fn clear_failures(&mut self, passed: Task) {
        self.failures.retain(|failure| !passed.covers(failure.task));
    }

    /// Returns how often this call's failure has now come.
    pub fn observe(&mut self, reading: &Reading, attempt: u32) -> u32 {
        self.figures.calls += 1;
        for file in reading.edited.iter().map(|file| digest([file])) {
            let earlier = self
                .edits
                .iter()
                .position(|(known, _)| *known == file)
                .map(|at| self.edits.remove(at).1);
            let times = earlier.unwrap_or(0) + 1;
            self.figures.files += u32::from(earlier.is_none());
            self.figures.churn = self.figures.churn.max(times);
            push_bounded(&mut self.edits, (file, times), REMEMBERED);
        }
        if reading.check().is_some() {
            self.is_red = reading.failure.is_some();
        }
        let Some(signature) = reading.failure else {
            return 0;
        };
        let earlier = self
            .failures
            .iter()
            .position(|failure| failure.signature == signature);
        let earlier = earlier.map(|at| self.failures.remove(at));
        let is_new_attempt = earlier
            .as_ref()
            .is_none_or(|earlier| earlier.attempt != attempt);
        self.figures.failures += u32::from(is_new_attempt);
        self.figures.repeats += u32::from(is_new_attempt && earlier.is_some());
        let times = earlier.map_or(0, |earlier| earlier.times) + u32::from(is_new_attempt);
        push_bounded(
            &mut self.failures,
            Failure {
                signature,
                task: Task::of(reading),
                times,
                attempt,
            },
            REMEMBERED,
        );
        times
    }
}
