//! The lines that runners and compilers print about themselves. To read a new runner's output, add a row.

use crate::call::pattern::{Pattern, pattern};
use Meaning::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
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

pub static LINES: [(Meaning, Pattern); 59] = [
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
pub static COMMON_LINES: [(Meaning, Pattern); 12] = [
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
