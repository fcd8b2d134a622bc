//! One running session: an event in, effects out.

use super::requests::Waiting;
use super::{
    Asks, Decided, Effect, Event, Features, Gate, Known, Origin, Routing, Start, StartKind,
    ToolPlan,
};
use crate::call::Reading;
use crate::compaction::reminder::{self, Summarised};
use crate::compaction::{Moment, SessionContext};
use crate::config::{CompactAt, Loopguard};
use crate::loopguard::{Envelope, Guard};
use crate::microskills::Told;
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
    /// The steps that the compaction under way is to keep.
    pub(super) kept_steps: usize,
    /// How often this turn's reasoning was cut off.
    pub(super) cuts: u32,
}

impl Session {
    pub fn step(&mut self, event: Event, known: &Known, gate: Gate) -> Vec<Decided> {
        if !gate.is_on() {
            return Vec::new();
        }
        let mut decided = Vec::new();
        for effect in self.on(event, known) {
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

    fn on(&mut self, event: Event, known: &Known) -> Vec<Effect> {
        match event {
            Event::Start(start) => self.on_start(&start, known),
            Event::Prompt { origin, text } => self.on_prompt(origin, text, known),
            Event::Route {
                proposal,
                is_headless,
            } => self.routing.on_proposal(proposal, is_headless),
            Event::Step(step) => self.on_step(&step, known),
            Event::Waiting(prices) => Vec::from_iter(self.wait(prices, known)),
            Event::Repetition(found) => vec![found.judge(&mut self.cuts)],
            Event::Call(reading) => self.on_call(reading, known),
            Event::ToolsWanted { group, hidden } => vec![self.tools.on_wanted(group, &hidden)],
            Event::Compacted {
                summarised,
                features,
            } => self.on_compacted(&summarised, features, known),
            Event::TurnEnded { last_request } => {
                last_request.inspect(|request| self.context.observe(request));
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
        }
        self.context.note_restart();
        let needs_facts = match start.kind {
            StartKind::Fresh | StartKind::PresetChanged => true,
            StartKind::Resumed { facts_lost } | StartKind::Forked { facts_lost } => facts_lost,
        };
        let mut effects = Vec::from_iter(self.tools.on_start(start, known));
        effects.extend(self.routing.on_start(start, known.settings));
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
        self.cuts = 0;
        let mut effects = Vec::from_iter(self.tools.on_prompt(origin, text, known));
        if known.settings.loopguard != Loopguard::Off {
            effects.extend(spin.map(Effect::from));
        }
        effects
    }

    fn on_call(&mut self, reading: &Reading, known: &Known) -> Vec<Effect> {
        let settings = known.settings;
        self.context.note_call(reading);
        if reading.check().is_some() {
            self.moment = if reading.failure.is_some() {
                Moment::Failing
            } else {
                Moment::Good
            };
        }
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

    fn on_compacted(
        &mut self,
        summarised: &Summarised,
        features: &Features,
        known: &Known,
    ) -> Vec<Effect> {
        let is_own = self.context.awaits_summary();
        self.context
            .note_compacted(if is_own { self.kept_steps } else { 0 });
        self.guard.forget_results();
        let taught = self.teach(known);
        let mut effects = Vec::from_iter(self.tools.as_hiding().map(Effect::KeepHidden));
        if known.settings.compact_at == CompactAt::Off || !features.can_recall() {
            effects.extend(taught);
            return effects;
        }
        let (facts, block) = match taught {
            Some(Effect::Teach { lines, text }) => (lines, text),
            _ => Default::default(),
        };
        let text = reminder::text(summarised, &block);
        effects.extend([
            Effect::OfferRecall,
            Effect::Remind {
                text,
                facts,
                is_own,
            },
        ]);
        effects
    }
}
