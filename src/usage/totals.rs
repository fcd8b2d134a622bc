//! Follows TokenEconomizer's one definition of cost, overhead included, and adds money and its split.

use super::prices::effective_tokens;
use super::{Cost, Parts, Prices, Slot, Tokens};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// The parts of a bill: a key for programs and a name for people.
pub const SPLIT: [(&str, &str); 5] = [
    ("fixed_prefix", "Fixed prefix"),
    ("history", "Re-read history"),
    ("new_input", "New input"),
    ("output", "Output"),
    ("lost_cache", "Lost cache"),
];

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub requests: u64,
    pub tokens: Tokens,
    pub effective_tokens: f64,
    pub cost: Cost,
    pub unpriced_requests: u64,
    pub unpriced_models: BTreeSet<String>,
    /// `te`'s own calls, in effective tokens. They are in every other figure too.
    pub overhead: BTreeMap<&'static str, f64>,
    pub overhead_cost: Cost,
    /// In the order of `SPLIT`.
    pub split: [Cost; 5],
    pub peak_surcharge: Cost,
}

impl Totals {
    pub fn of<'a>(slots: impl IntoIterator<Item = &'a Slot>, prices: &Prices) -> Self {
        let mut totals = Self::default();
        slots.into_iter().for_each(|slot| totals.add(slot, prices));
        totals
    }

    pub fn add(&mut self, slot: &Slot, prices: &Prices) {
        let price = prices.of_slot(slot);
        let effective = effective_tokens(price.as_ref(), &slot.tokens);
        let cost = price
            .map(|price| price.cost(&slot.tokens))
            .unwrap_or_default();
        self.requests += slot.requests;
        self.tokens += slot.tokens;
        self.effective_tokens += effective;
        self.cost += cost;
        if let Some(key) = slot.purpose.overhead_key() {
            *self.overhead.entry(key).or_default() += effective;
            self.overhead_cost += cost;
        }
        let Some(price) = price else {
            self.unpriced_requests += slot.requests;
            self.unpriced_models.insert(slot.model.name.clone());
            return;
        };
        if price.surge > 1.0 {
            self.peak_surcharge += cost.times(1.0 - 1.0 / price.surge);
        }
        self.split
            .iter_mut()
            .zip(split(slot))
            .for_each(|(part, tokens)| *part += price.cost(&tokens));
    }

    pub fn history(&self) -> Cost {
        self.split[1]
    }

    /// The mean, without lost cache, which a request does not normally bring.
    pub fn per_request(&self) -> Cost {
        self.split[..4]
            .iter()
            .copied()
            .sum::<Cost>()
            .times(1.0 / self.requests.max(1) as f64)
    }

    pub fn to_json(&self) -> Value {
        json!({
            "requests": self.requests,
            "input_tokens": self.tokens.miss,
            "cache_read_input_tokens": self.tokens.hit,
            "cache_creation_input_tokens": self.tokens.write,
            "output_tokens": self.tokens.output,
            "effective_tokens": self.effective_tokens,
            "cost_usd": self.cost.usd,
            "cost_cny": self.cost.cny,
            "unpriced_requests": self.unpriced_requests,
            "overhead": self.overhead,
            "overhead_cost_usd": self.overhead_cost.usd,
        })
    }
}

fn split(slot: &Slot) -> [Tokens; 5] {
    let (
        Tokens {
            miss,
            hit,
            write,
            output,
        },
        Parts {
            prefix_hit,
            prefix_miss,
            lost,
        },
    ) = (slot.tokens, slot.parts);
    let none = Tokens::default();
    [
        Tokens {
            hit: prefix_hit,
            miss: prefix_miss,
            ..none
        },
        Tokens {
            hit: hit.saturating_sub(prefix_hit),
            ..none
        },
        Tokens {
            miss: miss.saturating_sub(prefix_miss + lost),
            write,
            ..none
        },
        Tokens { output, ..none },
        Tokens { miss: lost, ..none },
    ]
}
