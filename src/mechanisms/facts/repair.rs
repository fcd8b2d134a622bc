//! Follows TokenEconomizer's pairing of a failure with its repair, but gives credit only when nothing else can take it.

use super::fact::{Form, Remedy, Subject};
use super::flags::flags;
use super::keep::Keepable;
use super::labels::{labels, reshaped};
use super::problem::Problem;
use super::{form, git, search_path, typing};
use crate::call::error::Class;
use crate::call::run::{Activation, Run};
use crate::call::vocabulary::{Ecosystem, Intent};
use crate::call::{Digest, Reading, digest, safe};

const MAX_ARGUMENTS: usize = 24;

/// A failure that is waiting for its repair.
#[derive(Clone, Debug, PartialEq)]
pub struct Unrepaired {
    pub subject: Subject,
    pub scope: Digest,
    pub disproof: Digest,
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
    /// For a usage error: what it was given, and the other words that the error came with.
    arguments: Vec<Digest>,
    suggested: Vec<Digest>,
    /// What its labels would be in the other shape.
    labels: Vec<Digest>,
    pub is_from_last_turn: bool,
    pub edited: bool,
    pub installs: u32,
    /// The install that gets the credit if the command now gets past the error.
    pub install: Option<Remedy>,
}

impl Unrepaired {
    pub fn of(reading: &Reading, problem: &Problem) -> Self {
        let run = problem.run;
        let typed = match &problem.subject {
            Subject::Form { form, .. } => Some(form.clone()),
            _ => form::through(reading, run, problem.layer).map(|form| form.text),
        };
        let whole_form_failed = match problem.subject {
            Subject::Form { class, .. } => run.intent.is_check() || class == Class::NoProject,
            _ => false,
        };
        let is_replaceable_runner = problem.is_the_test_runner() && run.ecosystem != Ecosystem::Any;
        let (arguments, suggested) = match &problem.subject {
            Subject::Usage { error, .. } => (&run.arguments[..], suggested_words(reading, error)),
            _ => Default::default(),
        };
        let arguments = arguments.iter().take(MAX_ARGUMENTS);
        let other_labels = labels(run).filter_map(reshaped);
        Self {
            subject: problem.subject.clone(),
            scope: problem.scope(),
            disproof: problem.disproof(),
            tool: digest([&run.layers[problem.layer].tool]),
            typed: digest(typed),
            launch: launch(run),
            variables: variables(run),
            runner_of: is_replaceable_runner.then_some(run.ecosystem),
            work: run.work(),
            task: (whole_form_failed || git::is_subject(&problem.subject)).then(|| run.task()),
            arguments: arguments.map(|word| digest([&word.text])).collect(),
            suggested,
            labels: other_labels.map(|other| digest([other.label])).collect(),
            is_from_last_turn: false,
            edited: false,
            installs: 0,
            install: None,
        }
    }

    /// What a run that worked shows about this failure, if that may be kept.
    pub fn repaired_by(&self, keep: &Keepable, run: &Run) -> Option<Remedy> {
        let remedy = self.remedy_in(keep.reading, run)?;
        let values = run
            .arguments
            .iter()
            .flat_map(|word| word.text.split(['=', ',']));
        let is_suggested = |value: &&str| self.suggested.contains(&digest([value]));
        let suggested: Vec<&str> = values.take(MAX_ARGUMENTS).filter(is_suggested).collect();
        keep.remedy(&remedy, &self.subject, &suggested)
            .then_some(remedy)
    }

    fn remedy_in(&self, reading: &Reading, run: &Run) -> Option<Remedy> {
        let is_override = |text: &str| text.starts_with('-') && safe::overrides_safeguard(text);
        let overrides = run.is_privileged() || run.has_argument(is_override);
        let has_other_cause = self.edited || self.installs > 0 || variables(run) != self.variables;
        if overrides || has_other_cause || run.inert {
            return None;
        }
        let has_form =
            |form: &str| form::whole(reading, run).is_some_and(|whole| whole.text == form);
        match &self.subject {
            Subject::Program(_) | Subject::Module { .. } | Subject::Form { .. } => {
                let form = self.spelling(reading, run)?;
                (digest([&form.text]) != self.typed).then_some(Remedy::Spelling(form))
            }
            Subject::Label { form, .. } if has_form(form) => {
                let mut operands = run.operands().map(|word| digest([&word.text]));
                let is_relabelled = operands.any(|operand| self.labels.contains(&operand));
                is_relabelled.then(|| Remedy::Relabel { form: form.clone() })
            }
            Subject::Usage { .. } if git::is_subject(&self.subject) => {
                git::remedy(run).filter(|_| self.task == Some(run.task()))
            }
            Subject::Usage { form, .. } if has_form(form) => {
                let flag = self.added_flag(run)?;
                let words = flag
                    .split(' ')
                    .map(|word| typing::word(reading.dialect(), word));
                Some(Remedy::Flag {
                    form: form.clone(),
                    flag: Vec::from_iter(words).join(" "),
                })
            }
            _ => None,
        }
    }

