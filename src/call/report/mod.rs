//! Follows TokenEconomizer's runner verdicts, with one reader for facts and guard, and the failing set as well.

mod lines;

use super::pattern::{Hit, Pattern, pattern};
use lines::{COMMON_LINES, LINES, Meaning};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
}

/// What the output of a test run, a build or a crashed program says about itself.
#[derive(Debug, Default)]
pub struct Report<'a> {
    pub verdict: Option<Verdict>,
    pub tests_ran: bool,
    /// Such as `3 failed`: they still move when the names were cut off.
    pub counts: Vec<&'a str>,
    /// How many tests passed in a run that failed.
    pub passes: u32,
    pub failing_tests: Vec<&'a str>,
    pub diagnostics: Vec<&'a str>,
    pub crashes: Vec<Crash<'a>>,
}

/// An exception or a panic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crash<'a> {
    pub kind: &'a str,
    pub line: &'a str,
}

impl<'a> Report<'a> {
    pub fn read(output: &'a str) -> Self {
        let mut report = Self::default();
        if unittest_passed(output) {
            report.tests_ran = true;
            report.verdict = Some(Verdict::Passed);
        }
        for (meaning, pattern) in LINES.iter().chain(&COMMON_LINES) {
            for hit in pattern.hits(output) {
                report.note(*meaning, hit);
            }
        }
        report.crashes.extend(exceptions(output));
        report.crashes.extend(panics(output));
        report
    }

    fn note(&mut self, meaning: Meaning, hit: Hit<'a>) {
        self.tests_ran |= matches!(meaning, Meaning::TestsPassed | Meaning::TestsFailed);
        match meaning {
            Meaning::TestsPassed | Meaning::BuildPassed => {
                self.verdict.get_or_insert(Verdict::Passed);
            }
            Meaning::TestsFailed | Meaning::BuildFailed => {
                self.verdict = Some(Verdict::Failed);
                self.counts.push(hit.subject);
                self.passes = self.passes.saturating_add(passes_in(hit.line).unwrap_or(0));
            }
            Meaning::FailingTest => self.failing_tests.push(hit.subject),
            Meaning::Diagnostic => self.diagnostics.push(hit.line),
            Meaning::Crash => self.crashes.push(Crash {
                kind: hit.subject,
                line: hit.line,
            }),
        }
    }

    /// Whether it shows a failure, for when the status does not tell. A passing summary wins over a logged error.
    pub fn shows_failure(&self) -> bool {
        // A source location alone also follows a warning.
        let has_errors = self.diagnostics.iter().any(|line| !is_location(line));
        match self.verdict {
            Some(verdict) => verdict == Verdict::Failed,
            None => has_errors || !self.crashes.is_empty(),
        }
    }

    /// Whether a program crashed, or a compiler pointed at a place in the source.
    pub fn reached_code(&self) -> bool {
        !self.crashes.is_empty() || self.diagnostics.iter().any(|line| is_location(line))
    }
}

fn is_location(line: &str) -> bool {
    line.trim_start().starts_with("-->")
}

/// unittest's summary takes two lines, and `OK` alone could be anything.
fn unittest_passed(output: &str) -> bool {
    static RAN: Pattern = pattern("Ran ", r"^Ran [1-9]\d* tests? in ");
    let is_ok = |line: &str| line.trim_end() == "OK" || line.starts_with("OK (");
    RAN.is_in(output) && output.lines().any(is_ok)
}

fn passes_in(summary: &str) -> Option<u32> {
    let (before, _) = summary.split_once(" passed")?;
    before.rsplit(' ').next()?.parse().ok()
}

/// The line that ends each Python traceback, since an exception need not be called an error.
fn exceptions(output: &str) -> impl Iterator<Item = Crash<'_>> {
    let tracebacks = output.split("Traceback (most recent call last)").skip(1);
    tracebacks.map(exception)
}

fn exception(traceback: &str) -> Crash<'_> {
    let lines = traceback.lines().skip(1);
    let is_frame = |line: &&str| line.starts_with(' ');
    let last = lines
        .clone()
        .find(|line| !is_frame(line))
        .unwrap_or_default();
    if let Some((kind, _)) = last.split_once(':') {
        return Crash { kind, line: last };
    }
    // An exception with no message is told by the statement that raised it.
    let frames = lines.take_while(is_frame);
    let statement = frames
        .filter(|line| line.contains(char::is_alphabetic))
        .last();
    Crash {
        kind: last,
        line: statement.unwrap_or(last),
    }
}

/// Rust prints a panic's message on the line after its place.
fn panics(output: &str) -> impl Iterator<Item = Crash<'_>> {
    let panics = output.split(" panicked at ").skip(1);
    let messages = panics.filter_map(|panic| panic.lines().nth(1));
    messages.map(|line| Crash {
        kind: "panic",
        line,
    })
}
