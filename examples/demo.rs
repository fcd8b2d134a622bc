//! What `scripts/demo` runs: real DSH sessions in a scratch home, shown through the requests that the model received.

#[path = "../tests/te/support/mod.rs"]
mod support;

use support::dsh::{Dsh, failure_and_repair, looping};

fn show(text: &str) {
    text.lines().for_each(|line| println!("    {line}"));
}

fn main() {
    println!(
        "DSH is real, with its sandbox on. The model is scripted, so this shows what a model is sent, not how it reacts."
    );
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
