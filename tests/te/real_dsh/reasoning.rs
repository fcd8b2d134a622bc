//! A model whose reasoning repeats itself.

use crate::support::dsh::Dsh;
use crate::support::model::{Step, bash, say};

const OPENING: &str = "The test fails in checkout, so the total must be wrong. ";

fn stuck(unit: &str) -> Step {
    say("Never said.").reasoning(&(OPENING.to_owned() + &unit.repeat(400_000 / unit.len())))
}

/// In thousands.
fn tokens_at_cuts(dsh: &Dsh, session: &str) -> Vec<f64> {
    let shown = dsh.world.ok(&[
        "slash",
        &format!("--session={session}"),
        "--cwd=.",
        "--",
        "--json",
    ]);
    let figures = shown.split("after about ").skip(1);
    figures
        .map(|rest| rest.split('k').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn a_loop_is_cut_within_4000_tokens_and_the_turn_finishes() {
    let dsh = Dsh::with_te();
    for unit in [
        "Wait, let me check the file again. ",
        "等等，让我再检查一下这个函数。\n",
    ] {
        let run = dsh.run("fix it", [stuck(unit), bash("ls")]);
        assert!(
            run.succeeded && run.stderr.contains("cut off"),
            "{}",
            run.stderr
        );
        assert_eq!(run.requests.len(), 3);
        assert!(!run.last().body.to_string().contains(OPENING));
        let cuts = tokens_at_cuts(&dsh, run.session());
        assert!(matches!(cuts[..], [3.0..=4.0]), "{cuts:?}");
    }
}

#[test]
fn the_third_loop_ends_the_turn_and_the_session_resumes() {
    let dsh = Dsh::with_te();
    let run = dsh.run("fix it", vec![stuck("Hmm, but then again. "); 4]);
    assert_eq!((run.status, run.requests.len()), (Some(1), 3));
    assert!(run.stderr.contains("three times"), "{}", run.stderr);
    assert!(dsh.resume(run.session(), "try again", []).succeeded);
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

#[test]
fn repeated_data_is_left_alone_and_no_process_starts_for_a_chunk() {
    let dsh = Dsh::with_te();
    let events = dsh.record_events();
    let table = "| 0 | 0 | 0 | 0 |\n".repeat(3000);
    let run = dsh.run("draw it", [say("Drawn.").reasoning(&table)]);
    assert!(run.succeeded && run.requests.len() == 1);
    let asked = events()
        .into_iter()
        .filter(|event| event["hook_event_name"] == "Repetition");
    assert_eq!(asked.count(), 1);
}
