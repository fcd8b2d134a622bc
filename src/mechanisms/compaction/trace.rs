//! How a logged session's context grew, request by request. It holds tokens only, so it can be priced at any time.

use super::steps::{Step, Steps};
use super::{Compaction, Moment};
use crate::config::BYTES_PER_TOKEN;
use crate::money::usage::cost_model::LONG_CONTEXT;
use crate::money::usage::{ModelId, Purpose, Request, Tokens};
use serde::{Deserialize, Serialize};

/// At its limit, DSH first cuts each result over the first size down to the second.
const PRUNED_FROM_BYTES: u64 = 8192;
const PRUNED_TO_BYTES: u64 = 5120;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    pub(super) steps: Steps,
    /// Each with the number of steps before it.
    pub(super) events: Vec<(usize, Event)>,
    /// The size at which DSH compacts by itself, and what it keeps there.
    pub(super) host_limit: Option<(u64, u64)>,
    /// A fork starts from its parent's last request.
    pub(super) inherited: Option<Tokens>,
    /// Compactions of which only the figures are stored, since their log was gone before they could be traced.
    pub(super) settled: Vec<Compaction>,
    /// The requests since the context was first long.
    pub long_requests: u64,
    pub moment: Moment,
    model: ModelId,
    added_bytes: u64,
    prunable: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    Model(ModelId),
    Summary {
        time_ms: i64,
        model: ModelId,
        /// `None` where no usage was logged.
        tokens: Option<Tokens>,
        is_own: bool,
    },
    Pruned,
    /// What came in beside a summary or a pruning, which hide it in the next request's size.
    Added(u64),
    Recall,
}

impl Trace {
    pub fn is_compacted(&self) -> bool {
        let is_summary = |(_, event): &(usize, Event)| matches!(event, Event::Summary { .. });
        !self.settled.is_empty() || self.events.iter().any(is_summary)
    }

    pub fn note_host_limit(&mut self, compacts_at: u64, keeps: u64) {
        self.host_limit = Some((compacts_at, keeps));
    }

    pub fn note_prompt(&mut self, bytes: u64) {
        self.added_bytes += bytes;
        self.moment = Moment::Good;
    }

    pub fn note_result(&mut self, bytes: u64) {
        self.added_bytes += bytes;
        if bytes > PRUNED_FROM_BYTES {
            self.prunable += (bytes - PRUNED_TO_BYTES) / BYTES_PER_TOKEN as u64;
        }
    }

    pub fn note_recall(&mut self) {
        self.note(Event::Recall);
    }

    pub fn note_pruned(&mut self) {
        if !self.latest().any(|event| *event == Event::Pruned) {
            self.note(Event::Pruned);
        }
    }

    /// `request` is the summary's own, where its usage was logged.
    pub fn note_summary(&mut self, time_ms: i64, request: Option<&Request>) {
        self.note(Event::Summary {
            time_ms,
            model: request.map_or(&self.model, |it| &it.model).clone(),
            tokens: request.map(|request| request.tokens),
            is_own: false,
        });
    }

    /// `te`'s message after a summary says that it asked for it.
    pub fn note_own(&mut self) {
        let own = self.latest().find_map(|event| match event {
            Event::Summary { is_own, .. } => Some(is_own),
            _ => None,
        });
        if let Some(is_own) = own {
            *is_own = true;
        }
    }

    pub fn inherit(&mut self, request: &Request) {
        if request.purpose == Purpose::Agent {
            self.inherited = Some(request.tokens);
        }
    }

    pub fn note_request(&mut self, request: &Request) {
        let size = request.tokens.prompt();
        if request.purpose != Purpose::Agent || size == 0 {
            return;
        }
        if request.model != self.model {
            self.model.clone_from(&request.model);
            self.note(Event::Model(request.model.clone()));
        }
        let added = std::mem::take(&mut self.added_bytes) / BYTES_PER_TOKEN as u64;
        let is_rewrite = |event: &mut Event| matches!(event, Event::Summary { .. } | Event::Pruned);
        if self.latest().any(is_rewrite) {
            self.note(Event::Added(added));
        }
        self.long_requests += u64::from(self.long_requests > 0 || size >= LONG_CONTEXT);
        self.steps.push(Step {
            time_ms: request.time_ms,
            tokens: request.tokens,
            moment: self.moment.take(),
            prunable: std::mem::take(&mut self.prunable),
        });
    }

    fn note(&mut self, event: Event) {
        self.events.push((self.steps.count(), event));
    }

    /// The events since the last request, latest first.
    fn latest(&mut self) -> impl Iterator<Item = &mut Event> {
        let steps = self.steps.count();
        let events = self.events.iter_mut().rev();
        events.map_while(move |(at, event)| (*at == steps).then_some(event))
    }
}
