//! The plan, taking it and undoing it, and what `te` says it has saved.

use crate::support::world::{feed, now_ms, text, write};
use crate::support::{Log, World, missing, read, sh};
use crate::usage::{assert_close, at};
use serde_json::{Value, json};

const NOON: &str = "2026-11-03T12:00";
const PEAK: &str = "2026-11-03T02:00";
const PRO: &str = "deepseek-v4-pro";
const FLASH: &str = "deepseek-flash";

fn ask_for(log: &mut Log, model: &str, effort: &str) {
    log.model = model.into();
    let config = json!({ "provider": log.provider, "model": model, "reasoningEffort": effort });
    log.add("request/header", json!({ "header": { "config": config } }));
}

/// Misses, hits, output, and the reasoning among it.
fn answer(log: &mut Log, [miss, hit, output, reasoning]: [u64; 4]) {
    let source = json!({ "provider": log.provider, "model": log.model });
    let usage = json!({ "inputTokens": miss, "cacheReadTokens": hit, "outputTokens": output, "reasoningTokens": reasoning });
    let message = json!({ "content": [], "source": source });
    log.add(
        "assistant/message",
        json!({ "message": message, "usage": usage }),
    );
}

fn prompt(log: &mut Log, source: Value) {
    log.turns += 1;
    log.add("user/message", json!({ "source": source, "content": [] }));
}

fn typed() -> Value {
    json!({ "kind": "user", "rpcId": "r" })
}

/// One typed turn with a million tokens of output, of which 800,000 are reasoning.
fn thinking(mut log: Log, model: &str, effort: &str) -> Log {
    prompt(&mut log, typed());
    ask_for(&mut log, model, effort);
    answer(&mut log, [0, 0, 1_000_000, 800_000]);
    log.close_turn();
    log
}

fn heavy_user() -> World {
    let world = World::new();
    world.fold([&thinking(world.log_at(at(NOON)), PRO, "max")]);
    world
}

/// Its context grows to 700k tokens.
fn long(mut log: Log) -> Log {
    for turn in 0..3 {
        log.open_turn("user", "Go on.");
        for step in 0..100 {
            let number = 100 * turn + step;
            log.usage = [2300, 8000 + 2300 * number as u64, 300];
            log.step(step + 1, &[read(&format!("f{number}"), "text")]);
        }
        log.close_turn();
    }
    log
}

fn steps(world: &World) -> Vec<(String, f64)> {
    let plan = world.json(&["save"]);
    let step = |step: &Value| {
        let name = step["settings"][0].as_str().or(step["topic"].as_str());
        (
            name.unwrap().to_owned(),
            step["saving_usd"].as_f64().unwrap(),
        )
    };
    plan["steps"].as_array().unwrap().iter().map(step).collect()
}

#[track_caller]
fn assert_steps(world: &World, expected: &[(&str, f64)]) {
    let rounded = |(name, saving): (String, f64)| (name, (saving * 1e4).round() / 1e4);
    let found = Vec::from_iter(steps(world).into_iter().map(rounded));
    let expected = expected
        .iter()
        .map(|(name, saving)| rounded((name.to_string(), *saving)));
    assert_eq!(found, Vec::from_iter(expected));
}

fn setting(world: &World, key: &str) -> Value {
    world.json(&["config", "show"])["settings"][key]["value"].clone()
}

#[test]
fn each_saving_is_on_top_of_those_above_it() {
    let world = heavy_user();
    let spared = 0.8 * (1.0 - 1.0 / 1.6);
    let expected = [
        ("effort=high", spared * 1.98),
        ("model=deepseek-flash", (1.0 - spared) * (1.98 - 0.6)),
    ];
    assert_steps(&world, &expected);
    assert_eq!(world.json(&["save"])["steps"][0]["assumption"], "published");
    world.ok(&["save", "2", "--yes"]);
    assert_steps(&world, &[("effort=high", spared * 0.6)]);
    world.ok(&["save", "all", "--yes"]);
    assert_steps(&world, &[]);
}

