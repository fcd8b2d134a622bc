//! Each way to install, by the real installer, with no Rust on PATH.

mod registry;

use super::{FACT, NUDGE, give_history};
use crate::support::dsh::{Dsh, checkout, looping};
use crate::support::world::{feed, script, text};
use crate::upgrade::copy_in;
use registry::{DIST, REGISTRY};
use std::env::{join_paths, split_paths};
use std::ffi::OsStr;
use std::fs;

const NAME: &str = "dsh-plugin-te";

/// The installers know only our packages, and keep their caches in `cache`.
fn without_rust() -> Dsh {
    let mut dsh = Dsh::stock();
    let world = &mut dsh.world;
    let folders = split_paths(&world.env["PATH"]).filter(|folder| !folder.ends_with(".cargo/bin"));
    let path = join_paths(folders).unwrap();
    world.set("PATH", path.to_str().unwrap());
    let cache = world.root.join("cache").display().to_string();
    let python = checkout().join("target/dsh/bin/python");
    for (name, value) in [
        ("npm_config_registry", REGISTRY.as_str()),
        ("npm_config_cache", &format!("{cache}/npm")),
        ("npm_config_store_dir", &format!("{cache}/pnpm")),
        ("npm_config_update_notifier", "false"),
        ("npm_config_audit", "false"),
        ("UV_CACHE_DIR", &format!("{cache}/uv")),
        ("UV_FIND_LINKS", DIST.to_str().unwrap()),
        ("UV_OFFLINE", "1"),
        ("UV_PYTHON", python.to_str().unwrap()),
    ] {
        world.set(name, value);
    }
    dsh
}

/// What a program that must succeed prints.
fn run(dsh: &Dsh, program: impl AsRef<OsStr>, args: &[&str]) -> String {
    let output = feed(dsh.world.command(program).args(args), b"");
    let printed = text(&output.stdout) + &text(&output.stderr);
    assert!(output.status.success(), "{args:?}: {printed}");
    printed
}

fn plugin(dsh: &Dsh, action: &str, what: &str) {
    let args = ["plugin", "--profile", "headless", action, what];
    run(dsh, dsh.bare().get_program(), &args);
}

fn assert_works_without(dsh: &mut Dsh, folder: &str) {
    fs::remove_dir_all(dsh.world.root.join(folder)).unwrap();
    if copy_in(&dsh.world).exists() {
        dsh.world.te = copy_in(&dsh.world);
    }
    give_history(dsh, &[]);
    let run = dsh.run("work", []);
    assert_eq!(run.first().texts_with(FACT).len(), 1);
    assert!(!run.first().tools().contains(&"workflow"));
    assert!(dsh.world.ok(&["doctor"]).contains("answers"));
}

#[test]
fn the_wheel_by_pip_outlasts_its_environment() {
    let mut dsh = without_rust();
    let venv = dsh.world.root.join("venv");
    run(
        &dsh,
        &dsh.world.env["UV_PYTHON"],
        &["-m", "venv", venv.to_str().unwrap()],
    );
    let from_dist = [
        "install",
        "--no-index",
        "--find-links",
        DIST.to_str().unwrap(),
        NAME,
    ];
    run(&dsh, venv.join("bin/pip"), &from_dist);
    run(&dsh, venv.join("bin/te"), &["install"]);
    assert_works_without(&mut dsh, "venv");
}

#[test]
fn uvx_and_npx_name_themselves_and_outlast_their_caches() {
    for (runner, start) in [("uvx", &[NAME][..]), ("npx", &["--yes", NAME])] {
        let mut dsh = without_rust();
        let te = |command| run(&dsh, runner, &[start, &[command]].concat());
        te("why");
        let advice = te("uninstall");
        assert!(
            advice.contains(&format!("`{runner} {NAME} uninstall --purge`")),
            "{advice}"
        );
        te("install");
        assert_works_without(&mut dsh, "cache");
    }
}

#[test]
fn npm_picks_this_systems_binary_and_an_upgrade_takes_effect_at_once() {
    let mut dsh = without_rust();
    let prefix = dsh.world.root.join("global");
    run(
        &dsh,
        "npm",
        &[
            "install",
            "--global",
            "--prefix",
            prefix.to_str().unwrap(),
            NAME,
        ],
    );
    run(&dsh, prefix.join("bin/te"), &["install"]);
    assert_works_without(&mut dsh, "cache");

    let packages = prefix.join(format!("lib/node_modules/{NAME}/node_modules"));
    assert!(!packages.join(format!("{NAME}-win32-x64")).exists());
    let binary = packages.join(format!("{NAME}-{}/te", te::os::platform()));
    let reply = r#"{"hookSpecificOutput":{"additionalContext":"From the next version."}}"#;
    script(&binary, &format!("echo '{reply}'"));
    let upgraded = dsh.run("work", []);
    assert!(
        !upgraded
            .first()
            .texts_with("From the next version.")
            .is_empty()
    );

    fs::remove_dir_all(packages).unwrap();
    let output = feed(&mut dsh.world.command(prefix.join("bin/te")), b"");
    assert!(text(&output.stderr).contains("with its optional dependencies"));
}

#[test]
fn the_npm_package_is_the_plugin_too() {
    let mut dsh = without_rust();
    plugin(&dsh, "add", NAME);
    assert_works_without(&mut dsh, "cache");

    // With no `te` on PATH, a stop still names a command that runs.
    dsh.world.ok(&["config", "set", "budget_turn=0.0001"]);
    let stop = dsh.run("work", looping(3)).stderr;
    let typed = stop.split(['`', ' ']).find(|word| word.starts_with("~/"));
    let raise = format!("{} config set budget_turn=5", typed.expect(&stop));
    run(&dsh, "sh", &["-c", &raise]);
    assert!(dsh.run("work", looping(1)).succeeded);
}

#[test]
fn the_plugin_tarball_teaches_a_fact_acts_once_beside_a_row_and_leaves_stock_requests() {
    let dsh = without_rust();
    let stock = dsh.run("work", []);
    let packed = feed(
        dsh.world
            .command(checkout().join("scripts/package"))
            .arg(&dsh.world.te)
            .arg(&dsh.world.root),
        b"",
    );
    plugin(&dsh, "add", text(&packed.stdout).trim());
    give_history(&dsh, &[]);
    assert_eq!(dsh.run("work", []).first().texts_with(FACT).len(), 1);
    assert!(
        dsh.world
            .ok(&["doctor"])
            .contains("as a package, in headless")
    );

    dsh.world.ok(&["install"]);
    let twice = dsh.run("deploy", looping(6));
    assert_eq!(
        [
            twice.last().texts_with(FACT).len(),
            twice.requests[4].texts_with(NUDGE).len(),
            twice.last().texts_with(NUDGE).len()
        ],
        [1, 0, 1]
    );

    assert!(text(&dsh.world.run(&["uninstall"]).stderr).contains("remove dsh-plugin-te"));
    plugin(&dsh, "remove", "dsh-plugin-te");
    assert_eq!(dsh.run("work", []).first().body, stock.first().body);
}
