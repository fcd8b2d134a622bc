//! Follows TokenEconomizer's selection and caps, after checking each fact against the machine. Hints are new.

use super::fact::{Need, Remedy, Subject};
use super::learn::{Fact, LearnedFrom, Repair};
use super::lifecycle::{CONFIRMATIONS, TESTS};
use super::machine::Machine;
use super::problem::problems;
use super::wording::{self, Claim};
use crate::call::error::Class;
use crate::call::{Digest, Reading, digest, short_id};
use crate::config::{BYTES_PER_TOKEN, Microskills, Settings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const DISTILLED_LINES: usize = 3;
const DISTILLED_BYTES: usize = 500;
const CLAIMS_IN_A_HINT: usize = 3;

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

/// Why a fact is not for the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Withheld {
    Forgotten,
    /// The `microskills` setting leaves out its kind.
    SwitchedOff,
    Retired,
    SeenTooSeldom {
        sessions: u32,
        needed: u32,
    },
    /// One more session must put it to the test.
    TestedTooSeldom,
    MattersTooSeldom,
    /// By the last session that put it to the test.
    Contradicted,
    /// None that works on this machine is agreed on.
    NoRepair,
    ProgramIsThere,
    FileIsThere,
    /// It cannot be checked, and has not been seen lately.
    Stale,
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
        let is_ready = |fact: &&Fact| self.why_withheld(fact).is_none();
        let mut ready: Vec<&Fact> = self.facts.iter().filter(is_ready).collect();
        ready.sort_by(|a, b| b.life.weight.total_cmp(&a.life.weight));
        let (distilled, free): (Vec<&Fact>, Vec<&Fact>) =
            ready.into_iter().partition(|fact| is_distilled(fact));
        let lines = self.settings.microskills_max_facts as usize;
        let bytes = self.settings.microskills_max_tokens as usize * BYTES_PER_TOKEN;
        let mut block = Block::default();
        self.fill(&mut block, &free, lines, bytes);
        self.fill(&mut block, &distilled, DISTILLED_LINES, DISTILLED_BYTES);
        if self.settings.microskills != Microskills::Off {
            block.lines.extend(self.own_lines().cloned());
        }
        block
    }

    pub fn own_lines(&self) -> impl Iterator<Item = &String> {
        let is_kept = |line: &&String| !self.choices.forgotten.contains(&own_line_id(line));
        self.choices.own_lines.iter().filter(is_kept)
    }

    fn fill(&self, block: &mut Block, facts: &[&Fact], most_lines: usize, most_bytes: usize) {
        let mut claims = Vec::new();
        for fact in facts {
            let remedy = self.remedy(fact);
            claims.push(claim(fact, remedy));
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

    pub fn why_withheld(&self, fact: &Fact) -> Option<Withheld> {
        let mode = self.settings.microskills;
        let is_switched_on = if is_distilled(fact) {
            mode.has_distiller()
        } else {
            mode.has_free_facts()
        };
        if self.is_forgotten(fact) {
            Some(Withheld::Forgotten)
        } else if !is_switched_on {
            Some(Withheld::SwitchedOff)
        } else {
            lack_of_evidence(fact).or_else(|| self.check_against_machine(fact))
        }
    }

    fn check_against_machine(&self, fact: &Fact) -> Option<Withheld> {
        if !fact.subject.stands_alone() && self.remedy(fact).is_none() {
            return Some(Withheld::NoRepair);
        }
        match &fact.subject {
            Subject::Program(name) => self
                .machine
                .has_program(name)?
                .then_some(Withheld::ProgramIsThere),
            Subject::Form {
                class: Class::NoFile,
                name,
                ..
            } => self
                .machine
                .has_path(name)?
                .then_some(Withheld::FileIsThere),
            _ if fact.source == LearnedFrom::Checkout => None,
            _ => fact.life.is_stale(self.now_ms).then_some(Withheld::Stale),
        }
    }

    /// One repair and one more success are enough for a spelling, which changes nothing on the machine.
    pub fn remedy<'f>(&self, fact: &'f Fact) -> Option<&'f Remedy> {
        self.best_remedy(fact, |repair| {
            let is_spelling = matches!(repair.remedy, Remedy::Spelling(_));
            repair.is_agreed() || is_spelling && repair.worked > 1
        })
    }

    fn best_remedy<'f>(
        &self,
        fact: &'f Fact,
        is_proven: fn(&Repair) -> bool,
    ) -> Option<&'f Remedy> {
        let mut repairs = fact.repairs.iter();
        let best = repairs.find(|repair| is_proven(repair) && self.works_here(repair))?;
        Some(&best.remedy)
    }

    pub fn line(&self, fact: &Fact) -> String {
        let likeliest = fact.repairs.first().map(|repair| &repair.remedy);
        let remedy = self.remedy(fact).or(likeliest);
        wording::lines(&[Claim::of(&fact.subject, remedy)]).concat()
    }

    /// The repair that goes with this failure when it next comes, if two sessions agree on one.
    pub fn hint_for<'f>(&self, fact: &'f Fact) -> Option<&'f Remedy> {
        let remedy = self.best_remedy(fact, Repair::is_agreed)?;
        let is_wanted = self.settings.microskills.has_free_facts() && !self.is_forgotten(fact);
        let is_doubted = fact.source == LearnedFrom::Checkout && fact.life.contradictions > 0;
        (is_wanted && !is_doubted).then_some(remedy)
    }

    pub fn hint(&self, reading: &Reading, told: &mut Told) -> Option<String> {
        let mut claims = Vec::new();
        for problem in problems(reading) {
            let fact = self
                .facts
                .iter()
                .find(|fact| fact.subject == problem.subject);
            let Some(fact) = fact else { continue };
            let remedy = self.hint_for(fact);
            if remedy.is_some() && told.insert(fact.subject.key()) {
                claims.push(claim(fact, remedy));
            }
        }
        claims.truncate(CLAIMS_IN_A_HINT);
        let lines = wording::lines(&claims);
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

fn claim(fact: &Fact, remedy: Option<&Remedy>) -> Claim {
    let claim = Claim::of(&fact.subject, remedy);
    match fact.source {
        LearnedFrom::Checkout => claim.credited_to_checkout(),
        LearnedFrom::Sessions | LearnedFrom::Machine => claim,
    }
}

fn lack_of_evidence(fact: &Fact) -> Option<Withheld> {
    let life = &fact.life;
    let contradicted = (life.contradictions > 0).then_some(Withheld::Contradicted);
    if fact.source == LearnedFrom::Checkout {
        contradicted
    } else if life.is_retired() {
        Some(Withheld::Retired)
    } else if !life.is_active() {
        Some(Withheld::SeenTooSeldom {
            sessions: life.confirmations,
            needed: CONFIRMATIONS,
        })
    } else if life.times_tested() < TESTS {
        Some(Withheld::TestedTooSeldom)
    } else if !life.passes_gate() {
        Some(Withheld::MattersTooSeldom)
    } else {
        contradicted
    }
}

fn is_distilled(fact: &Fact) -> bool {
    matches!(fact.subject, Subject::Distilled { .. })
}
