//! DSH in a CI job.

use super::FACT;
use super::budgets::sent_past;
use crate::support::dsh::{Dsh, busy, failure_and_repair};
use crate::support::model::Kind;
use std::fs;

fn job() -> Dsh {
    let mut dsh = Dsh::stock();
    let kept = dsh.world.root.join("kept");
    dsh.world.set("CI", "true");
    dsh.world.set("TE_HOME", kept.to_str().unwrap());
    dsh.world.state = kept;
    dsh.world.ok(&["install"]);
    dsh
}

#[test]
fn five_jobs_in_fresh_homes_end_with_a_fact_taught() {
    let mut dsh = job();
    let mut taught = Vec::new();
    for number in 0..5 {
        let home = dsh.world.root.join(format!("home-{number}"));
        dsh.world.set("DSH_HOME", home.to_str().unwrap());
        dsh.world.ok(&["install"]);
        let run = dsh.run("check the site", failure_and_repair());
        taught.push(run.first().texts_with(FACT).len());
        dsh.world.ok(&["fold"]);
        fs::remove_dir_all(home).unwrap();
    }
    assert_eq!(taught, [0, 0, 0, 0, 1]);
    assert_eq!(dsh.te_bill(), dsh.model.bill());
}

#[test]
fn a_job_ends_with_its_cost_and_a_capped_one_with_status_3() {
    let mut dsh = job();
    dsh.set_flat_price();
    let closing_line = |stderr: &str| stderr.lines().last().unwrap_or_default().to_owned();
    let run = dsh.run("work", busy(1, 50));
    let cost = format!("${:.4}", dsh.world.total("cost_usd"));
    assert_eq!(run.status, Some(0));
    assert!(
        closing_line(&run.stderr).starts_with(&format!("te: this session has cost {cost}")),
        "{}",
        run.stderr
    );

    // One cap over this session and the one before.
    dsh.world.set("TE_BUDGET_DAY", "0.03");
    let capped = dsh.run("work", busy(12, 50));
    assert_eq!(capped.status, Some(3));
    assert!(capped.stderr.contains("budget reached"));
    assert_eq!(sent_past(0.03, &dsh.model.of_kind(Kind::Agent)), 0);
    assert!(closing_line(&capped.stderr).starts_with("te: this session has cost $"));

    dsh.world.env.remove("TE_BUDGET_DAY");
    dsh.world.env.remove("CI");
    assert_eq!(dsh.run("work", []).stderr, "");
}

#[test]
fn a_jobs_cap_covers_all_its_sessions_and_no_other_jobs() {
    let mut dsh = job();
    dsh.set_flat_price();
    dsh.world.set("TE_JOB", "build 1");
    assert!(dsh.run("work", busy(2, 50)).succeeded);
    let one_session = dsh.world.total("cost_usd");

    let cap = format!("{}", 1.3 * one_session);
    dsh.world.set("TE_BUDGET_JOB", &cap);
    dsh.world.set("TE_JOB", "build 2");
    assert_eq!(dsh.run("work", busy(2, 50)).status, Some(0));
    let capped = dsh.run("work", busy(2, 50));
    assert_eq!(capped.status, Some(3));
    assert!(capped.stderr.contains("budget reached"));

    dsh.world.set("TE_JOB", "build 3");
    assert_eq!(dsh.run("work", busy(2, 50)).status, Some(0));
}
