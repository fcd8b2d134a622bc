//! The no-progress rules, over the last few calls of a turn. They need no history and no edits.

use super::nudge::Loop;
use super::task::Task;
use crate::bounded::push_bounded;
use crate::call::{Action, Digest, Reading, digest};
use crate::config::Settings;
use serde::{Deserialize, Serialize};

const LONG: usize = 20;
const SHORT: usize = 10;
const REMEMBERED: usize = 160;
/// An agent that edits between failures is trying things, and gets this many more.
const ALLOWANCE_FOR_EDITS: usize = 2;
const LITTLE_CONTENT: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    attempt: u32,
    call: Digest,
    task: Task,
    failure: Option<Digest>,
    /// The result, if it had been seen before.
    stale: Option<Digest>,
    new_edit: bool,
    /// A new edit, install or other change, after which looking again is no repeat.
    new_change: bool,
    /// A program did its work, and nobody knows what that changed.
    ran_program: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    entries: Vec<Entry>,
    seen: Vec<Digest>,
    /// The last call without its numbers, and how many in a row had that shape.
    shape: (Digest, u32),
}

impl Window {
    pub fn clear_failures(&mut self, passed: Task) {
        self.entries
            .iter_mut()
            .filter(|entry| passed.covers(entry.task))
            .for_each(|entry| entry.failure = None);
    }

    pub fn observe(
        &mut self,
        reading: &Reading,
        attempt: u32,
        settings: &Settings,
    ) -> Option<Loop> {
        let (arguments, output) = (reading.call.arguments.as_str(), reading.call.output.trim());
        let (call, succeeded) = (
            digest([&reading.call.tool, arguments]),
            reading.failure.is_none(),
        );
        let edits = !reading.edited.is_empty();
        let changes = edits
            || succeeded
                && reading
                    .script
                    .runs
                    .iter()
                    .any(|run| run.intent.changes_things());
        let result = match reading.call.action {
            // What an edit or a passing check says adds nothing to what it was.
            Action::Edit { .. } => call,
            _ if succeeded && reading.check().is_some() => call,
            // "No matches" is news for each new pattern, and "done" for each new order.
            Action::Other if succeeded => digest([arguments, output]),
            _ if changes || reading.is_search() || succeeded && output.len() < LITTLE_CONTENT => {
                digest([arguments, output])
            }
            _ => digest([output]),
        };
        let is_stale = self.remember(result);
        let new_change = changes
            && if result == call {
                !is_stale
            } else {
                !self.remember(call)
            };
        let (task, failure, stale) = (
            Task::of(reading),
            reading.failure,
            is_stale.then_some(result),
        );
        let (new_edit, ran_program) = (
            new_change && edits,
            succeeded && reading.script.active().next().is_some(),
        );
        let entry = Entry {
            attempt,
            call,
            task,
            failure,
            stale,
            new_edit,
            new_change,
            ran_program,
        };
        push_bounded(&mut self.entries, entry, LONG);

        let limit = |name: &str| settings.threshold(name) as usize;
        let counted = self.count_shape(reading, is_stale, output);
        self.same_failure(limit("same_failure"))
            .or_else(|| {
                self.same_result(limit("same_result"))
                    .filter(|_| reading.check().is_none())
            })
            .or_else(|| self.nothing_new(limit("nothing_new")))
            .or((counted >= limit("counter_calls")).then_some(Loop::Counter { calls: counted }))
    }

    /// Whether it was known already.
    fn remember(&mut self, key: Digest) -> bool {
        let known = self
            .seen
            .iter()
            .position(|seen| *seen == key)
            .map(|at| self.seen.remove(at));
        push_bounded(&mut self.seen, key, REMEMBERED);
        known.is_some()
    }

    fn count_shape(&mut self, reading: &Reading, is_stale: bool, output: &str) -> usize {
        let is_little =
            output.len() < LITTLE_CONTENT && reading.edited.is_empty() && !reading.is_search();
        if !is_little {
            self.shape = (0, 0);
            return 0;
        }
        let shape = digest([reading
            .call
            .arguments
            .replace(|c: char| c.is_ascii_digit(), "")]);
        let is_parallel = self.entries.iter().rev().nth(1).map(|entry| entry.attempt)
            == self.entries.last().map(|entry| entry.attempt);
        self.shape = (
            shape,
            if shape == self.shape.0 {
                self.shape.1 + u32::from(!is_stale && !is_parallel)
            } else {
                1
            },
        );
        self.shape.1 as usize
    }

    fn same_failure(&self, limit: usize) -> Option<Loop> {
        let failure = self.entries.last()?.failure?;
        let first = self
            .entries
            .iter()
            .position(|entry| entry.failure == Some(failure))?;
        let times = attempts(
            self.entries
                .iter()
                .filter(|entry| entry.failure == Some(failure)),
        );
        let edited = self
            .entries
            .iter()
            .skip(first + 1)
            .any(|entry| entry.new_edit);
        (times >= limit + if edited { ALLOWANCE_FOR_EDITS } else { 0 })
            .then_some(Loop::SameFailure { times, edited })
    }

    /// The last few calls, since the last change that was new.
    fn recent(&self) -> impl Iterator<Item = &Entry> {
        let ran_program = self.entries.last().is_some_and(|last| last.ran_program);
        // A smoke test that passes after each run of a codemod says something new each time.
        let is_news =
            move |entry: &Entry| ran_program && entry.ran_program && entry.stale.is_none();
        self.entries
            .iter()
            .rev()
            .take(SHORT)
            .take_while(move |entry| !entry.new_change && !is_news(entry))
    }

    fn same_result(&self, limit: usize) -> Option<Loop> {
        let last = self.entries.last().filter(|last| last.stale.is_some())?;
        let times = attempts(
            self.recent()
                .filter(|entry| entry.call == last.call && entry.stale == last.stale),
        );
        (times >= limit).then_some(Loop::SameResult { times: times + 1 })
    }

    fn nothing_new(&self, limit: usize) -> Option<Loop> {
        self.entries.last()?.stale?;
        let calls = attempts(self.recent().filter(|entry| entry.stale.is_some()));
        (calls >= limit).then_some(Loop::NothingNew {
            calls,
            of: SHORT.min(self.entries.len()),
        })
    }
}

/// Calls from one model answer are one attempt.
fn attempts<'a>(entries: impl Iterator<Item = &'a Entry>) -> usize {
    let mut attempts: Vec<u32> = entries.map(|entry| entry.attempt).collect();
    attempts.dedup();
    attempts.len()
}
