//! Work that looks like a loop and is none.

use super::*;

#[test]
fn honest_work_is_left_alone() {
    let world = warm();
    let left = |count: usize| (0..count).map(word).collect::<Vec<_>>();
    let type_errors = |count: usize| {
        sh(
            "npx tsc",
            &(0..count)
                .map(|n| format!("f{n}.ts(1,1): error TS2307: gone\n"))
                .collect::<String>(),
            2 * i64::from(count > 0),
        )
    };
    let work: [(&str, Vec<Use>); 11] = [
        (
            "test first",
            (0..10)
                .flat_map(|n| {
                    [
                        edit("t.py", n),
                        tests(&[word(n)]),
                        edit("a.py", n),
                        tests(&[]),
                    ]
                })
                .chain((0..25).map(source))
                .collect(),
        ),
        (
            "one test, red then green",
            (0..10)
                .flat_map(|n| {
                    [
                        edit("t.py", n),
                        tests(&left(1)),
                        edit("a.py", n),
                        tests(&[]),
                    ]
                })
                .collect(),
        ),
        (
            "fewer failures",
            (0..13)
                .rev()
                .flat_map(|n| [edit("a.py", n), tests(&left(n))])
                .collect(),
        ),
        (
            "fewer type errors",
            (0..11)
                .rev()
                .flat_map(|n| [edit(&format!("f{n}.ts"), n), type_errors(n)])
                .collect(),
        ),
        (
            "errors in source",
            (0..10)
                .flat_map(|n| {
                    [
                        edit("a.py", n),
                        sh("grep -r Error .", "raise ValueError: failed", 0),
                        sh("git checkout -- NOTES", "", 0),
                    ]
                })
                .collect(),
        ),
        (
            "waiting",
            vec![sh("sleep 30 && ./status", "pending", 8); 15],
        ),
        (
            "waiting in two calls",
            (0..15)
                .flat_map(|_| [sh("sleep 30", "", 0), sh("./status", "pending", 8)])
                .collect(),
        ),
        (
            "waiting on a job",
            vec![
                tool(
                    "job_output",
                    json!({ "job_id": "1", "wait": true }),
                    "(no new output)"
                );
                15
            ],
        ),
        (
            "paging",
            (0..40)
                .map(|n| {
                    tool(
                        "read",
                        json!({ "file_path": "a.c", "offset": n }),
                        &format!("{n}: int v{n};\n").repeat(9),
                    )
                })
                .collect(),
        ),
        (
            "searching",
            (0..25)
                .map(|n| {
                    tool(
                        "grep",
                        json!({ "pattern": format!("v{n}") }),
                        "No matches found",
                    )
                })
                .collect(),
        ),
        (
            "one answer's calls",
            (0..25)
                .map(|n| {
                    if n == 0 {
                        deploy(n)
                    } else {
                        deploy(n).parallel()
                    }
                })
                .collect(),
        ),
    ];
    for (kind, uses) in work {
        assert_eq!(world.start().nudged_at(uses), NONE, "{kind}");
    }
}

#[test]
fn progress_shows_in_any_tools_output() {
    let world = warm();
    let rounds: [fn(usize) -> Use; 8] = [
        |n| {
            sh(
                "flake8",
                &(n..12)
                    .map(|line| format!("a.py:{line}:1: E501 line too long\n"))
                    .collect::<String>(),
                1,
            )
        },
        |n| {
            sh(
                "make check",
                &format!("{} of 50 cases mismatch\nmake: *** [check] Error 1", 40 - n),
                2,
            )
        },
        |n| {
            sh(
                "gradle build",
                &format!(
                    "e: A.kt:3:1 Unresolved {}\n\n* Try:\n> Run with --info\nBUILD FAILED in 2s",
                    word(n)
                ),
                1,
            )
        },
        |n| {
            sh(
                "pytest",
                &format!(
                    "FAILED t.py::test_sql[select {}] - E\n1 failed in 1s",
                    word(n)
                ),
                1,
            )
        },
        |n| {
            sh(
                "pytest",
                &format!(
                    "FAILED t.py::test_old - E\n1 failed, {} passed in 1s",
                    20 + n
                ),
                1,
            )
        },
        |n| {
            sh(
                "cargo run",
                &format!("thread 'main' panicked at a.rs:1:1:\nno {}", word(n)),
                101,
            )
        },
        |n| {
            sh(
                "python a.py",
                &format!(
                    "Traceback (most recent call last):\n  File \"a.py\"\n    assert {}\nAssertionError",
                    word(n)
                ),
                1,
            )
        },
        |n| {
            sh(
                "curl -f https://a.example.test",
                &format!("curl: (22) returned error: {}", 400 + n),
                22,
            )
        },
    ];
    for round in rounds {
        assert_eq!(
            world
                .start()
                .nudged_at((0..10).flat_map(|n| [edit("a.py", n), round(n)])),
            NONE,
            "{}",
            round(0).text
        );
    }
    let batches: [fn(usize) -> Vec<Use>; 7] = [
        |n| {
            vec![
                sh(&format!("./codemod {}", word(n)), "rewritten", 0),
                sh("./smoke", "ok", 0),
                sh("./app -V", "1.2", 0),
            ]
        },
        |n| {
            vec![
                sh(&format!("./codemod {}", word(n)), "rewritten", 0),
                sh("./smoke", "ok", 0),
            ]
        },
        |n| {
            vec![
                sh(
                    "git bisect bad",
                    &format!("Bisecting: {} revisions left", 900 - n),
                    0,
                ),
                tests(&[word(0)]),
            ]
        },
        |n| {
            vec![sh(
                "git bisect good && ./smoke",
                &format!("Bisecting: {} revisions left\nfatal: no", 900 - n),
                1,
            )]
        },
        |n| {
            vec![sh(
                &format!("mypy {}.py", word(n)),
                "Success: no issues found in 1 source file, and none in its imports",
                0,
            )]
        },
        |n| {
            vec![tool(
                "mcp__board__close",
                json!({ "id": n }),
                "The ticket was closed, and everyone who watches it was told.",
            )]
        },
        |n| {
            vec![
                sh(&format!("git mv {} lib", word(n)), "", 0),
                sh("git add -A", "", 0),
                sh("./smoke", "ok", 0),
            ]
        },
    ];
    for batch in batches {
        assert_eq!(
            world.start().nudged_at((0..15).flat_map(batch)),
            NONE,
            "{}",
            batch(0)[0].input
        );
    }
}
