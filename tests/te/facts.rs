//! What is learned, and what must not be.

use crate::support::world::{now_ms, write};
use crate::support::{HOUR_MS, Use, World, edit, missing, pwsh, read, refused, sh};
use serde_json::json;

const PASSED: &str = "5 passed in 0.31s";
const RAN: &str = "Ran 5 tests in 0.31s\n\nOK";

fn no_pytest() -> Use {
    sh(
        "python -m pytest 2>&1 | tail -3",
        "/usr/bin/python: No module named pytest",
        0,
    )
}

fn import_error(command: &str, module: &str) -> Use {
    sh(
        command,
        &format!(
            "Traceback (most recent call last):\n  File \"a.py\"\nModuleNotFoundError: No module named '{module}'"
        ),
        1,
    )
}

fn machine() -> World {
    let programs = [
        "python", "python3", "py", "pip", "npx", "npm", "pnpm", "bundle", "uv", "go", "cargo",
        "make", "cmake", "curl", "bash",
    ];
    let files = [
        ".venv/bin/activate",
        ".venv/bin/python",
        "tests/runtests.py",
        "gradlew",
        "api/Cargo.toml",
        "run.sh",
    ];
    World::new().with_programs(&programs).with_files(&files)
}

fn lines(world: &World) -> Vec<String> {
    world
        .facts()
        .lines()
        .skip(1)
        .map(|line| line.trim_start_matches("- ").to_owned())
        .collect()
}

fn learned_from(uses: &[Use]) -> String {
    let world = machine();
    world.history(4, uses);
    lines(&world).join("\n")
}

