//! `te`'s own model calls. The host makes them in the background, and every answer is untrusted.

use super::{Effect, Known};
use crate::bounded::push_bounded;
use crate::config::Settings;
use crate::mechanisms::facts::distiller::{self, Proposal, Window};
use crate::mechanisms::loops::{
    Envelope, Guard, JUDGE_INSTRUCTIONS, Question, WRITER_INSTRUCTIONS,
};
use crate::money::usage::Purpose;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_PENDING: usize = 8;
const LONGEST_ANSWER: usize = 32 * 1024;
const MAX_HANDOVERS: u32 = 2;
const LOST_AFTER_MS: i64 = 300_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Ask {
    pub id: u64,
    pub system: &'static str,
    pub prompt: String,
    pub max_tokens: u32,
}

/// A call that was asked for, and whose answer has come for the first time.
#[derive(Clone, Copy)]
pub struct Answered {
    id: u64,
    pub purpose: Purpose,
    /// Answers come in any order, and the ledger needs them numbered as they come.
    pub number: u64,
}

/// The calls that a session has handed over and not yet heard back from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asks {
    last_id: u64,
    #[serde(default)]
    answered: u64,
    pending: Vec<(u64, Purpose)>,
    /// Only the answer to the guard's latest question is still about this turn.
    guard_awaits: u64,
}

impl Asks {
    fn open(&mut self, purpose: Purpose, prompt: String) -> Ask {
        self.last_id += 1;
        push_bounded(&mut self.pending, (self.last_id, purpose), MAX_PENDING);
        let (system, max_tokens) = match purpose {
            Purpose::Judge => (JUDGE_INSTRUCTIONS, 100),
            Purpose::Writer => (WRITER_INSTRUCTIONS, 200),
            _ => (distiller::INSTRUCTIONS, 1000),
        };
        Ask {
            id: self.last_id,
            system,
            prompt,
            max_tokens,
        }
    }

    pub(super) fn for_guard(
        &mut self,
        guard: &mut Guard,
        envelope: Option<Envelope>,
        known: &Known,
    ) -> Option<Ask> {
        let envelope = envelope.filter(|_| known.settings.loopguard_judge)?;
        let (question, prompt) =
            guard.question(&envelope, &known.settings.guard(), known.now_ms)?;
        let purpose = if question == Question::Verdict {
            Purpose::Judge
        } else {
            Purpose::Writer
        };
        let ask = self.open(purpose, prompt);
        self.guard_awaits = ask.id;
        Some(ask)
    }

    pub(super) fn for_distiller(
        &mut self,
        distiller: &mut DistillerState,
        now_ms: i64,
    ) -> Option<Ask> {
        let queued = distiller
            .queued
            .as_mut()
            .filter(|queued| queued.is_ready(now_ms))?;
        queued.handovers += 1;
        queued.handed_ms = Some(now_ms);
        Some(self.open(Purpose::Distiller, queued.prompt.clone()))
    }

    /// Apart from the engine's step, since a call that was made is billed whatever the gate says by now.
    pub fn close(&mut self, id: u64) -> Option<Answered> {
        let at = self
            .pending
            .iter()
            .position(|(pending, _)| *pending == id)?;
        self.answered += 1;
        Some(Answered {
            id,
            purpose: self.pending.remove(at).1,
            number: self.answered,
        })
    }

    pub(super) fn on_answer(
        &self,
        call: Answered,
        answer: Option<&str>,
        guard: &mut Guard,
        settings: &Settings,
    ) -> Option<Effect> {
        let text = answer.unwrap_or_default();
        match call.purpose {
            Purpose::Distiller => return Some(Effect::Distilled(answer.map(Into::into))),
            _ if call.id != self.guard_awaits => {}
            Purpose::Judge => guard
                .judge
                .take_verdict(&object_in(text), &settings.guard()),
            _ => guard.judge.take_wording(text),
        }
        None
    }
}

/// The first JSON object in an answer, whatever prose surrounds it.
fn object_in(text: &str) -> Value {
    const TRIES: usize = 8;
    if text.len() > LONGEST_ANSWER {
        return Value::Null;
    }
    let starts = text.match_indices('{').take(TRIES);
    let parse = |(at, _)| {
        serde_json::Deserializer::from_str(&text[at..])
            .into_iter::<Value>()
            .next()?
            .ok()
    };
    starts.filter_map(parse).next().unwrap_or_default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Queued {
    window: Window,
    prompt: String,
    handovers: u32,
    /// Set while an answer is awaited.
    handed_ms: Option<i64>,
}

impl Queued {
    fn is_ready(&self, now_ms: i64) -> bool {
        self.handovers < MAX_HANDOVERS && !self.is_out(now_ms)
    }

    fn is_out(&self, now_ms: i64) -> bool {
        self.handed_ms
            .is_some_and(|handed| (now_ms - handed).abs() < LOST_AFTER_MS)
    }
}

/// A repository's dealings with the distiller.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DistillerState {
    pub proposals: Vec<Proposal>,
    /// The end of the last session that it was asked about.
    pub asked_through_ms: i64,
    queued: Option<Queued>,
}

impl DistillerState {
    pub fn has_request(&self, now_ms: i64) -> bool {
        self.queued
            .as_ref()
            .is_some_and(|queued| queued.is_ready(now_ms))
    }

    /// A request that is out stays, so that its answer is judged against what the model saw.
    pub fn queue(&mut self, window: Window, prompt: String, now_ms: i64) {
        if window.is_worth_sending()
            && !self
                .queued
                .as_ref()
                .is_some_and(|queued| queued.is_out(now_ms))
        {
            self.asked_through_ms = window.through_ms;
            self.queued = Some(Queued {
                window,
                prompt,
                handovers: 0,
                handed_ms: None,
            });
        }
    }

    /// With no answer, the request may be handed over once more.
    pub fn take_answer(&mut self, answer: Option<&str>) {
        let Some(mut queued) = self.queued.take_if(|queued| queued.handed_ms.is_some()) else {
            return;
        };
        queued.handed_ms = None;
        match answer {
            Some(text) => queued.window.admit(&object_in(text), &mut self.proposals),
            None => self.queued = Some(queued),
        }
    }
}
