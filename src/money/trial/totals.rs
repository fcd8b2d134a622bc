//! Sums spending by the session that drew the arm.

use super::{Arm, ArmLabel, Changes, CountsFrom, InPlay, Signs};
use crate::config::Tried;
use crate::money::usage::export::without_folder;
use crate::money::usage::{Cost, Price, Purpose, Slot};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A session with its forks and subagents, or an attempt at a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub arm: Arm,
    pub user: String,
    /// At off-peak prices, so that the hour does not count.
    pub cost: Cost,
    /// With what peak hours added, and the requests that report no usage. A run's budget goes by it.
    pub billed: Cost,
    /// Each answer came with its usage, and has a price.
    pub is_priced: bool,
    pub prompts: u64,
    pub steps: u64,
    pub signs: Signs,
    #[serde(flatten)]
    pub in_play: InPlay,
    /// In a trial of compaction, whether it went past the point where it could be compacted. It counts from there.
    #[serde(default)]
    pub is_long: Option<bool>,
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
            in_play: InPlay::default(),
            is_long: None,
        }
    }

    fn add(&mut self, spent: &Spent) {
        self.billed += spent.billed;
        self.is_priced &= spent.purpose != Purpose::Unreported;
        if spent.purpose.is_estimated() {
            return;
        }
        self.prompts += spent.prompts;
        if spent.purpose == Purpose::Agent {
            self.steps += spent.requests;
        }
        match spent.off_peak {
            Some(cost) => self.cost += cost,
            None => self.is_priced = false,
        }
    }
}

/// What a unit needs of a slot.
struct Spent {
    first_ms: i64,
    purpose: Purpose,
    prompts: u64,
    requests: u64,
    off_peak: Option<Cost>,
    billed: Cost,
}

/// A unit whose slots are still coming in.
struct Gathered {
    /// With nothing spent.
    unit: Unit,
    counts_from: CountsFrom,
    spent: Vec<Spent>,
    /// By top-level session, each with whether it is counted from where the costs are.
    signs: BTreeMap<String, (bool, Signs)>,
}

/// Each trial's units.
#[derive(Default)]
pub struct ArmTotals(BTreeMap<String, BTreeMap<String, Gathered>>);

/// Who spent a slot.
#[derive(Clone, Copy)]
pub struct Spender<'a> {
    pub user: &'a str,
    pub top: &'a str,
    pub is_subagent: bool,
}

impl ArmTotals {
    pub fn add(&mut self, label: ArmLabel, spender: Spender, slot: &Slot, price: Option<Price>) {
        let trial = label.id.unwrap_or(label.name);
        let units = self.0.entry(trial.to_owned()).or_default();
        let gathered = units.entry(label.unit.to_owned()).or_insert(Gathered {
            unit: Unit::new(label.arm, spender.user),
            counts_from: label.counts_from,
            spent: Vec::new(),
            signs: BTreeMap::new(),
        });
        gathered.counts_from = gathered.counts_from.min(label.counts_from);
        gathered.spent.push(Spent {
            first_ms: slot.first_ms(),
            purpose: slot.purpose,
            prompts: slot.prompts,
            requests: slot.requests,
            off_peak: price.map(|price| price.off_peak().cost(&slot.tokens)),
            billed: price
                .map(|price| price.cost(&slot.tokens))
                .unwrap_or_default(),
        });
        let in_play = &mut gathered.unit.in_play;
        let has_acted = label
            .has_acted
            .map(|acted| acted || is_own_call(label.name, slot));
        in_play.has_acted = in_play.has_acted.max(has_acted);
        if slot.purpose == Purpose::Agent {
            let each = took_effect(label.name, slot, spender.is_subagent);
            in_play.took_effect = in_play.took_effect.max(each.iter().copied().min());
            // Where only the model or only the effort could be applied, the arms still differ.
            if gathered.unit.arm == Arm::Treatment && each.contains(&true) && each.contains(&false)
            {
                in_play.has_acted = Some(true);
            }
        }
        if let Some(signs) = label.signs {
            let known = gathered.signs.entry(spender.top.to_owned()).or_default();
            // Rows of an earlier export hold an earlier count, and may be from before the point.
            let order = (label.counts_from != CountsFrom::PointToCome, signs.turns);
            if order >= (known.0, known.1.turns) {
                *known = (order.0, signs);
            }
        }
    }

    /// Their ids, or their names.
    pub fn trials(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn units(&self, trial: &str) -> Vec<Unit> {
        let units = self.0.get(trial).into_iter().flat_map(BTreeMap::values);
        units.map(Gathered::sum).collect()
    }

    pub fn unit(&self, trial: &str, unit: &str) -> Option<Unit> {
        Some(self.0.get(trial)?.get(unit)?.sum())
    }
}

impl Gathered {
    fn sum(&self) -> Unit {
        let from_ms = match self.counts_from {
            CountsFrom::Start => i64::MIN,
            CountsFrom::Point(point_ms) => point_ms,
            CountsFrom::PointToCome => i64::MAX,
        };
        let counted = || self.spent.iter().filter(|it| it.first_ms >= from_ms);
        let mut unit = self.unit.clone();
        counted().for_each(|spent| unit.add(spent));
        for (_, signs) in self.signs.values() {
            unit.signs += *signs;
        }
        if self.counts_from != CountsFrom::Start {
            let steps = counted().filter(|spent| spent.purpose == Purpose::Agent);
            let first = steps.min_by_key(|spent| spent.first_ms);
            unit.is_long = Some(first.is_some());
            // The prompt that was being worked on at the point.
            unit.prompts += u64::from(first.is_some_and(|first| first.prompts == 0));
        }
        unit
    }
}

/// Whether these requests were made by a mechanism that the trial of this name varies.
fn is_own_call(name: &str, slot: &Slot) -> bool {
    let varies = |subject| Changes::named(name).varies(subject);
    match slot.purpose {
        Purpose::Judge | Purpose::Writer => varies(Tried::Judge) || varies(Tried::Guard),
        Purpose::Compaction | Purpose::FailedSummary => varies(Tried::Compaction),
        Purpose::Distiller => varies(Tried::Facts),
        _ => false,
    }
}

/// For each effort and model that the trial's name gives for these requests, whether they had it.
fn took_effect(name: &str, slot: &Slot, is_subagent: bool) -> Vec<bool> {
    let effort = match slot.effort.as_deref() {
        Some("off") => Some("none"),
        other => other,
    };
    let has = |word: &str| match (word.split_once('=')?, is_subagent) {
        ((_, "off"), _) => None,
        (("effort", value), false) | (("subagent_effort", value), true) => {
            Some(effort == Some(value))
        }
        (("model", value), false) | (("subagent_model", value), true) => {
            Some(without_folder(&slot.model.name) == value)
        }
        _ => None,
    };
    name.split(' ').filter_map(has).collect()
}
