//! Follows TokenEconomizer's error classes, with more of them, and blames only what the error names.

use super::path;
use super::pattern::{Hit, Pattern, pattern};
use super::run::Run;
use super::script::Script;
use super::vocabulary::tool_name;
use Class::*;
use serde::{Deserialize, Serialize};

const MAX_TROUBLES: usize = 48;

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
    Lost,
}

/// Each `Usage` literal is quoted to the model, so it must read as the tool's own words.
static LINES: [(Class, Pattern); 66] = [
    (
        NoProgram,
        pattern(
            "not found",
            r"(?:^|: )([^\s:]+): (?:command )?not found$|command not found: (\S+)$",
        ),
    ),
    (
        NoProgram,
        pattern(
            "failed to run command",
            r"command \W+([\w.+-]+)\W+ No such file",
        ),
    ),
    (
        NoProgram,
        pattern("env: ", r"^\S*env: \W*([\w.+-]+)\W+ No such file"),
    ),
    (
        NoProgram,
        pattern("is not recognized", r"'([^\s']+)' is not recognized"),
    ),
    (
        NoProgram,
        pattern("CommandNotFoundException", r"\((\S+):String\)"),
    ),
    (NoProgram, pattern("Failed to spawn: ", r"`(\S+)`")),
    (
        NoModule,
        pattern(
            "No module named",
            r"(?:Error:|python[\w.]*:) No module named '?([\w.]+)",
        ),
    ),
    (
        NoModule,
        pattern(
            "Cannot find ",
            r"Error\S*(?: \S+)?: Cannot find (?:module|package) '([\w@][\w@./-]*)'",
        ),
    ),
    (
        NoModule,
        pattern(
            "Cannot find module '",
            r"^ +Cannot find module '([\w@][\w@./-]*)' from",
        ),
    ),
    (
        NoModule,
        pattern(
            "Could not find ",
            r"^Could not find (?:gem '([\w-]+)|([\w-]+)-\d.* in (?:any of|locally))",
        ),
    ),
    (
        NoModule,
        pattern("cannot load such file", r"file -- ([\w/-]+)"),
    ),
    (
        NoFile,
        pattern("can't open file", r"file '(.+)': \[Errno 2\]"),
    ),
    (
        NoFile,
        pattern(
            ": No such file or directory",
            r"^\S*sh: (?:line \d+: )?(\S+): No such",
        ),
    ),
    (
        NoFile,
        pattern(
            "no such file or directory: ",
            r"^\S+ no such file or directory: (\S+)$",
        ),
    ),
    (NoFile, pattern("Cannot find module '/", r"module '(\S+)'")),
    (
        NoPermission,
        pattern(
            "Permission denied",
            r"^\S*sh: (?:line \d+: |\d+: )?(\S+): Permission",
        ),
    ),
    (
        NoPermission,
        pattern("permission denied: ", r"^\S+ permission denied: (\S+)$"),
    ),
    (NoProject, pattern("could not find `Cargo.toml`", "")),
    (NoProject, pattern("issing script: ", "^npm ")),
    (NoProject, pattern("Could not read package.json", "")),
    (NoProject, pattern("ERR_PNPM_NO_", "")),
    (
        NoProject,
        pattern(
            "No rule to make target",
            r"'\.  Stop\.$|^make: [^,]*Stop\.$",
        ),
    ),
    (NoProject, pattern("no makefile found", "")),
    (NoProject, pattern("go.mod file not found", "")),
    (NoProject, pattern("does not contain main module", "")),
    (NoProject, pattern("there is no POM in this directory", "")),
    (NoProject, pattern("Could not locate Gemfile", "")),
    (NoProject, pattern("error MSB1003", "")),
    (NoProject, pattern("error: no such command", "")),
    (
        NoProject,
        pattern("Python was not found; run without arguments", ""),
    ),
    (
        NoVariable,
        pattern(
            "variable",
            r"(?i:environment|env) variable:? \W?([A-Z][A-Z0-9_]{2,})\b",
        ),
    ),
    (
        NoVariable,
        pattern("env", r"\b([A-Z][A-Z0-9_]{2,})\W? env(?:ironment)? var"),
    ),
    (
        NoVariable,
        pattern(
            "KeyError",
            r#"key not found: "([A-Z][A-Z0-9_]{2,})"|KeyError: '([A-Z][A-Z0-9_]{2,})'"#,
        ),
    ),
    (
        NoVariable,
        pattern(
            " set",
            r"\b([A-Z][A-Z0-9_]{2,})\W? (?:(?:is |was )?not|must be|needs to be) set",
        ),
    ),
    (
        NoVariable,
        pattern(": unbound variable", r"\b([A-Z][A-Z0-9_]{2,}): unbound"),
    ),
    (NoConnection, pattern("ould not resolve host", "")),
    (NoConnection, pattern("unable to resolve host", "")),
    (NoConnection, pattern("Failed to connect to", "")),
    (NoConnection, pattern("Connection refused", "")),
    (NoConnection, pattern("Connection timed out", "")),
    (NoConnection, pattern("Network is unreachable", "")),
    (NoConnection, pattern("No route to host", "")),
    (
        NoConnection,
        pattern("Failed to establish a new connection", ""),
    ),
    (NoConnection, pattern("getaddrinfo ", "ENOTFOUND|EAI_AGAIN")),
    (NoConnection, pattern("no such host", "")),
    (BadLabel, pattern("Failed to import test module", "")),
    (BadLabel, pattern("._FailedTest", "")),
    (
        BadLabel,
        pattern("ERROR: ", "^ERROR: (?:file or directory )?not found"),
    ),
    (Usage, pattern("build constraints exclude all Go files", "")),
    (Usage, pattern("matched no packages", "")),
    (Usage, pattern("inconsistent vendoring", "")),
    (Usage, pattern("error obtaining VCS status", "")),
    (Usage, pattern("requires the features", "")),
    (
        Usage,
        pattern("could not determine which binary to run", ""),
    ),
    (Usage, pattern("import file mismatch", "")),
    (Usage, pattern("settings are not configured", "")),
    (Usage, pattern("undefined reference to", "")),
    (Usage, pattern("only available with", "-std=")),
    (Usage, pattern("Specify which project", "")),
    (Usage, pattern("flag is provided", "Cannot use JSX")),
    (Usage, pattern("arguments are required", "")),
    (Usage, pattern("required arguments were not provided", "")),
    (Usage, pattern("Missing option", "")),
    (Usage, pattern("required flag", "")),
    (
        Lost,
        pattern("cd:", "(?i)cd:.*(?:no such file|not a directory|can't cd)"),
    ),
    (Lost, pattern("-Location", "^(?:Set|Push)-Location ?: ")),
];

