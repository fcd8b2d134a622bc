//! Which tools a running session goes without, and how they come back.

use super::{Effect, Feature, Hiding, Known, Origin, Start, StartKind};
use crate::call::Call;
use crate::mechanisms::tools::{Tool, way_back};
use serde::{Deserialize, Serialize};

/// The tool that brings hidden ones back.
pub const WAY_BACK: &str = "te_tools";

/// It never grows: a tool can only move from `hidden` to `restored`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolPlan {
    pub hidden: Vec<Tool>,
    pub restored: Vec<String>,
    pub blank_sections: Vec<String>,
    /// The description of the tool that brings the others back.
    pub way_back: Option<String>,
    /// It was worked out from a request, which does not say what was hidden and has come back.
    pub is_rebuilt: bool,
    /// A prompt has gone out with it, so there is a history whose cache a change could lose.
    pub is_in_use: bool,
    /// Tools that were to go, where the host cannot hide any.
    pub left_shown: Vec<String>,
    /// The tools that the session began with, until its first prompt. Any others came with a preset.
    first_catalog: Option<Vec<String>>,
}

fn names(tools: &[Tool]) -> Vec<String> {
    tools.iter().map(|tool| tool.name.clone()).collect()
}

impl ToolPlan {
    fn hiding(hidden: Vec<Tool>, catalog: &[Tool], known: &Known) -> Self {
        Self {
            blank_sections: known.toolbox.sections_of(&hidden, catalog),
            way_back: Some(way_back::description(&hidden)),
            hidden,
            ..Self::default()
        }
    }

    pub(super) fn on_start(&mut self, start: &Start, known: &Known) -> Option<Effect> {
        let catalog = match &start.catalog {
            // A host that cannot list its tools can still hide those that the logs have shown.
            Some(listed) if listed.is_empty() || start.features.lacks(Feature::ToolList) => {
                known.catalog()
            }
            listed => listed.clone().unwrap_or_default(),
        };
        let is_planned = self.first_catalog.is_some() || self.is_in_use || self.way_back.is_some();
        let has_own_plan = !start.is_subagent && start.parent.is_none();
        let may_plan = match start.kind {
            StartKind::Fresh => has_own_plan && !is_planned,
            StartKind::PresetChanged | StartKind::FirstPrompt => has_own_plan,
            StartKind::Resumed { .. } | StartKind::Forked { .. } => false,
        };
        if let Some(offered) = &start.offered {
            self.follow_last_request(&catalog, offered, known);
        } else if may_plan {
            return self.plan(start, &catalog, known);
        }
        let mut hiding = self.as_hiding()?;
        // On a resume, a tool's server may only be down for the moment.
        if start.catalog.is_some() && start.offered.is_none() {
            hiding
                .tools
                .retain(|name| catalog.iter().any(|tool| tool.name == *name));
        }
        if self.is_rebuilt && start.offered.is_some() {
            hiding.sections = None;
        }
        Some(Effect::KeepHidden(hiding))
    }

    fn plan(&mut self, start: &Start, catalog: &[Tool], known: &Known) -> Option<Effect> {
        let first_catalog = match start.kind {
            StartKind::PresetChanged => self.first_catalog.take().unwrap_or_default(),
            StartKind::FirstPrompt => self.first_catalog.take().unwrap_or(names(catalog)),
            _ => names(catalog),
        };
        // The person chose a preset for the tools that it brings.
        let mut candidates = catalog.to_vec();
        candidates.retain(|tool| first_catalog.contains(&tool.name));
        let hidden = known.tools_to_hide(&candidates);
        *self = Self {
            first_catalog: Some(first_catalog),
            ..Self::default()
        };
        if start.features.lacks(Feature::ToolHiding) || start.features.lacks(Feature::ToolAdding) {
            self.left_shown = names(&hidden);
            return None;
        }
        if hidden.is_empty() {
            return None;
        }
        let first_catalog = self.first_catalog.clone();
        Some(Effect::HideTools(Self {
            first_catalog,
            ..Self::hiding(hidden, catalog, known)
        }))
    }

    /// What the last request offered wins over what is stored, or the history's cache would be lost.
    fn follow_last_request(&mut self, catalog: &[Tool], offered: &[String], known: &Known) {
        let mut absent = catalog.to_vec();
        absent.retain(|tool| !offered.contains(&tool.name));
        if !offered.iter().any(|name| name == WAY_BACK) {
            *self = Self::default();
        } else if self.way_back.is_none() {
            *self = Self {
                is_rebuilt: true,
                ..Self::hiding(absent, catalog, known)
            };
        } else {
            // A tool that `te` never hid was installed since, and the user wants it.
            absent.retain(|tool| self.restored.contains(&tool.name));
            self.restored
                .retain(|name| absent.iter().all(|tool| tool.name != *name));
            let shown = self
                .hidden
                .extract_if(.., |tool| offered.contains(&tool.name));
            self.restored.extend(shown.map(|tool| tool.name));
            self.hidden.extend(absent);
        }
        self.is_in_use |= self.is_rebuilt;
    }

    pub fn as_hiding(&self) -> Option<Hiding> {
        Some(Hiding {
            way_back: self.way_back.clone()?,
            tools: names(&self.hidden),
            sections: Some(self.blank_sections.clone()),
        })
    }

    /// The prompt is searched for hidden tools, and never stored.
    pub(super) fn on_prompt(
        &mut self,
        origin: Origin,
        text: &str,
        known: &Known,
    ) -> Option<Effect> {
        let mut wanted = if self.is_in_use {
            way_back::named_in_follow_up(&self.hidden, text)
        } else {
            way_back::named_in(&self.hidden, text)
        };
        self.is_in_use = true;
        self.first_catalog = None;
        if origin == Origin::Goal {
            wanted.extend(way_back::asked_for(
                &self.hidden,
                known.toolbox.goal_family(),
            ));
        }
        wanted.sort();
        wanted.dedup();
        (!wanted.is_empty()).then(|| self.show(wanted, None))
    }

    pub(super) fn on_call(&mut self, call: &Call, known: &Known) -> Option<Effect> {
        let hidden = self.hidden.iter().map(|tool| tool.name.as_str());
        let called: Vec<&str> = hidden
            .filter(|name| known.toolbox.failed_for_want_of(call, name))
            .collect();
        if called.is_empty() {
            return None;
        }
        let wanted = way_back::named_in(&self.hidden, &called.join(" "));
        let answer = way_back::answer(&wanted, &[]);
        Some(self.show(wanted, Some(answer)))
    }

    pub(super) fn on_wanted(&mut self, group: &str, hidden: &[Tool]) -> Effect {
        let wanted = way_back::asked_for(hidden, group);
        let answer = way_back::answer(&wanted, hidden);
        self.show(wanted, Some(answer))
    }

    fn show(&mut self, names: Vec<String>, answer: Option<String>) -> Effect {
        self.hidden.retain(|tool| !names.contains(&tool.name));
        self.restored.extend(names.iter().cloned());
        Effect::ShowTools { names, answer }
    }
}
