//! No secret is stored or said.

use super::*;
use te::microskills::{Fact, NoMachine, Notes, Session, clean_facts, learn};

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
fn an_uncommon_word_is_kept_when_it_is_real_or_was_missing_on_a_plain_line() {
    let needs_feature = "error: target `db` requires the features: `tenancy`";
    for (uses, fact) in [
        (vec![missing("sitegen docs")], "Not on PATH: `sitegen`."),
        (vec![missing("sitegen --token ab")], ""),
        (
            vec![
                import_error(
                    "python - <<E\nimport peewee\nprint(peewee.User.key)\nE",
                    "peewee",
                ),
                sh("pip install peewee", "", 0),
            ],
            "Missing until installed: `pip install peewee`.",
        ),
        (
            vec![missing("psql pg://me:ab@db.example.test")],
            "Not on PATH: `psql`.",
        ),
        (
            vec![missing("pytest"), sh("billing/bin/pytest", PASSED, 0)],
            "`pytest` is not on PATH; `billing/bin/pytest` works.",
        ),
        (
            vec![
                import_error("python a.py", "git"),
                sh(
                    "pip install GitPython",
                    "Successfully installed GitPython-3.1.4",
                    0,
                ),
                sh("python a.py", "ok", 0),
            ],
            "Missing until `pip install GitPython`: `git`.",
        ),
        (
            vec![
                sh("cargo test --test db", needs_feature, 101),
                sh(
                    "cargo test --test db --features tenancy",
                    "test result: ok. 1 passed",
                    0,
                ),
            ],
            "`cargo test` has failed with \"requires the features\"; adding `--features tenancy` fixed that.",
        ),
        (
            vec![
                sh("python a.py", "KeyError: 'APP_CONFIG'", 1),
                sh("APP_CONFIG=horse-battery python a.py", "ok", 0),
            ],
            "Some commands here need `APP_CONFIG` set.",
        ),
    ] {
        let world = machine().with_files(&["billing/bin/pytest"]);
        world.history(4, &uses);
        assert_eq!(lines(&world).join("\n"), fact);
    }
}

/// The sample is what the first release stored of sessions in which `swordfish` was a password.
#[test]
fn what_the_first_release_stored_is_cleaned_and_keeps_its_ids() {
    #[derive(serde::Deserialize)]
    struct Stored {
        facts: Vec<Fact>,
        notes: Notes,
    }
    let sample = include_str!("../samples/first-release-learning.json");
    let Stored {
        mut facts,
        mut notes,
    } = serde_json::from_str(sample).unwrap();
    clean_facts(&mut facts, &NoMachine);
    notes.clean(&NoMachine);
    assert!(!json!([&facts, &notes]).to_string().contains("swordfish"));
    let session = Session {
        ended_ms: 0,
        notes: vec![&notes],
    };
    for facts in [facts, learn(&[session])] {
        let mut kept: Vec<_> = facts
            .iter()
            .map(|fact| (fact.subject.id(), fact.repairs.len()))
            .collect();
        kept.sort();
        // `rg`, the host, `tsc` without its repair, `faker` and `APP_CONFIG`.
        let expected = [
            ("32800295", 0),
            ("59241a89", 0),
            ("65d1854d", 0),
            ("a9567ae0", 1),
            ("fa224b1e", 1),
        ];
        assert_eq!(kept, expected.map(|(id, repairs)| (id.to_owned(), repairs)));
    }
}
