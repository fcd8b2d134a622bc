//! What `te panel` gives the window.

use crate::support::world::{now_ms, write};
use crate::support::{Log, World, sh};
use serde_json::{Value, json};

fn view(world: &World, session: &str, words: &[&str]) -> Value {
    serde_json::from_str(&world.ok(&[&["panel", "--session", session], words].concat())).unwrap()
}

fn item(status: &Value, name: &str) -> String {
    let mut items = status["items"].as_array().unwrap().iter();
    let found = items.find(|item| item["name"] == name);
    found
        .map_or("", |item| item["text"].as_str().unwrap())
        .to_owned()
}

fn set_price(world: &World, more: Value) {
    let mut price = more;
    price["usd"] = json!({ "hit": 1, "miss": 1, "output": 1 });
    let table = json!({ "models": { "deepseek-flash": price } });
    write(&world.state.join("prices.json"), table.to_string());
}

#[test]
fn a_running_sessions_cost_adds_what_hooks_reported_to_its_earlier_bills() {
    let world = World::new();
    set_price(&world, json!({}));
    let log = world.log().billing([1_000_000, 0, 0]).turn(&[]);
    world.fold([&log]);
    let session = world.start_with(&[], json!({ "session_id": log.id(), "source": "resume" }));
    let status = || view(&world, log.id(), &["--running", "status"]);
    assert_eq!(item(&status(), "cost"), "$1.00");
    let usage = json!({ "inputTokens": 500_000 });
    let request =
        json!({ "session_id": log.id(), "seq": 900, "model": "deepseek-flash", "usage": usage });
    world.ok(&["config", "set", "budget_session=2", "budget_month=90"]);
    session.send(
        "PreRequest",
        json!({ "requests": [request], "last_request": request }),
    );
    let status = status();
    assert_eq!(item(&status, "cost"), "$1.50");
    assert_eq!(item(&status, "context"), "500.0k context");
    assert_eq!(item(&status, "budget"), "$0.50 left for this session");
    assert_eq!(item(&status, "hours"), "");
}

#[test]
fn a_model_with_no_price_does_not_pass_for_free() {
    let world = World::new();
    let session = world.start();
    session.request("homegrown", [1000, 0, 10]);
    let status = view(&world, &session.id, &["--running", "status"]);
    assert_eq!(item(&status, "cost"), "no price");
}

#[test]
fn it_says_whether_it_is_peak_time_and_until_when() {
    let hour = now_ms() / 3_600_000;
    for (from, to, expected, until) in [(-2, 3, "peak until", 3), (3, 5, "off-peak until", 3)] {
        let world = World::new();
        let hours = (hour + from..hour + to).map(|hour| [hour % 24, hour % 24 + 1]);
        let peak =
            json!({ "times": 2, "utc_hours": hours.collect::<Vec<_>>(), "weekdays_only": false });
        set_price(&world, json!({ "peak": peak }));
        let session = world.start();
        session.request("deepseek-flash", [1000, 0, 10]);
        let text = item(&view(&world, &session.id, &["status"]), "hours");
        let clock = format!("{:02}:00", (hour + until) % 24);
        assert!(
            text.starts_with(expected) && text.ends_with(&clock),
            "{text}"
        );
    }
}

#[test]
fn an_old_sessions_figures_are_those_of_te_why_and_its_buttons_act_on_its_own_repository() {
    let world = World::new();
    let elsewhere = world.root.join("other");
    write(&elsewhere.join(".git/HEAD"), "ref: refs/heads/main\n");
    let old = Log::new(
        "old",
        elsewhere.to_str().unwrap(),
        now_ms() - 70 * 24 * 3_600_000,
    );
    world.fold([&old.billing([9000, 50_000, 700]).turn(&[sh("ls", "a", 0)])]);
    world.history(1, &[sh("ls", "a", 0)]);
    let tab = view(&world, "old", &["tab"]);
    assert_eq!(
        tab["figures"][0]["usage"],
        world.json(&["why", "old"])["total"]
    );
    for (at, since) in [
        (1, "today".to_owned()),
        (2, chrono::Utc::now().format("%Y-%m").to_string()),
    ] {
        assert_eq!(
            tab["figures"][at]["usage"],
            world.json(&["usage", "--since", &since])["total"]
        );
    }
    let said = world.ok(&["panel", "--session=old", "budget", "budget_turn", "3"]);
    assert_eq!(said, "budget_turn is 3usd for other.\n");
    let said = world.ok(&["panel", "--session=old", "budget", "budget_turn", ""]);
    assert_eq!(said, "budget_turn is off for other.\n");
}

#[test]
fn it_changes_no_setting_but_a_budget_and_guesses_no_repository() {
    let world = World::new();
    let session = world.start();
    world.fails(&[
        "panel",
        "--session",
        &session.id,
        "budget",
        "enabled",
        "off",
    ]);
    let refusal = world.fails(&[
        "panel",
        "--session=unheard-of",
        "budget",
        "budget_turn",
        "1",
    ]);
    assert!(refusal.contains("has not read this session"), "{refusal}");
    let settings = &world.json(&["config"])["settings"];
    assert_eq!(settings["enabled"]["source"], "default");
    assert_eq!(settings["budget_turn"]["source"], "default");
}
