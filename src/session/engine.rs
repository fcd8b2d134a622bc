//! One running session: an event in, effects out.

use super::repetition::Cuts;
use super::requests::Waiting;
use super::{
    Asks, Decided, Effect, Event, Feature, Features, Gate, Known, Mechanism, Origin, Routing,
    Start, StartKind, ToolPlan,
};
use crate::call::Reading;
use crate::config::{CompactAt, Loopguard};
use crate::mechanisms::compaction::note::{self, Past};
use crate::mechanisms::compaction::{CacheWatch, Moment, SessionContext};
use crate::mechanisms::facts::Told;
use crate::mechanisms::loops::{Envelope, Guard};
use crate::money::usage::Request;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub is_subagent: bool,
    pub guard: Guard,
    /// A subagent has none, so only the no-progress rules watch it.
    pub envelope: Option<Envelope>,
    pub tools: ToolPlan,
    pub context: SessionContext,
    pub asks: Asks,
    pub waiting: Waiting,
    pub routing: Routing,
    pub(super) told: Told,
    pub(super) moment: Moment,
    pub(super) cache: CacheWatch,
    /// The last summary failed.
    summary_failed: bool,
    /// The steps that the compaction under way is to keep.
    pub(super) kept_steps: usize,
    pub(super) step_cuts: Cuts,
}

impl Session {
    pub fn step(&mut self, event: Event, known: &Known, gate: Gate) -> Vec<Decided> {
        if !gate.is_on() {
            return Vec::new();
        }
        let mut decided = Vec::new();
        for effect in self.on(event, known, gate) {
            let is_applied = effect
                .mechanism()
                .is_none_or(|mechanism| gate.applies(mechanism));
            if let (Effect::HideTools(plan), true) = (&effect, is_applied) {
                self.tools.clone_from(plan);
            }
            decided.push(Decided { effect, is_applied });
        }
        decided
    }

    fn on(&mut self, event: Event, known: &Known, gate: Gate) -> Vec<Effect> {
        match event {
            Event::Start(start) => self.on_start(&start, known),
            Event::Prompt { origin, text } => self.on_prompt(origin, text, known),
            Event::Route {
                proposal,
                is_headless,
            } => self.routing.on_proposal(proposal, is_headless),
            Event::Step(step) => self.on_step(&step, known, gate.applies(Mechanism::Compaction)),
            Event::Waiting(prices, habits) => Vec::from_iter(self.wait(prices, habits, known)),
            // Handing it over keeps it from every other session, so that is not even decided in shadow.
            Event::DistillerDue(_) if !gate.applies(Mechanism::Facts) => Vec::new(),
            Event::DistillerDue(distiller) => {
                let ask = self.asks.for_distiller(distiller, known.now_ms);
                Vec::from_iter(ask.map(Effect::AskDistiller))
            }
            Event::ModelAnswer { call, text } => {
                Vec::from_iter(
                    self.asks
                        .on_answer(call, text, &mut self.guard, known.settings),
                )
            }
            Event::Repetition(found) => Vec::from_iter(self.step_cuts.judge(&found)),
            Event::Call(reading) => self.on_call(reading, known),
            Event::ToolsWanted { group, hidden } => vec![self.tools.on_wanted(group, &hidden)],
            Event::Compacted {
                past,
                features,
                is_unasked,
                request,
            } => {
                let is_own = self.note_compacted(is_unasked, request);
                self.after_summary(&past, features, is_own, known)
            }
            Event::SummaryFailed { is_unasked, flaw } => {
                // DSH tries its own again at every step.
                let is_news = !std::mem::replace(&mut self.summary_failed, true) || !is_unasked;
                Vec::from_iter(is_news.then_some(Effect::SummaryFailed(flaw)))
            }
            Event::PoorSummaryKept(flaw) => vec![Effect::PoorSummaryKept(flaw)],
            Event::TurnEnded { last_request } => {
                last_request.inspect(|sent| self.observe(sent));
                Vec::new()
            }
        }
    }

