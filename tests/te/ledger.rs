//! Every request counts once, in whatever order hooks, logs and folds tell of it.

use crate::support::world::{now_ms, write};
use crate::support::{Log, World};
use crate::usage::assert_close;
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

/// A session and its subagent, as DSH and the shim hold them.
struct Team {
    world: World,
    logs: [Log; 2],
    backups: [Log; 2],
    unreported: Vec<Value>,
    clock: i64,
    /// What the provider has billed: in all, and of that with no usage.
    tokens: u64,
    unreported_tokens: u64,
    usd_per_million: u64,
}

impl Team {
    fn new() -> Self {
        let mut world = World::new();
        // It is about noon there, so that the day does not end during the test.
        world.set("TZ", &format!("UTC{}", now_ms() / 3_600_000 % 24 - 12));
        world.ok(&["config", "set", "budget_day=900", "budget_session=900"]);
        let clock = now_ms() - 3_600_000;
        let top = world.log_at(clock).asking("gateway", "m");
        let logs = [top.clone(), top.subagent("helper").asking("gateway", "m")];
        let mut team = Self {
            world,
            backups: logs.clone(),
            logs,
            unreported: Vec::new(),
            clock,
            tokens: 0,
            unreported_tokens: 0,
            usd_per_million: 0,
        };
        team.set_price(1);
        team
    }

    fn set_price(&mut self, usd: u64) {
        let table =
            json!({ "models": { "m": { "usd": { "hit": usd, "miss": usd, "output": usd } } } });
        write(&self.world.state.join("prices.json"), table.to_string());
        self.usd_per_million = usd;
    }

    fn request(&mut self, who: usize, tokens: u64) {
        let mut log = self.logs[who].clone().billing([tokens, 0, 0]);
        log.time = self.clock;
        self.logs[who] = log.turn(&[]);
        self.clock += 40_000;
        self.unreported.extend(self.logs[who].requests().pop());
        self.tokens += tokens;
    }

    fn unlogged_call(&mut self, who: usize, tokens: u64, has_usage: bool) {
        self.clock += 1;
        let mut call = json!({
            "session_id": self.logs[who].id(), "seq": self.clock, "time": self.clock,
            "unlogged": true, "provider": "gateway", "model": "m",
        });
        if has_usage {
            call["usage"] = json!({ "inputTokens": tokens });
            self.tokens += tokens;
        } else {
            call["sizes"] = json!({ "new": 4 * tokens });
            self.unreported_tokens += tokens;
        }
        self.unreported.push(call);
    }

    fn event(&self, who: usize, name: &str) -> Vec<u8> {
        let mut event = json!({
            "hook_event_name": name, "session_id": self.logs[who].id(),
            "cwd": self.world.project, "requests": self.unreported,
        });
        if who == 1 {
            event["subagent"] = true.into();
            event["parent_session_id"] = self.logs[0].id().into();
        }
        event.to_string().into()
    }

    fn report(&mut self, who: usize, name: &str) {
        while !self.unreported.is_empty() {
            if self.world.hook_bytes(&self.event(who, name))["counted"] == true {
                self.unreported.clear();
            }
        }
    }

    fn run_and_kill(&self, command: &str, input: &[u8], after: Duration) {
        let mut te = self.world.command(&self.world.te);
        let te = te.arg(command).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut child = te.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input);
        std::thread::sleep(after);
        child.kill().unwrap();
        child.wait().unwrap();
    }

    /// Its numbers are then used again. DSH was stopped for it, so the shim had reported all.
    fn restore(&mut self, who: usize) {
        self.report(who, "Usage");
        self.logs[who] = self.backups[who].clone();
        self.save(who);
    }

    /// DSH never shows half a frame as a whole log.
    fn save(&self, who: usize) {
        let (draft, path) = (
            self.world.root.join("draft"),
            self.world.path_of(&self.logs[who]),
        );
        write(&draft, self.logs[who].frames().concat());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::rename(draft, path).unwrap();
    }

    fn act(&mut self, random: &mut fastrand::Rng) {
        let who = random.usize(..2);
        let event = ["PreRequest", "Usage", "Stop", "UserPromptSubmit"][random.usize(..4)];
        let soon = Duration::from_micros(random.u64(..20_000));
        match random.u8(..20) {
            0..=4 => self.request(who, random.u64(1..90_000)),
            5 | 6 => self.unlogged_call(who, random.u64(1..9_000), random.bool()),
            7 | 8 => self.report(who, event),
            9 => drop(self.world.hook_bytes(&self.event(who, event))),
            10 => self.run_and_kill("hook", &self.event(who, event), soon / 3),
            11 => self.run_and_kill("fold", b"", soon),
            12 => self.world.fold([]),
            13 | 14 => self.save(who),
            15 => self.backups[who] = self.logs[who].clone(),
            16 => self.restore(who),
            17 => drop(std::fs::remove_file(self.world.path_of(&self.logs[who]))),
            18 => self.set_price(random.u64(1..5)),
            _ => self.check(),
        }
    }

    /// A hook is asked first, since each command folds.
    fn check(&mut self) {
        self.report(0, "Usage");
        let [measured, estimated] = [self.tokens, self.unreported_tokens]
            .map(|tokens| (tokens * self.usd_per_million) as f64 / 1e6);
        for variable in ["TE_BUDGET_DAY", "TE_BUDGET_SESSION"] {
            let stops = [-0.5e-6, 0.5e-6].map(|margin| {
                let limit = format!("{:.7}", (measured + estimated + margin).max(1e-7));
                self.world.set(variable, &limit);
                self.world.hook_bytes(&self.event(0, "PreCall"))["continue"] == false
            });
            self.world.env.remove(variable);
            assert_eq!(stops, [measured + estimated > 0.0, false], "{variable}");
        }
        let total = &self.world.json(&["usage"])["total"];
        assert_eq!(total["input_tokens"], self.tokens);
        assert_close(total["cost_usd"].as_f64().unwrap(), measured);
        assert_close(total["unreported_cost_usd"].as_f64().unwrap(), estimated);
        let budget = &self.world.json(&["status"])["budgets"][0];
        assert_close(budget["spent"].as_f64().unwrap(), measured + estimated);
        assert_close(budget["estimated"].as_f64().unwrap(), estimated);
        let session = format!("--session={}", self.logs[0].id());
        let tab: Value = serde_json::from_str(&self.world.ok(&["panel", &session, "tab"])).unwrap();
        assert_eq!(
            [&tab["figures"][0]["usage"], &tab["figures"][1]["usage"]],
            [total; 2]
        );
    }
}

