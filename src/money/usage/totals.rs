//! Follows TokenEconomizer's one definition of cost, overhead included, and adds money.

use super::prices::effective_tokens;
use super::split::Amount;
use super::{Cost, ModelId, Price, Prices, Purpose, Slot, Tokens};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub prompts: u64,
    pub requests: u64,
    pub compactions: u64,
    pub tokens: Tokens,
    pub effective_tokens: f64,
    pub cost: Cost,
    /// An estimate for the answers that came with no usage. `cost` leaves them out.
    pub unreported_cost: Cost,
    pub unpriced_requests: u64,
    pub unpriced_models: BTreeSet<ModelId>,
    /// `te`'s own calls, in effective tokens. They are in every other figure too.
    pub overhead: BTreeMap<&'static str, f64>,
    pub overhead_cost: Cost,
    pub peak_surcharge: Cost,
    pub requests_without_usage: u64,
    unpriced_tokens: u64,
    /// A bill that was stored without its provider did not count prompts either.
    prompts_with_provider: u64,
    cost_with_provider: Cost,
}

impl Totals {
    pub fn of<'a>(slots: impl IntoIterator<Item = &'a Slot>, prices: &Prices) -> Self {
        let mut totals = Self::default();
        slots.into_iter().for_each(|slot| totals.add(slot, prices));
        totals
    }

    pub fn add(&mut self, slot: &Slot, prices: &Prices) {
        self.add_at(slot, prices.of_slot(slot).as_ref());
    }

    pub fn add_at(&mut self, slot: &Slot, price: Option<&Price>) {
        let effective = effective_tokens(price, &slot.tokens);
        let cost = price.map(|price| price.cost(&slot.tokens));
        let cost = cost.unwrap_or_default();
        if slot.purpose == Purpose::Unreported {
            self.unreported_cost += cost;
        }
        if slot.purpose.is_estimated() {
            return;
        }
        self.prompts += slot.prompts;
        self.requests += slot.requests;
        self.tokens += slot.tokens;
        if slot.tokens.total() == 0 {
            self.requests_without_usage += slot.requests;
        }
        self.effective_tokens += effective;
        self.cost += cost;
        if slot.purpose == Purpose::Compaction {
            self.compactions += slot.requests;
        }
        if slot.model.provider.is_some() {
            self.prompts_with_provider += slot.prompts;
            self.cost_with_provider += cost;
        }
        if let Some(key) = slot.purpose.overhead_key() {
            *self.overhead.entry(key).or_default() += effective;
            self.overhead_cost += cost;
        }
        match price {
            Some(price) if price.surge > 1.0 => {
                self.peak_surcharge += cost.times(1.0 - 1.0 / price.surge);
            }
            Some(_) => {}
            None => {
                self.unpriced_requests += slot.requests;
                self.unpriced_tokens += slot.tokens.total();
                if !self.unpriced_models.contains(&slot.model) {
                    self.unpriced_models.insert(slot.model.clone());
                }
            }
        }
    }

    /// For a sum of estimates alone.
    pub fn add_estimate(&mut self, slot: &Slot, price: Option<&Price>) {
        let as_measured = Slot {
            purpose: Purpose::Agent,
            ..slot.clone()
        };
        self.add_at(&as_measured, price);
    }

    pub fn amount(&self) -> Amount {
        Amount {
            tokens: self.tokens.total() as f64,
            effective_tokens: self.effective_tokens,
            cost: self.cost,
            unpriced_tokens: self.unpriced_tokens as f64,
        }
    }

    /// Like `cost`, it leaves out the requests that have no price.
    pub fn per_prompt(&self) -> Option<Cost> {
        let prompts = self.prompts_with_provider;
        (prompts > 0).then(|| self.cost_with_provider.times(1.0 / prompts as f64))
    }

    pub fn to_json(&self) -> Value {
        json!({
            "prompts": self.prompts,
            "requests": self.requests,
            "compactions": self.compactions,
            "input_tokens": self.tokens.miss,
            "cache_read_input_tokens": self.tokens.hit,
            "cache_creation_input_tokens": self.tokens.write,
            "output_tokens": self.tokens.output,
            "effective_tokens": self.effective_tokens,
            "cost_usd": self.cost.usd,
            "cost_cny": self.cost.cny,
            "unreported_cost_usd": self.unreported_cost.usd,
            "cost_per_prompt_usd": self.per_prompt().map(|cost| cost.usd),
            "peak_surcharge_usd": self.peak_surcharge.usd,
            "unpriced_requests": self.unpriced_requests,
            "overhead": self.overhead,
            "overhead_cost_usd": self.overhead_cost.usd,
        })
    }
}
