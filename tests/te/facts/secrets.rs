//! No secret is stored or said.

use super::*;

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
