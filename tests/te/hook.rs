//! The hook's contract.

use crate::support::world::{context_in, feed, write};
use crate::support::{World, missing, sh};
use regex::{Captures, Regex};
use serde_json::json;
use te::messages::Language::{Chinese, English};

const WIKI: [&str; 2] = ["mcp__wiki__find", "mcp__wiki__open"];

pub fn taught() -> World {
    let world = World::new();
    world.history_offering(&WIKI, 5, &[missing("rg TODO")]);
    world
}

#[test]
fn bad_input_changes_nothing_and_is_logged_without_being_quoted() {
    let world = World::new();
    let mistyped =
        r#"{"hook_event_name":"PostToolUse","session_id":"s","cwd":"/","exit_code":"planted"}"#;
    let too_large = format!(
        r#"{{"hook_event_name":"Ping","pad":"{}"}}"#,
        "x".repeat(16 << 20)
    );
    let inputs = [
        &b""[..],
        b"{",
        b"[]",
        b"null",
        b"\xff\xfe",
        &[b'['; 100_000],
        mistyped.as_bytes(),
        br#"{"hook_event_name":"Stop"}"#,
        too_large.as_bytes(),
    ];
    for input in inputs {
        assert_eq!(world.hook_bytes(input), json!({}));
    }
    let flagged = feed(
        world.command(&world.te).args(["hook", "--planted"]),
        br#"{"hook_event_name":"Ping"}"#,
    );
    assert_eq!(
        (flagged.status.success(), flagged.stdout.as_slice()),
        (true, &b"{}\n"[..])
    );
    let errors = world.errors();
    assert!(
        errors.lines().count() == 10
            && errors.contains("larger than 16 MiB")
            && !errors.contains("planted"),
        "{errors}"
    );
}

#[test]
fn unknown_events_unknown_fields_a_bom_and_half_an_emoji_are_no_errors() {
    let world = World::new();
    let session = world.start();
    assert_eq!(session.send("Tomorrow", json!({})), json!({}));
    let replies = (0..5).map(|n| {
        let event = session
            .result_event(&sh(&format!("./send {n} HALF"), "fatal: cut at HALF", 1))
            .to_string();
        world.hook_bytes(
            format!(
                "\u{feff}{{\"new\":[1],{}",
                &event.replace("HALF", "\\ud83d")[1..]
            )
            .as_bytes(),
        )
    });
    assert!(replies.collect::<Vec<_>>()[4]["systemMessage"].is_string());
    assert_eq!(world.errors(), "");
}

