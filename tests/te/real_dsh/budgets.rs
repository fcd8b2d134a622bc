use crate::support::dsh::{Dsh, busy};
use crate::support::model::{Kind, Request, Step, bash, delegate};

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

pub fn sent_past(limit_usd: f64, requests: &[Request]) -> usize {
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
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_session=0.15"]);
    let run = dsh.run("lead", start_team(&dsh));
    assert!(sent_past(0.15, &run.requests) <= 2);
    assert!(
        run.stderr.contains("te: budget nearly used") && run.stderr.contains("te: budget reached"),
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
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_session=0.2"]);
    let mut web = dsh.web();
    let session = web.open(None);
    assert!(sent_past(0.2, &web.prompt(&session, "lead", start_team(&dsh))) <= 2);
    assert!(
        web.printed()
            .last()
            .unwrap()
            .starts_with("Budget per session reached\n")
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
    dsh.set_flat_price();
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
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_turn=0.05"]);
    let control = dsh.run("work", busy(20, 50)).requests.len();
    dsh.fail_hooks("*last_request*", 2);
    assert_eq!(dsh.run("work", busy(20, 50)).requests.len(), control);
}

#[test]
fn each_reported_request_says_when_it_was_made() {
    use crate::support::world::now_ms;
    let dsh = Dsh::with_te();
    let events = dsh.record_events();
    let start = now_ms();
    dsh.run("work", [bash("ls")]);
    let time = events()
        .iter()
        .find_map(|event| event["requests"][0]["time"].as_i64());
    assert!((start..=now_ms()).contains(&time.unwrap()));
}

#[test]
fn a_subagent_whose_start_went_unheard_shares_its_teams_budget() {
    let dsh = Dsh::with_te();
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_session=0.15"]);
    dsh.fail_hooks(r#"*SessionStart*'"subagent":true'*"#, 2);
    assert!(sent_past(0.15, &dsh.run("lead", start_team(&dsh)).requests) <= 2);
}
