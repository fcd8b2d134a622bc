//! The no-progress rules, over the last few calls of a turn. They need no history and no edits.

use super::nudge::Loop;
use crate::call::{Action, Digest, Reading, digest, without_noise};
use crate::config::Settings;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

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
    /// What has to succeed to clear its failure.
    task: Digest,
    failure: Option<Digest>,
    /// The result, if it had been seen before.
    stale: Option<Digest>,
    new_edit: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    entries: VecDeque<Entry>,
    seen: VecDeque<Digest>,
    /// The last call without its numbers, and how many in a row had that shape.
    shape: (Digest, u32),
}

/// A check is the same task whatever its arguments, and so is an edit of one file.
pub fn task(reading: &Reading) -> Digest {
    match (reading.check(), &reading.call.action) {
        (Some(run), _) => digest([run.tool(), &format!("{:?}", run.intent)]),
        (None, Action::Edit { path }) => digest(["edit", path]),
        (None, _) => digest([&reading.call.tool, &reading.call.arguments]),
    }
}

impl Window {
    pub fn observe(&mut self, reading: &Reading, attempt: u32, settings: &Settings) -> Option<Loop> {
        let call = digest([&reading.call.tool, &reading.call.arguments]);
        let output = reading.call.output.trim();
        let is_pure_edit = matches!(reading.call.action, Action::Edit { .. });
        // These results say little by themselves: "no matches" is news for each new pattern.
        let by_arguments = !reading.edited.is_empty()
            || reading.is_search()
            || output.len() < LITTLE_CONTENT && reading.failure.is_none();
        let result =
            if is_pure_edit { call } else { digest([if by_arguments { &reading.call.arguments } else { "" }, output]) };
        let is_stale = self.remember(result);
        let is_new_call = if is_pure_edit { !is_stale } else { !reading.edited.is_empty() && !self.remember(call) };
        let task = task(reading);
        if reading.failure.is_none() {
            self.entries.iter_mut().filter(|entry| entry.task == task).for_each(|entry| entry.failure = None);
        }
        let (failure, stale) = (reading.failure, is_stale.then_some(result));
        self.entries.push_back(Entry {
            attempt,
            call,
            task,
            failure,
            stale,
            new_edit: is_new_call && !reading.edited.is_empty(),
        });
        self.entries.drain(..self.entries.len().saturating_sub(LONG));

        let limit = |name: &str| settings.threshold(name) as usize;
        let counted = self.count_shape(reading, is_stale, output);
        self.same_failure(limit("same_failure"))
            .or_else(|| self.same_result(limit("same_result")).filter(|_| reading.check().is_none()))
            .or_else(|| self.nothing_new(limit("nothing_new")))
            .or((counted >= limit("counter_calls")).then_some(Loop::Counter { calls: counted }))
    }

    /// Whether it was known already.
    fn remember(&mut self, key: Digest) -> bool {
        let known = self.seen.iter().position(|seen| *seen == key).and_then(|at| self.seen.remove(at));
        self.seen.push_back(key);
        self.seen.drain(..self.seen.len().saturating_sub(REMEMBERED));
        known.is_some()
    }

    fn count_shape(&mut self, reading: &Reading, is_stale: bool, output: &str) -> usize {
        let is_little = output.len() < LITTLE_CONTENT && reading.edited.is_empty() && !reading.is_search();
        if !is_little {
            self.shape = (0, 0);
            return 0;
        }
        let shape = digest([without_noise(&reading.call.arguments.replace(|c: char| c.is_ascii_digit(), ""))]);
        let is_parallel = self.entries.iter().rev().nth(1).map(|entry| entry.attempt)
            == self.entries.back().map(|entry| entry.attempt);
        self.shape =
            (shape, if shape == self.shape.0 { self.shape.1 + u32::from(!is_stale && !is_parallel) } else { 1 });
        self.shape.1 as usize
    }

    fn same_failure(&self, limit: usize) -> Option<Loop> {
        let failure = self.entries.back()?.failure?;
        let first = self.entries.iter().position(|entry| entry.failure == Some(failure))?;
        let times = attempts(self.entries.iter().filter(|entry| entry.failure == Some(failure)));
        let edited = self.entries.iter().skip(first + 1).any(|entry| entry.new_edit);
        (times >= limit + if edited { ALLOWANCE_FOR_EDITS } else { 0 }).then_some(Loop::SameFailure { times, edited })
    }

    /// The last few calls, since the last edit that was new.
    fn recent(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().rev().take(SHORT).take_while(|entry| !entry.new_edit)
    }

    fn same_result(&self, limit: usize) -> Option<Loop> {
        let last = self.entries.back().filter(|last| last.stale.is_some())?;
        let times = attempts(self.recent().filter(|entry| entry.call == last.call && entry.stale == last.stale));
        (times >= limit).then_some(Loop::SameResult { times: times + 1 })
    }

    fn nothing_new(&self, limit: usize) -> Option<Loop> {
        self.entries.back()?.stale?;
        let calls = attempts(self.recent().filter(|entry| entry.stale.is_some()));
        (calls >= limit).then_some(Loop::NothingNew { calls, of: SHORT.min(self.entries.len()) })
    }
}

/// Calls from one model answer are one attempt.
fn attempts<'a>(entries: impl Iterator<Item = &'a Entry>) -> usize {
    let mut attempts: Vec<u32> = entries.map(|entry| entry.attempt).collect();
    attempts.dedup();
    attempts.len()
}
