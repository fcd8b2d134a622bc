//! A whole command line as runs, each with the directory, variables and activation that it inherits.

use super::path;
use super::run::{Activation, Run};
use super::shell::{self, Command, Dialect, Join, Word};
use super::vocabulary::Intent;
use std::collections::BTreeSet;

/// More than this is a generated script, which teaches nothing.
const MAX_COMMANDS: usize = 400;
const MAX_EXPORTS: usize = 32;
const LONGEST_VALUE: usize = 4096;
/// These print names and numbers, and never what a file holds.
const LIST_ONLY: &[&str] = &["ls", "which", "test", "[", "wc", "command"];
const CHANGE_FOLDER: &[&str] = &[
    "cd",
    "pushd",
    "popd",
    "set-location",
    "sl",
    "push-location",
    "pop-location",
];

#[derive(Clone, Default)]
struct Scope {
    directory: Option<String>,
    exports: Vec<(String, Word)>,
    activation: Option<Activation>,
}

#[derive(Debug, Default)]
pub struct Script {
    pub runs: Vec<Run>,
    pipefail: bool,
}

impl Script {
    pub fn read(dialect: Dialect, line: &str, directory: &str, home: &str) -> Option<Self> {
        let commands = commands_in(dialect, line)?;
        let mut script = Self::default();
        let mut scopes = vec![Scope {
            directory: Some(
                path::resolve(None, directory, home).unwrap_or_else(|| path::clean(directory)),
            ),
            ..Scope::default()
        }];
        let mut piped = false;
        let mut is_opening = true;
        for command in commands {
            scopes.truncate(command.shared_depth + 1);
            scopes.resize(command.depth + 1, scopes.last()?.clone());
            let scope = scopes.last_mut()?;
            let reads_pipe = std::mem::replace(&mut piped, command.join == Join::Pipe);
            if command.words.is_empty() {
                // A bare POSIX assignment is not exported, unless the variable already is.
                let exported =
                    |(name, _): &(String, Word)| dialect == Dialect::PowerShell || name == "PATH";
                scope.export(command.assignments.into_iter().filter(exported));
                is_opening = false;
                continue;
            }
            let mut run = Run::of(command)?;
            run.variables.extend(scope.exports.iter().cloned());
            run.directory.clone_from(&scope.directory);
            run.activation.clone_from(&scope.activation);
            run.piped = reads_pipe;
            script.pipefail |= run.tool() == "set" && run.has_argument(|text| text == "pipefail");
            // A substitution comes before the command that it is typed in.
            run.opens_line = is_opening && !run.enclosed;
            if scope.follow(&run, home) {
                run.intent = Intent::Builtin;
                is_opening &= !matches!(scope.activation, Some(Activation::Unknown));
            } else {
                is_opening &= CHANGE_FOLDER.contains(&run.tool());
            }
            script.runs.push(run);
        }
        // A PowerShell pipeline reports the last native program's status.
        script.pipefail |= dialect == Dialect::PowerShell;
        Some(script)
    }

    /// Whether a failure of this run would have been the call's own.
    pub fn status_covers(&self, index: usize) -> bool {
        let passes_on =
            |run: &Run| run.join == Join::And || run.join == Join::Pipe && self.pipefail;
        let Some((last, before)) = self.runs[index..].split_last() else {
            return false;
        };
        !self.runs[index].enclosed && last.join != Join::Background && before.iter().all(passes_on)
    }

    /// Whether this run started, provided that nothing before it failed.
    pub fn surely_ran(&self, index: usize) -> bool {
        let run = &self.runs[index];
        let is_fallback = self.follows(index, Join::Or);
        !run.enclosed && !is_fallback && run.join != Join::Background
    }

    /// In `-pab&cd` and in `PASSWORD= cd`, the shell takes part of a password for a program.
    pub fn may_be_a_stray_value(&self, index: usize) -> bool {
        let variables = &self.runs[index].variables;
        let follows_empty_value = variables.iter().any(|(_, value)| value.text.is_empty());
        follows_empty_value || self.follows(index, Join::Background)
    }

    fn follows(&self, index: usize, join: Join) -> bool {
        self.runs[..index]
            .last()
            .is_some_and(|before| before.join == join)
    }

