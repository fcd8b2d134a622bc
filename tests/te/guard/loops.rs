//! Loops that need no history to be seen.

use super::*;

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
