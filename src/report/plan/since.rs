//! Sessions begun before a step was taken, beside those begun since. It is no trial: the work differs too.

use crate::fold::Folded;
use crate::money::trial::Signs;
use crate::money::usage::Cost;
use crate::money::usage::prices::DAY_MS;
use crate::report::Scope;
use std::collections::HashMap;

const DAYS_BEFORE: i64 = 30;

#[derive(Default)]
pub struct Outcome {
    pub prompts: u64,
    /// With plans and gateways at their makers' prices.
    pub cost: Cost,
    pub signs: Signs,
}

impl Outcome {
    pub fn per_prompt(&self) -> Option<Cost> {
        (self.prompts > 0).then(|| self.cost.times(1.0 / self.prompts as f64))
    }
}

#[derive(Default)]
pub struct BeforeAndSince {
    pub before: Outcome,
    pub since: Outcome,
}

impl BeforeAndSince {
    /// `logs` are those of the scope.
    pub fn of(taken_ms: i64, scope: &Scope, logs: &[Folded]) -> Self {
        let mut began: HashMap<&str, i64> = HashMap::new();
        for (top, _, slot) in scope.slots() {
            let first_ms = began.entry(top).or_insert(i64::MAX);
            *first_ms = slot.first_ms().min(*first_ms);
        }
        began.retain(|_, first_ms| *first_ms >= taken_ms - DAYS_BEFORE * DAY_MS);
        let mut both = Self::default();
        let mut add = |top: &str, add: &dyn Fn(&mut Outcome)| match began.get(top) {
            Some(first_ms) if *first_ms < taken_ms => add(&mut both.before),
            Some(_) => add(&mut both.since),
            None => {}
        };
        for (top, _, slot) in scope.slots() {
            let worth = scope.prices.worth_of([slot]);
            if worth.usd > 0.0 && !slot.purpose.is_estimated() {
                add(top, &|outcome| {
                    outcome.prompts += slot.prompts;
                    outcome.cost += worth;
                });
            }
        }
        for log in logs.iter().filter(|log| log.header.delegated_by.is_none()) {
            add(&log.header.id, &|outcome| {
                outcome.signs += log.summary.quality.signs()
            });
        }
        both
    }
}
