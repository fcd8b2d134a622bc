//! The hook's contract.

use crate::support::world::{feed, write};
use crate::support::{World, missing, sh};
use serde_json::json;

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
fn clones_and_worktrees_of_one_remote_share_what_they_learn() {
    let mut world = World::new();
    let remote = |world: &World, url: &str| {
        write(
            &world.project.join(".git/config"),
            format!("[core]\n\turl = x\n[remote \"origin\"]\n\turl = {url}\n"),
        )
    };
    remote(&world, "git@git.example.test:Team/Shop.git");
    let unused = ["workflow", "create_goal"];
    world.history_offering(&unused, 5, &[sh("ls", "a", 0)]);
    write(&world.project.join(".git/worktrees/w/commondir"), "../..\n");
    write(
        &world.root.join("w/.git"),
        format!("gitdir: {}/.git/worktrees/w\n", world.project.display()),
    );
    world.project = world.root.join("w");
    assert_eq!(world.hidden(&unused).len(), 2);
    world.project = world.root.join("home/clone");
    write(&world.project.join(".git/HEAD"), "");
    assert!(world.hidden(&unused).is_empty());
    for url in [
        "https://me:pw@git.example.test/team/shop/",
        "ssh://git@git.example.test:2222/team/shop.git",
    ] {
        remote(&world, url);
        assert_eq!(world.hidden(&unused).len(), 2, "{url}");
    }
}

fn push_to(world: &World, name: &str) {
    write(
        &world.project.join(".git/config"),
        format!("[remote \"origin\"]\n\turl = git@git.example.test:{name}\n"),
    )
}

fn move_to_clone(world: &mut World, name: &str) -> std::path::PathBuf {
    let left = std::mem::replace(&mut world.project, world.root.join("home/clone"));
    write(&world.project.join(".git/HEAD"), "");
    push_to(world, name);
    left
}

fn budget(world: &World) -> serde_json::Value {
    world.json(&["config"])["settings"]["budget_turn"]["value"].clone()
}

#[test]
fn a_checkout_keeps_its_state_through_a_first_remote_and_a_changed_one() {
    let mut world = World::new();
    world.ok(&["install"]);
    world.history(4, &[missing("rg TODO")]);
    world.ok(&["config", "set", "budget_turn=2"]);
    push_to(&world, "team/shop");
    assert!(budget(&world) == "2usd" && world.facts().contains("rg"));
    world.fold([]);
    let first = move_to_clone(&mut world, "team/shop");
    assert!(budget(&world) == "2usd" && world.facts().contains("rg"));

    world.project = first;
    push_to(&world, "team/another");
    assert!(budget(&world) == "2usd" && world.facts().contains("rg"));
    world.project = world.root.join("home/later");
    write(&world.project.join(".git/HEAD"), "");
    push_to(&world, "team/another");
    assert_eq!(budget(&world), "2usd");
}

#[test]
fn a_checkout_keeps_its_settings_when_a_clone_of_its_first_remote_is_met_first() {
    for sessions in [0, 1] {
        let mut world = World::new();
        world.history(sessions, &[]);
        world.ok(&["config", "set", "budget_turn=2"]);
        push_to(&world, "team/shop");
        let first = move_to_clone(&mut world, "team/shop");
        world.ok(&["config", "set", "budget_turn=3"]);
        world.history(1, &[]);
        assert_eq!(budget(&world), "3usd");
        world.project = first;
        assert_eq!(budget(&world), "2usd");
    }
}

#[test]
fn a_reused_path_joins_no_two_projects() {
    let replace_folder = |world: &World| {
        world.settle();
        std::fs::rename(&world.project, world.root.join("home/moved")).unwrap();
        write(&world.project.join(".git/HEAD"), "");
    };
    let mut world = World::new();
    world.history(1, &[]);
    world.ok(&["config", "set", "budget_turn=2"]);
    replace_folder(&world);
    push_to(&world, "acme/unrelated");
    world.fold([]);
    assert_eq!(budget(&world), "off");
    move_to_clone(&mut world, "acme/unrelated");
    assert_eq!(budget(&world), "off");

    let mut world = World::new();
    world.history(1, &[]);
    push_to(&world, "team/shop");
    world.fold([]);
    world.ok(&["config", "set", "budget_turn=2"]);
    replace_folder(&world);
    assert_eq!(budget(&world), "off");
    world.ok(&["config", "set", "budget_turn=3"]);
    push_to(&world, "team/next");
    assert_eq!(budget(&world), "3usd");
    world.project = world.root.join("home/moved");
    assert_eq!(budget(&world), "2usd");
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
            .opening,
        json!({})
    );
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
        let receipt = if name == "TE_DISABLE" {
            json!({})
        } else {
            json!({ "counted": true })
        };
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
    (0..4).for_each(|_| world.save(&world.log().turn(&[missing("some-tool")])));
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
