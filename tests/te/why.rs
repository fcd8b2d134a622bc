//! What a bill is made of, and the advice on it.

use crate::support::{Log, World, missing, sh, tool};
use crate::usage::{assert_close, at};
use serde_json::{Value, json};

const NOON: &str = "2026-11-03T12:00";

fn answer(log: &mut Log, content: Value, usage: Value) {
    let source = json!({ "provider": log.provider, "model": log.model });
    let message = json!({ "content": content, "source": source });
    log.add(
        "assistant/message",
        json!({ "message": message, "usage": usage }),
    );
}

fn topics(why: &Value) -> Vec<&str> {
    let advice = why["advice"].as_array().unwrap().iter();
    advice.map(|one| one["topic"].as_str().unwrap()).collect()
}

#[test]
fn reasoning_is_as_reported_or_else_its_share_of_the_answers_bytes() {
    let world = World::new();
    let mut log = world.log_at(at(NOON));
    let content = json!([
        { "type": "reasoning", "text": "r".repeat(298) },
        { "type": "tool-call", "arguments": "a".repeat(98) },
    ]);
    answer(&mut log, content.clone(), json!({ "outputTokens": 1000 }));
    answer(
        &mut log,
        content,
        json!({ "outputTokens": 1000, "reasoningTokens": 10 }),
    );
    world.fold([&log]);
    assert_eq!(world.json(&["why"])["reasoning"]["tokens"], 750 + 10);
}

#[test]
fn a_cache_that_is_written_again_is_lost() {
    let world = World::new();
    let mut log = world
        .log_at(at(NOON))
        .asking("anthropic", "claude-sonnet-4-5");
    answer(&mut log, json!([]), json!({ "cacheWriteTokens": 100_000 }));
    log.time += 6 * 60_000;
    answer(&mut log, json!([]), json!({ "cacheWriteTokens": 101_000 }));
    world.fold([&log]);
    let why = world.json(&["why"]);
    assert_close(why["split"]["lost_cache"]["usd"].as_f64().unwrap(), 0.375);
    assert_eq!(why["cache_misses"][0]["cause"], "long_pause");
    assert_eq!(topics(&why), ["model", "cache"]);
    // On top of the smaller model, whose rates are a third.
    assert_close(
        why["advice"][1]["amount"]["usd"].as_f64().unwrap(),
        (0.375 - 0.03) / 3.0,
    );
}

#[test]
fn with_no_price_it_speaks_in_tokens() {
    let world = World::new();
    let log = world.log_at(at(NOON)).asking("gateway", "house-7b");
    world.fold([&log.billing([200_000, 0, 0]).turn(&[]).turn(&[]).turn(&[])]);
    let why = world.ok(&["why"]);
    assert!(
        why.contains("67% of the weighted tokens was lost cache"),
        "{why}"
    );
    for said in [
        why,
        world.ok(&["usage"]),
        world.ok(&["report", "--out", "-"]),
    ] {
        assert!(!said.contains('$'), "{said}");
    }
}

#[test]
fn input_is_shared_among_tools_and_well_known_programs() {
    let world = World::new();
    let text = "x".repeat(40_000);
    let uses = [
        tool("read", json!({ "file_path": "a" }), &text),
        sh("cd src && cargo test | tail", &text[..4000], 0),
        sh("planted", &text[..400], 0),
    ];
    world.fold([&world
        .log_at(at(NOON))
        .billing([20_000, 50_000, 0])
        .turn(&uses)]);
    let why = world.json(&["why"]);
    let tokens = |list: &str| {
        let shares = why[list].as_array().unwrap().iter();
        Value::from_iter(shares.map(|share| json!([share["name"], share["tokens"]])))
    };
    assert_eq!(tokens("tools"), json!([["read", 30_000], ["bash", 2100]]));
    assert_eq!(tokens("programs"), json!([["cargo", 2000]]));
}

#[test]
fn searches_and_cut_off_requests_are_estimated_apart_from_the_total() {
    let world = World::new();
    let mut log = world.log_at(at(NOON)).billing([9000, 0, 1000]).turn(&[]);
    for _ in 0..37 {
        let body = json!({ "model": "deepseek-v4-flash" });
        log.add("web/deepseek-search-llm-request", json!({ "body": body }));
    }
    let begun = json!([{ "type": "reasoning-chunks", "texts": ["r".repeat(400)] }]);
    let refused = json!([{ "type": "chunk", "chunk": { "type": "finish" } }]);
    for stream in [begun, refused, json!([])] {
        log.add("assistant/attempt", json!({ "stream": stream }));
    }
    world.fold([&log]);
    let why = world.json(&["why"]);
    assert_eq!(why["total"]["requests"], 1);
    let cut_off = &why["estimated"]["cut_off_requests"];
    assert_eq!(cut_off["requests"], 1);
    assert_eq!(cut_off["cache_read_input_tokens"], 10_000);
    assert_eq!(cut_off["output_tokens"], 100);
    assert!(
        world
            .ok(&["usage"])
            .contains("37 web searches, an estimated $0.0456")
    );
}

#[test]
fn a_step_limit_is_worth_only_what_came_after_it() {
    let world = World::new();
    let uses = vec![sh("./go", "fatal: no", 1); 199];
    world.fold([&world.log_at(at(NOON)).billing([0, 0, 1000]).turn(&uses)]);
    let why = world.json(&["why"]);
    assert_eq!(topics(&why), ["runaway_turns"]);
    assert_close(
        why["advice"][0]["amount"]["usd"].as_f64().unwrap(),
        50.0 * 0.0006,
    );
    world.ok(&["config", "set", "--global", "budget_steps=150"]);
    assert!(world.ok(&["why"]).contains("No step would take much off"));
}

#[test]
fn advice_on_servers_and_failures_has_commands_that_work() {
    let world = World::new();
    world.ok(&["config", "set", "toolprune=propose"]);
    let servers: Vec<String> = (0..1000).map(|n| format!("mcp__crm__t{n}")).collect();
    let servers: Vec<&str> = servers.iter().map(String::as_str).collect();
    let mut uses = vec![missing("rg x")];
    uses.extend((0..9).map(|n| sh(&format!("./go {n}"), "ok", 0)));
    let session = |n: i64| {
        let log = world.log_at(at(NOON) + n * 1000).offering(&servers);
        log.billing([5000, 400_000, 5000]).turn(&uses)
    };
    world.fold(&Vec::from_iter((0..4).map(session)));
    let command = |at: usize| {
        let why = world.json(&["why"]);
        why["advice"][at]["command"].as_str().unwrap().to_owned()
    };
    let why = world.json(&["why"]);
    assert_eq!(topics(&why), ["unused_servers", "recurring_failures"]);
    assert_eq!(command(0), "te install");
    world.ok(&["install"]);
    world.ok(&["config", "set", "shadow=on"]);
    assert!(command(0).ends_with("set shadow=off"));
    world.ok(&["config", "unset", "shadow"]);
    for line in [command(0), command(1)] {
        world.ok(&Vec::from_iter(line.split(' ').skip(1)));
    }
    assert_eq!(topics(&world.json(&["why"])), ["recurring_failures"]);
}
