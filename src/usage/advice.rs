//! What a user could change, and how much less their own sessions would then have come to.
//! Each figure is an estimate that takes the model to make the same steps.

use super::split::Amount;
use super::{ModelId, Price, Prices, Purpose, Slot, Tokens};
use std::collections::{BTreeMap, BTreeSet};

/// Below either of these, nothing is worth a user's time.
const LEAST_SHARE: f64 = 0.03;
const LEAST_USD: f64 = 0.01;
/// About a cent's worth of the cheapest models.
const LEAST_UNPRICED_TOKENS: f64 = 50_000.0;
/// From this share of the text that was sent again, a cache keeps missing.
const POOR_CACHE: f64 = 0.05;
/// How much of the reasoning a low effort is assumed to spare.
const SPARED_REASONING: f64 = 0.5;
const LOW_EFFORTS: [&str; 4] = ["off", "none", "minimal", "low"];
/// Part of a model's name, and what stands there in the name of its maker's next smaller one.
const SMALLER: [(&str, &str); 6] = [
    ("-v4-pro", "-flash"),
    ("-pro", "-flash"),
    ("-opus", "-sonnet"),
    ("-sonnet", "-haiku"),
    ("-sol", "-terra"),
    ("-terra", "-luna"),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    SmallerModel {
        from: ModelId,
        to: ModelId,
        for_subagents: bool,
    },
    LowEffort {
        for_subagents: bool,
    },
    /// The model is the one whose peak hours hold.
    OffPeak(ModelId),
    /// A route to the same models whose cache holds.
    SteadyCache {
        provider: Option<String>,
        percent_lost: u64,
    },
    StepLimit {
        sessions: usize,
    },
    FixFailures {
        calls: u64,
        repository: String,
    },
    HideServers {
        repository: String,
        names: BTreeSet<String>,
        /// What keeps any tool from being hidden.
        obstacle: Option<Obstacle>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    NotInstalled,
    NotLoaded,
    /// The `key=value` that removes it.
    Setting(&'static str),
}

#[derive(Clone, Debug)]
pub struct Advice {
    pub change: Change,
    pub saving: Amount,
}

/// Works out from spending alone the advice on model, effort, hours and cache.
#[derive(Debug, Default)]
pub struct Adviser {
    savings: BTreeMap<Change, Amount>,
    off_peak: Option<(ModelId, Amount)>,
    caches: BTreeMap<Option<String>, Cache>,
    smaller: BTreeMap<ModelId, Option<ModelId>>,
    paid: Amount,
    unpriced: Amount,
}

#[derive(Debug, Default)]
struct Cache {
    hit: u64,
    dropped: u64,
    saving: Amount,
}

impl Adviser {
    pub fn add(&mut self, slot: &Slot, price: Option<&Price>, is_subagent: bool, prices: &Prices) {
        let spent = Amount::of(&slot.tokens, price);
        match price {
            Some(price) if price.is_free() => return,
            Some(price) => {
                self.paid += spent;
                self.add_hours(slot, price);
            }
            None => self.unpriced += spent,
        }
        self.add_cache(slot, price);
        if matches!(slot.purpose, Purpose::Agent | Purpose::Compaction) {
            self.add_effort(slot, price, is_subagent);
            self.add_model(slot, spent, is_subagent, prices);
        }
    }

    /// With `more` that was found elsewhere: all that is worth a user's time, largest first.
    pub fn advise(self, more: Vec<Advice>) -> Vec<Advice> {
        let mut savings = Vec::from_iter(self.savings);
        let off_peak = self.off_peak;
        savings.extend(off_peak.map(|(model, saving)| (Change::OffPeak(model), saving)));
        for (provider, cache) in self.caches {
            let lost = cache.dropped as f64 / (cache.dropped + cache.hit).max(1) as f64;
            if lost >= POOR_CACHE {
                let change = Change::SteadyCache {
                    provider,
                    percent_lost: (lost * 100.0).round() as u64,
                };
                savings.push((change, cache.saving));
            }
        }
        let own = savings.into_iter();
        let own = own.map(|(change, saving)| Advice { change, saving });
        let mut all: Vec<Advice> = own.chain(more).collect();
        let least_usd = LEAST_USD.max(self.paid.cost.usd * LEAST_SHARE);
        let least_tokens = self.unpriced.effective_tokens * LEAST_SHARE;
        all.retain(|Advice { saving, .. }| {
            let is_large_unpriced = saving.unpriced_tokens >= LEAST_UNPRICED_TOKENS
                && saving.effective_tokens >= least_tokens;
            saving.cost.usd >= least_usd || is_large_unpriced
        });
        all.sort_by(|a, b| a.saving.descending(&b.saving));
        all
    }

    fn add_hours(&mut self, slot: &Slot, price: &Price) {
        if price.surge > 1.0 {
            let first = || (slot.model.clone(), Amount::default());
            let (_, saving) = self.off_peak.get_or_insert_with(first);
            saving.cost += price.cost(&slot.tokens) - price.off_peak().cost(&slot.tokens);
        }
    }

    fn add_cache(&mut self, slot: &Slot, price: Option<&Price>) {
        let parts = &slot.parts;
        let cache = self.caches.entry(slot.model.provider.clone()).or_default();
        cache.hit += slot.tokens.hit;
        cache.dropped += parts.dropped;
        let as_billed = Tokens {
            miss: parts.lost,
            write: parts.rewritten,
            ..Tokens::default()
        };
        let as_hits = Tokens {
            hit: as_billed.total(),
            ..Tokens::default()
        };
        let mut saving = Amount::of(&as_billed, price);
        saving.cost = saving.cost - Amount::of(&as_hits, price).cost;
        cache.saving += saving.times(parts.dropped as f64 / as_billed.total().max(1) as f64);
    }

    fn add_effort(&mut self, slot: &Slot, price: Option<&Price>, for_subagents: bool) {
        let effort = slot.effort.as_deref();
        if effort.is_some_and(|effort| LOW_EFFORTS.contains(&effort)) {
            return;
        }
        let reasoning = Tokens {
            hit: slot.parts.old_reasoning,
            output: slot.parts.reasoning,
            ..Tokens::default()
        };
        let saving = self.savings.entry(Change::LowEffort { for_subagents });
        *saving.or_default() += Amount::of(&reasoning, price).times(SPARED_REASONING);
    }

    fn add_model(&mut self, slot: &Slot, spent: Amount, for_subagents: bool, prices: &Prices) {
        let price_of = |model: &ModelId| prices.at(model, slot.first_ms(), slot.mean_prompt());
        let smaller = self
            .smaller
            .entry(slot.model.clone())
            .or_insert_with(|| smaller_models(&slot.model).find(|model| price_of(model).is_some()));
        let Some(to) = smaller.clone().filter(|_| spent.cost.usd > 0.0) else {
            return;
        };
        let Some(price) = price_of(&to) else { return };
        let change = Change::SmallerModel {
            from: slot.model.clone(),
            to,
            for_subagents,
        };
        self.savings.entry(change).or_default().cost += spent.cost - price.cost(&slot.tokens);
    }
}

fn smaller_models(model: &ModelId) -> impl Iterator<Item = ModelId> {
    let name = &model.name;
    let swaps = SMALLER.iter().filter(|(large, _)| name.contains(large));
    let names = swaps.map(|(large, small)| name.replacen(large, small, 1));
    let mini = name.contains("gpt-").then(|| format!("{name}-mini"));
    names.chain(mini).map(|name| ModelId {
        provider: model.provider.clone(),
        name,
    })
}

#[cfg(test)]
mod tests {
    use super::{Adviser, Change};
    use crate::usage::{ModelId, Parts, Prices, Slot, Tokens};

    const TUESDAY_MS: i64 = 1_793_664_000_000;

    fn slot(name: &str, hour: i64, effort: &str, parts: Parts) -> Slot {
        Slot {
            time_ms: TUESDAY_MS + hour * 3_600_000,
            model: ModelId::new("deepseek-official", name),
            effort: Some(effort.into()),
            requests: 10,
            tokens: Tokens {
                miss: 1_000_000,
                hit: 1_000_000,
                write: 0,
                output: 1_000_000,
            },
            parts,
            ..Slot::default()
        }
    }

    #[test]
    fn advice_is_the_difference_that_the_change_makes() {
        let none = Parts::default();
        let reasoning = Parts {
            reasoning: 800_000,
            old_reasoning: 1_000_000,
            ..none
        };
        let explained = Parts {
            lost: 1_000_000,
            ..none
        };
        let dropped = Parts {
            dropped: 500_000,
            ..explained
        };
        let flash = ModelId::new("deepseek-official", "deepseek-flash");
        let to_flash = Change::SmallerModel {
            from: ModelId::new("deepseek-official", "deepseek-v4-pro"),
            to: flash.clone(),
            for_subagents: false,
        };
        let low_effort = Change::LowEffort {
            for_subagents: false,
        };
        let steady_cache = Change::SteadyCache {
            provider: flash.provider.clone(),
            percent_lost: 33,
        };
        let prices = Prices::built_in();
        for (name, hour, effort, parts, expected) in [
            ("deepseek-flash", 12, "high", none, None),
            ("deepseek-v4-pro", 12, "high", none, Some((to_flash, 1.909))),
            (
                "deepseek-flash",
                2,
                "high",
                none,
                Some((Change::OffPeak(flash), 0.753)),
            ),
            (
                "deepseek-flash",
                12,
                "high",
                reasoning,
                Some((low_effort, 0.2415)),
            ),
            ("deepseek-flash", 12, "low", reasoning, None),
            (
                "deepseek-flash",
                12,
                "low",
                dropped,
                Some((steady_cache, 0.0735)),
            ),
            ("deepseek-flash", 12, "low", explained, None),
        ] {
            let slot = slot(name, hour, effort, parts);
            let mut adviser = Adviser::default();
            adviser.add(&slot, prices.of_slot(&slot).as_ref(), false, &prices);
            let found = adviser
                .advise(Vec::new())
                .into_iter()
                .map(|advice| (advice.change, (advice.saving.cost.usd * 1e6).round() / 1e6));
            assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
        }
    }
}
