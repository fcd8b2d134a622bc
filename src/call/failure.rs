//! Follows TokenEconomizer's failure detection, but signs a failure by all that failed, not by its first line.

use super::report::{Report, Verdict};
use super::script::Script;
use super::trouble::Trouble;
use super::vocabulary::Intent;
use super::{Digest, digest};
use std::collections::BTreeSet;

/// Whether a shell call failed, given that a pipe or a later command may have replaced its status.
pub fn shell_failed(script: &Script, status: i64, output: &str, report: &Report, troubles: &[Trouble]) -> bool {
    let last = script.runs.last();
    let found_nothing = status == 1 && last.is_some_and(|run| run.intent == Intent::Search);
    if script.active().next().is_none() {
        let complains =
            |run: &super::run::Run| output.lines().any(|line| line.starts_with(&format!("{}: ", run.tool())));
        return !troubles.is_empty() || status != 0 && (!found_nothing || last.is_some_and(complains));
    }
    if status != 0 && !found_nothing {
        return true;
    }
    if status == 0 && script.active().all(|(index, _)| script.status_covers(index)) {
        return false;
    }
    let is_check = script.active().any(|(_, run)| run.intent.is_check());
    let speaks_for_itself = !script.shows_files() || is_check && report.verdict == Some(Verdict::Failed);
    !troubles.is_empty() || speaks_for_itself && report.shows_failure()
}

/// Equal for two runs in which the same things failed. `None` when the output says nothing.
pub fn signature(output: &str, report: &Report) -> Option<Digest> {
    const CLOSING_LINES: usize = 3;
    let mut parts: BTreeSet<String> = report.counts.iter().map(|count| (*count).to_owned()).collect();
    if !report.failing_tests.is_empty() {
        parts.extend(report.failing_tests.iter().map(|name| without_position(name).to_owned()));
        parts.extend(report.crashes.iter().map(|(kind, _)| (*kind).to_owned()));
    } else if !report.diagnostics.is_empty() || !report.crashes.is_empty() {
        let crashes = report.crashes.iter().map(|(_, line)| line);
        parts.extend(report.diagnostics.iter().chain(crashes).map(|line| without_noise(line)));
        parts.insert(report.diagnostics.len().to_string());
    } else {
        let lines = output.lines().rev().filter(|line| !line.trim().is_empty());
        parts.extend(lines.take(CLOSING_LINES).map(without_noise));
    }
    (!parts.is_empty()).then(|| digest(&parts))
}

/// Playwright puts a test's line in its name, and an edit above it moves that.
fn without_position(name: &str) -> &str {
    name.rsplit_once(" › ").filter(|(file, _)| file.contains(':')).map_or(name, |(_, title)| title)
}

/// Drops what differs between two runs of one failure: positions, times, addresses and temporary paths.
pub fn without_noise(line: &str) -> String {
    let mut kept = String::new();
    for word in line.split_whitespace().filter(|word| !word.contains("/tmp/") && !word.contains("\\Temp\\")) {
        for part in word.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let name = part.trim_end_matches(|c: char| !c.is_alphanumeric());
            let is_number = name.starts_with(|c: char| c.is_ascii_digit());
            let is_id = name.len() >= 7 && name.bytes().all(|b| b.is_ascii_hexdigit());
            if !is_number && !is_id {
                kept.push_str(part);
            }
        }
    }
    kept
}