#[test]
fn every_request_counts_once_and_every_view_has_the_same_figure() {
    let seeds = std::env::var("SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let (mut team, mut random) = (Team::new(), fastrand::Rng::with_seed(seed));
        (0..70).for_each(|_| team.act(&mut random));
        team.check();
        (0..2).for_each(|who| team.save(who));
        team.check();
        team.world.settle();
        std::fs::remove_dir_all(team.world.dsh_home.join("sessions")).unwrap();
        team.check();
    }
}

#[test]
fn a_plan_bills_nothing_and_its_worth_is_shown_apart() {
    let world = World::new();
    let log = world.log().asking("opencode-go", "deepseek-v4-flash");
    world.fold([&log.billing([0, 0, 1_000_000]).turn(&[])]);
    let usage = world.json(&["usage"]);
    assert_eq!(usage["total"]["cost_usd"], 0.0);
    assert!(usage["plans"]["worth_usd"].as_f64().unwrap() >= 0.6);
    assert!(world.ok(&["usage"]).contains("1 request was on a plan"));
}

#[test]
fn a_budget_says_once_how_to_count_a_plan_and_that_command_works() {
    let world = World::new();
    world.ok(&["config", "set", "budget_day=0.5"]);
    let spend = |session: &crate::support::world::Session, seq: u64| {
        let request = json!({ "seq": seq, "provider": "opencode-go", "model": "deepseek-v4-flash", "usage": { "outputTokens": 1_000_000 } });
        session.send("PreRequest", json!({ "requests": [request] }))
    };
    let told = spend(&world.start(), 1)["systemMessage"].to_string();
    assert!(spend(&world.start(), 1)["systemMessage"].is_null());
    let command = told.split('`').nth(1).unwrap();
    world.ok(&Vec::from_iter(command.split(' ').skip(1)));
    assert_eq!(spend(&world.start(), 1)["continue"], false);
}

#[test]
fn answers_with_no_usage_are_marked_as_an_estimate_in_every_row() {
    let world = World::new();
    world.history(1, &[crate::support::sh("cat big", &"x".repeat(400_000), 0)]);
    let shown = world.ok(&["usage"]);
    assert!(
        shown.starts_with("An estimated $0.0") && !shown.contains("$0.00 "),
        "{shown}"
    );
    assert_eq!(world.total("cost_usd"), 0.0);
}

#[test]
fn a_budget_typed_as_a_bare_number_keeps_its_worth() {
    let mut world = World::new();
    let limit = |world: &World| world.json(&["status"])["budgets"][0]["unit"].clone();
    write(&world.state.join("config.json"), r#"{"budget_day": 5}"#);
    world.set("TE_CURRENCY", "cny");
    assert_eq!(limit(&world), "usd");
    write(
        &world.state.join("config.json"),
        r#"{"budget_day": 5, "currency": "cny"}"#,
    );
    assert_eq!(limit(&world), "usd");
    write(
        &world.state.join("config.json"),
        r#"{"budget_day": 30, "currency": "cny"}"#,
    );
    assert_eq!(limit(&world), "cny");
    write(&world.state.join("config.json"), "{}");
    world.fold([]);
    write(&world.state.join("config.json"), r#"{"budget_day": 30}"#);
    assert_eq!(limit(&world), "usd");
}

#[test]
fn a_search_still_counts_when_the_totals_are_rebuilt() {
    let world = World::new();
    world.ok(&["config", "set", "budget_day=5"]);
    let mut log = world.log_at(now_ms()).billing([1, 0, 0]).turn(&[]);
    log.add(
        "web/deepseek-search-llm-request",
        json!({ "body": { "model": "deepseek-flash" } }),
    );
    world.fold([&log]);
    let estimated = || {
        world.json(&["status"])["budgets"][0]["estimated"]
            .as_f64()
            .unwrap()
    };
    let before = estimated();
    std::fs::remove_file(world.state.join("recent.json")).unwrap();
    assert!(before > 0.0 && estimated() == before);
}
