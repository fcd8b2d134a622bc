use crate::support::dsh::Dsh;
use crate::support::model::{Kind, bash};
use crate::support::world::{now_ms, write};
use crate::usage::assert_close;
use serde_json::json;

const A_DAY_MS: i64 = 86_400_000;

/// It is peak time until then, and a token costs half as much afterwards.
pub fn end_peak_at(dsh: &Dsh, time_ms: i64) {
    let rates = json!({ "hit": 1, "miss": 1, "output": 1 });
    let from = chrono::DateTime::from_timestamp_millis(time_ms).unwrap();
    let periods = json!([
        { "usd": rates, "peak": { "times": 2, "utc_hours": [[0, 24]] } },
        { "usd": rates, "from": from.to_rfc3339() },
    ]);
    let table = json!({ "models": { "deepseek-flash": periods } });
    write(&dsh.world.state.join("prices.json"), table.to_string());
}

fn waiting_dsh() -> Dsh {
    let mut dsh = Dsh::with_te();
    dsh.patch(json!({ "id": "session-title-llm", "disabled": true }));
    dsh.world.ok(&["config", "set", "offpeak=wait"]);
    dsh
}

#[test]
fn a_headless_run_waits_and_is_billed_off_peak() {
    let dsh = waiting_dsh();
    let events = dsh.record_events();
    end_peak_at(&dsh, now_ms() + 20_000);
    let run = dsh.run("work", [bash("ls")]);
    assert!(
        run.succeeded && run.stderr.contains("waits for off-peak prices, until"),
        "{}",
        run.stderr
    );
    assert!(
        events()
            .iter()
            .any(|event| event["hook_event_name"] == "Waiting")
    );
    let tokens: usize = dsh.model.bill()[1..].iter().sum();
    assert_close(dsh.world.total("cost_usd"), tokens as f64 / 1e6);
}

#[test]
fn a_cancelled_wait_keeps_its_prompt() {
    let dsh = waiting_dsh();
    end_peak_at(&dsh, now_ms() + A_DAY_MS / 8);
    let started = dsh.start("the prompt that waited", []);
    dsh.world
        .wait_until(|| started.stderr().contains("waits for off-peak"));
    started.signal("INT");
    assert!(dsh.model.of_kind(Kind::Agent).is_empty());
    dsh.world.ok(&["config", "unset", "offpeak"]);
    let resumed = dsh.resume(&dsh.only_session(), "go on", []);
    assert_eq!(
        resumed.first().texts_with("the prompt that waited").len(),
        1
    );
}

#[test]
#[cfg(unix)]
fn one_slow_hook_neither_skips_a_wait_nor_ends_it() {
    use std::time::Duration;
    for event in ["UserPromptSubmit", "PreRequest", "Waiting"] {
        let mut dsh = waiting_dsh();
        dsh.hang_hooks(&format!("*{event}*"), 1);
        end_peak_at(&dsh, now_ms() + A_DAY_MS / 8);
        // Each command wakes the wait.
        dsh.add_plugin(
            "ctx.on('agent/created', ({ agent }) => void setInterval(
              () => ctx.get('commands').execute(agent, '/te help', [], AbortSignal.timeout(9000)), 500))",
        );
        let started = dsh.start("work", []);
        dsh.world
            .wait_until(|| started.stderr().contains("waits for off-peak"));
        std::thread::sleep(Duration::from_secs(if event == "Waiting" { 13 } else { 1 }));
        started.signal("INT");
        assert!(dsh.world.root.join("faulty-1").exists(), "{event}");
        assert!(dsh.model.requests().is_empty(), "{event}");
    }
}

#[test]
fn a_budget_that_is_spent_during_a_wait_stops_the_request_after_it() {
    let dsh = waiting_dsh();
    end_peak_at(&dsh, now_ms() + 20_000);
    let mut started = dsh.start("work", []);
    dsh.world
        .wait_until(|| started.stderr().contains("waits for off-peak"));
    let elsewhere = dsh.world.log_at(now_ms()).billing([2_000_000, 0, 0]);
    dsh.world.fold([&elsewhere.turn(&[])]);
    dsh.world.ok(&["config", "set", "budget_day=1"]);
    assert_eq!(started.child.wait().unwrap().code(), Some(3));
    assert!(dsh.model.requests().is_empty() && started.stderr().contains("budget reached"));
}

#[test]
fn a_typed_prompt_does_not_wait_unasked() {
    let dsh = waiting_dsh();
    end_peak_at(&dsh, now_ms() + A_DAY_MS / 8);
    let mut web = dsh.web();
    let session = web.open(None);
    assert_eq!(web.prompt(&session, "work", []).len(), 1);
}
