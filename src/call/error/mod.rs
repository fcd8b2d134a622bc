//! Follows TokenEconomizer's error classes, with more of them, and blames only what the error names.

mod hosts;
mod lines;
mod translated;

pub use hosts::{downloads, has_connection_error};

use super::pattern::Hit;
use super::run::{Layer, Run};
use super::script::Script;
use super::vocabulary::tool_name;
use Class::*;
use lines::{IMPLIED_VARIABLES, LINES};
use serde::{Deserialize, Serialize};

const MAX_ERRORS: usize = 48;

/// Why a command could not do its work, when the cause is the environment and not the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    NoProgram,
    NoModule,
    NoFile,
    NoProject,
    /// A header, a library or restored packages that a build needs.
    NoPrerequisite,
    NoPermission,
    NoVariable,
    NoConnection,
    BadLabel,
    /// A flag can cure it.
    Usage,
    /// One of git's settings can cure it.
    Git,
    /// `cd` failed, so nobody knows where the rest ran.
    #[serde(rename = "Lost")]
    NoFolder,
}

/// An error of a known class, with the run that is to blame for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownError {
    pub class: Class,
    /// The program, module, variable or host; for `Usage`, `Git` and `NoProject`, the error's fixed words.
    pub name: String,
    /// The run that it stopped.
    pub run: usize,
    /// The layer of that run that the error names. With none, something further in is at fault.
    pub layer: Option<usize>,
}

impl KnownError {
    fn in_run(run: usize, class: Class, name: &str) -> Self {
        Self {
            class,
            name: name.to_owned(),
            run,
            layer: None,
        }
    }
}

pub fn find(script: &Script, output: &str) -> Vec<KnownError> {
    let mut found = in_any_language(script, output);
    for (pattern, variable) in &IMPLIED_VARIABLES {
        if pattern.is_in(output) {
            found.extend(
                sole_worker(script).map(|run| KnownError::in_run(run, NoVariable, variable)),
            );
        }
    }
    for (class, pattern) in &LINES {
        for mut hit in pattern.hits(output).take(MAX_ERRORS) {
            if matches!(class, Usage | Git | NoProject) {
                hit.subject = pattern.literal().trim();
            }
            let error = blame(script, *class, hit);
            found.extend(error.filter(|error| !found.contains(error)));
        }
    }
    found.truncate(MAX_ERRORS);
    found
}

/// A shape alone is believed only about a word that is on the command line.
fn in_any_language(script: &Script, output: &str) -> Vec<KnownError> {
    let complaints = translated::complaints(output).take(MAX_ERRORS);
    let mut found: Vec<_> = complaints
        .filter_map(|(class, hit)| blame(script, class, hit))
        .collect();
    found.retain(|error| error.layer.is_some() || error.class == NoFolder);
    found.dedup();
    found
}

/// The fixed words of each error that a setting of git's can cure.
pub fn git_errors() -> impl Iterator<Item = &'static str> {
    fixed_words(Git)
}

/// Those of each error that a flag can cure.
pub fn usage_errors() -> impl Iterator<Item = &'static str> {
    fixed_words(Usage)
}

fn fixed_words(wanted: Class) -> impl Iterator<Item = &'static str> {
    let rows = LINES.iter().filter(move |(class, _)| *class == wanted);
    rows.map(|(_, pattern)| pattern.literal().trim())
}

fn blame(script: &Script, class: Class, hit: Hit) -> Option<KnownError> {
    let name = hit.subject;
    if let Some(mut error) = typed_on_the_line(script, class, name) {
        if class == NoProgram && script.may_be_a_stray_value(error.run) {
            return None;
        }
        if class == NoProgram && name.contains('/') {
            error.class = NoFile;
        }
        return Some(error);
    }
    let is_wrapper = |run: &Run| run.wrappers.iter().any(|wrapper| wrapper == name);
    match class {
        NoFolder => Some(KnownError::in_run(0, class, name)),
        NoFile | NoPermission => None,
        NoProgram if !is_from_a_shell(hit.line) || script.runs.iter().any(is_wrapper) => None,
        NoConnection => hosts::unreachable(script, hit.line),
        _ => Some(KnownError::in_run(sole_worker(script)?, class, name)),
    }
}

/// The error, if it names a program, module or script that the command line does.
fn typed_on_the_line(script: &Script, class: Class, name: &str) -> Option<KnownError> {
    let is_named = |layer: &Layer| match class {
        NoProgram => !layer.is_module && layer.typed == name,
        NoModule => layer.is_module && layer.typed == name,
        NoFile | NoPermission => layer.typed.contains(['.', '/']) && layer.tool == tool_name(name),
        _ => false,
    };
    script.runs.iter().enumerate().find_map(|(index, run)| {
        Some(KnownError {
            layer: Some(run.layers.iter().position(is_named)?),
            ..KnownError::in_run(index, class, name)
        })
    })
}

/// A script's own complaint does not count: the "command" may be half of a password in a file that it sourced.
fn is_from_a_shell(line: &str) -> bool {
    let source = line.split(':').next().unwrap_or_default();
    translated::is_shell(source)
}

/// The run behind an error that names none, if only one tool can be.
fn sole_worker(script: &Script) -> Option<usize> {
    let mut workers: Vec<_> = script.active().collect();
    if workers.len() > 1 {
        workers.retain(|(_, run)| !run.intent.changes_things());
    }
    let (index, first) = workers.first()?;
    let is_same_tool = |run: &Run| run.spelling.first() == first.spelling.first();
    workers
        .iter()
        .all(|(_, run)| is_same_tool(run))
        .then_some(*index)
}
