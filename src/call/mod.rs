//! The one reading of a tool call: what it ran, whether it failed, and which failure it was.

mod edits;
mod failure;
pub mod path;
mod pattern;
pub mod report;
pub mod run;
pub mod safe;
pub mod script;
pub mod shell;
pub mod trouble;
pub mod vocabulary;

use report::{Report, Verdict};
use script::Script;
use sha2::{Digest as _, Sha256};
use shell::Dialect;
use trouble::{Class, Trouble};
use vocabulary::Intent;

use failure::without_noise;

/// How much of the end of an output is read.
pub const MAX_OUTPUT_BYTES: usize = 32 * 1024;

/// Stands for text that is never stored. It stays below 2^53, so any JSON reader keeps it whole.
pub type Digest = u64;

pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Digest {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    hasher
        .finalize()
        .iter()
        .take(6)
        .fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}

/// What a user types to name something.
pub fn short_id(key: Digest) -> String {
    format!("{:08x}", key >> 16)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Shell {
        dialect: Dialect,
        line: String,
    },
    Read,
    Search,
    Edit {
        paths: Vec<String>,
    },
    Wait,
    /// A program whose own tool calls are reported one by one.
    Program,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// 0 too for a tool that is no shell and reported no error.
    Exited(i64),
    /// The tool itself reported an error.
    Refused,
    Denied,
    TimedOut,
    /// Cancelled or still running: nobody knows how it would end.
    Unfinished,
}

/// A tool call, free of any host's names and markers.
#[derive(Clone, Debug)]
pub struct Call {
    pub tool: String,
    pub action: Action,
    /// The arguments that affect what it does, as text.
    pub arguments: String,
    /// Of the call exactly as made, which is what the host's own repeat reminder compares.
    pub exact: Digest,
    pub output: String,
    pub status: Status,
    /// The model answer that it came from. A call with none is an attempt of its own.
    pub step: Option<(u64, u64)>,
    pub directory: String,
}

impl Call {
    /// The files that an edit is about. A refused patch is about those that its error names.
    pub fn files_at_stake(&self) -> Vec<&str> {
        let Action::Edit { paths } = &self.action else {
            return Vec::new();
        };
        let all = paths.iter().map(String::as_str);
        let complaint = self.output.lines().next().unwrap_or_default();
        let named: Vec<&str> = all
            .clone()
            .filter(|path| complaint.contains(path))
            .collect();
        if self.status == Status::Exited(0) || named.is_empty() {
            all.collect()
        } else {
            named
        }
    }
}

/// The folders that learned paths are written relative to.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub root: String,
    pub home: String,
}

#[derive(Debug)]
pub struct Reading<'a> {
    pub call: &'a Call,
    pub place: &'a Place,
    /// Empty unless this is a shell call that was understood.
    pub script: Script,
    /// How many tests passed in a run that failed.
    pub passes: u32,
    pub tests_ran: bool,
    /// It got as far as the code, and failed there.
    pub diagnosed: bool,
    /// The failure's signature.
    pub failure: Option<Digest>,
    pub troubles: Vec<Trouble>,
    pub edited: Vec<String>,
}

impl<'a> Reading<'a> {
    pub fn of(call: &'a Call, place: &'a Place) -> Self {
        let script = match &call.action {
            Action::Shell { dialect, line } => {
                Script::read(*dialect, line, &call.directory, &place.home)
            }
            _ => None,
        };
        let mut reading = Self {
            call,
            place,
            script: script.unwrap_or_default(),
            passes: 0,
            tests_ran: false,
            diagnosed: false,
            failure: None,
            troubles: Vec::new(),
            edited: Vec::new(),
        };
        match (call.status, &call.action) {
            (Status::Unfinished, _) => {}
            (Status::TimedOut, _) => reading.failure = Some(digest(["timed out", &call.arguments])),
            (Status::Exited(status), Action::Shell { .. }) => reading.read_shell(status),
            (Status::Exited(0), Action::Edit { paths }) => {
                let locate =
                    |path: &String| path::resolve(Some(&call.directory), path, &place.home);
                reading.edited = paths.iter().filter_map(locate).collect();
            }
            (Status::Exited(0), _) => {}
            // Below its first line, a refusal of an edit quotes the attempt, which differs each time.
            (_, Action::Edit { .. }) => {
                let complaint = without_noise(call.output.lines().next().unwrap_or_default());
                reading.failure = Some(digest(
                    call.files_at_stake()
                        .into_iter()
                        .chain([complaint.as_str()]),
                ));
            }
            _ => reading.failure = Some(digest([&call.tool, &without_noise(&call.output)])),
        }
        reading
    }

