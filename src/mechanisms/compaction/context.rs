//! What is known of a running session's context: its size, its newest steps, its cache and its last compaction.

use super::{Habits, RouteHabits};
use crate::bounded::{keep_last, push_bounded};
use crate::call::{Action, Reading, keyed_digest};
use crate::money::usage::cost_model::{Cached, Cut, LONG_CONTEXT, lost_tokens};
use crate::money::usage::{ModelId, Request};
use serde::{Deserialize, Serialize};

/// A compaction keeps this many of the newest steps, or as many as fit into this many tokens.
pub const KEPT_STEPS: usize = 20;
pub const KEPT_TOKENS: u64 = 40_000;
/// A first request that is larger than this is mostly history or a pasted text.
const LARGEST_PREFIX: u64 = 50_000;
const REMEMBERED_READS: usize = 150;
const SMALLEST_READ_BYTES: usize = 400;
/// This many recalls and repeated reads, this soon after a summary, show that it lost too much.
const MANY_FETCHES: u32 = 8;
const FETCH_WINDOW: u32 = 30;
const MOST_BACK_OFFS: u32 = 6;
/// The cache is judged by so many requests, less the worst few, since any session loses it now and then.
const JUDGED_REQUESTS: usize = 20;
const EXCUSED_MISSES: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Stage {
    #[default]
    Growing,
    /// The recall tool was offered, and the next step compacts.
    Prepared,
    Asked,
    /// The next request shows what the summary left.
    Compacted,
}

/// A compaction that has been made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Last {
    pub is_own: bool,
    pub before: u64,
    pub kept: u64,
    pub left: u64,
    pub requests_since: u32,
    fetches: u32,
    /// The reads that it took away.
    reads: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionContext {
    /// As of the last request, with its answer.
    pub tokens: u64,
    pub model: ModelId,
    pub time_ms: i64,
    /// What this session has seen of its route.
    pub route: RouteHabits,
    seq: u64,
    /// The last request as it was sent, or 0 once a summary has replaced it.
    pub sent: u64,
    /// The same as the rule sees it.
    pub(super) prompt: u64,
    /// How much larger the real context is, after compactions that were withheld.
    pub(super) withheld: u64,
    /// The percentage of its history that each of the newest requests missed.
    missed: Vec<u8>,
    /// The requests since the context was first long.
    pub(super) long_requests: u64,
    pub(super) prefix: u64,
    /// What each of the newest steps added, but for the very newest, whose results no request has shown yet.
    pub(super) steps: Vec<u64>,
    /// The tokens that could have gone, summed over the requests since the last attempt.
    pub(super) reread: u64,
    pub(super) stage: Stage,
    pub(super) last: Option<Last>,
    /// The size that the last attempt left, or failed to shrink.
    pub(super) floor: u64,
    pub(super) failures: u32,
    /// How often a summary lost too much.
    pub(super) losses: u32,
    /// Steps for which a compaction that is due has waited for a better moment.
    pub(super) postponed: u32,
    pub(super) advised: bool,
    reads: Vec<u32>,
}

impl SessionContext {
    /// A fork's newest steps are taken to be like its parent's.
    pub fn inherit(&mut self, parent: &Self) {
        self.prefix = parent.prefix;
        self.steps.clone_from(&parent.steps);
        self.missed.clone_from(&parent.missed);
    }

    /// A request may be reported more than once, or with no usage.
    pub fn is_news(&self, request: &Request) -> bool {
        request.seq != self.seq && request.tokens.prompt() > 0
    }

    pub fn observe(&mut self, request: &Request) {
        if !self.is_news(request) {
            return;
        }
        let size = request.tokens.prompt();
        // Another plugin, or a hook that failed, can leave a compaction unreported.
        if size < self.sent && self.awaits_summary() || size < self.sent / 2 {
            self.note_compacted(0, self.awaits_summary());
        }
        if request.model == self.model {
            self.note_cache(request);
        } else {
            self.model.clone_from(&request.model);
            self.route = RouteHabits::default();
            self.missed.clear();
        }
        self.seq = request.seq;
        self.time_ms = request.time_ms;
        self.sent = size;
        self.note_size(size.saturating_sub(self.withheld), request.tokens.output);
    }

