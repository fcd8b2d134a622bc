//! What `te why` and `te report` both say about a bill.

use super::findings::findings;
use super::scope::Scope;
use crate::environment::Environment;
use crate::fold::{self, Folded};
use crate::usage::advice::{Advice, advise};
use crate::usage::{Cost, Miss, SPLIT, Tokens, Totals};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub struct PricedMiss {
    pub session: String,
    pub miss: Miss,
    pub cost: Cost,
}

pub struct Analysis {
    pub totals: Totals,
    /// Costliest first.
    pub misses: Vec<PricedMiss>,
    pub advice: Vec<Advice>,
    /// The logs behind the bill that DSH still has, or that are still evidence.
    pub logs: Vec<Folded>,
}

impl Analysis {
    pub fn of(scope: &Scope, env: &Environment) -> Self {
        let billed: BTreeSet<&str> = scope
            .slots()
            .map(|(_, bill, _)| bill.session.as_str())
            .collect();
        let trees = scope.index.trees();
        let paths: Vec<_> = trees
            .iter()
            .flat_map(|tree| tree.logs())
            .filter(|(_, entry)| billed.contains(entry.session.as_str()))
            .collect();
        let logs: Vec<Folded> = paths
            .par_iter()
            .filter_map(|(path, _)| fold::load(env, path).ok()?)
            .collect();
        let mut misses = Vec::new();
        for log in &logs {
            misses.extend(
                log.summary
                    .meter
                    .misses
                    .iter()
                    .filter(|miss| scope.covers(miss.time_ms))
                    .map(|miss| {
                        let cost = scope.prices.cost(
                            &miss.model,
                            miss.time_ms,
                            &Tokens {
                                miss: miss.tokens,
                                ..Tokens::default()
                            },
                        );
                        PricedMiss {
                            session: log.header.id.clone(),
                            miss: miss.clone(),
                            cost,
                        }
                    }),
            );
        }
        misses.sort_by(|a, b| {
            b.cost
                .usd
                .total_cmp(&a.cost.usd)
                .then(b.miss.tokens.cmp(&a.miss.tokens))
        });
        let totals = scope.totals();
        Self {
            advice: advise(&totals, &findings(scope, env, &logs)),
            totals,
            misses,
            logs,
        }
    }

    /// Each part's name, cost and share in percent.
    pub fn split(&self) -> impl Iterator<Item = (&'static str, Cost, f64)> {
        let share = |cost: Cost| 100.0 * cost.usd / self.totals.cost.usd.max(f64::MIN_POSITIVE);
        SPLIT
            .iter()
            .zip(self.totals.split)
            .map(move |((_, name), cost)| (*name, cost, share(cost)))
    }

    pub fn to_json(&self) -> Value {
        let split: BTreeMap<&str, Cost> = SPLIT
            .iter()
            .map(|(key, _)| *key)
            .zip(self.totals.split)
            .collect();
        let miss = |PricedMiss {
                        session,
                        miss,
                        cost,
                    }: &PricedMiss| json!({ "session": session, "time_ms": miss.time_ms, "request": miss.request, "tokens": miss.tokens, "cause": miss.cause, "cost": cost });
        let misses: Vec<Value> = self.misses.iter().map(miss).collect();
        json!({ "total": self.totals.to_json(), "split": split, "cache_misses": misses, "advice": self.advice })
    }
}
