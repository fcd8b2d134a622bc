//! Sums spending by the session that drew the arm.

use super::{Arm, Mark, Signs};
use crate::usage::export::without_folder;
use crate::usage::{Cost, Price, Purpose, Slot};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A session with its forks and subagents, or an attempt at a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub arm: Arm,
    pub user: String,
    /// At off-peak prices, so that the hour does not count.
    pub cost: Cost,
    /// With what peak hours added.
    pub billed: Cost,
    pub is_priced: bool,
    pub prompts: u64,
    pub steps: u64,
    pub signs: Signs,
    /// Whether a request had the effort or model that is tried. `None` if none should have.
    pub took_effect: Option<bool>,
}

impl Unit {
    pub fn new(arm: Arm, user: &str) -> Self {
        Self {
            arm,
            user: user.to_owned(),
            cost: Cost::default(),
            billed: Cost::default(),
            is_priced: true,
            prompts: 0,
            steps: 0,
            signs: Signs::default(),
            took_effect: None,
        }
    }

    fn add(&mut self, slot: &Slot, price: Option<Price>) {
        self.prompts += slot.prompts;
        if slot.purpose == Purpose::Agent {
            self.steps += slot.requests;
        }
        match price {
            Some(price) => {
                self.cost += price.off_peak().cost(&slot.tokens);
                self.billed += price.cost(&slot.tokens);
            }
            None => self.is_priced = false,
        }
    }
}

struct Counted {
    unit: Unit,
    /// By top-level session.
    signs: BTreeMap<String, Signs>,
}

/// Each trial's units.
#[derive(Default)]
pub struct Tally(BTreeMap<String, BTreeMap<String, Counted>>);

/// Who spent a slot.
#[derive(Clone, Copy)]
pub struct Spender<'a> {
    pub user: &'a str,
    pub top: &'a str,
    pub is_subagent: bool,
}

impl Tally {
    pub fn add(&mut self, mark: Mark, spender: Spender, slot: &Slot, price: Option<Price>) {
        if slot.purpose.is_estimated() {
            return;
        }
        let trial = mark.id.unwrap_or(mark.name);
        let units = self.0.entry(trial.to_owned()).or_default();
        let counted = units.entry(mark.unit.to_owned()).or_insert(Counted {
            unit: Unit::new(mark.arm, spender.user),
            signs: BTreeMap::new(),
        });
        counted.unit.add(slot, price);
        if mark.arm == Arm::Treatment && slot.purpose == Purpose::Agent {
            let here = took_effect(mark.name, slot, spender.is_subagent);
            counted.unit.took_effect = counted.unit.took_effect.max(here);
        }
        if let Some(signs) = mark.signs {
            // Rows of an earlier export hold an earlier count.
            let known = counted.signs.entry(spender.top.to_owned()).or_default();
            if signs.turns >= known.turns {
                *known = signs;
            }
        }
    }

    /// Their ids, or their names.
    pub fn trials(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn units(&self, trial: &str) -> Vec<Unit> {
        let units = self.0.get(trial).into_iter().flat_map(BTreeMap::values);
        units.map(Counted::with_signs).collect()
    }

    pub fn unit(&self, trial: &str, unit: &str) -> Option<Unit> {
        Some(self.0.get(trial)?.get(unit)?.with_signs())
    }
}

impl Counted {
    fn with_signs(&self) -> Unit {
        let mut unit = self.unit.clone();
        for signs in self.signs.values() {
            unit.signs += *signs;
        }
        unit
    }
}

/// Whether these requests had the effort and model that the trial's name gives for them.
fn took_effect(name: &str, slot: &Slot, is_subagent: bool) -> Option<bool> {
    let effort = match slot.effort.as_deref() {
        Some("off") => Some("none"),
        other => other,
    };
    let has = |word: &str| match (word.split_once('=')?, is_subagent) {
        ((_, "off"), _) => None,
        (("effort", value), false) | (("subagent_effort", value), true) => {
            Some(effort == Some(value))
        }
        (("subagent_model", value), true) => Some(without_folder(&slot.model.name) == value),
        _ => None,
    };
    name.split(' ').filter_map(has).min()
}
