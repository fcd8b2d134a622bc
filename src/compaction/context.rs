//! What is known of a running session's context: its size, its newest steps, and how its last compaction went.

use crate::bounded::{keep_last, push_bounded};
use crate::call::{Action, Reading, digest};
use crate::usage::cost_model::Cut;
use crate::usage::{ModelId, Request};
use serde::{Deserialize, Serialize};

pub const KEPT_STEPS: usize = 20;
/// A first request that is larger than this is mostly history or a pasted text.
const LARGEST_PREFIX: u64 = 50_000;
const REMEMBERED_READS: usize = 150;
const SMALLEST_READ_BYTES: usize = 400;
/// This many recalls and repeated reads, this soon after a summary, show that it lost too much.
const MANY_FETCHES: u32 = 8;
const FETCH_WINDOW: u32 = 30;
const MOST_BACK_OFFS: u32 = 6;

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
    seq: u64,
    pub(super) prompt: u64,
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
    /// A request may be reported more than once.
    pub fn observe(&mut self, request: &Request) {
        if request.seq == self.seq {
            return;
        }
        self.seq = request.seq;
        self.time_ms = request.time_ms;
        self.model.clone_from(&request.model);
        self.note_size(request.tokens.prompt(), request.tokens.output);
    }

    pub(super) fn note_size(&mut self, prompt: u64, output: u64) {
        // Another plugin, or a hook that failed, can leave a compaction unreported.
        let has_shrunk =
            prompt < self.prompt && self.stage == Stage::Asked || prompt < self.prompt / 2;
        if has_shrunk && self.stage != Stage::Compacted {
            self.note_compacted(0);
        }
        match self.stage {
            Stage::Compacted => self.note_left(prompt, output),
            Stage::Asked => self.note_failure(prompt + output),
            Stage::Growing | Stage::Prepared => self.note_growth(prompt),
        }
        self.prompt = prompt;
        self.tokens = prompt + output;
        self.prefix = match self.prefix {
            0 => prompt.min(LARGEST_PREFIX),
            known => known.min(prompt),
        };
        self.reread += self.cut(KEPT_STEPS, 0).dropped;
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
    pub fn note_compacted(&mut self, kept_steps: usize) {
        keep_last(&mut self.steps, kept_steps.saturating_sub(1));
        self.last = Some(Last {
            before: self.prompt,
            kept: self.steps.iter().sum(),
            reads: std::mem::take(&mut self.reads),
            ..Last::default()
        });
        self.stage = Stage::Compacted;
        self.tokens = 0;
        self.reread = 0;
        self.failures = 0;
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
        .then(|| digest([call.arguments.as_bytes(), &call.output.len().to_le_bytes()]) as u32)
}
