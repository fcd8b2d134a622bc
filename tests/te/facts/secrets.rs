//! No secret is stored or said.

use super::planted::{EmptyCheckout, remembered};
use super::*;
use te::mechanisms::facts::{Fact, NoMachine, Notes, Session, clean_facts, learn};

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
        (vec![missing("sitegen")], ""),
        (
            vec![sh("./deploy f|jq", "bash: jq: command not found", 127)],
            "Not on PATH: `jq`.",
        ),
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

/// The id and the number of repairs of each fact that is left of a sample, in which `swordfish` was a password.
fn assert_cleaned(sample: &str, expected: &[(&str, usize)]) {
    #[derive(serde::Deserialize)]
    struct Stored {
        facts: Vec<Fact>,
        notes: Notes,
    }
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
        let kept = Vec::from_iter(kept.iter().map(|(id, repairs)| (id.as_str(), *repairs)));
        assert_eq!(kept, expected);
    }
}

#[test]
fn what_the_first_release_stored_is_cleaned_and_keeps_its_ids() {
    // `rg`, the host, `tsc` without its repair, `faker` and `APP_CONFIG`.
    let expected = [
        ("32800295", 0),
        ("59241a89", 0),
        ("65d1854d", 0),
        ("a9567ae0", 1),
        ("fa224b1e", 1),
    ];
    assert_cleaned(
        include_str!("../samples/first-release-learning.json"),
        &expected,
    );
}

#[test]
fn stored_tails_and_dotted_tokens_are_cleaned() {
    // `rg` and `dl.example.test`.
    let expected = [("32800295", 0), ("f2441f64", 0)];
    assert_cleaned(include_str!("stored-tails.json"), &expected);
}

/// Letters, numbers and words of the vocabulary.
const HEADS: &[&str] = &[
    "f", "Q", "x7", "12", "test", "go", "make", "dev", "python", "src", "cd", "true", "",
];
/// Each way in which a shell may cut a word. `@` is the tail.
const CUTS: &[&str] = &[
    "|@",
    ";@",
    "&@",
    "&&@",
    "||@",
    "|&@",
    "(@)",
    ")@",
    "<@",
    ">@",
    ">>@",
    "<(@)",
    "`@`",
    "$(@)",
    "${@}",
    "{@}",
    "\n@",
    "\r\n@",
    "; @",
    " ; @",
    " | @",
    " && @",
    " & @",
    " @",
    ";(@)",
    ";{ @; }",
    ";cd src;@",
    "|x|@",
];
/// Lines with a password at `{}`, and nothing that says so.
const LINES: &[&str] = &[
    "./deploy bob {}",
    "./deploy {} --verbose",
    "./deploy test {} docs",
    "cd src && make deploy {} test",
    "echo {} | ./deploy",
    "X={} make test",
    "export X={}",
    "$x = {}",
    "python manage.py {} -v",
    "bash -c './deploy {} -v'",
    "./deploy '{}' -v",
    "./deploy\n{}",
    "sudo ./deploy {} -v",
];

/// It is in no vocabulary, whether it looks like a key, a word, a path or a host.
fn tail(random: &mut fastrand::Rng) -> (String, String) {
    let letters: [fn(&mut fastrand::Rng) -> char; 2] =
        [fastrand::Rng::lowercase, fastrand::Rng::alphanumeric];
    let letter = random.choice(letters).unwrap();
    let core = format!(
        "qz{}",
        String::from_iter((0..random.usize(4..12)).map(|_| letter(random)))
    );
    let shapes = [
        "@", "@", "@7", "@-test", "test_@", "src/@", "@.py", "@.dev", "a.@",
    ];
    (
        random.choice(shapes).unwrap().replace('@', &core),
        core.to_lowercase(),
    )
}