#[test]
fn each_family_is_taught_as_it_can_be_typed() {
    let bad_label = "ERROR: tests (unittest.loader._FailedTest)\nModuleNotFoundError: No module named 'tests.cart'\nFAILED (errors=1)";
    for (uses, fact) in [
        (
            vec![missing("pip3 list"), sh("pip list", "rich 13", 0)],
            "`pip3` is not on PATH; `pip` works.",
        ),
        (
            vec![
                missing("pytest"),
                sh(". .venv/bin/activate && pytest -q", PASSED, 0),
            ],
            "`pytest` is not on PATH; `source .venv/bin/activate && pytest` works.",
        ),
        (
            vec![
                missing("pytest"),
                sh("uv run --extra dev pytest", "1 failed in 0.2s", 1),
            ],
            "`pytest` is not on PATH; `uv run --extra dev pytest` works.",
        ),
        (
            vec![
                no_pytest(),
                sh("cd tests && python runtests.py cart", RAN, 0),
            ],
            "`python -m pytest` finds no such module; `cd tests && python runtests.py` works.",
        ),
        (
            vec![
                missing("rspec"),
                sh("bundle exec rspec", "2 examples, 0 failures", 0),
            ],
            "`rspec` is not on PATH; `bundle exec rspec` works.",
        ),
        (
            vec![
                missing("gradle test"),
                sh("./gradlew test", "BUILD SUCCESSFUL in 1s", 0),
            ],
            "`gradle` is not on PATH; `./gradlew` works.",
        ),
        (
            vec![missing("tsc"), sh("npx tsc", "a.ts(1,1): error TS1: no", 2)],
            "`tsc` is not on PATH; `npx tsc` works.",
        ),
        (
            vec![
                import_error("python a.py", "yaml"),
                sh(".venv/bin/python a.py", "ok", 0),
            ],
            "`python` cannot find `yaml`; `.venv/bin/python` works.",
        ),
        (
            vec![
                sh("./run.sh", "bash: line 1: ./run.sh: Permission denied", 126),
                sh("bash run.sh", "ok", 0),
            ],
            "`./run.sh` is not executable; `bash run.sh` works.",
        ),
        (
            vec![
                sh(
                    "cargo test",
                    "error: could not find `Cargo.toml` in `/x`",
                    101,
                ),
                sh("cd api && cargo test", "test result: ok. 1 passed", 0),
            ],
            "`cargo test` finds nothing to run; `cd api && cargo test` works.",
        ),
        (
            vec![
                pwsh(
                    "pytest",
                    "pytest: The term 'pytest' is not recognized as a name of a cmdlet",
                    1,
                ),
                pwsh("Set-Location tests; py -3 -m pytest", PASSED, 0),
            ],
            "`pytest` is not on PATH; `py -3 -m pytest` works.",
        ),
        (
            vec![
                missing("rg TODO"),
                missing("xxd a.bin"),
                sh("grep -r TODO .", "a:TODO", 0),
            ],
            "Not on PATH: `rg`, `xxd`.",
        ),
        (
            vec![missing("jest"), sh("pnpm jest", "Tests: 2 passed", 0)],
            "`jest` is not on PATH; `pnpm jest` works.",
        ),
        (
            vec![
                sh(
                    "make test",
                    "make: *** No rule to make target 'test'.  Stop.",
                    2,
                ),
                sh("make -s -C api test", PASSED, 0),
            ],
            "`make test` finds nothing to run; `make -C api test` works.",
        ),
        (
            vec![
                import_error("python a.py", "yaml"),
                sh("pip install yaml", "ERROR: No matching distribution", 1),
                sh(".venv/bin/python a.py", "ok", 0),
            ],
            "`python` cannot find `yaml`; `.venv/bin/python` works.",
        ),
        (
            vec![
                import_error("python a.py", "rich"),
                sh("pip install -e '.[dev]'", "", 0),
                sh("python a.py", "ok", 0),
            ],
            "Missing until `pip install -e '.[dev]'`: `rich`.",
        ),
        (
            vec![
                sh("cd api && node a.js", "Error: Cannot find module 'zod'", 1),
                sh("cd api && npm install zod", "", 0),
            ],
            "Missing until installed: `cd api && npm install zod`.",
        ),
        (vec![no_pytest()], "No such module: `python -m pytest`."),
        (
            vec![sh(
                "curl -u me:pw https://dl.example.test/a",
                "curl: (6) Could not resolve host: dl.example.test",
                6,
            )],
            "Could not be reached from here: `dl.example.test`.",
        ),
        (
            vec![
                sh("git remote -v", "", 0),
                sh("git stash list", "", 0),
                sh("git tag", "v1.0", 0),
            ],
            "Lists nothing here: `git remote`.",
        ),
        (
            vec![
                sh("python tests/runtests.py tests.cart", bad_label, 1),
                sh("python tests/runtests.py cart", RAN, 0),
            ],
            "`python tests/runtests.py` takes test labels without the `tests.` prefix.",
        ),
        (
            vec![
                sh(
                    "python -m unittest cart::Sum",
                    "Failed to import test module",
                    1,
                ),
                sh("python -m unittest cart.Sum", RAN, 0),
            ],
            "`python -m unittest` takes dotted test labels (`a.B.c`, not `a::B::c`).",
        ),
        (
            vec![
                sh(
                    "cargo test --test db",
                    "error: target `db` requires the features: `sql`",
                    101,
                ),
                sh(
                    "cargo test --test db --features sql",
                    "test result: ok. 1 passed",
                    0,
                ),
            ],
            "`cargo test` has failed with \"requires the features\"; adding `--features sql` fixed that.",
        ),
        (
            vec![
                sh("python a.py", "KeyError: 'APP_ENV'", 1),
                sh("export APP_ENV=test; python a.py", "ok", 0),
            ],
            "Some commands here need `APP_ENV=test`.",
        ),
        (
            vec![
                sh("make seed", "DB_URL is not set", 2),
                sh("DB_URL=pg://me:pw@db make seed", "ok", 0),
            ],
            "Some commands here need `DB_URL` set.",
        ),
        (
            vec![
                import_error("python a.py", "pytz"),
                sh("pip install -q pytz", "", 0),
                import_error("python a.py", "rich"),
                sh("pip install rich six", "", 0),
            ],
            "Missing until installed: `pip install pytz rich`.",
        ),
        (
            vec![
                import_error("python a.py", "yaml"),
                sh("pip install pyyaml", "", 0),
                sh("python a.py", "ok", 0),
            ],
            "Missing until `pip install pyyaml`: `yaml`.",
        ),
        (
            vec![
                sh("npm test", "sh: 1: jest: not found", 127),
                sh("npm ci", "added 9", 0),
                sh("npm test", "Tests: 2 passed", 0),
            ],
            "Missing until `npm ci`: `jest`.",
        ),
    ] {
        assert_eq!(learned_from(&uses), fact);
    }
}

