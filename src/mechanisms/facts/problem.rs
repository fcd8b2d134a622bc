//! Follows TokenEconomizer's fact families, with two more and stricter blame: which subjects a call ran into.

use super::fact::{Subject, reached_key, tests_key, tool_key, unaided_key};
use super::labels::{self, labels};
use super::probe::probe;
use super::{form, git};
use crate::call::error::{Class, KnownError};
use crate::call::run::Run;
use crate::call::vocabulary::{Ecosystem, Intent, intent_of};
use crate::call::{Digest, Reading, safe};

/// Missing only where the shell is not the one that the agent took it for.
const SHELL_WORDS: &[&str] = &[
    "time", "let", "then", "do", "done", "fi", "else", "function", "eof", "EOF",
];

/// A subject that a run ran into.
pub struct Problem<'a> {
    pub subject: Subject,
    pub run: &'a Run,
    /// The layer that another spelling would have to replace.
    pub layer: usize,
}

impl Problem<'_> {
    /// What a session must do to put the fact to the test.
    pub fn scope(&self) -> Digest {
        match &self.subject {
            Subject::Host(_) | Subject::Probe(_) => self.subject.evidence_key(),
            _ if self.is_the_test_runner() => tests_key(self.run.ecosystem),
            _ => tool_key(&self.run.layers[self.layer].tool),
        }
    }

    /// The success that would show it to be false.
    pub fn disproof(&self) -> Digest {
        let is_typed = |host: &String| self.run.hosts().any(|typed| typed == *host);
        match &self.subject {
            Subject::Host(host) if !is_typed(host) => reached_key(self.run),
            Subject::Dependency {
                ecosystem: Ecosystem::Native | Ecosystem::Dotnet,
                ..
            } => unaided_key(self.run),
            subject => subject.disproof(),
        }
    }

    pub fn is_the_test_runner(&self) -> bool {
        self.run.intent == Intent::Test && self.layer + 1 == self.run.layers.len()
    }
}

pub fn problems<'a>(reading: &'a Reading) -> Vec<Problem<'a>> {
    let mut found = Vec::new();
    if reading.lost_its_folder() {
        return found;
    }
    for error in &reading.errors {
        let failed = FailedRun::of(reading, error);
        let FailedRun { run, layer, .. } = failed;
        for subject in failed.subjects() {
            let is_same =
                |known: &Problem| known.subject == subject && std::ptr::eq(known.run, run);
            if !found.iter().any(is_same) {
                found.push(Problem {
                    subject,
                    run,
                    layer,
                });
            }
        }
    }
    if let Some(probe) = probe(reading).filter(|probe| probe.is_empty) {
        found.push(Problem {
            subject: probe.subject,
            run: &reading.script.runs[probe.run],
            layer: 0,
        });
    }
    found
}

struct FailedRun<'a> {
    reading: &'a Reading<'a>,
    error: &'a KnownError,
    run: &'a Run,
    layer: usize,
}

impl<'a> FailedRun<'a> {
    fn of(reading: &'a Reading, error: &'a KnownError) -> Self {
        let run = &reading.script.runs[error.run];
        let layer = match error.layer {
            Some(named) => named,
            None if run.intent.is_check() => run.layers.len() - 1,
            None => 0,
        };
        Self {
            reading,
            error,
            run,
            layer,
        }
    }

    fn subjects(&self) -> Vec<Subject> {
        let name = self.error.name.clone();
        let subject = match self.error.class {
            Class::NoProgram => return self.missing_program(),
            Class::NoModule => return self.missing_module(),
            Class::BadLabel => return self.bad_labels(),
            Class::NoFile => self.missing_file(),
            Class::NoPermission | Class::NoProject => self.failing_form(""),
            Class::NoVariable => Some(Subject::Variable(name)),
            Class::NoConnection => is_remote_host(&name).then_some(Subject::Host(name)),
            Class::Usage => self
                .whole_form()
                .map(|form| Subject::Usage { form, error: name }),
            Class::NoPrerequisite => self.missing_prerequisite(),
            Class::Git => (self.run.tool() == "git").then(|| git::subject(&name)),
            Class::NoFolder => None,
        };
        Vec::from_iter(subject)
    }

    fn missing_program(&self) -> Vec<Subject> {
        let name = &self.error.name;
        let is_path = |variable: &str| variable.eq_ignore_ascii_case("PATH");
        let sets_path = self.run.variables.iter().any(|(name, _)| is_path(name));
        if sets_path || !is_program_name(name) {
            return Vec::new();
        }
        match self.error.layer {
            // `sudo` has a PATH of its own.
            Some(0) if self.run.is_privileged() => Vec::new(),
            Some(0) => vec![Subject::Program(name.clone())],
            _ if self.run.intent.is_check() => self.dependency_and_form(),
            _ => vec![self.dependency()],
        }
    }

