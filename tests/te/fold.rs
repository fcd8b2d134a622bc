//! Reading logs: in any pieces, in either format, and damaged.

use crate::support::world::{files_in, write};
use crate::support::{HOUR_MS, Log, World, edit, missing, sh};
use serde_json::{Value, json};

fn outcome(world: &World) -> [Value; 5] {
    [
        &["usage", "--by", "session"][..],
        &["why"],
        &["facts"],
        &["tools"],
        &["status"],
    ]
    .map(|args| world.json(args))
}

fn random_logs(world: &World, random: &mut fastrand::Rng) -> Vec<Log> {
    let uses = [
        missing("pip3 list"),
        sh("pip list", "rich", 0),
        edit("a.py", 1),
        sh("pytest", "1 failed in 1s", 1),
        missing("rg é").parallel(),
        sh("cat a", "[exit code: 9]", 0),
    ];
    let mut logs: Vec<Log> = Vec::new();
    for number in 0..7 {
        let mut log = match (logs.last(), random.u8(..4)) {
            (Some(last), 0) => last.subagent(&format!("helper-{number}")),
            (Some(last), 1) if last.header["origin"].is_null() => {
                last.fork(&format!("fork-{number}"))
            }
            _ => world.log().offering(&["workflow", "mcp__a__b"]),
        };
        for _ in 0..random.usize(1..4) {
            let turn: Vec<_> = (0..random.usize(..8))
                .map(|_| uses[random.usize(..uses.len())].clone())
                .collect();
            log = log
                .billing([random.u64(..9000), random.u64(..9000), 7])
                .turn(&turn);
            log.time += random.i64(0..2) * 7 * HOUR_MS;
        }
        logs.push(log);
    }
    logs
}

#[test]
fn folding_in_any_pieces_and_any_order_equals_folding_once() {
    for seed in 0..6 {
        let (world, mut random) = (
            World::new().with_programs(&["pip"]),
            fastrand::Rng::with_seed(seed),
        );
        let logs = random_logs(&world, &mut random);
        let mut files: Vec<_> = logs
            .iter()
            .map(|log| {
                (
                    world.path_of(log),
                    if random.bool() {
                        log.plain()
                    } else {
                        log.frames().concat()
                    },
                    0,
                )
            })
            .collect();
        while let Some((path, bytes, written)) = random.choice(
            files
                .iter_mut()
                .filter(|(_, bytes, written)| *written < bytes.len())
                .collect::<Vec<_>>(),
        ) {
            *written = bytes.len().min(*written + random.usize(1..bytes.len() / 2));
            write(path, &bytes[..*written]);
            world.ok(&["fold"]);
        }
        let in_pieces = outcome(&world);
        assert!(
            !world.fails(&["doctor"]).contains("skipped"),
            "a torn tail is no damage"
        );
        std::fs::remove_dir_all(&world.state).unwrap();
        assert_eq!(in_pieces, outcome(&world), "seed {seed}");
    }
}

#[test]
fn a_format_3_log_is_read_and_is_not_counted_again_once_migrated() {
    let world = World::new();
    let new = world.log().billing([10, 0, 0]).turn(&[missing("rg x")]);
    let old = new.in_older_format(3);
    write(
        &world.path_of(&old).with_file_name("session.v3.jsonl"),
        old.plain(),
    );
    let seen = || {
        (
            world.json(&["facts"])["facts"][0]["sessions"].clone(),
            world.total("input_tokens"),
        )
    };
    assert_eq!(seen(), (json!(1), 20.0));
    world.fold([&new.turn(&[])]);
    assert_eq!(seen(), (json!(1), 30.0));
}

#[test]
fn a_replaced_log_loses_no_spending_and_doubles_none() {
    let world = World::new();
    let short = world.log().billing([10, 0, 0]).turn(&[]);
    let long = short.clone().turn(&[]).turn(&[]);
    for log in [&long, &short, &long] {
        world.fold([log]);
        assert_eq!(world.total("input_tokens"), 30.0);
    }
    world.fold([&Log::new(long.id(), "/elsewhere", long.time + HOUR_MS)
        .billing([5, 0, 0])
        .turn(&[])]);
    assert_eq!(world.total("input_tokens"), 35.0);
}