#[test]
fn why_leads_with_the_same_plan() {
    let world = heavy_user();
    let first_line = |command: &str| world.ok(&[command]).lines().next().unwrap().to_owned();
    assert!(
        first_line("save")
            .starts_with("2 steps would take an estimated $1.56, or 79%, off the $1.98 spent")
    );
    assert_eq!(first_line("why"), first_line("save"));
    assert_eq!(
        world.json(&["why"])["plan"]["steps"],
        world.json(&["save"])["steps"]
    );
}

#[test]
fn only_unattended_turns_that_began_at_peak_would_wait() {
    let kind = |kind: &str| json!({ "kind": kind });
    let table = [
        (PEAK, vec![typed()], 0),
        (PEAK, vec![kind("user")], 1),
        (PEAK, vec![kind("user"), kind("user")], 0),
        (
            PEAK,
            vec![typed(), kind("goal"), kind("schedule"), typed()],
            2,
        ),
        ("2026-11-03T00:50", vec![kind("schedule")], 0),
    ];
    for (time, prompts, waiting) in table {
        let world = World::new();
        let mut log = world.log_at(at(time));
        for source in prompts {
            prompt(&mut log, source);
            log.time += 15 * 60_000;
            answer(&mut log, [0, 0, 1_000_000, 0]);
        }
        world.fold([&log]);
        let expected = [("offpeak=wait", 0.6 * waiting as f64)];
        assert_steps(&world, &expected[..waiting.min(1)]);
        world.ok(&["config", "set", "--global", "offpeak=wait"]);
        assert_steps(&world, &[]);
    }
}

#[test]
fn a_step_leaves_out_what_was_picked_or_is_set_in_a_repository() {
    let world = World::new();
    let begun = thinking(world.log_at(at(NOON)), FLASH, "low");
    let mut chosen = begun.subagent("helper").asking("deepseek-official", PRO);
    answer(&mut chosen, [0, 0, 1_000_000, 0]);
    world.fold([&thinking(begun, PRO, "max"), &chosen]);
    assert_steps(&world, &[]);

    let world = heavy_user();
    world.ok(&["config", "set", "model=deepseek-v4-pro", "effort=max"]);
    assert_steps(&world, &[]);
}

#[test]
fn subagents_are_counted_once() {
    let world = World::new();
    let top = thinking(world.log_at(at(NOON)), PRO, "low");
    world.fold([&top, &thinking(top.subagent("helper"), PRO, "low")]);
    let expected = [
        ("subagent_model=deepseek-flash", 1.38),
        ("model=deepseek-flash", 1.38),
    ];
    assert_steps(&world, &expected);
}

#[test]
fn an_effort_goes_by_the_users_own_sessions_where_they_show_it() {
    let world = World::new();
    let session = |number: i64| {
        let mut log = world.log_at(at(NOON) + number * 1000);
        let (effort, reasoning) = [("max", 100_000), ("high", 90_000)][number as usize % 2];
        prompt(&mut log, typed());
        ask_for(&mut log, FLASH, effort);
        answer(&mut log, [0, 0, reasoning, reasoning]);
        log
    };
    world.fold(&Vec::from_iter((0..20).map(session)));
    assert_steps(&world, &[("effort=high", 0.06)]);
    assert_eq!(
        world.json(&["save"])["steps"][0]["assumption"],
        "own_sessions"
    );
}

#[test]
fn a_subscription_goes_by_worth_and_is_never_called_a_bill() {
    let world = World::new();
    let log = || world.log_at(at(NOON)).asking("opencode-go", PRO);
    world.fold([&thinking(log(), PRO, "low")]);
    assert_steps(&world, &[("model=deepseek-flash", 1.38)]);
    assert!(
        world
            .ok(&["save"])
            .contains("off work worth $1.98 at the makers' prices")
    );
    world.fold([&long(log())]);
    for said in [world.ok(&["replay"]), world.ok(&["install"])] {
        assert!(
            said.contains("% of work worth $") && !said.contains("of the bill"),
            "{said}"
        );
    }
}

