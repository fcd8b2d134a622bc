use crate::support::world::{files_in, now_ms};
use crate::support::{HOUR_MS, Log, World};
use crate::workload::Workload;
use crate::{Timed, compare, medians, peak_memory, report, time};
use std::io::Write;

const MB: usize = 1_000_000;

fn with_logs(sessions: usize, bytes_each: usize) -> World {
    let (world, mut workload) = (World::new(), Workload::new(3));
    for number in 0..sessions {
        let checkout = world.root.join(format!("project-{}", number % 20));
        let log = Log::new(
            &format!("session-{number}"),
            checkout.to_str().unwrap(),
            now_ms() - (sessions + 48 - number) as i64 * HOUR_MS,
        );
        world.save(&workload.grow(log, bytes_each));
    }
    world
}

fn first_fold() {
    let world = with_logs(250, 4 * MB);
    let forget = || drop(std::fs::remove_dir_all(&world.state));
    let folding: Timed = Box::new(|| {
        forget();
        time(world.command(&world.te).arg("fold"), None)
    });
    let logs = files_in(&world.dsh_home.join("sessions"));
    let testing = |mode: &'static str| -> Timed {
        let logs = &logs;
        Box::new(move || {
            time(
                std::process::Command::new("zstd")
                    .args(["-tq", mode])
                    .args(logs),
                None,
            )
        })
    };
    // zstd hands each frame to another thread by default, which is slow when frames are this small.
    let [ours, zstd, direct] = medians(3, [folding, testing("--asyncio"), testing("--no-asyncio")]);
    compare("A first fold of 1 GB, to zstd -t", ours, zstd, 4.0);
    compare("The same, to zstd -t --no-asyncio", ours, direct, 4.0);
    forget();
    report(
        "Its peak memory, MB",
        peak_memory(&world, &["fold"], None),
        150.0,
        String::new(),
    );
}

fn new_turns(world: &World, bytes: usize) -> Timed<'_> {
    let mut workload = Workload::new(4);
    let mut log = workload.grow(world.log_at(now_ms() - 200 * HOUR_MS), bytes);
    world.fold([&log]);
    Box::new(move || {
        // Only their number matters now.
        log.records
            .iter_mut()
            .for_each(|record| *record = String::new());
        let before = log.records.len();
        log = workload.grow(log.clone(), 1);
        let new = Log {
            records: log.records[before..].to_vec(),
            ..log.clone()
        };
        let mut file = std::fs::OpenOptions::new()
            .append(true)
            .open(world.path_of(&log))
            .unwrap();
        file.write_all(&new.frames()[1..].concat()).unwrap();
        time(world.command(&world.te).arg("fold"), None)
    })
}

pub fn run() {
    first_fold();
    let (short, long) = (World::new(), World::new());
    let [short_ms, long_ms] = medians(30, [new_turns(&short, 2 * MB), new_turns(&long, 200 * MB)]);
    compare(
        "A new turn of a 200 MB log, to one of a 2 MB log",
        long_ms,
        short_ms,
        2.0,
    );

    let world = with_logs(1000, MB / 2);
    world.fold([]);
    let nothing: Timed = Box::new(|| time(&mut world.command("/bin/true"), None));
    let [floor, usage] = medians(
        40,
        [
            nothing,
            Box::new(|| time(world.command(&world.te).arg("usage"), None)),
        ],
    );
    compare(
        "te usage over 1,000 sessions, to /bin/true",
        usage,
        floor,
        100.0,
    );
}
