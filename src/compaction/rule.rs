//! When to compact, and how much to keep.

use super::Habits;
use super::context::{KEPT_STEPS, SessionContext, Stage};
use crate::usage::Price;
use crate::usage::cost_model::{self, Cut, Quote};

/// A good moment is worth a compaction that pays this much more slowly.
const GOOD_MOMENT_ALLOWANCE: f64 = 1.15;
const LONGEST_POSTPONEMENT: u32 = 8;
/// Each time that a summary lost too much, the context must grow this much more.
const BACK_OFF: f64 = 1.5;
/// Keeping all the newest steps must still let this share of a context go.
const LEAST_SHARE_DROPPED: u64 = 5;
/// `/compact` keeps next to nothing, so some files are read again. It is suggested once it pays this soon.
const READ_AGAIN_TOKENS: u64 = 22_000;
const SUGGESTED_PAYBACK: f64 = 30.0;

/// Where the work stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Moment {
    /// A prompt has just come, or a check has just passed.
    Good,
    #[default]
    Plain,
    /// A check fails, and the details are in use.
    Failing,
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

impl SessionContext {
    /// `compact_at=auto`: the steps to keep, if compacting pays now.
    pub fn pays(&mut self, price: &Price, habits: &Habits, moment: Moment) -> Option<usize> {
        if self.stage == Stage::Prepared {
            return Some(KEPT_STEPS);
        }
        let quote = self.cut(KEPT_STEPS, habits.summary_tokens).quote(price);
        let is_long = self.tokens as f64 >= cost_model::floor(price)? as f64 * self.patience();
        let allowance = if moment == Moment::Good {
            GOOD_MOMENT_ALLOWANCE
        } else {
            1.0
        };
        let pays_soon = quote.payback() <= habits.horizon * allowance;
        let paid_so_far = cost_model::rereading(price, self.reread).usd;
        let is_earned = paid_so_far >= quote.cost.usd * f64::from(1 << self.failures);
        if !(is_long && pays_soon && is_earned && self.last_has_paid(price, habits)) {
            return None;
        }
        if moment == Moment::Failing && self.postponed < LONGEST_POSTPONEMENT {
            self.postponed += 1;
            return None;
        }
        Some(KEPT_STEPS)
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
        if self.cut(KEPT_STEPS, 0).dropped >= self.prompt / LEAST_SHARE_DROPPED {
            return KEPT_STEPS;
        }
        let room = limit.saturating_sub(self.prefix) / 3;
        let most = self.steps.len().clamp(1, KEPT_STEPS);
        let fits = |steps: &usize| self.cut(steps + 1, 0).kept <= room;
        (1..most).take_while(fits).last().unwrap_or(1)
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
    pub fn suggestion(&mut self, price: &Price, habits: &Habits) -> Option<Quote> {
        let cut = Cut {
            prefix: 0,
            dropped: self
                .tokens
                .checked_sub(READ_AGAIN_TOKENS)
                .filter(|_| !self.advised)?,
            kept: READ_AGAIN_TOKENS,
            summary: habits.summary_tokens,
        };
        let quote = cut.quote(price);
        self.advised = quote.payback() <= SUGGESTED_PAYBACK;
        self.advised.then_some(quote)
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
            summary: written.max(habits.summary_tokens),
        };
        // One that shrank next to nothing, as the person's own may, never pays and must not block all others.
        let payback = cut.quote(price).payback().min(4.0 * habits.horizon);
        f64::from(last.requests_since) >= payback
    }
}