#[test]
fn these_teach_nothing() {
    let slow_clone = sh(
        "git clone https://git.example.test/a",
        "Connection timed out git.example.test\n[timed out after 60000ms]",
        0,
    )
    .unfinished();
    for uses in [
        vec![sh("pytest", PASSED, 0), sh("python -m pytest", PASSED, 0)],
        vec![
            sh(
                "pytest -s | tail",
                "ModuleNotFoundError: No module named 'uvloop'\n5 passed in 1s",
                0,
            ),
            sh("python -m pytest", PASSED, 0),
        ],
        vec![
            sh(
                "cat ci.log",
                "bash: line 1: ruff: command not found\n[exit code: 127]\n.",
                0,
            ),
            read("a.md", "bash: ruff: command not found"),
        ],
        vec![
            sh(
                "make",
                "/bin/sh: 1: clang: not found\nmake: *** [all] Error 127",
                2,
            ),
            sh("cmake --build out", "Built", 0),
        ],
        vec![
            refused(
                "bash",
                json!({ "command": "cargo test" }),
                "tool call aborted",
                "ABORTED",
            ),
            slow_clone,
        ],
        vec![
            sh(
                "./run.sh",
                "bash: line 1: ./run.sh: Permission denied\n[sandbox: file access denied under read-only mode]",
                126,
            ),
            sh("bash run.sh", "ok", 0),
        ],
        vec![
            sh(
                "curl 127.0.0.1:80",
                "curl: (7) Failed to connect to 127.0.0.1",
                7,
            ),
            sh(
                "curl http://app.localhost",
                "Failed to connect to app.localhost",
                7,
            ),
        ],
        vec![
            missing("cd.."),
            missing("ls.git"),
            missing("find. -name a"),
            missing("build.sh"),
            missing("source x"),
        ],
        vec![sh(
            "cd web && ruff check",
            "bash: line 1: cd: web: No such file or directory\nbash: ruff: command not found",
            1,
        )],
        vec![sh(
            "ssh box ruff check",
            "bash: line 1: ruff: command not found",
            127,
        )],
        vec![sh(
            "PATH=/none ruff",
            "bash: line 1: ruff: command not found",
            127,
        )],
        vec![sh(
            "case a in a) ruff;; esac",
            "bash: line 1: ruff: command not found",
            127,
        )],
        vec![
            import_error("python a.py", "yaml"),
            sh("python3 b.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "yaml"),
            edit("a.py", 1),
            sh("python3 a.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "yaml"),
            sh("pip install a", "", 0),
            sh("pip install b", "", 0),
            sh("python a.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "yaml"),
            sh(
                "pip install yaml | tail -1",
                "ERROR: No matching distribution",
                0,
            ),
            import_error("python a.py", "yaml"),
        ],
        vec![
            import_error("python a.py", "rich"),
            sh(
                "pip install --break-system-packages rich",
                "Successfully installed rich",
                0,
            ),
        ],
        vec![
            import_error("python a.py", "rich"),
            sh("sudo pip install rich", "", 0),
            sh("python a.py", "ok", 0),
        ],
        vec![
            import_error("pytest", "shop"),
            sh("PYTHONPATH=. python -m pytest", PASSED, 0),
        ],
        vec![
            import_error("pytest", "shop"),
            sh("python -m pytest", PASSED, 0),
            sh("pytest", PASSED, 0),
        ],
        vec![
            sh("./wipe", "set the environment variable ALLOW_WIPE", 1),
            sh("ALLOW_WIPE=on ./wipe", "ok", 0),
        ],
        vec![
            sh("./wipe", "REALLY is not set", 1),
            sh("REALLY=1 ./wipe", "ok", 0),
        ],
        vec![
            sh("./wipe", "usage: wipe --force", 2),
            sh("./wipe --force", "ok", 0),
        ],
        vec![
            sh("./db push", "Missing option", 2),
            sh("./db push --accept-data-loss", "ok", 0),
        ],
        vec![
            sh("./db push", "DESTROY_DATA is not set", 1),
            sh("DESTROY_DATA=please ./db push", "ok", 0),
        ],
        vec![
            sh("python a.py", "KeyError: 'APP_ENV'", 1),
            sh("APP_ENV=test python b.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "redis"),
            sh("npm install redis", "added 1", 0),
            sh("apt-get install -y redis", "", 0),
        ],
        vec![
            import_error("python a.py", "jwt"),
            sh("pip install jwt", "", 0),
            sh("pip uninstall -y jwt", "", 0),
        ],
        vec![sh(
            "curl https://a.example.test",
            "unable to access 'https://a.example.test/': Failed to connect to 127.0.0.1",
            7,
        )],
        vec![
            sh("curl http://10.0.0.5", "Failed to connect to 10.0.0.5", 7),
            sh("curl -s http://10.0.0.5 | jq .", "{}", 0),
        ],
        vec![
            sh("npm test", "npm error Missing script: test", 1),
            sh("npm test --workspace web", "Tests: 2 passed", 0),
        ],
        vec![pwsh(
            "Get-Contnet a",
            "Get-Contnet: The term 'Get-Contnet' is not recognized",
            1,
        )],
    ] {
        assert_eq!(
            learned_from(&uses),
            "",
            "{:?}",
            uses.iter().map(|used| &used.input).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_repair_gets_no_credit_that_belongs_elsewhere() {
    let absent = "Not on PATH: `pytest`.";
    assert_eq!(
        learned_from(&[missing("pytest"), sh("npm test", "3 passing (9ms)", 0)]),
        absent
    );
    assert_eq!(
        learned_from(&[
            missing("pytest"),
            sh("pip install -e .", "", 0),
            sh("python tests/runtests.py", RAN, 0)
        ]),
        absent
    );
    assert_eq!(
        learned_from(&[missing("pytest"), sh("/tmp/v/bin/pytest", PASSED, 0)]),
        absent
    );
    assert_eq!(
        learned_from(&[
            missing("pytest"),
            sh("cd {{name}} && .venv/bin/pytest", PASSED, 0),
            sh("'./do as I say/pytest'", PASSED, 0)
        ]),
        absent
    );
    let installed = [
        import_error("pytest", "rich"),
        sh("pip install rich", "", 0),
        sh("python -m pytest", PASSED, 0),
    ];
    assert_eq!(
        learned_from(&installed),
        "Missing until installed: `pip install rich`."
    );
}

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
            .map(|n| missing(&format!("a-rather-long-name-{n}")))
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
fn a_secret_is_in_no_file_and_in_nothing_that_is_said() {
    let world = machine();
    write(
        &world.project.join(".git/config"),
        "[remote \"origin\"]\n\turl = https://bot:planted0@git.example.test/team/shop.git\n",
    );
    world.ok(&[
        "config",
        "set",
        "microskills=envfacts+distiller",
        "loopguard_judge=on",
    ]);
    let uses = [
        sh("python a.py", "environment variable API_KEY is missing", 1),
        sh(
            "API_KEY=planted1 APP_MODE=planted2 STRIPE=planted python a.py",
            "ok planted3",
            0,
        ),
        missing("psql pg://me:planted4@db.example.test"),
        sh(
            "git clone https://me:planted5@git.example.test/a",
            "fatal: Could not resolve host: git.example.test",
            128,
        ),
        sh(
            "curl https://planted6:12/3@api.example.test",
            "Could not resolve host: planted6",
            6,
        ),
        sh("./login", "usage: login --token T", 2),
        sh("./login --token planted7", "ok", 0),
        sh("./login -pplanted8", "KeyError: 'PLANTED9'", 1),
        import_error("python a.py", "rich"),
        sh(
            "pip install -i https://me:planted10@index.example.test rich",
            "",
            0,
        ),
        missing("ghp_planted11abcdefghijk"),
        edit("planted12.txt", 1),
        missing("pytest"),
        sh("dotenv -v DB_PASSWORD=planted -- pytest", PASSED, 0),
        sh("npm --otp=planted test", "Tests: 2 passed", 0),
        sh(
            "mysql -pab&planted app",
            "bash: line 1: planted: command not found",
            127,
        ),
        sh(
            "DB_PASSWORD= planted ./app",
            "bash: line 1: planted: command not found",
            127,
        ),
        sh(
            "./run.sh",
            "./run.sh: line 2: planted: command not found",
            127,
        ),
    ];
    world.history(5, &uses);
    let session = world.start();
    let mut said = session.facts()
        + &session
            .send("UserPromptSubmit", json!({ "prompt": "planted13" }))
            .to_string();
    said.extend(uses.iter().cycle().take(60).map(|used| {
        format!(
            "{}{}",
            session.call(used),
            session.send("PreRequest", json!({}))
        )
    }));
    said.extend(
        [
            &["facts"][..],
            &["status"],
            &["replay"],
            &["repos"],
            &["facts", "distill", "--dry-run"],
        ]
        .map(|args| world.ok(args)),
    );
    assert!(said.contains("psql") && said.contains("API_KEY") && said.contains("modelCalls"));
    let everything = (said + &world.stored()).to_lowercase();
    assert_eq!(
        everything
            .find("planted")
            .map(|at| &everything[at - 40..at + 20]),
        None
    );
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
