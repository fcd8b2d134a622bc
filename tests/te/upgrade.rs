//! An installed `te` through upgrades, and the loss of the place that it came from.

use crate::support::World;
use crate::support::world::{files_in, write};
use serde_json::json;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

pub fn copy_in(world: &World) -> PathBuf {
    world.state.join("bin").join(format!("te{EXE_SUFFIX}"))
}

/// Has the world use a `te` of its own in `folder`. Bytes after a program's end make it another build.
pub fn put_te_in(world: &mut World, folder: &str, build: &str) {
    let path = world.root.join(folder).join(format!("te{EXE_SUFFIX}"));
    let draft = world.root.join("draft");
    fs::copy(&world.te, &draft).unwrap();
    let mut file = fs::OpenOptions::new().append(true).open(&draft).unwrap();
    file.write_all(build.as_bytes()).unwrap();
    drop(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::rename(draft, &path).unwrap();
    // Another test's child may have inherited the open file for a moment, and it cannot be run until then.
    world.wait_until(|| world.command(&path).arg("--version").output().is_ok());
    world.te = path;
}

fn patch_of(world: &World) -> String {
    fs::read_to_string(world.dsh_home.join("cordis.patch.yml")).unwrap()
}

fn source_of(world: &World) -> PathBuf {
    let row = te::dsh::patch::find(&patch_of(world)).unwrap();
    row.unwrap().bin.into()
}

fn is_build(binary: &Path, build: &str) -> bool {
    fs::read(binary).is_ok_and(|bytes| bytes.ends_with(build.as_bytes()))
}

/// What 0.1.0 left in a home.
fn install_as_first_release(world: &World, users_rows: &str) {
    let shim = world.state.join("hooks").join("shim.mjs");
    let guard = format!(
        "!process.getBuiltinModule('fs').existsSync({})",
        json!(shim)
    );
    let row = format!(
        "# Added by `te install`. Remove it with `te uninstall`.\n- insert:\n    - id: te\n      name: {}\n      \
         config: {{ bin: {} }}\n      disabled: !!js {}\n",
        json!(shim),
        json!(world.te),
        json!(guard)
    );
    write(&world.dsh_home.join("cordis.patch.yml"), row + users_rows);
    write(&shim, "export function apply() {}");
    write(&shim.with_file_name("hooks.json"), "{}");
}

/// Makes the installed shim that of another version.
fn relabel_shim(world: &World, version: &str) -> PathBuf {
    let set = format!("{version}-0123456789ab");
    let shim = world.state.join("hooks").join(&set).join("shim.mjs");
    write(&shim, "export function apply() {}");
    let entry = format!("export * from './{set}/shim.mjs'\n");
    write(&world.state.join("hooks/shim.mjs"), entry);
    shim
}

#[test]
fn a_session_carries_a_binary_upgraded_in_place_into_the_home() {
    let mut world = World::new();
    put_te_in(&mut world, "package", "first");
    world.ok(&["install"]);
    put_te_in(&mut world, "package", "second");
    relabel_shim(&world, "0.0.1");
    assert!(world.ok(&["doctor"]).contains("not this version's"));
    world.start();
    world.wait_until(|| !world.ok(&["doctor"]).contains("not this version's"));
    assert!(is_build(&copy_in(&world), "second"));
}

#[test]
fn a_te_from_elsewhere_takes_over_only_from_an_earlier_version() {
    let mut world = World::new();
    put_te_in(&mut world, "cache/one", "first");
    world.ok(&["install"]);
    let first = world.te.clone();
    put_te_in(&mut world, "cache/two", "second");
    world.ok(&["status"]);
    relabel_shim(&world, "99.0.0");
    world.ok(&["status"]);
    assert_eq!(source_of(&world), first);
    assert!(is_build(&copy_in(&world), "first"));

    relabel_shim(&world, "0.0.1");
    world.ok(&["status"]);
    assert_eq!(source_of(&world), world.te);
    assert!(is_build(&copy_in(&world), "second"));
}

#[test]
fn the_first_releases_row_is_upgraded_and_the_users_rows_stay() {
    let world = World::new();
    let mine = "- id: mine # kept\n  disabled: true\n";
    install_as_first_release(&world, mine);
    world.start();
    world.wait_until(|| patch_of(&world).contains(r#"name: "./te/hooks/shim.mjs""#));
    assert!(patch_of(&world).ends_with(mine));
    assert!(copy_in(&world).exists());
    // A DSH that is running reads this again when the row changes.
    assert!(world.state.join("hooks/hooks.json").exists());
    world.ok(&["uninstall"]);
    assert_eq!(patch_of(&world), mine);
    assert!(!world.state.join("hooks").exists() && !world.state.join("bin").exists());
}

#[test]
fn an_upgrade_leaves_a_row_that_the_user_edited() {
    let world = World::new();
    install_as_first_release(&world, "");
    let edited = format!("{}true\n", patch_of(&world).split("!!js").next().unwrap());
    write(&world.dsh_home.join("cordis.patch.yml"), &edited);
    world.ok(&["status"]);
    assert_eq!(patch_of(&world), edited);
}

#[test]
fn a_failed_upgrade_leaves_the_earlier_shim_whole_and_only_one_is_kept() {
    let world = World::new();
    world.ok(&["install"]);
    let entry = world.state.join("hooks/shim.mjs");
    let current = files_in(&world.state.join("hooks")).remove(0);
    let oldest = relabel_shim(&world, "0.0.1");
    let previous = relabel_shim(&world, "0.0.2");
    fs::remove_file(&current).unwrap();
    fs::create_dir(&current).unwrap();
    let refusal = world.fails(&["install"]);
    assert!(refusal.contains("cannot write") && !refusal.contains(r"\\?\"));
    assert!(fs::read_to_string(&entry).unwrap().contains("0.0.2"));

    fs::remove_dir(&current).unwrap();
    world.ok(&["install"]);
    assert!(current.is_file() && previous.exists() && !oldest.exists());
}

#[test]
fn the_copy_does_everything_once_its_source_is_gone_and_says_how_to_run_it() {
    let mut world = World::new();
    put_te_in(&mut world, "cache", "");
    world.ok(&["install"]);
    let source = world.te.clone();
    fs::remove_file(&source).unwrap();
    world.te = copy_in(&world);
    assert!(world.ok(&["status"]).starts_with("te is on"));
    assert!(world.ok(&["install"]).contains("installed already"));
    assert_eq!(source_of(&world), source);

    let typed = if cfg!(windows) {
        world.te.display().to_string()
    } else {
        "`~/.dsh/te/bin/te reset`".to_owned()
    };
    assert!(world.fails(&["uninstall", "--repo", "."]).contains(&typed));
    world.ok(&["uninstall", "--purge", "--yes"]);
    assert_eq!(files_in(&world.dsh_home), Vec::<PathBuf>::new());
}

#[test]
fn a_copy_that_is_running_can_be_upgraded_and_removed() {
    let mut world = World::new();
    world.ok(&["install"]);
    let mut waiting = world.command(copy_in(&world));
    let mut waiting = waiting
        .arg("hook")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    put_te_in(&mut world, "package", "second");
    world.ok(&["install"]);
    assert!(is_build(&copy_in(&world), "second"));
    world.ok(&["uninstall"]);
    assert!(!copy_in(&world).exists());
    assert!(waiting.wait().unwrap().success());
}

#[test]
#[cfg(unix)]
fn a_link_on_path_is_recorded_in_place_of_its_versioned_target() {
    let mut world = World::new();
    put_te_in(&mut world, "cellar/0.1.0", "");
    let link = world.root.join("bin/te");
    fs::create_dir(world.root.join("bin")).unwrap();
    std::os::unix::fs::symlink(&world.te, &link).unwrap();
    world.ok(&["install"]);
    assert_eq!(source_of(&world), link);
}
