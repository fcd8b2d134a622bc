//! Spending as flat rows, which hold no path, prompt or command.

use super::{Cost, ModelId, Parts, Price, Prices, Purpose, Slot, Tokens, quarter_of};
use crate::call::digest;
use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FORMAT: u64 = 1;
/// No slot comes near it, and a million such rows still add up within 64 bits.
const LARGEST_COUNT: u64 = 1_000_000_000_000;

/// One slot. A later export of a running session can hold the same `id` with more requests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportRow {
    pub format: u64,
    pub id: String,
    pub time: String,
    #[serde(deserialize_with = "Option::deserialize")]
    pub user: Option<String>,
    pub repository: String,
    /// The top-level one.
    pub session: String,
    pub is_subagent: bool,
    #[serde(deserialize_with = "Option::deserialize")]
    pub provider: Option<String>,
    pub model: String,
    pub effort: Option<String>,
    pub purpose: Purpose,
    pub prompts: u64,
    pub requests: u64,
    pub input_tokens: u64,
    pub cache_read_input_tokens: u64,
    pub cache_creation_input_tokens: u64,
    pub output_tokens: u64,
    pub reasoning_tokens: u64,
    pub prefix_tokens: u64,
    pub lost_cache_tokens: u64,
    pub dropped_cache_tokens: u64,
    /// `None` with no price.
    #[serde(deserialize_with = "Option::deserialize")]
    pub cost_usd: Option<f64>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub cost_cny: Option<f64>,
    /// 1 outside peak hours.
    pub peak_factor: f64,
    /// This and the rest are only in the rows of a trial.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trial: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arm: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arm_session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arm_in_play: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arm_counts_from_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_turns: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_failing_turns: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_interrupted_turns: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_looped_turns: Option<u32>,
}

/// Why a row that parses cannot be counted.
#[derive(Debug, PartialEq)]
pub enum Invalid {
    Time,
    Figure,
}

/// `session` is the one that spent it. `base` has the fields that its rows share.
pub fn rows(
    session: &str,
    slots: Vec<&Slot>,
    base: &ExportRow,
    prices: &Prices,
) -> Vec<(i64, ExportRow)> {
    // Two slots share an id where a log was put back from a backup.
    let mut by_id: BTreeMap<String, Slot> = BTreeMap::new();
    for slot in slots
        .into_iter()
        .filter(|slot| !slot.purpose.is_estimated())
    {
        let known = by_id.entry(id(session, slot));
        known
            .and_modify(|known| known.add(slot))
            .or_insert_with(|| slot.clone());
    }
    let row = |(id, slot): (String, Slot)| (slot.time_ms, ExportRow::of(id, &slot, base, prices));
    by_id.into_iter().map(row).collect()
}

impl ExportRow {
    fn of(id: String, slot: &Slot, base: &Self, prices: &Prices) -> Self {
        let Slot { tokens, parts, .. } = slot;
        let price = prices.of_slot(slot);
        let cost = price.map(|price| price.cost(tokens));
        let time = DateTime::from_timestamp_millis(slot.first_ms()).unwrap_or_default();
        Self {
            format: FORMAT,
            id,
            time: time.to_rfc3339_opts(SecondsFormat::Millis, true),
            provider: slot.model.provider.clone(),
            model: without_folder(&slot.model.name).to_owned(),
            effort: slot.effort.clone(),
            purpose: slot.purpose,
            prompts: slot.prompts,
            requests: slot.requests,
            input_tokens: tokens.miss,
            cache_read_input_tokens: tokens.hit,
            cache_creation_input_tokens: tokens.write,
            output_tokens: tokens.output,
            reasoning_tokens: parts.reasoning,
            prefix_tokens: parts.prefix_hit + parts.prefix_write + parts.prefix_miss,
            lost_cache_tokens: parts.lost + parts.rewritten,
            dropped_cache_tokens: parts.dropped,
            cost_usd: cost.map(|cost| cost.usd),
            cost_cny: cost.map(|cost| cost.cny),
            peak_factor: price.map_or(1.0, |price| price.surge),
            ..base.clone()
        }
    }

