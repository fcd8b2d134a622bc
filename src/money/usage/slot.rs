//! A request, and the sum of some that share one price.

use super::prices::TIER_STARTS;
use super::{Mark, ModelId, Tokens};
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// Every time zone's midnight, and every published change of price, falls on a quarter of an hour.
pub const SLOT_MS: i64 = 15 * 60_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    #[default]
    Agent,
    Compaction,
    /// A summary that failed or was refused.
    FailedSummary,
    Title,
    /// DSH's Auto review of a tool call.
    Review,
    /// Any other plugin's call.
    Plugin,
    Distiller,
    Judge,
    Writer,
    /// This and the rest have no usage, so their tokens are estimates.
    Search,
    CutOff,
    Unreported,
}

impl Purpose {
    pub fn is_estimated(self) -> bool {
        matches!(self, Self::Search | Self::CutOff | Self::Unreported)
    }

    /// TokenEconomizer's name for this overhead, if it is `te`'s own call.
    pub fn overhead_key(self) -> Option<&'static str> {
        match self {
            Self::Distiller => Some("optimizer_tokens"),
            Self::Judge => Some("spiral_judge_tokens"),
            Self::Writer => Some("spiral_nudge_writer_tokens"),
            _ => None,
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

impl Request {
    pub fn place(&self) -> Mark {
        Mark {
            seq: self.seq,
            time_ms: self.time_ms,
        }
    }
}

/// Estimated shares of the tokens. The other hits are history, and the other misses and writes are new input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parts {
    pub prefix_hit: u64,
    pub prefix_miss: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub prefix_write: u64,
    /// Misses on text that the request before had already sent.
    pub lost: u64,
    /// Such text that was written to the cache again.
    #[serde(skip_serializing_if = "is_zero")]
    pub rewritten: u64,
    /// Of those two, what the provider dropped though the request had not changed.
    #[serde(skip_serializing_if = "is_zero")]
    pub dropped: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub reasoning: u64,
    /// Hits on the reasoning of earlier answers.
    #[serde(skip_serializing_if = "is_zero")]
    pub old_reasoning: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl AddAssign for Parts {
    fn add_assign(&mut self, more: Self) {
        self.prefix_hit += more.prefix_hit;
        self.prefix_miss += more.prefix_miss;
        self.prefix_write += more.prefix_write;
        self.lost += more.lost;
        self.rewritten += more.rewritten;
        self.dropped += more.dropped;
        self.reasoning += more.reasoning;
        self.old_reasoning += more.old_reasoning;
    }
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
    /// Those that it answers first: at most 1, but in a crowded quarter hour.
    #[serde(default)]
    pub prompts: u64,
    pub requests: u64,
    pub tokens: Tokens,
    #[serde(default)]
    pub parts: Parts,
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

    pub(super) fn add(&mut self, more: &Self) {
        self.prompts += more.prompts;
        self.requests += more.requests;
        self.tokens += more.tokens;
        self.parts += more.parts;
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.model == other.model
            && self.purpose == other.purpose
            && self.effort == other.effort
            && self.band == other.band
    }
}

/// The start of the quarter hour that a time falls in.
pub fn quarter_of(time_ms: i64) -> i64 {
    time_ms - time_ms.rem_euclid(SLOT_MS)
}
