//! Which repository a folder belongs to.

use crate::support::world::{files_in, write};
use crate::support::{Log, World, missing, sh};
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;

const UNUSED: [&str; 2] = ["workflow", "create_goal"];

fn set_remote(world: &World, url: &str) {
    let config = format!("[core]\n\turl = x\n[remote \"origin\"]\n\turl = {url}\n");
    write(&world.project.join(".git/config"), config);
}

fn push_to(world: &World, name: &str) {
    set_remote(world, &format!("git@git.example.test:{name}"));
}

fn enter(world: &mut World, folder: &str) -> PathBuf {
    world.settle();
    let folder = world.root.join("home").join(folder);
    fs::create_dir_all(&folder).unwrap();
    std::mem::replace(&mut world.project, folder)
}

fn enter_clone(world: &mut World, folder: &str, name: &str) {
    enter(world, folder);
    write(&world.project.join(".git/HEAD"), "");
    push_to(world, name);
}

fn setting(world: &World, key: &str) -> Value {
    world.json(&["config"])["settings"][key]["value"].clone()
}

fn budget(world: &World) -> Value {
    setting(world, "budget_turn")
}

/// Sessions that teach this checkout alone. Each makes three requests.
fn learn_variable(world: &World, sessions: usize, name: &str) {
    let uses = [
        sh("python3 run.py", &format!("KeyError: '{name}'"), 1),
        sh(&format!("{name}=test python3 run.py"), "ok", 0),
    ];
    let log = || world.log().billing([100, 0, 0]).turn(&uses);
    world.fold(&Vec::from_iter((0..sessions).map(|_| log())));
}

fn requests_by_repository(world: &World) -> Vec<(String, u64)> {
    let usage = world.json(&["usage", "--by", "repository"]);
    let row = |row: &Value| {
        let name = row["repository"].as_str().unwrap().to_owned();
        (name, row["requests"].as_u64().unwrap())
    };
    let mut rows = Vec::from_iter(usage["rows"].as_array().unwrap().iter().map(row));
    rows.sort();
    rows
}

fn rows<const N: usize>(rows: [(&str, u64); N]) -> Vec<(String, u64)> {
    rows.map(|(name, count)| (name.to_owned(), count)).into()
}

fn is_stopped_at_third_step(session: &crate::support::world::Session) -> bool {
    let step = |step| session.send("PreRequest", json!({ "turn": 1, "step": step }));
    [1, 2, 3].map(step)[2]["continue"] == false
}

#[test]
fn clones_and_worktrees_of_one_remote_share_what_they_learn() {
    let mut world = World::new();
    set_remote(&world, "git@git.example.test:Team/Shop.git");
    world.history_offering(&UNUSED, 5, &[sh("ls", "a", 0)]);
    write(&world.project.join(".git/worktrees/w/commondir"), "../..\n");
    let clone = enter(&mut world, "w");
    let pointer = format!("gitdir: {}/.git/worktrees/w\n", clone.display());
    write(&world.project.join(".git"), pointer);
    assert_eq!(world.hidden(&UNUSED).len(), 2);
    enter(&mut world, "clone");
    write(&world.project.join(".git/HEAD"), "");
    assert!(world.hidden(&UNUSED).is_empty());
    for url in [
        "https://me:pw@git.example.test/team/shop/",
        "ssh://git@git.example.test:2222/team/shop.git",
    ] {
        set_remote(&world, url);
        assert_eq!(world.hidden(&UNUSED).len(), 2, "{url}");
    }
}

#[test]
fn a_checkout_takes_its_state_through_every_change_of_place_and_remote() {
    let mut world = World::new().with_programs(&["python3"]);
    learn_variable(&world, 4, "APP_ENV");
    world.ok(&["config", "set", "budget_turn=2"]);
    world.ok(&["facts", "add", "Mine."]);
    let has_all = |world: &World| {
        // Once before the fold has copied anything, and once after.
        for _ in 0..2 {
            let facts = world.facts();
            assert!(facts.contains("APP_ENV") && facts.contains("Mine."));
            assert_eq!(budget(world), "2usd");
            world.history(1, &[]);
        }
        world.settle();
    };
    fs::rename(&world.project, world.root.join("home/store")).unwrap();
    enter(&mut world, "store");
    has_all(&world);
    push_to(&world, "team/store");
    has_all(&world);
    for name in ["team/second", "team/third"] {
        push_to(&world, name);
        assert_eq!(budget(&world), "2usd");
    }
    has_all(&world);
    enter_clone(&mut world, "later", "team/third");
    has_all(&world);
    assert_eq!(world.errors(), "");
}

