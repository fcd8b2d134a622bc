//! What one session showed about its environment, gathered a call at a time. Bounded, and mostly hashes.

use super::fact::{Remedy, Subject, form_key, tests_key, tool_key};
use super::flags::flags;
use super::install::{Install, package_name};
use super::outcome::{Outcome, outcome};
use super::repair::Open;
use super::setback::{self, Setback, setbacks};
use super::{distiller, form, variables};
use crate::bounded::push_bounded;
use crate::call::run::Run;
use crate::call::trouble::{Class, hosts};
use crate::call::vocabulary::{Intent, look_up};
use crate::call::{Action, Digest, Reading, Status};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MAX_KEYS: usize = 400;
const MAX_FINDINGS: usize = 64;
const MAX_OPEN: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub subject: Subject,
    pub scope: Digest,
    /// The success that would show it to be false.
    pub disproof: Digest,
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Met {
    disproof: Digest,
    pub calls: u32,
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
    pub met: BTreeMap<Digest, Met>,
    /// The scopes that it put to the test.
    pub used: Keys,
    /// Successes that no install explains, and that so disprove a subject.
    pub disproved: Keys,
    /// Remedies that were tried, by how that went.
    pub worked: Keys,
    pub failed: Keys,
    /// Forms and their outcomes, for the distiller.
    pub trail: BTreeSet<String>,
    open: Vec<Open>,
    /// A variable that a tool asked for, as a hash: its name is kept only once it is set.
    wanted: Keys,
    installed: bool,
}

impl Notes {
    pub fn observe(&mut self, reading: &Reading) {
        let is_shell = matches!(reading.call.action, Action::Shell { .. });
        // A command that was not understood may have changed anything.
        if !reading.edited.is_empty() || is_shell && reading.script.runs.is_empty() {
            self.note_edit();
        }
        let is_lost = reading
            .troubles
            .iter()
            .any(|trouble| trouble.class == Class::Lost);
        let teaches = matches!(reading.call.status, Status::Exited(_)) && !is_lost;
        let setbacks = setbacks(reading);
        for (index, run) in reading.script.runs.iter().enumerate() {
            let own: Vec<&Setback> = setbacks
                .iter()
                .filter(|setback| std::ptr::eq(setback.run, run))
                .collect();
            if teaches {
                self.note_run(reading, index, &own);
            }
            match run.intent {
                Intent::Install if !run.inert && own.is_empty() => {
                    self.note_install(reading, index)
                }
                Intent::Uninstall => self.note_uninstall(run),
                Intent::Change => self.note_edit(),
                _ => {}
            }
        }
        if let Some((_, probe)) = setback::probe(reading).filter(|_| setbacks.is_empty()) {
            self.used.add(probe.key());
            self.disprove(probe.key());
        }
    }

    /// Drops what only a later call could have used.
    pub fn close(&mut self) {
        (self.open, self.wanted) = Default::default();
    }

    fn note_run(&mut self, reading: &Reading, index: usize, setbacks: &[&Setback]) {
        let run = &reading.script.runs[index];
        run.layers
            .iter()
            .for_each(|layer| self.used.add(tool_key(&layer.tool)));
        if run.intent == Intent::Test {
            self.used.add(tests_key(run.ecosystem));
        }
        let outcome = outcome(reading, index);
        let worked = setbacks.is_empty() && outcome == Outcome::Worked;
        let got_further = setbacks
            .iter()
            .any(|setback| matches!(setback.subject, Subject::Dependency { .. }));
        for open in std::mem::take(&mut self.open) {
            let recurs = setbacks
                .iter()
                .any(|setback| setback.subject == open.subject);
            let is_past = !recurs && (worked || got_further) && open.is_retried_by(run);
            let remedy = if is_past && open.installs > 0 {
                open.install.clone()
            } else {
                worked.then(|| open.repaired_by(reading, run)).flatten()
            };
            match remedy {
                Some(remedy) => self.find(open.subject, open.scope, Some(remedy)),
                None if recurs => self.failed.0.extend(open.install.iter().map(Remedy::key)),
                None => self.open.push(open),
            }
        }
        setbacks
            .iter()
            .for_each(|setback| self.note_setback(reading, setback));
        if worked {
            self.note_success(reading, run);
        } else if outcome == Outcome::Failed {
            self.note_failed_remedies(reading, run);
        }
        if self.trail.len() < distiller::MAX_TRAIL {
            self.trail
                .extend(distiller::trail_line(reading, index, worked));
        }
    }

