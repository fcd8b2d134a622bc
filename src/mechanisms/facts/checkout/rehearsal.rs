//! Plays an entry as the calls that would have taught it. Nothing is run. What comes out has passed every rule
//! that a session's lesson does, so a file can say nothing that `te` could not have learned.

use super::entry::{Entry, FORM_KINDS, Kind};
use super::vocabulary;
use crate::call::error::{Class, KnownError, git_errors, usage_errors};
use crate::call::shell::Dialect;
use crate::call::vocabulary::Ecosystem;
use crate::call::{Action, Call, Place, Reading, Status, path};
use crate::mechanisms::facts::machine::NoMachine;
use crate::mechanisms::facts::notes::{Finding, Notes};
use crate::mechanisms::facts::typing;

const LONGEST_TEXT: usize = 400;

/// What is learned from an entry, if that is the entry itself to the letter, and in `te`'s own vocabulary.
pub fn rehearse(entry: &Entry, place: &Place) -> Option<Finding> {
    if entry
        .fields()
        .iter()
        .any(|(_, text)| text.len() > LONGEST_TEXT)
    {
        return None;
    }
    let mut dialects = [Dialect::Posix, Dialect::PowerShell];
    if path::has_drive(&place.root) {
        dialects.reverse();
    }
    dialects.into_iter().find_map(|dialect| {
        vocabulary::covers(entry, dialect, place).then_some(())?;
        let mut rehearsal = Rehearsal {
            entry,
            dialect,
            place,
            notes: Notes::default(),
        };
        rehearsal.play()?;
        let is_the_entry = |found: &Finding| {
            Entry::of(&found.subject, found.remedy.as_ref()).as_ref() == Some(entry)
        };
        rehearsal.notes.findings.into_iter().find(is_the_entry)
    })
}

struct Rehearsal<'a> {
    entry: &'a Entry,
    dialect: Dialect,
    place: &'a Place,
    notes: Notes,
}

impl Rehearsal<'_> {
    fn play(&mut self) -> Option<()> {
        let class = self.class()?;
        let failing = self.failing_line(class);
        self.fail(&failing, class)?;
        for line in self.repair_lines(&failing, class) {
            let call = self.call(&line, 0);
            let mut reading = Reading::of(&call, self.place);
            reading.tests_ran = true;
            self.notes.observe(&reading, &NoMachine);
        }
        Some(())
    }

    fn class(&self) -> Option<Class> {
        let name = self.entry.name.as_str();
        Some(match self.entry.problem {
            Kind::MissingProgram => Class::NoProgram,
            Kind::MissingModule => Class::NoModule,
            Kind::MissingDependency if name.contains('.') => Class::NoPrerequisite,
            Kind::MissingDependency => Class::NoModule,
            Kind::MissingVariable => Class::NoVariable,
            Kind::TestLabels => Class::BadLabel,
            Kind::UsageError if git_errors().any(|known| known == name) => Class::Git,
            Kind::UsageError => usage_errors()
                .find(|known| *known == name)
                .map(|_| Class::Usage)?,
            form_kind => FORM_KINDS.iter().find(|(kind, _)| *kind == form_kind)?.1,
        })
    }

    fn failing_line(&self, class: Class) -> String {
        let Entry { command, name, .. } = self.entry;
        match self.entry.problem {
            Kind::MissingProgram => name.clone(),
            Kind::MissingDependency | Kind::MissingVariable => {
                a_command_of(self.entry.ecosystem).to_owned()
            }
            Kind::TestLabels if name.is_empty() => format!("{command} a::b"),
            Kind::TestLabels => format!("{command} {name}.a.b"),
            _ if class == Class::Git => format!("{command} fetch"),
            _ => command.clone(),
        }
    }

    fn fail(&mut self, line: &str, class: Class) -> Option<()> {
        let call = self.call(line, 1);
        let mut reading = Reading::of(&call, self.place);
        let run = reading.script.runs.len().checked_sub(1)?;
        let names_a_typed_word = matches!(
            self.entry.problem,
            Kind::MissingProgram | Kind::MissingModule | Kind::NoSuchFile | Kind::NotExecutable
        );
        let layer = names_a_typed_word.then(|| reading.script.runs[run].layers.len() - 1);
        let name = self.entry.name.clone();
        reading.errors = vec![KnownError {
            class,
            name,
            run,
            layer,
        }];
        self.notes.observe(&reading, &NoMachine);
        Some(())
    }

    fn repair_lines(&self, failing: &str, class: Class) -> Vec<String> {
        let entry = self.entry;
        match entry.problem {
            _ if !entry.install.is_empty() => vec![entry.install.clone(), failing.to_owned()],
            _ if !entry.flag.is_empty() => vec![format!("{failing} {}", entry.flag)],
            _ if class == Class::Git => vec![format!("{} fetch", entry.spelling)],
            Kind::TestLabels => vec![format!("{} a.b", entry.command)],
            Kind::MissingVariable => {
                let value = if entry.value.is_empty() {
                    "$unknown"
                } else {
                    &entry.value
                };
                let assignment = typing::assignment(self.dialect, &entry.name, value);
                vec![format!(
                    "{assignment}{}{failing}",
                    typing::after_assignment(self.dialect)
                )]
            }
            _ => vec![entry.spelling.clone()],
        }
    }

    fn call(&self, line: &str, status: i64) -> Call {
        Call {
            tool: String::new(),
            action: Action::Shell {
                dialect: self.dialect,
                line: line.to_owned(),
            },
            arguments: line.to_owned(),
            exact: 0,
            output: String::new(),
            images: None,
            status: Status::Exited(status),
            step: None,
            directory: self.place.root.clone(),
        }
    }
}

fn a_command_of(ecosystem: Option<Ecosystem>) -> &'static str {
    match ecosystem.unwrap_or(Ecosystem::Any) {
        Ecosystem::Python => "python",
        Ecosystem::Node => "node",
        Ecosystem::Rust => "rustc",
        Ecosystem::Go => "go build",
        Ecosystem::Jvm => "javac",
        Ecosystem::Ruby => "ruby",
        Ecosystem::Dotnet => "dotnet build",
        Ecosystem::Native => "cc",
        Ecosystem::Php => "php",
        Ecosystem::Any => "make",
    }
}
