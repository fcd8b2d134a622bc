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
        if self.send("PreRequest", fields)["compact"] == true {
            self.effects.compactions.push(self.requests);
        }
        self.log.usage = [2500, self.context, 50];
        let usage =
            json!({ "inputTokens": 2500, "cacheReadTokens": self.context, "outputTokens": 50 });
        let seq = self.log.records.len() + 1;
        self.last_request = json!({ "seq": seq, "provider": self.log.provider, "model": self.log.model, "usage": usage });
        self.log.step(step, uses);
        self.context += 2500;
        self.requests += 1;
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
        let reply = self.send("SessionStart", json!({ "source": "compact" }));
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