/// Two checkouts that each ran two sessions as `acme/starter`, and then four under a remote of their own.
fn two_from_one_template() -> World {
    let mut world = World::new().with_programs(&["python3"]);
    for name in ["shop", "payroll"] {
        enter_clone(&mut world, name, "acme/starter");
        learn_variable(&world, 2, "APP_ENV");
        world.ok(&["config", "set", "budget_turn=2"]);
    }
    for (name, variable) in [("shop", "SHOP_ENV"), ("payroll", "PAY_ENV")] {
        enter_clone(&mut world, name, &format!("acme/{name}"));
        learn_variable(&world, 4, variable);
    }
    world
}

fn assert_apart(world: &mut World) {
    for (name, own, other) in [
        ("shop", "SHOP_ENV", "PAY_ENV"),
        ("payroll", "PAY_ENV", "SHOP_ENV"),
    ] {
        enter(world, name);
        assert_eq!(budget(world), "2usd", "{name}");
        world.ok(&["config", "set", "budget_turn=3"]);
        world.fold([]);
        let facts = world.facts();
        let has = |variable| facts.contains(variable);
        assert!(has(own) && has("APP_ENV") && !has(other), "{name}: {facts}");
    }
    let parted = [
        ("acme/payroll", 12),
        ("acme/shop", 12),
        ("acme/starter", 12),
    ];
    assert_eq!(requests_by_repository(world), rows(parted));
    assert_eq!(world.errors(), "");
}

#[test]
fn two_projects_from_one_template_share_only_their_past() {
    let mut world = two_from_one_template();
    assert_apart(&mut world);
    world.ok(&["reset", "--yes"]);
    assert_eq!(world.facts(), "");
    enter(&mut world, "shop");
    world.history(1, &[]);
    assert!(world.facts().contains("APP_ENV"));
}

