//! When a fact or a hint is given, and when it goes.

use super::*;

#[test]
fn a_fact_takes_four_sessions_is_withheld_at_the_first_doubt_and_can_be_earned_anew() {
    let (world, repair) = (
        machine(),
        [no_pytest(), sh("python tests/runtests.py", RAN, 0)],
    );
    let state = || {
        (
            world.json(&["facts"])["facts"][0]["state"]
                .as_str()
                .unwrap()
                .to_owned(),
            lines(&world).len(),
        )
    };
    let expect = |sessions: usize, uses: &[Use], expected: (&str, usize)| {
        world.history(sessions, uses);
        assert_eq!(state(), (expected.0.to_owned(), expected.1));
    };
    let works = [sh("python -m pytest", PASSED, 0)];
    expect(2, &repair, ("candidate", 0));
    expect(1, &repair, ("active", 0));
    expect(1, &repair, ("active", 1));
    expect(1, &[sh("python -c 'print(1)'", "1", 0)], ("active", 1));
    expect(1, &works, ("active", 0));
    expect(1, &repair, ("active", 1));
    expect(2, &works, ("retired", 0));
    expect(4, &repair, ("active", 1));
}

#[test]
fn obeying_keeps_a_fact_but_only_a_check_of_the_machine_keeps_it_for_long() {
    let world = machine();
    let obeyed = [sh("python tests/runtests.py", RAN, 0)];
    world.history(4, &[missing("rg x"), no_pytest(), obeyed[0].clone()]);
    world.history(19, &obeyed);
    assert_eq!(lines(&world).len(), 2);
    world.history(1, &obeyed);
    assert_eq!(lines(&world), ["Not on PATH: `rg`."]);
    assert_eq!(world.with_programs(&["rg"]).facts(), "");

    let world = machine();
    world.fold(
        &(0..4)
            .map(|at| {
                world
                    .log_at(now_ms() - 31 * 24 * HOUR_MS + at * 1000)
                    .turn(&[no_pytest()])
            })
            .collect::<Vec<_>>(),
    );
    assert_eq!(world.facts(), "");
}

#[test]
fn a_remedy_is_named_only_where_and_while_it_works() {
    let world = machine();
    let in_venv = ".venv/bin/python -m pytest";
    world.history(4, &[no_pytest(), sh(in_venv, PASSED, 0)]);
    assert!(world.facts().contains(in_venv));
    std::fs::rename(world.project.join(".venv"), world.root.join("away")).unwrap();
    assert_eq!(lines(&world), ["No such module: `python -m pytest`."]);
    std::fs::rename(world.root.join("away"), world.project.join(".venv")).unwrap();
    world.history(
        1,
        &[sh(in_venv, ".venv/bin/python: No module named pytest", 1)],
    );
    assert!(!world.facts().contains(".venv"));

    let world = machine().with_files(&["shop/__init__.py"]);
    world.history(
        4,
        &[
            import_error("python /x/a.py", "shop"),
            sh("pip install shop", "", 0),
        ],
    );
    assert_eq!(
        world.facts(),
        "",
        "a registry's copy would shadow the checkout"
    );
}

#[test]
fn a_rare_failure_gets_a_hint_once_until_its_repair_fails() {
    let world = machine();
    let failure = |flags: &str| {
        sh(
            &format!("go test {flags} ./e2e | tail"),
            "package e2e: build constraints exclude all Go files in e2e\nFAIL",
            0,
        )
    };
    let repaired = |flags: &str| {
        [
            failure(""),
            sh(&format!("go test {flags} ./e2e"), "ok  \te2e\t0.1s", 0),
        ]
    };
    world.history(1, &repaired("-tags=slow"));
    assert_eq!(world.start().told(&failure("")), "");
    world.history(1, &repaired("-tags slow"));
    world.history(9, &[sh("go test ./core", "ok  \tcore\t(cached)", 0)]);
    let session = world.start();
    assert_eq!(session.facts(), "");
    assert!(
        session
            .told(&failure(""))
            .ends_with("adding `-tags=slow` fixed that.")
    );
    assert_eq!(session.told(&failure("")), "");
    world.history(1, &[failure("-tags=slow")]);
    assert_eq!(world.start().told(&failure("")), "");

    world.history(4, &[missing("pip3 list"), sh("pip list", "", 0)]);
    assert_eq!(
        world.start().told(&missing("pip3 list")),
        "",
        "the facts say it already"
    );
}

