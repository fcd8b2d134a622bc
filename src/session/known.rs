//! All that a decision may draw on, besides the session itself.

use super::knowledge::{Decisions, Knowledge};
use crate::call::Call;
use crate::config::Settings;
use crate::mechanisms::facts::{Machine, Teacher};
use crate::mechanisms::loops::Envelope;
use crate::mechanisms::tools::{self, Ruling, State, Tool};

/// What only the host knows about its tools.
pub trait Toolbox: Sync {
    fn describe(&self, name: &str, bytes: u32) -> Tool;
    /// The prompt sections that would describe a hidden tool.
    fn sections_of(&self, hidden: &[Tool], catalog: &[Tool]) -> Vec<String>;
    /// Whether a call was refused because this tool is hidden.
    fn failed_for_want_of(&self, call: &Call, name: &str) -> bool;
    /// The family that a goal's round needs.
    fn goal_family(&self) -> &'static str;
}

pub struct Known<'a> {
    pub knowledge: &'a Knowledge,
    pub decisions: &'a Decisions,
    pub settings: &'a Settings,
    pub machine: &'a dyn Machine,
    pub toolbox: &'a dyn Toolbox,
    pub now_ms: i64,
}

impl<'a> Known<'a> {
    pub fn teacher(&self) -> Teacher<'a> {
        Teacher {
            facts: &self.knowledge.facts,
            choices: &self.decisions.facts,
            settings: self.settings,
            machine: self.machine,
            now_ms: self.now_ms,
        }
    }

    /// The tools that recent sessions were offered, and those that the user hid.
    pub fn catalog(&self) -> Vec<Tool> {
        let mut sizes = self.decisions.tools.hidden.clone();
        for (name, tool) in &self.knowledge.tools {
            sizes.insert(name.clone(), tool.bytes);
        }
        sizes
            .iter()
            .map(|(name, bytes)| self.toolbox.describe(name, *bytes))
            .collect()
    }

    pub fn rulings<'t>(&self, catalog: &'t [Tool]) -> Vec<Ruling<'t>> {
        tools::rule(
            catalog,
            &self.knowledge.tools,
            &self.decisions.tools,
            self.settings,
        )
    }

    pub fn tools_to_hide(&self, catalog: &[Tool]) -> Vec<Tool> {
        let mut rulings = self.rulings(catalog);
        rulings.retain(|ruling| ruling.state == State::Hidden);
        rulings
            .into_iter()
            .map(|ruling| ruling.tool.clone())
            .collect()
    }

    pub fn envelope(&self) -> Option<Envelope> {
        Envelope::of(&self.knowledge.healthy_turns, &self.settings.guard())
    }
}
