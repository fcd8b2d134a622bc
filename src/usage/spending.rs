//! Follows TokenEconomizer's ledger, but keeps tokens by model and time, so that they can be priced when shown.

use super::prices::TIER_STARTS;
use super::{ModelId, Tokens};
use serde::{Deserialize, Serialize};

/// Every time zone's midnight, and every published change of price, falls on a quarter of an hour.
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// Its place in the session's log.
    pub seq: u64,
    pub time_ms: i64,
    pub model: ModelId,
    pub purpose: Purpose,
    pub tokens: Tokens,
    /// The reasoning effort that was asked for.
    pub effort: Option<String>,
    /// The part of the output that was reasoning.
    pub reasoning: u64,
}

/// Estimated shares of the prompt tokens. The other hits are history, and the other misses are new input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parts {
    pub prefix_hit: u64,
    pub prefix_miss: u64,
    /// Misses on text that the request before had already sent.
    pub lost: u64,
}

/// Requests that share one price: of one prompt, quarter hour, model and band of prompt sizes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The start of the quarter hour.
    pub time_ms: i64,
    /// How long after that its first request came.
    #[serde(default)]
    pub offset_ms: i64,
    pub model: ModelId,
    pub purpose: Purpose,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
    /// The largest size at which some provider changes its rates and that these prompts pass.
    #[serde(default)]
    pub band: u64,
    /// 1 if it begins with the answer to a prompt.
    #[serde(default)]
    pub prompts: u64,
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
    pub fn of(request: &Request, parts: Parts) -> Self {
        let prompt = request.tokens.prompt();
        let band = TIER_STARTS.iter().rfind(|start| prompt > **start);
        let time_ms = quarter_of(request.time_ms);
        Self {
            time_ms,
            offset_ms: request.time_ms - time_ms,
            model: request.model.clone(),
            purpose: request.purpose,
            effort: request.effort.clone(),
            band: band.copied().unwrap_or(0),
            prompts: 0,
            requests: 1,
            tokens: request.tokens,
            parts,
        }
    }

    pub fn first_ms(&self) -> i64 {
        self.time_ms + self.offset_ms
    }

    pub fn mean_prompt(&self) -> u64 {
        self.tokens.prompt() / self.requests.max(1)
    }

    fn add(&mut self, more: &Self) {
        self.prompts += more.prompts;
        self.requests += more.requests;
        self.tokens += more.tokens;
        self.parts.prefix_hit += more.parts.prefix_hit;
        self.parts.prefix_miss += more.parts.prefix_miss;
        self.parts.lost += more.parts.lost;
    }

    /// Takes what both hold out of each.
    fn cancel_with(&mut self, other: &mut Self) {
        for (mine, theirs) in self.counts().into_iter().zip(other.counts()) {
            let shared = (*mine).min(*theirs);
            *mine -= shared;
            *theirs -= shared;
        }
    }

    fn counts(&mut self) -> [&mut u64; 5] {
        [
            &mut self.requests,
            &mut self.tokens.miss,
            &mut self.tokens.hit,
            &mut self.tokens.write,
            &mut self.tokens.output,
        ]
    }

    fn is_like(&self, other: &Self) -> bool {
        self.model == other.model
            && self.purpose == other.purpose
            && self.effort == other.effort
            && self.band == other.band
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
        self.add_counted(request, Slot::of(request, parts));
    }

    /// `slot` is the request's own.
    pub(super) fn add_counted(&mut self, request: &Request, slot: Slot) {
        self.through = self.through.max(request.seq);
        self.through_ms = self.through_ms.max(request.time_ms);
        self.add_slot(slot);
    }

    pub fn add_all(&mut self, more: &Self) {
        self.through = self.through.max(more.through);
        self.through_ms = self.through_ms.max(more.through_ms);
        self.slots.extend_from_slice(&more.slots);
        self.slots.sort_by_key(Slot::first_ms);
    }

    /// What was counted here and is not in `reading`, a later reading of the same stretch of a log.
    /// It was paid for all the same, though the log was cut or put back from a backup.
    pub fn missing_from(mut self, reading: &Self) -> Self {
        let mut unmatched = reading.slots.clone();
        for slot in &mut self.slots {
            let before = slot.requests;
            let quarter = slot.time_ms;
            let first = unmatched.partition_point(|read| read.time_ms < quarter);
            let later = unmatched[first..].iter_mut();
            for read in later.take_while(|read| read.time_ms == quarter) {
                if slot.overlaps(read) {
                    slot.cancel_with(read);
                }
            }
            // What the rest was made of is no longer known.
            if slot.requests < before {
                slot.prompts = 0;
                slot.parts = Parts::default();
            }
        }
        self.slots.retain(|slot| slot.requests > 0);
        // Its numbers belong to records that are gone.
        self.through = 0;
        self
    }

    /// A prompt starts new slots, so that one which waited for a price to fall is billed at that price.
    fn add_slot(&mut self, more: Slot) {
        let end = self
            .slots
            .partition_point(|slot| slot.first_ms() <= more.first_ms());
        if more.prompts == 0 {
            let earlier = self.slots[..end].iter_mut().rev();
            for slot in earlier.take_while(|slot| slot.time_ms == more.time_ms) {
                if slot.is_like(&more) {
                    return slot.add(&more);
                }
                if slot.prompts > 0 {
                    break;
                }
            }
        }
        self.slots.insert(end, more);
    }
}
