//! Races, kills, broken disks and broken files.

use crate::support::world::{feed, files_in, now_ms, text, write};
use crate::support::{HOUR_MS, World, missing, sh};
use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;
use te::store::file::Lock;

pub const WIKI: [&str; 3] = ["mcp__wiki__find", "mcp__wiki__list", "mcp__wiki__open"];

pub fn deploy(attempt: usize) -> crate::support::Use {
    sh(&format!("./deploy {attempt}"), "fatal: no such cluster", 1)
}

/// A state folder with every kind of document in it. Its first log is gone, so that spending cannot be rebuilt.
pub fn lived_in() -> World {
    let world = World::new();
    write(
        &world.project.join(".git/config"),
        "[remote \"origin\"]\n\turl = https://git.example.test/team/shop\n",
    );
    let logs: Vec<_> = (0..6)
        .map(|_| {
            world
                .log()
                .offering(&WIKI)
                .billing([1000, 0, 0])
                .turn(&[missing("rg x"), missing("fd x")])
        })
        .collect();
    world.ok(&[
        "config",
        "set",
        "microskills=envfacts+distiller",
        "budget_day=5",
    ]);
    world.fold(&logs);
    fs::remove_file(world.path_of(&logs[0])).unwrap();
    world.ok(&["facts", "add", "Mine."]);
    world.ok(&[
        "facts",
        "forget",
        &te::mechanisms::facts::Subject::Program("fd".into()).id(),
    ]);
    world.ok(&["tools", "restore", WIKI[0]]);
    let session = world.start_with(&WIKI, json!({ "session_id": "open" }));
    session.nudged_at((0..5).map(deploy));
    let call = session.request("deepseek-flash", [5, 0, 0])["modelCalls"][0]["id"].clone();
    session.send("ModelAnswer", json!({ "call_id": call, "answer": "{}", "last_request": { "model": "deepseek-flash", "usage": { "inputTokens": 7 } } }));
    world.settle();
    world
}

pub fn assert_whole(world: &World, when: &str) {
    let settings = &world.json(&["config"])["settings"];
    assert_eq!(
        [
            &settings["budget_day"]["value"],
            &settings["microskills"]["value"]
        ],
        ["5usd", "envfacts+distiller"],
        "{when}"
    );
    // Its last request has no log. Released versions kept only what that had cost, for budgets.
    let missed = world.total("input_tokens");
    let is_released = world.state.join("days").exists();
    assert_eq!(
        missed,
        if is_released { 18_007.0 } else { 18_012.0 },
        "{when}"
    );
    let session = world.start_with(&WIKI, json!({}));
    assert!(
        session
            .facts()
            .ends_with("root.\n- Not on PATH: `rg`.\n- Mine."),
        "{when}: {}",
        session.facts()
    );
    assert_eq!(session.hidden(), WIKI[1..], "{when}");
    world.settle();
}

fn documents(world: &World) -> Vec<std::path::PathBuf> {
    files_in(&world.state)
        .into_iter()
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        })
        .collect()
}

pub fn copy_tree(from: &std::path::Path, to: &std::path::Path) {
    let _ = fs::remove_dir_all(to);
    files_in(from).iter().for_each(|path| {
        write(
            &to.join(path.strip_prefix(from).unwrap()),
            fs::read(path).unwrap(),
        )
    });
}

#[test]
fn sixteen_sessions_at_once_lose_and_double_nothing() {
    let world = World::new();
    write(
        &world.state.join("prices.json"),
        r#"{"models":{"deepseek-flash":{"usd":{"hit":0,"miss":1000000,"output":0}}}}"#,
    );
    let work = |number: usize| {
        let mut log = world.log_at(now_ms()).billing([1, 0, 0]);
        let session = world.start_with(&[], json!({ "session_id": log.id() }));
        let mut nudged = Vec::new();
        for attempt in 0..6 {
            nudged.extend(session.nudged_at([deploy(attempt)]).iter().map(|_| attempt));
            log = log.turn(&[]);
            session.send("PreRequest", json!({ "requests": [log.requests().last()] }));
            world.save(&log);
            session.send("Stop", json!({}));
        }
        if number < 9 {
            world.ok(&["facts", "add", &format!("Line {number}.")]);
        }
        assert_eq!(nudged, [4]);
    };
    std::thread::scope(|scope| (0..16).for_each(|number| drop(scope.spawn(move || work(number)))));
    assert_eq!(world.total("input_tokens"), 96.0);
    assert_eq!(
        world.json(&["status"])["loopguard"]["nudges"]
            .as_array()
            .unwrap()
            .len(),
        16
    );
    assert_eq!(world.facts().matches("Line").count(), 9);
    world.ok(&["config", "set", "budget_day=1"]);
    assert!(
        world.start().send("PreRequest", json!({}))["stopReason"]
            .as_str()
            .unwrap()
            .contains("$96.00")
    );
    assert_eq!(world.errors(), "");
}

