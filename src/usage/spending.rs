//! Follows TokenEconomizer's ledger, but keeps tokens by model and time, so that they can be priced when shown.

use super::{ModelId, Tokens};
use serde::{Deserialize, Serialize};

/// Every time zone's midnight, and every change of price, falls on a quarter of an hour.
pub const SLOT_MS: i64 = 15 * 60_000;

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
    pub model: ModelId,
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
    pub model: ModelId,
    pub purpose: Purpose,
    pub requests: u64,
    pub tokens: Tokens,
    #[serde(default)]
    pub parts: Parts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spending {
    /// The `seq` of the last request counted.
    pub through: u64,
    /// The time of the latest.
    #[serde(default)]
    pub through_ms: i64,
    /// In order of time.
    pub slots: Vec<Slot>,
}

impl Slot {
    fn add(&mut self, more: &Self) {
        self.requests += more.requests;
        self.tokens += more.tokens;
        self.parts.prefix_hit += more.parts.prefix_hit;
        self.parts.prefix_miss += more.parts.prefix_miss;
        self.parts.lost += more.parts.lost;
    }

    fn take_away(&mut self, part: &Self) {
        let lower = |count: &mut u64, by: u64| *count = count.saturating_sub(by);
        lower(&mut self.requests, part.requests);
        lower(&mut self.tokens.miss, part.tokens.miss);
        lower(&mut self.tokens.hit, part.tokens.hit);
        lower(&mut self.tokens.write, part.tokens.write);
        lower(&mut self.tokens.output, part.tokens.output);
        lower(&mut self.parts.prefix_hit, part.parts.prefix_hit);
        lower(&mut self.parts.prefix_miss, part.parts.prefix_miss);
        lower(&mut self.parts.lost, part.parts.lost);
    }

    fn key(&self) -> (i64, &ModelId, Purpose) {
        (self.time_ms, &self.model, self.purpose)
    }

    /// Whether both could hold the same request. A bill may have been stored without its provider.
    fn overlaps(&self, other: &Self) -> bool {
        let is_same_model = self.model == other.model
            || self.model.provider.is_none() && self.model.name == other.model.name;
        is_same_model && self.purpose == other.purpose
    }
}

/// The start of the quarter hour that a time falls in.
pub fn quarter_of(time_ms: i64) -> i64 {
    time_ms - time_ms.rem_euclid(SLOT_MS)
}

impl Spending {
    pub fn add(&mut self, request: &Request, parts: Parts) {
        self.through = self.through.max(request.seq);
        self.through_ms = self.through_ms.max(request.time_ms);
        self.add_slot(&Slot {
            time_ms: quarter_of(request.time_ms),
            model: request.model.clone(),
            purpose: request.purpose,
            requests: 1,
            tokens: request.tokens,
            parts,
        });
    }

    pub fn add_all(&mut self, more: &Self) {
        self.through = self.through.max(more.through);
        self.through_ms = self.through_ms.max(more.through_ms);
        more.slots.iter().for_each(|slot| self.add_slot(slot));
    }

    /// What was counted here and is not in `reading`, a later reading of the same stretch of a log.
    /// It was paid for all the same, though the log was cut or put back from a backup.
    pub fn missing_from(mut self, reading: &Self) -> Self {
        for slot in &mut self.slots {
            let first = reading
                .slots
                .partition_point(|read| read.time_ms < slot.time_ms);
            for read in &reading.slots[first..] {
                if read.time_ms != slot.time_ms {
                    break;
                }
                if slot.overlaps(read) {
                    slot.take_away(read);
                }
            }
        }
        self.slots.retain(|slot| slot.requests > 0);
        // Its numbers belong to records that are gone.
        self.through = 0;
        self
    }

    fn add_slot(&mut self, more: &Slot) {
        match self
            .slots
            .binary_search_by(|slot| slot.key().cmp(&more.key()))
        {
            Ok(at) => self.slots[at].add(more),
            Err(at) => self.slots.insert(at, more.clone()),
        }
    }
}
