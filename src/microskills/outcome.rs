//! How one run of a call went, when the call's one status and output have to speak for all of them.

use crate::call::shell::Join;
use crate::call::trouble::Trouble;
use crate::call::vocabulary::Intent;
use crate::call::{Reading, Status};

const INSTALLED: &[&str] = &[
    "Successfully installed",
    "Setting up ",
    "added ",
    "Installed ",
    "Bundle complete",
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
    let (script, run) = (&reading.script, &reading.script.runs[index]);
    let Status::Exited(status) = reading.call.status else {
        return Outcome::Unknown;
    };
    if !script.surely_ran(index) || reading.troubles.iter().any(|trouble| trouble.run <= index) {
        return Outcome::Unknown;
    }
    let is_only_check = script
        .active()
        .all(|(other, run)| other == index || !run.intent.is_check());
    let seems_fine = status == 0 && reading.failure.is_none();
    let is_reached_through_it = |trouble: &Trouble| {
        script.runs[index..trouble.run]
            .iter()
            .all(|run| run.join == Join::And)
    };
    let has_worked = match run.intent {
        _ if reading.troubles.iter().any(is_reached_through_it) && !run.intent.is_check() => true,
        _ if status == 0 && script.status_covers(index) => true,
        Intent::Test => is_only_check && reading.tests_ran,
        Intent::Build if reading.diagnosed => is_only_check,
        Intent::Install => reading
            .call
            .output
            .lines()
            .any(|line| INSTALLED.iter().any(|mark| line.starts_with(mark))),
        Intent::Fetch => {
            seems_fine
                && script.runs[index + 1..].iter().all(|run| run.piped)
                && !reading.call.output.trim().is_empty()
        }
        // Silence proves nothing when a filter may have eaten the error.
        _ => {
            let is_filtered = script.runs[index + 1..]
                .iter()
                .any(|run| run.piped && run.intent == Intent::Search);
            seems_fine && !run.hides_errors && run.writes.is_empty() && !is_filtered
        }
    };
    // An interpreter's status is its script's.
    let is_to_blame = script.active().all(|(other, _)| other == index)
        && !run.intent.is_passive()
        && run.intent != Intent::Interpret;
    match () {
        () if has_worked => Outcome::Worked,
        () if is_to_blame
            && reading.failure.is_some()
            && (!reading.diagnosed || run.intent == Intent::Install) =>
        {
            Outcome::Failed
        }
        () => Outcome::Unknown,
    }
}
