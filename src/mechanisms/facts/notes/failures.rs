//! What a run that failed shows.

use super::{FailedCalls, Finding, MAX_KEYS, Notes};
use crate::bounded::push_bounded;
use crate::call::error::Class;
use crate::call::run::Run;
use crate::call::{Digest, Reading};
use crate::mechanisms::facts::fact::{Remedy, Subject, form_key};
use crate::mechanisms::facts::keep::Keepable;
use crate::mechanisms::facts::problem::Problem;
use crate::mechanisms::facts::repair::Unrepaired;
use crate::mechanisms::facts::{flags, form, git, search_path, variables};

const MAX_UNREPAIRED: usize = 16;

impl Notes {
    pub(super) fn note_problem(&mut self, keep: &Keepable, problem: &Problem) {
        let reading = keep.reading;
        let Problem { subject, run, .. } = problem;
        self.used.add(problem.scope());
        // An install that the error outlived was not its remedy.
        let is_install = |found: &Finding| matches!(found.remedy, Some(Remedy::Install { .. }));
        self.findings
            .retain(|found| found.subject != *subject || !is_install(found));
        let may_be_kept = keep.subject(subject);
        // What a program took for a variable may be part of a password. Setting it shows that it is none.
        let is_in_doubt = matches!(subject, Subject::Variable(name) if !keep.known.word(name));
        if may_be_kept && !is_in_doubt {
            self.count_failed_call(subject, problem.disproof());
        }
        if may_be_kept && subject.stands_alone() {
            self.add(Finding {
                subject: subject.clone(),
                scope: problem.scope(),
                disproof: problem.disproof(),
                remedy: None,
            });
        }
        match subject {
            Subject::Host(_) | Subject::Probe(_) => return,
            Subject::Variable(name) => return self.note_wanted_variable(name, run, keep),
            Subject::Usage { .. } if git::is_subject(subject) => {
                if let Some(tried) = git::remedy(run) {
                    self.failed.add(tried.evidence_key());
                }
            }
            Subject::Usage { form, .. } => self.note_failed_flags(run, form),
            Subject::Label { .. } | Subject::Dependency { .. } => {}
            // A missing import says nothing against the spelling, as other code may run well with it.
            // A search path is there to cure just that.
            Subject::Form {
                class: Class::NoModule,
                ..
            } if search_path::of(run).is_none() => {}
            _ => self.note_failed_spelling(reading, problem),
        }
        if may_be_kept {
            let failure = Unrepaired::of(reading, problem);
            push_bounded(&mut self.unrepaired, failure, MAX_UNREPAIRED);
        }
    }

    /// The run failed before it got to the code, with no error that is known.
    pub(super) fn note_failed_remedies(&mut self, reading: &Reading, run: &Run) {
        let Some(form) = form::whole(reading, run) else {
            return;
        };
        self.note_failed_flags(run, &form.text);
        // A tool with subcommands has shown that it starts, whatever became of this one.
        if run.intent.is_check() && run.subcommand().is_none() {
            self.failed.add(form_key(&form.text));
        }
    }

    pub(super) fn count_failed_call(&mut self, subject: &Subject, disproof: Digest) {
        if self.ran_into.len() < MAX_KEYS {
            let none_yet = FailedCalls { disproof, calls: 0 };
            self.ran_into.entry(subject.key()).or_insert(none_yet).calls += 1;
        }
    }

    fn note_wanted_variable(&mut self, name: &str, run: &Run, keep: &Keepable) {
        self.wanted[0].add(variables::same_work_key(name, run));
        self.wanted[0].add(variables::same_tool_key(name, run));
        for tried in variables::set_by(run).filter(|setting| setting.name == name) {
            self.failed.add(tried.remedy(keep).evidence_key());
        }
    }

    fn note_failed_flags(&mut self, run: &Run, form: &str) {
        for remedy in flags::remedies(run, form) {
            self.failed.add(remedy.evidence_key());
        }
    }

    fn note_failed_spelling(&mut self, reading: &Reading, problem: &Problem) {
        let part = form::through(reading, problem.run, problem.layer);
        let whole = form::whole(reading, problem.run);
        for form in part.iter().chain(&whole) {
            self.failed.add(form_key(&form.text));
        }
    }
}