/// Makes the state what format 2 kept: one key for all, with links to it.
fn merge_as_format_2(world: &World) {
    world.settle();
    let repos = world.state.join("repos");
    let key_of = |name: &str| {
        let mut keys = fs::read_dir(&repos).unwrap().flatten();
        let key = keys.find(|it| it.file_name().to_string_lossy().starts_with(name));
        key.unwrap().file_name().into_string().unwrap()
    };
    let starter = key_of("starter");
    for key in [key_of("shop"), key_of("payroll")] {
        fs::remove_dir_all(repos.join(&key)).unwrap();
        for path in files_in(&world.state) {
            let merged = fs::read_to_string(&path).unwrap().replace(&key, &starter);
            write(
                &path,
                merged.replace(r#"upgraded":true"#, r#"upgraded":false"#),
            );
        }
        let link = format!(r#"{{"format":1,"body":"{starter}"}}"#);
        write(&repos.join(key).join("link.json"), link);
    }
}

#[test]
fn the_upgrade_parts_projects_that_were_merged() {
    for has_logs in [true, false] {
        let mut world = two_from_one_template();
        merge_as_format_2(&world);
        if !has_logs {
            fs::remove_dir_all(world.dsh_home.join("sessions")).unwrap();
        }
        assert_apart(&mut world);
    }
}

#[test]
fn the_upgrade_parts_a_project_whose_checkout_is_gone_and_a_new_clone_has_its_budget() {
    let mut world = two_from_one_template();
    merge_as_format_2(&world);
    fs::remove_dir_all(enter(&mut world, "shop")).unwrap();
    world.fold([]);
    fs::create_dir(world.root.join("home/in-its-place")).unwrap();
    enter_clone(&mut world, "payroll", "acme/payroll");
    assert_apart(&mut world);
}

#[test]
fn a_checkout_that_joins_a_known_remote_adds_what_that_lacks() {
    let mut world = World::new();
    world.ok(&["config", "set", "budget_turn=2", "budget_steps=7"]);
    world.ok(&["facts", "add", "Mine."]);
    enter_clone(&mut world, "clone", "team/shop");
    world.ok(&["config", "set", "budget_turn=3"]);
    world.ok(&["facts", "add", "Ours."]);
    enter_clone(&mut world, "shop", "team/shop");
    let budgets = [budget(&world), setting(&world, "budget_steps")];
    assert_eq!(budgets, ["2usd", "7"]);
    assert!(world.facts().ends_with("- Ours.\n- Mine."));
}

#[test]
fn a_new_checkout_in_an_old_ones_place_takes_nothing_to_its_remote() {
    let mut world = World::new();
    world.history(1, &[]);
    world.ok(&["config", "set", "budget_turn=2"]);
    fs::rename(&world.project, world.root.join("home/moved")).unwrap();
    enter_clone(&mut world, "shop", "acme/unrelated");
    world.fold([]);
    assert_eq!(budget(&world), "off");
    enter(&mut world, "moved");
    assert_eq!(budget(&world), "2usd");
}

#[test]
fn an_open_session_gets_a_budget_that_is_set_after_its_remote_changed() {
    let world = World::new();
    let session = world.start();
    world.settle();
    push_to(&world, "team/shop");
    world.ok(&["config", "set", "budget_steps=1"]);
    assert!(is_stopped_at_third_step(&session));
}

#[test]
fn a_budget_holds_where_the_copy_cannot_be_made() {
    let mut world = World::new();
    enter_clone(&mut world, "probe", "team/next");
    world.ok(&["config", "set", "budget_turn=9"]);
    let folder = files_in(&world.state.join("repos")).remove(0);
    let folder = folder.parent().unwrap();
    fs::remove_dir_all(folder).unwrap();
    write(folder, "in the way");
    enter(&mut world, "shop");
    world.ok(&["config", "set", "budget_steps=1"]);
    push_to(&world, "team/next");
    assert!(is_stopped_at_third_step(&world.start()));
}

#[test]
fn a_reset_erases_what_the_checkout_learned_under_an_earlier_name() {
    let world = World::new().with_programs(&["python3"]);
    learn_variable(&world, 4, "APP_ENV");
    push_to(&world, "team/shop");
    world.fold([]);
    world.ok(&["reset", "--yes", "--repo", "shop"]);
    assert!(!world.stored().contains("APP_ENV"));
}

#[test]
fn inherited_sessions_do_not_count_twice_for_the_machine() {
    let mut world = World::new();
    world.history(2, &[missing("rg x")]);
    for name in ["team/shop", "team/store"] {
        push_to(&world, name);
        world.history(1, &[]);
    }
    enter_clone(&mut world, "other", "team/other");
    assert_eq!(world.facts(), "");
    world.history(2, &[missing("rg x")]);
    assert!(world.facts().contains("rg"));
}

#[test]
fn the_settings_of_a_folder_with_no_git_hold_in_its_subfolders() {
    let mut world = World::new();
    enter(&mut world, "notes/drafts/old");
    world.ok(&["config", "set", "budget_turn=3"]);
    enter(&mut world, "notes");
    world.ok(&["config", "set", "budget_turn=2", "budget_steps=1"]);
    fs::rename(&world.project, world.root.join("home/papers")).unwrap();
    for (folder, limit) in [("papers/drafts", "2usd"), ("papers/drafts/old", "3usd")] {
        enter(&mut world, folder);
        assert_eq!(budget(&world), limit);
        assert!(is_stopped_at_third_step(&world.start()));
    }
    enter(&mut world, "papers-2");
    assert_eq!(budget(&world), "off");
}

#[test]
fn a_folder_keeps_its_settings_when_it_gets_git_and_a_remote_at_once() {
    let mut world = World::new();
    enter(&mut world, "notes");
    world.ok(&["config", "set", "budget_turn=2"]);
    enter_clone(&mut world, "notes", "me/notes");
    assert_eq!(budget(&world), "2usd");
}

#[test]
fn remotes_that_only_look_alike_are_apart() {
    for (one, other) in [
        ("alice@box.test:app.git", "bob@box.test:app.git"),
        (
            "ssh://git@localhost:2222/app",
            "ssh://git@localhost:2223/app",
        ),
        ("../starter", "../starter"),
    ] {
        let mut world = World::new();
        for (folder, url) in [("a/app", one), ("b/app", other)] {
            enter(&mut world, folder);
            write(&world.project.join(".git/HEAD"), "");
            set_remote(&world, url);
            assert_eq!(budget(&world), "off", "{url}");
            world.ok(&["config", "set", "budget_turn=2"]);
        }
    }
}

fn rename(world: &mut World, folder: &str) {
    world.settle();
    fs::rename(&world.project, world.root.join("home").join(folder)).unwrap();
    enter(world, folder);
}

#[test]
fn a_checkout_that_goes_back_brings_its_current_settings() {
    let mut world = World::new();
    world.ok(&["config", "set", "budget_turn=5"]);
    rename(&mut world, "store");
    world.ok(&["config", "set", "budget_turn=7"]);
    rename(&mut world, "shop");
    assert_eq!(budget(&world), "7usd");
    for (name, limit) in [("team/a", "budget_turn=8"), ("team/b", "budget_turn=9")] {
        push_to(&world, name);
        world.ok(&["config", "set", limit]);
    }
    push_to(&world, "team/a");
    assert_eq!(budget(&world), "8usd");
}

#[test]
fn a_checkout_that_goes_back_to_a_remote_deletes_nothing_of_another_clones() {
    let mut world = World::new();
    for name in ["team/shop", "me/fork"] {
        enter_clone(&mut world, "shop", name);
        world.ok(&["config", "set", "budget_steps=9"]);
    }
    enter_clone(&mut world, "clone", "team/shop");
    world.ok(&["config", "set", "budget_turn=1"]);
    world.ok(&["facts", "add", "Ours."]);
    fs::remove_dir_all(enter(&mut world, "shop")).unwrap();
    push_to(&world, "team/shop");
    assert_eq!(budget(&world), "1usd");
    assert!(world.facts().contains("Ours."));
}

#[test]
fn a_remote_that_is_set_by_mistake_carries_no_fact_either_way() {
    let mut world = two_from_one_template();
    world.ok(&["facts", "add", "Mine."]);
    for name in ["acme/shop", "acme/payroll", "acme/starter", "acme/payroll"] {
        push_to(&world, name);
        world.fold([]);
    }
    assert!(world.facts().contains("Mine."));
    assert_apart(&mut world);
    for (folder, name) in [("shop", "acme/shop"), ("third", "acme/starter")] {
        enter_clone(&mut world, folder, name);
        let facts = world.facts();
        assert!(!facts.contains("Mine.") && !facts.contains("PAY_ENV"));
    }
}

#[test]
fn a_subfolder_keeps_the_budget_around_it_when_it_gets_a_remote() {
    let mut world = World::new();
    enter(&mut world, "notes");
    world.ok(&["config", "set", "budget_turn=2"]);
    enter(&mut world, "notes/app");
    world.start();
    enter_clone(&mut world, "notes/app", "me/app");
    assert_eq!(budget(&world), "2usd");
}

#[test]
fn a_new_checkout_at_the_path_of_one_that_moved_starts_empty() {
    let mut world = World::new().with_programs(&["python3"]);
    learn_variable(&world, 4, "APP_ENV");
    world.ok(&["facts", "add", "Mine."]);
    rename(&mut world, "old");
    assert!(world.facts().contains("Mine."));
    enter(&mut world, "shop");
    write(&world.project.join(".git/HEAD"), "");
    assert_eq!(world.facts(), "");
    world.settle();
    learn_variable(&world, 1, "NEW_ENV");
    assert_eq!(world.facts(), "");
    let parted = rows([("old", 12), ("shop", 3)]);
    assert_eq!(requests_by_repository(&world), parted);
    enter(&mut world, "old");
    assert!(world.facts().contains("APP_ENV") && world.facts().contains("Mine."));
}

#[test]
#[cfg(unix)]
fn a_hard_link_to_a_file_that_te_edits_stays_one() {
    let world = World::new();
    let (patch, other) = (
        world.dsh_home.join("cordis.patch.yml"),
        world.root.join("dotfile"),
    );
    write(&patch, "- id: mine\n");
    fs::hard_link(&patch, &other).unwrap();
    world.ok(&["install"]);
    assert!(fs::read_to_string(&other).unwrap().contains("id: te"));
    world.ok(&["uninstall"]);
    assert_eq!(fs::read_to_string(&other).unwrap(), "- id: mine\n");
}

#[test]
fn a_decision_made_from_outside_a_checkout_goes_with_it() {
    let mut world = World::new();
    enter(&mut world, "elsewhere");
    world.ok(&["facts", "add", "Mine.", "--repo", "../shop"]);
    enter_clone(&mut world, "shop", "team/shop");
    assert!(world.facts().contains("Mine."));
}

#[test]
fn one_windows_folder_is_one_repository_however_it_is_spelled_or_was_stored() {
    let world = World::new();
    let spellings = [r"Q:\Work\Shop", r"q:\work\SHOP\", "Q:/Work/Shop"];
    for (number, folder) in spellings.iter().enumerate() {
        let log = Log::new(&format!("session-{number}"), folder, 1_700_000_000_000);
        world.fold([&log.billing([100, 0, 0]).turn(&[])]);
    }
    assert_eq!(requests_by_repository(&world).len(), 1);

    // Earlier formats had a key for each spelling.
    let key = te::store::Repository::of_path(spellings[0].as_ref()).key;
    let earlier = "shop-0123456789";
    fs::remove_dir_all(world.dsh_home.join("sessions")).unwrap();
    let bill = world.state.join("spending/session-0.json");
    write(
        &bill,
        fs::read_to_string(&bill).unwrap().replace(&key, earlier),
    );
    let path = world.state.join("fold-index.json");
    let mut index: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let known = json!({ "key": earlier, "label": "Shop", "root": spellings[0] });
    index["body"]["repositories"][earlier] = known;
    index["body"]["is_upgraded"] = false.into();
    write(&path, index.to_string());
    let settings = |key: &str| world.state.join("repos").join(key).join("config.json");
    write(&settings(earlier), r#"{"budget_steps":7}"#);
    let requests = requests_by_repository(&world).into_iter().map(|row| row.1);
    assert_eq!(Vec::from_iter(requests), [3]);
    assert!(!fs::read_to_string(bill).unwrap().contains(earlier));
    assert!(fs::read_to_string(settings(&key)).unwrap().contains('7'));
}

/// Like a copy, or one on another disk, it has the same files under other numbers.
fn enter_with_history(world: &mut World, folder: &str) -> PathBuf {
    let left = enter(world, folder);
    write(&world.project.join(".git/HEAD"), "");
    let first =
        "0000000 4f2a9c1 Ada <ada@example.test> 1700000000 +0000\tcommit (initial): Start\n";
    write(&world.project.join(".git/logs/HEAD"), first);
    left
}

#[test]
fn a_checkout_with_no_remote_keeps_its_budget_on_another_disk_and_a_copy_starts_afresh() {
    let mut world = World::new();
    enter_with_history(&mut world, "notes");
    world.ok(&["config", "set", "budget_turn=2"]);
    let original = enter_with_history(&mut world, "copy");
    assert_eq!(budget(&world), "off");
    world.ok(&["config", "set", "budget_turn=9"]);
    world.settle();
    fs::remove_dir_all(original).unwrap();
    world.ok(&["config", "set", "budget_turn=8"]);
    enter_with_history(&mut world, "disk/notes");
    assert_eq!(budget(&world), "2usd");
    assert_eq!(world.errors(), "");
}
