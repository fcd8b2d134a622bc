use crate::support::world::{now_ms, write};
use crate::support::{HOUR_MS, Log, World};
use serde_json::{Value, json};

const DOLLAR_PER_MILLION: &str = r#"{"models":{"m":{"usd":{"hit":1,"miss":1,"output":1}}}}"#;

fn priced_at_a_dollar_per_million() -> World {
    let world = World::new();
    write(&world.state.join("prices.json"), DOLLAR_PER_MILLION);
    world
}

#[track_caller]
fn assert_goes_in_silence(reply: &Value) {
    assert_eq!(reply["budgeted"], true);
    assert!(
        reply["continue"].is_null() && reply["systemMessage"].is_null(),
        "{reply}"
    );
}

#[test]
fn a_budget_warns_once_at_80_percent_and_stops_at_the_limit() {
    for (budget, survives_a_prompt) in [
        ("budget_turn=1", false),
        ("budget_session=6.8cny", true),
        ("budget_day=$1", true),
        ("budget_steps=5", false),
    ] {
        let world = priced_at_a_dollar_per_million();
        world.ok(&["config", "set", budget]);
        let session = world.start();
        let replies: Vec<_> = [0, 200_000, 200_000, 200_000, 250_000, 150_001]
            .map(|miss| session.request("m", [miss, 0, 0]))
            .into();
        let told: Vec<_> = replies
            .iter()
            .map(|reply| {
                (
                    reply["systemMessage"].to_string().contains("budget"),
                    reply["continue"] == false,
                )
            })
            .collect();
        assert_eq!(
            told,
            [
                (false, false),
                (false, false),
                (false, false),
                (false, false),
                (true, false),
                (true, true)
            ],
            "{budget}"
        );
        assert_eq!(
            session.request("m", [0; 3])["continue"],
            false,
            "a turn that a subagent opens is not a new one"
        );
        session.send("UserPromptSubmit", json!({}));
        assert_eq!(
            session.request("m", [0; 3])["continue"] == false,
            survives_a_prompt,
            "{budget}"
        );
    }
}

#[test]
fn with_no_budget_nothing_stops_and_with_no_price_it_says_so() {
    let world = priced_at_a_dollar_per_million();
    assert!(world.start().request("m", [4_000_000_000, 0, 0])["continue"].is_null());
    world.ok(&["config", "set", "budget_turn=1"]);
    let session = world.start();
    assert!(
        session.request("mystery", [9; 3])["systemMessage"]
            .as_str()
            .unwrap()
            .contains("cannot be enforced on mystery")
    );
    assert_goes_in_silence(&session.request("mystery", [9; 3]));
}

#[test]
fn the_fold_replaces_live_usage_and_adds_what_no_hook_saw() {
    let world = priced_at_a_dollar_per_million();
    world.ok(&["config", "set", "budget_day=1"]);
    let log = |miss| {
        Log {
            model: "m".into(),
            ..world.log_at(now_ms())
        }
        .billing([miss, 0, 0])
        .turn(&[])
    };
    let seen = log(600_000);
    let session = world.start_with(&[], json!({ "session_id": seen.id() }));
    session.request("m", [600_000, 0, 0]);
    world.fold([&seen]);
    assert_goes_in_silence(&world.start().request("m", [0; 3]));
    world.fold([&log(400_001)]);
    assert_eq!(world.start().request("m", [0; 3])["continue"], false);
}

#[test]
fn where_dsh_can_keep_no_steps_a_long_session_gets_one_notice_or_is_compacted_without_thrashing() {
    let world = World::new();
    let start = || {
        world.start_with(
            &[],
            json!({ "features": ["compact_all", "stock_compaction"] }),
        )
    };
    let session = start();
    let notices = [60_000, 200_000, 300_000].map(|hit| {
        session.request("deepseek-flash", [0, hit, 0])["systemMessage"]
            .as_str()
            .map(String::from)
    });
    assert!(
        matches!(&notices, [None, Some(notice), None] if notice.contains("about 23 requests") && notice.contains("200.0k tokens")),
        "{notices:?}"
    );
    world.ok(&["config", "set", "compact_at=100k"]);
    let session = start();
    let compacts = [
        90_000, 130_000, 120_000, 125_000, 190_000, 95_000, 20_000, 120_000,
    ]
    .map(|hit| session.request("deepseek-flash", [0, hit, 0])["compact"] == true);
    assert_eq!(
        compacts,
        [false, true, false, false, true, false, false, true]
    );
}

