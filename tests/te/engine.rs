//! Hooks and replay drive one engine, so they must agree on any session.

use crate::support::world::{Session, context_in};
use crate::support::{Log, Use, World, edit, missing, read, sh, tool};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use te::session::Feature;

const RARE_TOOLS: [&str; 4] = [
    "workflow",
    "mcp__wiki__find",
    "mcp__wiki__list",
    "mcp__wiki__open",
];
const PROMPTS: [&str; 3] = [
    "Go on.",
    "Fix the test.",
    "Look it up with mcp__wiki__find.",
];

/// What a session was told and made to do, in the terms that both sides have.
#[derive(Debug, Default, PartialEq)]
struct Effects {
    facts: Vec<Vec<String>>,
    hidden: Vec<String>,
    restored: Vec<String>,
    hints: Vec<(u64, String)>,
    nudges: Vec<u64>,
    notices: Vec<u64>,
    compactions: Vec<u64>,
}

fn list<T: serde::de::DeserializeOwned + Default>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap_or_default()
}

fn fact_lines(reply: &Value) -> Vec<String> {
    let told = context_in(reply);
    let lines = told.lines().filter_map(|line| line.strip_prefix("- "));
    lines.map(String::from).collect()
}

/// One session, played to the hooks and written to a log at the same time.
struct Played<'a> {
    live: Session<'a>,
    log: Log,
    effects: Effects,
    last_request: Value,
    has_recall: bool,
    calls: u64,
    requests: u64,
    context: u64,
    /// What each request adds to the context.
    growth: u64,
    /// The host makes the compactions that it is asked for.
    obeys: bool,
}

impl<'a> Played<'a> {
    fn start(world: &'a World, log: Log) -> Self {
        let header = &log.header;
        let fields = json!({
            "session_id": log.id(), "parent_session_id": header["parentSession"], "seeded": header["isSeeded"],
            "subagent": header["origin"] == "subagent", "features": Feature::ALL,
        });
        let live = world.start_with(&RARE_TOOLS, fields);
        let effects = Effects {
            facts: vec![fact_lines(&live.opening)],
            hidden: live.hidden(),
            ..Effects::default()
        };
        Self {
            live,
            log,
            effects,
            last_request: Value::Null,
            has_recall: false,
            calls: 0,
            requests: 0,
            context: 5000,
            growth: 2500,
            obeys: true,
        }
    }

    fn send(&mut self, event: &str, mut fields: Value) -> Value {
        fields["features"] = json!(Feature::ALL);
        fields["parent_session_id"] = self.log.header["parentSession"].clone();
        fields["subagent"] = (self.log.header["origin"] == "subagent").into();
        let reply = self.live.send(event, fields);
        self.effects
            .restored
            .extend(list::<Vec<String>>(&reply["showTools"]));
        self.has_recall |= reply["recall"].is_string();
        reply
    }

    fn turn(&mut self, source: &str, prompt: &str, uses: &[Use]) {
        self.log.open_turn(source, prompt);
        self.send(
            "UserPromptSubmit",
            json!({ "prompt": prompt, "source_kind": source }),
        );
        let mut steps: Vec<&[Use]> = uses.chunk_by(|_, next| next.parallel).collect();
        steps.push(&[]);
        for (uses, step) in steps.into_iter().zip(1..) {
            self.request(step, uses);
            uses.iter().for_each(|used| self.call(step, used));
        }
        self.log.close_turn();
        self.send("Stop", json!({ "last_request": self.last_request }));
    }

    fn request(&mut self, step: usize, uses: &[Use]) {
        let fields = json!({ "turn": self.log.turns, "step": step, "last_request": self.last_request, "has_recall": self.has_recall });
        let reply = self.send("PreRequest", fields);
        if reply["compact"] == true {
            self.effects.compactions.push(self.requests);
            self.answer_compaction(reply["keepSteps"].as_u64().unwrap());
        }
        self.log.usage = [self.growth, self.context, 50];
        self.last_request = self.next_request(1);
        self.log.step(step, uses);
        self.context += self.growth;
        self.requests += 1;
    }

    /// As the shim reports the request whose record comes after so many others.
    fn next_request(&self, after: usize) -> Value {
        let log = &self.log;
        json!({
            "seq": log.records.len() + after, "time": log.time + (after as i64 + 1) * log.tick_ms,
            "provider": log.provider, "model": log.model, "usage": log.usage_json(),
        })
    }

