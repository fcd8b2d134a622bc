//! Follows TokenEconomizer's command classification, but sees through more launchers and keeps the typed spelling.

mod classify;
mod layers;

use super::shell::{Command, Join, Word};
use super::vocabulary::{self, Ecosystem, Intent};
use super::{Digest, keyed_digest, masked_digest, path};

/// One of the tools that a command goes through: `uv run python -m pytest` has three.
#[derive(Clone, Debug)]
pub struct Layer {
    pub tool: String,
    /// The word that named it.
    pub typed: String,
    /// How many words of the spelling it takes to reach this tool.
    pub reach: usize,
    pub is_module: bool,
}

/// A simple command, understood.
#[derive(Clone, Debug)]
pub struct Run {
    pub intent: Intent,
    pub ecosystem: Ecosystem,
    /// Never empty. The last does the work.
    pub layers: Vec<Layer>,
    /// The words that say what runs, without its arguments.
    pub spelling: Vec<Word>,
    pub arguments: Vec<Word>,
    /// Launchers such as `timeout` that are no part of the spelling.
    pub wrappers: Vec<String>,
    /// A launcher had an option that is not known, so what was taken for the program may be that option's value.
    pub may_be_misread: bool,
    /// It only prints help, a version or a plan.
    pub inert: bool,
    /// Variables set for it, inline or by an earlier `export`.
    pub variables: Vec<(String, Word)>,
    pub writes: Vec<Word>,
    pub appends: bool,
    pub input: String,
    pub join: Join,
    pub enclosed: bool,
    pub hides_errors: bool,
    /// It reads a pipe.
    pub piped: bool,
    /// Only a change of folder or an activation is typed before it.
    pub opens_line: bool,
    /// Absolute, when known.
    pub directory: Option<String>,
    pub activation: Option<Activation>,
}

#[derive(Clone, Debug)]
pub enum Activation {
    /// The absolute path of a virtual environment's script.
    Script(String),
    /// Words such as `conda activate base`.
    Named(Vec<Word>),
    /// Something else was sourced, so nobody knows what the command relied on.
    Unknown,
}

impl Run {
    /// `None` for a command that names no program.
    pub fn of(command: Command) -> Option<Self> {
        let mut run = Self {
            intent: Intent::Other,
            ecosystem: Ecosystem::Any,
            layers: Vec::new(),
            spelling: Vec::new(),
            arguments: Vec::new(),
            wrappers: Vec::new(),
            may_be_misread: false,
            inert: false,
            variables: command.assignments,
            writes: command.writes,
            appends: command.appends,
            input: command.input,
            join: command.join,
            enclosed: command.enclosed,
            hides_errors: command.hides_errors,
            piped: false,
            opens_line: false,
            directory: None,
            activation: None,
        };
        run.arguments = run.take_layers(&command.words)?.to_vec();
        run.classify();
        Some(run)
    }

    pub fn tool(&self) -> &str {
        self.layers.last().map_or("", |layer| &layer.tool)
    }

    pub fn subcommand(&self) -> Option<&str> {
        let after_tool = &self.spelling[self.layers.last()?.reach..];
        after_tool.last().map(|word| word.text.as_str())
    }

    /// Its tool and subcommand, however its program is spelled.
    pub fn task(&self) -> Digest {
        keyed_digest([self.tool(), self.subcommand().unwrap_or_default()])
    }

    /// That, and what it is run on.
    pub fn work(&self) -> Digest {
        let task = self.task().to_string();
        let directory = path::identity(self.directory.as_deref().unwrap_or_default());
        let operands = self.operands().map(|word| word.text.as_str());
        keyed_digest(
            [task.as_str(), &directory, &self.input]
                .into_iter()
                .chain(operands),
        )
    }

    /// The same, as far as it may be kept for other sessions.
    pub fn masked_work(&self, kind: &str) -> Digest {
        let directory = path::identity(self.directory.as_deref().unwrap_or_default());
        let task = [self.tool(), self.subcommand().unwrap_or_default()];
        let place = path::file_name(&directory);
        let operands = self.operands().map(|word| word.text.as_str());
        let sized = format!("{kind} {} {}", directory.len(), self.input.len());
        masked_digest(&sized, task.into_iter().chain([place]).chain(operands))
    }

    pub fn is_privileged(&self) -> bool {
        self.wrappers.iter().any(|wrapper| wrapper == "sudo")
    }

    /// Its program was looked up on PATH as the session has it.
    pub fn is_bare(&self) -> bool {
        self.activation.is_none() && !self.layers[0].is_path()
    }

    pub fn sets(&self, variable: &str) -> bool {
        self.variables.iter().any(|(name, _)| name == variable)
    }

    pub fn has_argument(&self, wanted: impl Fn(&str) -> bool) -> bool {
        self.arguments.iter().any(|word| wanted(&word.text))
    }

    pub fn operands(&self) -> impl Iterator<Item = &Word> {
        self.arguments.iter().filter(|word| !word.is_option())
    }

    /// It takes any word that is no option's for an address.
    pub fn takes_bare_hosts(&self) -> bool {
        ["curl", "wget"].contains(&self.tool())
    }

    /// The hosts in its URLs, without credentials or ports.
    pub fn hosts(&self) -> impl Iterator<Item = String> {
        let takes_bare_hosts = self.takes_bare_hosts();
        let literals = self.operands().filter(|word| !word.expands);
        literals.filter_map(move |word| match word.text.split_once("://") {
            Some((_, address)) => host_in(address),
            None if takes_bare_hosts || word.text.starts_with("git@") => host_in(&word.text),
            None => None,
        })
    }
}

impl Layer {
    pub fn is_path(&self) -> bool {
        self.typed.contains(['/', '\\'])
    }

    pub fn is_interpreter(&self) -> bool {
        vocabulary::intent_of(&self.tool) == Some(Intent::Interpret)
    }
}

/// `address` is a URL without its scheme.
pub fn host_in(address: &str) -> Option<String> {
    let authority = address.split(['/', '?', '#']).next()?;
    let host = authority.rsplit('@').next()?.split(':').next()?;
    // An `@` further on means that a password held a slash, and this is the user's name.
    let is_user = authority.contains(':') && !authority.contains('@') && address.contains('@');
    (!is_user && host.contains('.')).then(|| host.to_ascii_lowercase())
}

/// Where the options that lead a list of arguments end.
fn first_operand(arguments: &[Word]) -> usize {
    let mut index = 0;
    while let Some(word) = arguments.get(index)
        && word.text.starts_with(['-', '+'])
    {
        let has_value = vocabulary::VALUED_OPTIONS.contains(&word.text.as_str());
        index += 1 + usize::from(has_value);
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_comes_without_credentials_or_port() {
        for (address, host) in [
            ("Files.example.test/a?b", Some("files.example.test")),
            ("me:pw@db.example.test:5432/app", Some("db.example.test")),
            (
                "git@code.example.test:team/a.git",
                Some("code.example.test"),
            ),
            ("first.last:12/3@api.example.test", None),
            ("localhost:3000", None),
        ] {
            assert_eq!(host_in(address).as_deref(), host, "{address}");
        }
    }
}
