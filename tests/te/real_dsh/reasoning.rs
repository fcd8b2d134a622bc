//! A model whose reasoning repeats itself.

use crate::support::dsh::Dsh;
use crate::support::model::{Kind, Step, bash, say};

const OPENING: &str = "The test fails in checkout, so the total must be wrong. ";
const LIMIT_BYTES: usize = 4 * 256_000;

fn stuck(unit: &str) -> Step {
    let to_the_limit = unit.repeat(LIMIT_BYTES / unit.len());
    say("At last.").reasoning(&(OPENING.to_owned() + &to_the_limit))
}

/// At flash's prices. A provider bills a stream as far as it went, which DSH's log shows.
fn cost_against_stock(dsh: &Dsh) -> f64 {
    let usage = dsh.world.json(&["usage"]);
    let cost = |part: &serde_json::Value| part["effective_tokens"].as_f64().unwrap();
    let [miss, _, output] = dsh.model.of_kind(Kind::Agent)[0].billed.unwrap();
    (cost(&usage["total"]) + cost(&usage["estimated"]["cut_off_requests"]))
        / (miss + 4 * output) as f64
}

#[test]
fn a_model_that_loops_once_costs_under_a_tenth_of_stock() {
    for unit in [
        "Wait, let me check the file again. ",
        "等等，让我再检查一下这个函数。\n",
    ] {
        let dsh = Dsh::with_te();
        let run = dsh.run("fix it", [stuck(unit), bash("ls")]);
        assert!(
            run.succeeded && run.stderr.contains("cut off"),
            "{}",
            run.stderr
        );
        assert_eq!(run.requests.len(), 3);
        assert!(!run.last().body.to_string().contains(OPENING));
        let share = cost_against_stock(&dsh);
        println!("{share}");
        assert!(share < 0.1, "{share}");
    }
}

#[test]
fn a_model_that_always_loops_finishes_and_costs_at_most_a_quarter_more() {
    let dsh = Dsh::with_te();
    let run = dsh.run("fix it", vec![stuck("Hmm, but then again. "); 4]);
    assert_eq!((run.status, run.requests.len()), (Some(0), 3));
    let share = cost_against_stock(&dsh);
    println!("{share}");
    assert!((1.0..1.25).contains(&share), "{share}");
}

#[test]
fn rows_of_data_get_through_at_the_second_try_and_no_process_starts_for_a_chunk() {
    let dsh = Dsh::with_te();
    let events = dsh.record_events();
    let drafts = say("Drawn.").reasoning(&"| 0 | 0 | 0 | 0 |\n".repeat(3000));
    let run = dsh.run("draw it", vec![drafts; 3]);
    assert!(run.succeeded && run.requests.len() == 2);
    let asked = events()
        .into_iter()
        .filter(|event| event["hook_event_name"] == "Repetition");
    assert_eq!(asked.count(), 3);
}

#[test]
fn nothing_is_cut_where_no_retry_would_follow() {
    let mut dsh = Dsh::with_te();
    dsh.add_plugin("ctx.on('agent/created', () => void ctx.on('agent/request-error', () => {}, { prepend: true }))");
    let run = dsh.run("fix it", [stuck("Hmm, but then again. ")]);
    assert_eq!((run.status, run.requests.len()), (Some(0), 1));
}

#[test]
fn what_was_cut_counts_toward_a_budget() {
    let dsh = Dsh::with_te();
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_session=0.002"]);
    let run = dsh.run("fix it", [stuck("Hmm, but then again. "), bash("ls")]);
    assert_eq!(
        (run.status, run.requests.len()),
        (Some(3), 1),
        "{}",
        run.stderr
    );
}