    fn missing_module(&self) -> Vec<Subject> {
        let name = self.error.name.clone();
        let package = name.split('.').next();
        if labels(self.run).any(|label| label.split('.').next() == package) {
            return self.bad_labels();
        }
        // With a dot, the package is there and the code asks it for something wrong.
        if !safe::is_name(&name) || name.contains('.') {
            return Vec::new();
        }
        if self.error.layer.is_none() {
            return self.dependency_and_form();
        }
        Vec::from_iter(
            self.form_of_layer()
                .map(|form| Subject::Module { form, name }),
        )
    }

    /// A header is C's, whichever tool ran the compiler.
    fn missing_prerequisite(&self) -> Option<Subject> {
        let name = self.error.name.clone();
        let ecosystem = match self.run.ecosystem {
            Ecosystem::Dotnet => Ecosystem::Dotnet,
            _ => Ecosystem::Native,
        };
        safe::is_name(&name).then_some(Subject::Dependency { name, ecosystem })
    }

    fn missing_file(&self) -> Option<Subject> {
        // A script that is no check and no program is most likely a scratch file.
        if self.layer > 0 && !self.run.intent.is_check() {
            return None;
        }
        let typed = &self.run.layers[self.layer].typed;
        self.failing_form(&form::located(self.run, typed, self.reading.place)?)
    }

    fn bad_labels(&self) -> Vec<Subject> {
        let subjects = self
            .whole_form()
            .map(|form| labels::subjects(self.run, &form));
        subjects.unwrap_or_default()
    }

    fn dependency(&self) -> Subject {
        Subject::Dependency {
            name: self.error.name.clone(),
            ecosystem: self.run.ecosystem,
        }
    }

    /// An install may cure it, or another spelling.
    fn dependency_and_form(&self) -> Vec<Subject> {
        let mut subjects = vec![self.dependency()];
        subjects.extend(self.failing_form(&self.error.name));
        subjects
    }

    fn failing_form(&self, name: &str) -> Option<Subject> {
        let class = self.error.class;
        let form = if self.run.intent.is_check() || class == Class::NoProject {
            self.whole_form()?
        } else {
            self.form_of_layer()?
        };
        let name = name.to_owned();
        Some(Subject::Form { form, class, name })
    }

    fn whole_form(&self) -> Option<String> {
        Some(form::whole(self.reading, self.run)?.text)
    }

    fn form_of_layer(&self) -> Option<String> {
        Some(form::through(self.reading, self.run, self.layer)?.text)
    }
}

/// `find.` and `ls.dvc` are slips of the keyboard, `run.sh` lacks its `./`, and `Get-Thing` is a cmdlet.
fn is_program_name(name: &str) -> bool {
    let after_dot = name.split_once('.').map_or("", |(_, after)| after);
    let is_version = after_dot.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    let is_file = name.contains('/') || !is_version && name != "py.test";
    let is_capitalised = |noun: &str| noun.starts_with(|c: char| c.is_ascii_uppercase());
    let is_cmdlet = name.split('-').skip(1).any(is_capitalised);
    let is_builtin = SHELL_WORDS.contains(&name) || intent_of(name) == Some(Intent::Builtin);
    let is_something_else = is_file || is_cmdlet || is_builtin;
    safe::is_name(name) && !is_something_else
}

/// A server on this machine is down only until the agent starts it.
fn is_remote_host(host: &str) -> bool {
    const LOCAL_STARTS: &[&str] = &["127.", "0.", "localhost."];
    const LOCAL_ENDS: &[&str] = &[".localhost", ".docker.internal", ".local"];
    let starts_local = LOCAL_STARTS.iter().any(|start| host.starts_with(start));
    let is_local = starts_local || LOCAL_ENDS.iter().any(|end| host.ends_with(end));
    let is_plain = host
        .bytes()
        .all(|b| b.is_ascii_alphanumeric() || b == b'.' || b == b'-');
    is_plain && !is_local && safe::is_token(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_a_script_or_a_builtin_is_no_program() {
        for name in ["rg", "python3.11", "py.test", "g++", "pkg-config"] {
            assert!(is_program_name(name), "{name}");
        }
        for name in [
            "find.",
            "ls.dvc",
            "run.sh",
            "bin/x",
            "Get-Thing",
            "source",
            "fi",
        ] {
            assert!(!is_program_name(name), "{name}");
        }
    }

    #[test]
    fn a_host_on_this_machine_is_no_boundary() {
        for (host, is_remote) in [
            ("dl.example.test", true),
            ("10.0.0.5", true),
            ("127.0.0.1", false),
            ("app.localhost", false),
            ("host.docker.internal", false),
        ] {
            assert_eq!(is_remote_host(host), is_remote, "{host}");
        }
    }
}
