//! What an output says of how a call went.

use super::*;

/// Each sample is the output of the real tool, run on a one-test project.
fn sample(name: &str) -> String {
    std::fs::read_to_string(
        crate::support::dsh::checkout().join(format!("tests/te/samples/{name}.txt")),
    )
    .unwrap()
}

#[test]
fn real_test_runners_are_read() {
    for runner in [
        "pytest", "unittest", "jest", "vitest", "mocha", "node", "go", "cargo", "nextest",
        "minitest", "rspec", "gtest", "ctest",
    ] {
        let (passing, failing) = (
            sample(&format!("{runner}-pass")),
            sample(&format!("{runner}-fail")),
        );
        let (passed, failed) = (Report::read(&passing), Report::read(&failing));
        assert_eq!(
            (passed.verdict, passed.tests_ran, passed.failing_tests.len()),
            (Some(Verdict::Passed), true, 0),
            "{runner}"
        );
        assert_eq!(
            (failed.verdict, failed.tests_ran),
            (Some(Verdict::Failed), true),
            "{runner}"
        );
        assert!(
            failed
                .failing_tests
                .iter()
                .any(|name| name.to_lowercase().contains("sum")),
            "{runner}: {failed:?}"
        );
    }
}

#[test]
fn real_compilers_and_linters_are_read() {
    for tool in ["tsc", "gcc", "rustc", "gobuild", "javac", "ruff", "mypy"] {
        assert!(
            failure(&sh(
                "make 2>&1 | tail -40",
                &sample(&format!("{tool}-fail")),
                0
            ))
            .is_some(),
            "{tool}"
        );
    }
}

#[test]
fn jvm_and_dotnet_summaries_are_read() {
    for (output, verdict) in [
        (
            "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS",
            Verdict::Passed,
        ),
        (
            "[ERROR] Tests run: 4, Failures: 0, Errors: 1, Skipped: 0\n[INFO] BUILD FAILURE",
            Verdict::Failed,
        ),
        (
            "CartTest > sums() FAILED\n4 tests completed, 1 failed",
            Verdict::Failed,
        ),
        (
            "Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4",
            Verdict::Passed,
        ),
        (
            "  Failed Shop.Cart.Sums [3 ms]\nFailed!  - Failed:     1, Passed:     3",
            Verdict::Failed,
        ),
    ] {
        let report = Report::read(output);
        assert_eq!(
            (report.verdict, report.tests_ran),
            (Some(verdict), true),
            "{output}"
        );
    }
}

#[test]
fn whose_status_it_is_decides_whether_the_output_is_read() {
    let (red, green) = (
        "1 failed in 0.1s",
        "log: ValueError: retrying\n2 passed in 0.1s",
    );
    for (used, has_failed) in [
        (sh("pytest | tail -1", red, 0), true),
        (sh("pytest; echo done", red, 0), true),
        (sh("pytest || true", red, 0), true),
        (sh("pytest > out.txt 2>&1; tail out.txt", red, 0), true),
        (sh("pytest | tail -3", green, 0), false),
        (sh("pytest | grep FAILED", "", 1), false),
        (
            sh("set -o pipefail; python show_report.py | head", red, 0),
            false,
        ),
        (
            sh("python gen.py && cat errors.py | head", "KeyError: 'x'", 0),
            false,
        ),
        (
            sh(
                "cat build.log",
                "error: no\nbash: line 1: cargo: command not found",
                0,
            ),
            false,
        ),
        (sh("grep -rn nothing .", "", 1), false),
        (
            sh("cat absent", "cat: absent: No such file or directory", 1),
            true,
        ),
        (sh("./crash", "", 139), true),
        (sh("make", "child exit code: 0", 2), true),
        (sh("echo '[exit code: 1]'", "[exit code: 1]", 0), false),
    ] {
        assert_eq!(failure(&used).is_some(), has_failed, "{}", used.input);
    }
}

