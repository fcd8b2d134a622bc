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
        log = log.billing([500, 280_000, 8000]).compacted();
        let source = json!({ "kind": "te", "summary": "te: compacted" });
        log.add("user/message", json!({ "source": source, "content": [] }));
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
