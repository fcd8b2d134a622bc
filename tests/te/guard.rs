//! Loops that must draw a nudge, and honest work that must not.

use crate::support::world::context_in;
use crate::support::{Use, World, edit, read, refused, sh, tool};
use serde_json::json;

const NONE: [usize; 0] = [];

/// It has seen only short turns, so every rule that goes by length is at its keenest.
fn warm() -> World {
    let world = World::new();
    world.history(6, &[edit("a.py", 0), tests(&[])]);
    world
}

fn word(number: usize) -> String {
    number
        .to_string()
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'g'))
        .collect()
}

fn tests(failing: &[String]) -> Use {
    let lines: String = failing
        .iter()
        .map(|name| format!("FAILED t.py::test_{name} - AssertionError\n"))
        .collect();
    let summary = if failing.is_empty() {
        "9 passed".to_owned()
    } else {
        format!("{} failed", failing.len())
    };
    sh(
        "pytest -q",
        &format!("{lines}{summary} in 0.2s"),
        i64::from(!failing.is_empty()),
    )
}

fn deploy(attempt: usize) -> Use {
    sh(
        &format!("./deploy --zone {}", word(attempt)),
        "fatal: no such cluster",
        1,
    )
}

fn source(number: usize) -> Use {
    read(
        &format!("{}.py", word(number)),
        &format!(
            "def {}(): return 'a body that is long enough to count'",
            word(number)
        ),
    )
}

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
            vec![tool("job_output", json!({ "job_id": "1" }), "(no new output)"); 15],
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

#[test]
fn a_bisection_that_stays_on_one_commit_is_a_loop() {
    let again = || {
        sh(
            "git bisect reset && git bisect start HEAD v1",
            "Bisecting: 7 revisions left\n[abc1234] Tidy",
            0,
        )
    };
    assert_eq!(
        World::new()
            .start()
            .nudged_at((0..6).flat_map(|_| [again(), tests(&[word(0)])]))
            .len(),
        1
    );
}

#[test]
fn a_loop_is_not_hidden_by_a_wait_another_checks_pass_or_its_own_timings() {
    let world = World::new();
    let failing = |command: &str| sh(command, &tests(&[word(0)]).text, 1);
    let loops: [&dyn Fn(usize) -> Vec<Use>; 6] = [
        &|n| vec![edit("a.py", n), failing("./serve & sleep 1; pytest")],
        &|n| vec![failing(&format!("pytest -k wait --seed={n}"))],
        &|n| {
            vec![
                sh("npm run lint", "", 0),
                failing(&format!("npm run build -- --seed={n}")),
            ]
        },
        &|n| {
            vec![
                sh("pytest b.py", "1 passed in 1s", 0),
                failing(&format!("pytest a.py --seed={n}")),
            ]
        },
        &|n| vec![sh("pytest", &format!("1 passed in 0.{n}s"), 0)],
        &|n| {
            vec![sh(
                &format!("./get {}", word(n)),
                &format!("denied at 10:0{n}, attempt {n}, request Q{n}X7PL{n}M4RT"),
                1,
            )]
        },
    ];
    for round in loops {
        assert!(
            !world.start().nudged_at((0..10).flat_map(round)).is_empty(),
            "{}",
            round(0).last().unwrap().input
        );
    }
    let session = world.start();
    let said: String = (0..5)
        .map(|n| session.told(&sh(&format!("./deploy {n} && git push"), "fatal: no", 1)))
        .collect();
    assert!(
        said.contains("last from `bash`"),
        "it must not name a program that may not have run: {said}"
    );
}

#[test]
fn each_kind_of_loop_is_named_with_no_history() {
    let world = World::new();
    let miss = |n: usize| {
        refused(
            "edit",
            json!({ "file_path": "a.py", "old_string": word(n) }),
            "old_string was not found",
            "FS_EDIT_NOT_FOUND",
        )
    };
    let loops: [(Vec<Use>, usize, &str); 7] = [
        (
            (0..9).map(deploy).collect(),
            5,
            "the same failure came 5 times, last from `deploy`",
        ),
        (
            (0..9)
                .flat_map(|n| [edit("a.py", n), tests(&[word(0)])])
                .collect(),
            14,
            "came 7 times despite edits, last from `pytest`",
        ),
        (
            (0..6).flat_map(|n| [miss(n), source(n)]).collect(),
            9,
            "came 5 times, last from `edit`",
        ),
        (
            (0..6)
                .flat_map(|n| [sh("git status", "clean", 0), source(n)])
                .collect(),
            7,
            "one `git` call gave the same result 4 times",
        ),
        (
            (0..14).map(|n| source(n % 5)).collect(),
            12,
            "7 of the last 10 calls only repeated earlier results",
        ),
        (
            (0..25)
                .map(|n| sh(&format!("echo step{n}"), &format!("step{n}"), 0))
                .collect(),
            20,
            "20 `echo` calls differed only by a number",
        ),
        // DSH reminds at the 3rd, 5th and 8th itself.
        (vec![deploy(0); 12], 9, "came 9 times"),
    ];
    for (uses, at, reason) in loops {
        let session = world.start();
        let said: Vec<_> = uses
            .iter()
            .map(|used| session.told(used))
            .zip(1..)
            .filter(|(text, _)| !text.is_empty())
            .collect();
        assert!(
            said.len() == 1 && said[0].1 == at && said[0].0.contains(reason),
            "{reason}: {said:?}"
        );
        assert!(said[0].0.contains("different") && said[0].0.contains("blocks you"));
    }
}