#[test]
fn hooks_of_one_session_at_once_give_exactly_one_nudge() {
    let world = World::new();
    let session = &world.start();
    let said: Vec<String> = std::thread::scope(|scope| {
        let calls: Vec<_> = (0..16)
            .map(|attempt| scope.spawn(move || session.told(&deploy(attempt))))
            .collect();
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    assert_eq!(said.iter().filter(|text| !text.is_empty()).count(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn five_hundred_kills_leave_every_file_whole() {
    let (world, mut random) = (World::new(), fastrand::Rng::with_seed(5));
    let (patch, own_rows) = (world.dsh_home.join("cordis.patch.yml"), "# mine\n- id: a\n");
    write(&patch, own_rows);
    world.ok(&["install"]);
    let installed = fs::read_to_string(&patch).unwrap();
    let session = world.start();
    let mut logs: Vec<_> = (0..5)
        .map(|_| world.log().offering(&WIKI).billing([3, 0, 0]))
        .collect();
    let commands: [&[&str]; 6] = [
        &["hook"],
        &["fold"],
        &["install"],
        &["uninstall"],
        &["config", "set", "budget_steps=7"],
        &["config", "set", "budget_steps=9"],
    ];
    // Each command's delay moves toward the moment at which it ends, whatever the machine's speed.
    let (mut delays, mut killed) = ([4000; 6], 0);
    while killed < 500 {
        let (which, grown) = (
            random.usize(..commands.len()),
            random.usize(..logs.len() * 8),
        );
        if let Some(log) = logs.get_mut(grown) {
            *log = log.clone().turn(&[missing("rg x")]);
            world.save(log);
        }
        let mut command = world.command(&world.te);
        let mut child = command
            .args(commands[which])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _ = child
            .stdin
            .take()
            .unwrap()
            .write_all(session.result_event(&deploy(killed)).to_string().as_bytes());
        std::thread::sleep(Duration::from_micros(random.u64(0..delays[which])));
        child.kill().unwrap();
        let was_killed = child.wait().unwrap().code().is_none();
        killed += usize::from(was_killed);
        delays[which] = if was_killed {
            delays[which] * 21 / 20
        } else {
            delays[which] * 4 / 5 + 100
        };
        assert!([own_rows, &installed].contains(&fs::read_to_string(&patch).unwrap().as_str()));
        for path in documents(&world) {
            assert!(
                serde_json::from_slice::<Value>(&fs::read(&path).unwrap()).is_ok(),
                "{}",
                path.display()
            );
        }
    }
    let outcome = || [&["usage"], &["facts"], &["tools"]].map(|args| world.json(args));
    let disturbed = outcome();
    fs::remove_dir_all(&world.state).unwrap();
    assert_eq!(disturbed, outcome());
}

#[test]
fn any_one_file_can_be_truncated_with_nothing_lost() {
    let world = lived_in();
    let backup = world.root.join("backup");
    copy_tree(&world.state, &backup);
    for path in documents(&world) {
        copy_tree(&backup, &world.state);
        write(&path, &fs::read(&path).unwrap()[..9]);
        let name = path.strip_prefix(&world.state).unwrap().to_str().unwrap();
        assert!(world.fails(&["doctor"]).contains(name), "{name}");
        let open = world.start_with(&WIKI, json!({ "session_id": "open", "source": "resume" }));
        open.call(&missing("rg x"));
        open.request("deepseek-flash", [0; 3]);
        assert_whole(&world, name);
    }
}

#[test]
fn any_one_file_from_a_newer_version_is_left_alone() {
    let world = lived_in();
    let (backup, newer) = (
        world.root.join("backup"),
        r#"{"format": 99, "body": "from the future"}"#,
    );
    copy_tree(&world.state, &backup);
    for path in documents(&world) {
        copy_tree(&backup, &world.state);
        write(&path, newer);
        let open = world.start_with(&WIKI, json!({ "session_id": "open", "source": "resume" }));
        open.nudged_at((0..5).map(deploy));
        open.request("deepseek-flash", [1; 3]);
        world.save(&world.log().turn(&[]));
        for args in [
            &["usage"][..],
            &["facts", "add", "More."],
            &["config", "set", "shadow=off", "budget_day=5"],
            &["reset", "--yes"],
        ] {
            world.run(args);
        }
        assert!(
            world.fails(&["doctor"]).contains("newer te"),
            "{}",
            path.display()
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), newer);
        world.settle();
    }
}

/// Runs `te` with the shell's limits set as given.
fn limited(world: &World, limits: &str, args: &[&str], input: &[u8]) -> std::process::Output {
    feed(
        world
            .command("/bin/bash")
            .args(["-c", &format!("{limits}; exec \"$0\" \"$@\"")])
            .arg(&world.te)
            .args(args),
        input,
    )
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn a_full_disk_loses_nothing() {
    let world = lived_in();
    let (event, log) = (
        world.start().result_event(&deploy(0)).to_string(),
        world.log().turn(&[]),
    );
    world.settle();
    world.save(&log);
    // With no room for a single byte, every write fails as on a full disk.
    let run = |args: &[&str]| limited(&world, "trap '' XFSZ; ulimit -f 0", args, event.as_bytes());
    assert_eq!(text(&run(&["hook"]).stdout), "{}\n");
    for args in [
        &["fold"][..],
        &["config", "set", "budget_day=9"],
        &["facts", "add", "Lost."],
        &["install"],
    ] {
        assert!(text(&run(args).stderr).contains("cannot write"), "{args:?}");
    }
    assert!(
        text(&run(&["doctor"]).stdout).contains("Free some space")
            && run(&["usage"]).status.success()
    );
    assert_whole(&world, "after a full disk");
}

#[test]
#[cfg(unix)]
fn a_read_only_state_folder_loses_nothing() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    let world = lived_in();
    let event = world.start().result_event(&deploy(0)).to_string();
    world.settle();
    let chmod = |mode: &str| {
        assert!(
            Command::new("chmod")
                .args(["-R", mode])
                .arg(&world.root)
                .status()
                .unwrap()
                .success()
        )
    };
    let te = world.root.join("te");
    assert!(
        Command::new("cp")
            .arg(&world.te)
            .arg(&te)
            .status()
            .unwrap()
            .success()
    );
    chmod("a+rX,a-w");
    let ignores_permissions = fs::write(world.root.join("probe"), "").is_ok();
    let run = |args: &[&str]| {
        let mut command = world.command(&te);
        feed(
            if ignores_permissions {
                command.uid(65534).args(args)
            } else {
                command.args(args)
            },
            event.as_bytes(),
        )
    };
    let (hook, doctor, usage) = (run(&["hook"]), run(&["doctor"]), run(&["usage", "--json"]));
    chmod("u+w");
    fs::set_permissions(&world.state, fs::Permissions::from_mode(0o700)).unwrap();
    assert_eq!(text(&hook.stdout), "{}\n");
    assert!(
        text(&doctor.stdout).contains("Permission denied") && text(&usage.stdout).contains("18012")
    );
    assert_whole(&world, "after being read-only");
}

#[test]
fn a_held_lock_holds_up_no_hook() {
    let world = lived_in();
    let hold = |name: &str| {
        Lock::try_take(&world.state.join(name), Duration::from_secs(9))
            .unwrap()
            .unwrap()
    };
    let locks = [
        hold("fold.lock"),
        hold("fold-queue.lock"),
        hold("live/open.json.lock"),
    ];
    assert!(world.facts().contains("rg"));
    assert_eq!(
        world
            .start_with(&[], json!({ "session_id": "open", "source": "compact" }))
            .opening,
        json!({})
    );
    let report = world.fails(&["doctor"]);
    assert!(
        report.contains("holds the lock on") && report.contains("a lock was held too long"),
        "{report}"
    );
    drop(locks);
    assert_whole(&world, "after a held lock");
}

#[test]
fn a_clock_set_back_and_a_deleted_checkout_lose_nothing() {
    let mut world = lived_in();
    let mut log = world
        .log_at(now_ms() + 48 * HOUR_MS)
        .billing([0, 0, 1])
        .turn(&[]);
    world.fold([&log]);
    log.time -= 60 * HOUR_MS;
    world.fold([&log.turn(&[])]);
    assert!(
        world.total("output_tokens") == 2.0 && world.fails(&["doctor"]).contains("in the future")
    );
    assert_whole(&world, "after the clock went back");
    fs::remove_dir_all(&world.project).unwrap();
    world.project = world.root.clone();
    fs::remove_dir_all(world.state.join("summaries")).unwrap();
    fs::remove_file(world.state.join("fold-index.json")).unwrap();
    assert_eq!(
        world.json(&["usage", "--repo", "team/shop"])["total"]["input_tokens"],
        18_012
    );
    assert!(
        world
            .fails(&["doctor", "--repo", "shop"])
            .contains("shop is gone")
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn input_at_and_past_each_limit_fits_a_cap_on_memory_and_processor_time() {
    let world = World::new();
    let session = world.start();
    let capped = |args: &[&str], input: &[u8]| {
        let output = limited(&world, "ulimit -d 300000 -t 30", args, input);
        assert!(
            output.status.success(),
            "{args:?}: {:?} {}",
            output.status,
            text(&output.stderr)
        );
        text(&output.stdout)
    };
    let noisy = "bash: a: command not found\nFAILED a\nerror: b\n1 failed in 1s\n".repeat(200_000);
    let commands = [
        "a;".repeat(131_000),
        "a ".repeat(131_000),
        "a ".repeat(7 << 20),
        "$(".repeat(131_000),
        "a=".repeat(131_000),
        "cat <<a\n".repeat(32_000),
        "cd a;a ./b;".repeat(190),
        format!("{}a", "env ".repeat(65_000)),
        format!("pip install {}", "a ".repeat(130_000)),
        format!("a {}", ">a ".repeat(80_000)),
    ];
    for used in commands
        .iter()
        .map(|command| sh(command, &noisy[..40_000], 127))
        .chain([sh("a | b", &noisy, 0)])
    {
        assert!(
            capped(
                &["hook"],
                session.result_event(&used).to_string().as_bytes()
            )
            .starts_with('{')
        );
    }
    assert_eq!(world.errors(), "");
    assert_eq!(capped(&["hook"], &vec![b' '; 40 << 20]), "{}\n");
    let mut log = world
        .log()
        .billing([1, 0, 0])
        .turn(&[sh("cat big", &"x".repeat(60 << 20), 0)]);
    log.records.insert(2, "y".repeat(400 << 20));
    world.save(&log);
    assert!(capped(&["usage", "--json"], b"").contains("\"requests\": 2"));
}

#[test]
fn a_closed_pipe_is_no_error_and_no_process_outlives_its_work() {
    let world = lived_in();
    for args in [&["hook"][..], &["usage"], &["completions", "zsh"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = world
            .command(&world.te)
            .args(args)
            .stdin(Stdio::null())
            .stdout(writer)
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), text(&output.stderr).as_str()),
            (Some(0), ""),
            "{args:?}"
        );
    }
    let session = world.start();
    (0..30).for_each(|_| drop(session.send("Stop", json!({}))));
    // A background fold works in the state folder.
    let is_running = || {
        fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .flatten()
            .any(|process| {
                fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd == world.state)
            })
    };
    assert!((0..600).any(|_| {
        world.settle();
        !is_running()
    }));
}

#[test]
fn decisions_that_cannot_be_read_are_not_overwritten() {
    let world = lived_in();
    let copies: Vec<_> = files_in(&world.state)
        .into_iter()
        .filter(|path| {
            path.file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .starts_with("decisions.json")
        })
        .collect();
    copies
        .iter()
        .for_each(|path| write(path, "{\"format\":1,\"bo"));
    assert!(
        world
            .fails(&["facts", "add", "More."])
            .contains("nothing was changed")
    );
    assert!(
        copies
            .iter()
            .all(|path| fs::read_to_string(path).unwrap().ends_with("bo"))
    );
}
