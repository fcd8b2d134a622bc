use crate::support::World;
use crate::support::world::now_ms;
use crate::{Timed, compare, medians, peak_memory, report, time};
use std::fs::File;
use std::io::{BufWriter, Write};
use te::money::usage::export::ExportRow;

const ROWS_PER_SESSION: usize = 20;

/// Copies of a real row, by 50 people in 30 repositories over a year.
fn write_export(world: &World, name: &str, rows: usize) {
    let real = world.ok(&["export"]);
    let mut row: ExportRow = serde_json::from_str(real.lines().next().unwrap()).unwrap();
    let mut file = BufWriter::new(File::create(world.project.join(name)).unwrap());
    for number in 0..rows {
        let session = number / ROWS_PER_SESSION;
        let age_ms = (365 * 86_400_000 * (rows - number) / rows) as i64;
        let time = chrono::DateTime::from_timestamp_millis(now_ms() - age_ms);
        row.id = format!("{number:024x}");
        row.time = time.unwrap().to_rfc3339();
        row.session = format!("session-{session:036}");
        row.user = Some(format!("user-{}", session % 50));
        row.repository = format!("team/project-{}", session % 30);
        serde_json::to_writer(&mut file, &row).unwrap();
        writeln!(file).unwrap();
    }
    file.flush().unwrap();
}

pub fn run() {
    let world = World::new();
    world.fold([&world.log().billing([4000, 90_000, 800]).turn(&[])]);
    write_export(&world, "small.jsonl", 100_000);
    write_export(&world, "large.jsonl", 1_000_000);
    let by_user = |file: &'static str| -> Timed {
        let args = ["usage", "--by", "user", "--from", file];
        let world = &world;
        Box::new(move || time(world.command(&world.te).args(args), None))
    };
    let [large, small] = medians(3, [by_user("large.jsonl"), by_user("small.jsonl")]);
    compare("A million exported rows, to 100,000", large, small, 12.0);
    for command in [&["usage", "--by", "user"][..], &["why"], &["report"]] {
        let args = [command, &["--from", "large.jsonl"]].concat();
        let what = format!("Peak memory of te {} on them, MB", command[0]);
        report(
            &what,
            peak_memory(&world, &args, None),
            200.0,
            String::new(),
        );
    }
}
