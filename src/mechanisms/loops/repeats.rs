//! Counts what comes again. Every rule that says "so many times" asks here.

use super::task::Task;
use crate::bounded::push_bounded;
use crate::call::Digest;
use serde::{Deserialize, Serialize};

const MAX_FAILURES: usize = 64;

/// Where a call stands in its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub call: u32,
    /// The calls of one model answer are one attempt.
    pub attempt: u32,
}

/// How many different attempts these are. They must be in order.
pub fn count_attempts(attempts: impl Iterator<Item = u32>) -> u32 {
    let mut attempts: Vec<u32> = attempts.collect();
    attempts.dedup();
    attempts.len() as u32
}

/// How often the latest key has come in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Streak {
    key: Digest,
    pub times: u32,
}

impl Streak {
    pub fn add(&mut self, key: Digest) {
        self.times = if self.is_of(key) { self.times + 1 } else { 1 };
        self.key = key;
    }

    pub fn is_of(&self, key: Digest) -> bool {
        self.key == key
    }
}

/// The keys that came last, up to `LIMIT` of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen<const LIMIT: usize>(Vec<Digest>);

impl<const LIMIT: usize> Seen<LIMIT> {
    /// Returns whether it is new.
    pub fn add(&mut self, key: Digest) -> bool {
        let known = self.0.len();
        self.0.retain(|seen| *seen != key);
        let is_new = self.0.len() == known;
        push_bounded(&mut self.0, key, LIMIT);
        is_new
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Failure {
    signature: Digest,
    task: Task,
    at: Position,
}

/// The latest failed calls that no pass has cleared, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failures(Vec<Failure>);

/// How often one failure has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Repeats {
    pub times: u32,
    pub first_call: u32,
}

impl Failures {
    pub fn add(&mut self, signature: Digest, task: Task, at: Position) {
        let failure = Failure {
            signature,
            task,
            at,
        };
        push_bounded(&mut self.0, failure, MAX_FAILURES);
    }

    pub fn clear(&mut self, passed: Task) {
        self.0.retain(|failure| !passed.covers(failure.task));
    }

    /// The call since which this failure has come every `period` calls or sooner.
    pub fn start_of_cycles(&self, signature: Digest, period: u32) -> u32 {
        let same = self
            .0
            .iter()
            .filter(|failure| failure.signature == signature);
        let mut calls = same.rev().map(|failure| failure.at.call);
        let mut start = calls.next().unwrap_or_default();
        for earlier in calls {
            if start - earlier > period {
                break;
            }
            start = earlier;
        }
        start
    }

    /// Counts only the calls after `after_call`.
    pub fn repeats(&self, signature: Digest, after_call: u32) -> Repeats {
        let mut same = self
            .0
            .iter()
            .filter(|failure| failure.signature == signature && failure.at.call > after_call)
            .map(|failure| failure.at)
            .peekable();
        Repeats {
            first_call: same.peek().map_or(0, |at| at.call),
            times: count_attempts(same.map(|at| at.attempt)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_counts_once_an_attempt_until_its_task_passes() {
        let task = Task::whole(1);
        let mut failures = Failures::default();
        for (signature, call, attempt) in [(7, 1, 1), (7, 2, 1), (8, 3, 2), (7, 4, 3), (7, 5, 4)] {
            failures.add(signature, task, Position { call, attempt });
        }
        for (signature, after_call, times, first_call) in
            [(7, 0, 3, 1), (7, 2, 2, 4), (8, 0, 1, 3), (9, 0, 0, 0)]
        {
            let expected = Repeats { times, first_call };
            assert_eq!(failures.repeats(signature, after_call), expected);
        }
        failures.clear(Task::whole(2));
        assert_eq!(failures.repeats(7, 0).times, 3);
        failures.clear(task);
        assert_eq!(failures.repeats(7, 0).times, 0);
    }

    #[test]
    fn another_key_ends_a_streak() {
        let mut streak = Streak::default();
        for (key, times) in [(5, 1), (5, 2), (6, 1), (5, 1)] {
            streak.add(key);
            assert_eq!(streak.times, times);
        }
    }

    #[test]
    fn the_key_that_came_longest_ago_is_forgotten() {
        let mut seen = Seen::<2>::default();
        for (key, is_new) in [
            (1, true),
            (2, true),
            (1, false),
            (3, true),
            (1, false),
            (2, true),
        ] {
            assert_eq!(seen.add(key), is_new, "{key}");
        }
    }
}
