//! What compactions came to, and what `compact_at=auto` would have come to where there were none.

use crate::environment::Environment;
use crate::fold;
use crate::mechanisms::compaction::{Compaction, Estimate, Obstacle};
use crate::money::usage::{Cost, Purpose, Slot, Totals};
use crate::report::Scope;
use crate::store::Bill;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Compactions {
    /// Oldest first, each with its session.
    pub made: Vec<(String, Compaction)>,
    /// Summaries that were paid for and not used.
    pub failed: u64,
    /// An estimate of what `te`'s own took off the bill, less all that failed. It can be negative.
    pub net: Cost,
    /// The same for those that `compact_at=auto` would have made, and in how many sessions.
    pub possible: Cost,
    pub possible_sessions: usize,
    /// The bill that both are set against, with plans and gateways at their makers' prices.
    pub spent: Cost,
    /// That is more than was billed.
    pub is_at_makers_prices: bool,
    /// Of the sessions that were long.
    pub largest_context: u64,
    pub left_alone: BTreeMap<String, Obstacle>,
}

impl Compactions {
    /// Of the sessions in the scope, or those of them in one repository.
    pub fn of(scope: &Scope, env: &Environment, repository: Option<&str>) -> Self {
        let slots = scope.slots().map(|(_, bill, slot)| (bill, slot));
        let mut slots = Vec::from_iter(slots.filter(|(_, slot)| !slot.purpose.is_estimated()));
        slots.retain(|(bill, _)| repository.is_none_or(|key| key == bill.repository.key));
        Self::among(&slots, &|time_ms| scope.covers(time_ms), scope, env)
    }

    pub(super) fn among(
        slots: &[(&Bill, &Slot)],
        covers: &dyn Fn(i64) -> bool,
        scope: &Scope,
        env: &Environment,
    ) -> Self {
        let billed = BTreeSet::from_iter(slots.iter().map(|(bill, _)| bill.session.as_str()));
        let mut logs = Vec::from_iter(scope.index.trees().iter().flat_map(|tree| tree.logs()));
        logs.retain(|(_, entry)| {
            let is_traced = entry.is_compacted || entry.long_requests > 0;
            is_traced && billed.contains(entry.session.as_str())
        });
        let logs: Vec<_> = logs
            .par_iter()
            .filter_map(|(path, _)| fold::load(env, path).ok()?)
            .collect();
        let slots = || slots.iter().map(|(.., slot)| *slot);
        let prices = &scope.prices;
        let spent = prices.worth_of(slots());
        let mut all = Self {
            spent,
            is_at_makers_prices: is_more_than_billed(spent, Totals::of(slots(), prices).cost),
            left_alone: Obstacle::among(slots(), prices, scope.now_ms),
            ..Self::default()
        };
        let failed = || slots().filter(|slot| slot.purpose == Purpose::FailedSummary);
        all.failed = failed().map(|slot| slot.requests).sum();
        all.net = all.net - prices.worth_of(failed());
        let habits = env.habits();
        let worth = |model: &_, time_ms, size| prices.worth(model, time_ms, size);
        for log in logs {
            all.largest_context = all.largest_context.max(log.summary.meter.largest_context);
            let mut own = Estimate::of(&log.summary.trace, &worth, &habits);
            own.made.retain(|made| covers(made.time_ms));
            own.possible.retain(|possible| covers(possible.time_ms));
            all.net += own.made.iter().map(|made| made.net).sum();
            all.possible += own.possible.iter().map(|possible| possible.net).sum();
            all.possible_sessions += usize::from(!own.possible.is_empty());
            all.made.extend(
                own.made
                    .into_iter()
                    .map(|made| (log.header.id.clone(), made)),
            );
        }
        all.made.sort_by_key(|(_, made)| made.time_ms);
        all
    }

    pub fn own(&self) -> usize {
        self.made.iter().filter(|(_, made)| made.is_own).count()
    }

    /// Of what the bill would have been without them.
    fn net_share(&self) -> f64 {
        self.net.usd / (self.spent.usd + self.net.usd).max(f64::MIN_POSITIVE)
    }

    fn possible_share(&self) -> f64 {
        self.possible.usd / self.spent.usd.max(f64::MIN_POSITIVE)
    }

    pub fn to_json(&self) -> Value {
        let one = |(session, made): &(String, Compaction)| {
            json!({
                "session": session,
                "time_ms": made.time_ms,
                "by": if made.is_own { "te" } else { "dsh" },
                "tokens_before": made.tokens_before,
                "tokens_after": made.tokens_after,
                "cost": made.cost,
                "recalls": made.recalls,
                "estimated_saving": made.cost.filter(|_| made.is_own).map(|_| made.net),
            })
        };
        json!({
            "made": self.made.iter().map(one).collect::<Vec<_>>(),
            "failed_summaries": self.failed,
            "estimated_saving": self.net,
            "estimated_share": self.net_share(),
            "is_at_makers_prices": self.is_at_makers_prices,
            "not_compacted": self.left_alone,
            "if_auto": {
                "sessions": self.possible_sessions,
                "estimated_saving": self.possible,
                "estimated_share": self.possible_share(),
            },
        })
    }
}

pub fn is_more_than_billed(worth: Cost, billed: Cost) -> bool {
    worth.usd > 1.001 * billed.usd
}
