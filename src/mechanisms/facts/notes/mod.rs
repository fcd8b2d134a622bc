//! What one session showed about its environment, gathered a call at a time. Bounded, and mostly hashes.

mod clean;
mod failures;
mod hosts;
mod installs;
mod successes;

pub use clean::OldKeys;

use super::fact::{Remedy, Subject, tests_key, tool_key};
use super::keep::Keepable;
use super::machine::Machine;
use super::outcome::{self, Outcome, outcome};
use super::probe::probe;
use super::problem::{Problem, problems};
use super::repair::Unrepaired;
use crate::call::run::Run;
use crate::call::vocabulary::Intent;
use crate::call::{Action, Digest, Reading, Status};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MAX_KEYS: usize = 400;
const MAX_FINDINGS: usize = 64;
const MAX_OUTCOMES: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub subject: Subject,
    pub scope: Digest,
    /// The success that would show it to be false.
    pub disproof: Digest,
    pub remedy: Option<Remedy>,
}

/// The calls that failed on one subject.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct FailedCalls {
    disproof: Digest,
    calls: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys(BTreeSet<Digest>);

impl Keys {
    fn add(&mut self, key: Digest) {
        if self.0.len() < MAX_KEYS {
            self.0.insert(key);
        }
    }

    pub fn has(&self, key: Digest) -> bool {
        self.0.contains(&key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    pub findings: Vec<Finding>,
    /// The subjects that it ran into, by key.
    #[serde(rename = "met")]
    ran_into: BTreeMap<Digest, FailedCalls>,
    /// The scopes that it put to the test.
    pub used: Keys,
    /// Successes that no install explains, and that so disprove a subject.
    pub disproved: Keys,
    /// Remedies that were tried, by how that went.
    pub worked: Keys,
    pub failed: Keys,
    /// Forms and how each ended, for the distiller.
    #[serde(rename = "trail")]
    pub outcomes: BTreeSet<String>,
    /// These hold hashes of whole commands, so they are read from the log again and never stored.
    #[serde(skip)]
    unrepaired: Vec<Unrepaired>,
    /// The variables that a tool asked for, in this turn and in the last. A name is kept only once it is set.
    #[serde(skip)]
    wanted: [Keys; 2],
    installed: bool,
}

impl Notes {
    /// `machine` says which words name a real file or program, and so may be kept.
    pub fn observe(&mut self, reading: &Reading, machine: &dyn Machine) {
        let keep = &Keepable::of(reading, machine);
        let is_shell = matches!(reading.call.action, Action::Shell { .. });
        // A command that was not understood may have changed anything.
        let is_unknown = is_shell && reading.script.runs.is_empty();
        if is_unknown || !reading.edited.is_empty() {
            self.note_edit();
        }
        let teaches =
            matches!(reading.call.status, Status::Exited(_)) && !reading.lost_its_folder();
        let problems = problems(reading);
        for (index, run) in reading.script.runs.iter().enumerate() {
            let is_its_own = |problem: &&Problem| std::ptr::eq(problem.run, run);
            let own: Vec<&Problem> = problems.iter().filter(is_its_own).collect();
            if teaches {
                self.note_run(keep, index, &own);
            }
            match run.intent {
                Intent::Install if !run.inert && own.is_empty() => self.note_install(keep, index),
                Intent::Uninstall => self.note_uninstall(run),
                Intent::Change => self.note_edit(),
                _ => {}
            }
        }
        self.note_urls(reading);
        if let Some(probe) = probe(reading).filter(|_| problems.is_empty()) {
            self.used.add(probe.subject.evidence_key());
            self.disprove_subject(&probe.subject);
        }
    }

    /// A failure waits for its repair until the end of the next turn.
    pub fn start_turn(&mut self) {
        self.unrepaired
            .retain_mut(|failure| !std::mem::replace(&mut failure.is_from_last_turn, true));
        self.wanted = [Keys::default(), std::mem::take(&mut self.wanted[0])];
    }

    /// `reread` are the notes of the last two turns alone.
    pub fn take_up_failures(&mut self, reread: Self) {
        (self.unrepaired, self.wanted) = (reread.unrepaired, reread.wanted);
    }

    /// How many calls failed on the subject with this key.
    pub fn failed_calls(&self, subject: Digest) -> u32 {
        self.ran_into.get(&subject).map_or(0, |failed| failed.calls)
    }

    fn note_run(&mut self, keep: &Keepable, index: usize, problems: &[&Problem]) {
        let reading = keep.reading;
        let run = &reading.script.runs[index];
        for layer in &run.layers {
            self.used.add(tool_key(&layer.tool));
        }
        if run.intent == Intent::Test {
            self.used.add(tests_key(run.ecosystem));
        }
        let outcome = outcome(reading, index);
        let worked = problems.is_empty() && outcome == Outcome::Worked;
        self.note_repairs(keep, run, problems, worked);
        for problem in problems {
            self.note_problem(keep, problem);
        }
        if worked {
            self.note_success(keep, run);
        } else if outcome == Outcome::Failed {
            self.note_failed_remedies(reading, run);
        }
        if self.outcomes.len() < MAX_OUTCOMES {
            let line = outcome::line(reading, index, worked);
            let is_new = |line: &String| !self.outcomes.contains(line);
            self.outcomes
                .extend(line.filter(|line| is_new(line) && keep.outcome_line(line)));
        }
    }

    /// Holds a run against the failures that wait for a repair.
    fn note_repairs(&mut self, keep: &Keepable, run: &Run, problems: &[&Problem], worked: bool) {
        let lacks_dependency =
            |problem: &&Problem| matches!(problem.subject, Subject::Dependency { .. });
        let got_further = worked || problems.iter().any(lacks_dependency);
        for failure in std::mem::take(&mut self.unrepaired) {
            let recurs = problems
                .iter()
                .any(|problem| problem.subject == failure.subject);
            let is_past_error = got_further && !recurs && failure.is_retried_by(run);
            let remedy = if is_past_error && failure.installs > 0 {
                failure.install.clone()
            } else if worked {
                failure.repaired_by(keep, run)
            } else {
                None
            };
            match remedy {
                Some(remedy) => self.note_repair(failure, remedy),
                None if recurs => self
                    .failed
                    .0
                    .extend(failure.install.iter().map(Remedy::evidence_key)),
                None => self.unrepaired.push(failure),
            }
        }
    }

    fn note_edit(&mut self) {
        for failure in &mut self.unrepaired {
            failure.edited = true;
            // The edit may be what removed the need.
            let names_no_package =
                |install: &mut Remedy| matches!(install, Remedy::Install { package: None, .. });
            failure.install.take_if(names_no_package);
        }
    }

    fn note_repair(&mut self, failure: Unrepaired, remedy: Remedy) {
        self.add(Finding {
            subject: failure.subject,
            scope: failure.scope,
            disproof: failure.disproof,
            remedy: Some(remedy),
        });
    }

    fn add(&mut self, finding: Finding) {
        if self.findings.len() < MAX_FINDINGS && !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    /// What failed and then works was never the environment's fault.
    fn disprove(&mut self, key: Digest) {
        self.disproved.add(key);
        self.ran_into.retain(|_, failed| failed.disproof != key);
        self.findings.retain(|found| found.disproof != key);
        self.unrepaired.retain(|failure| failure.disproof != key);
    }

    /// Uncommon names of one length share their evidence key, so within a session the names are compared.
    fn disprove_subject(&mut self, subject: &Subject) {
        self.disproved.add(subject.evidence_key());
        self.ran_into.remove(&subject.key());
        self.findings.retain(|found| found.subject != *subject);
        self.unrepaired
            .retain(|failure| failure.subject != *subject);
    }
}
