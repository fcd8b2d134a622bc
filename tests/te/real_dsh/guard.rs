use super::NUDGE;
use crate::support::dsh::{Dsh, looping};
use crate::support::model::{Request, call, code};
use serde_json::{Value, json};

fn nudges(requests: &[Request]) -> Vec<usize> {
    requests
        .iter()
        .map(|request| request.texts_with(NUDGE).len())
        .collect()
}

fn live_and_replayed(dsh: &Dsh) -> (Vec<Value>, Value) {
    let live = dsh.world.json(&["status"])["loopguard"]["nudges"]
        .as_array()
        .unwrap()
        .clone();
    (
        live,
        serde_json::from_str(&dsh.world.ok(&["replay", "--json"])).unwrap(),
    )
}

#[test]
fn a_loop_draws_one_nudge_then_one_notice_and_runs_on_just_as_replay_says() {
    let dsh = Dsh::with_te();
    let run = dsh.run("deploy", looping(16));
    assert!(run.succeeded);
    assert_eq!(nudges(&run.requests), [vec![0; 5], vec![1; 12]].concat());
    assert_eq!(
        (
            run.stderr.matches("te: nudged the agent").count(),
            run.stderr.matches("still looks stuck").count()
        ),
        (1, 1)
    );
    let (live, replayed) = live_and_replayed(&dsh);
    assert_eq!(
        replayed["nudges"],
        json!([{ "call": 4, "reason": live[0]["text"] }])
    );
    assert_eq!(
        replayed["notices"],
        json!([{ "call": 9, "reason": live[1]["text"] }])
    );
}

#[test]
fn a_live_records_hashes_depend_on_a_key_that_is_never_written() {
    let dsh = Dsh::with_te();
    let events = dsh.record_events();
    let hashes = [0; 2].map(|_| {
        let run = dsh.run("deploy", looping(1));
        let path = dsh.world.state.join(format!("live/{}.json", run.session()));
        let record: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        record["body"]["session"]["guard"]["identical_calls"]["key"].as_u64()
    });
    assert!(hashes[0].is_some() && hashes[0] != hashes[1]);
    let stored = dsh.world.stored();
    for event in events() {
        assert!(!stored.contains(event["hash_key"].as_str().unwrap()));
    }
}

#[test]
fn a_loop_inside_run_code_does_too() {
    let mut dsh = Dsh::with_te();
    dsh.world.set("DSH_TOOLS_MODE", "ptc");
    let program = "for (let n = 0; n < 12; n++) await tools.bash({ description: 'run', command: `ls /no/such/folder # ${n}` })";
    let run = dsh.run("deploy", [code(program), code("return 1")]);
    assert_eq!(nudges(&run.requests), [0, 1, 1]);
    assert_eq!(run.stderr.matches("still looks stuck").count(), 1);
    let (live, replayed) = live_and_replayed(&dsh);
    assert_eq!(
        replayed["nudges"],
        json!([{ "call": 4, "reason": live[0]["text"] }])
    );
}

#[test]
fn a_subagents_loop_nudges_only_the_subagent() {
    let dsh = Dsh::with_te();
    dsh.model.script("the helper's job", looping(6));
    let run = dsh.run(
        "delegate",
        [call(
            "subagent",
            json!({ "description": "help", "prompt": "the helper's job" }),
        )],
    );
    let (parent, child): (Vec<_>, Vec<_>) = run
        .requests
        .iter()
        .cloned()
        .partition(|request| request.session == run.session());
    assert_eq!(nudges(&child), [0, 0, 0, 0, 0, 1, 1]);
    assert!(nudges(&parent).iter().all(|count| *count == 0));
    assert!(run.stderr.contains("te: nudged a subagent"));
}

#[test]
fn shadow_records_the_decision_and_changes_no_request() {
    let mut dsh = Dsh::stock();
    let stock = dsh.run("deploy", looping(6));
    dsh.world.ok(&["install"]);
    super::give_history(&dsh, &[]);
    dsh.world.set("TE_SHADOW", "1");
    let run = dsh.run("deploy", looping(6));
    assert_eq!(
        (run.last().texts(), run.last().tools(), &run.stderr),
        (stock.last().texts(), stock.last().tools(), &stock.stderr)
    );
    assert!(dsh.world.ok(&["status"]).contains("nudge (shadow)"));
}
