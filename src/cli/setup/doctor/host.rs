//! Checks DSH's side: the installation and DSH's version.

use super::{Check, install};
use crate::dsh::version;
use crate::environment::Environment;
use crate::fold::{Index, Tree};
use std::cmp::Ordering;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

pub fn checks(env: &Environment, index: &Index) -> Vec<Check> {
    let trees = index.trees();
    let mut checks = install::checks(env, trees.first());
    checks.push(dsh_version(env, trees.first()));
    checks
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
pub fn first_line_of(command: &mut Command, input: &str, patience: Duration) -> Option<String> {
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
