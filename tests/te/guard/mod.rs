//! Loops that must draw a nudge, and honest work that must not.

mod envelope;
mod hidden_loops;
mod honest_work;
mod loops;

use crate::support::world::context_in;
use crate::support::{Use, World, edit, read, refused, sh, tool};
use serde_json::json;

const NONE: [usize; 0] = [];

/// It has seen only short turns, so every rule that goes by length is at its keenest.
fn warm() -> World {
    let world = World::new();
    world.history(6, &[edit("a.py", 0), tests(&[])]);
    world
}

fn word(number: usize) -> String {
    number
        .to_string()
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'g'))
        .collect()
}

fn tests(failing: &[String]) -> Use {
    let lines: String = failing
        .iter()
        .map(|name| format!("FAILED t.py::test_{name} - AssertionError\n"))
        .collect();
    let summary = if failing.is_empty() {
        "9 passed".to_owned()
    } else {
        format!("{} failed", failing.len())
    };
    sh(
        "pytest -q",
        &format!("{lines}{summary} in 0.2s"),
        i64::from(!failing.is_empty()),
    )
}

fn deploy(attempt: usize) -> Use {
    sh(
        &format!("./deploy --zone {}", word(attempt)),
        "fatal: no such cluster",
        1,
    )
}

fn source(number: usize) -> Use {
    read(
        &format!("{}.py", word(number)),
        &format!(
            "def {}(): return 'a body that is long enough to count'",
            word(number)
        ),
    )
}

#[test]
fn a_turn_gets_its_nudges_then_one_notice_and_is_never_stopped() {
    let world = World::new();
    for (nudges, expected) in [
        ("1", vec![(5, true), (10, false)]),
        ("2", vec![(5, true), (10, true), (15, false)]),
    ] {
        world.ok(&["config", "set", "loopguard_nudges", nudges]);
        let session = world.start();
        let replies: Vec<_> = (1..40)
            .map(|n| (n, session.call(&deploy(n))))
            .filter(|(_, reply)| *reply != json!({}))
            .collect();
        assert_eq!(
            replies
                .iter()
                .map(|(n, reply)| (*n, !context_in(reply).is_empty()))
                .collect::<Vec<_>>(),
            expected
        );
        assert!(replies.iter().all(|(_, reply)| reply["systemMessage"].is_string() && reply["continue"].is_null()));
    }
}

#[test]
fn a_prompt_starts_afresh_and_a_subagent_has_its_own_guard() {
    let world = World::new();
    let parent = world.start();
    for _ in 0..4 {
        assert_eq!(parent.nudged_at((0..4).map(deploy)), NONE);
        parent.send("UserPromptSubmit", json!({}));
    }
    let child = world.start_with(
        &[],
        json!({ "parent_session_id": parent.id, "subagent": true }),
    );
    assert_eq!(child.nudged_at((0..6).map(deploy)), [5]);
    assert_eq!(parent.nudged_at((0..4).map(deploy)), NONE);
}

#[test]
fn presets_pins_and_modes_move_the_nudge() {
    for (setting, expected) in [
        ("loopguard_aggr=aggressive", &[4][..]),
        ("loopguard_aggr=Conservative", &[7]),
        ("loopguard.same_failure=3", &[3]),
        ("loopguard=off", &[]),
        ("loopguard=shadow", &[]),
    ] {
        let world = World::new();
        world.ok(&["config", "set", setting]);
        assert_eq!(
            world.start().nudged_at((0..8).map(deploy)),
            expected,
            "{setting}"
        );
    }
}

#[test]
fn what_is_remembered_of_a_turn_is_bounded() {
    let world = World::new();
    let session = world.start();
    let size_after = |calls: std::ops::Range<usize>| {
        let uses = calls.flat_map(|n| {
            [
                edit(&word(n), n),
                sh(&word(n), &format!("fatal: {}", word(n)), 1),
            ]
        });
        assert_eq!(session.nudged_at(uses), NONE);
        std::fs::metadata(world.state.join(format!("live/{}.json", session.id)))
            .unwrap()
            .len()
    };
    let (early, late) = (size_after(0..100), size_after(100..200));
    assert!(late < early + 500 && late < 16_000, "{early} then {late}");
}