/// Errors that ask for a variable without naming it.
static IMPLIED_VARIABLES: [(Pattern, &str); 1] = [(
    pattern("'ascii' codec can't encode", ""),
    "PYTHONIOENCODING",
)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trouble {
    pub class: Class,
    /// The program, module, variable or host; for `Usage` and `NoProject`, the error's fixed words.
    pub name: String,
    /// The run that it stopped.
    pub run: usize,
    /// The layer of that run that the error names. With none, something further in is at fault.
    pub layer: Option<usize>,
}

pub fn find(script: &Script, output: &str, status: i64) -> Vec<Trouble> {
    let mut found = missing_in_any_language(script, output, status);
    let implied = IMPLIED_VARIABLES
        .iter()
        .filter(|(pattern, _)| pattern.is_in(output));
    found.extend(implied.filter_map(|(_, name)| {
        blame(
            script,
            NoVariable,
            Hit {
                line: name,
                subject: name,
            },
        )
    }));
    for (class, pattern) in &LINES {
        for mut hit in pattern.hits(output).take(MAX_TROUBLES) {
            if matches!(class, Usage | NoProject) {
                hit.subject = pattern.literal().trim();
            }
            found.extend(blame(script, *class, hit).filter(|trouble| !found.contains(trouble)));
        }
    }
    found.truncate(MAX_TROUBLES);
    found
}

/// Shells translate their messages, but not their shape.
fn missing_in_any_language(script: &Script, output: &str, status: i64) -> Vec<Trouble> {
    static CMDLET: Pattern = pattern("mdlet", r"^(\S+?) ?: ");
    static SHELL: Pattern = pattern("sh: ", r"^\S*sh: [^:]*\d[^:]*: ([^\s:/]+)(?::|：)");
    let powershell = CMDLET
        .hits(output)
        .filter(|hit| hit.line.matches(hit.subject).count() > 1);
    let posix = SHELL.hits(if status == 127 { output } else { "" });
    let mut found: Vec<_> = powershell
        .chain(posix)
        .take(MAX_TROUBLES)
        .filter_map(|hit| blame(script, NoProgram, hit))
        .collect();
    found.retain(|trouble| trouble.layer.is_some());
    found.dedup();
    found
}

fn blame(script: &Script, class: Class, hit: Hit) -> Option<Trouble> {
    let name = hit.subject;
    let trouble = |run, layer| {
        Some(Trouble {
            class,
            name: name.to_owned(),
            run,
            layer,
        })
    };
    let named = script.runs.iter().enumerate().find_map(|(index, run)| {
        let layer = run.layers.iter().position(|layer| match class {
            NoProgram => !layer.is_module && layer.typed == name,
            NoModule => layer.is_module && layer.typed == name,
            NoFile | NoPermission => {
                layer.typed.contains(['.', '/']) && layer.tool == tool_name(name)
            }
            _ => false,
        })?;
        Some((index, layer))
    });
    match (class, named) {
        (NoProgram, Some((run, _))) if script.may_be_a_stray_value(run) => None,
        (_, Some((run, layer))) if class == NoProgram && name.contains('/') => Some(Trouble {
            class: NoFile,
            ..trouble(run, Some(layer))?
        }),
        (_, Some((run, layer))) => trouble(run, Some(layer)),
        (Lost, _) => trouble(0, None),
        (NoFile | NoPermission, _) => None,
        (NoProgram, _) if !from_a_shell(hit.line) => None,
        (NoProgram, _)
            if script
                .runs
                .iter()
                .any(|run| run.wrappers.iter().any(|wrapper| wrapper == name)) =>
        {
            None
        }
        (NoConnection, _) => script.active().find_map(|(index, run)| {
            // The URL is often quoted too, even when it was a proxy that failed.
            let blames = |host: &String| {
                hit.line
                    .split(' ')
                    .any(|word| word.contains(host.as_str()) && !word.contains("://"))
            };
            let host = hosts(run).find(blames)?;
            Some(Trouble {
                name: host,
                ..trouble(index, None)?
            })
        }),
        _ => trouble(sole_worker(script)?, None),
    }
}

/// A script's own complaint does not count: the "command" may be half of a password in a file that it sourced.
fn from_a_shell(line: &str) -> bool {
    line.split(':')
        .next()
        .is_some_and(|source| ["sh", "bash", "zsh", "dash"].contains(&path::file_name(source)))
}

/// The run behind an error that names none, if only one tool can be.
fn sole_worker(script: &Script) -> Option<usize> {
    let mut workers = script
        .active()
        .filter(|(_, run)| !run.intent.changes_things());
    let (index, run) = workers.next().or(script
        .active()
        .next()
        .filter(|_| script.active().count() == 1))?;
    workers
        .all(|(_, other)| other.spelling.first() == run.spelling.first())
        .then_some(index)
}

/// The hosts in a run's URLs, without credentials or ports.
pub fn hosts(run: &Run) -> impl Iterator<Item = String> {
    run.operands()
        .filter(|word| !word.expands)
        .filter_map(|word| {
            let address = match word.text.split_once("://") {
                Some((_, address)) => address,
                None if word.text.starts_with("git@") => &word.text,
                None if ["curl", "wget"].contains(&run.tool()) => &word.text,
                None => return None,
            };
            let authority = address.split(['/', '?', '#']).next()?;
            let host = authority.rsplit('@').next()?.split(':').next()?;
            // An `@` further on means that a password held a slash, and this is the user's name.
            let is_certain =
                authority.contains('@') || !authority.contains(':') || !address.contains('@');
            (is_certain && host.contains('.')).then(|| host.to_ascii_lowercase())
        })
}
