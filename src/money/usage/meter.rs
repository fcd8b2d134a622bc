//! Follows one session's requests, to say what each prompt was made of and why the cache was missed.

use super::cost_model::{USUAL_LEFT, cache_life_ms, lost_tokens};
use super::inputs::Inputs;
use super::{ModelId, Parts, Purpose, Request, Slot, Spending, Tokens};
use crate::call::Digest;
use crate::config::BYTES_PER_TOKEN;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The `budget_steps` that advice on loops is worked out for.
pub const STEP_LIMIT: u64 = 150;
/// The mean of 1,660 searches on one user's bill from DeepSeek.
pub const SEARCH: Tokens = Tokens {
    miss: 4740,
    hit: 1760,
    write: 0,
    output: 860,
};
const MAX_MISSES: usize = 20;
const MAX_POINTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    // The later in this list, the earlier in the request the change falls, so it explains the others too.
    Unknown,
    LongPause,
    Pruning,
    Compaction,
    PromptChanged,
    ToolsChanged,
    EffortChanged,
    ModelChanged,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    /// Counted from 0 in its session.
    pub request: u64,
    pub time_ms: i64,
    pub model: ModelId,
    pub tokens: u64,
    /// Those among them that were written to the cache again.
    #[serde(default)]
    pub rewritten: u64,
    /// The size of the whole prompt.
    #[serde(default)]
    pub prompt: u64,
    pub cause: Cause,
}

