//! Follows TokenEconomizer's ledger, but keeps tokens by model and time, so that they can be priced when shown.

use super::Tokens;
use serde::{Deserialize, Serialize};

/// Every time zone's midnight, and every change of price, falls on a quarter of an hour.
const SLOT_MS: i64 = 15 * 60_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    #[default]
    Agent,
    Compaction,
    Distiller,
    Judge,
    Writer,
}

impl Purpose {
    /// TokenEconomizer's name for this overhead, if it is `te`'s own call.
    pub fn overhead_key(self) -> Option<&'static str> {
        match self {
            Self::Agent | Self::Compaction => None,
            Self::Distiller => Some("optimizer_tokens"),
            Self::Judge => Some("spiral_judge_tokens"),
            Self::Writer => Some("spiral_nudge_writer_tokens"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Its place in the session's log.
    pub seq: u64,
    pub time_ms: i64,
    pub model: String,
    pub purpose: Purpose,
    pub tokens: Tokens,
}

/// Estimated shares of the prompt tokens. The other hits are history, and the other misses are new input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parts {
    pub prefix_hit: u64,
    pub prefix_miss: u64,
    /// Misses on text that the request before had already sent.
    pub lost: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub time_ms: i64,
    pub model: String,
    pub purpose: Purpose,
    pub requests: u64,
    pub tokens: Tokens,
    pub parts: Parts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spending {
    /// The `seq` of the last request counted.
    pub through: u64,
    /// In order of time.
    pub slots: Vec<Slot>,
}

impl Spending {
    pub fn add(&mut self, request: &Request, parts: Parts) {
        self.through = self.through.max(request.seq);
        let slot = self.slot(
            request.time_ms - request.time_ms.rem_euclid(SLOT_MS),
            &request.model,
            request.purpose,
        );
        slot.requests += 1;
        slot.tokens += request.tokens;
        slot.parts.prefix_hit += parts.prefix_hit;
        slot.parts.prefix_miss += parts.prefix_miss;
        slot.parts.lost += parts.lost;
    }

    /// Takes in another reading of the same log. Nothing is counted twice, and a log that shrank takes nothing away.
    pub fn update(&mut self, reading: &Self) {
        self.through = self.through.max(reading.through);
        for read in &reading.slots {
            let slot = self.slot(read.time_ms, &read.model, read.purpose);
            if read.requests >= slot.requests {
                slot.clone_from(read);
            }
        }
    }

    fn slot(&mut self, time_ms: i64, model: &str, purpose: Purpose) -> &mut Slot {
        let found = self.slots.binary_search_by(|slot| {
            (slot.time_ms, slot.model.as_str(), slot.purpose).cmp(&(time_ms, model, purpose))
        });
        let at = found.unwrap_or_else(|at| {
            self.slots.insert(
                at,
                Slot {
                    time_ms,
                    model: model.to_owned(),
                    purpose,
                    ..Slot::default()
                },
            );
            at
        });
        &mut self.slots[at]
    }
}
