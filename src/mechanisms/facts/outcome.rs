//! How one run of a call went, when the call's one status and output have to speak for all of them.

use super::form;
use super::known::Known;
use crate::call::error::{Class, KnownError};
use crate::call::shell::Join;
use crate::call::vocabulary::Intent;
use crate::call::{Reading, Status, safe};

/// Parts a form from its outcome in an outcome line.
pub const ARROW: &str = " => ";

const INSTALLED: &[&str] = &[
    "Successfully installed",
    "Setting up ",
    "added ",
    "Installed ",
    "Bundle complete",
    "  Restored ",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// It started and did its job. Tests that ran and failed count: the runner worked.
    Worked,
    /// It failed before it got to the code.
    Failed,
    Unknown,
}

pub fn outcome(reading: &Reading, index: usize) -> Outcome {
    let Status::Exited(status) = reading.call.status else {
        return Outcome::Unknown;
    };
    let may_have_been_stopped = reading.errors.iter().any(|error| error.run <= index);
    if !reading.script.surely_ran(index) || may_have_been_stopped {
        Outcome::Unknown
    } else if status_shows_success(reading, index, status)
        || output_shows_success(reading, index, status)
    {
        Outcome::Worked
    } else if is_to_blame(reading, index) {
        Outcome::Failed
    } else {
        Outcome::Unknown
    }
}

fn status_shows_success(reading: &Reading, index: usize, status: i64) -> bool {
    let runs = &reading.script.runs;
    let came_through_it = |error: &KnownError| {
        runs[index..error.run]
            .iter()
            .all(|run| run.join == Join::And)
    };
    let let_the_next_start =
        !runs[index].intent.is_check() && reading.errors.iter().any(came_through_it);
    let_the_next_start || status == 0 && reading.script.status_covers(index)
}

fn output_shows_success(reading: &Reading, index: usize, status: i64) -> bool {
    let script = &reading.script;
    let run = &script.runs[index];
    let later = &script.runs[index + 1..];
    let output = &reading.call.output;
    let is_only_check = script
        .active()
        .all(|(other, run)| other == index || !run.intent.is_check());
    let seems_fine = status == 0 && reading.failure.is_none();
    match run.intent {
        Intent::Test => is_only_check && reading.tests_ran,
        Intent::Build if reading.failed_in_code => is_only_check,
        Intent::Install => output.lines().any(is_install_report),
        Intent::Fetch => {
            let has_answer = later.iter().all(|run| run.piped) && !output.trim().is_empty();
            seems_fine && has_answer
        }
        // Silence proves nothing when a filter may have eaten the error.
        _ => {
            let is_filtered = later
                .iter()
                .any(|run| run.piped && run.intent == Intent::Search);
            let may_hide_errors = run.hides_errors || !run.writes.is_empty() || is_filtered;
            seems_fine && !may_hide_errors
        }
    }
}

pub fn is_install_report(line: &str) -> bool {
    INSTALLED.iter().any(|mark| line.starts_with(mark))
}

fn is_to_blame(reading: &Reading, index: usize) -> bool {
    let intent = reading.script.runs[index].intent;
    let is_only_worker = reading.script.active().all(|(other, _)| other == index);
    // An interpreter's status is its script's.
    let has_own_status = !intent.is_passive() && intent != Intent::Interpret;
    let failed_before_code =
        reading.failure.is_some() && (!reading.failed_in_code || intent == Intent::Install);
    is_only_worker && has_own_status && failed_before_code
}

/// A run's form and how it ended, which is all that the distiller sees of it.
pub fn line(reading: &Reading, index: usize, worked: bool) -> Option<String> {
    let run = &reading.script.runs[index];
    let is_known_work = match run.intent {
        Intent::Test | Intent::Build | Intent::Install => true,
        Intent::View | Intent::Search | Intent::Change => false,
        _ => run.spelling.len() > 1,
    };
    let ending = match reading.errors.iter().find(|error| error.run == index) {
        Some(error) => ending_on(error),
        None if is_known_work => ending(reading, worked)?.to_owned(),
        None => return None,
    };
    let form = form::whole(reading, run)?.text;
    Some(format!("{form}{ARROW}{ending}"))
}

/// Whether the form in an outcome line is known, and the name of what was missing.
pub fn is_known(line: &str, known: &Known) -> bool {
    let (form, ending) = line.split_once(ARROW).unwrap_or((line, ""));
    let missing = ending
        .splitn(3, ' ')
        .nth(2)
        .filter(|_| ending.starts_with("missing "));
    known.command(form) && missing.is_none_or(|name| known.word(name))
}

fn ending_on(error: &KnownError) -> String {
    let name = &error.name;
    let ending = match error.class {
        Class::NoProgram if safe::is_name(name) => return format!("missing command {name}"),
        Class::NoModule | Class::NoPrerequisite if safe::is_name(name) => {
            return format!("missing dependency {name}");
        }
        Class::NoProgram | Class::NoModule | Class::NoFile | Class::NoProject => "not found",
        Class::Usage | Class::BadLabel => "bad usage",
        Class::NoVariable => "needs a variable",
        _ => "failed",
    };
    ending.to_owned()
}

fn ending(reading: &Reading, worked: bool) -> Option<&'static str> {
    match (reading.tests_ran, reading.failure) {
        (true, Some(_)) => Some("tests failed"),
        (true, None) => Some("tests passed"),
        (false, Some(_)) => Some("failed"),
        (false, None) => worked.then_some("ok"),
    }
}