#[test]
fn a_budget_counts_all_after_a_new_price_a_lost_tab_or_a_typo_in_the_prices() {
    let world = World::new();
    let parent = Log {
        model: "m".into(),
        ..world.log_at(now_ms())
    }
    .billing([1, 0, 0])
    .turn(&[]);
    world.fold([
        &parent,
        &Log {
            model: "m".into(),
            ..parent.subagent("helper")
        }
        .billing([3_000_000, 0, 0])
        .turn(&[]),
    ]);
    world.ok(&["config", "set", "budget_day=2"]);
    let stops = |fields| {
        let session = world.start_with(&[], fields);
        session.request("m", [1, 0, 0]);
        world.fold([]);
        session.request("m", [1, 0, 0])["continue"] == false
    };
    assert!(!stops(json!({})));
    write(&world.state.join("prices.json"), DOLLAR_PER_MILLION);
    assert!(stops(json!({})));
    write(&world.state.join("recent.json"), "{");
    write(
        &world.state.join("prices.json"),
        DOLLAR_PER_MILLION.replace("miss", "mis"),
    );
    assert!(stops(json!({ "source": "resume" })));
    world.ok(&["config", "set", "budget_day=off", "budget_session=2"]);
    assert!(stops(json!({ "source": "resume", "session_id": parent.id() })) && !stops(json!({})));
}

#[test]
fn a_turns_last_request_is_not_charged_to_the_next() {
    let world = priced_at_a_dollar_per_million();
    world.ok(&["config", "set", "budget_turn=1"]);
    let session = world.start();
    let last = json!({ "session_id": session.id, "seq": 1, "model": "m", "usage": { "inputTokens": 2_000_000 } });
    session.send("UserPromptSubmit", json!({ "requests": [last] }));
    assert_goes_in_silence(&session.send("PreRequest", json!({})));
    world.ok(&["config", "set", "budget_session=1"]);
    assert_eq!(session.send("PreRequest", json!({}))["continue"], false);
}

#[test]
fn a_request_that_is_reported_twice_counts_once() {
    let world = priced_at_a_dollar_per_million();
    world.ok(&["config", "set", "budget_turn=1"]);
    let session = world.start();
    let stops = |seq: u64| {
        let request = json!({ "session_id": session.id, "seq": seq, "model": "m", "usage": { "inputTokens": 600_000 } });
        session.send("PreRequest", json!({ "requests": [request] }))["continue"] == false
    };
    assert_eq!([stops(1), stops(1), stops(2)], [false, false, true]);
}

#[test]
fn a_request_that_is_reported_late_counts_on_its_own_day() {
    let world = priced_at_a_dollar_per_million();
    world.ok(&["config", "set", "budget_day=1"]);
    let session = world.start();
    let usage = json!({ "inputTokens": 2_000_000 });
    let late = json!({ "session_id": session.id, "seq": 1, "time": now_ms() - 25 * HOUR_MS, "model": "m", "usage": usage });
    assert_goes_in_silence(&session.send("PreRequest", json!({ "requests": [late] })));
    world.ok(&["config", "set", "budget_session=1"]);
    assert!(
        session.send("PreRequest", json!({}))["stopReason"]
            .as_str()
            .unwrap()
            .contains("budget_session")
    );
}

#[test]
fn each_model_that_a_budget_cannot_count_is_named() {
    let world = World::new();
    world.ok(&["config", "set", "budget_turn=1"]);
    let session = world.start();
    for model in ["mystery", "riddle"] {
        let said = &session.request(model, [9; 3])["systemMessage"];
        assert!(said.as_str().unwrap().contains(model), "{said}");
    }
}

#[test]
fn a_shim_that_sees_too_few_calls_is_said_once() {
    let world = World::new();
    let session = world.start();
    let is_told = || {
        let reply = session.send("PreRequest", json!({ "hash_key": null }));
        reply.to_string().contains("restart DSH")
    };
    assert_eq!([is_told(), is_told()], [true, false]);
}

#[test]
fn only_a_jobs_budget_needs_its_list() {
    let mut world = World::new();
    world.set("TE_JOB", "build");
    world.ok(&["config", "set", "budget_steps=9"]);
    let session = world.start();
    world.settle();
    std::fs::remove_dir_all(world.state.join("jobs")).unwrap();
    write(&world.state.join("jobs"), "in the way");
    assert!(session.request("m", [9; 3])["continue"].is_null());
    world.ok(&["config", "set", "--global", "budget_job=9"]);
    assert_eq!(session.request("m", [9; 3])["continue"], false);
}
