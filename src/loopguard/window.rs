//! The no-progress rules, over the last few calls of a turn. They need no history and no edits.

use super::nudge::Rule;
use super::repeats::{Failures, Position, Seen, Streak, count_attempts};
use super::thresholds::Thresholds;
use crate::bounded::push_bounded;
use crate::call::{Action, Digest, Reading, digest};
use serde::{Deserialize, Serialize};

const LONG: usize = 20;
const SHORT: usize = 10;
const REMEMBERED: usize = 160;
/// An agent that edits between failures is trying things, and gets this many more.
const ALLOWANCE_FOR_EDITS: u32 = 2;
const LITTLE_CONTENT: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    attempt: u32,
    call: Digest,
    /// The result, if it had been seen before.
    #[serde(rename = "stale")]
    repeated: Option<Digest>,
    new_edit: bool,
    /// A new edit, install or other change, after which looking again is no repeat.
    new_change: bool,
    /// A program did its work, and nobody knows what that changed.
    ran_program: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    entries: Vec<Entry>,
    seen: Seen<REMEMBERED>,
    /// Calls that are alike but for their numbers, and return next to nothing.
    #[serde(rename = "shape")]
    counter: Streak,
}

impl Window {
    pub fn note_call(&mut self, reading: &Reading, attempt: u32) {
        let call = digest([&reading.call.tool, &reading.call.arguments]);
        let result = result_of(reading).unwrap_or(call);
        let is_new_result = self.seen.add(result);
        let new_change = reading.changes_things()
            && if result == call {
                is_new_result
            } else {
                self.seen.add(call)
            };
        let is_parallel = self
            .entries
            .last()
            .is_some_and(|last| last.attempt == attempt);
        self.note_counter(reading, is_new_result && !is_parallel);
        let entry = Entry {
            attempt,
            call,
            repeated: (!is_new_result).then_some(result),
            new_edit: new_change && !reading.edited.is_empty(),
            new_change,
            ran_program: reading.failure.is_none() && reading.script.has_active_run(),
        };
        push_bounded(&mut self.entries, entry, LONG);
    }

    pub fn forget_results(&mut self) {
        self.seen = Seen::default();
        for entry in &mut self.entries {
            entry.repeated = None;
        }
    }

    fn note_counter(&mut self, reading: &Reading, counts: bool) {
        let is_empty_work =
            says_little(reading) && reading.edited.is_empty() && !reading.is_search();
        if !is_empty_work {
            self.counter = Streak::default();
            return;
        }
        let arguments = &reading.call.arguments;
        let shape = digest([arguments.replace(|c: char| c.is_ascii_digit(), "")]);
        if counts || !self.counter.is_of(shape) {
            self.counter.add(shape);
        }
    }

    /// The first rule that fires on the call that was noted last.
    pub fn find_loop(
        &self,
        reading: &Reading,
        at: Position,
        failures: &Failures,
        limits: &Thresholds,
    ) -> Option<Rule> {
        self.same_failure(reading, at, failures, limits.same_failure)
            .or_else(|| self.same_result(reading, limits.same_result))
            .or_else(|| self.nothing_new(limits.nothing_new))
            .or_else(|| self.counter(limits.counter_calls))
    }

    fn same_failure(
        &self,
        reading: &Reading,
        at: Position,
        failures: &Failures,
        limit: u32,
    ) -> Option<Rule> {
        let before_window = at.call.saturating_sub(LONG as u32);
        let repeats = failures.repeats(reading.failure?, before_window);
        let calls_since = (at.call - repeats.first_call) as usize;
        let mut since_first = self.entries.iter().rev().take(calls_since);
        let despite_edits = since_first.any(|entry| entry.new_edit);
        let allowance = if despite_edits {
            ALLOWANCE_FOR_EDITS
        } else {
            0
        };
        (repeats.times >= limit + allowance).then_some(Rule::SameFailure {
            times: repeats.times,
            despite_edits,
        })
    }

    fn same_result(&self, reading: &Reading, limit: u32) -> Option<Rule> {
        let last = self.entries.last()?;
        if last.repeated.is_none() || reading.check().is_some() {
            return None;
        }
        let repeats =
            self.count_recent(|entry| entry.call == last.call && entry.repeated == last.repeated);
        (repeats >= limit).then_some(Rule::SameResult { times: repeats + 1 })
    }

    fn nothing_new(&self, limit: u32) -> Option<Rule> {
        self.entries.last()?.repeated?;
        let calls = self.count_recent(|entry| entry.repeated.is_some());
        let of = SHORT.min(self.entries.len()) as u32;
        (calls >= limit).then_some(Rule::NothingNew { calls, of })
    }

    fn counter(&self, limit: u32) -> Option<Rule> {
        let calls = self.counter.times;
        (calls >= limit).then_some(Rule::Counter { calls })
    }

    /// Counts among the last few calls, since the last change that was new.
    fn count_recent(&self, counts: impl Fn(&Entry) -> bool) -> u32 {
        let last_ran_program = self.entries.last().is_some_and(|last| last.ran_program);
        // A smoke test that passes after each run of a codemod says something new each time.
        let is_news =
            |entry: &Entry| last_ran_program && entry.ran_program && entry.repeated.is_none();
        let latest = self.entries.iter().rev().take(SHORT);
        let recent = latest.take_while(|entry| !entry.new_change && !is_news(entry));
        count_attempts(
            recent
                .filter(|entry| counts(entry))
                .map(|entry| entry.attempt),
        )
    }
}

fn says_little(reading: &Reading) -> bool {
    reading.call.output.trim().len() < LITTLE_CONTENT
}

/// Stands for what a call told the agent. `None` where that adds nothing to the call itself.
fn result_of(reading: &Reading) -> Option<Digest> {
    let call = reading.call;
    let succeeded = reading.failure.is_none();
    let is_passing_check = succeeded && reading.check().is_some();
    if matches!(call.action, Action::Edit { .. }) || is_passing_check {
        return None;
    }
    // "No matches" is news for each new pattern, and "done" for each new order.
    let is_acknowledgement = succeeded && (call.action == Action::Other || says_little(reading));
    let answers_its_arguments =
        is_acknowledgement || reading.changes_things() || reading.is_search();
    let output = call.output.trim();
    Some(if answers_its_arguments {
        digest([&call.arguments, output])
    } else {
        digest([output])
    })
}
