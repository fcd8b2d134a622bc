//! Follows TokenEconomizer's fact lifecycle, but obeying is not confirming, and a retired fact can be earned anew.

use crate::bounded::{keep_last, push_bounded};
use serde::{Deserialize, Serialize};

pub const CONFIRMATIONS: u32 = 3;
/// Sessions that must put a fact to the test, and the share of them in which it must matter.
pub const TESTS: usize = 4;
const MUST_MATTER: f64 = 0.4;
/// The gate looks at recent sessions only, or a quiet year would hide a problem that began last week.
const RECENT_TESTS: usize = 10;
const DECAY: f64 = 0.8;
/// No fact that passes the gate on its own weighs less.
const LEAST_OWN_WEIGHT: f64 = 0.25;
const STALE_SESSIONS: u32 = 20;
const STALE_MS: i64 = 30 * 24 * 3_600_000;

/// What one session says about a fact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    Confirmed,
    /// The agent did what the fact says, so the failure had no chance to come.
    Obeyed,
    Contradicted,
    /// It could have come up, and did not.
    Quiet,
    Untested,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Life {
    pub confirmations: u32,
    /// For each recent session that put it to the test, whether it mattered.
    #[serde(rename = "fired")]
    mattered: Vec<bool>,
    /// Since it was last confirmed.
    #[serde(rename = "doubts")]
    pub contradictions: u32,
    pub was_retired: bool,
    /// Confirmations, with older ones counting for less. It ranks facts for the block.
    pub weight: f64,
    pub last_seen_ms: i64,
    pub sessions_since: u32,
}

impl Life {
    /// Returns whether this session retired it.
    pub fn update(
        &mut self,
        evidence: Evidence,
        at_ms: i64,
        contradictions_to_retire: u32,
    ) -> bool {
        let mattered = match evidence {
            Evidence::Confirmed => true,
            Evidence::Obeyed => self.passes_gate(),
            _ => false,
        };
        self.sessions_since += 1;
        let is_unseen = self.confirmations == 0 && !mattered;
        if evidence == Evidence::Untested || is_unseen {
            return false;
        }
        push_bounded(&mut self.mattered, mattered, RECENT_TESTS);
        match evidence {
            Evidence::Confirmed => self.confirm(at_ms),
            Evidence::Contradicted => self.contradictions += 1,
            _ if !mattered => self.weight *= DECAY,
            _ => {}
        }
        let limit = if self.is_active() {
            contradictions_to_retire
        } else {
            1
        };
        let retires = self.contradictions >= limit;
        if retires {
            *self = Self {
                was_retired: true,
                last_seen_ms: self.last_seen_ms,
                ..Self::default()
            };
        }
        retires
    }

    fn confirm(&mut self, at_ms: i64) {
        self.confirmations += 1;
        self.weight = self.weight * DECAY + 1.0;
        self.contradictions = 0;
        self.sessions_since = 0;
        self.last_seen_ms = at_ms;
    }

    /// For a fact with no evidence of its own. It ranks below what was learned here, and above the machine's.
    pub fn on_trust(is_contradicted: bool) -> Self {
        Self {
            weight: LEAST_OWN_WEIGHT,
            contradictions: u32::from(is_contradicted),
            ..Self::default()
        }
    }

    /// Takes in another repository's evidence, which must be the later. The result ranks below any fact of one's own.
    pub fn add(&mut self, other: &Self) {
        self.confirmations += other.confirmations;
        self.mattered.extend(&other.mattered);
        keep_last(&mut self.mattered, RECENT_TESTS);
        self.weight = LEAST_OWN_WEIGHT - LEAST_OWN_WEIGHT / f64::from(self.confirmations + 1);
        self.last_seen_ms = other.last_seen_ms;
    }

    pub fn is_active(&self) -> bool {
        self.confirmations >= CONFIRMATIONS
    }

    /// Enough sessions have put it to the test to show whether it is to be taught.
    pub fn is_settled(&self) -> bool {
        self.is_active() && self.times_tested() >= TESTS
    }

    pub fn is_retired(&self) -> bool {
        self.was_retired && self.confirmations == 0
    }

    pub fn times_tested(&self) -> usize {
        self.mattered.len()
    }

    pub fn times_mattered(&self) -> usize {
        self.mattered.iter().filter(|mattered| **mattered).count()
    }

    pub fn passes_gate(&self) -> bool {
        let matters_often =
            self.times_mattered() as f64 >= MUST_MATTER * self.times_tested() as f64;
        self.is_active() && self.times_tested() >= TESTS && matters_often
    }

    pub fn is_stale(&self, now_ms: i64) -> bool {
        self.sessions_since >= STALE_SESSIONS || now_ms - self.last_seen_ms >= STALE_MS
    }

    pub fn state(&self) -> &'static str {
        if self.is_retired() {
            "retired"
        } else if self.is_active() {
            "active"
        } else {
            "candidate"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter a session: confirmed, obeyed, contradicted (x), quiet or untested.
    fn life_after(sessions: &str) -> Life {
        let mut life = Life::default();
        for letter in sessions.chars() {
            let evidence = match letter {
                'c' => Evidence::Confirmed,
                'o' => Evidence::Obeyed,
                'x' => Evidence::Contradicted,
                'q' => Evidence::Quiet,
                _ => Evidence::Untested,
            };
            life.update(evidence, 0, 2);
        }
        life
    }

    #[test]
    fn sessions_move_a_fact_through_its_life() {
        for (sessions, state, passes_gate) in [
            ("ccuuu", "candidate", false),
            ("ccooo", "candidate", false),
            ("ccc", "active", false),
            ("qqqqqqqqcccq", "active", true),
            ("cccqqqqq", "active", false),
            ("ccccoooooooooooo", "active", true),
            ("ccx", "retired", false),
            ("ccccxcx", "active", true),
            ("ccccxx", "retired", false),
            ("ccccxxcccc", "active", true),
        ] {
            let life = life_after(sessions);
            assert_eq!(
                (life.state(), life.passes_gate()),
                (state, passes_gate),
                "{sessions}"
            );
        }
    }
}
