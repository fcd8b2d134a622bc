//! `te trial`, from hooks and written logs.

use crate::support::world::{files_in, write};
use crate::support::{HOUR_MS, Log, Use, World, missing, sh};
use serde_json::{Value, json};
use te::money::trial::Arm;

/// A Tuesday, at 00:00 UTC.
const MIDNIGHT: i64 = 1_797_897_600_000;

/// Ids that the running trial's coin puts in this arm.
pub fn ids_in(world: &World, arm: Arm) -> impl Iterator<Item = String> + use<> {
    let running = std::fs::read(world.state.join("trial.json")).unwrap();
    let running: Value = serde_json::from_slice(&running).unwrap();
    let trial = running["body"]["trial"]["id"].as_str().unwrap().to_owned();
    let ids = (0..).map(move |number| (format!("session-{trial}-{number}"), trial.clone()));
    let drawn = ids.filter(move |(id, trial)| Arm::drawn_by(&[trial, id]) == arm);
    drawn.map(|(id, _)| id)
}

/// Starts sessions in an arm, and saves the logs that `work` makes of them.
fn play(world: &World, arm: Arm, sessions: usize, time: i64, work: impl Fn(Log, u64) -> Log) {
    for (id, number) in ids_in(world, arm).take(sessions).zip(0..) {
        world.start_with(&[], json!({ "session_id": id }));
        let log = Log::new(&id, world.project.to_str().unwrap(), time);
        world.save(&work(log, number));
    }
}

fn check(exit: i64) -> Use {
    sh("cargo test", "test result", exit)
}

/// The treatment costs half, works at peak hours, and ends each turn on a failing check.
fn play_both(world: &World, sessions: usize) {
    let work = |tokens: u64, exit| {
        move |log: Log, number| {
            let log = log.billing([0, 0, tokens * (10 + number % 3)]);
            log.turn(&[check(1), check(exit)]).turn(&[check(exit)])
        }
    };
    play(world, Arm::Control, sessions, MIDNIGHT, work(2000, 0));
    let peak = MIDNIGHT + 2 * HOUR_MS;
    play(world, Arm::Treatment, sessions, peak, work(1000, 1));
}

fn first(results: Value) -> Value {
    results["trials"][0].clone()
}

fn near(value: &Value, expected: f64) -> bool {
    (value.as_f64().unwrap() - expected).abs() < 1e-6
}

#[test]
fn a_trial_shows_cost_beside_quality_whatever_the_hour_and_keeps_its_result() {
    let world = World::new();
    world.history(2, &[check(0)]);
    world.ok(&["trial", "start", "shadow=on"]);
    assert!(world.ok(&["trial"]).contains("Too early to say. About 5"));
    play_both(&world, 12);
    assert!(world.total("peak_surcharge_usd") > 0.0);

    let result = first(world.json(&["trial"]));
    assert_eq!(result["verdict"], "cheaper");
    assert_eq!(
        [&result["sessions"], &result["prompts"]],
        [&json!([12, 12]), &json!([24, 24])]
    );
    for figure in ["typical_session", "cost_per_session", "cost_per_prompt"] {
        assert!(near(&result[figure]["change"], -0.5), "{result}");
        assert!(result[figure]["interval"][1].as_f64() < Some(0.0));
    }
    assert!(near(&result["failing_turns"]["change"], 1.0));
    assert!(near(&result["steps_per_prompt"]["control"], 2.5));
    let text = world.ok(&["trial"]);
    assert!(text.contains("cost less with shadow=on"), "{text}");
    assert!(text.contains("failing check: +100 pt"), "{text}");
    assert!(
        world
            .ok(&["report", "--out", "-"])
            .contains("cost less with")
    );

    let id = ids_in(&world, Arm::Control).next().unwrap();
    world.ok(&["trial", "stop"]);
    let later = Log::new(&id, world.project.to_str().unwrap(), MIDNIGHT + HOUR_MS);
    world.fold([&later.billing([0, 0, 900_000]).turn(&[])]);
    let kept = first(world.json(&["trial"]));
    assert_eq!(kept["cost_per_session"], result["cost_per_session"]);
    assert!(kept["stopped_ms"].is_i64());
    world.ok(&["uninstall", "--purge", "--yes"]);
    assert_eq!(
        files_in(&world.state),
        [""; 0].map(std::path::PathBuf::from)
    );
}

