use crate::support::dsh::{Dsh, busy};
use crate::support::model::{Kind, Request, Step, bash, call};
use crate::support::world::write;
use serde_json::json;

fn delegate(tool: &str, job: &str) -> Step {
    call(tool, json!({ "description": "help", "prompt": job }))
}

fn start_team(dsh: &Dsh) -> Vec<Step> {
    dsh.model.script("first helper's job", busy(40, 50));
    dsh.model.script("second helper's job", busy(40, 50));
    [
        vec![
            delegate("subagent", "first helper's job")
                .and(delegate("subagent", "second helper's job")),
        ],
        busy(40, 50),
    ]
    .concat()
}

/// One price at every hour, so that a test can work out what each request cost.
fn set_flat_price(dsh: &Dsh) {
    write(
        &dsh.world.state.join("prices.json"),
        r#"{"models":{"deepseek-flash":{"usd":{"hit":1,"miss":1,"output":1}}}}"#,
    );
}

fn sent_past(limit_usd: f64, requests: &[Request]) -> usize {
    let mut spent = 0.0;
    let within = requests.iter().take_while(|request| {
        let was_within = spent < limit_usd;
        spent += request.billed.unwrap().iter().sum::<usize>() as f64 / 1e6;
        was_within
    });
    let within = within.count();
    assert!(spent >= limit_usd, "it stopped early, at {spent}");
    requests.len() - within
}

#[test]
fn a_team_of_three_stops_at_its_budget_in_headless_and_goes_on_when_it_is_raised() {
    let dsh = Dsh::with_te();
    set_flat_price(&dsh);
    dsh.world.ok(&["config", "set", "budget_session=0.15"]);
    let run = dsh.run("lead", start_team(&dsh));
    assert!(sent_past(0.15, &run.requests) <= 2);
    assert!(
        run.stderr.contains("of budget_session $0.15 is used")
            && run.stderr.contains("te: budget reached"),
        "{}",
        run.stderr
    );
    assert_eq!(dsh.te_bill(), dsh.model.bill());
    let refused = dsh.resume(run.session(), "still spent", []);
    assert!(
        !refused.succeeded
            && refused.requests.is_empty()
            && refused.stderr.contains("te config set budget_session")
    );
    dsh.world.ok(&["config", "set", "budget_session=5"]);
    let resumed = dsh.resume(run.session(), "raised", [bash("ls")]);
    assert!(resumed.succeeded && resumed.requests.len() >= 2);
}

#[test]
fn a_team_of_three_stops_at_its_budget_in_the_web_profile_and_loses_no_prompt() {
    let dsh = Dsh::with_te();
    set_flat_price(&dsh);
    dsh.world.ok(&["config", "set", "budget_session=0.2"]);
    let mut web = dsh.web();
    let session = web.open(None);
    assert!(sent_past(0.2, &web.prompt(&session, "lead", start_team(&dsh))) <= 2);
    assert!(
        web.printed()
            .last()
            .unwrap()
            .starts_with("te: budget reached")
    );
    assert!(web.prompt(&session, "typed while spent", []).is_empty());
    web.command(&session, "/te config set budget_session=5");
    let requests = web.prompt(&session, "raised", []);
    assert_eq!(
        requests
            .last()
            .unwrap()
            .texts_with("typed while spent")
            .len(),
        1
    );
}

#[test]
fn two_processes_share_the_days_budget() {
    let dsh = Dsh::with_te();
    set_flat_price(&dsh);
    dsh.world.ok(&["config", "set", "budget_day=0.2"]);
    let dsh = &dsh;
    let runs = std::thread::scope(|scope| {
        ["one task", "other task"]
            .map(|task| scope.spawn(move || dsh.run(task, busy(40, 50))))
            .map(|run| run.join().unwrap())
    });
    assert!(
        runs.iter()
            .all(|run| !run.succeeded && run.stderr.contains("of budget_day"))
    );
    assert!(sent_past(0.2, &dsh.model.of_kind(Kind::Agent)) <= 2);
}

