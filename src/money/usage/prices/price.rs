//! What a model costs at one moment. Follows TokenEconomizer's effective tokens, but with each model's own ratios.

use crate::config::Currency;
use crate::money::usage::{Cost, Tokens};
use serde::{Deserialize, Serialize};

/// For a model with no price, or a free one.
const USUAL_WEIGHTS: Rates = Rates {
    hit: 0.1,
    miss: 1.0,
    write: 1.25,
    output: 6.0,
};

/// Per million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    pub hit: f64,
    pub miss: f64,
    pub write: f64,
    pub output: f64,
}

impl Rates {
    fn of(&self, tokens: &Tokens) -> f64 {
        tokens.miss as f64 * self.miss
            + tokens.hit as f64 * self.hit
            + tokens.write as f64 * self.write
            + tokens.output as f64 * self.output
    }

    /// The deepest true discounts, for batches, are three quarters. A model that is given away is no mistake.
    pub(super) fn is_far_below(&self, makers: &Self) -> bool {
        const LEAST_SHARE: f64 = 0.2;
        let is_low = |own: f64, makers: f64| own > 0.0 && own < makers * LEAST_SHARE;
        is_low(self.miss, makers.miss) || is_low(self.output, makers.output)
    }

    pub(super) fn times(self, factor: f64) -> Self {
        Self {
            hit: self.hit * factor,
            miss: self.miss * factor,
            write: self.write * factor,
            output: self.output * factor,
        }
    }
}

/// Where a price comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PriceOrigin {
    /// The user's `prices.json`.
    User,
    /// The built-in table of DeepSeek's prices.
    BuiltIn,
    DataSet,
    /// A server on the user's own machine, a subscription, or a model that is given away.
    FreeRoute,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub(super) usd: Rates,
    pub(super) cny: Rates,
    /// 1 outside peak hours.
    pub surge: f64,
    pub source: PriceOrigin,
    /// The route has no known price, and this is what the model's maker asks.
    pub is_makers: bool,
}

impl Price {
    /// The price at which these tokens cost so much. Its rates keep the ratios of `like`, as far as they can.
    pub fn giving(cost: Cost, tokens: &Tokens, surge: f64, like: Option<Self>) -> Self {
        let ratios = like
            .map(|like| like.usd)
            .filter(|rates| rates.of(tokens) > 0.0);
        let ratios = ratios.unwrap_or(USUAL_WEIGHTS);
        let surge = surge.max(1.0);
        let unscaled = ratios.of(tokens) * surge / 1e6;
        let scaled = |cost: f64| ratios.times(if unscaled > 0.0 { cost / unscaled } else { 0.0 });
        Self {
            usd: scaled(cost.usd),
            cny: scaled(cost.cny),
            surge,
            source: PriceOrigin::User,
            is_makers: false,
        }
    }

    pub fn cost(&self, tokens: &Tokens) -> Cost {
        let off_peak = Cost {
            usd: self.usd.of(tokens),
            cny: self.cny.of(tokens),
        };
        off_peak.times(self.surge / 1e6)
    }

    pub fn is_free(&self) -> bool {
        self.usd == Rates::default()
    }

    /// As they are now, peak or not.
    pub fn rates(&self, currency: Currency) -> Rates {
        let off_peak = match currency {
            Currency::Usd => self.usd,
            Currency::Cny => self.cny,
        };
        off_peak.times(self.surge)
    }

    pub fn off_peak(self) -> Self {
        Self { surge: 1.0, ..self }
    }
}

/// The tokens, each weighted by its price against a cache miss.
pub fn effective_tokens(price: Option<&Price>, tokens: &Tokens) -> f64 {
    match price.filter(|price| price.usd.miss > 0.0) {
        Some(price) => price.usd.of(tokens) / price.usd.miss,
        None => USUAL_WEIGHTS.of(tokens),
    }
}
