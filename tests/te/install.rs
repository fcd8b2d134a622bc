//! `te install`, `te uninstall`, and DSH's patch file.

use crate::support::World;
use crate::support::world::{files_in, script, write};
use std::fs;
use te::dsh::patch::{self, PatchRow};

fn row() -> PatchRow {
    PatchRow {
        shim: "C:\\Users\\李 \"Q\"\\.dsh\\te\\hooks\\shim.mjs".into(),
        bin: "/opt/it's #1/te".into(),
    }
}

#[test]
fn the_users_own_text_survives_byte_for_byte() {
    for text in [
        "# mine\n- id: a # why\n  disabled: !!js \"x > 1\"\n\n- insert:\n    - id: b\n      config: &c { k: v }\n",
        "\u{feff}- id: a\r\n  text: |+\r\n    id: te\r\n\r\n",
        "%YAML 1.2\n---\n# about a\n  - id: a\n    text: |\n      no newline at the end",
        "-\n  id: a\n...\n",
        "# nothing yet\n[]\n",
    ] {
        let installed = patch::add(Some(text), &row()).unwrap();
        assert_eq!(patch::find(&installed).unwrap(), Some(row()), "{installed}");
        assert_eq!(patch::add(Some(&installed), &row()).unwrap(), installed);
        assert_eq!(patch::remove(&installed).unwrap().as_deref(), Some(text));
        assert_eq!(
            installed.matches("\r\n").count() == installed.matches('\n').count(),
            text.contains('\r')
        );
    }
}

