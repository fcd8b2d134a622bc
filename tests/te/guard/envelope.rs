//! The rules that go by what is usual in a repository.

use super::*;

/// Too slow for the rules that look at 20 calls: one failure in seven calls, with edits between.
fn slow_loop() -> Vec<Use> {
    (0..8)
        .flat_map(|n| {
            (0..5)
                .map(move |m| source(5 * n + m))
                .chain([edit("a.py", n), tests(&[word(0)])])
        })
        .collect()
}

#[test]
fn the_backstop_needs_an_envelope_and_rides_on_a_failure() {
    assert_eq!(World::new().start().nudged_at(slow_loop()), NONE);
    let world = warm();
    assert_eq!(world.start().nudged_at(slow_loop()), [42]);
    let child = world.start_with(
        &[],
        json!({ "parent_session_id": "other", "subagent": true }),
    );
    assert_eq!(child.nudged_at(slow_loop()), NONE);
    world.ok(&["config", "set", "loopguard.min_turns=45"]);
    assert_eq!(world.start().nudged_at(slow_loop()), [49]);
}

#[test]
fn only_healthy_turns_feed_the_envelope() {
    let world = World::new();
    let guard = || world.json(&["status"])["loopguard"].clone();
    world.history(1, &[tests(&[word(0)]), edit("a.py", 0)]);
    world.history(
        1,
        &[sh(
            "sed -i s/a/b/ a.rs && cargo build",
            "error[E0308]: no",
            101,
        )],
    );
    world.history(
        1,
        &(0..6).map(deploy).chain([tests(&[])]).collect::<Vec<_>>(),
    );
    assert_eq!(guard()["healthy_turns"], 0);
    [1, 2, 2, 3]
        .iter()
        .for_each(|calls| world.history(1, &(0..*calls).map(source).collect::<Vec<_>>()));
    assert_eq!(guard()["envelope"], json!(null));
    world.history(1, &[tests(&[word(0)]), edit("a.py", 0), tests(&[])]);
    assert_eq!(guard()["envelope"], 3.75);
}

#[test]
fn the_judge_is_asked_only_in_a_known_repository_and_only_about_trouble() {
    let asks = |world: &World, uses: Vec<Use>| {
        world.ok(&["config", "set", "loopguard_judge=on"]);
        let session = world.start();
        let calls = uses
            .iter()
            .map(|used| (session.call(used), session.send("PreRequest", json!({}))).1);
        calls
            .filter_map(|reply| reply["modelCalls"][0]["prompt"].as_str().map(String::from))
            .collect::<Vec<_>>()
    };
    assert!(asks(&World::new(), slow_loop()).is_empty());
    assert!(asks(&warm(), (0..40).map(source).collect()).is_empty());
    let asked = asks(&warm(), slow_loop()[..35].to_vec());
    assert!(
        asked.len() == 1 && asked[0].contains("last check: failed"),
        "one is pending at a time: {asked:?}"
    );
}
