//! Follows TokenEconomizer's error classes, with more of them, and blames only what the error names.

mod lines;

use super::path;
use super::pattern::{Hit, Pattern, pattern};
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
    NoPermission,
    NoVariable,
    NoConnection,
    BadLabel,
    /// A flag can cure it.
    Usage,
    /// `cd` failed, so nobody knows where the rest ran.
    #[serde(rename = "Lost")]
    NoFolder,
}

/// An error of a known class, with the run that is to blame for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownError {
    pub class: Class,
    /// The program, module, variable or host; for `Usage` and `NoProject`, the error's fixed words.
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

pub fn find(script: &Script, output: &str, status: i64) -> Vec<KnownError> {
    let mut found = missing_in_any_language(script, output, status);
    for (pattern, variable) in &IMPLIED_VARIABLES {
        if pattern.is_in(output) {
            found.extend(
                sole_worker(script).map(|run| KnownError::in_run(run, NoVariable, variable)),
            );
        }
    }
    for (class, pattern) in &LINES {
        for mut hit in pattern.hits(output).take(MAX_ERRORS) {
            if matches!(class, Usage | NoProject) {
                hit.subject = pattern.literal().trim();
            }
            let error = blame(script, *class, hit);
            found.extend(error.filter(|error| !found.contains(error)));
        }
    }
    found.truncate(MAX_ERRORS);
    found
}

/// Shells translate their messages, but not their shape.
fn missing_in_any_language(script: &Script, output: &str, status: i64) -> Vec<KnownError> {
    static CMDLET: Pattern = pattern("mdlet", r"^(\S+?) ?: ");
    static SHELL: Pattern = pattern("sh: ", r"^\S*sh: [^:]*\d[^:]*: ([^\s:/]+)(?::|：)");
    let names_it_twice = |hit: &Hit| hit.line.matches(hit.subject).count() > 1;
    let powershell = CMDLET.hits(output).filter(names_it_twice);
    let posix = SHELL.hits(if status == 127 { output } else { "" });
    let hits = powershell.chain(posix).take(MAX_ERRORS);
    let mut found: Vec<_> = hits
        .filter_map(|hit| blame(script, NoProgram, hit))
        .collect();
    found.retain(|error| error.layer.is_some());
    found.dedup();
    found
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
        NoConnection => unreachable_host(script, hit.line),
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

fn unreachable_host(script: &Script, line: &str) -> Option<KnownError> {
    // The URL is often quoted too, even when it was a proxy that failed.
    let is_blamed = |host: &String| {
        let mut words = line.split(' ');
        words.any(|word| word.contains(host.as_str()) && !word.contains("://"))
    };
    script.active().find_map(|(index, run)| {
        let host = run.hosts().find(is_blamed)?;
        Some(KnownError::in_run(index, NoConnection, &host))
    })
}

/// A script's own complaint does not count: the "command" may be half of a password in a file that it sourced.
fn is_from_a_shell(line: &str) -> bool {
    let source = line.split(':').next().unwrap_or_default();
    ["sh", "bash", "zsh", "dash"].contains(&path::file_name(source))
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
