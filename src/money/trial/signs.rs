//! The signs of quality that a log holds. They are read the same way whether `te` acted in the session or not.

use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// Counts of turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signs {
    pub turns: u32,
    /// The last check that they ran failed.
    pub failing: u32,
    pub interrupted: u32,
    pub looped: u32,
}

impl AddAssign for Signs {
    fn add_assign(&mut self, more: Self) {
        self.turns = self.turns.saturating_add(more.turns);
        self.failing = self.failing.saturating_add(more.failing);
        self.interrupted = self.interrupted.saturating_add(more.interrupted);
        self.looped = self.looped.saturating_add(more.looped);
    }
}

/// A turn lasts from one prompt to the next, since a subagent's report can wake it after it has ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SignReader {
    earlier: Signs,
    turn: Option<Turn>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Turn {
    has_ended: bool,
    is_failing: bool,
    was_interrupted: bool,
    looped: bool,
}

impl SignReader {
    /// One that comes while the agent works only steers its turn.
    pub fn note_prompt(&mut self) {
        if self.turn.is_none_or(|turn| turn.has_ended) {
            self.earlier = self.signs();
            self.turn = Some(Turn::default());
        }
    }

    pub fn note_check(&mut self, has_failed: bool) {
        if let Some(turn) = &mut self.turn {
            turn.is_failing = has_failed;
        }
    }

    pub fn note_loop(&mut self) {
        if let Some(turn) = &mut self.turn {
            turn.looped = true;
        }
    }

    pub fn note_end(&mut self, was_interrupted: bool) {
        if let Some(turn) = &mut self.turn {
            turn.has_ended = true;
            turn.was_interrupted |= was_interrupted;
        }
    }

    /// A turn that is still open then was cut short with its host.
    pub fn note_resume(&mut self) {
        self.note_end(self.turn.is_some_and(|turn| !turn.has_ended));
    }

    pub fn forget_earlier_turns(&mut self) {
        self.earlier = Signs::default();
    }

    /// Of the turns that have ended.
    pub fn signs(&self) -> Signs {
        let mut signs = self.earlier;
        if let Some(turn) = self.turn.filter(|turn| turn.has_ended) {
            signs += Signs {
                turns: 1,
                failing: turn.is_failing.into(),
                interrupted: turn.was_interrupted.into(),
                looped: turn.looped.into(),
            };
        }
        signs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_counts_once_by_how_it_ended() {
        let table = [
            ("prompt fail end", [1, 1, 0, 0]),
            ("prompt fail pass end", [1, 0, 0, 0]),
            ("prompt fail", [0, 0, 0, 0]),
            ("prompt fail end pass end", [1, 0, 0, 0]),
            ("prompt fail end prompt end", [2, 1, 0, 0]),
            ("prompt fail prompt end", [1, 1, 0, 0]),
            ("prompt loop loop stop", [1, 0, 1, 1]),
            ("prompt resume prompt end resume", [2, 0, 1, 0]),
            ("fail loop end", [0, 0, 0, 0]),
        ];
        for (events, expected) in table {
            let mut reader = SignReader::default();
            for event in events.split(' ') {
                match event {
                    "prompt" => reader.note_prompt(),
                    "fail" | "pass" => reader.note_check(event == "fail"),
                    "loop" => reader.note_loop(),
                    "resume" => reader.note_resume(),
                    _ => reader.note_end(event == "stop"),
                }
            }
            let signs = reader.signs();
            let counts = [signs.turns, signs.failing, signs.interrupted, signs.looped];
            assert_eq!(counts, expected, "{events}");
        }
    }
}