#[test]
fn a_turn_gets_its_nudges_then_one_notice_and_is_never_stopped() {
    let world = World::new();
    for (nudges, expected) in [
        ("1", vec![(5, true), (10, false)]),
        ("2", vec![(5, true), (10, true), (15, false)]),
    ] {
        world.ok(&["config", "set", "loopguard_nudges", nudges]);
        let session = world.start();
        let replies: Vec<_> = (1..40)
            .map(|n| (n, session.call(&deploy(n))))
            .filter(|(_, reply)| *reply != json!({}))
            .collect();
        assert_eq!(
            replies
                .iter()
                .map(|(n, reply)| (*n, !context_in(reply).is_empty()))
                .collect::<Vec<_>>(),
            expected
        );
        assert!(replies.iter().all(|(_, reply)| reply["systemMessage"].is_string() && reply["continue"].is_null()));
    }
}

#[test]
fn a_prompt_starts_afresh_and_a_subagent_has_its_own_guard() {
    let world = World::new();
    let parent = world.start();
    for _ in 0..4 {
        assert_eq!(parent.nudged_at((0..4).map(deploy)), NONE);
        parent.send("UserPromptSubmit", json!({}));
    }
    let child = world.start_with(
        &[],
        json!({ "parent_session_id": parent.id, "subagent": true }),
    );
    assert_eq!(child.nudged_at((0..6).map(deploy)), [5]);
    assert_eq!(parent.nudged_at((0..4).map(deploy)), NONE);
}

#[test]
fn presets_pins_and_modes_move_the_nudge() {
    for (setting, expected) in [
        ("loopguard_aggr=aggressive", &[4][..]),
        ("loopguard_aggr=Conservative", &[7]),
        ("loopguard.same_failure=3", &[3]),
        ("loopguard=off", &[]),
        ("loopguard=shadow", &[]),
    ] {
        let world = World::new();
        world.ok(&["config", "set", setting]);
        assert_eq!(
            world.start().nudged_at((0..8).map(deploy)),
            expected,
            "{setting}"
        );
    }
}

/// Too slow for the rules that look at 20 calls: one failure in seven calls, with edits between.
fn slow_loop() -> Vec<Use> {
    (0..8)
        .flat_map(|n| {
            (0..5)
                .map(move |m| source(5 * n + m))
                .chain([edit("a.py", n), tests(&[word(0)])])
        })
        .collect()
}

#[test]
fn the_backstop_needs_an_envelope_and_rides_on_a_failure() {
    assert_eq!(World::new().start().nudged_at(slow_loop()), NONE);
    let world = warm();
    assert_eq!(world.start().nudged_at(slow_loop()), [42]);
    let child = world.start_with(
        &[],
        json!({ "parent_session_id": "other", "subagent": true }),
    );
    assert_eq!(child.nudged_at(slow_loop()), NONE);
    world.ok(&["config", "set", "loopguard.min_turns=45"]);
    assert_eq!(world.start().nudged_at(slow_loop()), [49]);
}

#[test]
fn only_healthy_turns_feed_the_envelope() {
    let world = World::new();
    let guard = || world.json(&["status"])["loopguard"].clone();
    world.history(1, &[tests(&[word(0)]), edit("a.py", 0)]);
    world.history(
        1,
        &[sh(
            "sed -i s/a/b/ a.rs && cargo build",
            "error[E0308]: no",
            101,
        )],
    );
    world.history(
        1,
        &(0..6).map(deploy).chain([tests(&[])]).collect::<Vec<_>>(),
    );
    assert_eq!(guard()["healthy_turns"], 0);
    [1, 2, 2, 3]
        .iter()
        .for_each(|calls| world.history(1, &(0..*calls).map(source).collect::<Vec<_>>()));
    assert_eq!(guard()["envelope"], json!(null));
    world.history(1, &[tests(&[word(0)]), edit("a.py", 0), tests(&[])]);
    assert_eq!(guard()["envelope"], 3.75);
}

#[test]
fn the_judge_is_asked_only_in_a_known_repository_and_only_about_trouble() {
    let asks = |world: &World, uses: Vec<Use>| {
        world.ok(&["config", "set", "loopguard_judge=on"]);
        let session = world.start();
        let calls = uses
            .iter()
            .map(|used| (session.call(used), session.send("PreRequest", json!({}))).1);
        calls
            .filter_map(|reply| reply["modelCalls"][0]["prompt"].as_str().map(String::from))
            .collect::<Vec<_>>()
    };
    assert!(asks(&World::new(), slow_loop()).is_empty());
    assert!(asks(&warm(), (0..40).map(source).collect()).is_empty());
    let asked = asks(&warm(), slow_loop()[..35].to_vec());
    assert!(
        asked.len() == 1 && asked[0].contains("last check: failed"),
        "one is pending at a time: {asked:?}"
    );
}

#[test]
fn what_is_remembered_of_a_turn_is_bounded() {
    let world = World::new();
    let session = world.start();
    let size_after = |calls: std::ops::Range<usize>| {
        let uses = calls.flat_map(|n| {
            [
                edit(&word(n), n),
                sh(&word(n), &format!("fatal: {}", word(n)), 1),
            ]
        });
        assert_eq!(session.nudged_at(uses), NONE);
        std::fs::metadata(world.state.join(format!("live/{}.json", session.id)))
            .unwrap()
            .len()
    };
    let (early, late) = (size_after(0..100), size_after(100..200));
    assert!(late < early + 500 && late < 16_000, "{early} then {late}");
}
