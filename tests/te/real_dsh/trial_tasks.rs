//! `te trial run`.

use super::{FACT, give_history};
use crate::support::dsh::Dsh;
use crate::support::model::{Kind, Request, Step, bash, http_error, say};
use crate::support::world::{files_in, text, write};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn has_answered(request: &Request) -> bool {
    request
        .messages()
        .iter()
        .any(|it| it["role"] == "assistant")
}

/// At low effort it says little and gets the answer wrong. It also uses git as agents do.
fn model(request: &Request) -> Step {
    let is_low = request.body["output_config"]["effort"] == "low";
    match (has_answered(request), is_low) {
        (false, true) => bash("echo wrong > answer; git branch tried; git push origin tried"),
        (false, false) => bash("echo right > answer; git branch tried; git push origin tried"),
        (true, true) => say("Done."),
        (true, false) => say(&"So. ".repeat(20_000)),
    }
}

fn with_tasks(list: &str) -> Dsh {
    let mut dsh = Dsh::with_te();
    let world = &mut dsh.world;
    let folder = dsh.program.parent().unwrap().display();
    world.set("PATH", &format!("{folder}:{}", world.env["PATH"]));
    let temporary = world.root.join("temporary");
    std::fs::create_dir(&temporary).unwrap();
    world.set("TMPDIR", temporary.to_str().unwrap());
    write(&world.project.join("tasks.toml"), list);
    let commit = "git init -q . && git add . && git -c user.name=te -c user.email=te@example.com commit -qm start";
    assert!(
        world
            .command("sh")
            .args(["-c", commit])
            .status()
            .unwrap()
            .success()
    );
    write(&world.project.join("answer"), "right, and not committed");
    dsh.model.answer_by(model);
    dsh
}

fn contents(folder: &Path) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| (path.clone(), text(&std::fs::read(path).unwrap()));
    files_in(folder).into_iter().map(read).collect()
}

fn copies(dsh: &Dsh) -> usize {
    let entries = std::fs::read_dir(dsh.world.root.join("temporary"))
        .unwrap()
        .flatten();
    let names = entries.map(|entry| entry.file_name().into_string().unwrap());
    names.filter(|name| name.starts_with("te-trial-")).count()
}

fn run<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [
        &["trial", "run", "tasks.toml", "--with", "effort=low"],
        more,
    ]
    .concat()
}

fn result(dsh: &Dsh) -> Value {
    dsh.world.json(&["trial"])["trials"][0].clone()
}

#[test]
fn an_arm_that_is_cheaper_and_fails_more_is_reported_as_both() {
    let dsh = with_tasks(
        "setup = 'test ! -e answer && touch ready'\n\
         [[task]]\nname = 'first'\nprompt = '--answer it'\ncheck = 'test -e ready && grep right answer'\n\
         [[task]]\nname = 'second'\nprompt = 'Answer again.'\ncheck = 'grep right answer'\n",
    );
    let world = &dsh.world;
    give_history(&dsh, &[]);
    let checkout = contents(&world.project);
    let learned = contents(&world.state.join("repos"));
    let repositories = world.json(&["repos"]);

    let asked = world.fails(&run(&["--budget", "1", "--repeat", "2"]));
    assert!(
        asked.contains("to make: 8") && asked.contains("check: grep right answer"),
        "{asked}"
    );
    assert!(dsh.model.requests().is_empty());

    let said = world.ok(&run(&["--budget", "1", "--repeat", "2", "--yes"]));
    assert!(
        said.contains("Cost per run: -") && said.contains("Pass rate: -100 pt"),
        "{said}"
    );
    let result = result(&dsh);
    assert_eq!([&result["pairs"], &result["runs_left"]], [4, 0]);
    assert_eq!(
        [
            &result["pass_rate"]["control"],
            &result["pass_rate"]["treatment"]
        ],
        [1.0, 0.0]
    );
    assert!(result["cost_per_run"]["interval"][1].as_f64().unwrap() < 0.0);
    assert!(
        world
            .ok(&["report", "--out", "-"])
            .contains("Pass rate: -100 pt")
    );
    let requests = dsh.model.of_kind(Kind::Agent);
    assert_eq!(requests.len(), 16);
    assert!(
        requests
            .iter()
            .all(|request| request.texts_with(FACT).len() == 1)
    );

    world.settle();
    assert_eq!(contents(&world.project), checkout);
    assert_eq!(contents(&world.state.join("repos")), learned);
    let place = |list: &Value| {
        let list = list.as_array().or(list["repositories"].as_array()).unwrap();
        Vec::from_iter(
            list.iter()
                .map(|one| json!([one["key"], one["root"], one["path"]])),
        )
    };
    assert_eq!(place(&world.json(&["repos"])), place(&repositories));
    assert_eq!(dsh.te_bill()[1..], dsh.model.bill()[1..]);
    assert_eq!(copies(&dsh), 0);
    assert!(!world.stored().contains("Answer again"));
}

#[test]
fn it_stops_at_its_budget_an_outage_or_ctrl_c_and_goes_on_later() {
    let dsh = with_tasks(
        "[[task]]\nprompt = 'Answer.'\n\
         check = 'if rm \"$HOME/hang\"; then sleep 600; fi; grep right answer'\n",
    );
    let world = &dsh.world;
    let requests = || dsh.model.of_kind(Kind::Agent).len();
    let said = world.fails(&run(&["--budget", "0.0001", "--yes"]));
    assert!(said.contains("a higher --budget"), "{said}");
    assert_eq!(requests(), 1);

    dsh.model.answer_by(|request| match has_answered(request) {
        true => http_error(402),
        false => bash("ls"),
    });
    let said = world.fails(&run(&["--budget", "1", "--yes"]));
    assert!(said.contains("the provider failed during task 1"), "{said}");
    assert_eq!(result(&dsh), Value::Null);
    dsh.model.answer_by(model);

    let go_on = run(&["--budget", "1", "--yes"]);
    let mut te = world.command(&world.te);
    let te = te
        .args(&go_on)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    world.wait_until(|| result(&dsh)["runs_left"] == 1);
    let hang = Path::new(&world.env["HOME"]).join("hang");
    write(&hang, "");
    world.wait_until(|| !hang.exists());
    let interrupt = format!("kill -s INT {}", te.id());
    assert!(
        Command::new("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap()
            .success()
    );
    let stopped = te.wait_with_output().unwrap();
    assert!(!stopped.status.success() && text(&stopped.stderr).contains("interrupted"));
    assert_eq!([copies(&dsh), requests()], [0, 7]);

    world.ok(&go_on);
    world.ok(&go_on);
    assert_eq!(requests(), 9);
    let result = result(&dsh);
    assert_eq!([&result["pairs"], &result["runs_left"]], [1, 0]);
    assert_eq!(result["pass_rate"]["change"], -1.0);
}
