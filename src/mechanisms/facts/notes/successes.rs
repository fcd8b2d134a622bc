//! What a run that worked shows: which remedies work, and which subjects are false.

use super::{Finding, MAX_KEYS, Notes};
use crate::call::run::Run;
use crate::call::vocabulary::{Intent, look_up};
use crate::call::{Digest, Reading};
use crate::mechanisms::facts::fact::{Subject, form_key, tests_key, tool_key, unaided_key};
use crate::mechanisms::facts::keep::Keepable;
use crate::mechanisms::facts::{flags, form, git, labels, search_path, variables};

impl Notes {
    pub(super) fn note_success(&mut self, keep: &Keepable, run: &Run) {
        let reading = keep.reading;
        self.note_working_variables(keep, run);
        self.note_download(run);
        if let Some(remedy) = git::remedy(run) {
            self.worked.add(remedy.evidence_key());
        }
        let has_variables = search_path::other_variables(run).next().is_some();
        if has_variables || run.intent == Intent::Builtin {
            return;
        }
        let program = &run.layers[0].typed;
        if run.is_bare() && !self.installed {
            self.disprove_subject(&Subject::Program(program.clone()));
        }
        let only_looks = run.intent.is_passive() && run.is_bare() && look_up(program).is_some();
        if only_looks {
            return;
        }
        let has_room = self.disproved.0.len() < MAX_KEYS / 2;
        let is_unaided = run.activation.is_none() && run.variables.is_empty();
        if is_unaided && has_room {
            self.disproved.add(variables::bare_key(run));
            if run.intent.is_check() || run.intent == Intent::Install {
                self.disprove_unless_installed(unaided_key(run));
            }
        }
        self.note_working_layers(reading, run);
        if let Some(form) = form::whole(reading, run).filter(|_| !run.inert) {
            self.note_working_form(run, &form.text);
        }
    }

    fn note_working_variables(&mut self, keep: &Keepable, run: &Run) {
        for setting in variables::set_by(run) {
            let remedy = setting.remedy(keep);
            self.worked.add(remedy.evidence_key());
            let is_in_shell = run.sets(setting.name);
            let retried = if is_in_shell {
                variables::same_work_key(setting.name, run)
            } else {
                variables::same_tool_key(setting.name, run)
            };
            if self.wanted.iter().any(|wanted| wanted.has(retried)) {
                let subject = Subject::Variable(setting.name.to_owned());
                if self.failed_calls(subject.key()) == 0 {
                    self.count_failed_call(&subject, subject.disproof());
                }
                self.add(Finding {
                    subject,
                    scope: tool_key(&run.layers[0].tool),
                    disproof: if is_in_shell {
                        variables::bare_key(run)
                    } else {
                        0
                    },
                    remedy: Some(remedy),
                });
            }
        }
    }

    fn note_working_layers(&mut self, reading: &Reading, run: &Run) {
        for (index, layer) in run.layers.iter().enumerate() {
            let Some(form) = form::through(reading, run, index) else {
                continue;
            };
            self.worked.add(form_key(&form.text));
            // A one-liner that runs does not show that the interpreter can import the project.
            if !layer.is_interpreter() || run.intent == Intent::Test {
                self.disprove_unless_installed(form_key(&form.text));
            }
        }
    }

    fn note_working_form(&mut self, run: &Run, form: &str) {
        self.worked.add(form_key(form));
        for remedy in flags::remedies(run, form) {
            self.worked.add(remedy.evidence_key());
        }
        if run.intent.is_check() {
            self.disprove_unless_installed(form_key(form));
            for label in labels::subjects(run, form) {
                self.disprove_subject(&label);
            }
        }
        let tests_ran_unaided = run.intent == Intent::Test
            && run.is_bare()
            && run.variables.is_empty()
            && !self.installed;
        if tests_ran_unaided {
            self.disproved.add(tests_key(run.ecosystem));
        }
    }

    fn disprove_unless_installed(&mut self, key: Digest) {
        if !self.installed {
            self.disprove(key);
        }
    }
}
