//! What people see, as snapshots.

use crate::support::world::{feed, text};
use crate::support::{Log, World, missing, sh, tool};
use serde_json::json;

const TUESDAY_NOON: i64 = 1_793_707_200_000;

pub fn transcript(world: &World, lines: &[&str]) -> String {
    let run = |line: &&str| {
        let output = world.run(
            &shlex::split(line)
                .unwrap()
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        );
        let status = if output.status.success() {
            String::new()
        } else {
            format!("[{}]\n", output.status)
        };
        format!(
            "$ te {line}\n{}{}{status}\n",
            text(&output.stdout),
            text(&output.stderr)
        )
    };
    let all: String = lines.iter().map(run).collect();
    all.replace(world.te.to_str().unwrap(), "/bin/te")
        .replace(world.root.to_str().unwrap(), "")
        .replace(&chrono::Utc::now().date_naive().to_string(), "TODAY")
}

pub fn snapshot(name: &str, transcript: String) {
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, transcript);
    });
}

pub fn after_a_week() -> World {
    let world = World::new().with_programs(&["python3"]);
    crate::support::world::write(
        &world.project.join(".git/config"),
        "[remote \"origin\"]\n\turl = git@git.example.test:team/shop.git\n",
    );
    let tools = [
        "workflow",
        "create_goal",
        "get_goal",
        "mcp__wiki__find",
        "mcp__wiki__open",
        "mcp__db__query",
        "mcp__db__drop",
    ];
    let session = |day: i64| {
        let mut uses = vec![
            missing("python gen.py"),
            sh("python3 gen.py", "ok", 0),
            missing("rg TODO"),
            tool("mcp__db__query", json!({}), "1"),
        ];
        uses.extend(
            (0..if day == 4 { 6 } else { 0 })
                .map(|n| sh(&format!("./deploy {n}"), "fatal: no such cluster", 1)),
        );
        let log = world
            .log_at(TUESDAY_NOON + day * 24 * 3_600_000)
            .offering(&tools)
            .billing([800, 180_000, 900])
            .turn(&uses);
        if day == 5 {
            Log {
                model: "deepseek-v4-pro".into(),
                ..log
            }
            .billing([181_500, 0, 900])
            .turn(&[])
        } else {
            log
        }
    };
    world.fold(&(0..6).map(session).collect::<Vec<_>>());
    world
}

#[test]
#[cfg_attr(windows, ignore = "the snapshot has Unix paths")]
fn day_one() {
    snapshot(
        "day_one",
        transcript(
            &World::new(),
            &[
                "",
                "doctor",
                "install --dry-run",
                "install",
                "facts",
                "tools",
                "usage",
                "why",
                "repos",
                "uninstall",
            ],
        ),
    );
}

#[test]
#[cfg_attr(windows, ignore = "the snapshot has Unix paths")]
fn reports() {
    let lines = [
        "install",
        "status",
        "facts",
        "tools",
        "usage",
        "usage --by model --currency cny",
        "usage --by month --csv",
        "why",
        "save",
        "",
        "replay",
        "repos",
        "config",
    ];
    snapshot("reports", transcript(&after_a_week(), &lines));
}

#[test]
#[cfg_attr(windows, ignore = "the snapshot has Unix paths")]
fn in_a_chat() {
    let lines = [
        "slash --session session-5 ''",
        "slash --session session-5 why",
        "slash --session session-5 'why \"open'",
        "slash --session session-5 hook",
    ];
    snapshot("in_a_chat", transcript(&after_a_week(), &lines));
}

#[test]
fn every_report_has_json() {
    let world = after_a_week();
    for command in [
        "install", "status", "usage", "why", "report", "facts", "tools", "config", "repos",
        "doctor", "fold", "save",
    ] {
        assert!(!world.json(&[command]).is_null(), "{command}");
    }
}

#[test]
fn colour_is_for_terminals_only() {
    let world = World::new();
    let is_coloured = |variables: &[(&str, &str)]| {
        feed(
            world.command(&world.te).envs(variables.iter().copied()),
            b"",
        )
        .stdout
        .contains(&0x1b)
    };
    let forced = ("CLICOLOR_FORCE", "1");
    assert_eq!(
        [
            is_coloured(&[]),
            is_coloured(&[forced]),
            is_coloured(&[forced, ("NO_COLOR", "1")])
        ],
        [false, true, false]
    );
}

#[test]
fn the_report_has_a_column_for_each_day_and_hour_and_marks_each_miss() {
    let world = after_a_week();
    let page = std::fs::read_to_string(world.json(&["report"])["path"].as_str().unwrap()).unwrap();
    let days: Vec<&str> = page
        .split("<div title=\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect();
    assert_eq!(
        (days.len(), days[0], days[5]),
        (6 + 24, "2026-11-03: $0.0060", "2026-11-08: $0.13")
    );
    assert_eq!(
        page.matches("<title>Cache miss: model changed</title>")
            .count(),
        1
    );
}

#[test]
fn in_a_chat_a_fact_is_taken_as_typed_and_no_error_names_another_repository() {
    let world = World::new();
    let slash = |line: &str| {
        let output = world.run(&["slash", "--session", "s", line]);
        text(&output.stdout) + &text(&output.stderr)
    };
    slash(r"facts add Don't run .\a.ps1, see #12 --first");
    slash("facts add \"In quotes.\"");
    assert!(slash("facts add --help").contains("Usage:"));
    assert!(
        world
            .facts()
            .ends_with("- Don't run .\\a.ps1, see #12 --first\n- In quotes.")
    );
    world.fold([&Log::new("other", "/srv/merger", TUESDAY_NOON).turn(&[])]);
    let key = world.json(&["repos"])[0]["key"]
        .as_str()
        .unwrap()
        .to_owned();
    crate::support::world::write(
        &world.state.join(format!("repos/{key}/knowledge.json")),
        r#"{"format": 99}"#,
    );
    for line in ["doctor", "fold", "usage"].map(slash) {
        assert!(
            line.contains("in a terminal") && !line.contains("merger"),
            "{line}"
        );
    }
}
