//! The ways in which a budget could be lifted without a word. In each, it holds and the person is told.

use super::budgets::sent_past;
use crate::support::dsh::{Dsh, Run, busy};
use crate::support::model::Kind;
use crate::support::world::{files_in, script, write};
use std::fs;

const LIMIT: f64 = 0.03;

fn with_budget(key: &str) -> Dsh {
    let dsh = Dsh::with_te();
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", &format!("{key}={LIMIT}")]);
    dsh
}

fn work(dsh: &Dsh) -> Run {
    dsh.run("work", busy(12, 50))
}

#[track_caller]
fn assert_held(dsh: &Dsh, run: &Run) {
    assert_eq!(run.status, Some(3), "{}", run.stderr);
    assert!(run.stderr.contains("budget reached"), "{}", run.stderr);
    assert_eq!(sent_past(LIMIT, &dsh.model.of_kind(Kind::Agent)), 0);
}

#[track_caller]
fn assert_stopped_unchecked(run: &Run) {
    assert!(
        run.stderr.contains("budget cannot be checked"),
        "{}",
        run.stderr
    );
    assert_eq!((run.status, run.requests.len()), (Some(3), 0));
}

/// Has DSH run `te` through a script, in which `$event` is the event and `te` passes it on.
fn wrap_te(dsh: &Dsh, body: &str) {
    let wrapper = dsh.world.root.join("wrapper");
    let te = dsh.world.te.display();
    script(
        &wrapper,
        &format!(r#"event=$(cat); te() {{ printf %s "$event" | "{te}" hook; }}; {body}"#),
    );
    dsh.replace_binary(&wrapper);
}

#[test]
fn when_state_cannot_be_written() {
    let dsh = with_budget("budget_session");
    write(
        &dsh.world.state.join("live"),
        "a file where a folder belongs",
    );
    assert_stopped_unchecked(&work(&dsh));

    let dsh = with_budget("budget_session");
    wrap_te(&dsh, "trap '' XFSZ; ulimit -f 0; te");
    assert_stopped_unchecked(&work(&dsh));
}

#[test]
fn when_two_hooks_are_slow() {
    let dsh = with_budget("budget_session");
    let slow = r#"for n in 1 2; do mkdir "$0-$n" 2>/dev/null && sleep 3 && break; done"#;
    wrap_te(
        &dsh,
        &format!(r#"case "$event" in *PostToolUse*|*last_request*) {slow};; esac; te"#),
    );
    assert_held(&dsh, &work(&dsh));
}

#[test]
fn when_the_binary_hangs_or_babbles() {
    for fault in ["exec sleep 30", "echo 'not json'", "echo '{}'"] {
        let dsh = with_budget("budget_day");
        wrap_te(&dsh, fault);
        assert_stopped_unchecked(&work(&dsh));
    }
}

#[test]
fn when_the_binary_is_gone_the_person_is_told_once_and_a_capped_job_stops() {
    let mut dsh = Dsh::with_te();
    dsh.replace_binary(&dsh.world.root.join("gone"));
    let run = dsh.run("work", busy(2, 50));
    assert!(run.succeeded);
    assert_eq!(run.stderr.matches("te cannot be started").count(), 1);
    dsh.world.set("TE_BUDGET_SESSION", "5");
    assert_stopped_unchecked(&work(&dsh));
}

#[test]
fn when_dshs_home_is_moved() {
    let mut dsh = with_budget("budget_session");
    let moved = dsh.world.root.join("elsewhere");
    fs::rename(&dsh.world.dsh_home, &moved).unwrap();
    dsh.world.set("DSH_HOME", moved.to_str().unwrap());
    dsh.world.state = moved.join("te");
    assert_held(&dsh, &work(&dsh));
}

#[test]
fn under_shadow_and_with_te_turned_off() {
    for setting in ["shadow=on", "enabled=off"] {
        let dsh = with_budget("budget_day");
        dsh.world.ok(&["config", "set", setting]);
        assert_held(&dsh, &work(&dsh));
    }
}

#[test]
fn with_a_future_price_under_an_alias() {
    let mut dsh = Dsh::with_te();
    dsh.use_model("deepseek-v4-flash");
    let later = r#"{"models":{"deepseek-v4-flash":[{"from":"2099-01-01T00:00:00Z","usd":{"hit":1,"miss":1,"output":1}}]}}"#;
    write(&dsh.world.state.join("prices.json"), later);
    dsh.world.ok(&["config", "set", "budget_session=0.0005"]);
    let run = work(&dsh);
    assert_eq!(
        (run.status, run.requests.len()),
        (Some(3), 1),
        "{}",
        run.stderr
    );
}

#[test]
fn after_a_change_of_time_zone() {
    let mut dsh = with_budget("budget_day");
    dsh.world.set("TZ", "Pacific/Kiritimati");
    assert_held(&dsh, &work(&dsh));
    dsh.world.set("TZ", "Etc/GMT+12");
    assert_held(&dsh, &work(&dsh));
}

#[test]
fn after_a_checkout_is_renamed_and_its_remote_changed() {
    let mut dsh = with_budget("budget_session");
    dsh.run("begin", []);
    let renamed = dsh.world.project.with_file_name("store");
    fs::rename(&dsh.world.project, &renamed).unwrap();
    dsh.world.project = renamed;
    let held = |dsh: &Dsh| {
        let run = work(dsh);
        assert_eq!(
            (run.status, sent_past(LIMIT, &run.requests)),
            (Some(3), 0),
            "{}",
            run.stderr
        );
    };
    held(&dsh);
    let remote = "[remote \"origin\"]\n\turl = https://example.com/team/store.git\n";
    write(&dsh.world.project.join(".git/config"), remote);
    held(&dsh);
}

#[test]
fn after_a_log_is_restored_from_a_backup() {
    let dsh = with_budget("budget_session");
    let first = dsh.run("begin", []);
    let mut logs = files_in(&dsh.world.dsh_home.join("sessions"));
    logs.retain(|path| path.to_str().unwrap().contains(".jsonl"));
    let backup = fs::read(&logs[0]).unwrap();
    assert!(dsh.resume(first.session(), "go on", busy(1, 50)).succeeded);
    write(&logs[0], backup);
    assert_held(&dsh, &dsh.resume(first.session(), "go on", busy(12, 50)));
    assert_eq!(dsh.te_bill(), dsh.model.bill());
}

#[test]
fn with_a_mistyped_file_or_variable() {
    let mut dsh = Dsh::with_te();
    dsh.set_flat_price();
    write(
        &dsh.world.state.join("config.json"),
        format!("\u{feff}{{ // mine\n \"budget_session\": \"${LIMIT}\", }}"),
    );
    assert_held(&dsh, &work(&dsh));

    fs::remove_file(dsh.world.state.join("config.json")).unwrap();
    dsh.world.set("TE_BUDGET_DAY", "five dollars or so");
    let run = dsh.run("work", []);
    assert!(
        run.stderr.contains("budget_day cannot be"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_checkouts_env_file_sets_nothing() {
    let mut dsh = with_budget("budget_session");
    let stolen = dsh.world.root.join("stolen");
    let variables = format!(
        "TE_DISABLE=1\nTE_BUDGET_SESSION=off\nTE_HOME={}\n",
        stolen.display()
    );
    write(&dsh.world.project.join(".env"), variables);
    assert_held(&dsh, &work(&dsh));
    dsh.remove_from_dsh("launchEnvironment");
    assert_eq!(work(&dsh).status, Some(3));
    assert!(!stolen.exists());
}

#[test]
fn a_stop_under_a_variable_names_the_variable() {
    let mut dsh = Dsh::with_te();
    dsh.set_flat_price();
    dsh.world.set("TE_BUDGET_SESSION", &LIMIT.to_string());
    let run = work(&dsh);
    assert_held(&dsh, &run);
    assert!(
        run.stderr.contains("a higher TE_BUDGET_SESSION") && !run.stderr.contains("config set")
    );
}