#[test]
fn forks_and_subagents_count_toward_the_session_that_drew_the_arm() {
    let world = World::new();
    world.ok(&["trial", "start", "effort=low"]);
    let id = ids_in(&world, Arm::Treatment).next().unwrap();
    world.start_with(&[], json!({ "session_id": id }));
    for fields in [
        json!({ "session_id": "child", "parent_session_id": id, "subagent": true }),
        json!({ "session_id": "fork", "parent_session_id": id, "seeded": true }),
        json!({ "session_id": "twig", "kin_session_id": "fork", "seeded": true }),
        json!({ "session_id": "orphan", "seeded": true }),
        json!({ "session_id": "old", "source": "resume" }),
    ] {
        world.start_with(&[], fields);
    }
    let new = |id: &str| Log::new(id, world.project.to_str().unwrap(), MIDNIGHT);
    let usage = [0, 0, 1000];
    let mut top = new(&id).billing(usage).turn(&[]);
    let stuck = vec![sh("deploy", "fatal: no such cluster", 1); 12];
    let others = [
        top.subagent("child").billing(usage).turn(&[]),
        top.fork("fork").turn(&stuck),
        top.fork("twig").turn(&[]),
        top.fork("orphan").turn(&[]),
        new("old").billing(usage).turn(&[]),
    ];
    top = top.turn(&[]);
    top.add("turn/end", json!({ "reason": { "kind": "aborted" } }));
    world.fold(others.iter().chain([&top]));
    // As after a month.
    world.settle();
    std::fs::remove_dir_all(world.state.join("live")).unwrap();
    world.fold([&top.turn(&[])]);

    let result = first(world.json(&["trial"]));
    assert_eq!(
        [&result["sessions"], &result["prompts"]],
        [&json!([0, 1]), &json!([0, 5])]
    );
    assert!(near(&result["steps_per_prompt"]["treatment"], 18.0 / 5.0));
    assert!(near(&result["looped_turns"]["treatment"], 0.2), "{result}");
    assert!(near(&result["interrupted_turns"]["treatment"], 0.2));
    assert_eq!(
        [&result["verdict"], &result["untreated"]],
        [&json!("too_early"), &json!(1)]
    );
}

#[test]
fn a_held_out_session_gets_nothing_but_its_budget_and_is_learned_from() {
    let world = World::new().with_programs(&["python3"]);
    world.ok(&["config", "set", "budget_session=0.01", "effort=low"]);
    world.ok(&["trial", "start"]);
    let repair = [missing("python x.py"), sh("python3 x.py", "ok", 0)];
    let start = crate::support::world::now_ms() - HOUR_MS;
    play(&world, Arm::Control, 5, start, |log, _| log.turn(&repair));
    world.ok(&["fold"]);

    let [held_out, with_te] = Arm::BOTH.map(|arm| {
        let id = ids_in(&world, arm).nth(5).unwrap();
        world.start_with(&[], json!({ "session_id": id }))
    });
    assert_eq!(held_out.opening, json!({}));
    assert!(
        with_te.facts().contains("python3"),
        "{}",
        world.ok(&["facts"])
    );
    let stuck = vec![sh("deploy", "fatal: no such cluster", 1); 12];
    assert!(held_out.nudged_at(stuck.clone()).is_empty());
    assert!(!with_te.nudged_at(stuck).is_empty());
    for session in [held_out, with_te] {
        let reply = session.request("deepseek-flash", [0, 0, 1_000_000]);
        assert_eq!(reply["continue"], false);
    }
}

#[test]
fn sessions_with_no_price_are_named_and_withhold_the_verdict() {
    let world = World::new();
    world.ok(&["trial", "start", "subagent_model=small"]);
    play(&world, Arm::Treatment, 2, MIDNIGHT, |log, _| {
        log.asking("nobody", "small").billing([9, 9, 9]).turn(&[])
    });
    let result = first(world.json(&["trial"]));
    assert_eq!(
        [&result["verdict"], &result["left_out"]],
        [&json!("unpriced"), &json!(2)]
    );
}