#[test]
fn no_file_is_left_that_dsh_cannot_start_on() {
    let round_trip =
        |text: Option<&str>| patch::remove(&patch::add(text, &row()).unwrap()).unwrap();
    assert_eq!(round_trip(None), None);
    assert_eq!(round_trip(Some("")).as_deref(), Some("[]\n"));
    assert_eq!(
        round_trip(Some("# only a comment")).as_deref(),
        Some("# only a comment\n[]\n")
    );
    assert_eq!(
        round_trip(Some("[] # empty\n")).as_deref(),
        Some("# empty\n[]\n")
    );
    // Found by fuzzing: a row of te's that was edited by hand goes whole, blank lines and all.
    assert_eq!(
        round_trip(Some(
            "- insert:\n    - id: te\n      name: ./shim.mjs\n\n      other:"
        ))
        .as_deref(),
        Some("[]\n")
    );
    let grown = patch::add(None, &row()).unwrap() + "- id: te\n  disabled: true\n";
    assert_eq!(
        patch::remove(&grown).unwrap().as_deref(),
        Some("- id: te\n  disabled: true\n")
    );
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_refused_with_the_cause() {
    let world = World::new();
    let path = world.dsh_home.join("cordis.patch.yml");
    let utf16: Vec<u8> = "\u{feff}- id: a\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, cause) in [
        (&b"- id: [a\n"[..], "not valid YAML"),
        (b"id: a\n", "not a YAML list"),
        (b"[{id: a}]\n", "one `- ` at the start of each row"),
        (b"- id: a\n---\n- id: b\n", "more than one YAML document"),
        (
            b"- insert:\n    - id: te\n      name: ./mine.mjs\n",
            "not one that `te install` wrote",
        ),
        (&utf16, "UTF-16"),
        (&[b'#'; 2 << 20], "larger than 1 MiB"),
    ] {
        write(&path, bytes);
        assert!(world.fails(&["install"]).contains(cause), "{cause}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
#[cfg(unix)]
fn both_commands_can_be_previewed_and_repeated_and_keep_a_link_a_link() {
    let world = World::new();
    assert!(
        world
            .ok(&["install", "--dry-run"])
            .contains("+     - id: te")
    );
    assert!(!world.dsh_home.exists());
    let (path, real) = (
        world.dsh_home.join("cordis.patch.yml"),
        world.root.join("dotfiles/patch.yml"),
    );
    write(&real, "- id: a\n");
    fs::create_dir_all(&world.dsh_home).unwrap();
    std::os::unix::fs::symlink(&real, &path).unwrap();
    assert!(
        world.ok(&["install"]).starts_with("Installed te")
            && world
                .ok(&["install"])
                .starts_with("te was installed already")
    );
    assert!(
        world
            .ok(&["uninstall", "--dry-run"])
            .contains("-     - id: te")
            && fs::read_to_string(&real).unwrap().contains("id: te")
    );
    assert!(
        world.ok(&["uninstall"]).starts_with("Took te out")
            && world.ok(&["uninstall"]).starts_with("te was not installed")
    );
    assert!(path.is_symlink() && fs::read_to_string(real).unwrap() == "- id: a\n");
}

#[test]
fn purge_asks_first_and_deletes_only_tes_own_files() {
    let world = crate::hook::taught();
    for args in [
        &["install"][..],
        &["report"],
        &["facts", "add", "mine"],
        &["config", "set", "shadow=on"],
    ] {
        world.ok(args);
    }
    world.start();
    world.settle();
    let foreign = [
        "index.json",
        "notes.json",
        "report.html",
        "repos/other/package.json",
        "summaries/march.json",
    ]
    .map(|name| world.state.join(name));
    foreign.iter().for_each(|path| write(path, "{}"));
    let odd = [
        "\u{feff}{}",
        "{} // mine",
        "{}\n{}\n",
        "[3, 4]",
        r#"{"format":2}"#,
    ]
    .iter()
    .zip(1..)
    .map(|(text, number)| {
        let path = world.state.join(format!("summaries/odd-{number}.json"));
        write(&path, text);
        path
    });
    let foreign = Vec::from_iter(foreign.into_iter().chain(odd));
    assert!(
        world
            .fails(&["uninstall", "--purge"])
            .contains("nothing was changed")
            && world.dsh_home.join("cordis.patch.yml").exists()
    );
    assert!(
        world
            .fails(&["uninstall", "--purge", "--yes", "--repo", "."])
            .contains("acts on all repositories")
    );
    world.ok(&["uninstall", "--purge", "--yes"]);
    assert_eq!(files_in(&world.state), foreign);
    assert_eq!(files_in(&world.dsh_home.join("sessions")).len(), 5);
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn doctor_explains_an_old_dsh_and_accepts_a_newer_one() {
    let world = World::new();
    world.ok(&["install"]);
    script(&world.root.join("bin/dsh"), "echo 0.1.5-rc.1");
    assert!(world.fails(&["doctor"]).contains("te's shim does nothing"));
    script(&world.root.join("bin/dsh"), "echo 1.4.0");
    assert!(world.ok(&["doctor"]).contains("neither run nor read about"));
}

#[test]
fn doctor_notices_a_session_that_ran_without_te() {
    let world = World::new();
    world.ok(&["install"]);
    let log = world
        .log_at(crate::support::world::now_ms() + 1000)
        .turn(&[]);
    world.save(&log);
    assert!(
        world
            .ok(&["doctor"])
            .contains("the latest session ran without te")
    );
    world.start_with(&[], serde_json::json!({ "session_id": log.id() }));
    assert!(world.ok(&["doctor"]).contains("all is well"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn doctor_leaves_no_program_printing_for_ever() {
    let world = World::new();
    let ended = world.root.join("ended");
    let flood = format!(
        "(trap '' PIPE; n=0; while [ $n -lt 99999 ] && echo noise; do n=$((n+1)); done; echo $n > {}) &",
        ended.display()
    );
    script(&world.root.join("bin/dsh"), &flood);
    world.run(&["doctor"]);
    let lines = loop {
        match fs::read_to_string(&ended)
            .ok()
            .and_then(|text| text.trim().parse::<u32>().ok())
        {
            Some(lines) => break lines,
            None => std::thread::sleep(std::time::Duration::from_millis(10)),
        }
    };
    assert!(lines < 99_999);
}

#[test]
fn te_is_not_called_on_when_dsh_cannot_run_it() {
    let world = World::new();
    world.ok(&["install"]);
    let path = world.dsh_home.join("cordis.patch.yml");
    let row = fs::read_to_string(&path).unwrap();
    assert!(world.ok(&["status"]).starts_with("te is on"));
    let with_no_binary = row.replace(&serde_json::json!(world.te).to_string(), "/no/such/te");
    for (text, cause) in [
        (
            format!("{row}- id: te\n  disabled: true\n"),
            "disables `id: te`",
        ),
        (
            format!("{}true\n", row.split("!!js").next().unwrap()),
            "disables `id: te`",
        ),
        (with_no_binary, "is missing"),
    ] {
        write(&path, text);
        let _ = fs::remove_dir_all(world.state.join("bin"));
        assert!(
            world.ok(&["status"]).contains("DSH cannot run it")
                && world.fails(&["doctor"]).contains(cause)
        );
    }
    write(
        &path,
        format!("{row}    - id: mine\n      name: my-plugin\n"),
    );
    assert!(
        world
            .fails(&["uninstall"])
            .contains("give that one an `- insert:` of its own")
    );
}

#[test]
fn purge_leaves_another_programs_file_that_has_a_format_too() {
    let mut world = World::new();
    let settings = world.root.join("shared/config.json");
    write(&settings, r#"{"format": "yaml"}"#);
    world.set("TE_HOME", settings.parent().unwrap().to_str().unwrap());
    world.ok(&["uninstall", "--purge", "--yes"]);
    assert!(settings.exists());
}

#[cfg(unix)]
fn make_pipe(path: &std::path::Path) {
    let made = std::process::Command::new("mkfifo").arg(path).status();
    assert!(made.unwrap().success());
}

#[test]
#[cfg(unix)]
fn what_is_no_plain_file_is_refused_and_left_as_it_is() {
    use std::os::unix::fs::symlink;
    type Make = fn(&std::path::Path);
    let kinds: [(Make, &str); 5] = [
        (
            |path| symlink("gone.yml", path).unwrap(),
            "link to gone.yml",
        ),
        (|path| symlink(path, path).unwrap(), "symbolic links"),
        (make_pipe, "must be a plain file"),
        (|path| fs::create_dir(path).unwrap(), "must be a plain file"),
        (
            |path| {
                make_pipe(&path.with_extension("pipe"));
                symlink(path.with_extension("pipe"), path).unwrap();
            },
            "must be a plain file",
        ),
    ];
    for (make, cause) in kinds {
        let world = World::new();
        let path = world.dsh_home.join("cordis.patch.yml");
        fs::create_dir_all(&world.dsh_home).unwrap();
        make(&path);
        let kind = path.symlink_metadata().unwrap().file_type();
        for args in [&["install", "--dry-run"][..], &["install"]] {
            assert!(world.fails(args).contains(cause), "{cause}");
        }
        assert!(!world.state.exists(), "{cause}");
        assert!(world.fails(&["doctor"]).contains("cordis.patch.yml"));
        world.ok(&["status"]);
        world.run(&["uninstall"]);
        assert_eq!(path.symlink_metadata().unwrap().file_type(), kind);
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_among_tes_own_files_holds_nothing_up() {
    let world = World::new();
    let hooks = world.state.join("hooks");
    fs::create_dir_all(&hooks).unwrap();
    make_pipe(&hooks.join("shim.mjs"));
    make_pipe(&hooks.join("install.lock"));
    world.ok(&["install"]);
    assert!(hooks.join("shim.mjs").is_file());
}

#[test]
fn a_read_only_patch_file_is_never_changed() {
    let world = World::new();
    let path = world.dsh_home.join("cordis.patch.yml");
    write(&path, "- id: a\n");
    let writable = path.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    for command in ["install", "uninstall"] {
        let before = fs::read(&path).unwrap();
        fs::set_permissions(&path, read_only.clone()).unwrap();
        for args in [&[command, "--dry-run"][..], &[command]] {
            assert!(world.fails(args).contains("it is read-only"), "{args:?}");
        }
        if command == "uninstall" {
            // With the row in place, the files beside it are still renewed.
            for renewing in ["status", "install"] {
                fs::remove_file(world.state.join("hooks/shim.mjs")).unwrap();
                world.ok(&[renewing]);
                assert!(world.state.join("hooks/shim.mjs").exists());
            }
        }
        assert_eq!(fs::read(&path).unwrap(), before);
        fs::set_permissions(&path, writable.clone()).unwrap();
        world.ok(&[command]);
    }
}

/// Only root can give a home to someone else. For anyone else, this shows that the mode is kept.
#[test]
#[cfg(unix)]
fn all_that_is_written_in_a_home_belongs_to_its_owner() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let owner = |path: &std::path::Path| path.metadata().map(|it| (it.uid(), it.gid())).unwrap();
    let world = World::new();
    world.save(&world.log().turn(&[]));
    let path = world.dsh_home.join("cordis.patch.yml");
    write(&path, "- id: a\n");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let _ = chown(&world.dsh_home, Some(1234), Some(1234));
    let _ = chown(&path, Some(1234), Some(2345));
    let before = owner(&path);
    for args in [
        &["install"][..],
        &["config", "set", "shadow=on"],
        &["uninstall"],
    ] {
        world.ok(args);
        assert_eq!(owner(&path), before);
        assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o640);
        for entry in walkdir::WalkDir::new(&world.state) {
            let entry = entry.unwrap();
            assert_eq!(owner(entry.path()), owner(&world.dsh_home), "{entry:?}");
        }
    }
    fs::remove_file(&path).unwrap();
    world.ok(&["install"]);
    assert_eq!(owner(&path), owner(&world.dsh_home));
}
