//! Sees across the turns that nobody typed: a goal's rounds and scheduled runs.

use super::nudge::Rule;
use super::repeats::Seen;
use crate::call::Digest;
use serde::{Deserialize, Serialize};

const IDLE_ROUNDS: u32 = 4;
/// Rounds that wait for something cost little each, and may well end by themselves.
const WAITING_ROUNDS: u32 = 20;
const REMEMBERED: usize = 160;

/// The rounds since a person last typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rounds {
    results: Seen<REMEMBERED>,
    has_news: bool,
    has_waited: bool,
    /// The finished rounds in a row that brought nothing new, and how many of those did not even wait.
    idle: u32,
    idle_without_wait: u32,
    told_person: bool,
}

impl Rounds {
    pub fn note_result(&mut self, result: Digest, is_waiting: bool) {
        self.has_news |= self.results.add(result);
        self.has_waited |= is_waiting;
    }

    /// The person is told once, since a scheduled check may rightly find nothing for days.
    pub fn end_round(&mut self) -> Option<Rule> {
        let has_waited = std::mem::take(&mut self.has_waited);
        if std::mem::take(&mut self.has_news) {
            self.idle = 0;
            self.idle_without_wait = 0;
            return None;
        }
        self.idle += 1;
        self.idle_without_wait += u32::from(!has_waited);
        let spins = self.idle_without_wait >= IDLE_ROUNDS || self.idle >= WAITING_ROUNDS;
        if !spins || self.told_person {
            return None;
        }
        self.told_person = true;
        Some(Rule::IdleRounds { rounds: self.idle })
    }
}
