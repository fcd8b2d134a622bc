//! Follows TokenEconomizer's runner verdicts, with one reader for facts and guard, and the failing set as well.
//! To read a new runner's output, add a row.

use super::pattern::{Pattern, pattern};
use Meaning::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    TestsPassed,
    /// The group, if any, is how many.
    TestsFailed,
    BuildPassed,
    BuildFailed,
    /// The group names it.
    FailingTest,
    Diagnostic,
    Crash,
}

static LINES: [(Meaning, Pattern); 59] = [
    // Python
    (
        TestsFailed,
        pattern(
            " failed",
            r"^[= ]*(?:\d+ \w+, )*([1-9]\d* failed)\b.* in [\d.]+ ?s",
        ),
    ),
    (
        BuildFailed,
        pattern(
            " error",
            r"^[= ]*(?:\d+ \w+, )*([1-9]\d* errors?)\b.* in [\d.]+ ?s",
        ),
    ),
    (
        TestsPassed,
        pattern(" passed", r"^[= ]*\d+ passed\b.* in [\d.]+ ?s"),
    ),
    (
        FailingTest,
        pattern("FAILED ", r"^FAILED ([^ (].*?)(?: - |$)"),
    ),
    (FailingTest, pattern("ERROR ", r"^ERROR (\S+\.py\S*)")),
    (TestsFailed, pattern("FAILED (", r"^FAILED \((.*)\)")),
    (
        FailingTest,
        pattern("FAIL: ", r"^ *(?:--- )?FAIL: (\S+(?: \([A-Za-z_].*)?)"),
    ),
    (FailingTest, pattern("ERROR: ", r"^ERROR: (\w+ \(.*)")),
    (
        TestsFailed,
        pattern("tests finished:", r"\b([1-9]\d* (?:failed|exceptions))"),
    ),
    (
        TestsPassed,
        pattern("tests finished:", r"finished: \d+ passed"),
    ),
    (BuildPassed, pattern("All checks passed!", "")),
    (BuildPassed, pattern("Success: no issues found", "")),
    (
        BuildFailed,
        pattern("Found ", r"^Found ([1-9]\d* errors?)\b"),
    ),
    (
        Crash,
        pattern("Error", r"^(?:E +|Uncaught )?((?:[\w.]+)?Error)(?:$|:| \[)"),
    ),
    (
        Crash,
        pattern(
            "Exception",
            r#"^(?:E +|Exception in thread "\S+" |Unhandled exception. )?([\w.]*Exception)\b"#,
        ),
    ),
    // Node: jest, vitest, mocha, Playwright and TAP
    (
        TestsFailed,
        pattern("Test", r"^ *Test(?:s| Suites| Files):? +([1-9]\d* failed)"),
    ),
    (
        TestsPassed,
        pattern("Tests", r"^ *Tests:? +(?:\d+ \w+, )*\d+ passed"),
    ),
    (FailingTest, pattern("● ", r"^ *● (.*)")),
    (
        FailingTest,
        pattern(
            "FAIL ",
            r"^ *FAIL +(?:\[.*?\] )?(?:\(.*?\) )?(.*?)(?: \([\d.]+ m?s\))?$",
        ),
    ),
    (
        TestsFailed,
        pattern(" fail", r"^ +([1-9]\d* fail(?:ing|ed)?)$"),
    ),
    (
        TestsPassed,
        pattern(" pass", r"^ *\d+ pass(?:$|(?:ing|ed) \([\d.]+m?s?\))"),
    ),
    (FailingTest, pattern(") ", r"^ {2,6}\d+\) (\S.*)")),
    (TestsFailed, pattern(" fail ", r"^(?:#|ℹ) (fail [1-9]\d*)")),
    (TestsPassed, pattern(" fail 0", r"^(?:#|ℹ) fail 0")),
    (
        FailingTest,
        pattern("not ok ", r"^ *not ok \d+ (?:- )?(.*)"),
    ),
    (FailingTest, pattern("✖ ", r"^ *✖ (.*) \([\d.]+ms\)")),
    (
        BuildFailed,
        pattern(" problem", r"\d+ problems? \(([1-9]\d* errors?)"),
    ),
    (Diagnostic, pattern("  error  ", r"^ +\d+:\d+ +error  ")),
    // Rust
    (TestsFailed, pattern("test result: FAILED", r"(\d+ failed)")),
    (TestsPassed, pattern("test result: ok", "")),
    (
        TestsFailed,
        pattern(" run: ", r"^ +Summary .* ([1-9]\d* failed)"),
    ),
    (TestsPassed, pattern(" run: ", r"^ +Summary .* \d+ passed")),
    (FailingTest, pattern(" ... FAILED", r"^test (.*) \.\.\. ")),
    (FailingTest, pattern(" stdout ----", r"^---- (.*) stdout")),
    (
        BuildPassed,
        pattern("Finished ", r"^ +Finished .*target\(s\)"),
    ),
    (Crash, pattern("panic", r"^(thread .* panicked|panic:)")),
    // Go
    (TestsFailed, pattern("FAIL\t", r"^(FAIL)\t\S+\s+[\d.]+s")),
    (BuildFailed, pattern("FAIL", r"^(FAIL)(?:$|\t\S+ \[)")),
    (
        TestsPassed,
        pattern("ok  ", r"^ok  \s*\S+\s+(?:[\d.]+s|\(cached\))"),
    ),
    (Diagnostic, pattern(".go:", r"^\S+\.go:\d+:\d+: ")),
    // JVM
    (
        TestsFailed,
        pattern("Tests run: ", r"(Failures: [1-9]\d*|Errors: [1-9]\d*)"),
    ),
    (TestsPassed, pattern("Tests run: ", r"Tests run: [1-9]")),
    (
        TestsFailed,
        pattern(" completed, ", r"^\d+ tests? completed, (\d+ failed)"),
    ),
    (
        FailingTest,
        pattern(" <<< ", r"^(?:\[ERROR\] )?(\S+) .*Time elapsed.* <<< \w+!$"),
    ),
    (FailingTest, pattern(" FAILED", r"^(\S+ > .*) FAILED$")),
    (
        BuildFailed,
        pattern("BUILD FAIL", r"^(?:\[\w+\] )?(BUILD FAIL)"),
    ),
    (BuildPassed, pattern("BUILD SUCCESS", "")),
    // Ruby: rspec, minitest and test-unit
    (
        TestsFailed,
        pattern(
            " failure",
            r"^\d+ (?:examples?|runs|tests),.* ([1-9]\d* (?:failure|error))",
        ),
    ),
    (
        TestsPassed,
        pattern(" 0 failures", r"^[1-9]\d* (?:examples?|runs|tests),"),
    ),
    (FailingTest, pattern("#test_", r"^([\w:]+#test_\w+)")),
    (FailingTest, pattern("rspec ./", r"^rspec \S+ # (.*)")),
    // .NET
    (
        TestsFailed,
        pattern("Failed!", r"^Failed! +- (Failed: +\d+)"),
    ),
    (TestsPassed, pattern("Passed!", r"^Passed! +- ")),
    (FailingTest, pattern("  Failed ", r"^  Failed (\S+) \[")),
    // C and C++: CTest and GoogleTest
    (
        TestsFailed,
        pattern(" failed out of ", r"([1-9]\d* tests? failed) out"),
    ),
    (TestsPassed, pattern("100% tests passed", "")),
    (FailingTest, pattern("[  FAILED  ] ", r"\] (\w+[./]\S+)")),
    (
        TestsFailed,
        pattern("[  FAILED  ] ", r"\] (\d+ tests?), listed"),
    ),
    (TestsPassed, pattern("[  PASSED  ]", "")),
];

