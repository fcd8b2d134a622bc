//! When to compact, and how much to keep.

use super::Habits;
use super::context::{KEPT_STEPS, KEPT_TOKENS, SessionContext, Stage};
use crate::call::Reading;
use crate::config::CompactAt;
use crate::money::usage::cost_model::{self, Cached, Cut, Quote};
use crate::money::usage::prices::is_on_own_machine;
use crate::money::usage::{ModelId, Price, Prices, Purpose, Slot};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A session that has been long for a while is expected to make this share of those requests again.
const SHARE_TO_COME: f64 = 1.0 / 3.0;
/// A good moment is worth a compaction that pays this much more slowly.
const GOOD_MOMENT_ALLOWANCE: f64 = 1.15;
const LONGEST_POSTPONEMENT: u32 = 8;
/// Each time that a summary lost too much, the context must grow this much more.
const BACK_OFF: f64 = 1.5;
/// Keeping all the newest steps must still let this share of a context go.
const LEAST_SHARE_DROPPED: u64 = 5;
/// `/compact` keeps next to nothing, so some files are read again. It is suggested once it pays this soon.
const READ_AGAIN_TOKENS: u64 = 10_000;
const SUGGESTED_PAYBACK: f64 = 30.0;

/// Where the work stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Moment {
    /// A prompt has just come, or a check has just passed.
    Good,
    #[default]
    Plain,
    /// A check fails, and the details are in use.
    Failing,
}

impl Moment {
    pub fn note_call(&mut self, reading: &Reading) {
        if reading.check().is_some() {
            *self = match reading.failure {
                Some(_) => Self::Failing,
                None => Self::Good,
            };
        }
    }

    /// Gives the moment of the request at hand. A good one does not last.
    pub fn take(&mut self) -> Self {
        let now = *self;
        if now == Self::Good {
            *self = Self::Plain;
        }
        now
    }
}

/// Why `compact_at=auto` leaves a model's sessions alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    OwnMachine,
    NoPrice,
    FreeHistory,
    NoUsage,
}

