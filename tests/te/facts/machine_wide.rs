//! A missing program is a fact about the machine.

use super::*;

fn move_to(world: &mut World, checkout: &str) {
    world.project = world.root.join("home").join(checkout);
    write(&world.project.join(".git/HEAD"), "ref: refs/heads/main\n");
}

/// It has learned in `shop`, and stands in `blog`.
fn in_a_new_repository() -> World {
    let mut world = World::new().with_programs(&["python3", "npx"]);
    let uses = [
        missing("python a.py"),
        sh("python3 a.py", "ok", 0),
        missing("tsc"),
        sh("npx tsc", "", 0),
        sh("git remote", "", 0),
    ];
    world.history(4, &uses);
    move_to(&mut world, "blog");
    world
}

#[test]
fn a_new_repository_gets_it_at_once_without_what_belongs_to_a_project() {
    let world = in_a_new_repository();
    let mut taught = lines(&world);
    let expected = [
        "Not on PATH: `tsc`.",
        "`python` is not on PATH; `python3` works.",
    ];
    taught.sort();
    assert_eq!(taught, expected);
    assert_eq!(world.json(&["facts"])["facts"][0]["source"], "machine");

    world.history(1, &[sh("ls", "a", 0)]);
    let replayed = world.json(&["replay", "--repo", "blog"]);
    assert_eq!(replayed["facts"].as_array().unwrap().len(), expected.len());
    assert_eq!(lines(&world.with_programs(&["python"])), expected[..1]);
}

#[test]
fn sessions_in_several_repositories_add_up() {
    let mut world = World::new();
    for checkout in ["one", "two", "three", "four"] {
        move_to(&mut world, checkout);
        assert_eq!(world.facts(), "");
        world.history(1, &[missing("xxd a.bin")]);
    }
    move_to(&mut world, "five");
    assert_eq!(lines(&world), ["Not on PATH: `xxd`."]);
}

#[test]
fn a_repository_that_opted_out_neither_gives_nor_gets() {
    for command in [
        &["config", "set", "enabled=off", "--repo", "shop"][..],
        &["config", "set", "microskills=off", "--repo", "shop"],
        &["config", "set", "microskills=off"],
        &["reset", "--yes", "--repo", "shop"],
    ] {
        let world = in_a_new_repository();
        world.ok(command);
        assert_eq!(world.facts(), "", "{command:?}");
    }
}