/// Lines that many compilers and tools share.
static COMMON_LINES: [(Meaning, Pattern); 12] = [
    (FailingTest, pattern(" (Failed)", r"^\s+\d+ - (\S+)")),
    (
        Diagnostic,
        pattern(
            "error",
            r"^(?:fatal )?error(?:\[\w+\])?: |^\S+(?::| -) (?:fatal )?error(?: \w+)?: ",
        ),
    ),
    (Diagnostic, pattern("[ERROR] ", r"^\[ERROR\] \S+:\[\d+")),
    (Diagnostic, pattern("npm ", "^npm (?:error|ERR!) ")),
    (
        Diagnostic,
        pattern(
            "ERROR: ",
            "^ERROR: (?:Could not|No matching|Cannot install|Failed)",
        ),
    ),
    (Diagnostic, pattern("E: ", "^E: ")),
    (Diagnostic, pattern("fatal: ", "^fatal: ")),
    (Diagnostic, pattern("undefined reference to", "")),
    (Diagnostic, pattern("--> ", r"^ *--> \S+:\d+:\d+$")),
    (BuildFailed, pattern(": *** ", r"^(g?make)\S*: \*\*\* ")),
    (BuildFailed, pattern("Build FAILED.", "")),
    (Crash, pattern("Segmentation fault", "")),
];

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
    /// Each exception's type and line.
    pub crashes: Vec<(&'a str, &'a str)>,
}

