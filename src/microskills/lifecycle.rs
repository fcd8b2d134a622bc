//! Follows TokenEconomizer's fact lifecycle, but obeying is not confirming, and a retired fact can be earned anew.

use crate::bounded::push_bounded;
use serde::{Deserialize, Serialize};

pub const CONFIRMATIONS: u32 = 3;
pub const EXERCISES: usize = 4;
const FIRING_GATE: f64 = 0.4;
/// The gate looks at recent sessions only, or a quiet year would hide a problem that began last week.
const RECENT_EXERCISES: usize = 10;
const DECAY: f64 = 0.8;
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
    pub fired: Vec<bool>,
    /// Contradictions since it was last confirmed.
    pub doubts: u32,
    pub was_retired: bool,
    /// Confirmations, with older ones counting for less. It ranks facts for the block.
    pub weight: f64,
    pub last_seen_ms: i64,
    pub sessions_since: u32,
}

impl Life {
    /// `lives` is how many contradictions in a row retire it. Returns whether this one did.
    pub fn update(&mut self, evidence: Evidence, at_ms: i64, lives: u32) -> bool {
        let fired = match evidence {
            Evidence::Confirmed => true,
            Evidence::Obeyed => self.passes_gate(),
            _ => false,
        };
        self.sessions_since += 1;
        if evidence == Evidence::Untested || self.confirmations == 0 && !fired {
            return false;
        }
        push_bounded(&mut self.fired, fired, RECENT_EXERCISES);
        match evidence {
            Evidence::Confirmed => {
                self.confirmations += 1;
                self.weight = self.weight * DECAY + 1.0;
                (self.doubts, self.sessions_since, self.last_seen_ms) = (0, 0, at_ms);
            }
            Evidence::Contradicted => self.doubts += 1,
            _ if !fired => self.weight *= DECAY,
            _ => {}
        }
        let retires = self.doubts >= lives || self.doubts > 0 && !self.is_active();
        if retires {
            *self = Self {
                was_retired: true,
                last_seen_ms: self.last_seen_ms,
                ..Self::default()
            };
        }
        retires
    }

    pub fn is_active(&self) -> bool {
        self.confirmations >= CONFIRMATIONS
    }

    pub fn times_fired(&self) -> usize {
        self.fired.iter().filter(|fired| **fired).count()
    }

    pub fn passes_gate(&self) -> bool {
        let often_enough = self.times_fired() as f64 >= FIRING_GATE * self.fired.len() as f64;
        self.is_active() && self.fired.len() >= EXERCISES && often_enough
    }

    pub fn is_stale(&self, now_ms: i64) -> bool {
        self.sessions_since >= STALE_SESSIONS || now_ms - self.last_seen_ms >= STALE_MS
    }

    pub fn state(&self) -> &'static str {
        match self.confirmations {
            0 if self.was_retired => "retired",
            _ if self.is_active() => "active",
            _ => "candidate",
        }
    }
}