    fn spelling(&self, reading: &Reading, run: &Run) -> Option<Form> {
        let ran_tests = run.intent == Intent::Test && reading.tests_ran;
        let is_other_runner = ran_tests && self.runner_of == Some(run.ecosystem);
        let Some(layer) = self.layer_in(run) else {
            return form::whole(reading, run).filter(|_| is_other_runner);
        };
        // Other code, or the same from another folder, may simply not need what was missing.
        let lacked_something = matches!(
            self.subject,
            Subject::Form {
                class: Class::NoModule | Class::NoProgram,
                ..
            }
        );
        if lacked_something && run.work() != self.work {
            return None;
        }
        if let Some(task) = self.task {
            return form::whole(reading, run).filter(|_| is_other_runner || task == run.task());
        }
        // Only a program's absence has nothing to do with the variables that it was given.
        if matches!(self.subject, Subject::Program(_)) {
            return form::program(reading, run, layer);
        }
        let has_variables = search_path::other_variables(run).next().is_some();
        form::through(reading, run, layer).filter(|_| !has_variables)
    }

    /// Where a run goes through the tool that failed.
    fn layer_in(&self, run: &Run) -> Option<usize> {
        run.layers
            .iter()
            .position(|layer| digest([&layer.tool]) == self.tool)
    }

    /// The one flag that this run has and the failed one lacked, all else being kept.
    fn added_flag(&self, run: &Run) -> Option<String> {
        let words = run.arguments.iter().map(|word| word.text.as_str());
        let (kept, added): (Vec<&str>, Vec<&str>) =
            words.partition(|word| self.arguments.contains(&digest([word])));
        let is_kept = |old: &Digest| kept.iter().any(|word| digest([word]) == *old);
        if !self.arguments.iter().all(is_kept) {
            return None;
        }
        let added = added.join(" ");
        flags(run).find(|flag| *flag == added)
    }

    /// Whether this run does again what failed, so that getting past the error proves an install.
    pub fn is_retried_by(&self, run: &Run) -> bool {
        let is_same = match self.subject {
            Subject::Dependency { .. } => run.work() == self.work,
            _ => self.layer_in(run).is_some(),
        };
        is_same && launch(run) == self.launch
    }

    pub fn awaits_install(&self) -> bool {
        self.subject.is_absence() || matches!(self.subject, Subject::Dependency { .. })
    }
}

/// The words after a usage error that the agent had not typed, such as the features that a target requires.
fn suggested_words(reading: &Reading, error: &str) -> Vec<Digest> {
    let (_, after) = reading.call.output.split_once(error).unwrap_or_default();
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let words = after
        .lines()
        .take(2)
        .flat_map(|line| line.split(|c| !is_in_word(c)));
    let words = words
        .filter(|word| !word.is_empty())
        .take(2 * MAX_ARGUMENTS);
    let untyped = words.filter(|word| !reading.call.arguments.contains(word));
    untyped.map(|word| digest([word])).collect()
}

fn launch(run: &Run) -> Digest {
    let mut parts = vec![run.layers[0].typed.as_str()];
    match &run.activation {
        None => {}
        Some(Activation::Unknown) => parts.push(""),
        Some(Activation::Script(script)) => parts.push(script),
        Some(Activation::Named(words)) => parts.extend(words.iter().map(|word| word.text.as_str())),
    }
    digest(parts)
}

fn variables(run: &Run) -> Digest {
    let variables = search_path::other_variables(run);
    digest(variables.flat_map(|(name, value)| [name, &value.text]))
}
