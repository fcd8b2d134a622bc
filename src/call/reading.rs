//! What a call comes to, for facts and guard alike.

use super::error::{self, Class, KnownError};
use super::harmless::is_harmless;
use super::noise::without_noise;
use super::report::{Report, Verdict};
use super::run::Run;
use super::script::Script;
use super::shell::Dialect;
use super::vocabulary::Intent;
use super::waits::waits;
use super::{
    Action, Call, Digest, Extent, Place, Status, edits, failure, keyed_digest, path, safe,
};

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
    pub failed_in_code: bool,
    /// The failure's signature.
    pub failure: Option<Digest>,
    /// The errors that the environment is to blame for. A call with none gets no hint.
    pub errors: Vec<KnownError>,
    /// Each file as `path::identity` gives it.
    pub edited: Vec<String>,
    pub extent: Extent,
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
            failed_in_code: false,
            failure: None,
            errors: Vec::new(),
            edited: Vec::new(),
            extent: Extent::Unknown,
        };
        match (call.status, &call.action) {
            (Status::Unfinished, _) => {}
            (Status::TimedOut, _) => {
                reading.failure = Some(keyed_digest(["timed out", &call.arguments]))
            }
            (Status::Exited(status), Action::Shell { .. }) => reading.read_shell(status),
            (Status::Exited(0), Action::Edit { paths, extent }) => {
                let locate =
                    |path: &String| path::resolve(Some(&call.directory), path, &place.home);
                let files = paths.iter().filter_map(locate);
                reading.edited = files.map(|file| path::identity(&file)).collect();
                reading.extent = *extent;
            }
            (Status::Exited(0), _) => {}
            (_, Action::Edit { .. }) => reading.failure = Some(refused_edit(call)),
            _ => reading.failure = Some(keyed_digest([&call.tool, &without_noise(&call.output)])),
        }
        reading
    }

    fn read_shell(&mut self, status: i64) {
        let output = self.call.output.as_str();
        let may_report = self.script.has_active_run() || self.script.runs.is_empty();
        let report = if may_report {
            Report::read(output)
        } else {
            Report::default()
        };
        self.errors = errors_of(&self.script, output, status, &report);
        if failure::shell_failed(&self.script, status, output, &report, &self.errors) {
            let silent = || keyed_digest([&self.call.arguments, &status.to_string()]);
            self.failure = Some(failure::signature(output, &report).unwrap_or_else(silent));
        }
        self.edited = edited_by(&self.script, status, &self.place.home);
        if self.script.runs.iter().any(edits::overwrites) {
            self.extent = Extent::Whole;
        }
        let is_located = self.failure.is_some() && output.lines().any(failure::points_at_code);
        self.failed_in_code = is_located || report.reached_code();
        self.passes = report.passes;
        self.tests_ran = report.tests_ran;
    }

    /// The test run, build or lint that this call is for.
    pub fn check(&self) -> Option<&Run> {
        let mut runs = self.script.active().map(|(_, run)| run);
        runs.rfind(|run| !run.inert && (run.intent.is_check() || self.tests_ran))
    }

    /// It edited, installed or moved something.
    pub fn changes_things(&self) -> bool {
        let has_change = self
            .script
            .runs
            .iter()
            .any(|run| run.intent.changes_things());
        !self.edited.is_empty() || has_change && self.failure.is_none()
    }

    /// A `cd` failed, so nobody knows where the rest ran.
    pub fn lost_its_folder(&self) -> bool {
        self.errors
            .iter()
            .any(|error| error.class == Class::NoFolder)
    }

    /// For a call that is no shell's, it does not matter.
    pub fn dialect(&self) -> Dialect {
        match self.call.action {
            Action::Shell { dialect, .. } => dialect,
            _ => Dialect::Posix,
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.call.action == Action::Wait || self.script.runs.iter().any(waits)
    }

    /// Stands for the commit that `git bisect` checked out. It prints that on the line after its count.
    pub fn bisection_step(&self) -> Option<Digest> {
        let bisects = |run: &&Run| run.tool() == "git" && run.subcommand() == Some("bisect");
        self.script.runs.iter().find(bisects)?;
        let (_, step) = self.call.output.rsplit_once("Bisecting: ")?;
        Some(keyed_digest(step.lines().take(2)))
    }

    pub fn is_search(&self) -> bool {
        let searches = self
            .script
            .runs
            .iter()
            .any(|run| run.intent == Intent::Search);
        self.call.action == Action::Search || searches && !self.script.has_active_run()
    }

    /// What was called, in words that are safe to store and to show.
    pub fn label(&self) -> String {
        let runner = self.check().filter(|_| self.tests_ran);
        let run = runner.or_else(|| self.sole_program());
        let mut tools = run
            .iter()
            .flat_map(|run| &run.layers)
            .map(|layer| &layer.tool);
        let name = match tools.rfind(|tool| safe::is_name(tool) && is_harmless(tool)) {
            Some(program) => program,
            _ if safe::is_token(&self.call.tool) => &self.call.tool,
            _ => "a tool",
        };
        name.to_owned()
    }

    /// Of several programs, nobody knows which one an outcome belongs to.
    fn sole_program(&self) -> Option<&Run> {
        let runs = &self.script.runs;
        if (0..runs.len()).any(|index| self.script.may_be_a_stray_value(index)) {
            return None;
        }
        let is_program =
            |run: &&Run| runs.len() == 1 || run.intent != Intent::Builtin && !run.piped;
        let mut programs = runs.iter().filter(is_program);
        programs.next().filter(|_| programs.next().is_none())
    }
}

/// Below its first line, a refusal quotes the attempt, which differs each time.
fn refused_edit(call: &Call) -> Digest {
    let complaint = without_noise(call.output.lines().next().unwrap_or_default());
    let mut parts = call.files_at_stake();
    parts.push(&complaint);
    keyed_digest(parts)
}

fn errors_of(script: &Script, output: &str, status: i64, report: &Report) -> Vec<KnownError> {
    let succeeded = |run: usize| status == 0 && script.status_covers(run);
    if (0..script.runs.len()).all(succeeded) {
        return Vec::new();
    }
    let is_remote = |run: &Run| run.intent == Intent::Remote && run.tool() != "docker-compose";
    let shows_other_text = script.shows_files() || script.runs.iter().any(is_remote);
    let has_failed_work = script.has_active_run() && report.verdict != Some(Verdict::Passed);
    // Unless the shell itself names a typed program, the text may be a file's, a log line or another machine's.
    let is_believed = |error: &KnownError| {
        let is_the_shells = error.layer.is_some() || error.class == Class::NoFolder;
        is_the_shells || has_failed_work && !shows_other_text
    };
    let mut errors = error::find(script, output);
    errors.retain(|error| is_believed(error) && !succeeded(error.run));
    errors
}

fn edited_by(script: &Script, status: i64, home: &str) -> Vec<String> {
    // A failing status is the last worker's, so only what came before that took place.
    let last_worker = script.active().next_back().map_or(0, |(index, _)| index);
    let done = if status == 0 {
        &script.runs[..]
    } else {
        &script.runs[..last_worker]
    };
    done.iter()
        .flat_map(|run| edits::targets(run, home))
        .collect()
}
