//! A whole command line as runs, each with the directory, variables and activation that it inherits.

use super::path;
use super::run::{Activation, Run};
use super::shell::{self, Dialect, Join, Word};
use super::vocabulary::Intent;

/// More than this is a generated script, which teaches nothing.
const MAX_COMMANDS: usize = 400;
const MAX_EXPORTS: usize = 32;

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
        let mut commands = shell::scan(dialect, line)?;
        if let [only] = commands.as_slice()
            && let [program, flag, inner] = only.words.as_slice()
            && ["bash", "sh", "zsh"].contains(&path::file_name(&program.text))
            && ["-c", "-lc"].contains(&flag.text.as_str())
        {
            commands = shell::scan(Dialect::Posix, &inner.text)?;
        }
        (commands.len() <= MAX_COMMANDS).then_some(())?;
        let mut script = Self::default();
        let mut scopes = vec![Scope {
            directory: Some(path::clean(directory)),
            ..Scope::default()
        }];
        let mut piped = false;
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
                continue;
            }
            let mut run = Run::of(command)?;
            run.variables.extend(scope.exports.iter().cloned());
            (run.directory, run.activation, run.piped) = (
                scope.directory.clone(),
                scope.activation.clone(),
                reads_pipe,
            );
            script.pipefail |= run.tool() == "set" && run.has_argument(|text| text == "pipefail");
            if scope.follow(&run, home) {
                run.intent = Intent::Builtin;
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
        let is_fallback = self.runs[..index]
            .last()
            .is_some_and(|before| before.join == Join::Or);
        !run.enclosed && !is_fallback && run.join != Join::Background
    }

    /// In `-pab&cd` and in `PASSWORD= cd`, the shell takes part of a password for a program.
    pub fn may_be_a_stray_value(&self, index: usize) -> bool {
        let follows_ampersand = self.runs[..index]
            .last()
            .is_some_and(|before| before.join == Join::Background);
        follows_ampersand
            || self.runs[index]
                .variables
                .iter()
                .any(|(_, value)| value.text.is_empty())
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
        let written = |word: &Word| {
            self.runs
                .iter()
                .flat_map(|run| &run.writes)
                .any(|file| file.text == word.text)
        };
        let prints = |run: &&Run| {
            matches!(run.intent, Intent::View | Intent::Search) && run.writes.is_empty()
        };
        let lists = |run: &Run| ["ls", "which", "test", "[", "wc", "command"].contains(&run.tool());
        self.runs
            .iter()
            .filter(prints)
            .any(|run| !run.piped && !lists(run) && !run.operands().any(written))
    }
}

impl Scope {
    fn export(&mut self, variables: impl Iterator<Item = (String, Word)>) {
        let room = MAX_EXPORTS.saturating_sub(self.exports.len());
        self.exports.extend(
            variables
                .filter(|(_, value)| value.text.len() < 4096)
                .take(room),
        );
    }

    /// Applies what a run does to the shell itself, and says whether it was an activation.
    fn follow(&mut self, run: &Run, home: &str) -> bool {
        let operand = run.operands().next();
        let locate = |word: &Word| {
            path::resolve(self.directory.as_deref(), &word.text, home).filter(|_| !word.expands)
        };
        let is_activate = |word: &&Word| {
            path::file_name(&word.text)
                .to_ascii_lowercase()
                .starts_with("activate")
        };
        let named = || {
            Activation::Named(
                run.spelling
                    .iter()
                    .chain(&run.arguments)
                    .take(8)
                    .cloned()
                    .collect(),
            )
        };
        let script = |word: &Word| locate(word).map_or(Activation::Unknown, Activation::Script);
        self.activation = Some(match run.tool() {
            "cd" | "pushd" | "popd" | "set-location" | "sl" | "push-location" | "pop-location" => {
                self.directory = operand.and_then(locate);
                return false;
            }
            "export" => {
                self.export(run.operands().filter_map(Word::as_assignment));
                return false;
            }
            "source" | "." => match operand.filter(is_activate) {
                _ if self.activation.is_some() => Activation::Unknown,
                Some(_) if run.arguments.len() > 1 => named(),
                Some(word) => script(word),
                None => Activation::Unknown,
            },
            "activate" | "activate.ps1" => run.spelling.first().map_or(Activation::Unknown, script),
            "conda" | "mamba" | "micromamba" | "nvm"
                if operand
                    .is_some_and(|word| ["activate", "use"].contains(&word.text.as_str())) =>
            {
                if self.activation.is_some() {
                    Activation::Unknown
                } else {
                    named()
                }
            }
            "eval" => Activation::Unknown,
            _ => return false,
        });
        true
    }
}
