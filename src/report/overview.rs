//! A report's total, and the figures that stand beside it.

use super::days::Span;
use super::scope::{Entry, Scope};
use crate::environment::local_day;
use crate::money::usage::split::Amount;
use crate::money::usage::{ModelId, Purpose, Totals};

/// A period, set beside the one before it.
pub struct Trend {
    pub now: (Span, Amount),
    pub before: (Span, Amount),
    /// Otherwise neither cost anything, and their tokens are compared.
    pub in_money: bool,
    /// As a share of the period before. In money, it is that of the requests that have a price.
    pub growth: Option<f64>,
}

#[derive(Default)]
pub struct Overview {
    pub total: Totals,
    pub searches: Totals,
    pub cut_off: Totals,
    /// At their makers' prices.
    pub on_plans: Totals,
    /// This period and the one before.
    pub periods: Vec<(Span, Totals)>,
    /// One that was billed at its peak price.
    pub peak_model: Option<ModelId>,
    /// From the first with any spending to the last.
    pub days: Option<Span>,
}

impl Overview {
    /// `also` sees each entry that is in the total.
    pub fn of(scope: &Scope, mut also: impl FnMut(&Entry)) -> anyhow::Result<Self> {
        let mut overview = Self::default();
        if let Some(days) = scope.compared_days() {
            let spans = [Some(days), days.before()].into_iter().flatten();
            overview.periods = spans.map(|span| (span, Totals::default())).collect();
        }
        scope.each_entry(|entry| {
            if overview.add(entry, scope) {
                also(entry);
            }
        })?;
        Ok(overview)
    }

    fn add(&mut self, entry: &Entry, scope: &Scope) -> bool {
        let slot = entry.slot;
        let price = entry.price.as_ref();
        let day = local_day(slot.time_ms);
        for (span, totals) in &mut self.periods {
            if span.contains(day) {
                totals.add_at(slot, price);
            }
        }
        if !scope.covers(slot.time_ms) {
            return false;
        }
        match slot.purpose {
            Purpose::Search => self.searches.add_estimate(slot, price),
            Purpose::CutOff | Purpose::Unreported => self.cut_off.add_estimate(slot, price),
            _ => {}
        }
        self.total.add_at(slot, price);
        if price.is_some_and(|price| scope.prices.is_plan(&slot.model, price)) {
            let worth = scope.prices.worth_of_slot(slot);
            self.on_plans.add_at(slot, worth.as_ref());
        }
        if self.peak_model.is_none() && price.is_some_and(|price| price.surge > 1.0) {
            self.peak_model = Some(slot.model.clone());
        }
        let days = self.days.get_or_insert(Span::day(day));
        days.first = days.first.min(day);
        days.last = days.last.max(day);
        !matches!(slot.purpose, Purpose::Search | Purpose::CutOff)
    }

    /// `None` unless the period before had any spending.
    pub fn trend(&self, scope: &Scope) -> Option<Trend> {
        let [(days, now), (earlier_days, before)] = &self.periods[..] else {
            return None;
        };
        if before.requests == 0 {
            return None;
        }
        let (now, before) = (now.amount(), before.amount());
        let in_money = now.cost.usd + before.cost.usd > 0.0;
        let growth = match in_money {
            true => scope.money(now.cost).0 / scope.money(before.cost).0 - 1.0,
            false => now.tokens / before.tokens - 1.0,
        };
        let is_comparable = !in_money || now.cost.usd > 0.0 || now.unpriced_tokens == 0.0;
        Some(Trend {
            now: (*days, now),
            before: (*earlier_days, before),
            in_money,
            growth: (is_comparable && growth.is_finite()).then_some(growth),
        })
    }
}
