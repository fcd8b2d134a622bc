use super::NUDGE;
use crate::support::dsh::Dsh;
use crate::support::model::{Kind, Step, bash, call, http_error, say};
use crate::support::world::script;
use crate::support::{edit, sh};
use serde_json::json;
use std::time::Duration;

const JUDGE: &str = "You review the progress";
const WRITER: &str = "A coding agent is going in circles";
const DISTILLER: &str = "You write notes";

fn judged() -> Dsh {
    let dsh = Dsh::with_te();
    dsh.world
        .history(5, &[edit("a.py", 0), sh("pytest", "1 passed in 0.01s", 0)]);
    dsh.world.ok(&["config", "set", "loopguard_judge=on"]);
    dsh
}

/// Each failure comes twice, which wakes the judge and none of the free rules.
fn floundering(calls: usize) -> Vec<Step> {
    let word = |call: usize| ((b'a' + (call / 2) as u8) as char).to_string().repeat(3);
    (0..calls)
        .map(|call| {
            bash(&format!(
                "sh -c 'echo \"fatal: no {} (try {call})\"; exit 1' token=planted-secret",
                word(call)
            ))
        })
        .collect()
}

#[test]
fn a_stuck_verdict_brings_the_written_nudge_from_a_small_private_request() {
    let mut dsh = judged();
    dsh.add_mcp_server(100);
    dsh.world
        .ok(&["config", "set", "paid_model=deepseek-v4-pro"]);
    dsh.model.script(
        JUDGE,
        [say(
            r#"Here you go: {"stuck": true, "confidence": 0.9}. Good luck."#,
        )],
    );
    dsh.model.script(
        WRITER,
        [say("You keep renaming one thing. List what exists first.")],
    );
    let write = call(
        "write",
        json!({ "file_path": "notes.txt", "content": "planted-content" }),
    );
    let run = dsh.run("planted-prompt", [vec![write], floundering(15)].concat());
    let nudges = run.last().texts_with(NUDGE);
    assert!(
        nudges.len() == 1 && nudges[0].contains("List what exists first."),
        "{nudges:?}"
    );
    let sides = dsh.model.of_kind(Kind::Side);
    assert_eq!(sides.len(), 2);
    for side in &sides {
        assert!(
            side.tools().is_empty()
                && side.session.is_empty()
                && !side.body.to_string().contains("planted"),
            "{}",
            side.body
        );
        assert!(side.billed.unwrap().iter().sum::<usize>() < 3000);
        assert_eq!(
            (&side.body["model"], &side.body["thinking"]["type"]),
            (&json!("deepseek-v4-pro"), &json!("disabled"))
        );
    }
    assert_eq!(dsh.te_bill()[1..], dsh.model.bill()[1..]);
    let overhead = &dsh.world.json(&["usage"])["total"]["overhead"];
    assert!(
        overhead["spiral_judge_tokens"].as_f64() > Some(0.0)
            && overhead["spiral_nudge_writer_tokens"].as_f64() > Some(0.0)
    );
}

#[test]
fn a_productive_verdict_backs_the_judge_off() {
    let asked = |answer: &str| {
        let dsh = judged();
        dsh.model.script(JUDGE, vec![say(answer); 9]);
        assert!(
            dsh.run("work", floundering(24))
                .last()
                .texts_with(NUDGE)
                .is_empty()
        );
        dsh.model.of_kind(Kind::Side).len()
    };
    assert_eq!(
        (
            asked("I cannot tell."),
            asked(r#"{"stuck": false, "confidence": 0.9}"#)
        ),
        (4, 2)
    );
}

#[test]
fn a_judge_that_hangs_or_fails_holds_nothing_up() {
    // DSH would still be waiting for the first answer if anything did.
    for (answer, answered) in [
        (say("late").after(Duration::from_secs(3600)), 1),
        (http_error(500), 2),
    ] {
        let dsh = judged();
        dsh.model.script(JUDGE, vec![answer; 20]);
        let run = dsh.run("work", floundering(14));
        assert_eq!((run.succeeded, run.requests.len()), (true, 15));
        assert!(
            run.last().texts_with(NUDGE).is_empty()
                && dsh.model.of_kind(Kind::Side).len() >= answered
        );
        assert_eq!(dsh.world.errors(), "");
    }
}

#[test]
fn a_cited_proposal_becomes_a_fact_and_retires_and_an_uncited_one_never_appears() {
    let dsh = Dsh::with_te();
    script(&dsh.world.project.join("make"), "exit 2");
    dsh.world.ok(&["config", "set", "microskills=distiller"]);
    dsh.world
        .history(4, &[sh("make check", "3 passed in 0.1s", 0)]);
    let fact = |id: &str, line: &str, cite| json!({ "id": id, "injection": line, "cite": cite, "detector": { "confirm": "make check => tests passed", "contradict": "make check => failed" } });
    let answer = json!({ "facts": [fact("runner", "The tests run with `make check`.", json!(["s1", "s3"])), fact("guess", "Use `make check` twice.", json!([]))] });
    dsh.model.script(DISTILLER, [say(&answer.to_string())]);
    let preview = dsh.world.json(&["facts", "distill", "--dry-run"]);
    dsh.run("work", [bash("sleep 1")]);
    let sent = &dsh.model.of_kind(Kind::Side)[0];
    assert_eq!(
        (json!(sent.system()), json!(sent.texts().concat())),
        (preview["system"].clone(), preview["prompt"].clone())
    );

    let taught = dsh.run("work", []);
    assert_eq!(
        (
            taught.first().texts_with("The tests run with").len(),
            taught.first().texts_with("twice").len()
        ),
        (1, 0)
    );
    dsh.run("work", [bash("PATH=.:$PATH make check")]);
    assert!(
        dsh.run("work", [])
            .first()
            .texts_with("make check")
            .is_empty()
    );
    assert!(
        dsh.world.json(&["usage"])["total"]["overhead"]["optimizer_tokens"].as_f64() > Some(0.0)
    );
}
