use crate::support::dsh::Dsh;
use crate::support::model::{Kind, bash};
use crate::support::world::{now_ms, write};
use crate::usage::assert_close;
use serde_json::json;

const A_DAY_MS: i64 = 86_400_000;

/// It is peak time until then, and a token costs half as much afterwards.
fn end_peak_at(dsh: &Dsh, time_ms: i64) {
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
    let dsh = Dsh::with_te();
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
fn a_typed_prompt_does_not_wait_unasked() {
    let dsh = waiting_dsh();
    end_peak_at(&dsh, now_ms() + A_DAY_MS / 8);
    let mut web = dsh.web();
    let session = web.open(None);
    assert_eq!(web.prompt(&session, "work", []).len(), 1);
}
