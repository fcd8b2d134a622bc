//! Follows TokenEconomizer's selection and caps, after checking each fact against the machine. Hints are new.

use super::fact::{Need, Remedy, Subject};
use super::learn::{Fact, Repair};
use super::lifecycle::{CONFIRMATIONS, EXERCISES};
use super::setback::setbacks;
use super::wording::{self, Claim};
use crate::call::trouble::Class;
use crate::call::{Digest, Reading, digest, short_id};
use crate::config::{BYTES_PER_TOKEN, Microskills, Settings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const DISTILLED_LINES: usize = 3;
const DISTILLED_BYTES: usize = 500;

/// Each answer is `None` when there is no machine to ask, as in a replay.
pub trait Machine {
    fn has_program(&self, name: &str) -> Option<bool>;
    fn has_path(&self, path: &str) -> Option<bool>;
}

/// The user's decisions about facts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub forgotten: BTreeSet<String>,
    pub own_lines: Vec<String>,
}

pub fn own_line_id(line: &str) -> String {
    short_id(digest(["own", line]))
}

/// The subjects whose remedy a running session has been given.
pub type Told = BTreeSet<Digest>;

#[derive(Default)]
pub struct Block {
    pub lines: Vec<String>,
    pub shown: BTreeSet<Digest>,
    pub told: Told,
}

impl Block {
    pub fn text(&self) -> String {
        wording::block(&self.lines)
    }
}

pub struct Teacher<'a> {
    pub facts: &'a [Fact],
    pub choices: &'a Choices,
    pub settings: &'a Settings,
    pub machine: &'a dyn Machine,
    pub now_ms: i64,
}

impl Teacher<'_> {
    pub fn block(&self) -> Block {
        let mut ready: Vec<&Fact> = self
            .facts
            .iter()
            .filter(|fact| self.objection(fact).is_none())
            .collect();
        ready.sort_by(|a, b| b.life.weight.total_cmp(&a.life.weight));
        let (distilled, free): (Vec<&Fact>, Vec<&Fact>) =
            ready.into_iter().partition(|fact| is_distilled(fact));
        let mut block = Block::default();
        let bytes = self.settings.microskills_max_tokens as usize * BYTES_PER_TOKEN;
        self.fill(
            &mut block,
            &free,
            self.settings.microskills_max_facts as usize,
            bytes,
        );
        self.fill(&mut block, &distilled, DISTILLED_LINES, DISTILLED_BYTES);
        if self.settings.microskills != Microskills::Off {
            let kept = self
                .choices
                .own_lines
                .iter()
                .filter(|line| !self.choices.forgotten.contains(&own_line_id(line)));
            block.lines.extend(kept.cloned());
        }
        block
    }

    fn fill(&self, block: &mut Block, facts: &[&Fact], most_lines: usize, most_bytes: usize) {
        let mut claims = Vec::new();
        for fact in facts {
            let remedy = self.remedy(fact);
            claims.push(Claim::of(&fact.subject, remedy));
            let lines = wording::lines(&claims);
            if lines.len() > most_lines || wording::block(&lines).len() > most_bytes {
                claims.pop();
            } else {
                block.shown.insert(fact.subject.key());
                block.told.extend(remedy.map(|_| fact.subject.key()));
            }
        }
        block.lines.extend(wording::lines(&claims));
    }

    /// Why a fact is not for the block, if it is not.
    pub fn objection(&self, fact: &Fact) -> Option<String> {
        let life = &fact.life;
        let mode = self.settings.microskills;
        let reason = if self.is_forgotten(fact) {
            "you forgot it"
        } else if !if is_distilled(fact) {
            mode.has_distiller()
        } else {
            mode.has_free_facts()
        } {
            "the microskills setting leaves it out"
        } else if life.state() == "retired" {
            "later sessions contradicted it"
        } else if !life.is_active() {
            return Some(format!(
                "seen in {} of the {CONFIRMATIONS} sessions it needs",
                life.confirmations
            ));
        } else if life.fired.len() < EXERCISES {
            "one more session must put it to the test"
        } else if !life.passes_gate() {
            "it comes up too rarely"
        } else if life.doubts > 0 {
            "the last session to test it contradicted it"
        } else if !fact.subject.stands_alone() && self.remedy(fact).is_none() {
            "no repair that works on this machine is agreed on"
        } else {
            match &fact.subject {
                Subject::Program(name) if self.machine.has_program(name) == Some(true) => {
                    "the program is on PATH now"
                }
                Subject::Form {
                    class: Class::NoFile,
                    name,
                    ..
                } if self.machine.has_path(name) == Some(true) => "the file is there now",
                Subject::Program(_)
                | Subject::Form {
                    class: Class::NoFile,
                    ..
                } => return None,
                _ if life.is_stale(self.now_ms) => {
                    "it cannot be checked and has not been seen lately"
                }
                _ => return None,
            }
        };
        Some(reason.to_owned())
    }

    /// One repair and one more success are enough for a spelling, which changes nothing on the machine.
    pub fn remedy<'f>(&self, fact: &'f Fact) -> Option<&'f Remedy> {
        let is_agreed = |repair: &Repair| {
            repair.repaired > 1 || repair.worked > 1 && matches!(repair.remedy, Remedy::Spelling(_))
        };
        fact.repairs
            .iter()
            .find(|repair| is_agreed(repair) && self.works_here(repair))
            .map(|repair| &repair.remedy)
    }

    pub fn line(&self, fact: &Fact) -> String {
        let remedy = self
            .remedy(fact)
            .or(fact.repairs.first().map(|repair| &repair.remedy));
        wording::lines(&[Claim::of(&fact.subject, remedy)]).concat()
    }

    /// The repair that goes with this failure when it next comes, if two sessions agree on one.
    pub fn hint_for<'f>(&self, fact: &'f Fact) -> Option<&'f Remedy> {
        let repair = fact
            .repairs
            .iter()
            .find(|repair| repair.repaired > 1 && self.works_here(repair))?;
        (self.settings.microskills.has_free_facts() && !self.is_forgotten(fact))
            .then_some(&repair.remedy)
    }

    pub fn hint(&self, reading: &Reading, told: &mut Told) -> Option<String> {
        let mut claims = Vec::new();
        for setback in setbacks(reading) {
            let Some(fact) = self
                .facts
                .iter()
                .find(|fact| fact.subject == setback.subject)
            else {
                continue;
            };
            if let Some(remedy) = self
                .hint_for(fact)
                .filter(|_| told.insert(fact.subject.key()))
            {
                claims.push(Claim::of(&fact.subject, Some(remedy)));
            }
        }
        let lines = wording::lines(&claims[..claims.len().min(3)]);
        (!lines.is_empty()).then(|| wording::hint(&lines.join(" ")))
    }

    fn is_forgotten(&self, fact: &Fact) -> bool {
        !self.choices.forgotten.is_empty() && self.choices.forgotten.contains(&fact.subject.id())
    }

    fn works_here(&self, repair: &Repair) -> bool {
        repair.remedy.needs().iter().all(|need| match need {
            Need::Program(name) => self.machine.has_program(name) != Some(false),
            Need::Path(path) => self.machine.has_path(path) != Some(false),
            Need::NoPath(path) => self.machine.has_path(path) != Some(true),
        })
    }
}

fn is_distilled(fact: &Fact) -> bool {
    matches!(fact.subject, Subject::Distilled { .. })
}