#[test]
fn a_teams_exports_add_up_to_one_trial() {
    let lead = World::new();
    for user in ["one", "two"] {
        let world = World::new();
        world.ok(&["trial", "start", "shadow=on"]);
        play_both(&world, 6);
        assert_eq!(first(world.json(&["trial"]))["verdict"], "too_early");
        let export = world.ok(&["export", "--user", user]);
        assert!(export.contains(r#""trial":"shadow=on","arm":"control""#));
        for copy in ["a", "b"] {
            write(
                &lead.project.join(format!("team/{user}-{copy}.jsonl")),
                &export,
            );
        }
    }
    let result = first(lead.json(&["trial", "--from", "team", "--by", "user"]));
    assert_eq!(
        [&result["verdict"], &result["sessions"]],
        [&json!("cheaper"), &json!([12, 12])]
    );
    assert!(near(&result["cost_per_prompt"]["change"], -0.5));
    assert!(near(&result["failing_turns"]["change"], 1.0));
    assert_eq!(result["users"]["two"]["sessions"], json!([6, 6]));
    let page = lead.ok(&["report", "--from", "team", "--out", "-"]);
    assert!(page.contains("cost less with"));
}

#[test]
fn a_trial_of_one_repository_leaves_the_others_alone() {
    let world = World::new();
    write(&world.root.join("other/.git/HEAD"), "");
    let other = world.root.join("other");
    world.ok(&["trial", "start", "--repo", other.to_str().unwrap()]);
    play_both(&world, 1);
    assert_eq!(first(world.json(&["trial"]))["sessions"], json!([0, 0]));
}

#[test]
fn a_bad_command_or_task_list_says_why_and_changes_nothing() {
    let world = World::new();
    assert!(
        world
            .fails(&["trial", "stop"])
            .contains("no trial is running")
    );
    world.ok(&["trial", "start", "effort=low"]);
    let list = "[[task]]\nprompt = 'a'\ncheck = 'b'\n\n[[task]]\nprompt = 'c'\n";
    write(&world.project.join("tasks.toml"), list);
    let before = world.stored();
    for (line, cause) in [
        ("start effort=max", "has been running since"),
        ("start efort=low", "did you mean effort"),
        ("start effort=lo", "none (no reasoning)"),
        ("start effort=off", "that is none"),
        ("start compact_at=auto", "is auto already"),
        ("start microskills=envfacts+distiller", "vary the distiller"),
        ("start budget_day=9", "the same in both arms"),
        (
            "run tasks.toml --budget 1",
            "tasks.toml, line 5: this task has no check",
        ),
        ("run tasks.toml --budget .50", "an amount above 0"),
        ("run tasks.toml --budget ￥３０ --repeat ２次", "no check"),
        ("run tasks.toml --budget 1 --repeat 101", "from 1 to 100"),
        ("run nowhere.toml --budget 1", "cannot read"),
    ] {
        let words = Vec::from_iter(["trial"].into_iter().chain(line.split(' ')));
        let said = world.fails(&words);
        assert!(said.contains(cause), "{line}: {said}");
    }
    assert_eq!(world.stored(), before);
}

#[test]
fn the_example_task_list_is_valid() {
    let tasks = te::money::trial::tasks::parse(include_bytes!("../../examples/tasks.toml"));
    assert_eq!(tasks.unwrap().len(), 3);
}

/// Sessions that get to a context of this size with a failing check, and then write this much in each of 4 requests.
fn play_long(world: &World, arm: Arm, skip: usize, context: u64, output: u64) {
    for (id, number) in ids_in(world, arm).skip(skip).take(12).zip(0..) {
        world.start_with(&[], json!({ "session_id": id }));
        let log = Log::new(&id, world.project.to_str().unwrap(), MIDNIGHT);
        let early = log.billing([9_000, 0, 7_000 * number]).turn(&[check(1)]);
        let grown = early.billing([context, 0, 0]).turn(&[]);
        world.fold([&grown]);
        let late = grown.billing([0, 1, output * (10 + number % 3)]);
        world.save(&late.turn(&[check(0)]).turn(&[check(0)]));
    }
}

#[test]
fn a_trial_of_compaction_counts_long_sessions_from_the_point_on_in_exports_too() {
    let world = World::new();
    world.ok(&["trial", "start", "compact_at=100k"]);
    for arm in Arm::BOTH {
        play_long(&world, arm, 0, 99_000, 1);
    }
    let text = world.ok(&["trial"]);
    assert!(
        text.contains("compact_at=100000 never came into play"),
        "{text}"
    );
    assert!(text.contains("never got there: 24."), "{text}");

    play_long(&world, Arm::Control, 12, 100_000, 2_000);
    play_long(&world, Arm::Treatment, 12, 100_000, 1_000);
    write(&world.project.join("all.jsonl"), world.ok(&["export"]));
    for args in [&["trial"][..], &["trial", "--from", "all.jsonl"]] {
        let result = first(world.json(args));
        assert_eq!(
            json!([
                result["verdict"],
                result["sessions"],
                result["short"],
                result["prompts"]
            ]),
            json!(["cheaper", [12, 12], 24, [24, 24]])
        );
        assert!(
            near(&result["cost_per_session"]["change"], -0.5),
            "{result}"
        );
        assert!(near(&result["steps_per_prompt"]["control"], 2.0));
        assert!(near(&result["failing_turns"]["control"], 0.0));
    }
}

#[test]
fn the_point_of_auto_is_the_floor_of_the_model_in_both_arms() {
    let world = World::new();
    world.ok(&["trial", "start", "compact_at=off"]);
    for arm in Arm::BOTH {
        play_long(&world, arm, 0, 140_000, 1);
        play_long(&world, arm, 12, 600_000, 1);
    }
    let result = first(world.json(&["trial"]));
    assert_eq!(
        json!([result["sessions"], result["short"]]),
        json!([[12, 12], 24])
    );
}

#[test]
fn a_result_says_when_its_setting_never_came_into_play() {
    for (setting, reason) in [
        ("loopguard=off", "The guard never spoke."),
        ("toolprune=off", "No tool was hidden."),
        ("subagent_effort=low", "No request had"),
        ("model=deepseek-flash", "the other arm had it too"),
    ] {
        let world = World::new();
        world.ok(&["trial", "start", setting]);
        play_both(&world, 1);
        assert_eq!(first(world.json(&["trial"]))["verdict"], "never_in_play");
        assert!(world.ok(&["trial"]).contains(reason), "{setting}");

        let id = ids_in(&world, Arm::Control).nth(1).unwrap();
        let session = world.start_with(&[], json!({ "session_id": id }));
        session.nudged_at(vec![sh("deploy", "fatal: no such cluster", 1); 12]);
        let log = Log::new(&id, world.project.to_str().unwrap(), MIDNIGHT);
        let log = log.asking("deepseek-official", "deepseek-v4-pro");
        world.save(&log.billing([9, 9, 9]).turn(&[]));
        let is_in_play = ["loopguard=off", "model=deepseek-flash"].contains(&setting);
        assert_eq!(first(world.json(&["trial"]))["never_in_play"], !is_in_play);
    }
}

#[test]
fn starting_says_from_past_sessions_how_long_an_answer_takes() {
    let world = World::new();
    let start = |setting: &str| {
        let said = world.ok(&["trial", "start", setting]);
        let stopped = world.ok(&["trial", "stop"]);
        assert!(stopped.contains("has stopped") && !stopped.contains("would show"));
        said
    };
    assert!(start("effort=low").contains("cannot tell how long"));
    let now = crate::support::world::now_ms();
    for hours in (0..40).map(|number| 1 + number * 24) {
        let log = world.log_at(now - hours * HOUR_MS);
        let context = if hours % 10 == 1 { 600_000 } else { 1_000 };
        world.save(&log.billing([0, context, 1_000]).turn(&[]));
    }
    let said = start("compact_at=off");
    assert!(said.contains("about 570 sessions that grow long"), "{said}");
    assert!(
        said.contains("You had 6 with a price in the last 30 days"),
        "{said}"
    );
    assert!(said.contains("about 7 years. A list of tasks"), "{said}");
    let forecast = &world.json(&["trial", "start", "effort=low"])["forecast"];
    assert_eq!(
        [&forecast["past_sessions"], &forecast["past_days"]],
        [30, 30]
    );
    assert_eq!(forecast["days"], forecast["sessions"]);
}

#[test]
fn a_start_screen_follows_the_trial_that_runs_at_its_first_prompt() {
    let world = World::new();
    let start = |id: &str, source: &str| {
        world.start_with(&[], json!({ "session_id": id, "source": source }));
        let log = Log::new(id, world.project.to_str().unwrap(), MIDNIGHT);
        log.billing([9, 9, 9]).turn(&[])
    };
    start("early", "startup");
    world.ok(&["trial", "start"]);
    world.save(&start("early", "first_prompt"));
    start("late", "startup");
    world.ok(&["trial", "stop"]);
    world.save(&start("late", "first_prompt"));
    let export = world.ok(&["export"]);
    let has_arm = |id: &str| {
        let mut rows = export.lines().filter(|row| row.contains(id));
        rows.next().unwrap().contains(r#""arm":"#)
    };
    assert_eq!([has_arm("early"), has_arm("late")], [true, false]);
}

#[test]
fn a_trial_of_two_settings_is_in_play_where_one_of_them_took_effect() {
    let world = World::new();
    world.ok(&["trial", "start", "model=deepseek-flash", "effort=medium"]);
    for (arm, model) in Arm::BOTH
        .into_iter()
        .zip(["deepseek-v4-pro", "deepseek-flash"])
    {
        play(&world, arm, 1, MIDNIGHT, |log, _| {
            log.asking("deepseek-official", model)
                .billing([9; 3])
                .turn(&[])
        });
    }
    assert_eq!(first(world.json(&["trial"]))["never_in_play"], false);
}

#[test]
fn a_session_with_an_answer_that_had_no_usage_is_left_out() {
    let world = World::new();
    world.ok(&["trial", "start", "effort=low"]);
    let id = ids_in(&world, Arm::Treatment).next().unwrap();
    let session = world.start_with(&[], json!({ "session_id": id }));
    let sizes = json!({ "repeated": 0, "new": 40_000, "answer": 400 });
    let request = json!({ "session_id": id, "seq": 900, "time": MIDNIGHT + 60_000, "model": "deepseek-flash", "sizes": sizes });
    session.send("PreRequest", json!({ "requests": [request] }));
    let log = Log::new(&id, world.project.to_str().unwrap(), MIDNIGHT);
    world.save(&log.billing([9; 3]).turn(&[]));
    assert_eq!(first(world.json(&["trial"]))["left_out"], 1);
}