    fn answer_compaction(&mut self, kept_steps: u64) {
        if !self.obeys {
            return self.log.add("compaction/end", json!({ "error": "no" }));
        }
        let kept = kept_steps * self.growth;
        self.log.usage = [500, self.context.saturating_sub(kept), 3000];
        let summary = self.next_request(0);
        self.log = self.log.clone().compacted_by_te();
        self.context = 8000 + kept;
        let fields = json!({ "source": "compact", "last_request": summary });
        let reply = self.send("SessionStart", fields);
        self.effects.facts.push(fact_lines(&reply));
    }

    fn call(&mut self, step: usize, used: &Use) {
        let mut fields = self.live.result_event(used);
        fields["turn"] = self.log.turns.into();
        fields["step"] = step.into();
        let reply = self.send("PostToolUse", fields);
        match reply["hookSpecificOutput"]["topic"].as_str() {
            Some("hint") => self.effects.hints.push((self.calls, context_in(&reply))),
            Some("nudge") => self.effects.nudges.push(self.calls),
            _ => {}
        }
        if reply["systemMessage"]
            .to_string()
            .contains("still looks stuck")
        {
            self.effects.notices.push(self.calls);
        }
        self.calls += 1;
    }

    fn compact(&mut self) {
        self.log = self.log.clone().compacted();
        self.last_request = Value::Null;
        self.context = 6000;
        let reply = self.send(
            "SessionStart",
            json!({ "source": "compact", "unasked": true }),
        );
        self.effects.facts.push(fact_lines(&reply));
    }

    fn resume(&mut self) {
        self.log
            .add("session/end-seed", json!({ "inherited": false }));
        self.last_request = Value::Null;
        self.send("SessionStart", json!({ "source": "resume" }));
    }
}

fn random_uses(random: &mut fastrand::Rng) -> Vec<Use> {
    let failing = |attempt: usize| sh(&format!("./deploy {attempt}"), "fatal: no such cluster", 1);
    let mut uses = Vec::new();
    for _ in 0..random.usize(..4) {
        match random.u8(..6) {
            0 => uses.extend((0..random.usize(2..11)).map(failing)),
            1 => uses.push(missing("pip3 list")),
            2 => uses.extend([
                edit("a.py", random.usize(..3)),
                sh("pytest", "1 failed in 1s", 1),
            ]),
            3 => uses.extend([read("a.py", "text"), read("b.py", "more").parallel()]),
            4 => uses.push(tool("grep", json!({ "pattern": random.u8(..3) }), "a.py:1")),
            _ => uses.push(sh("cargo test", "test result: ok. 1 passed", 0)),
        }
    }
    uses
}

fn play_family<'a>(world: &'a World, random: &mut fastrand::Rng) -> Vec<Played<'a>> {
    let mut family = vec![Played::start(world, world.log().offering(&RARE_TOOLS))];
    let mut now = family[0].log.time;
    family[0].turn("user", PROMPTS[0], &random_uses(random));
    for number in 0..9 {
        now += 60_000;
        let at = random.usize(..family.len());
        let one = &mut family[at];
        one.log.time = now;
        let is_subagent = one.log.header["origin"] == "subagent";
        let (mut source, mut next) = ("user", at);
        match random.u8(..7) {
            0 => one.compact(),
            1 => one.resume(),
            2 if !is_subagent => source = "goal",
            kind @ (3 | 4) if !is_subagent => {
                let id = format!("child-{number}");
                let log = if kind == 3 {
                    one.log.fork(&id)
                } else {
                    one.log.subagent(&id)
                };
                next = family.len();
                family.push(Played::start(world, log));
            }
            _ => {}
        }
        family[next].obeys = random.u8(..4) > 0;
        family[next].turn(
            source,
            PROMPTS[random.usize(..PROMPTS.len())],
            &random_uses(random),
        );
    }
    // Replay learns from a session once it has ended, and these hooks have learned from none of them.
    for one in &mut family {
        one.log.time = now + 60_000;
        one.turn("user", PROMPTS[0], &[]);
    }
    family
}

