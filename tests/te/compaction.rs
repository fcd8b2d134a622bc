//! Compaction through the hook and the log.

use crate::support::World;
use crate::support::world::Session;
use serde_json::{Value, json};
use te::session::Feature;

fn step(session: &Session, seq: u64, context: u64) -> Value {
    let usage =
        json!({ "inputTokens": 1000, "cacheReadTokens": context - 1000, "outputTokens": 10 });
    let request = json!({ "seq": seq, "model": "deepseek-flash", "usage": usage });
    session.send(
        "PreRequest",
        json!({ "last_request": request, "features": Feature::ALL }),
    )
}

fn grown_to_its_limit(world: &World) -> Session<'_> {
    world.ok(&["config", "set", "compact_at=40k"]);
    let session = world.start();
    let replies = Vec::from_iter((1..=35).map(|seq| step(&session, seq, 5000 + seq * 1000)));
    assert_eq!(replies[34]["keepSteps"], 20);
    session
}

#[test]
fn a_fork_keeps_as_many_steps_as_its_parent() {
    let world = World::new();
    let parent = grown_to_its_limit(&world);
    let fork = world.start_with(
        &[],
        json!({ "parent_session_id": parent.id, "seeded": true }),
    );
    assert_eq!(step(&fork, 40, 41_000)["keepSteps"], 20);
}

#[test]
fn the_persons_own_compaction_is_never_credited_to_te() {
    for (unasked, topic) in [(false, "compacted"), (true, "summarised")] {
        let world = World::new();
        let fields = json!({ "source": "compact", "unasked": unasked, "features": Feature::ALL });
        let reply = grown_to_its_limit(&world).send("SessionStart", fields);
        assert_eq!(reply["hookSpecificOutput"]["topic"], topic);
    }
}

#[test]
fn a_request_that_is_a_little_smaller_or_has_no_usage_leaves_the_estimate_as_it_is() {
    let saving_with = |odd: Option<[u64; 3]>| {
        let world = World::new();
        let mut log = world.log().billing([1000, 299_000, 10]).turn(&[]);
        log = log.billing([500, 280_000, 8000]).compacted_by_te();
        log = log.billing([35_000, 5000, 10]).turn(&[]);
        for number in 0..100 {
            let usage = odd.filter(|_| number == 5).unwrap_or([0, 40_000, 10]);
            log = log.billing(usage).turn(&[]);
        }
        world.fold([&log]);
        world.json(&["status"])["compactions"]["estimated_share"]
            .as_f64()
            .unwrap()
    };
    let plain = saving_with(None);
    assert!(plain > 0.3);
    for odd in [[0, 39_950, 10], [0, 0, 0]] {
        assert!((saving_with(Some(odd)) - plain).abs() < 0.01, "{odd:?}");
    }
}

fn long_session(world: &World, provider: &str, model: &str, requests: u64) {
    let mut log = world.log().asking(provider, model);
    for number in 0..requests {
        log = log.billing([2000, 8000 + 2300 * number, 300]).turn(&[]);
    }
    world.fold([&log]);
}

#[test]
fn gateways_and_plans_are_estimated_at_the_makers_prices_under_any_name() {
    let share = |provider, model| {
        let world = World::new();
        long_session(&world, provider, model, 250);
        let is_marked = world.ok(&["replay"]).contains("the makers' prices");
        let compactions = &world.json(&["why"])["compactions"];
        let share = compactions["if_auto"]["estimated_share"].as_f64().unwrap();
        ((100.0 * share).round(), is_marked)
    };
    let (own, is_marked) = share("deepseek-official", "deepseek-flash");
    assert!(own > 10.0 && !is_marked);
    for (provider, model) in [
        ("opencode-go", "deepseek-v4-flash"),
        ("my-gateway", "deepseek/deepseek-v4.1-flash"),
        (
            "my-gateway",
            "accounts/fireworks/models/deepseek-v4p1-flash",
        ),
        ("my-gateway", "deepseek-ai/DeepSeek-V4-Flash-0731:batch"),
    ] {
        assert_eq!(share(provider, model), (own, true), "{model}");
    }
}

#[test]
fn where_nothing_would_be_compacted_each_command_says_why() {
    for (provider, model, requests, cause) in [
        ("ollama", "deepseek-v4-flash", 250, "on your own machine"),
        ("my-gateway", "house-7b", 250, "has no price"),
    ] {
        let world = World::new();
        long_session(&world, provider, model, requests);
        for command in ["status", "install", "replay"] {
            let said = world.ok(&[command]);
            assert!(
                said.contains(cause) && !said.contains("that long"),
                "{said}"
            );
        }
    }
    let world = World::new();
    long_session(&world, "deepseek-official", "deepseek-flash", 80);
    for command in ["install", "replay"] {
        assert!(world.ok(&[command]).contains("reached 191.7k tokens"));
    }
}

#[test]
fn a_saving_follows_a_change_of_price_after_the_log_is_gone() {
    let world = World::new();
    let mut log = world.log().billing([1000, 299_000, 10]).turn(&[]);
    log = log.billing([500, 280_000, 8000]).compacted_by_te();
    log = (0..50).fold(log.billing([0, 40_000, 10]), |log, _| log.turn(&[]));
    world.fold([&log]);
    std::fs::remove_file(world.path_of(&log)).unwrap();
    let saving_at = |rate: &str| {
        let rates = ["--input", rate, "--cached", rate, "--output", rate];
        world.ok(&[&["prices", "set", "deepseek-flash"][..], &rates].concat());
        let compactions = &world.json(&["status"])["compactions"];
        compactions["estimated_saving"]["usd"].as_f64().unwrap()
    };
    let single = saving_at("1");
    assert!(single > 5.0 && (saving_at("2") - 2.0 * single).abs() < 1e-9);
}

#[test]
fn on_a_route_that_caches_nothing_large_the_context_without_te_is_priced_as_misses() {
    let saving_after = |compactions: usize| {
        let world = World::new();
        let mut log = world.log();
        for _ in 0..compactions {
            for usage in [[140_000, 0, 10], [0, 140_000, 10], [160_000, 0, 10]] {
                log = log.billing(usage).turn(&[]);
            }
            log = log.billing([160_000, 0, 1000]).compacted_by_te();
        }
        for usage in [[40_000, 0, 10]].into_iter().chain([[0, 40_000, 10]; 100]) {
            log = log.billing(usage).turn(&[]);
        }
        world.fold([&log]);
        let saving = &world.json(&["status"])["compactions"]["estimated_saving"];
        saving["usd"].as_f64().unwrap() / world.total("cost_usd")
    };
    // One run of misses may have been an outage.
    assert!(saving_after(1) < 1.0 && saving_after(2) > 5.0);
}

#[test]
fn a_miss_that_a_change_explains_says_nothing_of_the_caches_life() {
    for (has_changed, is_learned) in [(false, true), (true, false)] {
        let world = World::new();
        let session = world.start();
        for (seq, time) in [(1, 1_000_000), (2, 1_400_000)] {
            let request = json!({ "seq": seq, "time": time, "model": "deepseek-flash", "usage": { "inputTokens": 9000 }, "changed": { "history": has_changed } });
            session.send("PreRequest", json!({ "last_request": request }));
        }
        assert_eq!(world.stored().contains("\"lost_ms\":400000"), is_learned);
    }
}
