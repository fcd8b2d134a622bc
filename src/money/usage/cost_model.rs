//! The one answer to "does this pay?", for compacting, for its notice, for waiting and for advice.

use super::{Cost, ModelId, Price, Tokens};

/// No session is long before this, whatever the prices.
pub const LONG_CONTEXT: u64 = 150_000;
/// A summary with its reasoning, until the route has shown one.
pub const SUMMARY_TOKENS: u64 = 8_000;
/// The cache works in blocks, so a short tail is always missed.
pub const SMALL_MISS: u64 = 1024;
/// DSH asks every provider but DeepSeek for its short cache.
pub const SHORT_CACHE_LIFE_MS: i64 = 5 * 60_000;
/// A hit has been seen after 21 hours, and none after 34.
const DEEPSEEK_CACHE_LIFE_MS: i64 = 24 * 3_600_000;
/// After a summary a model takes about this many more requests to find its feet, and reads and writes this much.
pub const AFTERMATH_REQUESTS: u32 = 3;
const AFTERMATH_READ: u64 = 9_000;
const AFTERMATH_WRITTEN: u64 = 2_500;
/// DSH's request for a summary, and `te`'s message after it.
const ADDED_TOKENS: u64 = 1_000;
/// What a compaction usually leaves, and the requests within which the usual one must pay.
pub const USUAL_LEFT: u64 = 50_000;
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

/// The shares of a history that the cache serves, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cached {
    pub usually: f64,
    /// In the next request, which may follow a pause.
    pub now: f64,
    pub in_a_summary: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quote {
    /// The summary's request, sending again what is kept, and the aftermath.
    pub cost: Cost,
    /// On each later request.
    pub saving: Cost,
}

impl Cut {
    /// The size of the request that follows the summary.
    pub fn left(&self) -> u64 {
        self.prefix + self.kept + self.summary + ADDED_TOKENS
    }

    /// How much smaller the context is once the model has found its feet.
    pub fn gone(&self) -> u64 {
        let added = self.summary + ADDED_TOKENS + AFTERMATH_READ + AFTERMATH_WRITTEN;
        self.dropped.saturating_sub(added)
    }

    /// The request that writes the summary.
    pub fn summary_cost(&self, price: &Price, cached: f64) -> Cost {
        let own = price.cost(&Tokens {
            miss: ADDED_TOKENS / 2,
            output: self.summary,
            ..Tokens::default()
        });
        own + history(price, self.prefix + self.dropped, cached)
    }

    fn aftermath(&self, price: &Price, cached: f64) -> Cost {
        let written = price.cost(&Tokens {
            output: AFTERMATH_WRITTEN,
            ..Tokens::default()
        });
        let requests = history(price, self.left(), cached).times(AFTERMATH_REQUESTS.into());
        written + requests + sending(price, AFTERMATH_READ + AFTERMATH_WRITTEN)
    }

    pub fn quote(&self, price: &Price, cached: Cached) -> Quote {
        let rewritten = self.left() - self.prefix;
        let miss = sending(price, rewritten) - history(price, rewritten, cached.now);
        let saving = history(price, self.gone(), cached.usually);
        // A cache that is cold now would have had the next request pay in full for what goes.
        let unsent = self.dropped.saturating_sub(self.summary + ADDED_TOKENS);
        let spared = history(price, unsent, cached.now) - history(price, unsent, cached.usually);
        let summary = self.summary_cost(price, cached.in_a_summary);
        Quote {
            cost: summary + miss + self.aftermath(price, cached.usually) - spared,
            saving,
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

/// Sending a history again, of which the cache serves that share.
pub fn history(price: &Price, tokens: u64, cached: f64) -> Cost {
    rereading(price, tokens).times(cached) + sending(price, tokens).times(1.0 - cached)
}

pub fn losing_cache(price: &Price, tokens: u64) -> Cost {
    sending(price, tokens) - rereading(price, tokens)
}

/// How long an unused cache is taken to last, until the route has shown otherwise.
pub fn cache_life_ms(model: &ModelId) -> i64 {
    if model.is_deepseeks() {
        DEEPSEEK_CACHE_LIFE_MS
    } else {
        SHORT_CACHE_LIFE_MS
    }
}

/// How much of what the request before had sent was billed as new.
pub fn lost_tokens(sent_before: u64, tokens: &Tokens) -> u64 {
    let lost = sent_before.min(tokens.prompt()).saturating_sub(tokens.hit);
    if lost < SMALL_MISS { 0 } else { lost }
}

/// The context below which compacting is not worth its loss of detail. `None` where sending a history again is free.
pub fn floor(price: &Price, cached: f64) -> Option<u64> {
    let summary = price.cost(&Tokens {
        output: SUMMARY_TOKENS,
        ..Tokens::default()
    });
    let usual_cost = losing_cache(price, USUAL_LEFT) + summary;
    let per_token = history(price, 1, cached).usd;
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
    pub cache_life_ms: i64,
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
        let lost = if idle_ms >= self.cache_life_ms {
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
    use crate::money::usage::Prices;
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
            let floor = floor(&price, 1.0);
            assert_eq!(floor.map(|floor| (floor + 500) / 1000), thousands);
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
                cache_life_ms: hours(2),
            };
            assert_eq!(wait.pays(&peak, &off_peak), pays, "{context} {idle_then}");
        }
    }
}