#[test]
#[cfg(unix)]
fn state_is_private_and_stays_in_its_folder() {
    use crate::support::world::files_in;
    use std::os::unix::fs::PermissionsExt;
    let mut world = taught();
    world
        .start_with(&[], json!({ "session_id": "../../../outside" }))
        .call(&sh("ls", "a", 0));
    assert_eq!(
        world.state.metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    world.set("TE_HOME", "relative");
    world.start();
    assert!(world.dsh_home.join("relative/live").is_dir());
    world.state = world.dsh_home.join("relative");
    assert!(
        files_in(&world.root)
            .iter()
            .all(|path| path.starts_with(&world.dsh_home) || path.ends_with(".git/HEAD"))
    );
}

#[test]
fn facts_come_once_per_history_and_tools_are_fixed_at_the_start() {
    let world = World::new();
    let early = world.start_with(&WIKI, json!({}));
    world.history_offering(&WIKI, 5, &[missing("rg TODO")]);
    let late = world.start_with(&WIKI, json!({}));
    assert!(late.facts().contains("rg") && late.hidden() == WIKI);
    for session in [early, late] {
        for (fields, has_facts) in [
            (
                json!({ "session_id": session.id, "source": "resume" }),
                false,
            ),
            (
                json!({ "session_id": session.id, "source": "compact" }),
                true,
            ),
            (
                json!({ "parent_session_id": session.id, "seeded": true }),
                false,
            ),
            (
                json!({ "parent_session_id": session.id, "subagent": true }),
                true,
            ),
        ] {
            let next = world.start_with(&WIKI, fields);
            assert_eq!(
                (!next.facts().is_empty(), next.hidden()),
                (has_facts, session.hidden())
            );
        }
    }
    assert_eq!(
        world
            .start_with(&WIKI, json!({ "source": "resume" }))
            .opening
            .get("hookSpecificOutput"),
        None
    );
}

#[test]
fn an_event_with_only_the_required_fields_works() {
    let world = taught();
    let send = |name: &str| {
        let event = json!({ "hook_event_name": name, "session_id": "bare", "cwd": world.project });
        world.hook_bytes(event.to_string().as_bytes())
    };
    assert!(context_in(&send("SessionStart")).contains("rg"));
    world.ok(&["config", "set", "budget_steps=1"]);
    let stops = [(); 2].map(|()| send("PreRequest")["continue"] == false);
    assert_eq!((stops, world.errors()), ([false, true], String::new()));
}

/// DSH's row has room for 35 narrow characters on a phone.
#[test]
fn every_notice_leads_with_a_line_that_fits_a_phone() {
    let lead = Regex::new(r"(?m)^lead-[a-z-]+ = (.*)$").unwrap();
    let shims = Regex::new(r"'([^']*)\\n").unwrap();
    let words = include_str!("../../hooks/words.mjs");
    let mut leads = Vec::from_iter(shims.captures_iter(words).map(|it| it[1].to_owned()));
    for (language, longest_name) in [(English, "budget per session"), (Chinese, "每个会话预算")]
    {
        let messages = language.sources().concat();
        let filled = |it: Captures| it[1].replace("{ $name }", longest_name);
        leads.extend(lead.captures_iter(&messages).map(filled));
    }
    assert!(leads.len() > 50);
    for lead in leads {
        let width: usize = lead
            .chars()
            .map(|c| if c >= '\u{3000}' { 2 } else { 1 })
            .sum();
        assert!(width <= 32, "{lead}");
    }
}

#[test]
fn in_the_window_a_budget_has_its_name_and_is_raised_in_the_tab() {
    for (language, near, reached, tab) in [
        (
            "en",
            "Request limit runs low\n",
            "Request limit reached\n",
            "Cost tab",
        ),
        (
            "zh",
            "即将达到每轮请求上限\n",
            "已达到每轮请求上限\n",
            "“费用”标签页",
        ),
    ] {
        let mut world = World::new();
        world.set("TE_LANGUAGE", language);
        world.ok(&["config", "set", "budget_steps=5"]);
        let session = world.start();
        let ask = |_| session.send("PreRequest", json!({ "profile": "web" }))["notices"][0].clone();
        let rows = Vec::from_iter((0..6).map(ask));
        let [warning, stop] = [4, 5].map(|at| rows[at]["text"].as_str().unwrap());
        assert!(warning.starts_with(near) && rows[4]["isPassing"] == true);
        assert!(stop.starts_with(reached) && stop.contains(tab) && rows[5]["isPassing"] == false);
        assert!(!stop.contains("budget_") && !stop.contains('`'), "{stop}");
    }
}

#[test]
fn a_turn_whose_wait_would_lose_its_cache_says_that_it_goes_now() {
    let world = World::new();
    let rates = json!({ "hit": 0.01, "miss": 10, "output": 1 });
    let end = chrono::Utc::now() + chrono::Duration::hours(3);
    let periods = json!([
        { "usd": rates, "peak": { "times": 2, "utc_hours": [[0, 24]] } },
        { "usd": rates, "from": end.to_rfc3339() },
    ]);
    let table = json!({ "models": { "m": periods } });
    write(&world.state.join("prices.json"), table.to_string());
    world.ok(&["config", "set", "offpeak=wait", "compact_at=900k"]);
    let session = world.start();
    let told = ["user", "goal", "user"].map(|kind| {
        session.send("UserPromptSubmit", json!({ "source_kind": kind }));
        let reply = session.request("m", [0, 200_000, 0]);
        assert!(reply["waitUntil"].is_null());
        reply["systemMessage"].to_string().contains("does not wait")
    });
    assert_eq!(told, [true, false, true]);
}

#[test]
fn off_and_shadow_change_nothing() {
    for (name, value) in [
        ("TE_DISABLE", "1"),
        ("TE_SHADOW", "yes"),
        ("TE_ENABLED", "False"),
    ] {
        let mut world = taught();
        world.set(name, value);
        let session = world.start_with(&WIKI, json!({}));
        assert_eq!(session.opening, json!({}));
        let receipt = json!({ "budgeted": false, "counted": true });
        for _ in 0..12 {
            assert_eq!(session.call(&missing("ruff")), json!({}));
            assert_eq!(session.request("deepseek-flash", [1; 3]), receipt);
        }
    }
}

#[test]
fn a_repository_that_is_off_learns_nothing_and_is_still_billed() {
    let world = World::new();
    world.ok(&["config", "set", "enabled=false"]);
    (0..4).for_each(|_| world.save(&world.log().turn(&[missing("some-tool -v")])));
    world.ok(&["config", "unset", "enabled"]);
    std::fs::remove_dir_all(world.state.join("summaries")).unwrap();
    std::fs::remove_file(world.state.join("fold-index.json")).unwrap();
    world.fold([]);
    assert!(world.facts().is_empty() && !world.stored().contains("some-tool"));
    assert_eq!(world.total("requests"), 8.0);
}

#[test]
fn a_turns_end_folds_its_log_wherever_that_is() {
    let world = World::new();
    let (log, path) = (
        world.log().turn(&[missing("rg")]),
        world.root.join("elsewhere/session.v4.jsonl"),
    );
    write(&path, log.plain());
    world
        .start_with(&[], json!({ "session_id": log.id(), "source": "resume" }))
        .send("Stop", json!({ "transcript_path": path }));
    world.wait_until(|| world.stored().contains("fold-index.json"));
    assert!(world.stored().contains("rg"));
}