#[test]
fn a_failure_is_signed_by_what_failed() {
    let traceback = |end: &str| {
        sh(
            "python run.py",
            &format!("Traceback (most recent call last):\n  File \"run.py\", line 3\n{end}"),
            1,
        )
    };
    assert_ne!(
        failure(&traceback("ValueError: a")),
        failure(&traceback("KeyError: a"))
    );
    assert_ne!(
        failure(&traceback("StopIteration")),
        failure(&traceback("shop.OutOfStock: pears"))
    );
    assert_eq!(
        failure(&traceback("OSError: <f at 0x7f01> in /tmp/tmpa1b/x")),
        failure(&traceback("OSError: <f at 0x7e99> in /tmp/tmpz9/x"))
    );
    let cargo = |test: &str, time: &str| {
        sh(
            "cargo test",
            &format!(
                "test result: ok. 2 passed; 0 failed\ntest {test} ... FAILED\ntest result: FAILED. 0 passed; 1 failed; finished in {time}"
            ),
            101,
        )
    };
    assert_eq!(
        failure(&cargo("sums", "0.1s")),
        failure(&cargo("sums", "2.7s"))
    );
    assert_ne!(
        failure(&cargo("case_1", "0.1s")),
        failure(&cargo("case_2", "0.1s"))
    );
    assert_ne!(
        failure(&sh("pytest | tail -1", "9 failed in 1s", 0)),
        failure(&sh("pytest | tail -1", "7 failed in 1s", 0))
    );
}

#[test]
fn dshs_markers_give_the_status() {
    for (text, status) in [
        ("a\n[exit code: 3]", Status::Exited(3)),
        (
            "a\n[timed out after 300ms]\n[killed by signal: SIGTERM]",
            Status::TimedOut,
        ),
        ("a\n[killed by signal: SIGKILL]", Status::Unfinished),
        (
            "a\n[still running after 400ms; moved to background job bash-1]\nThe command keeps running in the background. More.",
            Status::Unfinished,
        ),
        (
            "a\n[sandbox: file access denied under read-only mode]\n[sandbox: escalation available — retry]\n[exit code: 1]",
            Status::Denied,
        ),
    ] {
        let call = call_of(&Use {
            text: text.into(),
            ..sh("x", "", 0).unfinished()
        });
        assert_eq!((call.status, call.output.as_str()), (status, "a"));
    }
    assert!(
        call_of(&sh("x", &"é".repeat(MAX_OUTPUT_BYTES), 0))
            .output
            .len()
            <= MAX_OUTPUT_BYTES
    );
}

#[test]
fn a_missing_program_is_recognised_in_any_shell_and_language() {
    for used in [
        sh("sitegen", "/bin/sh: 1: sitegen: not found", 127),
        sh("sitegen", "zsh:1: command not found: sitegen", 127),
        sh("sitegen", "bash: 行 1: sitegen: 未找到命令", 127),
        sh(
            "timeout 5 sitegen",
            "timeout: failed to run command ‘sitegen’: No such file or directory",
            127,
        ),
        pwsh(
            "sitegen --check 2>&1 | Select-Object -Last 5",
            &sample("pwsh-missing"),
            1,
        ),
        pwsh(
            "sitegen",
            "sitegen : 无法将“sitegen”项识别为 cmdlet、函数、脚本文件或可运行程序的名称。",
            1,
        ),
        pwsh(
            "sitegen; echo ok",
            "sitegen: Die Benennung \"sitegen\" wurde nicht als Name eines Cmdlet erkannt.\nok",
            0,
        ),
    ] {
        let errors = reading(&used, |reading| {
            reading
                .errors
                .iter()
                .map(|error| (error.class, error.name.clone(), error.layer))
                .collect::<Vec<_>>()
        });
        assert_eq!(
            errors,
            [(Class::NoProgram, "sitegen".to_owned(), Some(0))],
            "{}",
            used.text
        );
    }
    assert!(reading(
        &pwsh("Set-Location nowhere; sitegen", &sample("pwsh-cd"), 1),
        |reading| reading
            .errors
            .iter()
            .any(|error| error.class == Class::NoFolder)
    ));
    assert!(reading(
        &sh("python app.py", "ValueError: user: not found", 1),
        |reading| reading.errors.is_empty()
    ));
}