    pub fn has_active_run(&self) -> bool {
        self.active().next().is_some()
    }

    /// The runs that do work of their own and report on it.
    pub fn active(&self) -> impl DoubleEndedIterator<Item = (usize, &Run)> {
        self.runs
            .iter()
            .enumerate()
            .filter(|(_, run)| !run.intent.is_passive())
    }

    /// Whether the output may hold a file that this command line did not itself write.
    pub fn shows_files(&self) -> bool {
        let written = self.runs.iter().flat_map(|run| &run.writes);
        let written: BTreeSet<&String> = written.map(|file| &file.text).collect();
        self.runs.iter().any(|run| {
            let prints =
                matches!(run.intent, Intent::View | Intent::Search) && run.writes.is_empty();
            let prints_content = prints && !LIST_ONLY.contains(&run.tool());
            prints_content && !run.piped && !run.operands().any(|file| written.contains(&file.text))
        })
    }
}

/// Looks inside a line that is only `bash -c '…'`.
pub(super) fn commands_in(dialect: Dialect, line: &str) -> Option<Vec<Command>> {
    let mut commands = shell::scan(dialect, line)?;
    if let [only] = commands.as_slice()
        && let Some(inner) = inner_line(only)
    {
        commands = shell::scan(Dialect::Posix, inner)?;
    }
    (commands.len() <= MAX_COMMANDS).then_some(commands)
}

fn inner_line(command: &Command) -> Option<&str> {
    let [program, flag, inner] = command.words.as_slice() else {
        return None;
    };
    let is_shell = ["bash", "sh", "zsh"].contains(&path::file_name(&program.text));
    let takes_line = ["-c", "-lc"].contains(&flag.text.as_str());
    (is_shell && takes_line).then_some(&inner.text)
}

impl Scope {
    fn export(&mut self, variables: impl Iterator<Item = (String, Word)>) {
        let room = MAX_EXPORTS.saturating_sub(self.exports.len());
        let short = variables.filter(|(_, value)| value.text.len() < LONGEST_VALUE);
        self.exports.extend(short.take(room));
    }

    /// Applies what a run does to the shell itself, and says whether it was an activation.
    fn follow(&mut self, run: &Run, home: &str) -> bool {
        if CHANGE_FOLDER.contains(&run.tool()) {
            let target = run.operands().next();
            self.directory = target.and_then(|word| self.locate(word, home));
        } else if run.tool() == "export" {
            self.export(run.operands().filter_map(Word::as_assignment));
        }
        let Some(activation) = self.activation_by(run, home) else {
            return false;
        };
        // Of two activations, nobody knows which one a command relied on.
        let is_second = self.activation.is_some() && !run.tool().starts_with("activate");
        self.activation = Some(if is_second {
            Activation::Unknown
        } else {
            activation
        });
        true
    }

    fn activation_by(&self, run: &Run, home: &str) -> Option<Activation> {
        let operand = run.operands().next();
        let named = || {
            let words = run.spelling.iter().chain(&run.arguments);
            Activation::Named(words.take(8).cloned().collect())
        };
        let script = |word: &Word| {
            self.locate(word, home)
                .map_or(Activation::Unknown, Activation::Script)
        };
        let chooses_environment =
            operand.is_some_and(|word| ["activate", "use"].contains(&word.text.as_str()));
        Some(match run.tool() {
            "source" | "." => match operand.filter(|word| is_activation_script(word)) {
                Some(_) if run.arguments.len() > 1 => named(),
                Some(word) => script(word),
                None => Activation::Unknown,
            },
            // A batch file runs in a shell of its own, and changes nothing in this one.
            "activate" if run.layers[0].typed.to_ascii_lowercase().ends_with(".bat") => {
                return None;
            }
            "activate" | "activate.ps1" => script(run.spelling.first()?),
            "conda" | "mamba" | "micromamba" | "nvm" if chooses_environment => named(),
            "eval" => Activation::Unknown,
            _ => return None,
        })
    }

    fn locate(&self, word: &Word, home: &str) -> Option<String> {
        path::resolve(self.directory.as_deref(), &word.text, home).filter(|_| !word.expands)
    }
}

fn is_activation_script(word: &Word) -> bool {
    let name = path::file_name(&word.text).to_ascii_lowercase();
    name.starts_with("activate")
}
