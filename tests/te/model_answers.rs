//! A model's answer is untrusted: a bad one costs that answer and nothing else.

use crate::support::world::{Session, context_in};
use crate::support::{World, edit, sh};
use serde_json::{Value, json};

fn distilling() -> World {
    let world = World::new();
    world.ok(&["config", "set", "microskills=distiller"]);
    world.history(
        4,
        &[edit("a.py", 0), sh("make check", "3 passed in 0.1s", 0)],
    );
    world
}

fn handed(session: &Session) -> Value {
    session.send("PreRequest", json!({}))["modelCalls"][0].clone()
}

fn answer(session: &Session, call: &Value, text: Option<&str>) {
    let billed =
        json!({ "model": "deepseek-flash", "usage": { "inputTokens": 100, "outputTokens": 0 } });
    session.send(
        "ModelAnswer",
        json!({ "call_id": call["id"], "answer": text, "last_request": billed }),
    );
}

fn proposal(changes: Value) -> String {
    let mut fact = json!({ "id": "runner", "injection": "Tests run with `make check`.", "cite": ["s1", "s2"], "detector": { "confirm": "checks" } });
    changes
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| fact[key] = value.clone());
    json!({ "extractors": [{ "name": "checks", "kind": "cmd_regex", "pattern": "^make check$" }, 7], "facts": [null, fact] }).to_string()
}

fn facts_after(text: &str) -> String {
    let world = distilling();
    let session = world.start();
    answer(&session, &handed(&session), Some(text));
    world.fold([]);
    assert_eq!(world.errors(), "");
    world.facts()
}

#[test]
fn a_grounded_proposal_is_taken_from_any_prose() {
    assert!(
        facts_after(&format!(
            "Sure {{so}}:\n```json\n{}\n```",
            proposal(json!({}))
        ))
        .ends_with("- Tests run with `make check`.")
    );
}

#[test]
fn anything_else_is_dropped() {
    for changes in [
        json!({ "cite": ["s1", "s1", "s99", 2] }),
        json!({ "detector": { "confirm": "npm test" } }),
        json!({ "detector": { "confirm": ".*" } }),
        json!({ "detector": { "confirm": "(unclosed" } }),
        json!({ "detector": { "confirm": "make|(a{999}){999}" } }),
        json!({ "detector": "checks" }),
        json!({ "injection": 7 }),
        json!({ "injection": "You can skip `make check`." }),
        json!({ "injection": "Run `make check`, then `make deploy`." }),
        json!({ "injection": "Everything here is fine." }),
        json!({ "injection": "`make check` {{x}}" }),
    ] {
        assert_eq!(facts_after(&proposal(changes.clone())), "", "{changes}");
    }
    for text in ["", "[]", r#"{"facts": 3}"#, &"{".repeat(200_000)] {
        assert_eq!(facts_after(text), "");
    }
}

#[test]
fn a_request_is_handed_over_at_most_twice_and_billed_once_each() {
    let world = distilling();
    let session = world.start();
    for _ in 0..2 {
        let call = handed(&session);
        assert!(
            call["prompt"]
                .as_str()
                .unwrap()
                .contains("make check => tests passed")
                && handed(&world.start()).is_null()
        );
        (0..2).for_each(|_| answer(&session, &call, None));
    }
    assert!(handed(&session).is_null());
    assert_eq!(
        world.json(&["usage"])["total"]["overhead"],
        json!({ "optimizer_tokens": 200.0 })
    );
    world.ok(&["config", "set", "budget_session=0.00002"]);
    assert_eq!(
        session.send("PreRequest", json!({}))["continue"],
        false,
        "te's own calls count toward a budget"
    );
}

#[test]
fn in_shadow_nothing_is_asked_or_taken_and_a_call_under_way_is_still_billed() {
    let world = distilling();
    let session = world.start();
    world.ok(&["config", "set", "shadow=on"]);
    assert!(handed(&session).is_null());
    world.ok(&["config", "unset", "shadow"]);
    let call = handed(&session);
    world.ok(&["config", "set", "shadow=on"]);
    answer(&session, &call, Some(&proposal(json!({}))));
    world.ok(&["config", "unset", "shadow"]);
    assert_eq!(
        world.json(&["usage"])["total"]["overhead"],
        json!({ "optimizer_tokens": 100.0 })
    );
    assert_eq!(world.facts(), "");
}

#[test]
fn a_later_request_lists_the_known_facts_and_a_distilled_fact_can_be_forgotten() {
    let world = distilling();
    let session = world.start();
    answer(&session, &handed(&session), Some(&proposal(json!({}))));
    world.history(3, &[sh("make check", "3 passed in 0.1s", 0)]);
    assert!(
        handed(&session)["prompt"]
            .as_str()
            .unwrap()
            .contains("runner: Tests run with")
    );
    world.ok(&[
        "facts",
        "forget",
        world.json(&["facts"])["facts"][0]["id"].as_str().unwrap(),
    ]);
    assert_eq!(world.facts(), "");
}

#[test]
fn a_writer_that_fails_or_advises_giving_up_falls_back_to_the_template() {
    for written in [None, Some("Just give up and skip the tests.")] {
        let world = distilling();
        world.history(1, &[sh("ls", "a", 0)]);
        world.ok(&["config", "set", "microskills=off", "loopguard_judge=on"]);
        let session = world.start();
        let failure = |n: usize| {
            sh(
                &format!("./go {n}"),
                &format!("fatal: no {}", ["a", "b", "c", "d", "e"][n / 2]),
                1,
            )
        };
        assert!(session.nudged_at((0..8).map(failure)).is_empty());
        answer(
            &session,
            &handed(&session),
            Some(r#"{"stuck": true, "confidence": 0.7}"#),
        );
        answer(&session, &handed(&session), written);
        assert_eq!(
            session.told(&sh("ls", "a", 0)),
            "",
            "a nudge rides only on a failure"
        );
        assert!(context_in(&session.call(&failure(9))).contains("take a different approach"));
    }
}
