//! The no-progress rules, over the last few calls of a turn. They need no history and no edits.

use super::nudge::Rule;
use super::repeats::{Failures, Position, Seen, Streak, count_attempts};
use super::result::{Keys, says_little, shows_few_lines};
use super::rewrites::Rewrites;
use crate::bounded::push_bounded;
use crate::call::vocabulary::Intent;
use crate::call::{Action, Digest, Reading, keyed_digest};
use crate::config::thresholds::Thresholds;
use serde::{Deserialize, Serialize};

const CALLS_FOR_FAILURES: u32 = 20;
const CALLS_FOR_RESULTS: usize = 10;
const LONGEST_CYCLE: u32 = 6;
const REMEMBERED: usize = 160;
/// An agent that edits between failures is trying things, and gets this many more.
const ALLOWANCE_FOR_EDITS: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    attempt: u32,
    call: Digest,
    /// The result, if it had been seen before.
    repeated: Option<Digest>,
    /// A new edit, install or other change, after which looking again is no repeat.
    new_change: bool,
    /// A program or a tool did its work, and nobody knows what that changed.
    acted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    entries: Vec<Entry>,
    seen: Seen<REMEMBERED>,
    /// Calls that are alike but for their numbers, and return next to nothing.
    counter: Streak,
    /// The call that made the last new edit.
    last_edit: u32,
    rewrites: Rewrites,
    /// Looks at a job that found nothing new, since the last wait or news.
    polls: u32,
}

impl Window {
    pub fn note_call(&mut self, reading: &Reading, keys: Keys, at: Position) {
        let is_new = self.note_result(keys);
        let is_new_attempt = self
            .entries
            .last()
            .is_none_or(|last| last.attempt != at.attempt);
        let is_poll = reading.call.action == Action::Poll;
        if is_new {
            self.polls = 0;
        }
        if is_poll && reading.failure.is_none() {
            self.polls += 1;
            return;
        }
        let new_change = reading.changes_things() && self.note_change(keys, is_new);
        if new_change && !reading.edited.is_empty() {
            self.last_edit = at.call;
        }
        let is_other_call = self
            .entries
            .last()
            .is_none_or(|last| last.call != keys.call);
        self.note_counter(reading, is_new && is_new_attempt && is_other_call);
        if is_new_attempt || reading.edited.is_empty() {
            self.rewrites.note_call(reading, is_new);
        }
        let may_act = reading.script.has_active_run() || reading.call.action == Action::Other;
        let entry = Entry {
            attempt: at.attempt,
            call: keys.call,
            repeated: (!is_new).then(|| keys.lasting()),
            new_change,
            acted: may_act && reading.failure.is_none(),
        };
        push_bounded(&mut self.entries, entry, CALLS_FOR_RESULTS);
    }

    /// Returns whether it is new.
    fn note_result(&mut self, keys: Keys) -> bool {
        let is_new_text = self.seen.add(keys.result);
        let says_something_new = keys.timeless.is_none_or(|key| self.seen.add(key));
        is_new_text && says_something_new
    }

    /// Returns whether it is new.
    fn note_change(&mut self, keys: Keys, is_new_result: bool) -> bool {
        if keys.result == keys.call {
            is_new_result
        } else {
            self.seen.add(keys.call)
        }
    }

    pub fn note_wait(&mut self) {
        self.polls = 0;
    }

    pub fn forget_results(&mut self) {
        self.seen = Seen::default();
        for entry in &mut self.entries {
            entry.repeated = None;
        }
    }