#[test]
fn compaction_is_a_step_until_te_would_do_it() {
    let world = World::new();
    world.fold([&long(world.log_at(at(NOON)))]);
    let possible =
        world.json(&["why"])["compactions"]["if_auto"]["estimated_saving"]["usd"].clone();
    let step = [("compact_at=auto", possible.as_f64().unwrap())];
    assert_steps(&world, &step);
    assert!(
        world
            .ok(&["save", "all", "--yes"])
            .contains("until you run `te install`")
    );
    world.ok(&["install"]);
    assert_steps(&world, &[]);
    assert_close(
        world.json(&["save"])["already_usd"].as_f64().unwrap(),
        step[0].1,
    );
    assert!(world.ok(&["why"]).contains("ran without te's compaction"));
    for obstacle in ["compact_at=off", "compact_at=900k", "shadow=on"] {
        world.ok(&["config", "set", "--global", obstacle]);
        assert_steps(&world, &step);
        world.ok(&["save", "compaction", "--yes"]);
        assert_steps(&world, &[]);
    }
    world.ok(&["save", "undo"]);
    assert_eq!(
        [setting(&world, "compact_at"), setting(&world, "shadow")],
        ["900000", "on"]
    );
    world.ok(&["config", "unset", "--global", "shadow"]);
    world.ok(&["config", "set", "--global", "compact_at=83k"]);
    assert_steps(&world, &[]);
}

#[test]
fn the_part_that_keeps_losing_the_cache_is_named() {
    fn tool(log: &mut Log, number: u64) {
        let tools = [
            json!({ "name": "bash" }),
            json!({ "name": "clock", "description": number }),
        ];
        log.add("request/header", json!({ "header": { "tools": tools } }));
    }
    fn section(log: &mut Log, number: u64) {
        let sections = [
            json!({ "name": "persona", "contentIndex": 0 }),
            json!({ "name": "clock", "contentIndex": 1 }),
        ];
        let content = [
            json!({ "text": "Be good." }),
            json!({ "text": number.to_string() }),
        ];
        let message =
            json!({ "content": content, "source": { "sections": sections, "reset": true } });
        log.add("system/message", json!({ "message": message }));
    }
    let table = [
        (
            tool as fn(&mut Log, u64),
            FLASH,
            "the tool `clock` keeps changing",
        ),
        (
            section,
            FLASH,
            "the section `clock` of the system prompt keeps changing",
        ),
        (tool, "house-7b", "the tool `clock` keeps changing"),
    ];
    for (change, model, expected) in table {
        let world = World::new();
        let mut log = world.log_at(at(NOON)).asking("deepseek-official", model);
        for number in 0..11 {
            change(&mut log, number);
            answer(&mut log, [100_000, 0, 0, 0]);
        }
        world.fold([&log]);
        assert_eq!(world.ok(&["why"]).matches(expected).count(), 1);
        if model == FLASH {
            assert_steps(&world, &[("changing_prefix", 0.15 - 0.003)]);
            assert!(world.fails(&["save", "1", "--yes"]).contains("cannot take"));
        }
    }
}

#[test]
fn a_failed_call_is_not_blamed_for_a_lost_cache() {
    let world = World::new();
    let session = |number: i64| {
        let log = world.log_at(at(NOON) + number * 1000);
        let log = log.billing([0, 100_000, 10_000]).turn(&[missing("rg x")]);
        log.asking("deepseek-official", PRO)
            .billing([100_000, 0, 0])
            .turn(&[])
    };
    world.fold(&Vec::from_iter((0..4).map(session)));
    let two_requests = 2.0 * (0.0003 + 0.006);
    assert_steps(&world, &[("recurring_failures", 4.0 * two_requests / 3.0)]);
}

#[test]
fn undo_puts_back_what_was_there_and_leaves_what_was_changed_since() {
    let world = heavy_user();
    let file = world.state.join("config.json");
    let own = "{\n  \"format\": 1,\n  // mine\n  \"Effort\": \"MAX\"\n}\n";
    world.ok(&["install"]);
    write(&file, own);
    world.ok(&["save", "all", "--yes"]);
    assert_eq!(
        [setting(&world, "effort"), setting(&world, "model")],
        ["high", FLASH]
    );
    assert!(
        world
            .ok(&["status"])
            .contains("model=deepseek-flash, effort=high")
    );
    world.ok(&["save", "undo"]);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), own);

    world.ok(&["save", "１，２", "--yes"]);
    world.ok(&["save", "undo", "model"]);
    assert_eq!(
        [setting(&world, "effort"), setting(&world, "model")],
        ["high", "off"]
    );
    world.ok(&["config", "set", "--global", "effort=low"]);
    assert!(
        world
            .ok(&["save", "undo"])
            .contains("You have changed effort since")
    );
    assert_eq!(setting(&world, "effort"), "low");
    assert!(world.ok(&["save", "undo"]).contains("nothing to put back"));
}

