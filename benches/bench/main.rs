//! What `scripts/bench` runs. Whole processes are timed side by side, and only ratios of medians are judged.

mod compaction;
mod exports;
mod folds;
mod hooks;
mod in_dsh;
#[path = "../../tests/te/support/mod.rs"]
mod support;
mod workload;

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// Something to time, in milliseconds. It does its own untimed preparation.
pub type Timed<'a> = Box<dyn FnMut() -> f64 + 'a>;

pub fn time(command: &mut Command, input: Option<&Path>) -> f64 {
    command
        .stdin(input.map_or(Stdio::null(), |path| File::open(path).unwrap().into()))
        .stdout(Stdio::null());
    let started = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    started.elapsed().as_secs_f64() * 1000.0
}

/// They take turns, so that a slow moment of the machine's falls on all alike. The first round only warms up.
pub fn medians<const N: usize>(rounds: usize, mut contenders: [Timed; N]) -> [f64; N] {
    let samples: Vec<[f64; N]> = (0..=rounds)
        .map(|_| contenders.each_mut().map(|run| run()))
        .skip(1)
        .collect();
    std::array::from_fn(|index| median(samples.iter().map(|round| round[index]).collect()))
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// In MB, from GNU time.
pub fn peak_memory(world: &support::World, args: &[&str], input: Option<&Path>) -> f64 {
    let report = world.root.join("peak");
    time(
        world
            .command("/usr/bin/time")
            .args(["-f", "%M", "-o"])
            .arg(&report)
            .arg(&world.te)
            .args(args),
        input,
    );
    std::fs::read_to_string(report)
        .unwrap()
        .trim()
        .parse::<f64>()
        .unwrap()
        * 1024.0
        / 1e6
}

pub fn report(what: &str, figure: f64, limit: f64, detail: String) {
    println!(
        "{what:58} {figure:7.2}  (at most {limit}: {})  {detail}",
        if figure <= limit { "met" } else { "MISSED" }
    );
}

pub fn compare(what: &str, ours: f64, other: f64, limit: f64) {
    report(
        what,
        ours / other,
        limit,
        format!("{ours:.2} ms against {other:.2} ms"),
    );
}

fn recall() {
    let script = support::dsh::checkout().join("benches/bench/recall.mjs");
    assert!(Command::new("node").arg(script).status().unwrap().success());
}

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let parts: [(&str, fn()); 6] = [
        ("hooks", hooks::run),
        ("folds", folds::run),
        ("exports", exports::run),
        ("dsh", in_dsh::time_per_call),
        ("compaction", compaction::run),
        ("recall", recall),
    ];
    for (name, run) in parts
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|part| part == name))
    {
        println!("\n{name}");
        run();
    }
}
