//! What `te panel` gives the window.

use crate::support::world::{now_ms, write};
use crate::support::{Log, World, sh, tool};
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

/// The tab's row with this id.
fn row(world: &World, session: &str, id: &str) -> Value {
    let tab = view(world, session, &["tab"]);
    let lists = ["money", "learning"].map(|part| tab[part].as_array().unwrap());
    let lists = lists.into_iter().flatten();
    let mut rows = lists.flat_map(|list| list["rows"].as_array().unwrap());
    rows.find(|row| row["id"] == id).unwrap().clone()
}

fn act(world: &World, session: &str, words: &[&str]) -> String {
    let said = world.ok(&[&["panel", "--session", session, "--"], words].concat());
    said.trim_end().to_owned()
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
fn a_wait_shows_before_the_sessions_first_request() {
    let world = World::new();
    let hour = now_ms() / 3_600_000;
    let hours = Vec::from_iter((hour - 1..hour + 3).map(|hour| [hour % 24, hour % 24 + 1]));
    let peak = json!({ "times": 2, "utc_hours": hours, "weekdays_only": false });
    set_price(&world, json!({ "peak": peak }));
    let session = world.start();
    act(&world, &session.id, &["wait", "on"]);
    session.send("UserPromptSubmit", json!({ "source_kind": "user" }));
    let reply = session.send("PreRequest", json!({ "model": "deepseek-flash" }));
    assert!(!reply["waitUntil"].is_null(), "{reply}");
    let hours = item(
        &view(&world, &session.id, &["--running", "status"]),
        "hours",
    );
    assert!(hours.starts_with("waiting for off-peak at"), "{hours}");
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
    let said = act(&world, "old", &["budget", "budget_turn", "3"]);
    assert_eq!(said, "Saved. Budget per turn: $3.");
    let budget = |repository: &str| {
        world.json(&["config", "--repo", repository])["settings"]["budget_turn"]["value"].clone()
    };
    assert_eq!([budget("other"), budget(".")], ["3usd", "off"]);
}

#[test]
fn emptying_a_repositorys_budget_brings_back_the_global_one() {
    let world = World::new();
    let id = &world.start().id;
    world.ok(&["config", "set", "--global", "budget_turn=2"]);
    act(&world, id, &["budget", "budget_turn", "0.125"]);
    let field = || row(&world, id, "te-budget_turn")["control"].clone();
    assert_eq!(field()["value"], "$0.125");
    assert_eq!(
        act(&world, id, &["budget", "budget_turn", ""]),
        "Saved. Budget per turn: $2. That limit is the one set for all repositories."
    );
    assert_eq!([&field()["value"], &field()["empty"]], ["", "$2"]);
    let setting = &world.json(&["config"])["settings"]["budget_turn"];
    assert_eq!([&setting["value"], &setting["source"]], ["2usd", "global"]);
}

#[test]
fn a_typed_amount_is_in_the_currency_that_the_tab_was_switched_to() {
    let mut world = World::new();
    world.set("TE_WINDOW_LANGUAGE", "zh-CN");
    let id = &world.start().id;
    act(&world, id, &["currency", "cny"]);
    let said = act(&world, id, &["budget", "budget_day", "30"]);
    assert_eq!(said, "已保存。每日预算：30元。");
    act(&world, id, &["currency", "usd"]);
    let shown = row(&world, id, "te-budget_day")["control"]["value"].clone();
    act(
        &world,
        id,
        &["budget", "budget_day", shown.as_str().unwrap()],
    );
    let settings = &world.json(&["config"])["settings"];
    assert_eq!(settings["budget_day"]["value"], "30cny");
}

#[test]
fn undoing_a_restore_gives_back_what_was_there() {
    const WIKI: [&str; 3] = ["mcp__wiki__find", "mcp__wiki__list", "mcp__wiki__open"];
    for is_hidden_by_hand in [false, true] {
        let world = World::new();
        world.history_offering(&WIKI, 5, &[sh("ls", "a", 0)]);
        if is_hidden_by_hand {
            world.ok(&["tools", "hide", "wiki"]);
        }
        let id = &world.start().id;
        act(&world, id, &["restore", "wiki"]);
        assert!(world.hidden(&WIKI).is_empty());
        act(&world, id, &["unrestore", "wiki"]);
        assert_eq!(world.hidden(&WIKI), WIKI);
        world.history_offering(&WIKI, 1, &WIKI.map(|name| tool(name, json!({}), "done")));
        assert_eq!(!world.hidden(&WIKI).is_empty(), is_hidden_by_hand);
    }
}

#[test]
fn a_turns_limit_shows_only_while_the_turn_runs() {
    let world = World::new();
    world.ok(&["config", "set", "budget_steps=5"]);
    let session = world.start();
    let budget_after = |requests: usize| {
        (0..requests).for_each(|_| drop(session.request("deepseek-flash", [10, 0, 10])));
        let status = view(&world, &session.id, &["--running", "status"]);
        let mut items = status["items"].as_array().unwrap().iter();
        let item = items.find(|item| item["name"] == "budget").unwrap();
        format!("{} {}", item["tone"], item["text"]).replace('"', "")
    };
    assert_eq!(budget_after(3), "plain 2 requests left for this turn");
    assert_eq!(
        budget_after(1),
        "warning 80% of budget used, 1 request left for this turn"
    );
    assert_eq!(budget_after(1), "urgent budget reached for this turn");
    assert_eq!(item(&view(&world, &session.id, &["status"]), "budget"), "");
}

#[test]
fn a_subagents_page_says_whose_figures_it_shows() {
    let world = World::new();
    set_price(&world, json!({}));
    let parent = world.log().billing([1_000_000, 0, 0]).turn(&[]);
    let child = parent.subagent("child").billing([500_000, 0, 0]).turn(&[]);
    world.fold([&parent, &child]);
    let label = |id: &str| view(&world, id, &["tab"])["figures"][0]["label"].clone();
    assert_eq!(label(parent.id()), "This session");
    assert_eq!(label("child"), "The parent session");
    let status = view(&world, "child", &["status"]);
    assert_eq!(item(&status, "cost"), "$1.50 for the parent session");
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

#[test]
fn a_number_typed_over_a_budget_in_yuan_stays_in_yuan() {
    let world = World::new();
    let id = &world.start().id;
    let budget = || world.json(&["config"])["settings"]["budget_day"]["value"].clone();
    act(&world, id, &["budget", "budget_day", "2块"]);
    act(&world, id, &["budget", "budget_day", "30"]);
    assert_eq!(budget(), "30cny");
    act(&world, id, &["budget", "budget_day", "$5"]);
    assert_eq!(budget(), "5usd");
    act(&world, id, &["budget", "budget_day", "no limit"]);
    assert_eq!(budget(), "off");
}