impl Miss {
    pub fn billed(&self) -> Tokens {
        Tokens {
            miss: self.tokens - self.rewritten,
            write: self.rewritten,
            ..Tokens::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Previous {
    prompt: u64,
    model: ModelId,
    time_ms: i64,
    #[serde(default)]
    output: u64,
    #[serde(default)]
    effort: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Meter {
    /// It is stored in the session's bill.
    #[serde(skip)]
    pub spending: Spending,
    /// The bill holds the requests up to this time already, and more than the log still does.
    pub billed_until_ms: i64,
    /// What turns that were found to loop spent past `STEP_LIMIT`. It is part of `spending`.
    pub past_step_limit: Spending,
    pub inputs: Inputs,
    pub requests: u64,
    /// The largest ones.
    pub misses: Vec<Miss>,
    /// Context size by request, thinned out as the session grows.
    pub curve: Vec<(u64, u64)>,
    pub largest_context: u64,
    /// The requests that a nudge came before.
    pub nudges: Vec<u64>,
    /// The requests that a compaction came before.
    pub compactions: Vec<u64>,
    thinning: u32,
    system: (Digest, u64),
    tools: (Digest, u64),
    previous: Option<Previous>,
    change: Option<Cause>,
    /// A prompt has come, and no request for it yet.
    awaits_answer: bool,
    /// Requests since then.
    steps: u64,
    /// The size of the last request with its answer, reported or estimated, and the bytes that have come since.
    context: u64,
    unsent_bytes: u64,
}

impl Meter {
    pub fn note_system(&mut self, digest: Digest, bytes: u64) {
        if std::mem::replace(&mut self.system, (digest, bytes)).0 != digest {
            self.note_change(Cause::PromptChanged);
        }
    }

    pub fn note_tools(&mut self, digest: Digest, bytes: u64) {
        if std::mem::replace(&mut self.tools, (digest, bytes)).0 != digest {
            self.note_change(Cause::ToolsChanged);
        }
    }

    pub fn note_change(&mut self, cause: Cause) {
        // A compaction brings the recall tool, and has DSH write the prompt anew.
        let comes_with_compaction = self.change == Some(Cause::Compaction)
            && matches!(cause, Cause::PromptChanged | Cause::ToolsChanged);
        if !comes_with_compaction {
            self.change = self.change.max(Some(cause));
        }
    }

    pub fn note_input(&mut self, bytes: u64) {
        self.unsent_bytes += bytes;
    }

    pub fn note_prompt(&mut self) {
        self.awaits_answer = true;
        self.steps = 0;
    }

    pub fn note_nudge(&mut self) {
        if self.nudges.len() < MAX_POINTS {
            self.nudges.push(self.requests);
        }
    }

    pub fn note_compaction(&mut self) {
        self.note_change(Cause::Compaction);
        self.context = self.context.min(USUAL_LEFT);
        if self.compactions.len() < MAX_POINTS {
            self.compactions.push(self.requests);
        }
    }

    /// A request with no usage. It is taken to extend the last one, and to hit the cache as far as that went.
    pub fn estimate(&mut self, request: &Request, answer_bytes: u64) {
        let added = self.unsent_bytes / BYTES_PER_TOKEN as u64;
        let tokens = match request.purpose {
            Purpose::Search => SEARCH,
            _ => Tokens {
                hit: self.context,
                miss: added + self.prefix_tokens().saturating_sub(self.context),
                write: 0,
                output: answer_bytes / BYTES_PER_TOKEN as u64,
            },
        };
        if request.purpose == Purpose::Unreported {
            (self.context, self.unsent_bytes) = (tokens.total(), 0);
        }
        let request = Request {
            tokens,
            ..request.clone()
        };
        self.bill(&request, Slot::of(&request, Parts::default()));
    }

    fn bill(&mut self, request: &Request, slot: Slot) {
        if self.billed_until_ms == 0 || request.time_ms > self.billed_until_ms {
            self.spending.add_counted(request, slot);
        }
    }

    /// A request of the parent's that this session starts from: it warmed the cache and is not billed again.
    pub fn inherit(&mut self, request: &Request) {
        if request.purpose == Purpose::Agent {
            self.previous = Some(Previous {
                prompt: request.tokens.prompt(),
                model: request.model.clone(),
                time_ms: request.time_ms,
                output: request.tokens.output,
                effort: request.effort.clone(),
            });
            self.change = None;
            if request.tokens.total() > 0 {
                (self.context, self.unsent_bytes) = (request.tokens.total(), 0);
            }
        }
    }

    /// Drops what was counted, and keeps what the next request is compared with.
    pub fn disown(&mut self) {
        // Copied records may have passed for the session's own, but not those of a bill that was kept.
        let is_kept = self.billed_until_ms > 0;
        *self = Self {
            spending: if is_kept {
                std::mem::take(&mut self.spending)
            } else {
                Spending::default()
            },
            billed_until_ms: self.billed_until_ms,
            context: self.context,
            system: self.system,
            tools: self.tools,
            previous: self.previous.take(),
            change: self.change,
            ..Self::default()
        };
    }

    pub fn charge(&mut self, request: &Request, in_loop: bool) {
        let mut parts = self.parts(request);
        if parts.lost + parts.rewritten > 0 {
            self.note_miss(request, &mut parts);
        }
        if request.purpose == Purpose::Agent {
            let history = request.tokens.prompt().saturating_sub(self.prefix_tokens());
            let old_reasoning = self.inputs.send(history, request.reasoning);
            parts.old_reasoning = old_reasoning.min(request.tokens.hit - parts.prefix_hit);
            self.steps += 1;
            self.plot(request.tokens.prompt());
        }
        let mut slot = Slot::of(request, parts);
        slot.prompts = std::mem::take(&mut self.awaits_answer).into();
        self.bill(request, slot);
        if in_loop && self.steps > STEP_LIMIT {
            self.past_step_limit.add(request, parts);
        }
        self.inherit(request);
    }

    fn prefix_tokens(&self) -> u64 {
        (self.system.1 + self.tools.1) / BYTES_PER_TOKEN as u64
    }

    /// A prompt starts with its hits, goes on with what is written to the cache, and ends with its misses.
    fn parts(&self, request: &Request) -> Parts {
        let tokens = &request.tokens;
        let mut parts = Parts {
            prefix_hit: tokens.hit.min(self.prefix_tokens()),
            reasoning: request.reasoning.min(tokens.output),
            ..Parts::default()
        };
        let sent_before = self.previous.as_ref().map_or(0, |previous| previous.prompt);
        let sent_again = lost_tokens(sent_before, tokens);
        if sent_again > 0 {
            parts.rewritten = sent_again.min(tokens.write);
            parts.lost = sent_again - parts.rewritten;
        } else {
            let uncached_prefix = self.prefix_tokens() - parts.prefix_hit;
            parts.prefix_write = uncached_prefix.min(tokens.write);
            parts.prefix_miss = (uncached_prefix - parts.prefix_write).min(tokens.miss);
        }
        parts
    }

    fn note_miss(&mut self, request: &Request, parts: &mut Parts) {
        let miss = Miss {
            request: self.requests,
            time_ms: request.time_ms,
            model: request.model.clone(),
            tokens: parts.lost + parts.rewritten,
            rewritten: parts.rewritten,
            prompt: request.tokens.prompt(),
            cause: self.cause(request),
        };
        if miss.cause <= Cause::LongPause {
            parts.dropped = miss.tokens;
        }
        self.misses.push(miss);
        self.misses.sort_by_key(|miss| Reverse(miss.tokens));
        self.misses.truncate(MAX_MISSES);
    }

    fn cause(&self, request: &Request) -> Cause {
        let long_pause_ms = cache_life_ms(&request.model);
        let is_summary = request.purpose == Purpose::Compaction;
        let seen = match &self.previous {
            Some(previous) if previous.model != request.model => Cause::ModelChanged,
            Some(previous) if previous.effort != request.effort => Cause::EffortChanged,
            _ if is_summary && self.change.is_none() => Cause::Compaction,
            Some(previous) if request.time_ms - previous.time_ms >= long_pause_ms => {
                Cause::LongPause
            }
            _ => Cause::Unknown,
        };
        self.change.map_or(seen, |change| change.max(seen))
    }

    fn plot(&mut self, context: u64) {
        self.largest_context = self.largest_context.max(context);
        if self.curve.len() == MAX_POINTS {
            self.thinning += 1;
            self.curve
                .retain(|(request, _)| request.trailing_zeros() >= self.thinning);
        }
        if self.requests.trailing_zeros() >= self.thinning {
            self.curve.push((self.requests, context));
        }
        self.requests += 1;
    }
}
