//! Follows TokenEconomizer's failure detection, but signs a failure by all that failed, not by its first line.

use super::error::KnownError;
use super::noise::{without_noise, without_run_details};
use super::report::{Report, Verdict};
use super::run::Run;
use super::script::Script;
use super::vocabulary::Intent;
use super::{Digest, keyed_digest};
use std::collections::BTreeSet;

/// Whether a shell call failed, given that a pipe or a later command may have replaced its status.
pub fn shell_failed(
    script: &Script,
    status: i64,
    output: &str,
    report: &Report,
    errors: &[KnownError],
) -> bool {
    let last = script.runs.last();
    let found_nothing = status == 1 && last.is_some_and(|run| run.intent == Intent::Search);
    if status != 0 && !found_nothing {
        return true;
    }
    if !script.has_active_run() {
        let search_failed = found_nothing && last.is_some_and(|run| complains(run, output));
        return search_failed || !errors.is_empty();
    }
    let is_covered = script
        .active()
        .all(|(index, _)| script.status_covers(index));
    if status == 0 && is_covered {
        return false;
    }
    let has_check = script.active().any(|(_, run)| run.intent.is_check());
    let check_failed = has_check && report.verdict == Some(Verdict::Failed);
    let output_is_its_own = check_failed || !script.shows_files();
    !errors.is_empty() || output_is_its_own && report.shows_failure()
}

fn complains(run: &Run, output: &str) -> bool {
    let prefix = format!("{}: ", run.tool());
    output.lines().any(|line| line.starts_with(&prefix))
}

/// Equal for two runs in which the same things failed. `None` when the output says nothing.
pub fn signature(output: &str, report: &Report) -> Option<Digest> {
    let mut parts: BTreeSet<String> = report
        .counts
        .iter()
        .map(|count| count.to_string())
        .collect();
    if report.failing_tests.is_empty() {
        let lines = error_lines(output, report);
        parts.extend(lines.iter().map(|line| without_noise(line)));
        // Twenty alike in different places are not nineteen.
        if lines.iter().any(|line| points_at_code(line)) {
            parts.insert(lines.len().to_string());
        }
    } else {
        let tests = report
            .failing_tests
            .iter()
            .map(|name| without_position(name));
        parts.extend(tests.map(str::to_owned));
        parts.extend(report.crashes.iter().map(|crash| crash.kind.to_owned()));
        parts.extend(
            output
                .lines()
                .filter_map(complaint)
                .map(without_run_details),
        );
    }
    (!parts.is_empty()).then(|| keyed_digest(&parts))
}

/// What a failing test says is wrong, if this line holds that. While it changes, the agent is getting somewhere.
fn complaint(line: &str) -> Option<&str> {
    const LEADS: &[&str] = &[
        "E  ",
        "Expected",
        "expected",
        "Received",
        "Actual",
        "actual",
        "got:",
        "want:",
        "left:",
        "right:",
        "Which is:",
    ];
    let line = line.trim_start();
    let (lead, message) = line.split_once(": ").unwrap_or_default();
    let exception = lead.split(" [").next().unwrap_or_default();
    let is_exception = !exception.contains(' ')
        && (exception.ends_with("Error") || exception.ends_with("Exception"));
    if let Some(test) = line.strip_prefix("FAILED ") {
        test.split_once(" - ").map(|(_, message)| message)
    } else if is_exception || lead.contains("_test.go:") {
        Some(message)
    } else {
        LEADS
            .iter()
            .any(|lead| line.starts_with(lead))
            .then_some(line)
    }
}

fn error_lines<'a>(output: &'a str, report: &Report<'a>) -> Vec<&'a str> {
    let mut lines: Vec<&str> = report.crashes.iter().map(|crash| crash.line).collect();
    lines.extend(&report.diagnostics);
    if lines.is_empty() {
        // A closing line alone is often the same whatever went wrong above it.
        lines.extend(output.lines().filter(|line| !line.trim().is_empty()));
    } else {
        lines.extend(output.lines().filter(|line| points_at_code(line)));
    }
    lines
}

/// `src/a.py:3:1: …` or `a.ts(3,1): …`, perhaps after a short mark such as `e:`.
pub fn points_at_code(line: &str) -> bool {
    let is_place = |word: &str| {
        let word = word.trim_start_matches("file://");
        let (file, position) = word.split_once([':', '(']).unwrap_or_default();
        let has_extension = file.contains('.') && file.ends_with(char::is_alphabetic);
        has_extension && position.starts_with(|c: char| c.is_ascii_digit())
    };
    line.split(' ').take(2).any(is_place)
}

/// Playwright puts a test's line in its name, and an edit above it moves that.
fn without_position(name: &str) -> &str {
    match name.rsplit_once(" › ") {
        Some((file, title)) if file.contains(':') => title,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_that_complains_of_something_else_is_another_failure() {
        for (output, changes) in [
            ("FAILED t.py::test_sum - assert {} == 5000", true),
            ("E       assert {} == 5000\nFAILED t.py::test_sum", true),
            ("FAIL: test_sum (t.Cart)\nAssertionError: {} != 5000", true),
            ("  ● sums\n    Expected: 5000\n    Received: {}", true),
            (
                "--- FAIL: TestSum\n    sum_test.go:9: got {}, want 5000",
                true,
            ),
            ("test sums ... FAILED\n  left: {}\n right: 5000", true),
            ("--- FAIL: TestSum\n    sum_test.go:{}: wrong sum", false),
            ("FAILED t.py::test_sum - no file /tmp/run{}/a", false),
            ("FAILED t.py::test_sum - Timeout after {} ms", false),
            (
                "FAIL: test_sum (t.Cart)\n  File \"t.py\", line {}\nAssertionError: no",
                false,
            ),
        ] {
            let [one, other] = ["1200", "3400"].map(|number| {
                let output = output.replace("{}", number);
                signature(&output, &Report::read(&output))
            });
            assert_eq!(one != other, changes, "{output}");
        }
    }

    #[test]
    fn a_place_in_the_code_leads_its_line() {
        for (line, points) in [
            ("src/a.py:3:1: E501 line too long", true),
            ("a.ts(3,1): error TS2307", true),
            ("e: file:///app/A.kt:3:1 Unresolved", true),
            ("cannot connect to db.example.test:5432", false),
            ("10.0.0.5:80 refused", false),
        ] {
            assert_eq!(points_at_code(line), points, "{line}");
        }
    }
}