impl<'a> Report<'a> {
    pub fn read(output: &'a str) -> Self {
        let mut report = Self::default();
        let mut passed = unittest_passed(output);
        report.tests_ran = passed;
        for (meaning, pattern) in LINES.iter().chain(&COMMON_LINES) {
            for hit in pattern.hits(output) {
                report.tests_ran |= matches!(meaning, TestsPassed | TestsFailed);
                match meaning {
                    TestsPassed | BuildPassed => passed = true,
                    TestsFailed | BuildFailed => {
                        report.counts.push(hit.subject);
                        report.passes = report
                            .passes
                            .saturating_add(passes_in(hit.line).unwrap_or(0));
                    }
                    FailingTest => report.failing_tests.push(hit.subject),
                    Diagnostic => report.diagnostics.push(hit.line),
                    Crash => report.crashes.push((hit.subject, hit.line)),
                }
            }
        }
        report.crashes.extend(raised(output));
        report.verdict = if report.counts.is_empty() {
            passed.then_some(Verdict::Passed)
        } else {
            Some(Verdict::Failed)
        };
        report
    }

    /// Whether it shows a failure, for when the status does not tell. A passing summary wins over a logged error.
    pub fn shows_failure(&self) -> bool {
        // A source location alone also follows a warning.
        let has_errors = self
            .diagnostics
            .iter()
            .any(|line| !line.trim_start().starts_with("-->"));
        self.verdict
            .map_or(has_errors || !self.crashes.is_empty(), |verdict| {
                verdict == Verdict::Failed
            })
    }
}

/// unittest's summary takes two lines, and `OK` alone could be anything.
fn unittest_passed(output: &str) -> bool {
    static RAN: Pattern = pattern("Ran ", r"^Ran [1-9]\d* tests? in ");
    RAN.is_in(output)
        && output
            .lines()
            .any(|line| line.trim_end() == "OK" || line.starts_with("OK ("))
}

fn passes_in(summary: &str) -> Option<u32> {
    summary
        .split_once(" passed")?
        .0
        .rsplit(' ')
        .next()?
        .parse()
        .ok()
}

/// The line that ends each Python traceback, since an exception need not be called an error, and each panic's
/// message. An exception with no message is told by the statement that raised it.
fn raised(output: &str) -> impl Iterator<Item = (&str, &str)> {
    let exceptions = output
        .split("Traceback (most recent call last)")
        .skip(1)
        .map(|traceback| {
            let lines = || traceback.lines().skip(1);
            let line = lines()
                .find(|line| !line.starts_with(' '))
                .unwrap_or_default();
            let statement = || {
                lines()
                    .take_while(|line| line.starts_with(' '))
                    .filter(|line| line.contains(char::is_alphabetic))
                    .last()
            };
            line.split_once(':').map_or_else(
                || (line, statement().unwrap_or(line)),
                |(kind, _)| (kind, line),
            )
        });
    exceptions.chain(
        output
            .split(" panicked at ")
            .skip(1)
            .filter_map(|panic| Some(("panic", panic.lines().nth(1)?))),
    )
}