#[test]
fn the_block_keeps_to_its_caps() {
    let world = machine();
    let repairs = (0..6).flat_map(|n| {
        [
            missing(&format!("tool{n}")),
            sh(&format!("npx tool{n}"), "ok", 0),
        ]
    });
    world.history(4, &repairs.collect::<Vec<_>>());
    assert_eq!(lines(&world).len(), 4);
    world.history(
        9,
        &(0..30)
            .map(|n| missing(&format!("a-rather-long-name-{n} -v")))
            .collect::<Vec<_>>(),
    );
    assert!((570..=600).contains(&world.facts().len()));
    world.ok(&[
        "config",
        "set",
        "microskills_max_facts=1",
        "microskills_max_tokens=40",
    ]);
    assert!(lines(&world).len() == 1 && world.facts().len() <= 160);
}

#[test]
fn subagents_are_one_session_and_a_long_pause_makes_two() {
    let (world, uses) = (machine(), [missing("ruff check")]);
    let parent = world.log().turn(&uses);
    world.fold(
        &(0..5)
            .map(|n| parent.subagent(&format!("helper-{n}")).turn(&uses))
            .chain([parent.clone()])
            .collect::<Vec<_>>(),
    );
    world.fold(
        &(0..5)
            .map(|n| parent.fork(&format!("fork-{n}")).turn(&[]))
            .collect::<Vec<_>>(),
    );
    assert_eq!(world.json(&["facts"])["facts"][0]["sessions"], 1);
    let mut open_for_days = world.log();
    for _ in 0..3 {
        open_for_days = open_for_days.turn(&uses);
        open_for_days.time += 7 * HOUR_MS;
    }
    world.fold([&open_for_days]);
    assert_eq!(lines(&world), ["Not on PATH: `ruff`."]);
}

#[test]
fn a_user_can_forget_restore_add_and_reset() {
    let world = machine();
    world.history(4, &[missing("rg x")]);
    let id = world.json(&["facts"])["facts"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        world
            .fails(&["facts", "forget", &id, "nonsense"])
            .contains("nothing was changed")
    );
    assert_eq!(world.json(&["facts"])["text"], world.facts());
    world.ok(&["facts", "forget", &id]);
    world.history(4, &[missing("rg x")]);
    assert_eq!(world.facts(), "");
    world.ok(&["facts", "unforget", &id]);
    world.ok(&["facts", "add", "测试用 make check"]);
    assert_eq!(lines(&world), ["Not on PATH: `rg`.", "测试用 make check"]);
    assert!(
        world
            .fails(&["facts", "add", "use sk-0123456789abcdef"])
            .contains("secret")
    );
    assert!(world.fails(&["reset"]).contains("--yes"));
    world.ok(&["reset", "--yes"]);
    world.fold([]);
    assert_eq!(lines(&world), ["测试用 make check"]);
}

#[test]
fn a_repair_goes_when_it_fails_and_a_fact_when_its_cause_does() {
    let no_rich = import_error("python a.py", "rich");
    let needs_variable = [
        sh("python a.py", "KeyError: 'APP_ENV'", 1),
        sh("APP_ENV=dev python a.py", "ok", 0),
    ];
    let no_host = sh(
        "curl https://a.example.test",
        "Could not resolve host: a.example.test",
        6,
    );
    for (taught_by, undone_by) in [
        (
            vec![no_rich.clone(), sh("pip install rich", "", 0)],
            vec![
                no_rich,
                sh(
                    "pip install rich",
                    "error: externally-managed-environment",
                    1,
                ),
            ],
        ),
        (
            vec![missing("tsc"), sh("npx tsc", "", 0)],
            vec![sh(
                "npx tsc",
                "npm error could not determine executable to run",
                1,
            )],
        ),
        (needs_variable.to_vec(), vec![sh("python a.py", "ok", 0)]),
        (
            vec![no_host],
            vec![
                sh("npm ci", "", 0),
                sh("curl https://a.example.test", "ok", 0),
            ],
        ),
        (
            vec![sh("git tag", "", 0)],
            vec![sh("git tag | tail -1", "v1", 0)],
        ),
    ] {
        let world = machine();
        world.history(4, &taught_by);
        let taught = lines(&world);
        world.history(1, &undone_by);
        assert!(
            taught.len() == 1 && !lines(&world).contains(&taught[0]),
            "{taught:?}"
        );
    }
    let world = machine();
    world.history(
        4,
        &[
            sh(
                "python runtests.py",
                "python: can't open file 'runtests.py': [Errno 2]",
                2,
            ),
            sh("python tests/runtests.py", RAN, 0),
        ],
    );
    assert_eq!(
        lines(&world),
        ["`python runtests.py` finds no such file; `python tests/runtests.py` works."]
    );
    assert_eq!(world.with_files(&["runtests.py"]).facts(), "");
}
