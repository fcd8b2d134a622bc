//! What a user's own long sessions show: how long they go on, and how large their summaries are.

use crate::usage::cost_model::SUMMARY_TOKENS;
use serde::{Deserialize, Serialize};

/// A compaction must pay for itself within so many requests.
const USUAL_HORIZON: f64 = 22.0;
const HORIZONS: (f64, f64) = (12.0, 26.0);
/// The horizon is this share of the requests that a long session usually still makes.
const SHARE_OF_REMAINING: f64 = 0.25;
const FEWEST_SESSIONS: usize = 5;
const RECENT_SESSIONS: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LongSession {
    /// From the first request whose context was long.
    pub requests: u64,
    /// Of its latest summary, with its reasoning.
    pub summary_tokens: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    pub summary_tokens: u64,
    pub horizon: f64,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            summary_tokens: SUMMARY_TOKENS,
            horizon: USUAL_HORIZON,
        }
    }
}

impl Habits {
    /// `sessions` have ended, and are latest first.
    pub fn of(sessions: &[LongSession]) -> Self {
        let recent = &sessions[..sessions.len().min(RECENT_SESSIONS)];
        let summaries = recent.iter().filter_map(|session| session.summary_tokens);
        let lengths = recent.iter().map(|session| session.requests);
        let remaining = median(lengths.collect()).filter(|_| recent.len() >= FEWEST_SESSIONS);
        let horizon =
            |requests: u64| (requests as f64 * SHARE_OF_REMAINING).clamp(HORIZONS.0, HORIZONS.1);
        Self {
            summary_tokens: median(summaries.collect()).unwrap_or(SUMMARY_TOKENS),
            horizon: remaining.map_or(USUAL_HORIZON, horizon),
        }
    }
}

fn median(mut values: Vec<u64>) -> Option<u64> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}