#[test]
fn nothing_is_taken_without_consent_or_on_a_wrong_word() {
    let world = heavy_user();
    for line in [
        "save all",
        "save 1 3 --yes",
        "save 0 --yes",
        "save undo model",
        "save --repo . all --yes",
    ] {
        world.fails(&Vec::from_iter(line.split(' ')));
    }
    assert!(!world.state.join("config.json").exists());
    let agreed = feed(world.command(&world.te).args(["save", "1"]), b"y\n");
    assert!(text(&agreed.stderr).contains("Set effort=high for"));
    assert_eq!(setting(&world, "effort"), "high");
}

#[test]
fn afterwards_it_sets_the_sessions_since_beside_those_before() {
    let world = World::new();
    world.fold([&thinking(world.log_at(now_ms() - 3_600_000), PRO, "max")]);
    world.ok(&["save", "all", "--yes"]);
    assert!(world.ok(&["save"]).contains("No session has begun since"));
    let failing = [sh(
        "cargo test",
        "test result: FAILED. 0 passed; 1 failed",
        101,
    )];
    world.fold([&world.log_at(now_ms()).billing([0, 0, 1000]).turn(&failing)]);
    let taken = &world.json(&["save"])["taken"];
    let cost = |side: &str| taken[side]["cost_per_prompt_usd"].as_f64().unwrap();
    assert_close(cost("before") + cost("since"), world.total("cost_usd"));
    assert!(cost("since") < 0.01);
    let said = world.ok(&["save"]);
    assert!(
        said.contains("failing check: 0 of 1 in the 30 days before, 1 of 1 since"),
        "{said}"
    );
    assert!(said.contains("This is no trial"));
}

#[test]
fn what_te_has_saved_is_one_figure_out_of_what_was_spent_since() {
    let world = heavy_user();
    let log = world.log_at(at(NOON) + 24 * 3_600_000);
    let log = log
        .billing([400_000, 0, 100])
        .turn(&[])
        .billing([0, 400_000, 2000]);
    let mut log = log
        .compacted_by_te()
        .billing([30_000, 0, 100])
        .turn(&[])
        .billing([0, 30_000, 100]);
    for _ in 0..200 {
        log = log.turn(&[]);
    }
    world.fold([&log]);
    let saved = &world.json(&["status"])["saved_by_te"];
    assert_close(
        saved["spent"]["usd"].as_f64().unwrap(),
        world.total("cost_usd") - 1.98,
    );
    let sentence = |command: &[&str]| {
        let said = world.ok(command);
        let (_, rest) = said
            .split_once("Since 2026-11-04 te has saved")
            .expect(&said);
        rest.split_once("same steps.").unwrap().0.to_owned()
    };
    for command in ["save", "why", "status", "install"] {
        assert_eq!(sentence(&[command]), sentence(&[]), "{command}");
    }
}

#[test]
fn bare_te_names_the_one_next_thing() {
    let world = heavy_user();
    for (next, command) in [
        ("`te install`", "install"),
        ("`te save`", "save all --yes"),
        ("budget_day=5", "config set budget_day=5"),
        ("Nothing needs doing", "why"),
    ] {
        assert!(world.ok(&[]).contains(next), "{next}");
        world.ok(&Vec::from_iter(command.split(' ')));
    }
}

#[test]
fn after_uninstall_no_budget_is_said_to_hold() {
    let world = World::new();
    world.ok(&["install"]);
    world.ok(&["config", "set", "budget_month=5"]);
    assert!(!world.ok(&["status"]).contains("not enforced"));
    assert!(
        world
            .ok(&["uninstall"])
            .contains("Your budgets no longer hold.")
    );
    assert!(world.ok(&["status"]).contains("not enforced"));
    assert_eq!(world.json(&["status"])["budgets_are_enforced"], false);
}

