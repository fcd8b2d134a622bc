//! Follows TokenEconomizer's failure detection, but signs a failure by all that failed, not by its first line.

use super::report::{Report, Verdict};
use super::script::Script;
use super::trouble::Trouble;
use super::vocabulary::Intent;
use super::{Digest, digest, safe};
use std::collections::BTreeSet;

/// Whether a shell call failed, given that a pipe or a later command may have replaced its status.
pub fn shell_failed(
    script: &Script,
    status: i64,
    output: &str,
    report: &Report,
    troubles: &[Trouble],
) -> bool {
    let last = script.runs.last();
    let found_nothing = status == 1 && last.is_some_and(|run| run.intent == Intent::Search);
    if script.active().next().is_none() {
        let complains = |run: &super::run::Run| {
            output
                .lines()
                .any(|line| line.starts_with(&format!("{}: ", run.tool())))
        };
        return !troubles.is_empty()
            || status != 0 && (!found_nothing || last.is_some_and(complains));
    }
    if status != 0 && !found_nothing {
        return true;
    }
    if status == 0
        && script
            .active()
            .all(|(index, _)| script.status_covers(index))
    {
        return false;
    }
    let is_check = script.active().any(|(_, run)| run.intent.is_check());
    let speaks_for_itself =
        !script.shows_files() || is_check && report.verdict == Some(Verdict::Failed);
    !troubles.is_empty() || speaks_for_itself && report.shows_failure()
}

/// Equal for two runs in which the same things failed. `None` when the output says nothing.
pub fn signature(output: &str, report: &Report) -> Option<Digest> {
    let mut parts: BTreeSet<String> = report
        .counts
        .iter()
        .map(|count| (*count).to_owned())
        .collect();
    if !report.failing_tests.is_empty() {
        parts.extend(
            report
                .failing_tests
                .iter()
                .map(|name| without_position(name).to_owned()),
        );
        parts.extend(report.crashes.iter().map(|(kind, _)| (*kind).to_owned()));
        return Some(digest(&parts));
    }
    let mut lines: Vec<&str> = report
        .crashes
        .iter()
        .map(|(_, line)| *line)
        .chain(report.diagnostics.iter().copied())
        .collect();
    // A closing line alone is often the same whatever went wrong above it.
    let is_recognised = !lines.is_empty();
    lines.extend(output.lines().filter(|line| {
        if is_recognised {
            points_at_code(line)
        } else {
            !line.trim().is_empty()
        }
    }));
    parts.extend(lines.iter().map(|line| without_noise(line)));
    // Twenty alike in different places are not nineteen.
    parts.extend(
        lines
            .iter()
            .any(|line| points_at_code(line))
            .then(|| lines.len().to_string()),
    );
    (!parts.is_empty()).then(|| digest(&parts))
}

/// `src/a.py:3:1: …` or `a.ts(3,1): …`, perhaps after a short mark such as `e:`.
pub fn points_at_code(line: &str) -> bool {
    let is_place = |word: &str| {
        let (file, position) = word
            .trim_start_matches("file://")
            .split_once([':', '('])
            .unwrap_or_default();
        file.contains('.')
            && file.ends_with(char::is_alphabetic)
            && position.starts_with(|c: char| c.is_ascii_digit())
    };
    line.split(' ').take(2).any(is_place)
}

/// Playwright puts a test's line in its name, and an edit above it moves that.
fn without_position(name: &str) -> &str {
    name.rsplit_once(" › ")
        .filter(|(file, _)| file.contains(':'))
        .map_or(name, |(_, title)| title)
}

/// Drops what differs between two runs of one failure: positions, times, ids, counters and temporary paths.
/// A small number that stands alone stays, since it may be a status or how many things are still wrong.
pub fn without_noise(line: &str) -> String {
    const BEFORE_A_COUNTER: &[&str] = &[
        "line", "attempt", "try", "retry", "pid", "in", "after", "took",
    ];
    let is_mark = |c: char| !c.is_alphanumeric() && c != '_';
    let (mut kept, mut before) = (String::new(), "");
    for word in line
        .split_whitespace()
        .filter(|word| !word.contains("/tmp/") && !word.contains("\\Temp\\"))
    {
        let bare = word.trim_matches(is_mark);
        let is_small = (1..=3).contains(&bare.len()) && bare.bytes().all(|b| b.is_ascii_digit());
        let is_counter = word.starts_with(['#', '['])
            || BEFORE_A_COUNTER
                .iter()
                .any(|known| before.eq_ignore_ascii_case(known));
        let is_figure = is_small && !is_counter || word.contains('%');
        for part in word.split_inclusive(is_mark) {
            let name = part.trim_end_matches(is_mark);
            let is_id = name.len() >= 7 && name.bytes().all(|b| b.is_ascii_hexdigit())
                || name.len() >= 10 && !name.contains('_') && safe::looks_secret(name);
            if is_figure || !name.starts_with(|c: char| c.is_ascii_digit()) && !is_id {
                kept.push_str(part);
            }
        }
        before = bare;
    }
    kept
}
