//! Follows TokenEconomizer's shell edits, but tells files apart by path.

use super::path;
use super::run::Run;
use super::vocabulary::Intent;

const NOT_SOURCE: &[&str] = &["log", "out", "err", "tmp", "pid", "bak", "diff", "patch"];
const WRITES_IN_CODE: &[&str] = &[
    "write_text(",
    "write_bytes(",
    "writeFileSync(",
    "'w')",
    "\"w\")",
    "'w',",
    "\"w\",",
    "'wb')",
    "\"wb\")",
];

/// The files that a run rewrites. A patch or a script counts as one file of unknown name.
pub fn targets(run: &Run, home: &str) -> Vec<String> {
    // A program's captured output is no edit; text that the agent wrote out is.
    let written = run.writes.iter().filter(|_| run.intent.is_passive());
    let files = written
        .map(|word| word.text.as_str())
        .chain(rewritten_by(run));
    let locate = |file: &str| {
        let absolute = path::resolve(run.directory.as_deref(), file, home);
        path::identity(absolute.as_deref().unwrap_or(file))
    };
    files.filter(|file| is_source(file)).map(locate).collect()
}

/// Whether it replaces all of a file with text that the agent wrote out.
pub fn overwrites(run: &Run) -> bool {
    let appends =
        |text: &str| ["-a", "--append", "-append"].contains(&text.to_ascii_lowercase().as_str());
    match run.tool() {
        "tee" | "set-content" | "out-file" => !run.has_argument(appends),
        _ => run.intent.is_passive() && !run.writes.is_empty() && !run.appends,
    }
}

fn rewritten_by(run: &Run) -> Option<&str> {
    let mut operands = run.operands().map(|word| word.text.as_str());
    match (run.tool(), run.subcommand().unwrap_or_default()) {
        ("sed" | "perl", _) if run.has_argument(is_in_place) => operands.skip(1).last(),
        ("tee" | "set-content" | "add-content" | "out-file", _) => operands.next(),
        ("cp" | "mv", _) => operands.last(),
        ("patch" | "apply_patch", _) | ("git", "apply") => Some("(patch)"),
        _ if run.intent != Intent::Interpret => None,
        _ if writes_files(&run.input) || run.has_argument(writes_files) => Some("(script)"),
        _ => None,
    }
}

fn is_in_place(option: &str) -> bool {
    let is_short =
        option.starts_with('-') && !option.starts_with("--") && !option.starts_with("-M");
    option.starts_with("--in-place") || is_short && option.contains('i')
}

fn writes_files(code: &str) -> bool {
    WRITES_IN_CODE.iter().any(|call| code.contains(call))
}

fn is_source(file: &str) -> bool {
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    !file.starts_with("/dev/") && !NOT_SOURCE.contains(&extension)
}