    fn note_cache(&mut self, request: &Request) {
        let lost = lost_tokens(self.sent, &request.tokens);
        let Some(percent) = (100 * lost).checked_div(self.sent) else {
            return;
        };
        if self.usually_cached() > 0.5 {
            let pause_ms = request.time_ms - self.time_ms;
            self.route.note_pause(pause_ms, percent < 50);
        }
        push_bounded(&mut self.missed, percent as u8, JUDGED_REQUESTS);
    }

    pub(super) fn usually_cached(&self) -> f64 {
        let mut missed = self.missed.clone();
        missed.sort_unstable();
        missed.truncate(missed.len().saturating_sub(EXCUSED_MISSES));
        let sum: f64 = missed.iter().copied().map(f64::from).sum();
        1.0 - sum / 100.0 / missed.len().max(1) as f64
    }

    pub(super) fn route(&self, habits: &Habits, now_ms: i64) -> RouteHabits {
        self.route.over(habits.of_route(&self.model, now_ms))
    }

    pub fn cache_life_ms(&self, habits: &Habits) -> i64 {
        self.route(habits, self.time_ms).cache_life_ms(&self.model)
    }

    pub(super) fn cached(&self, habits: &Habits, now_ms: i64) -> Cached {
        let usually = self.usually_cached();
        let has_expired = now_ms - self.time_ms >= self.cache_life_ms(habits);
        let now = if has_expired { 0.0 } else { usually };
        Cached {
            usually,
            now,
            in_a_summary: now.min(self.route(habits, now_ms).summary_cached()),
        }
    }

    /// The request for a summary that `te` asked for. DSH's own may follow its pruning, which loses the cache.
    pub fn note_summary(&mut self, request: &Request) {
        if request.tokens.prompt() > 0 {
            let was_warm = self.cached(&Habits::default(), request.time_ms).now > 0.5;
            self.route.note_summary(request, was_warm);
        }
    }

    fn note_size(&mut self, prompt: u64, output: u64) {
        match self.stage {
            Stage::Compacted => self.note_left(prompt, output),
            Stage::Asked => self.note_failure(prompt + output),
            Stage::Growing | Stage::Prepared => self.note_growth(prompt),
        }
        self.long_requests += u64::from(self.long_requests > 0 || prompt >= LONG_CONTEXT);
        self.prompt = prompt;
        self.tokens = prompt + output;
        self.prefix = match self.prefix {
            0 => prompt.min(LARGEST_PREFIX),
            known => known.min(prompt),
        };
        self.reread += self.cut(self.steps_within(KEPT_TOKENS), 0).dropped;
    }

    fn note_growth(&mut self, prompt: u64) {
        if self.prompt > 0 {
            push_bounded(
                &mut self.steps,
                prompt.saturating_sub(self.prompt),
                KEPT_STEPS,
            );
        }
        if let Some(last) = &mut self.last {
            last.requests_since += 1;
        }
    }

    fn note_left(&mut self, prompt: u64, output: u64) {
        self.stage = Stage::Growing;
        self.floor = prompt + output;
        if let Some(last) = &mut self.last {
            last.left = prompt;
            // The step before the summary was never measured, and is taken to be like the others.
            let usual = last.kept / self.steps.len().max(1) as u64;
            push_bounded(&mut self.steps, usual, KEPT_STEPS);
        }
    }

    fn note_failure(&mut self, tokens: u64) {
        self.stage = Stage::Growing;
        self.floor = tokens;
        self.reread = 0;
        self.failures = MOST_BACK_OFFS.min(self.failures + 1);
    }

    /// `kept_steps` is 0 where it is not known.
    pub fn note_compacted(&mut self, kept_steps: usize, is_own: bool) {
        keep_last(&mut self.steps, kept_steps.saturating_sub(1));
        self.last = Some(Last {
            is_own,
            before: self.prompt,
            kept: self.steps.iter().sum(),
            reads: std::mem::take(&mut self.reads),
            ..Last::default()
        });
        self.stage = Stage::Compacted;
        self.sent = 0;
        self.withheld = 0;
        self.tokens = 0;
        self.reread = 0;
        self.failures = 0;
    }

