//! Follows TokenEconomizer's turn guard, over better signals and with rules that need no history. It never stops a turn.

mod envelope;
mod judge;
mod nudge;
mod repeats;
mod result;
mod rewrites;
mod rounds;
mod signals;
mod task;
mod window;

pub use envelope::{Envelope, HISTORY};
pub use judge::{JUDGE_INSTRUCTIONS, Judge, Question, WRITER_INSTRUCTIONS};
pub use nudge::{Loop, Rule};
pub use signals::Figures;

pub use crate::config::thresholds::Options;

use crate::call::{Action, Digest, Reading, Status, keyed_digest};
use repeats::{Failures, Position, Streak};
use result::Keys;
use rounds::Rounds;
use serde::{Deserialize, Serialize};
use signals::Signals;
use std::mem::{replace, take};
use task::Task;
use window::Window;

/// The host reminds the model itself at the 3rd, 5th and 8th identical call in a row.
const HOST_REMINDS: std::ops::RangeInclusive<u32> = 3..=8;
const BACKSTOP_FAILURES: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Give the model `Loop::nudge`, and tell the person.
    Nudge(Loop),
    /// The nudges are used up: tell the person alone.
    Notice(Loop),
}

/// The last check that failed with some tests passing, and the most that it has passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct BestRun {
    work: Digest,
    passes: u32,
}

/// One turn of one agent, from a person's prompt to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Guard {
    pub judge: Judge,
    window: Window,
    signals: Signals,
    failures: Failures,
    calls: u32,
    attempts: u32,
    step: Option<(u64, u64)>,
    identical_calls: Streak,
    bisection_step: Option<Digest>,
    just_waited: bool,
    edited_since_check: bool,
    best: BestRun,
    nudges: u32,
    told_person: bool,
    /// Set while this turn is a round.
    rounds: Option<Rounds>,
}

impl Guard {
    /// A round is a goal's, or a scheduled run. The decision, if any, is a notice about the rounds before it.
    pub fn start_turn(&mut self, is_round: bool) -> Option<Decision> {
        let earlier = take(self).rounds;
        if !is_round {
            return None;
        }
        let follows_round = earlier.is_some();
        let rounds = self.rounds.insert(earlier.unwrap_or_default());
        let rule = follows_round.then(|| rounds.end_round())??;
        let tool = String::new();
        Some(Decision::Notice(Loop { rule, tool }))
    }

    /// After a compaction the agent no longer has its results, so reading something again is no loop.
    pub fn forget_results(&mut self) {
        self.window.forget_results();
    }

    /// Without an `envelope`, only the no-progress rules act.
    pub fn observe(
        &mut self,
        reading: &Reading,
        envelope: Option<&Envelope>,
        options: &Options,
    ) -> Option<Decision> {
        let call = reading.call;
        self.identical_calls.add(call.exact);
        let is_waiting = self.note_waiting(reading);
        // The calls that a program made have been seen already.
        let was_seen = call.action == Action::Program && reading.failure.is_none();
        let keys = Keys::of(reading);
        self.note_in_round(reading, keys, is_waiting);
        if is_waiting {
            self.window.note_wait();
        }
        let is_ignored = is_waiting || was_seen || call.status == Status::Unfinished;
        if is_ignored || self.told_person {
            return None;
        }
        let at = self.note_call(reading, keys);
        if options.has_judge && envelope.is_some() {
            self.judge.observe(reading);
        }
        let rule = self
            .window
            .find_loop(reading, at, &self.failures, &options.thresholds())
            .or_else(|| self.find_slow_loop(reading.failure?, envelope?, options))?;
        if HOST_REMINDS.contains(&self.identical_calls.times) {
            return None;
        }
        let tool = reading.label();
        Some(self.decide(Loop { rule, tool }, options))
    }

    /// The goal's own record changes with every round, and says nothing of the work.
    fn note_in_round(&mut self, reading: &Reading, keys: Keys, is_waiting: bool) {
        if let Some(rounds) = &mut self.rounds
            && reading.call.action != Action::Goal
        {
            // An edit is news even in a call that goes on to fail as before.
            let failure = reading.failure.filter(|_| reading.edited.is_empty());
            let failure = failure.map(|failure| {
                keyed_digest([
                    failure.to_le_bytes(),
                    u64::from(reading.passes).to_le_bytes(),
                ])
            });
            rounds.note_result(failure.unwrap_or(keys.lasting()), is_waiting);
        }
    }

