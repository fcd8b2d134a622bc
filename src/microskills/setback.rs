//! Follows TokenEconomizer's fact families, with two more and stricter blame: which subjects a call ran into.

use super::fact::{Subject, tests_key, tool_key};
use super::form;
use crate::call::run::Run;
use crate::call::trouble::{Class, Trouble};
use crate::call::vocabulary::{Intent, look_up};
use crate::call::{Digest, Reading, Status, safe};

/// Missing only where the shell is not the one that the agent took it for.
const SHELL_WORDS: &[&str] = &[
    "time", "let", "then", "do", "done", "fi", "else", "function", "eof", "EOF",
];

pub struct Setback<'a> {
    pub subject: Subject,
    pub run: &'a Run,
    /// The layer that another spelling would have to replace.
    pub layer: usize,
}

impl Setback<'_> {
    /// What a session must do to put the fact to the test.
    pub fn scope(&self) -> Digest {
        match &self.subject {
            Subject::Host(_) | Subject::Probe(_) => self.subject.key(),
            _ if self.is_the_test_runner() => tests_key(self.run.ecosystem),
            _ => tool_key(&self.run.layers[self.layer].tool),
        }
    }

    pub fn is_the_test_runner(&self) -> bool {
        self.run.intent == Intent::Test && self.layer + 1 == self.run.layers.len()
    }
}

pub fn setbacks<'a>(reading: &'a Reading) -> Vec<Setback<'a>> {
    if reading
        .troubles
        .iter()
        .any(|trouble| trouble.class == Class::Lost)
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    for trouble in &reading.troubles {
        let run = &reading.script.runs[trouble.run];
        let outermost = if run.intent.is_check() {
            run.layers.len() - 1
        } else {
            0
        };
        let layer = trouble.layer.unwrap_or(outermost);
        let subjects = subjects(reading, run, trouble, layer).into_iter().flatten();
        found.extend(subjects.map(|subject| Setback {
            subject,
            run,
            layer,
        }));
    }
    if let Some((run, subject)) = probe(reading).filter(|_| reading.call.output.trim().is_empty()) {
        found.push(Setback {
            subject,
            run,
            layer: 0,
        });
    }
    found
}

fn subjects(reading: &Reading, run: &Run, trouble: &Trouble, layer: usize) -> Vec<Option<Subject>> {
    let name = trouble.name.clone();
    let whole = || form::whole(reading, run).map(|form| form.text);
    let through = || form::through(reading, run, layer).map(|form| form.text);
    let failing_form = |name: &str| {
        let form = if run.intent.is_check() || trouble.class == Class::NoProject {
            whole()
        } else {
            through()
        }?;
        Some(Subject::Form {
            form,
            class: trouble.class,
            name: name.to_owned(),
        })
    };
    let dependency = || {
        Some(Subject::Dependency {
            name: name.clone(),
            ecosystem: run.ecosystem,
        })
    };
    let sets_path = run
        .variables
        .iter()
        .any(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    match (trouble.class, trouble.layer) {
        (Class::NoProgram, _) if sets_path || !is_program_name(&name) => vec![],
        (Class::NoProgram, Some(0)) if run.is_privileged() => vec![],
        (Class::NoProgram, Some(0)) => vec![Some(Subject::Program(name))],
        (Class::NoProgram, _) => vec![
            dependency(),
            failing_form(&name).filter(|_| run.intent.is_check()),
        ],
        (Class::NoModule, _)
            if labels(run).any(|label| label.split('.').next() == name.split('.').next()) =>
        {
            label_subjects(run, whole())
        }
        // With a dot, the package is there and the code asks it for something wrong.
        (Class::NoModule, _) if !safe::is_name(&name) || name.contains('.') => vec![],
        (Class::NoModule, Some(_)) => vec![through().map(|form| Subject::Module { form, name })],
        (Class::NoModule, None) => vec![dependency(), failing_form(&name)],
        // A script that is no check and no program is most likely a scratch file.
        (Class::NoFile, _) if layer > 0 && !run.intent.is_check() => vec![],
        (Class::NoFile, _) => {
            vec![
                form::located(run, &run.layers[layer].typed, reading.place)
                    .and_then(|file| failing_form(&file)),
            ]
        }
        (Class::NoPermission | Class::NoProject, _) => vec![failing_form("")],
        (Class::NoVariable, _) => vec![Some(Subject::Variable(name))],
        (Class::NoConnection, _) => vec![is_remote_host(&name).then_some(Subject::Host(name))],
        (Class::BadLabel, _) => label_subjects(run, whole()),
        (Class::Usage, _) => vec![whole().map(|form| Subject::Usage { form, error: name })],
        (Class::Lost, _) => vec![],
    }
}

/// `find.` and `ls.dvc` are slips of the keyboard, `run.sh` lacks its `./`, and `Get-Thing` is a cmdlet.
fn is_program_name(name: &str) -> bool {
    let is_version =
        |(_, after): (&str, &str)| after.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    safe::is_name(name)
        && !name.contains('/')
        && (name.split_once('.').is_none_or(is_version) || name == "py.test")
        && !name
            .split('-')
            .skip(1)
            .any(|noun| noun.starts_with(|c: char| c.is_ascii_uppercase()))
        && !SHELL_WORDS.contains(&name)
        && look_up(name).is_none_or(|(intent, _)| intent != Intent::Builtin)
}

/// A server on this machine is down only until the agent starts it.
fn is_remote_host(host: &str) -> bool {
    let is_local = ["127.", "0.", "localhost."]
        .iter()
        .any(|start| host.starts_with(start))
        || [".localhost", ".docker.internal", ".local"]
            .iter()
            .any(|end| host.ends_with(end));
    !is_local
        && safe::is_token(host)
        && host
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b == b'.' || b == b'-')
}