#[test]
fn damage_costs_only_what_is_damaged_and_doctor_names_it() {
    let world = World::new();
    let log = || (0..3).fold(world.log().billing([1, 0, 0]), |log, _| log.turn(&[]));
    let (flipped, garbled, mut future, mut oversized) = (log(), log(), log(), log());
    let mut frames = flipped.frames();
    frames[1][20] ^= 0xff;
    write(&world.path_of(&flipped), frames.concat());
    write(
        &world.path_of(&garbled),
        String::from_utf8(garbled.plain()).unwrap().replacen(
            "{\"type\":\"step/start\"",
            "null\n[]\n3\n{oops",
            1,
        ),
    );
    future.header["version"] = 9.into();
    oversized.records.insert(1, "x".repeat((64 << 20) + 1));
    write(
        &world.dsh_home.join("sessions/a/b/session.v4.jsonl"),
        "not a log\n",
    );
    world.fold([&future, &oversized]);
    assert_eq!(world.total("requests"), 12.0);
    let report = world.fails(&["doctor"]);
    for problem in [
        "A damaged frame",
        "A damaged record",
        "is in format 9",
        "A record over 64 MiB",
        "is no DSH session's",
    ] {
        assert!(report.contains(problem), "{problem}: {report}");
    }
}

#[test]
fn a_summary_from_an_older_reader_is_folded_again() {
    let world = crate::hook::taught();
    for path in files_in(&world.state).iter().filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "json")
    }) {
        let text = std::fs::read_to_string(path).unwrap();
        write(
            path,
            text.replace("\"reader\":", "\"reader\":0,\"was\":")
                .replace("\"basis\":", "\"basis\":0,\"was\":")
                .replace("\"rg\"", "\"wrong\""),
        );
    }
    world.fold([]);
    assert!(world.facts().contains("`rg`"));
}

#[test]
fn replay_starts_from_nothing_and_writes_nothing() {
    let world = World::new();
    let uses: Vec<_> = [missing("pip3 list"), sh("pip list", "rich", 0)]
        .into_iter()
        .chain((0..5).map(|n| sh(&format!("./go {n}"), "fatal: no", 1)))
        .collect();
    let logs: Vec<_> = (0..6)
        .map(|_| world.log().offering(&["workflow", "ralph"]).turn(&uses))
        .collect();
    logs.iter().for_each(|log| world.save(log));
    let rows: Vec<Value> = world
        .ok(&["replay", "--json"])
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let counts = |field: &str| {
        rows.iter()
            .map(|row| row[field].as_array().unwrap().len())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [counts("hints"), counts("facts"), counts("hidden_tools")],
        [[0, 0, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 0, 2]]
    );
    assert_eq!(rows[0]["nudges"][0]["call"], 6);
    assert!(
        world
            .ok(&[
                "replay",
                "--preset",
                "conservative",
                world.path_of(&logs[5]).to_str().unwrap()
            ])
            .starts_with(
                "Of 1 session, te would have taught facts in 0, given hints in 0, hidden tools in 0 and nudged in 0."
            )
    );
    world.save(
        &Log {
            time: logs[5].time + 9000,
            ..logs[0].clone()
        }
        .fork("fork")
        .turn(&[]),
    );
    assert!(
        world
            .ok(&["replay", "--json"])
            .lines()
            .last()
            .unwrap()
            .contains(r#""facts":[],"hidden_tools":[]"#)
    );
    assert!(!world.state.exists());
}

#[test]
fn a_file_that_is_no_log_is_refused_and_not_remembered() {
    let world = World::new();
    assert!(
        world
            .fails(&["fold", ".git/HEAD"])
            .contains("is no DSH session's")
    );
    assert!(world.run(&["usage"]).stderr.is_empty());
}
