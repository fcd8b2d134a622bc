//! Follows TokenEconomizer's judge, its back-off and its nudge writer, with prompts of our own.

use super::signals::Figures;
use crate::bounded::keep_last;
use crate::call::{Digest, Reading, digest, safe};
use crate::config::{Preset, Settings};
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
    Convicted,
    Asked {
        question: Question,
        at_ms: i64,
    },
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
    pub fn observe(&mut self, reading: &Reading) {
        let tag = |key: Digest| format!("#{:03x}", key & 0xfff);
        let edit = reading
            .edited
            .first()
            .map(|file| format!(", edited file {}", tag(digest([file]))))
            .unwrap_or_default();
        let outcome = reading.failure.map_or("ok".to_owned(), |failure| {
            format!("failure {}", tag(failure))
        });
        self.actions.push(format!(
            "{} {}{edit}: {outcome}",
            reading.label(),
            tag(digest([&reading.call.arguments]))
        ));
        keep_last(&mut self.actions, ACTIONS);
        // Any verdict would be about a failure that has now gone.
        if reading.check().is_some() && reading.failure.is_none() {
            self.stage = Stage::Idle;
        }
    }

    /// The question to put now, if any. `is_suspect` is the gate.
    pub fn question(&mut self, calls: u32, is_suspect: bool, now_ms: i64) -> Option<Question> {
        // A clock that was set back must not block the judge either.
        if let Stage::Asked { question, at_ms } = self.stage
            && (now_ms - at_ms).abs() > STALE_MS
        {
            self.stage = if question == Question::Verdict {
                Stage::Idle
            } else {
                Stage::Ready { written: None }
            };
        }
        let has_rested = self
            .asked_at_call
            .is_none_or(|last| calls >= last + GAP + self.extra_gap);
        let question = match self.stage {
            Stage::Convicted => Question::Wording,
            Stage::Idle if is_suspect && has_rested => Question::Verdict,
            _ => return None,
        };
        (self.stage, self.asked_at_call) = (
            Stage::Asked {
                question,
                at_ms: now_ms,
            },
            Some(calls),
        );
        Some(question)
    }

    pub fn digest(&self, turn: &Figures, usual: f64, is_red: bool) -> String {
        let Figures {
            calls,
            churn,
            files,
            failures,
            repeats,
        } = turn;
        let check = if is_red {
            "failed"
        } else {
            "passed, or none has run"
        };
        format!(
            "calls: {calls} (a long turn here: {usual:.0})\nfiles edited: {files}\nmost edits to one file: {churn}\n\
             failures: {failures}, of which repeats: {repeats}\nlast check: {check}\nrecent actions:\n{}",
            self.actions.join("\n")
        )
    }

    pub fn hear_verdict(&mut self, verdict: &Value, settings: &Settings) {
        if !matches!(
            self.stage,
            Stage::Asked {
                question: Question::Verdict,
                ..
            }
        ) {
            return;
        }
        let confidence = verdict["confidence"]
            .as_f64()
            .filter(|confidence| (0.0..=1.0).contains(confidence));
        let is_sure = confidence
            .is_some_and(|confidence| confidence >= settings.threshold("judge_confidence"));
        let stuck = verdict["stuck"].as_bool();
        // The aggressive preset acts on a hesitant "stuck". An answer that is no verdict never counts.
        let convicts = stuck == Some(true)
            && (is_sure || confidence.is_some() && settings.loopguard_aggr == Preset::Aggressive);
        self.extra_gap = if stuck == Some(false) {
            (self.extra_gap + GAP).min(LONGEST_GAP - GAP)
        } else {
            0
        };
        self.stage = if convicts {
            Stage::Convicted
        } else {
            Stage::Idle
        };
    }

    pub fn hear_wording(&mut self, text: &str) {
        if matches!(
            self.stage,
            Stage::Asked {
                question: Question::Wording,
                ..
            }
        ) {
            self.stage = Stage::Ready {
                written: safe::prose(text, LONGEST_NUDGE),
            };
        }
    }

    /// `Some` once a nudge is due, holding the written text if there is one.
    pub fn ruling(&self) -> Option<Option<String>> {
        if let Stage::Ready { written } = &self.stage {
            Some(written.clone())
        } else {
            None
        }
    }
}