    pub fn slot(&self) -> Result<Slot, Invalid> {
        let time: DateTime<Utc> = self.time.parse().map_err(|_| Invalid::Time)?;
        let time_ms = time.timestamp_millis();
        if !self.has_possible_figures() {
            return Err(Invalid::Figure);
        }
        let tokens = Tokens {
            miss: self.input_tokens,
            hit: self.cache_read_input_tokens,
            write: self.cache_creation_input_tokens,
            output: self.output_tokens,
        };
        Ok(Slot {
            time_ms: quarter_of(time_ms),
            offset_ms: time_ms - quarter_of(time_ms),
            model: ModelId::new(self.provider.as_deref().unwrap_or_default(), &self.model),
            purpose: self.purpose,
            effort: self.effort.clone(),
            band: 0,
            prompts: self.prompts,
            requests: self.requests,
            tokens,
            parts: self.parts(&tokens),
        })
    }

    /// The one that gives the row's own cost, with the ratios of the reader's table. That table prices a row with none.
    pub fn price(&self, slot: &Slot, prices: &Prices) -> Option<Price> {
        let Some((usd, cny)) = self.cost_usd.zip(self.cost_cny) else {
            return prices.of_slot(slot);
        };
        let cost = Cost { usd, cny };
        let like = prices.nearest_of_slot(slot);
        Some(Price::giving(cost, &slot.tokens, self.peak_factor, like))
    }

    fn has_possible_figures(&self) -> bool {
        let counts = [
            self.prompts,
            self.requests,
            self.input_tokens,
            self.cache_read_input_tokens,
            self.cache_creation_input_tokens,
            self.output_tokens,
        ];
        let mut costs = [self.cost_usd, self.cost_cny].into_iter().flatten();
        counts.iter().all(|count| *count <= LARGEST_COUNT)
            && costs.all(|cost| (0.0..=LARGEST_COUNT as f64).contains(&cost))
            && self.cost_usd.is_some() == self.cost_cny.is_some()
            && self.peak_factor >= 0.0
    }

    /// A prompt starts with its hits, goes on with what is written to the cache, and ends with its misses.
    fn parts(&self, tokens: &Tokens) -> Parts {
        let rewritten = self.lost_cache_tokens.min(tokens.write);
        let lost = (self.lost_cache_tokens - rewritten).min(tokens.miss);
        let prefix_hit = self.prefix_tokens.min(tokens.hit);
        let uncached_prefix = self.prefix_tokens - prefix_hit;
        let prefix_write = uncached_prefix.min(tokens.write - rewritten);
        Parts {
            prefix_hit,
            prefix_write,
            prefix_miss: (uncached_prefix - prefix_write).min(tokens.miss - lost),
            lost,
            rewritten,
            dropped: self.dropped_cache_tokens.min(lost + rewritten),
            reasoning: self.reasoning_tokens.min(tokens.output),
            old_reasoning: 0,
        }
    }
}

/// It must never change, or old and new exports would count twice. One digest would collide in a million rows.
fn id(session: &str, slot: &Slot) -> String {
    let key = serde_json::json!([
        session,
        slot.first_ms(),
        slot.model.provider,
        slot.model.name,
        slot.purpose,
        slot.effort,
        slot.band
    ]);
    let half = |salt: &str| format!("{:012x}", digest([salt, &key.to_string()]));
    half("1") + &half("2")
}

/// A server on one's own machine may name a model by its file.
pub fn without_folder(name: &str) -> &str {
    let is_path = name.starts_with(['/', '~', '.']) || name.contains('\\') || name.contains(":/");
    let file = name.rsplit(['/', '\\']).find(|part| !part.is_empty());
    file.filter(|_| is_path).unwrap_or(name)
}
