//! Follows TokenEconomizer's effective tokens, but with each model's own ratios, and adds dated prices.

use super::{Cost, ModelId, Tokens};
use chrono::{DateTime, Datelike, NaiveDate, Timelike};
use std::collections::BTreeMap;

/// For a model with no price.
const FALLBACK_WEIGHTS: Rates = Rates {
    hit: 0.1,
    miss: 1.0,
    write: 1.25,
    output: 6.0,
};

/// Per million tokens.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub hit: f64,
    pub miss: f64,
    pub write: f64,
    pub output: f64,
}

impl Rates {
    fn of(&self, tokens: &Tokens) -> f64 {
        let Tokens {
            miss,
            hit,
            write,
            output,
        } = *tokens;
        miss as f64 * self.miss
            + hit as f64 * self.hit
            + write as f64 * self.write
            + output as f64 * self.output
    }

    fn times(self, factor: f64) -> Self {
        Self {
            hit: self.hit * factor,
            miss: self.miss * factor,
            write: self.write * factor,
            output: self.output * factor,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Peak {
    pub times: f64,
    /// From and to, in UTC. A span may pass midnight.
    pub hours: Vec<(f64, f64)>,
    pub weekdays_only: bool,
}

#[derive(Clone, Debug)]
pub struct Period {
    pub from_ms: i64,
    pub usd: Option<Rates>,
    pub cny: Option<Rates>,
    pub peak: Option<Peak>,
}

#[derive(Clone, Debug, Default)]
pub struct Prices {
    /// Converts a price that is given in one currency only.
    pub cny_per_usd: f64,
    pub holidays: Vec<NaiveDate>,
    pub aliases: BTreeMap<String, String>,
    pub models: BTreeMap<String, Vec<Period>>,
}

/// What a model cost at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Price {
    usd: Rates,
    cny: Rates,
    /// 1 outside peak hours.
    pub surge: f64,
}

impl Prices {
    pub fn at(&self, model: &ModelId, time_ms: i64) -> Option<Price> {
        let model = model.name.to_lowercase();
        let named = |name: &str| {
            self.models
                .get(name)
                .or_else(|| self.models.get(self.aliases.get(name)?))
        };
        let period = named(&model)?
            .iter()
            .rfind(|period| period.from_ms <= time_ms)?;
        let usd = period
            .usd
            .or(period.cny.map(|cny| cny.times(1.0 / self.cny_per_usd)))?;
        let surge = period
            .peak
            .as_ref()
            .filter(|peak| self.is_peak(peak, time_ms))
            .map_or(1.0, |peak| peak.times);
        Some(Price {
            usd,
            cny: period.cny.unwrap_or(usd.times(self.cny_per_usd)),
            surge,
        })
    }

    /// Nothing for a model with no price.
    pub fn cost(&self, model: &ModelId, time_ms: i64, tokens: &Tokens) -> Cost {
        self.at(model, time_ms)
            .map(|price| price.cost(tokens))
            .unwrap_or_default()
    }

    fn is_peak(&self, peak: &Peak, time_ms: i64) -> bool {
        let Some(time) = DateTime::from_timestamp_millis(time_ms) else {
            return false;
        };
        let hour = f64::from(time.num_seconds_from_midnight()) / 3600.0;
        let is_day_off =
            time.weekday().number_from_monday() > 5 || self.holidays.contains(&time.date_naive());
        let within = |&(from, to): &(f64, f64)| {
            if from <= to {
                from <= hour && hour < to
            } else {
                from <= hour || hour < to
            }
        };
        !(peak.weekdays_only && is_day_off) && peak.hours.iter().any(within)
    }
}

impl Price {
    pub fn cost(&self, tokens: &Tokens) -> Cost {
        Cost {
            usd: self.usd.of(tokens),
            cny: self.cny.of(tokens),
        }
        .times(self.surge / 1e6)
    }
}

/// The tokens, each weighted by its price against a cache miss.
pub fn effective_tokens(price: Option<&Price>, tokens: &Tokens) -> f64 {
    match price.filter(|price| price.usd.miss > 0.0) {
        Some(price) => price.usd.of(tokens) / price.usd.miss,
        None => FALLBACK_WEIGHTS.of(tokens),
    }
}
