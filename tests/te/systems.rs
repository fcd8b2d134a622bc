//! What Windows does differently. These run on every system.

use crate::support::World;
use crate::support::world::write;
use serde_json::json;
use std::time::Duration;
use te::store::file::Lock;

/// A million tokens cost a dollar, at every hour.
pub fn set_flat_price(world: &World) {
    let price = json!({ "usd": { "hit": 1, "miss": 1, "output": 1 } });
    let table = json!({ "models": { "deepseek-flash": price } });
    write(&world.state.join("prices.json"), table.to_string());
}

#[test]
fn no_request_of_240_is_lost_while_status_reads_the_same_files() {
    let world = World::new();
    set_flat_price(&world);
    world.ok(&["config", "set", "budget_session=239.5"]);
    let session = world.start();
    let is_stopped =
        |_: &usize| session.request("deepseek-flash", [1_000_000, 0, 0])["continue"] == false;
    let stops = std::thread::scope(|scope| {
        let hooks = scope.spawn(|| (1..=240).filter(is_stopped).collect::<Vec<_>>());
        let record = world
            .state
            .join("live")
            .join(format!("{}.json", session.id));
        while !hooks.is_finished() {
            world.ok(&["status"]);
            // As a virus scanner would.
            let _open = std::fs::File::open(&record);
            std::thread::sleep(Duration::from_millis(20));
        }
        hooks.join().unwrap()
    });
    assert_eq!(stops, [240]);
    assert_eq!(world.errors(), "");
}

#[test]
fn a_hooks_output_ends_while_its_fold_is_still_waiting() {
    let world = World::new();
    let lock = |name: &str| Lock::try_take(&world.state.join(name), Duration::ZERO).unwrap();
    let _running = lock("fold.lock").unwrap();
    // This reads the hook's output to its end.
    world.start();
    world.wait_until(|| {
        std::thread::sleep(Duration::from_millis(200));
        lock("fold-queue.lock").is_none()
    });
}

#[test]
fn fold_expands_wildcards_itself() {
    let world = World::new();
    for name in [
        "logs [old]/a/one.zstd",
        "logs [old]/b/two.zstd",
        "logs [old]/b/not.txt",
    ] {
        write(
            &world.project.join(name),
            world.log().turn(&[]).frames().concat(),
        );
    }
    assert!(
        world
            .ok(&["fold", "logs [old]/?/*.zstd"])
            .contains("2 of 2 logs")
    );
    assert!(
        world
            .fails(&["fold", "*/*.gz"])
            .contains("there is no log at")
    );
}

#[test]
fn a_variable_may_be_in_lower_case() {
    let mut world = World::new();
    world.set("te_disable", "1");
    assert_eq!(world.json(&["status"])["enabled"], false);
}

#[test]
fn a_home_may_have_a_long_path_in_any_script() {
    let mut world = World::new();
    let deep = ["用户 #1%20"; 30]
        .iter()
        .fold(world.root.clone(), |path, name| path.join(name));
    world.set("DSH_HOME", deep.to_str().unwrap());
    world.ok(&["install"]);
    world.ok(&["config", "set", "shadow=on"]);
    let status = world.json(&["status"]);
    assert_eq!([&status["loads"], &status["shadow"]], [true, true]);
}