    fn note_setback(&mut self, reading: &Reading, setback: &Setback) {
        let (subject, run) = (&setback.subject, setback.run);
        self.used.add(setback.scope());
        if self.met.len() < MAX_KEYS {
            self.met
                .entry(subject.key())
                .or_insert(Met {
                    disproof: subject.disproof(),
                    calls: 0,
                })
                .calls += 1;
        }
        // An install that the error outlived was not its remedy.
        self.findings.retain(|found| {
            found.subject != *subject || !matches!(found.remedy, Some(Remedy::Install { .. }))
        });
        if subject.stands_alone() {
            self.find(subject.clone(), setback.scope(), None);
        }
        match subject {
            Subject::Host(_) | Subject::Probe(_) => return,
            Subject::Variable(name) => {
                variables::retry_keys(name, run)
                    .into_iter()
                    .for_each(|key| self.wanted.add(key));
                let tried = variables::set_by(run)
                    .into_iter()
                    .filter(|(set, _)| set == name);
                return tried.for_each(|(_, remedy)| self.failed.add(remedy.key()));
            }
            Subject::Usage { form, .. } => {
                flags(run).for_each(|flag| {
                    self.failed.add(
                        Remedy::Flag {
                            form: form.clone(),
                            flag,
                        }
                        .key(),
                    )
                });
            }
            Subject::Label { .. } | Subject::Dependency { .. } => {}
            // A missing import says nothing against the spelling: other code may run well with it.
            Subject::Form {
                class: Class::NoModule,
                ..
            } => {}
            _ => {
                let forms = [
                    form::through(reading, run, setback.layer),
                    form::whole(reading, run),
                ];
                forms
                    .iter()
                    .flatten()
                    .for_each(|form| self.failed.add(form_key(&form.text)));
            }
        }
        push_bounded(&mut self.open, Open::of(reading, setback), MAX_OPEN);
    }

    fn note_success(&mut self, reading: &Reading, run: &Run) {
        for (name, remedy) in variables::set_by(run) {
            self.worked.add(remedy.key());
            let [same_work, same_tool] = variables::retry_keys(&name, run);
            let is_in_shell = run.variables.iter().any(|(set, _)| *set == name);
            if self
                .wanted
                .has(if is_in_shell { same_work } else { same_tool })
            {
                let (scope, disproof) = (tool_key(&run.layers[0].tool), variables::bare_key(run));
                let disproof = if is_in_shell { disproof } else { 0 };
                self.add(Finding {
                    subject: Subject::Variable(name),
                    scope,
                    disproof,
                    remedy: Some(remedy),
                });
            }
        }
        if !run.variables.is_empty() || run.intent == Intent::Builtin {
            return;
        }
        let is_bare = run.activation.is_none() && !run.layers[0].typed.contains(['/', '\\']);
        if is_bare {
            self.disprove_unless_installed(Subject::Program(run.layers[0].typed.clone()).key());
        }
        if run.intent.is_passive() && is_bare && look_up(&run.layers[0].typed).is_some() {
            return;
        }
        if run.activation.is_none() && self.disproved.0.len() < MAX_KEYS / 2 {
            self.disproved.add(variables::bare_key(run));
        }
        for (index, layer) in run.layers.iter().enumerate() {
            let Some(form) = form::through(reading, run, index) else {
                continue;
            };
            self.worked.add(form_key(&form.text));
            // A one-liner that runs does not show that the interpreter can import the project.
            let interprets =
                look_up(&layer.tool).is_some_and(|(intent, _)| intent == Intent::Interpret);
            if !interprets || run.intent == Intent::Test {
                self.disprove_unless_installed(form_key(&form.text));
            }
        }
        if run.intent == Intent::Fetch {
            for host in hosts(run).map(|host| Subject::Host(host).key()) {
                self.used.add(host);
                self.disprove(host);
            }
        }
        let Some(form) = form::whole(reading, run)
            .map(|form| form.text)
            .filter(|_| !run.inert)
        else {
            return;
        };
        self.worked.add(form_key(&form));
        flags(run).for_each(|flag| {
            self.worked.add(
                Remedy::Flag {
                    form: form.clone(),
                    flag,
                }
                .key(),
            )
        });
        if run.intent.is_check() {
            self.disprove_unless_installed(form_key(&form));
            setback::label_subjects(run, Some(form))
                .iter()
                .flatten()
                .for_each(|label| self.disprove(label.key()));
        }
        if run.intent == Intent::Test && is_bare && !self.installed {
            self.disproved.add(tests_key(run.ecosystem));
        }
    }

