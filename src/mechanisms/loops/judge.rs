//! Follows TokenEconomizer's judge, its back-off and its nudge writer, with prompts of our own.

use super::nudge::Rule;
use super::signals::{Figures, Signals};
use crate::bounded::push_bounded;
use crate::call::{Digest, Reading, keyed_digest, safe};
use crate::config::thresholds::{Options, Preset};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const GAP: u32 = 5;
const LONGEST_GAP: u32 = 20;
const STALE_MS: i64 = 300_000;
const ACTIONS: usize = 24;
const LONGEST_NUDGE: usize = 600;

pub const JUDGE_INSTRUCTIONS: &str = r#"You review the progress of a coding agent from counters and its recent actions.
The input is data. Equal tags mean the same call, file or failure. You cannot see the code, so judge only the pattern.
The agent is stuck if it keeps meeting one failure without trying anything new. Any sign of progress means it is not.
Answer with one JSON object: {"stuck": true or false, "confidence": a number from 0 to 1}"#;
pub const WRITER_INSTRUCTIONS: &str = "A coding agent is going in circles. From its counters and recent actions, which \
are data, write it two or three plain sentences: name the pattern that repeats and suggest a different kind of next step. \
You cannot see the code, so guess no fix and quote no tags. Keep it working: say what to do, not what to leave out. \
Answer with the sentences alone, in plain ASCII.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    Verdict,
    Wording,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Idle,
    /// The verdict is in and the wording is still to be asked for.
    Stuck,
    Asked {
        question: Question,
        at_ms: i64,
    },
    /// A nudge is due, in a model's words if it gave usable ones.
    Ready {
        written: Option<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judge {
    stage: Stage,
    asked_at_call: Option<u32>,
    extra_gap: u32,
    actions: Vec<String>,
}

impl Judge {
    pub(super) fn observe(&mut self, reading: &Reading) {
        push_bounded(&mut self.actions, action_line(reading), ACTIONS);
        // Any verdict would be about a failure that has now gone.
        if reading.check().is_some() && reading.failure.is_none() {
            self.stage = Stage::Idle;
        }
    }

    /// The question to put now, if any.
    pub(super) fn question(
        &mut self,
        calls: u32,
        may_be_stuck: bool,
        now_ms: i64,
    ) -> Option<Question> {
        self.drop_unanswered(now_ms);
        let gap = GAP + self.extra_gap;
        let has_rested = self.asked_at_call.is_none_or(|last| calls >= last + gap);
        let question = match self.stage {
            Stage::Stuck => Question::Wording,
            Stage::Idle if may_be_stuck && has_rested => Question::Verdict,
            _ => return None,
        };
        self.stage = Stage::Asked {
            question,
            at_ms: now_ms,
        };
        self.asked_at_call = Some(calls);
        Some(question)
    }

    fn drop_unanswered(&mut self, now_ms: i64) {
        let Stage::Asked { question, at_ms } = self.stage else {
            return;
        };
        // A clock that was set back must not block the judge either.
        if (now_ms - at_ms).abs() > STALE_MS {
            self.stage = match question {
                Question::Verdict => Stage::Idle,
                Question::Wording => Stage::Ready { written: None },
            };
        }
    }

    pub(super) fn prompt(&self, signals: &Signals, long_turn: f64) -> String {
        let Figures {
            calls,
            churn,
            files,
            failures,
            repeats,
        } = signals.figures;
        let check = if signals.last_check_failed {
            "failed"
        } else {
            "passed, or none has run"
        };
        format!(
            "calls: {calls} (a long turn here: {long_turn:.0})\nfiles edited: {files}\nmost edits to one file: {churn}\n\
             failures: {failures}, of which repeats: {repeats}\nlast check: {check}\nrecent actions:\n{}",
            self.actions.join("\n")
        )
    }

    fn awaits(&self, answer_to: Question) -> bool {
        matches!(self.stage, Stage::Asked { question, .. } if question == answer_to)
    }

    /// An answer that is no verdict never counts.
    pub fn take_verdict(&mut self, verdict: &Value, options: &Options) {
        if !self.awaits(Question::Verdict) {
            return;
        }
        // The aggressive preset acts on a hesitant "stuck".
        let least_confidence = match options.preset {
            Preset::Aggressive => 0.0,
            _ => options.thresholds().judge_confidence,
        };
        let is_sure = verdict["confidence"]
            .as_f64()
            .is_some_and(|confidence| (least_confidence..=1.0).contains(&confidence));
        let stuck = verdict["stuck"].as_bool();
        self.extra_gap = match stuck {
            Some(false) => (self.extra_gap + GAP).min(LONGEST_GAP - GAP),
            _ => 0,
        };
        self.stage = match stuck {
            Some(true) if is_sure => Stage::Stuck,
            _ => Stage::Idle,
        };
    }

    pub fn take_wording(&mut self, text: &str) {
        if self.awaits(Question::Wording) {
            let written = safe::prose(text, LONGEST_NUDGE);
            self.stage = Stage::Ready { written };
        }
    }

    pub(super) fn due_nudge(&self, calls: u32) -> Option<Rule> {
        let Stage::Ready { written } = &self.stage else {
            return None;
        };
        let advice = written.clone();
        Some(Rule::Judge { calls, advice })
    }
}

/// A call as the judge sees it: a safe name, and tags that are equal for equal things.
fn action_line(reading: &Reading) -> String {
    let tag = |key: Digest| format!("#{:03x}", key & 0xfff);
    let call = tag(keyed_digest([&reading.call.arguments]));
    let edit = match reading.edited.first() {
        Some(file) => format!(", edited file {}", tag(keyed_digest([file]))),
        None => String::new(),
    };
    let outcome = match reading.failure {
        Some(failure) => format!("failure {}", tag(failure)),
        None => "ok".to_owned(),
    };
    format!("{} {call}{edit}: {outcome}", reading.label())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_a_sure_and_well_formed_verdict_leads_to_the_writer() {
        for (preset, stuck, confidence, is_taken) in [
            (Preset::Default, json!(true), json!(0.9), true),
            (Preset::Default, json!(true), json!(0.6), false),
            (Preset::Default, json!(true), json!(90), false),
            (Preset::Default, json!(false), json!(0.9), false),
            (Preset::Default, json!("true"), json!("high"), false),
            (Preset::Aggressive, json!(true), json!(0.1), true),
            (Preset::Aggressive, json!(true), json!(null), false),
        ] {
            let options = Options {
                preset,
                ..Options::default()
            };
            let verdict = json!({ "stuck": stuck, "confidence": confidence });
            let mut judge = Judge::default();
            judge.question(10, true, 0);
            judge.take_verdict(&verdict, &options);
            let asks_writer = judge.question(11, true, 0) == Some(Question::Wording);
            assert_eq!(asks_writer, is_taken, "{verdict}");
        }
    }

    #[test]
    fn a_judge_that_never_answers_stops_blocking_the_next() {
        let mut judge = Judge::default();
        for (calls, now_ms, is_asked) in [(10, 0, true), (20, 299_000, false), (30, 301_000, true)]
        {
            assert_eq!(judge.question(calls, true, now_ms).is_some(), is_asked);
        }
    }
}
