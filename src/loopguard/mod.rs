//! Follows TokenEconomizer's turn guard, over better signals and with rules that need no history. It never stops a turn.

mod envelope;
mod judge;
mod nudge;
mod signals;
mod task;
mod window;

pub use envelope::{Envelope, HISTORY};
pub use judge::{JUDGE_INSTRUCTIONS, Judge, Question, WRITER_INSTRUCTIONS};
pub use signals::Figures;

use crate::call::{Action, Digest, Reading, Status};
use crate::config::Settings;
use nudge::Loop;
use serde::{Deserialize, Serialize};
use signals::Signals;
use task::Task;
use window::Window;

/// The host reminds the model itself at the 3rd, 5th and 8th identical call in a row.
const HOST_REMINDS: std::ops::RangeInclusive<u32> = 3..=8;
const BACKSTOP_FAILURES: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Nudge {
        reason: String,
        text: String,
    },
    /// The nudges are used up: tell the person.
    Notice {
        reason: String,
    },
}

/// One turn of one agent, from a person's prompt to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub judge: Judge,
    // These two start afresh after a nudge, so that the agent gets a fair chance, and with each step of a bisection.
    window: Window,
    signals: Signals,
    calls: u32,
    attempts: u32,
    step: Option<(u64, u64)>,
    /// The last call, and how often it came in a row.
    streak: (Digest, u32),
    bisection_step: Option<Digest>,
    just_waited: bool,
    edited_since_check: bool,
    /// The last check, and the most tests that it has passed while failing.
    best: (Digest, u32),
    nudges: u32,
    noticed: bool,
}

impl Guard {
    /// Without an `envelope`, only the no-progress rules act.
    pub fn observe(
        &mut self,
        reading: &Reading,
        envelope: Option<&Envelope>,
        settings: &Settings,
    ) -> Option<Decision> {
        let call = reading.call;
        self.streak = (
            call.exact,
            if self.streak.0 == call.exact {
                self.streak.1 + 1
            } else {
                1
            },
        );
        // The calls that a program made have been seen already.
        let is_spent_program = call.action == Action::Program && reading.failure.is_none();
        if self.is_waiting(reading)
            || self.noticed
            || is_spent_program
            || call.status == Status::Unfinished
        {
            return None;
        }
        self.calls += 1;
        self.attempts += u32::from(call.step.is_none() || call.step != self.step);
        self.step = call.step;
        if let Some(step) = reading.bisection_step()
            && self.bisection_step.replace(step) != Some(step)
        {
            (self.window, self.signals) = Default::default();
        }
        if self.passes_more(reading) || reading.failure.is_none() {
            self.window.clear_failures(Task::of(reading));
            self.signals.clear_failures(Task::of(reading));
        }
        let times = self.signals.observe(reading, self.attempts);
        if settings.loopguard_judge && envelope.is_some() {
            self.judge.observe(reading);
        }
        let found = self
            .window
            .observe(reading, self.attempts, settings)
            .or_else(|| {
                let envelope = envelope.filter(|_| reading.failure.is_some())?;
                let is_far_out =
                    f64::from(self.calls) >= envelope.length * settings.threshold("backstop_mult");
                if is_far_out
                    && times >= BACKSTOP_FAILURES
                    && envelope.is_stuck(&self.signals.figures, settings)
                {
                    return Some(Loop::Backstop {
                        calls: self.calls,
                        usual: envelope.length,
                        times,
                    });
                }
                self.judge.ruling().map(|written| Loop::Judged {
                    calls: self.calls,
                    written,
                })
            });
        let found = found.filter(|_| !HOST_REMINDS.contains(&self.streak.1))?;
        let what = reading.label();
        let reason = found.reason(&what);
        (self.window, self.signals, self.judge) = Default::default();
        if self.nudges >= settings.loopguard_nudges {
            self.noticed = true;
            return Some(Decision::Notice { reason });
        }
        self.nudges += 1;
        Some(Decision::Nudge {
            reason,
            text: found.nudge(&what),
        })
    }

    /// The look that follows a wait is part of the waiting. A check of a fresh edit is not, whatever it waits for.
    fn is_waiting(&mut self, reading: &Reading) -> bool {
        let follows_wait = std::mem::replace(&mut self.just_waited, reading.is_waiting());
        self.edited_since_check |= !reading.edited.is_empty();
        let checks_edit = reading.check().is_some() && std::mem::take(&mut self.edited_since_check);
        (self.just_waited || follows_wait && reading.edited.is_empty()) && !checks_edit
    }

    /// More passing tests are progress, even while an old failure stays.
    fn passes_more(&mut self, reading: &Reading) -> bool {
        let Some(work) = reading
            .check()
            .filter(|_| reading.passes > 0)
            .map(|run| run.work())
        else {
            return false;
        };
        let (is_same, most) = (self.best.0 == work, self.best.1);
        self.best = (
            work,
            if is_same {
                most.max(reading.passes)
            } else {
                reading.passes
            },
        );
        is_same && reading.passes > most
    }

    /// What to ask a model now, with the digest that it may see.
    pub fn question(
        &mut self,
        envelope: &Envelope,
        settings: &Settings,
        now_ms: i64,
    ) -> Option<(Question, String)> {
        let figures = &self.signals.figures;
        let is_suspect = !self.noticed && envelope.wakes_judge(figures, settings);
        let question = self.judge.question(self.calls, is_suspect, now_ms)?;
        Some((
            question,
            self.judge
                .digest(figures, envelope.length, self.signals.is_red),
        ))
    }

    /// The turn's figures, if it may teach the envelope what a healthy turn is.
    pub fn healthy_figures(&self) -> Option<Figures> {
        (self.calls > 0 && self.nudges == 0 && !self.signals.is_red).then_some(self.signals.figures)
    }
}