impl Obstacle {
    /// For each model that agents used in these slots and that has one.
    pub fn among<'a>(
        slots: impl IntoIterator<Item = &'a Slot>,
        prices: &Prices,
        now_ms: i64,
    ) -> BTreeMap<String, Self> {
        let mut has_usage: BTreeMap<&ModelId, bool> = BTreeMap::new();
        for slot in slots {
            if slot.purpose == Purpose::Agent {
                *has_usage.entry(&slot.model).or_default() |= slot.tokens.prompt() > 0;
            }
        }
        let obstacle = |(model, has_usage): (&ModelId, bool)| {
            let unseen = (!has_usage).then_some(Self::NoUsage);
            Some((
                model.to_string(),
                Self::of(model, prices, now_ms).or(unseen)?,
            ))
        };
        has_usage.into_iter().filter_map(obstacle).collect()
    }

    fn of(model: &ModelId, prices: &Prices, now_ms: i64) -> Option<Self> {
        match prices.worth(model, now_ms, 0) {
            None if is_on_own_machine(model) => Some(Self::OwnMachine),
            None => Some(Self::NoPrice),
            Some(price) if cost_model::floor(&price, 1.0).is_none() => Some(Self::FreeHistory),
            Some(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plan {
    Nothing,
    /// Offer the recall tool now, since the next step compacts.
    Prepare,
    Compact {
        kept_steps: usize,
    },
}

/// The smallest context that this setting could compact, where the cache serves that share of a history.
pub fn least_context(compact_at: CompactAt, price: Option<&Price>, cached: f64) -> Option<u64> {
    match compact_at {
        CompactAt::Off => None,
        CompactAt::Tokens(tokens) => Some(tokens.into()),
        CompactAt::Auto => cost_model::floor(price?, cached),
    }
}

impl SessionContext {
    /// Whether the context is so large that this setting could compact it. Until then the setting changes nothing.
    pub fn is_large_enough(&self, compact_at: CompactAt, price: Option<&Price>) -> bool {
        let least = least_context(compact_at, price, self.usually_cached());
        least.is_some_and(|least| self.tokens >= least)
    }

    /// `compact_at=auto`: the steps to keep, if compacting pays now.
    pub fn pays(
        &mut self,
        price: &Price,
        habits: &Habits,
        moment: Moment,
        now_ms: i64,
    ) -> Option<usize> {
        let kept_steps = self.steps_within(KEPT_TOKENS);
        if self.stage == Stage::Prepared {
            return Some(kept_steps);
        }
        let cached = self.cached(habits, now_ms);
        let floor = cost_model::floor(price, cached.usually)?;
        if (self.tokens as f64) < floor as f64 * self.patience() {
            return None;
        }
        let quote = self.quote(kept_steps, price, habits, now_ms);
        let allowance = if moment == Moment::Good {
            GOOD_MOMENT_ALLOWANCE
        } else {
            1.0
        };
        let pays_soon = quote.payback() <= self.horizon(habits) * allowance;
        let paid_so_far = cost_model::history(price, self.reread, cached.usually).usd;
        // A summary that fails spares nothing, however cold the cache is.
        let at_stake = match self.failures {
            0 => quote.cost.usd,
            _ => quote.cost.usd.max(2.0 * quote.saving.usd),
        };
        let is_earned = paid_so_far >= at_stake * f64::from(1 << self.failures);
        if !(pays_soon && is_earned && self.last_has_paid(price, habits)) {
            return None;
        }
        // The chance that a cold cache gives is gone with the next request.
        let can_wait = cached.now == cached.usually && self.postponed < LONGEST_POSTPONEMENT;
        if moment == Moment::Failing && can_wait {
            self.postponed += 1;
            return None;
        }
        Some(kept_steps)
    }

    pub(super) fn quote(
        &self,
        kept_steps: usize,
        price: &Price,
        habits: &Habits,
        now_ms: i64,
    ) -> Quote {
        let summary = self.route(habits, now_ms).summary_tokens();
        self.cut(kept_steps, summary)
            .quote(price, self.cached(habits, now_ms))
    }

    /// The requests within which a compaction must pay for itself.
    fn horizon(&self, habits: &Habits) -> f64 {
        habits
            .horizon
            .max(self.long_requests as f64 * SHARE_TO_COME)
    }

    /// `compact_at` with a number: the steps to keep, if the context has reached it.
    pub fn has_reached(&self, limit: u64) -> Option<usize> {
        let is_full = self.tokens as f64 >= limit as f64 * self.patience();
        // Without this, a limit below what a compaction leaves would compact at every step.
        let has_grown = self.tokens >= self.floor + self.floor / 2;
        let is_due = is_full && has_grown || self.stage == Stage::Prepared;
        is_due.then(|| self.steps_to_keep(limit))
    }

    fn steps_to_keep(&self, limit: u64) -> usize {
        let usual = self.steps_within(KEPT_TOKENS);
        if self.cut(usual, 0).dropped >= self.prompt / LEAST_SHARE_DROPPED {
            return usual;
        }
        let room = limit.saturating_sub(self.prefix) / 3;
        let fitting = self.steps_within(room).min(self.steps.len());
        fitting.saturating_sub(1).clamp(1, KEPT_STEPS)
    }

    /// Acts on a compaction that is due. One that brings a new tool may have to be announced a step ahead.
    pub fn plan(&mut self, kept_steps: Option<usize>, must_prepare: bool) -> Plan {
        let Some(kept_steps) = kept_steps else {
            return Plan::Nothing;
        };
        if must_prepare && self.stage != Stage::Prepared {
            self.stage = Stage::Prepared;
            return Plan::Prepare;
        }
        self.stage = Stage::Asked;
        self.postponed = 0;
        Plan::Compact { kept_steps }
    }

    /// A new process has none of the last one's preparations.
    pub fn note_restart(&mut self) {
        if self.stage == Stage::Prepared {
            self.stage = Stage::Growing;
        }
    }

    /// Nothing is decided between a summary and the request that shows its size.
    pub fn is_settled(&self) -> bool {
        matches!(self.stage, Stage::Growing | Stage::Prepared)
    }

    /// Once per session, when `/compact` would soon pay for itself.
    pub fn suggestion(&mut self, price: &Price, habits: &Habits, now_ms: i64) -> Option<Quote> {
        if self.advised {
            return None;
        }
        let cut = Cut {
            prefix: 0,
            dropped: self.tokens.checked_sub(READ_AGAIN_TOKENS)?,
            kept: READ_AGAIN_TOKENS,
            summary: self.route(habits, now_ms).summary_tokens(),
        };
        let quote = cut.quote(price, self.warm(habits));
        self.advised = quote.payback() <= SUGGESTED_PAYBACK;
        self.advised.then_some(quote)
    }

    /// As it is just after a request.
    fn warm(&self, habits: &Habits) -> Cached {
        self.cached(habits, self.time_ms)
    }

    fn patience(&self) -> f64 {
        BACK_OFF.powi(self.losses as i32)
    }

    /// So a session can lose no more than its last compaction cost.
    fn last_has_paid(&self, price: &Price, habits: &Habits) -> bool {
        let Some(last) = &self.last else { return true };
        let written = last.left.saturating_sub(self.prefix + last.kept);
        let cut = Cut {
            prefix: self.prefix,
            dropped: last.before.saturating_sub(self.prefix + last.kept),
            kept: last.kept,
            summary: written.max(self.route(habits, self.time_ms).summary_tokens()),
        };
        let mut payback = cut.quote(price, self.warm(habits)).payback();
        // One that shrank next to nothing, as the person's own may, never pays and must not block all others.
        if !last.is_own {
            payback = payback.min(4.0 * habits.horizon);
        }
        f64::from(last.requests_since) >= payback
    }
}
