//! One running session's decisions. Hooks and replay both go through here.

use super::knowledge::{Decisions, Knowledge};
use crate::call::Reading;
use crate::config::{Loopguard, Settings, Toolprune};
use crate::loopguard::{Decision, Envelope, Guard};
use crate::microskills::{Block, Machine, Teacher, Told};
use crate::toolprune::{self, Ruling, State, Tool};
use serde::{Deserialize, Serialize};

/// All that a decision may draw on, besides the session itself.
pub struct Outlook<'a> {
    pub knowledge: &'a Knowledge,
    pub decisions: &'a Decisions,
    pub settings: &'a Settings,
    pub machine: &'a dyn Machine,
    pub now_ms: i64,
}

impl<'a> Outlook<'a> {
    pub fn teacher(&self) -> Teacher<'a> {
        let Self {
            knowledge,
            decisions,
            settings,
            machine,
            now_ms,
        } = *self;
        Teacher {
            facts: &knowledge.facts,
            choices: &decisions.facts,
            settings,
            machine,
            now_ms,
        }
    }

    pub fn rulings<'t>(&self, catalog: &'t [Tool]) -> Vec<Ruling<'t>> {
        toolprune::rule(
            catalog,
            &self.knowledge.tools,
            &self.decisions.tools,
            self.settings,
        )
    }

    pub fn tools_to_hide(&self, catalog: &[Tool]) -> Vec<Tool> {
        let hidden = self
            .rulings(catalog)
            .into_iter()
            .filter(|ruling| ruling.state == State::Hidden);
        hidden.map(|ruling| ruling.tool.clone()).collect()
    }

    pub fn envelope(&self) -> Option<Envelope> {
        Envelope::of(&self.knowledge.healthy_turns, &self.settings.guard())
    }
}

pub fn hides_tools(settings: &Settings) -> bool {
    settings.enabled && !settings.shadow && settings.toolprune != Toolprune::Shadow
}

pub fn guard_speaks(settings: &Settings) -> bool {
    !settings.shadow && settings.loopguard == Loopguard::Nudge
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Live {
    pub guard: Guard,
    /// A subagent has none, so only the no-progress rules watch it.
    pub envelope: Option<Envelope>,
    told: Told,
}

impl Live {
    /// The facts for a history that holds none: a new one, or one that was just compacted.
    pub fn teach(&mut self, outlook: &Outlook) -> Block {
        let block = outlook.teacher().block();
        self.told.clone_from(&block.told);
        block
    }

    /// A fork's history already holds what its parent was told.
    pub fn inherit(&mut self, parent: &Self) {
        self.told.clone_from(&parent.told);
    }

    pub fn start_turn(&mut self) {
        self.guard = Guard::default();
    }

    pub fn hint(&mut self, reading: &Reading, outlook: &Outlook) -> Option<String> {
        outlook.teacher().hint(reading, &mut self.told)
    }

    pub fn watch(&mut self, reading: &Reading, settings: &Settings) -> Option<Decision> {
        let is_on = settings.loopguard != Loopguard::Off;
        is_on.then(|| {
            self.guard
                .observe(reading, self.envelope.as_ref(), &settings.guard())
        })?
    }
}