fn gather(replayed: &Value, all: &mut BTreeMap<String, Effects>) {
    let calls = |kind: &str| list::<Vec<Value>>(&replayed[kind]).into_iter();
    let call_of = |found: &Value| found["call"].as_u64().unwrap();
    let effects = Effects {
        facts: [
            vec![list(&replayed["facts"])],
            list(&replayed["facts_again"]),
        ]
        .concat(),
        hidden: list(&replayed["hidden_tools"]),
        restored: list(&replayed["restored_tools"]),
        hints: calls("hints")
            .map(|hint| (call_of(&hint), list(&hint["text"])))
            .collect(),
        nudges: calls("nudges").map(|found| call_of(&found)).collect(),
        notices: calls("notices").map(|found| call_of(&found)).collect(),
        compactions: list(&replayed["compaction_requests"]),
    };
    all.insert(list(&replayed["session_id"]), effects);
    calls("subagents").for_each(|subagent| gather(&subagent, all));
}

#[test]
fn hooks_and_replay_give_the_same_effects() {
    let mut seen = [0; 6];
    for seed in 0..6 {
        let world = World::new().with_programs(&["pip"]);
        world.ok(&["config", "set", "compact_at=30k"]);
        world.history_offering(&RARE_TOOLS, 3, &[missing("rg x")]);
        world.history_offering(
            &RARE_TOOLS,
            2,
            &[
                missing("rg x"),
                missing("pip3 list"),
                sh("pip list", "rich", 0),
            ],
        );
        let family = play_family(&world, &mut fastrand::Rng::with_seed(seed));
        family.iter().for_each(|one| world.save(&one.log));
        let mut replayed = BTreeMap::new();
        for line in world.ok(&["replay", "--json"]).lines() {
            gather(&serde_json::from_str(line).unwrap(), &mut replayed);
        }
        for Played { log, effects, .. } in &family {
            assert_eq!(effects, &replayed[log.id()], "seed {seed}, {}", log.id());
            let counts = [
                effects.facts.len() - 1,
                effects.restored.len(),
                effects.hints.len(),
                effects.nudges.len(),
                effects.notices.len(),
                effects.compactions.len(),
            ];
            seen.iter_mut()
                .zip(counts)
                .for_each(|(sum, count)| *sum += count);
        }
        assert_eq!(world.errors(), "");
    }
    assert!(!seen.contains(&0), "some effect never came: {seen:?}");
}

/// A long session, on a route that has only its maker's price.
fn play_long<'a>(world: &'a World, seed: u64) -> Played<'a> {
    let mut random = fastrand::Rng::with_seed(seed);
    let log = world.log_at(crate::support::world::now_ms() - crate::support::HOUR_MS);
    let mut played = Played::start(world, log.asking("gateway", "deepseek/deepseek-v4-pro"));
    for _ in 0..20 {
        played.growth = random.u64(2000..9000);
        played.obeys = random.u8(..5) > 0;
        played.turn("user", PROMPTS[0], &random_uses(&mut random));
    }
    world.save(&played.log);
    played
}

#[test]
fn under_auto_hooks_shadow_replay_and_the_estimate_compact_at_the_same_requests() {
    let mut compactions = 0;
    for seed in 0..3 {
        let world = World::new();
        let live = play_long(&world, seed);
        // What this session showed of its route came too late for it.
        let _ = std::fs::remove_file(world.state.join("habits.json"));
        let replayed = world.json(&["replay"]);
        assert_eq!(
            replayed["compaction_requests"],
            json!(live.effects.compactions)
        );
        compactions += live.effects.compactions.len();

        let world = World::new();
        world.ok(&["config", "set", "shadow=on"]);
        let shadow = play_long(&world, seed);
        let replayed = world.json(&["replay"]);
        let requests: Vec<u64> = list(&replayed["compaction_requests"]);
        assert_eq!(requests[0], live.effects.compactions[0]);
        assert_eq!(replayed["estimated_compactions"], requests.len());
        let record = world.state.join(format!("live/{}.json", shadow.log.id()));
        let record: Value = serde_json::from_slice(&std::fs::read(record).unwrap()).unwrap();
        let context = &record["body"]["session"]["context"];
        assert!(context["failures"] == 0 && context["withheld"] != 0);
        let withheld = list::<Vec<Value>>(&record["body"]["changes"]).into_iter();
        let withheld = withheld.filter(|done| done["change"]["compaction"].is_object());
        assert_eq!(withheld.count(), requests.len());
    }
    assert!(compactions > 4);
}