#[test]
fn replay_counts_a_subagent_whose_parent_is_gone() {
    let world = World::new();
    let orphan = world.log_at(at(NOON)).subagent("orphan");
    world.fold([&long(world.log_at(at(NOON))), &thinking(orphan, PRO, "low")]);
    let whole = format!("of the ${:.2} spent", world.total("cost_usd"));
    assert!(world.ok(&["replay"]).contains(&whole));
}

#[test]
fn replay_speaks_of_the_settings_that_hold() {
    let world = World::new();
    world.fold([&long(world.log_at(at(NOON)).asking("gateway", "house-7b"))]);
    assert!(world.ok(&["replay"]).contains("because it has no price"));
    world.ok(&["config", "set", "--global", "compact_at=83k", "shadow=on"]);
    let said = world.ok(&["replay"]);
    assert!(
        said.contains("compact_at=83k would have compacted 1 of 1 session."),
        "{said}"
    );
    assert!(
        said.contains("in shadow now") && !said.contains("no price"),
        "{said}"
    );
}

fn random_session(mut log: Log, random: &mut fastrand::Rng) -> Log {
    let mut context = 5000;
    let growth = random.u64(100..20_000);
    let drop_rate = random.choice([0.0, 0.1, 0.9]).unwrap();
    for turn in 0..random.usize(1..4) {
        let sources = [
            typed(),
            json!({ "kind": "user" }),
            json!({ "kind": "goal" }),
        ];
        prompt(&mut log, random.choice(sources).unwrap());
        if turn == 0 || random.u8(..5) == 0 {
            let model = random.choice([PRO, PRO, FLASH]).unwrap();
            ask_for(
                &mut log,
                model,
                random.choice(["max", "max", "high", "low"]).unwrap(),
            );
        }
        for _ in 0..random.usize(1..40) {
            let hit = if random.f64() < drop_rate { 0 } else { context };
            let output = random.u64(1..5000);
            context += growth;
            log.time += random.i64(..).rem_euclid(120_000);
            answer(
                &mut log,
                [context - hit, hit, output, random.u64(0..=output)],
            );
        }
        log.close_turn();
    }
    log
}

#[test]
fn a_plans_steps_add_up_to_less_than_the_bill() {
    let mut topics = std::collections::BTreeSet::new();
    for seed in 0..24 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let world = World::new();
        let mut logs = Vec::new();
        for number in 0..random.usize(1..5) {
            let top = world.log_at(at(PEAK) + random.i64(0..10) * 3_600_000);
            if random.bool() {
                logs.push(random_session(
                    top.subagent(&format!("helper-{number}")),
                    random,
                ));
            }
            logs.push(random_session(top, random));
        }
        world.fold(&logs);
        let settings = [
            "effort=max",
            "effort=low",
            "model=deepseek-v4-pro",
            "offpeak=wait",
            "shadow=on",
        ];
        world.ok(&[
            "config",
            "set",
            "--global",
            random.choice(settings).unwrap(),
        ]);
        let plan = world.json(&["save"]);
        let figure = |plan: &Value, name: &str| plan[name].as_f64().unwrap();
        let found = steps(&world);
        assert!(found.iter().all(|(_, saving)| *saving > 0.0), "seed {seed}");
        assert_close(
            found.iter().map(|(_, saving)| saving).sum(),
            figure(&plan, "saving_usd"),
        );
        assert_close(figure(&plan, "cost_usd"), world.total("cost_usd"));
        let promised = figure(&plan, "saving_usd") + figure(&plan, "already_usd");
        assert!(promised < figure(&plan, "cost_usd"), "seed {seed}");
        topics.extend(found.into_iter().map(|(name, _)| name));
    }
    assert!(topics.len() >= 6, "{topics:?}");
}

#[test]
fn a_repositorys_own_setting_is_named_with_the_way_to_lift_it() {
    let world = heavy_user();
    world.ok(&["config", "set", &format!("model={PRO}")]);
    for command in ["save", "why"] {
        let text = world.ok(&[command]);
        assert!(text.contains(&format!("model={PRO}")), "{text}");
        assert!(text.contains("unset model"), "{text}");
    }
}