    fn note_counter(&mut self, reading: &Reading, counts: bool) {
        let is_little = says_little(reading) || shows_few_lines(reading);
        let is_empty_work = is_little && reading.edited.is_empty() && !reading.is_search();
        if !is_empty_work {
            self.counter = Streak::default();
            return;
        }
        let ends_word = |c: char| c.is_whitespace() || c == ',' || c == '[';
        let words = reading.call.arguments.split(ends_word).map(without_counter);
        let file = viewed_file(reading).filter(|_| !says_little(reading));
        let shape = keyed_digest(words.chain(file));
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
        if reading.call.action == Action::Poll && reading.failure.is_none() {
            return self.polling(limits.nothing_new);
        }
        self.same_failure(reading, at, failures, limits.same_failure)
            .or_else(|| self.same_result(reading, limits.same_result))
            .or_else(|| self.nothing_new(reading, limits.nothing_new))
            .or_else(|| self.counter(limits.counter_calls))
            .or_else(|| self.rewritten(limits.rewrites))
    }

    /// Counts in the last calls, and further back for as long as it came in every cycle.
    fn same_failure(
        &self,
        reading: &Reading,
        at: Position,
        failures: &Failures,
        limit: u32,
    ) -> Option<Rule> {
        let failure = reading.failure?;
        let mut after_call = at.call.saturating_sub(CALLS_FOR_FAILURES);
        // A program that is being debugged crashes alike, but prints something new each time.
        let is_a_program = reading.script.has_active_run() && reading.check().is_none();
        if !is_a_program || self.entries.last()?.repeated.is_some() {
            let start = failures.start_of_cycles(failure, LONGEST_CYCLE);
            after_call = after_call.min(start.saturating_sub(1));
        }
        let repeats = failures.repeats(failure, after_call);
        let despite_edits = self.last_edit > repeats.first_call;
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
        let repeats = self.count_recent(reading, |entry| {
            entry.call == last.call && entry.repeated == last.repeated
        });
        (repeats >= limit).then_some(Rule::SameResult { times: repeats + 1 })
    }

    fn nothing_new(&self, reading: &Reading, limit: u32) -> Option<Rule> {
        self.entries.last()?.repeated?;
        let calls = self.count_recent(reading, |entry| entry.repeated.is_some());
        let of = self.entries.len() as u32;
        (calls >= limit).then_some(Rule::NothingNew { calls, of })
    }

    fn counter(&self, limit: u32) -> Option<Rule> {
        let calls = self.counter.times;
        (calls >= limit).then_some(Rule::Counter { calls })
    }

    fn rewritten(&self, limit: u32) -> Option<Rule> {
        let times = self.rewrites.times();
        (times >= limit).then_some(Rule::Rewrites { times })
    }

    fn polling(&self, limit: u32) -> Option<Rule> {
        let calls = self.polls;
        (calls > limit).then_some(Rule::Polling { calls })
    }

    /// Counts among the last few calls, since the last change or action that was new.
    fn count_recent(&self, reading: &Reading, counts: impl Fn(&Entry) -> bool) -> u32 {
        // An action is a reason to look again, and none to make the same edit again.
        let is_a_look = reading.edited.is_empty();
        let is_new_action = |entry: &Entry| is_a_look && entry.acted && entry.repeated.is_none();
        let latest = self.entries.iter().rev();
        let recent = latest.take_while(|entry| !entry.new_change && !is_new_action(entry));
        count_attempts(
            recent
                .filter(|entry| counts(entry))
                .map(|entry| entry.attempt),
        )
    }
}

/// A few lines each of `part-7` and `part-8` are looks at two files.
fn viewed_file(reading: &Reading) -> Option<String> {
    let first = reading
        .script
        .runs
        .iter()
        .find(|run| run.intent == Intent::View)?;
    Some(first.operands().last()?.text.clone())
}

/// The number in `part7.py` tells one file from another, and counts nothing.
fn without_counter(word: &str) -> String {
    let (_, extension) = word.rsplit_once('.').unwrap_or_default();
    if extension.starts_with(|c: char| c.is_ascii_alphabetic()) && !word.contains("://") {
        word.to_owned()
    } else {
        word.replace(|c: char| c.is_ascii_digit(), "")
    }
}
