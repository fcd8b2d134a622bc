//! What a user's earlier sessions have shown: how long they go on, and how each route treats its cache.

use crate::money::usage::cost_model::{self, SHORT_CACHE_LIFE_MS, SUMMARY_TOKENS};
use crate::money::usage::{ModelId, Request};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A compaction must pay for itself within so many requests.
const USUAL_HORIZON: f64 = 22.0;
const HORIZONS: (f64, f64) = (12.0, 26.0);
/// The horizon is this share of the requests that a long session usually still makes.
const SHARE_OF_REMAINING: f64 = 0.25;
const FEWEST_SESSIONS: usize = 5;
const RECENT_SESSIONS: usize = 40;
/// A summary that missed the cache puts off the next one, which alone could show that the route has changed.
const SUMMARY_COUNTS_FOR_MS: i64 = 14 * 24 * 3_600_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habits {
    pub horizon: f64,
    /// By provider and model.
    routes: BTreeMap<String, RouteHabits>,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            horizon: USUAL_HORIZON,
            routes: BTreeMap::new(),
        }
    }
}

impl Habits {
    /// `lengths` are the requests that ended sessions made once they were long, latest first.
    pub fn note_lengths(&mut self, lengths: &[u64]) {
        let mut recent = lengths[..lengths.len().min(RECENT_SESSIONS)].to_vec();
        recent.sort_unstable();
        self.horizon = if recent.len() < FEWEST_SESSIONS {
            USUAL_HORIZON
        } else {
            (recent[recent.len() / 2] as f64 * SHARE_OF_REMAINING).clamp(HORIZONS.0, HORIZONS.1)
        };
    }

    pub fn note_route(&mut self, model: &ModelId, seen: RouteHabits) {
        let known = self.routes.entry(model.to_string()).or_default();
        *known = seen.over(*known);
    }

    pub(super) fn of_route(&self, model: &ModelId, now_ms: i64) -> RouteHabits {
        let mut route = self.routes.get(&model.to_string()).copied();
        let route = route.get_or_insert_default();
        let is_old = |summary: &mut SeenSummary| now_ms - summary.time_ms > SUMMARY_COUNTS_FOR_MS;
        route.summary.take_if(is_old);
        *route
    }
}

/// What has been seen of one model on one provider. Assumptions fill in the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RouteHabits {
    summary: Option<SeenSummary>,
    /// The longest pause that the cache outlasted.
    kept_ms: i64,
    /// The shortest pause beyond that which it did not.
    lost_ms: Option<i64>,
}

/// The latest that `te` asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SeenSummary {
    time_ms: i64,
    /// With its reasoning.
    tokens: u64,
    /// The share of its request that the cache served.
    cached: f64,
}

impl RouteHabits {
    /// A summary that missed a cache which was cold anyway shows only its size.
    pub(super) fn note_summary(&mut self, request: &Request, was_warm: bool) {
        let served = request.tokens.hit as f64 / request.tokens.prompt() as f64;
        self.summary = Some(SeenSummary {
            time_ms: request.time_ms,
            tokens: request.tokens.output,
            cached: if was_warm {
                served
            } else {
                self.summary_cached()
            },
        });
    }

    pub(super) fn note_pause(&mut self, pause_ms: i64, was_kept: bool) {
        if pause_ms >= SHORT_CACHE_LIFE_MS {
            let seen = Self {
                summary: None,
                kept_ms: if was_kept { pause_ms } else { 0 },
                lost_ms: (!was_kept).then_some(pause_ms),
            };
            *self = seen.over(*self);
        }
    }

    /// With what only `earlier` has seen.
    pub(super) fn over(self, earlier: Self) -> Self {
        let kept_ms = self.kept_ms.max(earlier.kept_ms);
        let lost = [self.lost_ms, earlier.lost_ms].into_iter().flatten();
        Self {
            summary: self.summary.or(earlier.summary),
            kept_ms,
            lost_ms: lost.filter(|lost_ms| *lost_ms > kept_ms).min(),
        }
    }

    pub(super) fn summary_tokens(&self) -> u64 {
        self.summary.map_or(SUMMARY_TOKENS, |seen| seen.tokens)
    }

    pub(super) fn summary_cached(&self) -> f64 {
        self.summary.map_or(1.0, |seen| seen.cached)
    }

    pub(super) fn cache_life_ms(&self, model: &ModelId) -> i64 {
        let at_least = cost_model::cache_life_ms(model).max(self.kept_ms + 1);
        at_least.min(self.lost_ms.unwrap_or(i64::MAX))
    }
}