    fn read_shell(&mut self, status: i64) {
        let (script, output) = (&self.script, self.call.output.as_str());
        let has_worker = script.active().next().is_some() || script.runs.is_empty();
        let report = if has_worker {
            Report::read(output)
        } else {
            Report::default()
        };
        let succeeded =
            status == 0 && (0..script.runs.len()).all(|index| script.status_covers(index));
        let is_remote = script
            .runs
            .iter()
            .any(|run| run.intent == Intent::Remote && run.tool() != "docker-compose");
        if !succeeded && !script.runs.is_empty() {
            self.troubles = trouble::find(script, output, status);
        }
        // Unless the shell itself names a typed program, the text may be a file's, a log line or another machine's.
        let is_hearsay = !has_worker
            || is_remote
            || report.verdict == Some(Verdict::Passed)
            || script.shows_files();
        let is_covered = |run: usize| status == 0 && script.status_covers(run);
        self.troubles.retain(|trouble| {
            (trouble.layer.is_some() || trouble.class == Class::Lost || !is_hearsay)
                && !is_covered(trouble.run)
        });
        if failure::shell_failed(script, status, output, &report, &self.troubles) {
            let silent = || digest([&self.call.arguments, &status.to_string()]);
            self.failure = Some(failure::signature(output, &report).unwrap_or_else(silent));
        }
        let edit_failed =
            |index: usize| status != 0 && script.active().all(|(worker, _)| worker <= index);
        let editors = script
            .runs
            .iter()
            .enumerate()
            .filter(|(index, _)| !edit_failed(*index));
        self.edited = editors
            .flat_map(|(_, run)| edits::targets(run, &self.place.home))
            .collect();
        self.diagnosed = !report.crashes.is_empty()
            || output.lines().any(failure::points_at_code) && self.failure.is_some()
            || report
                .diagnostics
                .iter()
                .any(|line| line.trim_start().starts_with("-->"));
        (self.passes, self.tests_ran) = (report.passes, report.tests_ran);
    }

    /// The test run, build or lint that this call is for.
    pub fn check(&self) -> Option<&run::Run> {
        let is_check = |run: &run::Run| !run.inert && (run.intent.is_check() || self.tests_ran);
        self.script
            .active()
            .rev()
            .map(|(_, run)| run)
            .find(|run| is_check(run))
    }

    pub fn is_waiting(&self) -> bool {
        let is_wait = |word: &shell::Word| {
            ["--watch", "--wait", "watch", "wait"].contains(&word.text.as_str())
        };
        let waits = |run: &run::Run| match run.intent {
            Intent::Wait => true,
            Intent::Other | Intent::Remote => run
                .arguments
                .iter()
                .enumerate()
                .any(|(at, word)| is_wait(word) && (at < 3 || word.text.starts_with('-'))),
            _ => false,
        };
        self.call.action == Action::Wait || self.script.runs.iter().any(waits)
    }

    /// Stands for the commit that `git bisect` checked out. It prints that on the line after its count.
    pub fn bisection_step(&self) -> Option<Digest> {
        self.script
            .runs
            .iter()
            .find(|run| run.tool() == "git" && run.subcommand() == Some("bisect"))?;
        let (_, step) = self.call.output.rsplit_once("Bisecting: ")?;
        Some(digest(step.lines().take(2)))
    }

    pub fn is_search(&self) -> bool {
        let searches = self
            .script
            .runs
            .iter()
            .any(|run| run.intent == Intent::Search);
        self.call.action == Action::Search || searches && self.script.active().next().is_none()
    }

    /// What was called, in words that are safe to store and to show.
    pub fn label(&self) -> String {
        // Of several programs, nobody knows which one it was, unless it reported on tests.
        let runs = &self.script.runs;
        let programs: Vec<_> = runs
            .iter()
            .filter(|run| runs.len() == 1 || run.intent != Intent::Builtin && !run.piped)
            .collect();
        let is_certain = programs.len() == 1
            && !(0..runs.len()).any(|index| self.script.may_be_a_stray_value(index));
        let only = programs.first().copied().filter(|_| is_certain);
        let name = self
            .check()
            .filter(|_| self.tests_ran)
            .or(only)
            .map(run::Run::tool)
            .filter(|name| safe::is_name(name));
        name.or(Some(self.call.tool.as_str()).filter(|name| safe::is_token(name)))
            .unwrap_or("a tool")
            .to_owned()
    }
}
