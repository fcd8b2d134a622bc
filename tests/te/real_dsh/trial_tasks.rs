//! `te trial run`.

use super::{FACT, give_history};
use crate::support::dsh::Dsh;
use crate::support::model::{Kind, Request, Step, bash, http_error, say};
use crate::support::world::{files_in, script, text, write};
use serde_json::{Value, json};
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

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

fn copies(dsh: &Dsh) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(dsh.world.root.join("temporary")).unwrap();
    let is_copy = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with("te-trial-");
    entries
        .flatten()
        .filter(is_copy)
        .map(|entry| entry.path())
        .collect()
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
    assert_eq!(copies(&dsh).len(), 0);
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
    assert_eq!([copies(&dsh).len(), requests()], [0, 7]);

    world.ok(&go_on);
    world.ok(&go_on);
    assert_eq!(requests(), 9);
    let result = result(&dsh);
    assert_eq!([&result["pairs"], &result["runs_left"]], [1, 0]);
    assert_eq!(result["pass_rate"]["change"], -1.0);
}

const ONE_TASK: &str = "[[task]]\nprompt = 'Answer.'\ncheck = 'true'\n";

fn never_ending(_: &Request) -> Step {
    bash("date +%N")
}

#[test]
fn its_budget_holds_beside_budgets_in_another_currency() {
    for (own, budget, field) in [
        ("usd", "０。０２元", "cost_cny"),
        ("cny", "0.003usd", "cost_usd"),
    ] {
        let dsh = with_tasks(ONE_TASK);
        dsh.model.answer_by(never_ending);
        let world = &dsh.world;
        let currency = format!("currency={own}");
        world.ok(&[
            "config",
            "set",
            &currency,
            "budget_session=50",
            "budget_day=90",
            "budget_steps=200",
        ]);
        let said = world.fails(&run(&["--budget", budget, "--yes"]));
        assert!(said.contains("a higher --budget"), "{said}");
        let requests = dsh.model.of_kind(Kind::Agent).len();
        let limit = te::config::typed::money(budget).unwrap().0;
        let spent = world.total(field);
        let last_request = spent / requests as f64;
        assert!(
            requests > 1 && (limit..limit + last_request).contains(&spent),
            "{spent} in {requests}"
        );
    }
}

#[test]
fn it_sends_nothing_to_a_model_with_no_price() {
    let mut dsh = with_tasks(ONE_TASK);
    let (patch, folder) = (dsh.world.root.join("model.yml"), dsh.world.root.join("own"));
    let config = json!({ "provider": "deepseek-official", "model": "house-7b" });
    write(
        &patch,
        json!([{ "id": "agent-default-model", "config": config }]).to_string(),
    );
    let line = format!(
        "exec '{}' \"$@\" --patch '{}'",
        dsh.program.display(),
        patch.display()
    );
    script(&folder.join("dsh"), &line);
    let path = format!("{}:{}", folder.display(), dsh.world.env["PATH"]);
    dsh.world.set("PATH", &path);
    dsh.world.set("CI", "1");
    for (language, cause) in [("en", "the budget cannot hold"), ("zh", "预算无法生效")] {
        dsh.world.set("TE_LANGUAGE", language);
        let said = dsh.world.fails(&run(&["--budget", "1", "--yes"]));
        let error = said.lines().last().unwrap();
        assert!(error.contains(cause) && !error.contains("DSH"), "{said}");
        assert_eq!(dsh.model.requests().len(), 0);
    }
}

#[test]
fn dsh_stops_when_te_is_killed_even_if_the_trial_has_been_taken_up_again() {
    let dsh = with_tasks(ONE_TASK);
    let waiting = |_: &Request| bash("until rm go; do sleep 0.1; done 2> /dev/null");
    dsh.model.answer_by(waiting);
    let world = &dsh.world;
    let requests = || dsh.model.of_kind(Kind::Agent).len();
    let start = || {
        let (requests_before, copies_before) = (requests(), copies(&dsh));
        let mut te = world.command(&world.te);
        te.args(run(&["--budget", "1", "--yes"]));
        let te = te
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        world.wait_until(|| requests() > requests_before);
        let mut new = copies(&dsh)
            .into_iter()
            .filter(|it| !copies_before.contains(it));
        (te, new.next().unwrap())
    };
    let kill = |mut te: Child| {
        te.kill().unwrap();
        te.wait().unwrap();
    };
    let let_go_on = |copy: &Path| {
        write(
            &copy
                .join("work")
                .join(world.project.file_name().unwrap())
                .join("go"),
            "",
        );
        let output = || text(&std::fs::read(copy.join("output")).unwrap());
        world.wait_until(|| output().contains("has ended") || requests() > 2);
    };
    let (first, first_copy) = start();
    kill(first);
    let (second, second_copy) = start();
    let_go_on(&first_copy);
    kill(second);
    let_go_on(&second_copy);
    assert_eq!(requests(), 2);

    let said = world.fails(&run(&["--budget", "0.0001", "--yes"]));
    assert!(said.contains("a higher --budget"), "{said}");
    assert_eq!(requests(), 2);
}

#[test]
fn a_jobs_budget_leaves_the_run_for_later_and_dshs_own_variables_lift_none() {
    let mut dsh = with_tasks(ONE_TASK);
    dsh.model.answer_by(never_ending);
    write(&dsh.world.dsh_home.join(".env"), "TE_DISABLE=1\n");
    dsh.world.set("TE_JOB", "build");
    dsh.world
        .ok(&["config", "set", "--global", "budget_job=0.001"]);
    let said = dsh
        .world
        .fails(&run(&["--budget", "1", "--yes", "--timeout", "1"]));
    assert!(said.contains("budget_job is used up"), "{said}");
}