    fn note_call(&mut self, reading: &Reading, keys: Keys) -> Position {
        let step = reading.call.step;
        let is_new_attempt = step.is_none() || step != self.step;
        self.step = step;
        self.calls += 1;
        self.attempts += u32::from(is_new_attempt);
        let at = Position {
            call: self.calls,
            attempt: self.attempts,
        };
        if self.note_bisection(reading) {
            self.restart_counts();
        }
        let task = Task::of(reading);
        let passes_more = self.note_passes(reading);
        if passes_more || reading.failure.is_none() {
            self.failures.clear(task);
        }
        if let Some(signature) = reading.failure {
            self.note_failure(signature, task, at);
        }
        self.signals.note_call(reading);
        self.window.note_call(reading, keys, at);
        at
    }

    fn note_failure(&mut self, signature: Digest, task: Task, at: Position) {
        let times_before = self.failures.repeats(signature, 0).times;
        self.failures.add(signature, task, at);
        let times = self.failures.repeats(signature, 0).times;
        if times > times_before {
            self.signals.note_failure(times);
        }
    }

    /// The rules that need an envelope. Their nudge rides on a failure.
    fn find_slow_loop(
        &self,
        failure: Digest,
        envelope: &Envelope,
        options: &Options,
    ) -> Option<Rule> {
        let calls = self.calls;
        let times = self.failures.repeats(failure, 0).times;
        let is_far_out = f64::from(calls) >= envelope.length * options.thresholds().backstop_mult;
        let is_stuck =
            times >= BACKSTOP_FAILURES && envelope.is_stuck(&self.signals.figures, options);
        if is_far_out && is_stuck {
            return Some(Rule::Backstop {
                calls,
                envelope: envelope.length,
                times,
            });
        }
        self.judge.due_nudge(calls)
    }

    fn decide(&mut self, found: Loop, options: &Options) -> Decision {
        // The agent gets a fair chance to act on a nudge.
        self.restart_counts();
        self.judge = Judge::default();
        if self.nudges >= options.nudges {
            self.told_person = true;
            return Decision::Notice(found);
        }
        self.nudges += 1;
        Decision::Nudge(found)
    }

    fn restart_counts(&mut self) {
        self.window = Window::default();
        self.signals = Signals::default();
        self.failures = Failures::default();
    }

    /// Returns whether this call is part of a wait, as the look that follows one is.
    /// A check of a fresh edit is not, whatever it waits for.
    fn note_waiting(&mut self, reading: &Reading) -> bool {
        let waits = reading.is_waiting();
        let follows_wait = replace(&mut self.just_waited, waits);
        let edits = !reading.edited.is_empty();
        self.edited_since_check |= edits;
        let checks_edit = reading.check().is_some() && take(&mut self.edited_since_check);
        let looks_after_wait = follows_wait && !edits;
        (waits || looks_after_wait) && !checks_edit
    }

    /// Returns whether a bisection moved to another commit.
    fn note_bisection(&mut self, reading: &Reading) -> bool {
        let Some(step) = reading.bisection_step() else {
            return false;
        };
        self.bisection_step.replace(step) != Some(step)
    }

    /// Returns whether more tests passed than before, which is progress even while an old failure stays.
    fn note_passes(&mut self, reading: &Reading) -> bool {
        let passes = reading.passes;
        let Some(run) = reading.check().filter(|_| passes > 0) else {
            return false;
        };
        let work = run.work();
        let is_same_check = self.best.work == work;
        let passes_more = is_same_check && passes > self.best.passes;
        if passes_more || !is_same_check {
            self.best = BestRun { work, passes };
        }
        passes_more
    }

    /// What to ask a model now, with the prompt that it may see.
    pub fn question(
        &mut self,
        envelope: &Envelope,
        options: &Options,
        now_ms: i64,
    ) -> Option<(Question, String)> {
        let may_be_stuck =
            !self.told_person && envelope.wakes_judge(&self.signals.figures, options);
        let question = self.judge.question(self.calls, may_be_stuck, now_ms)?;
        Some((question, self.judge.prompt(&self.signals, envelope.length)))
    }

    /// The turn's figures, if it may teach the envelope what a healthy turn is.
    pub fn healthy_figures(&self) -> Option<Figures> {
        let is_healthy = self.calls > 0 && self.nudges == 0 && !self.signals.last_check_failed;
        is_healthy.then_some(self.signals.figures)
    }
}
