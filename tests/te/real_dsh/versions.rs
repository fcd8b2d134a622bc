//! DSHs that offer other things than the one that can be run.

use super::{FACT, NUDGE, RARE_TOOLS, give_history};
use crate::support::dsh::{Dsh, Run, assert_only_appends, looping};
use crate::support::model::{Kind, Request, bash, call};
use serde_json::json;

fn hides_rare_tools(request: &Request) -> bool {
    let tools = request.tools();
    tools.contains(&"te_tools") && !RARE_TOOLS.iter().any(|tool| tools.contains(tool))
}

#[test]
fn the_mock_of_dsh_0_3_gets_facts_hidden_tools_the_way_back_nudges_and_budgets() {
    let mut dsh = Dsh::with_te();
    dsh.mock_newer_dsh();
    give_history(&dsh, &[]);
    let run = dsh.run("deploy", looping(6));
    assert!(run.succeeded, "{}", run.stderr);
    assert_eq!(run.first().texts_with(FACT).len(), 1);
    assert!(hides_rare_tools(run.first()));
    assert_eq!(run.last().texts_with(NUDGE).len(), 1);
    let doctor = dsh.world.ok(&["doctor"]);
    assert!(
        doctor.contains("has no systemPrompt.assemble with tools")
            && doctor.contains("all is well"),
        "{doctor}"
    );

    let resumed = dsh.resume(run.session(), "go on", [bash("ls")]);
    let session = run.session().to_owned();
    assert_only_appends(&[run.requests, resumed.requests].concat());

    let asked = dsh.resume(
        &session,
        "aim high",
        [call("te_tools", json!({ "group": "goal" }))],
    );
    assert!(!asked.first().tools().contains(&"create_goal"));
    assert!(asked.last().tools().contains(&"create_goal"));

    let named = dsh.run("use the workflow tool", []);
    assert!(named.first().tools().contains(&"workflow"));

    dsh.world.ok(&["config", "set", "budget_steps=3"]);
    let stopped = dsh.run("work", looping(6));
    assert_eq!((stopped.status, stopped.requests.len()), (Some(3), 3));
}

/// The effects that a run which loops, grows and finishes went without.
fn lost_effects(dsh: &Dsh, run: &Run) -> Vec<&'static str> {
    let any = |has: &dyn Fn(&Request) -> bool| run.requests.iter().any(has);
    let effects = [
        ("facts", !run.first().texts_with(FACT).is_empty()),
        ("hiding", hides_rare_tools(run.first())),
        (
            "nudge",
            any(&|request| !request.texts_with(NUDGE).is_empty()),
        ),
        (
            "compaction",
            !dsh.model.of_kind(Kind::Compaction).is_empty(),
        ),
        (
            "recall",
            any(&|request| request.tools().contains(&"te_recall")),
        ),
        ("bill", dsh.te_bill()[1..] == dsh.model.bill()[1..]),
    ];
    let lost = effects.into_iter().filter(|(_, is_there)| !is_there);
    lost.map(|(name, _)| name).collect()
}

fn check_without(table: &[(&str, &str, &[&str])]) {
    for (removed, named, expected) in table {
        let mut dsh = Dsh::with_te();
        dsh.remove_from_dsh(removed);
        give_history(&dsh, &[]);
        dsh.world.ok(&["config", "set", "compact_at=20k"]);
        let run = dsh.run("work", [looping(5), dsh.reading(0..6, 4000)].concat());
        assert!(run.succeeded, "{removed}: {}", run.stderr);
        assert_eq!(lost_effects(&dsh, &run), *expected, "{removed}");
        let doctor = crate::support::world::text(&dsh.world.run(&["doctor"]).stdout);
        assert!(
            doctor.contains(&format!("has no {named}")),
            "{removed}: {doctor}"
        );

        dsh.world.ok(&["config", "set", "budget_steps=2"]);
        let stopped = dsh.run("work", looping(4));
        assert_eq!(stopped.requests.len(), 2, "{removed}");
        assert!(
            stopped.stderr.contains("budget reached"),
            "{removed}: {}",
            stopped.stderr
        );
    }
}

#[test]
fn without_one_of_the_tool_registrys_methods_the_rest_works_and_doctor_names_it() {
    check_without(&[
        ("tools.schemas", "tools.getAll/schemas", &[]),
        ("tools.restrict", "tools.restrict", &["hiding"]),
        ("tools.register", "tools.register", &["hiding", "recall"]),
        ("systemPrompt.assemble", "systemPrompt.assemble", &[]),
    ]);
}

#[test]
fn without_one_of_the_sessions_methods_the_rest_works_and_doctor_names_it() {
    check_without(&[
        ("session.requestHeader", "session.requestHeader", &[]),
        (
            "session.deriveMessages",
            "session.requestHeader/deriveMessages",
            &[],
        ),
        ("session.eventAt", "session.eventAt", &["recall"]),
        ("sessions.flush", "sessions.flush", &[]),
        (
            "sessionPersistence.locate",
            "sessionPersistence.locate",
            &[],
        ),
        ("agent.cancel", "agent.cancel", &[]),
    ]);
}

#[test]
fn without_one_of_the_other_services_the_rest_works_and_doctor_names_it() {
    check_without(&[
        ("compaction.compactRegion", "compaction.compactRegion", &[]),
        (
            "compaction",
            "compaction.compactIfNeeded",
            &["compaction", "recall"],
        ),
        ("commands.execute", "commands", &[]),
        ("llm", "llm.stream", &[]),
        ("profileContext", "profileContext", &[]),
        ("launchEnvironment", "launchEnvironment", &[]),
    ]);
}
