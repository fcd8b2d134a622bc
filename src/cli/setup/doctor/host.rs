//! Checks DSH's side: the patch row, the shim, the hook and DSH's version.

use super::Check;
use crate::dsh::patch::Row;
use crate::dsh::version;
use crate::environment::Environment;
use crate::fold::{Index, Tree};
use crate::store::age;
use std::cmp::Ordering;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const REINSTALL: &str = "Run `te install`, then restart DSH.";
const RECENT_MS: i64 = 7 * 24 * 3_600_000;

pub fn checks(env: &Environment, index: &Index) -> Vec<Check> {
    let (path, packages, trees) = (env.dsh.patch_file(), env.dsh.packages(), index.trees());
    let mut checks = Vec::new();
    match env.dsh.installed_row() {
        Err(error) => checks.push(Check::problem(
            "install",
            format!("{error:#}"),
            "Mend that file: DSH cannot start on it either.",
        )),
        Ok(None) if packages.is_empty() => {
            checks.push(Check::problem(
                "install",
                format!("{} has no row for te", path.display()),
                "Run `te install`.",
            ));
        }
        Ok(None) => {}
        Ok(Some(_)) if env.dsh.is_row_disabled() && packages.is_empty() => {
            checks.push(Check::problem(
                "install",
                format!(
                    "{} disables `id: te`, so DSH runs without it",
                    path.display()
                ),
                "Take out its `disabled: true`.",
            ))
        }
        Ok(Some(row)) => {
            checks.extend([
                Check::ok("install", path.display().to_string()),
                shim(env, &row),
                hook(row.bin.as_ref(), REINSTALL),
            ]);
            checks.extend(trees.first().and_then(|latest| unseen(env, &row, latest)));
        }
    }
    for (profile, bin) in packages {
        checks.extend([
            Check::ok("install", format!("as a package, in {profile}")),
            hook(&bin, "Add the package for this system again."),
        ]);
    }
    checks.push(dsh_version(env, trees.first()));
    checks
}

fn shim(env: &Environment, row: &Row) -> Check {
    match Path::new(&row.shim).exists() {
        false => Check::problem("shim", format!("{} is missing", row.shim), REINSTALL),
        true if !env.dsh.shim_is_current() => {
            Check::warning("shim", "it is not this version's", REINSTALL)
        }
        true => Check::ok("shim", "current"),
    }
}

fn hook(bin: &Path, remedy: &str) -> Check {
    let ping = r#"{"hook_event_name":"Ping"}"#;
    let reply = first_line_of(
        Command::new(bin).arg("hook").env_remove("TE_DISABLE"),
        ping,
        Duration::from_secs(2),
    );
    let reply: serde_json::Value = reply
        .and_then(|reply| serde_json::from_str(&reply).ok())
        .unwrap_or_default();
    let bin = bin.display();
    match reply["version"].as_str() {
        Some(env!("CARGO_PKG_VERSION")) => Check::ok("hook", format!("{bin} answers")),
        Some(other) => Check::warning("hook", format!("DSH runs te {other}, at {bin}"), remedy),
        None => Check::problem(
            "hook",
            format!("{bin} is missing or does not answer, so DSH runs without te"),
            remedy,
        ),
    }
}

/// All can look right while DSH never loads the shim.
fn unseen(env: &Environment, row: &Row, latest: &Tree) -> Option<Check> {
    let entry = latest.top.1;
    let is_since_install =
        env.now_ms - entry.last_ms < RECENT_MS.min(age(row.shim.as_ref())?.as_millis() as i64);
    let should_be_seen = is_since_install
        && env
            .stored_settings(Some(&entry.repository))
            .settings
            .enabled;
    let remedy = "Restart DSH. If this lasts, look for TE_DISABLE or TE_HOME in its environment, or a row that disables `id: te`.";
    (should_be_seen && !env.store.session(&entry.session).path.exists())
        .then(|| Check::warning("hook", "the latest session ran without te", remedy))
}

fn dsh_version(env: &Environment, latest: Option<&Tree>) -> Check {
    let printed = first_line_of(&mut env.dsh.version_command(), "", Duration::from_secs(15))
        .unwrap_or_default();
    let too_old = |what: &str| {
        let detail = format!(
            "{what}: before 0.2, DSH does not wait for a plugin when a session starts, so te's shim does nothing"
        );
        Check::problem(
            "DSH",
            detail,
            "Upgrade DSH. Its logs are read all the same.",
        )
    };
    match (version::printed(&printed), latest) {
        (Some((name, Ordering::Less)), _) => too_old(name),
        (Some((name, Ordering::Equal)), _) => Check::ok("DSH", name),
        (Some((name, Ordering::Greater)), _) => Check::ok(
            "DSH",
            format!("{name}, newer than te was tested with; what it lacks is switched off"),
        ),
        (None, Some(latest)) if version::is_from_older(latest.top.0) => {
            too_old("the latest log is from DSH 0.1")
        }
        (None, Some(_)) => Check::ok("DSH", "not on PATH, but its logs are from 0.2 or later"),
        (None, None) => Check::warning(
            "DSH",
            "not on PATH, and it has no logs yet",
            "If its home is elsewhere, set DSH_HOME.",
        ),
    }
}

/// The first line that it prints in time. Closing the pipe also ends a grandchild that would print for ever.
fn first_line_of(command: &mut Command, input: &str, patience: Duration) -> Option<String> {
    const LONGEST_LINE: u64 = 4096;
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let _ = child.stdin.take()?.write_all(input.as_bytes());
    let (output, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    std::thread::spawn(move || {
        sender.send(BufReader::new(output.take(LONGEST_LINE)).lines().next())
    });
    let line = receiver.recv_timeout(patience);
    let _ = child.kill().and_then(|()| child.wait());
    line.ok()??.ok()
}