/// What either shell, a shell further in, or a client says of a word that it took for something else.
fn complaints(word: &str) -> [String; 6] {
    [
        format!("bash: line 1: {word}: command not found"),
        format!("bash: line 1: {word}: No such file or directory"),
        format!("/bin/sh: 1: {word}: not found"),
        format!("bash: 行 1: {word}: 未找到命令"),
        format!("{word}: The term '{word}' is not recognized as a name of a cmdlet"),
        format!("curl: (6) Could not resolve host: {word}"),
    ]
}

fn assert_forgotten(line: &str, (tail, core): &(String, String)) {
    for shell in [sh, pwsh] {
        let uses = complaints(tail).map(|complaint| shell(line, &complaint, 127));
        let text = remembered(&uses, &EmptyCheckout).to_lowercase();
        assert!(!text.contains(core), "{line}\n{text}");
    }
}

#[test]
fn no_head_and_no_operator_lets_a_tail_be_remembered() {
    let mut random = fastrand::Rng::with_seed(27);
    for line in LINES {
        for cut in CUTS {
            let head = random.choice(HEADS).unwrap();
            let tail = tail(&mut random);
            let password = format!("{head}{}", cut.replace('@', &tail.0));
            assert_forgotten(&line.replace("{}", &password), &tail);
        }
    }
}

#[test]
fn a_password_that_is_typed_alone_or_taken_for_a_host_is_not_remembered() {
    let mut random = fastrand::Rng::with_seed(28);
    for line in [
        "{}",
        "{}\nls",
        "{}|test",
        "{} horse battery",
        "cd src && {}",
        "sudo {} make install",
        "curl {}",
        "curl -H X-Id: {} https://pypi.org",
        "wget -q bob {}",
        "git clone https://bob:f@{}/a@code.example.test",
    ] {
        for _ in 0..12 {
            let tail = tail(&mut random);
            assert_forgotten(&line.replace("{}", &tail.0), &tail);
        }
    }
}

#[test]
fn a_tail_reaches_no_file_no_model_and_no_other_repository() {
    let mut world = machine();
    world.ok(&["config", "set", "microskills=envfacts+distiller"]);
    let cut = |line| sh(line, "bash: line 1: planted: command not found", 127);
    let uses = [
        cut("./deploy bob f|planted"),
        cut("./deploy bob test; planted -v"),
        cut("planted"),
        sh(
            "curl -H X-Id: a.planted",
            "Could not resolve host: a.planted",
            6,
        ),
        missing("rg x"),
    ];
    world.history(5, &uses);
    let session = world.start();
    let mut said = session.facts();
    said.extend(uses.iter().cycle().take(30).map(|used| session.told(used)));
    said += &world.ok(&["facts", "distill", "--dry-run"]);
    said += &world.ok(&["facts", "share"]);
    said += &std::fs::read_to_string(world.project.join(".te.json")).unwrap();
    world.project = world.root.join("another");
    write(&world.project.join(".git/HEAD"), "");
    assert_eq!(lines(&world), ["Not on PATH: `rg`."]);
    assert!(said.contains("loop check") && !(said + &world.stored()).contains("planted"));
}

#[test]
fn a_tail_that_is_taken_for_a_variable_leaves_no_hash() {
    let with = |tail: &str| {
        let uses = [
            (
                format!("set -u; ./deploy bob pa${tail}"),
                format!("bash: line 1: {tail}: unbound variable"),
            ),
            (
                format!("python login.py {tail}"),
                format!("KeyError: '{tail}'"),
            ),
        ];
        let mut notes = te::mechanisms::facts::Notes::default();
        for (line, complaint) in uses {
            let call = crate::reading::call_of(&sh(&line, &complaint, 1));
            notes.observe(
                &te::call::Reading::of(&call, &Default::default()),
                &EmptyCheckout,
            );
        }
        json!(notes)
    };
    assert_eq!(with("SUNSHINE42"), with("MOONBEAM17"));
}

#[test]
fn an_uncommon_name_is_not_disproved_by_another_of_its_length() {
    let world = World::new().with_programs(&["docsgen"]);
    world.history(
        6,
        &[missing("sitegen --check"), sh("docsgen --check", "ok", 0)],
    );
    assert!(world.facts().contains("sitegen"));
}
