//! Follows one session's requests, to say what each prompt was made of and why the cache was missed.

use super::{ModelId, Parts, Purpose, Request, Slot, Spending};
use crate::call::Digest;
use crate::config::BYTES_PER_TOKEN;
use serde::{Deserialize, Serialize};

/// The cache works in blocks, so a short tail is always missed.
const LARGE_MISS: u64 = 1024;
/// DeepSeek keeps a prefix for "a few hours to a few days".
const LONG_PAUSE_MS: i64 = 2 * 3_600_000;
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
    ModelChanged,
}

impl Cause {
    pub fn name(self) -> &'static str {
        [
            "not in the log",
            "a long pause",
            "pruning",
            "compaction",
            "prompt changed",
            "tools changed",
            "model changed",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    /// Counted from 0 in its session.
    pub request: u64,
    pub time_ms: i64,
    pub model: ModelId,
    pub tokens: u64,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Previous {
    prompt: u64,
    model: ModelId,
    time_ms: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meter {
    pub spending: Spending,
    /// What was spent in turns after they were found to loop. It is part of `spending`.
    pub after_loops: Spending,
    pub requests: u64,
    /// The largest ones.
    pub misses: Vec<Miss>,
    /// Context size by request, thinned out as the session grows.
    pub curve: Vec<(u64, u64)>,
    pub largest_context: u64,
    /// The requests that a nudge came before.
    pub nudges: Vec<u64>,
    thinning: u32,
    system: (Digest, u64),
    tools: (Digest, u64),
    previous: Option<Previous>,
    change: Option<Cause>,
    /// A prompt has come, and no request for it yet.
    #[serde(default)]
    awaits_answer: bool,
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
        self.change = self.change.max(Some(cause));
    }

    pub fn note_prompt(&mut self) {
        self.awaits_answer = true;
    }

    pub fn note_nudge(&mut self) {
        if self.nudges.len() < MAX_POINTS {
            self.nudges.push(self.requests);
        }
    }

    /// A request of the parent's that this session starts from: it warmed the cache and is not billed again.
    pub fn inherit(&mut self, request: &Request) {
        let Request {
            model,
            time_ms,
            tokens,
            ..
        } = request;
        if request.purpose == Purpose::Agent {
            self.previous = Some(Previous {
                prompt: tokens.prompt(),
                model: model.clone(),
                time_ms: *time_ms,
            });
            self.change = None;
        }
    }

    /// Drops what was counted, and keeps what the next request is compared with.
    pub fn disown(&mut self) {
        *self = Self {
            system: self.system,
            tools: self.tools,
            previous: self.previous.take(),
            change: self.change,
            ..Self::default()
        };
    }

    pub fn charge(&mut self, request: &Request, in_loop: bool) {
        let parts = self.parts(request);
        let mut slot = Slot::of(request, parts);
        slot.prompts = std::mem::take(&mut self.awaits_answer).into();
        self.spending.add_counted(request, slot);
        if in_loop {
            self.after_loops.add(request, parts);
        }
        if parts.lost > 0 {
            let Request { model, time_ms, .. } = request.clone();
            self.misses.push(Miss {
                request: self.requests,
                time_ms,
                model,
                tokens: parts.lost,
                cause: self.cause(request),
            });
            self.misses
                .sort_by_key(|miss| std::cmp::Reverse(miss.tokens));
            self.misses.truncate(MAX_MISSES);
        }
        if request.purpose == Purpose::Agent {
            self.plot(request.tokens.prompt());
        }
        self.inherit(request);
    }

    fn parts(&self, request: &Request) -> Parts {
        let tokens = &request.tokens;
        let prefix = (self.system.1 + self.tools.1) / BYTES_PER_TOKEN as u64;
        let prefix_hit = tokens.hit.min(prefix);
        let sent_before = self
            .previous
            .as_ref()
            .map_or(0, |previous| previous.prompt.min(tokens.prompt()));
        let lost = Some(sent_before.saturating_sub(tokens.hit).min(tokens.miss))
            .filter(|lost| *lost >= LARGE_MISS);
        let prefix_miss = if lost.is_some() {
            0
        } else {
            tokens.miss.min(prefix - prefix_hit)
        };
        Parts {
            prefix_hit,
            prefix_miss,
            lost: lost.unwrap_or(0),
        }
    }

    fn cause(&self, request: &Request) -> Cause {
        let seen = match &self.previous {
            Some(previous) if previous.model != request.model => Cause::ModelChanged,
            _ if request.purpose == Purpose::Compaction && self.change.is_none() => {
                Cause::Compaction
            }
            Some(previous) if request.time_ms - previous.time_ms >= LONG_PAUSE_MS => {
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
