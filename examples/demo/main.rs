//! What `scripts/demo` runs: real DSH sessions in a scratch home, shown through the requests that the model received.

mod month;
#[path = "../../tests/te/support/mod.rs"]
mod support;

use serde_json::json;
use support::dsh::{Dsh, failure_and_repair, looping};
use support::model::{Kind, call};

const STEPS: usize = 150;

fn show(text: &str) {
    text.lines().for_each(|line| println!("    {line}"));
}

fn main() {
    if let Some(folder) = std::env::args().nth(1) {
        if std::path::Path::new(&folder).exists() {
            eprintln!("{folder} exists already. Name a new folder.");
            std::process::exit(2);
        }
        month::write_into(folder.as_ref());
        return println!("To follow the guide on it: export DSH_HOME={folder}");
    }
    println!(
        "DSH is real, with its sandbox on. The model is scripted, so this shows what a model is sent, not how it reacts."
    );
    long_session();
    short_sessions();
}

/// The server's own count of tokens, at what `deepseek-flash` costs off-peak.
fn bill(dsh: &Dsh) -> f64 {
    let [_, miss, hit, output] = dsh.model.bill().map(|tokens| tokens as f64);
    (0.15 * miss + 0.003 * hit + 0.6 * output) / 1e6
}

fn long_session() {
    println!(
        "\nOne long session at effort max, first without te and then with it. It reads {STEPS} files."
    );
    let [without, with] = [Dsh::stock(), Dsh::with_te()].map(|mut dsh| {
        dsh.save_default("deepseek-flash", "max");
        dsh.model.set_summary_tokens(8000);
        dsh.script_aftermath();
        let steps = [dsh.reading(0..40, 6000), dsh.reading(40..STEPS, 400)];
        let run = dsh.run("read the notes", steps.concat());
        assert!(run.succeeded, "{}", run.stderr);
        (dsh, run)
    });
    for (name, (dsh, run)) in [("without te", &without), ("with te", &with)] {
        println!(
            "    {name}: ${:.3}, with {} summaries and {} tokens in the last request",
            bill(dsh),
            dsh.model.of_kind(Kind::Compaction).len(),
            run.last().prompt_tokens()
        );
    }
    let (dsh, run) = with;
    println!(
        "    {:.0}% less",
        100.0 - 100.0 * bill(&dsh) / bill(&without.0)
    );
    println!("\nThe person was told:");
    let notices = run.stderr.lines().filter(|line| line.starts_with("te:"));
    notices.for_each(show);

    println!("\nThe model wants a line of a file that was summarised away, and asks te_recall:");
    let recall = call("te_recall", json!({ "query": "note-3-end line 7" }));
    let asked = dsh.resume(run.session(), "what did note 3 say?", [recall]);
    asked.last().last_result().lines().take(3).for_each(show);
}

fn short_sessions() {
    println!("\nShort sessions are never compacted. te learns from them instead.");
    let dsh = Dsh::stock();
    println!("\n$ te install");
    show(&dsh.world.ok(&["install"]));

    println!(
        "\nFive sessions in which `sitegen --check` fails and `./tools/sitegen --check` works:"
    );
    let session = |number: usize| {
        let run = dsh.run("check the site", failure_and_repair());
        let error = run.last().texts_with("command not found").concat();
        println!(
            "    {number}: {}",
            error
                .lines()
                .find(|line| line.contains("not found"))
                .expect("the command fails")
        );
        run
    };
    let early: Vec<_> = (1..=5).map(session).collect();

    println!("\nThe sixth session goes round in circles.");
    let later = dsh.run("deploy the site", looping(6));
    println!("\n1. Its first request holds a learned fact:");
    show(later.first().texts_with("Notes from earlier sessions")[0]);

    let (before, after) = (early[0].first(), later.first());
    println!("\n2. Unused tools are gone from it. System prompt and tools:");
    for (name, request) in [("first session", before), ("sixth session", after)] {
        println!(
            "    {name}: {} bytes, {} tools",
            request.prefix_bytes(),
            request.tools().len()
        );
    }
    println!(
        "    {:.0}% smaller",
        100.0 - 100.0 * after.prefix_bytes() as f64 / before.prefix_bytes() as f64
    );

    println!("\n3. After the fifth failure the model is nudged:");
    show(later.last().texts_with("Automatic loop check")[0]);
    println!("   and the person is told:");
    show(&later.stderr);

    println!("\n4. $ te status");
    show(&dsh.world.ok(&["status"]));
}
