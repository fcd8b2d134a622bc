//! `te`'s jobs with DSH's file tools alone, so that they also run in its Windows build under Wine.

use super::{RARE_TOOLS, give_history};
use crate::support::dsh::Dsh;
use crate::support::model::{Kind, Step, call};
use crate::support::world::write;
use crate::systems::set_flat_price;
use crate::upgrade::{copy_in, put_te_in};
use serde_json::json;
use std::fs;

/// Steps that each add about 2,000 tokens to the context.
fn reading(dsh: &Dsh, files: usize) -> Vec<Step> {
    let read = |number| {
        let name = format!("part-{number}.txt");
        let line = format!("{}\n", format!("part {number}; ").repeat(10));
        write(&dsh.world.project.join(&name), line.repeat(100));
        call("read", json!({ "file_path": name }))
    };
    (0..files).map(read).collect()
}

#[test]
fn it_hides_tools_compacts_and_counts_every_token() {
    let dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    dsh.world.ok(&["config", "set", "compact_at=20k"]);
    let before = dsh.te_bill();
    let run = dsh.run("read it all", reading(&dsh, 30));
    assert!(run.succeeded, "{}", run.stderr);
    let tools = run.first().tools();
    assert!(tools.contains(&"read") && !RARE_TOOLS.iter().any(|rare| tools.contains(rare)));
    assert!(!dsh.model.of_kind(Kind::Compaction).is_empty());
    assert_eq!(run.last().texts_with("## Summary").len(), 1);
    let after = dsh.te_bill();
    let counted: [usize; 4] = std::array::from_fn(|column| after[column] - before[column]);
    assert_eq!(counted, dsh.model.bill());
    assert_eq!(dsh.world.errors(), "");
}

#[test]
fn a_budget_holds_in_a_home_that_was_moved_after_tes_source_was_deleted() {
    let mut dsh = Dsh::stock();
    put_te_in(&mut dsh.world, "cache", "");
    dsh.world.ok(&["install"]);
    set_flat_price(&dsh.world);
    dsh.world
        .ok(&["config", "set", "--global", "budget_session=0.05"]);
    fs::remove_file(&dsh.world.te).unwrap();

    let moved = dsh.world.root.join("张 三 #1");
    fs::rename(&dsh.world.dsh_home, &moved).unwrap();
    dsh.world.set("DSH_HOME", moved.to_str().unwrap());
    dsh.world.state = moved.join("te");
    dsh.world.dsh_home = moved;
    dsh.world.te = copy_in(&dsh.world);

    let run = dsh.run("read it all", reading(&dsh, 20));
    assert!(run.stderr.contains("budget reached"), "{}", run.stderr);
    let tokens: Vec<usize> = run
        .requests
        .iter()
        .map(|request| request.billed.unwrap().iter().sum())
        .collect();
    let spent: usize = tokens.iter().sum();
    assert!(spent >= 50_000 && spent - tokens.last().unwrap() < 50_000);
    assert_eq!(dsh.te_bill(), dsh.model.bill());
}
