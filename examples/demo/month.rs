//! The made-up month that the guide reports on: a heavy user's, on `deepseek-v4-pro` at effort `max`.

use crate::support::world::{now_ms, write};
use crate::support::{HOUR_MS, Log, Use, missing, read, sh};
use serde_json::{Value, json};
use std::path::Path;

const DAY_MS: i64 = 24 * HOUR_MS;
const REPOSITORIES: [&str; 3] = ["shop", "shop", "billing"];
const STEPS_IN_A_TURN: usize = 20;
const FIRST_REQUEST_TOKENS: u64 = 6_000;
const RESULT_TOKENS: usize = 600;
const OUTPUT_TOKENS: u64 = 700;
const REASONING_TOKENS: u64 = 450;

pub fn write_into(folder: &Path) {
    for name in REPOSITORIES {
        write(
            &folder.join(name).join(".git/HEAD"),
            "ref: refs/heads/main\n",
        );
    }
    let today = now_ms() / DAY_MS * DAY_MS;
    for number in 0..58 {
        let day = today - (29 - number as i64 / 2) * DAY_MS;
        let is_scheduled = number % 2 == 0;
        let (source, hour) = if is_scheduled {
            ("schedule", 2)
        } else {
            ("user", 12)
        };
        let turns = if is_scheduled {
            2
        } else {
            [2, 5, 1, 3, 18, 4, 9][number % 7]
        };
        let id = format!(
            "session-{:08x}",
            (number as u32 + 1).wrapping_mul(2_654_435_761)
        );
        let checkout = folder.join(REPOSITORIES[number % 3]);
        let log = Log::new(&id, checkout.to_str().unwrap(), day + hour * HOUR_MS);
        let log = worked(log, source, turns);
        let path = folder.join("sessions/made-up").join(id);
        write(&path.join("session.v4.jsonl.zstd"), log.frames().concat());
    }
}

fn worked(log: Log, source: &str, turns: usize) -> Log {
    let mut log = log.asking("deepseek-official", "deepseek-v4-pro");
    log = log.offering(&["workflow", "mcp__wiki__find", "mcp__wiki__open"]);
    log.tick_ms = 2_000;
    let (mut cached, mut new) = (0, FIRST_REQUEST_TOKENS);
    for turn in 0..turns {
        log.open_turn(source, "Go on.");
        for step in 1..=STEPS_IN_A_TURN {
            let used = call_at(turn, step);
            log.usage = [new, cached, OUTPUT_TOKENS];
            cached += new + OUTPUT_TOKENS;
            new = used.text.len() as u64 / 4;
            log.step(step, &[used]);
        }
        log.close_turn();
    }
    log.records = log.records.iter().map(|it| at_max_effort(it)).collect();
    log
}

fn call_at(turn: usize, step: usize) -> Use {
    match (turn, step) {
        (0, 1) => missing("python gen.py"),
        (0, 2) => sh("python3 gen.py", "ok", 0),
        _ => {
            let name = format!("src/part_{turn}_{step}.py");
            read(&name, &(name.clone() + &"text".repeat(RESULT_TOKENS)))
        }
    }
}

fn at_max_effort(record: &str) -> String {
    let mut record: Value = serde_json::from_str(record).unwrap();
    if let Some(config) = record.pointer_mut("/data/header/config") {
        config["reasoningEffort"] = json!("max");
    }
    if let Some(usage) = record.pointer_mut("/data/usage") {
        usage["reasoningTokens"] = json!(REASONING_TOKENS);
    }
    record.to_string()
}
