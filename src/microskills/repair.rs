//! Follows TokenEconomizer's pairing of a failure with its repair, but gives credit only when nothing else can take it.

use super::fact::{Form, Remedy, Subject};
use super::flags::flags;
use super::form;
use super::setback::{Setback, labels, reshaped};
use crate::call::run::Run;
use crate::call::trouble::Class;
use crate::call::vocabulary::{Ecosystem, Intent};
use crate::call::{Digest, Reading, digest, safe};
use serde::{Deserialize, Serialize};

const MAX_ARGUMENTS: usize = 24;

/// A failure that is waiting for its repair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Open {
    pub subject: Subject,
    pub scope: Digest,
    tool: Digest,
    /// The form that failed, which is no repair of itself.
    typed: Digest,
    /// How its first program was reached.
    launch: Digest,
    variables: Digest,
    /// Set when the test runner itself could not start, so that another of its ecosystem will do.
    runner_of: Option<Ecosystem>,
    work: Digest,
    /// Set when its whole form failed: only the same task can repair that.
    task: Option<Digest>,
    arguments: Vec<Digest>,
    /// What its labels would be in the other shape.
    labels: Vec<Digest>,
    pub edited: bool,
    pub installs: u32,
    /// The install that gets the credit if the command now gets past the error.
    pub install: Option<Remedy>,
}

impl Open {
    pub fn of(reading: &Reading, setback: &Setback) -> Self {
        let run = setback.run;
        let (typed, is_whole) = match &setback.subject {
            Subject::Form { form, class, .. } => (
                Some(form.clone()),
                run.intent.is_check() || *class == Class::NoProject,
            ),
            _ => (
                form::through(reading, run, setback.layer).map(|form| form.text),
                false,
            ),
        };
        Self {
            subject: setback.subject.clone(),
            scope: setback.scope(),
            tool: digest([&run.layers[setback.layer].tool]),
            typed: digest(typed),
            launch: launch(run),
            variables: variables(run),
            runner_of: setback
                .is_the_test_runner()
                .then_some(run.ecosystem)
                .filter(|of| *of != Ecosystem::Any),
            work: run.work(),
            task: is_whole.then(|| run.task()),
            arguments: run
                .arguments
                .iter()
                .take(MAX_ARGUMENTS)
                .map(|word| digest([&word.text]))
                .collect(),
            labels: labels(run)
                .take(MAX_ARGUMENTS)
                .filter_map(reshaped)
                .map(|(_, label)| digest([label]))
                .collect(),
            edited: false,
            installs: 0,
            install: None,
        }
    }

    /// What a run that worked shows about this failure.
    pub fn repaired_by(&self, reading: &Reading, run: &Run) -> Option<Remedy> {
        let overrides = run.is_privileged()
            || run.has_argument(|text| text.starts_with('-') && safe::overrides_safeguard(text));
        if self.edited
            || self.installs > 0
            || overrides
            || run.inert
            || variables(run) != self.variables
        {
            return None;
        }
        let has_form =
            |form: &str| form::whole(reading, run).is_some_and(|whole| whole.text == form);
        match &self.subject {
            Subject::Program(_) | Subject::Module { .. } | Subject::Form { .. } => self
                .spelling(reading, run)
                .filter(|form| digest([&form.text]) != self.typed)
                .map(Remedy::Spelling),
            Subject::Label { form, .. } if has_form(form) => {
                let relabelled = run
                    .operands()
                    .any(|word| self.labels.contains(&digest([&word.text])));
                relabelled.then(|| Remedy::Relabel { form: form.clone() })
            }
            Subject::Usage { form, .. } if has_form(form) => Some(Remedy::Flag {
                form: form.clone(),
                flag: self.added_flag(run)?,
            }),
            _ => None,
        }
    }

    fn spelling(&self, reading: &Reading, run: &Run) -> Option<Form> {
        let is_other_runner = run.intent == Intent::Test
            && self.runner_of == Some(run.ecosystem)
            && reading.tests_ran;
        let Some(layer) = run
            .layers
            .iter()
            .position(|layer| digest([&layer.tool]) == self.tool)
        else {
            return form::whole(reading, run).filter(|_| is_other_runner);
        };
        match (&self.subject, self.task) {
            // Other code, or the same from another folder, may simply not need what was missing.
            (
                Subject::Form {
                    class: Class::NoModule | Class::NoProgram,
                    ..
                },
                _,
            ) if run.work() != self.work => None,
            (_, Some(task)) => {
                form::whole(reading, run).filter(|_| is_other_runner || task == run.task())
            }
            // Only a program's absence has nothing to do with the variables that it was given.
            (subject, None) => form::through(reading, run, layer)
                .filter(|_| run.variables.is_empty() || matches!(subject, Subject::Program(_))),
        }
    }

    /// The one flag that this run has and the failed one lacked, all else being kept.
    fn added_flag(&self, run: &Run) -> Option<String> {
        let has = |wanted: &Digest| {
            run.arguments
                .iter()
                .any(|word| digest([&word.text]) == *wanted)
        };
        let is_new = |text: &&str| !self.arguments.contains(&digest([text]));
        let added = run
            .arguments
            .iter()
            .map(|word| word.text.as_str())
            .filter(is_new)
            .collect::<Vec<_>>()
            .join(" ");
        flags(run).find(|flag| *flag == added && self.arguments.iter().all(has))
    }

    /// Whether this run does again what failed, so that getting past the error proves an install.
    pub fn is_retried_by(&self, run: &Run) -> bool {
        let is_same = match self.subject {
            Subject::Dependency { .. } => run.work() == self.work,
            _ => run
                .layers
                .iter()
                .any(|layer| digest([&layer.tool]) == self.tool),
        };
        is_same && launch(run) == self.launch
    }

    pub fn awaits_install(&self) -> bool {
        matches!(
            self.subject,
            Subject::Program(_) | Subject::Module { .. } | Subject::Dependency { .. }
        )
    }
}

fn launch(run: &Run) -> Digest {
    digest([&run.layers[0].typed, &format!("{:?}", run.activation)])
}

fn variables(run: &Run) -> Digest {
    digest(
        run.variables
            .iter()
            .flat_map(|(name, value)| [name, &value.text]),
    )
}