    fn on_start(&mut self, start: &Start, known: &Known) -> Vec<Effect> {
        self.is_subagent |= start.is_subagent;
        if !self.is_subagent {
            self.envelope = known.envelope();
        }
        if let Some(parent) = start.parent {
            self.tools.clone_from(&parent.tools);
            // A fork's history already holds what its parent was told.
            self.told.clone_from(&parent.told);
            if matches!(start.kind, StartKind::Forked { .. }) {
                self.context.inherit(&parent.context);
            }
        }
        self.context.note_restart();
        let needs_facts = match start.kind {
            StartKind::Fresh | StartKind::PresetChanged | StartKind::FirstPrompt => true,
            StartKind::Resumed { facts_lost } | StartKind::Forked { facts_lost } => facts_lost,
        };
        let mut effects = Vec::from_iter(self.tools.on_start(start, known));
        effects.extend(self.routing.on_start(start, known.settings));
        if start.features.has(Feature::LastRequest) {
            effects.push(Effect::WatchSummaries);
        }
        if needs_facts {
            effects.extend(self.teach(known));
        }
        effects
    }

    /// The facts for a history that holds none.
    fn teach(&mut self, known: &Known) -> Option<Effect> {
        let block = known.teacher().block();
        let text = block.text();
        self.told = block.told;
        (!block.lines.is_empty()).then_some(Effect::Teach {
            lines: block.lines,
            text,
        })
    }

    fn on_prompt(&mut self, origin: Origin, text: &str, known: &Known) -> Vec<Effect> {
        let spin = self
            .guard
            .start_turn(matches!(origin, Origin::Goal | Origin::Schedule));
        self.waiting.start_turn(origin);
        self.moment = Moment::Good;
        let mut effects = Vec::from_iter(self.tools.on_prompt(origin, text, known));
        if known.settings.loopguard != Loopguard::Off {
            effects.extend(spin.map(Effect::from));
        }
        effects
    }

    fn on_call(&mut self, reading: &Reading, known: &Known) -> Vec<Effect> {
        let settings = known.settings;
        self.context.note_call(reading);
        self.moment.note_call(reading);
        let mut effects = Vec::from_iter(self.tools.on_call(reading.call, known));
        if !reading.errors.is_empty() {
            effects.extend(
                known
                    .teacher()
                    .hint(reading, &mut self.told)
                    .map(Effect::Hint),
            );
        }
        if settings.loopguard != Loopguard::Off {
            let decision = self
                .guard
                .observe(reading, self.envelope.as_ref(), &settings.guard());
            effects.extend(decision.map(Effect::from));
        }
        effects
    }

    /// The host tells of one summary more than once. Gives whether `te` asked for it.
    fn note_compacted(&mut self, is_unasked: bool, request: Option<Request>) -> bool {
        if let Some(is_own) = self.context.known_summary(request.as_ref()) {
            return is_own;
        }
        let is_own = self.context.awaits_summary() && !is_unasked;
        if let Some(request) = request.filter(|_| is_own) {
            self.context.note_summary(&request);
        }
        let kept_steps = if is_own { self.kept_steps } else { 0 };
        self.context.note_compacted(kept_steps, is_own);
        self.summary_failed = false;
        self.guard.forget_results();
        is_own
    }

    fn after_summary(
        &mut self,
        past: &Past,
        features: &Features,
        is_own: bool,
        known: &Known,
    ) -> Vec<Effect> {
        let taught = self.teach(known);
        let mut effects = Vec::from_iter(self.tools.as_hiding().map(Effect::KeepHidden));
        if known.settings.compact_at == CompactAt::Off || !features.can_recall() {
            effects.extend(taught);
            return effects;
        }
        effects.push(Effect::OfferRecall);
        if past.has_note {
            effects.extend(is_own.then_some(Effect::NoteStillHolds));
            return effects;
        }
        let (facts, block) = match taught {
            Some(Effect::Teach { lines, text }) => (lines, text),
            _ => Default::default(),
        };
        effects.push(Effect::Note {
            text: note::text(past, &block, self.context.history_before(), is_own),
            facts,
            is_own,
        });
        effects
    }
}
