//! State folders that released versions wrote.

use crate::robustness::{WIKI, assert_whole, copy_tree, deploy, lived_in};
use crate::support::dsh::checkout;
use crate::support::world::{files_in, write};
use crate::support::{World, sh};
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

fn holding(fixture: &Path) -> World {
    let world = World::new();
    let remote = "[remote \"origin\"]\n\turl = https://git.example.test/team/shop\n";
    write(&world.project.join(".git/config"), remote);
    copy_tree(fixture, &world.state);
    world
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
            let summary = |log: &std::path::Path| {
                te::store::Store {
                    root: world.state.clone(),
                    is_shared: false,
                }
                .summary::<te::fold::Folded>(log)
                .path
            };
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
    let (mut delay, mut killed) = (Duration::from_micros(500), 0);
    loop {
        let world = holding(&checkout().join("tests/te/states/format-1"));
        let mut fold = world.command(&world.te);
        let mut child = fold.arg("fold").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(delay);
        child.kill().unwrap();
        let has_finished = child.wait().unwrap().success();
        world.history(1, &[sh("ls", "a", 0)]);
        assert_whole(&world, &format!("killed after {delay:?}"));
        assert_eq!(world.errors(), "");
        if has_finished && killed > 0 {
            break;
        }
        killed += usize::from(!has_finished);
        delay = if has_finished {
            delay / 2
        } else {
            delay * 9 / 8
        };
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
