//! When a long session should be compacted.

use super::{Prices, Request, Tokens, short_count};
use crate::config::Settings;
use serde::{Deserialize, Serialize};

/// What a compaction is assumed to take: a summary with its reasoning, then that and some files read again.
const SUMMARY_TOKENS: u64 = 8_000;
const RESENT_TOKENS: u64 = 30_000;
const PAYS_WITHIN_REQUESTS: f64 = 30.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    /// As of the last request, with its answer.
    tokens: u64,
    seq: u64,
    model: super::ModelId,
    /// The size that the last compaction left, or failed to shrink.
    floor: u64,
    awaits_floor: bool,
    advised: bool,
}

impl Context {
    pub fn observe(&mut self, request: &Request) {
        if std::mem::replace(&mut self.seq, request.seq) == request.seq {
            return;
        }
        (self.tokens, self.model) = (
            request.tokens.prompt() + request.tokens.output,
            request.model.clone(),
        );
        // A smaller one follows a compaction that `te` did not hear of.
        if std::mem::take(&mut self.awaits_floor) || self.tokens < self.floor {
            self.floor = self.tokens;
        }
    }

    pub fn note_compacted(&mut self) {
        (self.tokens, self.awaits_floor) = (0, true);
    }

    /// It must have grown since the last time too, or a limit below what compaction leaves would compact at every step.
    pub fn wants_compacting(&mut self, settings: &Settings) -> bool {
        let Some(limit) = settings.compact_at.map(|size| u64::from(size.0)) else {
            return false;
        };
        let is_due = self.tokens >= limit && self.tokens >= self.floor + self.floor / 2;
        if is_due {
            self.note_compacted();
        }
        is_due
    }

    /// Once per session, when compacting would soon pay for itself.
    pub fn advice(&mut self, prices: &Prices, now_ms: i64, settings: &Settings) -> Option<String> {
        let dropped = self
            .tokens
            .checked_sub(RESENT_TOKENS)
            .filter(|_| !self.advised && settings.compact_at.is_none())?;
        let price = prices.at(&self.model, now_ms, self.tokens)?;
        let reading = |hit| {
            price
                .cost(&Tokens {
                    hit,
                    ..Tokens::default()
                })
                .money(settings.currency)
        };
        let compacting = price.cost(&Tokens {
            hit: self.tokens,
            miss: RESENT_TOKENS,
            output: SUMMARY_TOKENS,
            write: 0,
        });
        let compacting = compacting.money(settings.currency);
        let requests = (compacting.0 / reading(dropped).0).ceil();
        self.advised = requests <= PAYS_WITHIN_REQUESTS;
        self.advised.then(|| {
            format!(
                "te: /compact would pay for itself in about {requests} requests. Each one now re-reads {} tokens for {}; \
                 compacting costs an estimated {compacting}.",
                short_count(self.tokens as f64),
                reading(self.tokens)
            )
        })
    }
}
