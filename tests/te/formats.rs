//! Logs of every DSH that people have.

use crate::support::world::write;
use crate::support::{Log, World, missing};
use serde_json::{Value, json};

fn save_as(world: &World, log: &Log, name: &str) {
    write(&world.path_of(log).with_file_name(name), log.plain());
}

fn replayed(world: &World) -> Vec<Value> {
    let lines = world.ok(&["replay", "--json"]);
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn formats_0_3_and_4_give_the_same_money_facts_tools_and_replay() {
    let outcome = |format: u32, name: &str| {
        let world = World::new();
        let mut logs = Vec::from_iter((0..6).map(|_| {
            let log = world.log().offering(&["workflow", "create_goal"]);
            log.billing([100, 20, 3]).turn(&[missing("rg x")])
        }));
        logs.push(logs[5].fork("fork").turn(&[]));
        for log in logs {
            let log = if format < 4 {
                log.in_older_format(format)
            } else {
                log
            };
            save_as(&world, &log, name);
        }
        let usage = world.json(&["usage"]);
        assert_eq!(usage["notes"], json!([]), "{format}");
        let last = replayed(&world).remove(5);
        let total = ["requests", "input_tokens", "output_tokens"]
            .map(|field| usage["total"][field].clone());
        json!([total, world.facts(), last["facts"], last["hidden_tools"]])
    };
    let newest = outcome(4, "session.v4.jsonl");
    assert_eq!(newest[0], json!([13, 1300, 39]));
    assert_eq!(newest[2], json!(["Not on PATH: `rg`."]));
    assert_eq!(newest[3], json!(["create_goal", "workflow"]));
    assert_eq!(outcome(3, "session.v3.jsonl"), newest);
    assert_eq!(outcome(0, "session.jsonl"), newest);
}

#[test]
fn another_format_is_read_as_far_as_it_parses_and_its_figures_are_marked() {
    for format in [1, 2, 5] {
        let world = World::new();
        let mut log = world.log().billing([100, 0, 0]).turn(&[]);
        log.header["version"] = format.into();
        log.add("something/new", json!({}));
        save_as(&world, &log, &format!("session.v{format}.jsonl"));
        assert_eq!(world.total("input_tokens"), 100.0);
        for command in ["usage", "why", "status"] {
            let named = format!("format {format}");
            assert!(world.ok(&[command]).contains(&named), "{command}");
            assert!(
                world.json(&[command])["notes"].to_string().contains(&named),
                "{command}"
            );
        }
    }
}

#[test]
fn a_prompt_that_comes_as_changes_is_put_together() {
    let misses_after = |change: Value, text: &str| {
        let world = World::new();
        let mut log = world.log().billing([30_000, 0, 0]);
        let section = |name: &str, at: usize| json!({ "name": name, "state": "active", "order": at, "contentIndex": at });
        let message = |sections: Value, texts: &[&str]| {
            let content = Vec::from_iter(
                texts
                    .iter()
                    .map(|text| json!({ "type": "text", "text": text })),
            );
            json!({ "message": { "role": "system", "source": { "sections": sections }, "content": content } })
        };
        log.add(
            "system/message",
            message(
                json!([section("a", 0), section("b", 1)]),
                &["First.", "Second."],
            ),
        );
        log = log.turn(&[]);
        log.add("system/message", message(json!([change]), &[text]));
        world.fold([&log.turn(&[])]);
        world.json(&["why"])["cache_misses"][0]["cause"].clone()
    };
    let active = json!({ "name": "b", "state": "active", "order": 1, "contentIndex": 0 });
    let retired = json!({ "name": "b", "state": "retired", "noticeIndex": [0] });
    assert_eq!(misses_after(active.clone(), "Second."), "unknown");
    assert_eq!(misses_after(active, "Other."), "prompt_changed");
    assert_eq!(misses_after(retired, "It is gone."), "prompt_changed");
}
