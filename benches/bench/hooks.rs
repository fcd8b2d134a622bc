use crate::support::world::{Session, now_ms, write};
use crate::support::{HOUR_MS, Use, World, missing, sh};
use crate::workload::Workload;
use crate::{Timed, compare, medians, peak_memory, report, time};
use serde_json::json;
use std::process::Command;
use std::time::Duration;
use te::store::file::Lock;

const ROUNDS: usize = 300;
const TOOLS: [&str; 4] = ["workflow", "create_goal", "get_goal", "update_goal"];

fn with_history(sessions: usize) -> World {
    let (world, mut workload) = (World::new().with_programs(&["python3"]), Workload::new(1));
    for number in 0..sessions {
        let mut uses = vec![missing("python a.py"), sh("python3 a.py", "ok", 0)];
        uses.extend((0..4).map(|_| workload.call()));
        world.save(
            &world
                .log_at(now_ms() - 48 * HOUR_MS + number as i64 * 1000)
                .offering(&TOOLS)
                .turn(&uses),
        );
    }
    world.fold([]);
    world
}

/// The session's record is put back each time, so that every run is the same call of the same turn.
fn tool_call<'a>(world: &'a World, session: &Session, used: &Use) -> Timed<'a> {
    world.settle();
    let (event, record) = (
        world.root.join(format!("{}.event", session.id)),
        world.state.join(format!("live/{}.json", session.id)),
    );
    write(&event, session.result_event(used).to_string());
    let saved = std::fs::read(&record).unwrap();
    Box::new(move || {
        write(&record, &saved);
        time(world.command(&world.te).arg("hook"), Some(&event))
    })
}

fn session_start(world: &World) -> Timed<'_> {
    // The notice of hidden tools comes once, and is not what a start usually costs.
    let first = world.start_with(&TOOLS, json!({}));
    first.send("UserPromptSubmit", json!({ "prompt": "Go." }));
    let (mut event, path) = (
        world.start().event("SessionStart", json!({})),
        world.root.join("start.event"),
    );
    event["tools"] = TOOLS
        .iter()
        .map(|name| json!({ "name": name, "bytes": 900 }))
        .collect();
    Box::new(move || {
        event["session_id"] = fastrand::u64(..).to_string().into();
        write(&path, event.to_string());
        let elapsed = time(world.command(&world.te).arg("hook"), Some(&path));
        world.settle();
        elapsed
    })
}

/// Each run reports one more request, which is charged to the session and to the day.
fn budget_check<'a>(world: &'a World, provider: &'a str, model: &'a str) -> Timed<'a> {
    let session = world.start();
    let path = world.root.join(format!("{}.event", session.id));
    let mut seq = 0;
    world.settle();
    Box::new(move || {
        seq += 1;
        let usage = json!({ "inputTokens": 900, "cacheReadTokens": 50_000, "outputTokens": 300 });
        let request = json!({ "session_id": session.id, "seq": seq, "provider": provider, "model": model, "usage": usage });
        let fields = json!({
            "turn": 1, "step": seq, "provider": provider, "model": model, "features": te::session::Feature::ALL,
            "requests": [request], "last_request": request,
        });
        write(&path, session.event("PreRequest", fields).to_string());
        time(world.command(&world.te).arg("hook"), Some(&path))
    })
}

fn with_budgets() {
    let world = with_history(200);
    world.ok(&["config", "set", "budget_session=500", "budget_day=5000"]);
    let nothing: Timed = Box::new(|| time(&mut world.command("/bin/true"), None));
    let own_table = budget_check(&world, "deepseek-official", "deepseek-flash");
    let data_set = budget_check(&world, "anthropic", "claude-sonnet-4-5");
    let [floor, own_table, data_set] = medians(ROUNDS, [nothing, own_table, data_set]);
    compare(
        "PreRequest with budgets, to /bin/true",
        own_table,
        floor,
        3.5,
    );
    compare(
        "The same with a price from the data set",
        data_set,
        floor,
        3.5,
    );
    assert_eq!(world.errors(), "");
}