/// The operands of a test run that name tests and not files.
pub fn labels(run: &Run) -> impl Iterator<Item = &str> {
    let is_label = |text: &&str| {
        text.contains("::") || text.contains('.') && !text.contains('/') && !text.ends_with(".py")
    };
    run.operands()
        .map(|word| word.text.as_str())
        .filter(move |text| run.intent == Intent::Test && is_label(text))
}

/// A label's shape, and the label that it would be without it.
pub fn reshaped(label: &str) -> Option<(Option<String>, String)> {
    if label.contains("::") {
        return Some((None, label.replace("::", ".")));
    }
    let (prefix, rest) = label.split_once('.')?;
    safe::is_name(prefix).then(|| (Some(prefix.to_owned()), rest.to_owned()))
}

pub fn label_subjects(run: &Run, form: Option<String>) -> Vec<Option<Subject>> {
    labels(run)
        .map(|label| {
            Some(Subject::Label {
                form: form.clone()?,
                prefix: reshaped(label)?.0,
            })
        })
        .collect()
}

/// A call that only asks git to list something lasting; through a filter, only if that left something.
/// The stash changes too often to be a fact.
pub fn probe<'a>(reading: &'a Reading) -> Option<(&'a Run, Subject)> {
    let mut runs =
        reading.script.runs.iter().filter(|run| {
            run.tool() != "cd" && (!run.piped || reading.call.output.trim().is_empty())
        });
    let run = runs
        .next()
        .filter(|run| runs.next().is_none() && run.writes.is_empty() && !run.enclosed)?;
    if run.tool() != "git" || run.directory.as_deref() != Some(&reading.place.root) {
        return None;
    }
    let words: Vec<&str> = run.spelling[1..]
        .iter()
        .chain(&run.arguments)
        .map(|word| word.text.as_str())
        .collect();
    let command = match words.as_slice() {
        ["remote"] | ["remote", "-v" | "--verbose"] => "git remote",
        ["branch", "-r" | "--remotes"] => "git branch -r",
        ["tag"] | ["tag", "-l" | "--list"] => "git tag",
        _ => return None,
    };
    (reading.call.status == Status::Exited(0)).then(|| (run, Subject::Probe(command.to_owned())))
}
