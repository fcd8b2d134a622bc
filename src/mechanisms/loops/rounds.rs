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

#[cfg(test)]
mod tests {
    use crate::call::example::{PLACE, sh, tool};
    use crate::call::{Action, Call, Reading};
    use crate::mechanisms::loops::{Guard, Options};

    type Round = fn(usize) -> Vec<Call>;

    /// The rounds, of thirty, at whose start the person is told.
    fn told_at(round: Round, is_round: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut guard = Guard::default();
        let mut told = Vec::new();
        for number in 1..=30 {
            told.extend(guard.start_turn(is_round(number)).map(|_| number));
            for call in round(number) {
                let reading = Reading::of(&call, &PLACE);
                assert_eq!(guard.observe(&reading, None, &Options::default()), None);
            }
        }
        told
    }

    fn refused(number: usize) -> Vec<Call> {
        let goal = Call {
            action: Action::Goal,
            ..tool("goal", "", &format!("round {number}"))
        };
        let line = format!("./release --try {number}");
        vec![goal, sh(&line, "error: not approved", 1)]
    }

    #[test]
    fn rounds_that_bring_nothing_new_are_told_once() {
        let rounds: [(Round, &[usize]); 8] = [
            (refused, &[6]),
            (|_| vec![], &[5]),
            (
                |n| vec![sh("./inbox", &format!("09:{n:02}:00 no mail"), 0)],
                &[6],
            ),
            (|_| vec![sh("sleep 60; ./status", "pending", 0)], &[22]),
            (
                |n| vec![sh("./migrate", &format!("{} rows left", 9000 - n), 0)],
                &[],
            ),
            (
                |n| vec![sh("pytest", &format!("1 failed, {n} passed in 1s"), 1)],
                &[],
            ),
            (
                |n| vec![sh(&format!("echo {n} > a.py; ./release"), "error: no", 1)],
                &[],
            ),
            (
                |n| vec![sh("./next", &format!("[main a{n:06}] Next"), 0)],
                &[],
            ),
        ];
        for (round, expected) in rounds {
            assert_eq!(told_at(round, |_| true), expected, "{:?}", round(1));
        }
    }

    #[test]
    fn a_persons_prompt_starts_the_count_afresh() {
        assert!(told_at(refused, |number| number % 5 != 0).is_empty());
        assert_eq!(told_at(refused, |number| number != 15), [6, 21]);
    }
}