/// No fold can run meanwhile, so every check finds totals that were summed under other prices.
fn after_a_price_change(world: &World) {
    world.ok(&["config", "set", "budget_session=500", "budget_day=5000"]);
    let nothing: Timed = Box::new(|| time(&mut world.command("/bin/true"), None));
    let check = budget_check(world, "deepseek-official", "deepseek-flash");
    let _held = [
        world.state.join("fold-queue.lock"),
        world.state.join("fold.lock"),
    ]
    .map(|lock| Lock::try_take(&lock, Duration::from_secs(60)).unwrap());
    let prices = r#"{"models":{"deepseek-flash":{"usd":{"hit":1,"miss":2,"output":3}}}}"#;
    write(&world.state.join("prices.json"), prices);
    // About as many as come between two folds.
    let [floor, check] = medians(30, [nothing, check]);
    compare(
        "PreRequest just after a price change, with 10,000 sessions, to /bin/true",
        check,
        floor,
        3.5,
    );
}

pub fn run() {
    with_budgets();
    let (empty, usual, long) = (with_history(0), with_history(200), with_history(10_000));
    let mut workload = Workload::new(2);
    let (small, large) = (workload.failing_tests(4096), workload.failing_tests(65_536));
    let deep = empty.start();
    empty.ok(&["config", "set", "loopguard_nudges=10000"]);
    (1..10_000).for_each(|_| drop(deep.call(&workload.call())));
    let python = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable)"])
        .output()
        .unwrap()
        .stdout;
    let python = String::from_utf8(python).unwrap();
    let nothing = || -> Timed { Box::new(|| time(&mut empty.command("/bin/true"), None)) };

    let (session, large_session) = (usual.start(), usual.start());
    let [
        floor,
        small_ms,
        large_ms,
        first,
        ten_thousandth,
        after_history,
    ] = medians(
        ROUNDS,
        [
            nothing(),
            tool_call(&usual, &session, &small),
            tool_call(&usual, &large_session, &large),
            tool_call(&empty, &empty.start(), &small),
            tool_call(&empty, &deep, &small),
            tool_call(&long, &long.start(), &small),
        ],
    );
    compare(
        "PostToolUse, 4 KB failing test run, to /bin/true",
        small_ms,
        floor,
        4.0,
    );
    compare("The same with 64 KB", large_ms, floor, 6.0);
    compare(
        "Call 10,000 of a turn, to the first",
        ten_thousandth,
        first,
        1.25,
    );
    compare(
        "With 10,000 sessions of history, to none",
        after_history,
        first,
        1.25,
    );

    let starting_python: Timed = Box::new(|| {
        time(
            empty
                .command(python.trim())
                .args(["-c", "import json, re, hashlib, pathlib"]),
            None,
        )
    });
    let [python_ms, small_ms] = medians(
        60,
        [starting_python, tool_call(&usual, &usual.start(), &small)],
    );
    report(
        "The 4 KB call, to starting Python",
        small_ms / python_ms,
        0.111,
        format!("{:.1} times faster", python_ms / small_ms),
    );

    // After a pause every process starts slowly, so the floor gets the same pause.
    let rested: Timed =
        Box::new(|| (time(&mut empty.command("/bin/true"), None), empty.settle()).0);
    let [floor, start_empty, start_usual, start_long] = medians(
        40,
        [
            rested,
            session_start(&empty),
            session_start(&usual),
            session_start(&long),
        ],
    );
    compare(
        "SessionStart, with 200 sessions, to /bin/true",
        start_usual,
        floor,
        8.0,
    );
    compare(
        "SessionStart with 10,000 sessions, to none",
        start_long,
        start_empty,
        1.25,
    );

    let events = [
        usual.root.join(format!("{}.event", large_session.id)),
        usual.root.join("start.event"),
    ];
    let peak = events
        .iter()
        .map(|event| peak_memory(&usual, &["hook"], Some(event)))
        .fold(0.0, f64::max);
    report("A hook's peak memory, MB", peak, 10.0, String::new());
    after_a_price_change(&long);
    assert_eq!([&empty, &usual, &long].map(World::errors).concat(), "");
}
