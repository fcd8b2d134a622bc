//! A request as a hook reports it, and how to tell one that has been counted.

use crate::money::usage::{Mark, ModelId, Parts, Purpose, Request, Slot, Tokens};
use serde::{Deserialize, Serialize};

/// Who numbered a request. Each counts by itself, within a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Numbering {
    #[default]
    Log,
    /// The shim, for a call that is in no log.
    Wire,
    /// `te`, for its own calls.
    Own,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub session: String,
    /// The top-level session that it counts toward.
    pub top: String,
    pub numbering: Numbering,
    pub place: Mark,
    pub time_ms: i64,
    pub model: ModelId,
    pub purpose: Purpose,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
    pub tokens: Tokens,
}

impl Line {
    pub fn slot(&self) -> Slot {
        let request = Request {
            seq: self.place.seq,
            time_ms: self.time_ms,
            model: self.model.clone(),
            purpose: self.purpose,
            tokens: self.tokens,
            effort: self.effort.clone(),
            reasoning: 0,
        };
        Slot::of(&request, Parts::default())
    }
}

/// How far one session has been counted, in each numbering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks([Mark; 3]);

impl Marks {
    pub fn is_new(&self, line: &Line) -> bool {
        line.place.is_past(self.0[line.numbering as usize])
    }

    pub fn advance(&mut self, numbering: Numbering, place: Mark) {
        self.0[numbering as usize].advance(place);
    }

    pub(super) fn advance_all(&mut self, other: Self) {
        for (mine, theirs) in self.0.iter_mut().zip(other.0) {
            mine.advance(theirs);
        }
    }
}
