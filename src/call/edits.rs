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
    let locate = |file: &str| {
        path::resolve(run.directory.as_deref(), file, home).unwrap_or_else(|| file.to_owned())
    };
    let is_source = |file: &&str| {
        !file.starts_with("/dev/")
            && file
                .rsplit_once('.')
                .is_none_or(|(_, extension)| !NOT_SOURCE.contains(&extension))
    };
    // A program's captured output is no edit; text that the agent wrote out is.
    let authored = run.writes.iter().filter(|_| run.intent.is_passive());
    let mut files: Vec<&str> = authored.map(|word| word.text.as_str()).collect();
    let operands = run.operands().map(|word| word.text.as_str());
    let in_place = run.has_argument(|text| {
        let is_short_options =
            text.starts_with('-') && !text.starts_with("--") && !text.starts_with("-M");
        text.starts_with("--in-place") || is_short_options && text.contains('i')
    });
    let writes_in_code = |code: &str| WRITES_IN_CODE.iter().any(|call| code.contains(call));
    match (run.tool(), run.subcommand().unwrap_or_default()) {
        ("sed" | "perl", _) if in_place => files.extend(operands.skip(1).last()),
        ("tee" | "set-content" | "add-content" | "out-file", _) => files.extend(operands.take(1)),
        ("cp" | "mv", _) => files.extend(operands.last()),
        ("patch" | "apply_patch", _) | ("git", "apply") => files.push("(patch)"),
        _ if run.intent == Intent::Interpret
            && (writes_in_code(&run.input) || run.has_argument(writes_in_code)) =>
        {
            files.push("(script)");
        }
        _ => {}
    }
    files.into_iter().filter(is_source).map(locate).collect()
}
