//! The one answer to "does this pay?", for compacting, for its notice, for waiting and for advice.

use super::{Cost, Price, Tokens};

/// No session is long before this, whatever the prices.
pub const LONG_CONTEXT: u64 = 150_000;
/// A summary with its reasoning, until the user's own logs show one.
pub const SUMMARY_TOKENS: u64 = 8_000;
/// DeepSeek keeps a prefix for "a few hours to a few days".
pub const CACHE_LIFE_MS: i64 = 2 * 3_600_000;
/// DSH's request for a summary, and `te`'s message after it.
const ADDED_TOKENS: u64 = 1_000;
/// What a compaction usually leaves, and the requests within which the usual one must pay.
const USUAL_LEFT: u64 = 50_000;
const USUAL_PAYBACK: f64 = 27.0;
/// What a step usually adds.
const USUAL_STEP: Tokens = Tokens {
    miss: 2_000,
    hit: 0,
    write: 0,
    output: 1_000,
};

/// A context as a compaction would divide it, in tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// The system prompt and tools.
    pub prefix: u64,
    pub dropped: u64,
    pub kept: u64,
    pub summary: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quote {
    /// The summary's request, and sending again what is kept.
    pub cost: Cost,
    /// On each later request.
    pub saving: Cost,
}

impl Cut {
    /// The size of the context afterwards.
    pub fn left(&self) -> u64 {
        self.prefix + self.kept + self.summary + ADDED_TOKENS
    }

    /// The request that writes the summary. It reads the cache.
    pub fn summary_cost(&self, price: &Price) -> Cost {
        price.cost(&Tokens {
            hit: self.prefix + self.dropped,
            miss: ADDED_TOKENS / 2,
            write: 0,
            output: self.summary,
        })
    }

    pub fn quote(&self, price: &Price) -> Quote {
        let mut cost = self.summary_cost(price);
        cost += losing_cache(price, self.left() - self.prefix);
        let gone = self.dropped.saturating_sub(self.summary + ADDED_TOKENS);
        Quote {
            cost,
            saving: rereading(price, gone),
        }
    }
}

impl Quote {
    /// The requests after which it has paid for itself. Infinite if it never does.
    pub fn payback(&self) -> f64 {
        if self.saving.usd > 0.0 {
            self.cost.usd / self.saving.usd
        } else {
            f64::INFINITY
        }
    }
}

pub fn rereading(price: &Price, tokens: u64) -> Cost {
    price.cost(&Tokens {
        hit: tokens,
        ..Tokens::default()
    })
}

/// Some providers charge more for a token that goes into the cache than for a plain one.
pub fn sending(price: &Price, tokens: u64) -> Cost {
    let plain = price.cost(&Tokens {
        miss: tokens,
        ..Tokens::default()
    });
    let written = price.cost(&Tokens {
        write: tokens,
        ..Tokens::default()
    });
    if written.usd > plain.usd {
        written
    } else {
        plain
    }
}

pub fn losing_cache(price: &Price, tokens: u64) -> Cost {
    let mut extra = sending(price, tokens);
    extra += rereading(price, tokens).times(-1.0);
    extra
}

/// The context below which compacting is not worth its loss of detail. `None` where a cached token is free.
pub fn floor(price: &Price) -> Option<u64> {
    let mut usual_cost = losing_cache(price, USUAL_LEFT);
    usual_cost += price.cost(&Tokens {
        output: SUMMARY_TOKENS,
        ..Tokens::default()
    });
    let per_token = rereading(price, 1).usd;
    let dropped = (per_token > 0.0).then(|| usual_cost.usd / per_token / USUAL_PAYBACK)?;
    Some(LONG_CONTEXT.max(USUAL_LEFT.saturating_add(dropped as u64)))
}

/// A turn that could wait for off-peak.
pub struct Wait {
    pub context: u64,
    pub requests: u64,
    /// How long the cache has lain unused, now and when the wait ends.
    pub idle_ms: i64,
    pub idle_then_ms: i64,
}

impl Wait {
    pub fn pays(&self, now: &Price, then: &Price) -> bool {
        self.turn_cost(then, self.idle_then_ms) < self.turn_cost(now, self.idle_ms)
    }

    fn turn_cost(&self, price: &Price, idle_ms: i64) -> f64 {
        let request = price.cost(&Tokens {
            hit: self.context,
            ..USUAL_STEP
        });
        let lost = if idle_ms >= CACHE_LIFE_MS {
            self.context
        } else {
            0
        };
        request.usd * self.requests as f64 + losing_cache(price, lost).usd
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::usage::{ModelId, Prices};
    use serde_json::json;

    pub fn price(hit: f64, miss: f64, output: f64) -> Price {
        let table =
            json!({ "models": { "m": { "usd": { "hit": hit, "miss": miss, "output": output } } } });
        let prices = Prices::built_in()
            .extended(table.as_object().unwrap())
            .unwrap();
        prices.at(&ModelId::new("", "m"), 0, 0).unwrap()
    }

    #[test]
    fn the_floor_follows_from_the_prices() {
        let table = [
            (price(0.003, 0.15, 0.6), Some(200)),
            (price(0.022, 0.66, 1.98), Some(150)),
            (price(0.1, 1.0, 6.0), Some(150)),
            (price(0.001, 1.0, 4.0), Some(3085)),
            (price(0.0, 1.0, 4.0), None),
            (price(0.0, 0.0, 0.0), None),
        ];
        for (price, thousands) in table {
            assert_eq!(floor(&price).map(|floor| (floor + 500) / 1000), thousands);
        }
    }

    #[test]
    fn a_wait_pays_unless_the_cache_that_it_loses_costs_more() {
        let (peak, off_peak) = (price(0.006, 0.3, 1.2), price(0.003, 0.15, 0.6));
        let hours = |hours: i64| hours * 3_600_000;
        let table = [
            (0, 0, 4, true),
            (500_000, 0, 1, true),
            (500_000, 0, 3, false),
            (500_000, 5, 8, true),
            (20_000, 0, 3, true),
        ];
        for (context, idle, idle_then, pays) in table {
            let wait = Wait {
                context,
                requests: 10,
                idle_ms: hours(idle),
                idle_then_ms: hours(idle_then),
            };
            assert_eq!(wait.pays(&peak, &off_peak), pays, "{context} {idle_then}");
        }
    }
}