#[test]
fn a_step_that_would_make_a_trials_arms_alike_is_refused() {
    let world = heavy_user();
    world.ok(&["trial", "start", &format!("model={FLASH}")]);
    let before = setting(&world, "model");
    assert!(
        world
            .fails(&["save", "all", "--yes"])
            .contains("trial stop")
    );
    assert_eq!(setting(&world, "model"), before);
    world.ok(&["save", "effort", "--yes"]);
    world.ok(&["trial", "stop"]);
    world.ok(&["trial", "start", "effort=off"]);
    assert!(world.fails(&["save", "undo"]).contains("trial stop"));
    assert_eq!(setting(&world, "effort"), "high");
}

fn on(provider: &str, world: &World, model: &str, effort: &str) -> Log {
    let mut log = world.log_at(at(NOON));
    log.provider = provider.into();
    thinking(log, model, effort)
}

#[test]
fn a_step_goes_one_notch_down_from_what_costs_most_and_never_up() {
    let world = World::new();
    let models = ["claude-opus-4-5", "claude-opus-4-5", "claude-sonnet-4-5"];
    world.fold(&models.map(|model| on("anthropic", &world, model, "max")));
    let names = || Vec::from_iter(steps(&world).into_iter().map(|step| step.0));
    assert_eq!(names(), ["effort=high", "model=claude-sonnet-4-5"]);
    assert!(!world.ok(&["save"]).contains("DeepSeek's own figures"));
    world.ok(&["config", "set", "--global", "effort=medium"]);
    assert_eq!(names(), ["model=claude-sonnet-4-5"]);
}

#[test]
fn beside_a_subscription_the_plan_says_what_comes_off_the_bill() {
    let world = heavy_user();
    world.fold([&on("opencode-go", &world, PRO, "max")]);
    world.ok(&["config", "set", "--global", &format!("model={PRO}")]);
    let said = world.ok(&["save"]);
    assert!(
        said.contains("would come off the $1.98 that you were billed"),
        "{said}"
    );
}

#[test]
fn compaction_that_is_off_in_one_repository_is_a_step_by_hand() {
    let world = World::new();
    world.fold([&long(world.log_at(at(NOON)))]);
    let saving = steps(&world)[0].1;
    world.ok(&["install"]);
    world.ok(&["config", "set", "compact_at=off"]);
    assert_steps(&world, &[("repository_compaction", saving)]);
    let in_chat = world.ok(&["slash", "--session=s", "--", "save"]);
    assert!(in_chat.contains("1 step that is done by hand") && !in_chat.contains("No step"));
    let in_tab = world.ok(&["panel", "--session", &world.start().id, "plan"]);
    assert!(
        in_tab.contains("/te config --repo") && !in_tab.contains("unset"),
        "{in_tab}"
    );
    let plan = world.json(&["save"]);
    let command = plan["steps"][0]["command"].as_str().unwrap();
    world.ok(&Vec::from_iter(command.split(' ').skip(1)));
    assert_steps(&world, &[]);
}

#[test]
fn resuming_an_old_session_does_not_move_the_day_of_installing() {
    let world = World::new();
    let old = world.log_at(at(NOON)).billing([1000, 0, 10]).turn(&[]);
    world.fold([&old]);
    world.ok(&["install"]);
    let since = || world.json(&["status"])["saved_by_te"]["since_ms"].clone();
    let installed = since();
    let mut session = world.start();
    session.id = old.id().to_owned();
    let title = json!({ "seq": now_ms(), "time": now_ms(), "unlogged": true, "model": FLASH, "usage": { "inputTokens": 9 } });
    session.send("Usage", json!({ "requests": [title] }));
    assert_eq!(world.total("requests"), 2.0);
    assert_eq!(since(), installed);
}

#[test]
fn status_says_that_unattended_runs_wait() {
    let world = heavy_user();
    world.ok(&["install"]);
    assert!(!world.ok(&["status"]).contains("Peak hours"));
    world.ok(&["config", "set", "offpeak=wait"]);
    assert!(world.ok(&["status"]).contains("unattended runs wait"));
}