    fn note_failed_remedies(&mut self, reading: &Reading, run: &Run) {
        let Some(form) = form::whole(reading, run).map(|form| form.text) else {
            return;
        };
        flags(run).for_each(|flag| {
            self.failed.add(
                Remedy::Flag {
                    form: form.clone(),
                    flag,
                }
                .key(),
            )
        });
        // A tool with subcommands has shown that it starts, whatever became of this one.
        if run.intent.is_check() && run.subcommand().is_none() {
            self.failed.add(form_key(&form));
        }
    }

    fn note_install(&mut self, reading: &Reading, index: usize) {
        let (install, outcome) = (
            Install::of(reading, &reading.script.runs[index]),
            outcome(reading, index),
        );
        let remedies = install.iter().flat_map(Install::remedies);
        match outcome {
            Outcome::Worked => remedies.for_each(|remedy| self.worked.add(remedy.key())),
            // With several packages, nobody knows which one failed.
            Outcome::Failed
                if install
                    .as_ref()
                    .is_some_and(|install| install.packages.len() > 1) =>
            {
                return;
            }
            Outcome::Failed => return remedies.for_each(|remedy| self.failed.add(remedy.key())),
            Outcome::Unknown => {}
        }
        self.installed = true;
        for mut open in std::mem::take(&mut self.open) {
            let install = install.as_ref().filter(|_| open.awaits_install());
            let named = install
                .and_then(|install| install.naming(&open.subject))
                .cloned();
            let is_only = open.installs == 0 && !open.edited;
            open.installs += 1;
            if named.is_some() && outcome == Outcome::Worked {
                self.find(open.subject, open.scope, named);
            } else {
                open.install = named.or(install
                    .filter(|_| is_only)
                    .map(|install| install.whole.clone()));
                self.open.push(open);
            }
        }
    }

    /// A package that was taken out again was the wrong one.
    fn note_uninstall(&mut self, run: &Run) {
        let is_undone = |found: &Finding| matches!(&found.remedy, Some(Remedy::Install { package: Some(package), .. }) if run.has_argument(|text| text == package_name(package)));
        self.findings.retain(|found| !is_undone(found));
        self.note_edit();
    }

    fn note_edit(&mut self) {
        for open in &mut self.open {
            open.edited = true;
            // The edit may be what removed the need.
            open.install
                .take_if(|install| matches!(install, Remedy::Install { package: None, .. }));
        }
    }

    fn find(&mut self, subject: Subject, scope: Digest, remedy: Option<Remedy>) {
        self.add(Finding {
            disproof: subject.disproof(),
            subject,
            scope,
            remedy,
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
        self.met.retain(|_, met| met.disproof != key);
        self.findings.retain(|found| found.disproof != key);
        self.open.retain(|open| open.subject.disproof() != key);
    }

    fn disprove_unless_installed(&mut self, key: Digest) {
        if !self.installed {
            self.disprove(key);
        }
    }
}