#[test]
fn compact_at_works_in_the_web_profile() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["config", "set", "compact_at=15k"]);
    let mut web = dsh.web();
    let session = web.open(None);
    let requests = web.prompt(&session, "read a lot", busy(8, 1000));
    assert_eq!(requests.len(), 9);
    assert!(!dsh.model.of_kind(Kind::Compaction).is_empty());
    assert!(
        requests
            .iter()
            .all(|request| request.billed.unwrap()[..2].iter().sum::<usize>() < 20_000)
    );
}

#[test]
fn a_session_stopped_before_its_first_request_still_gets_its_facts() {
    let dsh = Dsh::with_te();
    super::give_history(&dsh, &[]);
    dsh.world.fold([&dsh
        .world
        .log_at(crate::support::world::now_ms())
        .billing([9_000_000, 0, 0])
        .turn(&[])]);
    dsh.world.ok(&["config", "set", "budget_day=1"]);
    let stopped = dsh.run("begin", []);
    assert!(
        stopped.requests.is_empty() && stopped.stderr.contains("new sessions here go without"),
        "{}",
        stopped.stderr
    );
    dsh.world.ok(&["config", "unset", "budget_day"]);
    let record = crate::support::world::files_in(&dsh.world.state.join("live")).remove(0);
    let resumed = dsh.resume(record.file_stem().unwrap().to_str().unwrap(), "go on", []);
    assert_eq!(resumed.first().texts_with(super::FACT).len(), 1);
}

#[test]
fn spending_that_a_failed_hook_missed_counts_at_the_next() {
    let dsh = Dsh::with_te();
    set_flat_price(&dsh);
    dsh.world.ok(&["config", "set", "budget_turn=0.05"]);
    let control = dsh.run("work", busy(20, 50)).requests.len();
    dsh.fail_hooks("*last_request*", 2);
    assert_eq!(dsh.run("work", busy(20, 50)).requests.len(), control);
}

#[test]
fn each_reported_request_says_when_it_was_made() {
    use crate::support::world::{now_ms, script};
    let dsh = Dsh::with_te();
    let (wrapper, events) = (
        dsh.world.root.join("recording"),
        dsh.world.root.join("events"),
    );
    script(
        &wrapper,
        &format!(
            r#"tee -a "{}" | "{}" "$@""#,
            events.display(),
            dsh.world.te.display()
        ),
    );
    dsh.replace_binary(&wrapper);
    let start = now_ms();
    dsh.run("work", [bash("ls")]);
    let events = std::fs::read(events).unwrap();
    let mut events = serde_json::Deserializer::from_slice(&events).into_iter::<serde_json::Value>();
    let time = events.find_map(|event| event.unwrap()["requests"][0]["time"].as_i64());
    assert!((start..=now_ms()).contains(&time.unwrap()));
}

#[test]
fn a_subagent_whose_start_went_unheard_shares_its_teams_budget() {
    let dsh = Dsh::with_te();
    set_flat_price(&dsh);
    dsh.world.ok(&["config", "set", "budget_session=0.15"]);
    dsh.fail_hooks(r#"*SessionStart*'"subagent":true'*"#, 2);
    assert!(sent_past(0.15, &dsh.run("lead", start_team(&dsh)).requests) <= 2);
}

#[test]
fn resuming_a_compacted_session_does_not_put_off_its_next_compaction() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["config", "set", "compact_at=16k"]);
    let session = dsh
        .run("begin", [busy(7, 1000), vec![bash("ls")]].concat())
        .session()
        .to_owned();
    assert_eq!(dsh.model.of_kind(Kind::Compaction).len(), 1);
    (0..4).for_each(|_| {
        drop(dsh.resume(
            &session,
            "read on",
            [busy(1, 1100), vec![bash("ls")]].concat(),
        ))
    });
    assert_eq!(dsh.model.of_kind(Kind::Compaction).len(), 2);
}
