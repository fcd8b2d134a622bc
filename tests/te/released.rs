//! State folders that released versions wrote.

use crate::robustness::{WIKI, assert_whole, copy_tree, deploy, lived_in};
use crate::support::dsh::checkout;
use crate::support::world::{files_in, now_ms, write};
use crate::support::{Log, World, missing, sh};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use te::store::Store;

const RELEASED: [&str; 2] = ["format-1", "format-2"];

fn fixture(name: &str) -> PathBuf {
    checkout().join("tests/te/states").join(name)
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn summary_of(world: &World, log: &Path) -> PathBuf {
    let store = Store {
        root: world.state.clone(),
        is_shared: false,
    };
    store.summary::<te::fold::Folded>(log).path
}

/// Gives a fixture's sessions their logs again, as though DSH had never deleted them.
fn put_logs_back(world: &World) {
    let index_path = world.state.join("fold-index.json");
    let mut index = read(&index_path);
    let gone = index["body"]["logs"].take();
    for (path, mut entry) in gone.as_object().unwrap().clone() {
        let summary = summary_of(world, Path::new(&path));
        let header = &read(&summary)["body"]["header"];
        let (id, created_ms) = (header["id"].as_str(), header["created_ms"].as_i64());
        let log = Log::new(id.unwrap(), "/home/shop", created_ms.unwrap());
        let log = log.offering(&WIKI).billing([1000, 0, 0]);
        let log = log.turn(&[missing("rg x"), missing("fd x")]);
        world.save(&log);
        let path = world.path_of(&log);
        fs::rename(summary, summary_of(world, &path)).unwrap();
        entry["is_gone"] = false.into();
        index["body"]["logs"][path.to_str().unwrap()] = entry;
    }
    index["body"].as_object_mut().unwrap().remove("folders");
    write(&index_path, index.to_string());
}

fn holding(fixture: &Path) -> World {
    let world = World::new();
    let remote = "[remote \"origin\"]\n\turl = https://git.example.test/team/shop\n";
    write(&world.project.join(".git/config"), remote);
    copy_tree(fixture, &world.state);
    world
}

/// It costs nothing, and has an id that no fixture has.
fn one_more_session(world: &World) {
    let log = Log::new("later", world.project.to_str().unwrap(), now_ms());
    world.fold([&log.turn(&[sh("ls", "a", 0)])]);
}

/// To add a fixture for a new state format, run this with `NEW_FIXTURE=format-N`. Never change an old one.
#[test]
fn every_released_state_folder_opens_whole() {
    let fixtures = checkout().join("tests/te/states");
    if let Ok(name) = std::env::var("NEW_FIXTURE") {
        let world = lived_in();
        fs::remove_dir_all(world.dsh_home.join("sessions")).unwrap();
        world.fold([]);
        for path in files_in(&world.state)
            .iter()
            .filter(|path| path.metadata().unwrap().len() > 0)
        {
            let content = fs::read_to_string(path).unwrap();
            let log = |number| {
                world.dsh_home.join(format!(
                    "sessions/--shop--/session-{number}/session.v4.jsonl.zstd"
                ))
            };
            let moved = |path: std::path::PathBuf| {
                std::path::PathBuf::from(
                    path.to_str()
                        .unwrap()
                        .replace(world.root.to_str().unwrap(), ""),
                )
            };
            // A summary is named after its log's path, which the fixture gives without the scratch folder.
            let summary = |log: &Path| summary_of(&world, log);
            let path = (0..6)
                .find(|number| summary(&log(*number)) == *path)
                .map_or(path.clone(), |number| summary(&moved(log(number))));
            write(
                &fixtures
                    .join(&name)
                    .join(path.strip_prefix(&world.state).unwrap()),
                content.replace(world.root.to_str().unwrap(), ""),
            );
        }
    }
    let mut opened = 0;
    for fixture in fs::read_dir(&fixtures).unwrap().flatten() {
        let world = holding(&fixture.path());
        let open = world.start_with(&WIKI, json!({ "session_id": "open", "source": "resume" }));
        assert_eq!(open.hidden(), WIKI[1..]);
        assert!((0..5).any(|attempt| {
            open.call(&deploy(attempt))["systemMessage"]
                .to_string()
                .contains("still looks stuck")
        }));
        world.history(1, &[sh("ls", "a", 0)]);
        assert_whole(&world, &fixture.file_name().to_string_lossy());
        assert!(!world.stored().contains(".damaged") && world.errors().is_empty());
        opened += 1;
    }
    assert!(opened > 0);
}

#[test]
fn an_upgrade_that_is_killed_at_any_point_loses_nothing() {
    for name in RELEASED {
        for has_logs in [false, true] {
            kill_upgrades_ever_later(name, has_logs);
        }
    }
}

/// One upgrade runs to its end, and shows over how long the kills are to be spread.
fn kill_upgrades_ever_later(name: &str, has_logs: bool) {
    const KILLS: u32 = 8;
    let upgrade = |delay: Option<Duration>| {
        let world = holding(&fixture(name));
        if has_logs {
            put_logs_back(&world);
        }
        let (mut fold, started) = (world.command(&world.te), Instant::now());
        let mut child = fold.arg("fold").stdout(Stdio::null()).spawn().unwrap();
        if let Some(delay) = delay {
            std::thread::sleep(delay);
            child.kill().unwrap();
        }
        let has_finished = child.wait().unwrap().success();
        let took = started.elapsed();
        one_more_session(&world);
        let when = format!("{name}, logs: {has_logs}, killed after {delay:?}");
        assert_whole(&world, &when);
        assert_eq!(world.errors(), "", "{when}");
        (has_finished, took)
    };
    let (_, mut whole) = upgrade(None);
    let mut killed = 0;
    while killed < KILLS {
        match upgrade(Some(whole * (killed + 1) / (KILLS + 1))) {
            (true, _) => whole = whole * 3 / 4,
            (false, _) => killed += 1,
        }
    }
}

/// Sets each of the document's fields that is named, in it and in its copy.
fn plant(path: &Path, fields: &[(&str, Value)]) {
    let mut document = read(path);
    for (pointer, value) in fields {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        document["body"].pointer_mut(parent).unwrap()[name] = value.clone();
    }
    let text = format!(
        r#"{{"format":{},"body":{}}}"#,
        document["format"], document["body"]
    );
    let copy = te::store::file::with_suffix(path, ".good");
    if copy.exists() {
        write(&copy, &text);
    }
    write(path, text);
}

#[test]
fn an_upgrade_leaves_no_tail_of_a_password_and_no_hash_of_one() {
    let stored: Value = serde_json::from_str(include_str!("facts/stored-tails.json")).unwrap();
    let changes = [
        json!({ "facts": ["Not on PATH: `rg`, `swordfish`."] }),
        json!({ "hint": "Could not be reached from here: `my.swordfish`." }),
        json!({ "worded": { "kind": "nudge", "text": "last from `swordfish`" } }),
        json!({ "nudge": { "rule": { "SameResult": { "times": 5 } }, "tool": "swordfish" } }),
        json!({ "nudge": { "rule": { "Judge": { "calls": 9, "advice": "Drop swordfish." } }, "tool": "" } }),
    ];
    let dated =
        |change| json!({ "time_ms": 1, "session": "open", "change": change, "shadow": false });
    let changes = json!(changes.map(dated));
    for (has_logs, is_hook_first) in [(false, false), (true, false), (false, true)] {
        let world = holding(&fixture("format-2"));
        if has_logs {
            put_logs_back(&world);
        }
        let (state, key) = (&world.state, "shop-c9acee7152");
        let own = state.join("repos").join(key);
        for summary in files_in(&state.join("summaries")) {
            plant(
                &summary,
                &[("/summary/stretches/0/notes", stored["notes"].clone())],
            );
        }
        let facts = || stored["facts"].clone();
        plant(
            &own.join("knowledge.json"),
            &[("/knowledge/facts", facts())],
        );
        plant(
            &state.join("missing-programs.json"),
            &[(&format!("/{key}"), facts())],
        );
        plant(&own.join("activity.json"), &[("/loops", changes.clone())]);
        plant(
            &own.join("distiller.json"),
            &[("/queued", json!({ "prompt": "swordfish" }))],
        );
        let actions = (
            "/session/guard/judge/actions",
            json!(["swordfish #0b2: ok"]),
        );
        plant(
            &state.join("live/open.json"),
            &[("/changes", changes.clone()), actions],
        );
        let knowledge = fs::read(own.join("knowledge.json")).unwrap();
        write(&own.join("knowledge.json.damaged"), &knowledge);
        write(
            &state.join("repos/gone-0123456789/knowledge.json"),
            &knowledge,
        );
        if is_hook_first {
            let open =
                world.start_with(&WIKI, json!({ "session_id": "open", "source": "compact" }));
            assert!(open.facts().contains("rg") && !open.facts().contains("swordfish"));
        }
        world.fold([]);
        world.settle();
        for path in files_in(state) {
            let text = fs::read_to_string(&path).unwrap();
            // The number is the hash of the open session's last call.
            let gone = ["swordfish", "fingerprint", "272244646601144"];
            let is_clean = !gone.iter().any(|word| text.contains(word));
            assert!(is_clean, "{}: {text}", path.display());
        }
        assert!(world.facts().contains("rg") && world.errors().is_empty());
    }
}

#[test]
fn a_bill_that_lacks_a_field_is_damage_and_never_zero() {
    let world = holding(&checkout().join("tests/te/states/format-1"));
    let bill = world.state.join("spending/session-0.json");
    let renamed = fs::read_to_string(&bill).unwrap().replace("slots", "lots");
    write(&bill, renamed);
    world.history(1, &[sh("ls", "a", 0)]);
    assert_whole(&world, "from its last good copy");
}
