//! Follows TokenEconomizer's thresholds, with families, a use that wears off, and a floor on what is worth hiding.

use super::evidence::{Disuse, Evidence};
use super::{Group, Tool};
use crate::config::{Settings, Toolprune};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use wildmatch::WildMatch;

const HIGH_RISK_FACTOR: u32 = 3;
const USE_PROTECTS_FOR: u32 = 50;
/// Below this, the tool that brings them back would eat too much of the gain.
pub const WORTH_HIDING_BYTES: u32 = 1500;

/// The user's decisions about tools, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub restored: BTreeSet<String>,
    /// With their sizes, since a hidden tool drops out of the evidence.
    pub hidden: BTreeMap<String, u32>,
    /// Proposals that the user accepted. A use still brings one back.
    pub applied: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Protected,
    Restored,
    Used,
    /// Unused so far, but not for long enough.
    Watched,
    TooSmall,
    Proposed,
    Hidden,
}

pub struct Ruling<'a> {
    pub tool: &'a Tool,
    pub disuse: Disuse,
    pub high_risk: bool,
    pub state: State,
}

pub fn is_named(tool: &Tool, pattern: &str) -> bool {
    let glob = WildMatch::new_case_insensitive(pattern);
    glob.matches(&tool.name) || glob.matches(tool.group_name())
}

pub fn rule<'a>(
    catalog: &'a [Tool],
    evidence: &Evidence,
    choices: &Choices,
    settings: &Settings,
) -> Vec<Ruling<'a>> {
    let disuse = |tool: &Tool| evidence.get(&tool.name).copied().unwrap_or_default();
    let in_use = |tool: &Tool| disuse(tool).ever_used && disuse(tool).sessions < USE_PROTECTS_FOR;
    let busy: BTreeSet<&Group> = catalog
        .iter()
        .filter(|tool| in_use(tool))
        .map(|tool| &tool.group)
        .collect();
    let rule_one = |tool: &'a Tool| {
        let disuse = disuse(tool);
        let high_risk = matches!(tool.group, Group::Server(_)) && busy.contains(&tool.group);
        let factor = if high_risk { HIGH_RISK_FACTOR } else { 1 };
        let is_proven = disuse.sessions >= settings.toolprune_sessions.saturating_mul(factor)
            || disuse.sessions >= settings.toolprune_min_sessions
                && disuse.prompts >= settings.toolprune_evidence.saturating_mul(factor);
        let state = match settings.toolprune {
            _ if tool.group == Group::Core => State::Protected,
            _ if settings
                .toolprune_protect
                .iter()
                .any(|pattern| is_named(tool, pattern)) =>
            {
                State::Protected
            }
            _ if choices.restored.contains(&tool.name) => State::Restored,
            Toolprune::Off => State::Watched,
            _ if choices.hidden.contains_key(&tool.name) => State::Hidden,
            _ if in_use(tool) => State::Used,
            _ if !is_proven => State::Watched,
            Toolprune::Propose if !choices.applied.contains(&tool.name) => State::Proposed,
            _ => State::Hidden,
        };
        Ruling {
            tool,
            disuse,
            high_risk,
            state,
        }
    };
    let mut rulings: Vec<Ruling> = catalog.iter().map(rule_one).collect();
    keep_families_whole(&mut rulings);
    let unwanted = |ruling: &Ruling| matches!(ruling.state, State::Hidden | State::Proposed);
    let bytes = |keep: &dyn Fn(&Ruling) -> bool| -> u64 {
        rulings
            .iter()
            .filter(|ruling| keep(ruling))
            .map(|ruling| u64::from(ruling.tool.bytes))
            .sum()
    };
    let floor = if bytes(&unwanted) < WORTH_HIDING_BYTES.into() {
        State::Proposed
    } else if bytes(&|ruling| ruling.state == State::Hidden) < WORTH_HIDING_BYTES.into() {
        State::Hidden
    } else {
        return rulings;
    };
    rulings
        .iter_mut()
        .filter(|ruling| ruling.state >= floor)
        .for_each(|ruling| ruling.state = State::TooSmall);
    rulings
}

/// A family takes the state of its member with the best claim to stay.
fn keep_families_whole(rulings: &mut [Ruling]) {
    for index in 0..rulings.len() {
        let group = &rulings[index].tool.group;
        if matches!(group, Group::Family(_)) {
            let members = rulings.iter().filter(|ruling| ruling.tool.group == *group);
            rulings[index].state = members
                .map(|ruling| ruling.state)
                .min()
                .unwrap_or(State::Watched);
        }
    }
}