    /// Goes on as though the compaction that was asked for had been made.
    pub fn withhold(&mut self, kept_steps: usize, habits: &Habits) {
        let summary = self.route(habits, self.time_ms).summary_tokens();
        let withheld = self.withheld + self.cut(kept_steps, summary).gone();
        let sent = self.sent;
        self.note_compacted(kept_steps, true);
        self.sent = sent;
        self.withheld = withheld;
    }

    /// DSH has cut the real context down to this, which is still more than the rule sees.
    pub(super) fn note_real_size(&mut self, tokens: u64) {
        self.sent = tokens;
        self.withheld = tokens.saturating_sub(self.prompt);
    }

    /// Compactions are withheld no longer, so those that were must not put off a real one.
    pub fn return_to_real_size(&mut self) {
        if self.withheld > 0 {
            self.prompt = self.sent;
            self.tokens = self.sent;
            self.withheld = 0;
            self.floor = 0;
            self.last = None;
            self.stage = Stage::Growing;
        }
    }

    /// For a summary that has been noted already, whether `te` asked for it. `request` is the summary's own.
    pub fn known_summary(&self, request: Option<&Request>) -> Option<bool> {
        let is_fresh = self.stage == Stage::Compacted && self.sent == 0;
        let was_followed = request.is_some_and(|request| (1..self.seq).contains(&request.seq));
        let last = self.last.as_ref().filter(|_| is_fresh || was_followed);
        last.map(|it| it.is_own)
    }

    /// The request at this time differs from the last, so its miss says nothing of how long the cache lives.
    pub fn disregard_pause(&mut self, time_ms: i64) {
        self.time_ms = time_ms;
    }

    /// Of the history that the last compaction began with. 0 where it is not known.
    pub fn history_before(&self) -> u64 {
        let before = self.last.as_ref().map_or(0, |last| last.before);
        before.saturating_sub(self.prefix).max(before.min(1))
    }

    /// Whether a summary that comes now is one that `te` asked for.
    pub fn awaits_summary(&self) -> bool {
        self.stage == Stage::Asked
    }

    pub fn note_call(&mut self, reading: &Reading) {
        let read = read_key(reading);
        if let Some(read) = read.filter(|read| !self.reads.contains(read)) {
            push_bounded(&mut self.reads, read, REMEMBERED_READS);
        }
        let Some(last) = &mut self.last else { return };
        if last.requests_since > FETCH_WINDOW {
            last.reads = Vec::new();
            return;
        }
        let is_read_again = read.is_some_and(|read| last.reads.contains(&read));
        if is_read_again || reading.call.tool == super::RECALL {
            last.fetches += 1;
            if last.fetches == MANY_FETCHES {
                self.losses = MOST_BACK_OFFS.min(self.losses + 1);
            }
        }
    }

    /// How many of the newest steps fit. The very newest has not been measured, and always stays.
    pub(super) fn steps_within(&self, tokens: u64) -> usize {
        let mut sum = 0;
        let too_much = self.steps.iter().rev().position(|step| {
            sum += step;
            sum > tokens
        });
        too_much.map_or(KEPT_STEPS, |fitting| KEPT_STEPS.min(fitting + 1))
    }

    /// How a compaction that keeps so many steps would divide it. Nothing can go until they have all been measured.
    pub(super) fn cut(&self, kept_steps: usize, summary: u64) -> Cut {
        let measured = kept_steps - 1;
        let kept: u64 = self.steps.iter().rev().take(measured).sum();
        let is_known = self.steps.len() >= measured;
        let rest = self.prompt.saturating_sub(self.prefix + kept);
        Cut {
            prefix: self.prefix,
            dropped: if is_known { rest } else { 0 },
            kept,
            summary,
        }
    }
}

/// Stands for a call that only looks at something, with the size of what it saw.
fn read_key(reading: &Reading) -> Option<u32> {
    let call = reading.call;
    let only_looks = match call.action {
        Action::Read | Action::Search => true,
        Action::Shell { .. } => {
            !reading.script.runs.is_empty() && reading.script.active().next().is_none()
        }
        _ => false,
    };
    let is_worth_noting = only_looks && call.output.len() >= SMALLEST_READ_BYTES;
    is_worth_noting
        .then(|| keyed_digest([call.arguments.as_bytes(), &call.output.len().to_le_bytes()]) as u32)
}
