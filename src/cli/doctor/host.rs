//! Checks DSH's side: the patch row, the shim, the hook and DSH's version.

use super::Check;
use crate::dsh::log_version;
use crate::dsh::patch::Row;
use crate::environment::Environment;
use crate::fold::Index;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TESTED_DSH: (u32, u32) = (0, 2);
const REINSTALL: &str = "Run `te install`, then restart DSH.";

pub fn checks(env: &Environment, index: &Index) -> Vec<Check> {
    let (path, profiles) = (env.dsh.patch_file(), env.dsh.profiles_with_package());
    let mut checks = match env.dsh.installed_row() {
        Err(error) => {
            vec![Check::problem("install", format!("{error:#}"), "Mend that file: DSH cannot start on it either.")]
        }
        Ok(None) if profiles.is_empty() => {
            vec![Check::problem("install", format!("{} has no row for te", path.display()), "Run `te install`.")]
        }
        Ok(None) => vec![Check::ok("install", format!("as a package, in {}", profiles.join(", ")))],
        Ok(Some(row)) => vec![Check::ok("install", path.display().to_string()), shim(env, &row), hook(&row.bin)],
    };
    checks.push(version(env, index));
    checks
}

fn shim(env: &Environment, row: &Row) -> Check {
    match Path::new(&row.shim).exists() {
        false => Check::problem("shim", format!("{} is missing", row.shim), REINSTALL),
        true if !env.dsh.shim_is_current() => Check::warning("shim", "it is not this version's", REINSTALL),
        true => Check::ok("shim", "current"),
    }
}

fn hook(bin: &str) -> Check {
    let reply = output_of(
        Command::new(bin).arg("hook").env_remove("TE_DISABLE"),
        r#"{"hook_event_name":"Ping"}"#,
        Duration::from_secs(2),
    );
    let reply: serde_json::Value = reply.and_then(|reply| serde_json::from_str(&reply).ok()).unwrap_or_default();
    match reply["version"].as_str() {
        Some(env!("CARGO_PKG_VERSION")) => Check::ok("hook", format!("{bin} answers")),
        Some(other) => Check::warning("hook", format!("DSH runs te {other}, at {bin}"), REINSTALL),
        None => {
            Check::problem("hook", format!("{bin} is missing or does not answer, so DSH runs without te"), REINSTALL)
        }
    }
}

fn version(env: &Environment, index: &Index) -> Check {
    let mut command = Command::new(which::which_global("dsh").unwrap_or_else(|_| "dsh".into()));
    command.arg("--version").env("DSH_HOME", &env.dsh.path).env("DSH_TELEMETRY_DISABLED", "1");
    let printed = output_of(&mut command, "", Duration::from_secs(15)).unwrap_or_default();
    let numbered = printed.split_whitespace().find_map(|word| {
        let mut numbers = word.trim_start_matches('v').split('.').map(|number| number.parse::<u32>().ok());
        Some((word, (numbers.next()??, numbers.next()??)))
    });
    let too_old = |what: String| {
        let detail = format!(
            "{what}: before 0.2, DSH does not wait for a plugin when a session starts, so te's shim does nothing"
        );
        Check::problem("DSH", detail, "Upgrade DSH. Its logs are read all the same.")
    };
    let latest_log = index.trees().first().and_then(|tree| log_version(tree.top.0));
    match numbered {
        Some((word, number)) if number < TESTED_DSH => too_old(word.to_owned()),
        Some((word, number)) if number > TESTED_DSH => {
            Check::ok("DSH", format!("{word}, newer than te was tested with; what it lacks is switched off"))
        }
        Some((word, _)) => Check::ok("DSH", word),
        None if latest_log == Some(3) => too_old("the latest log is from DSH 0.1".to_owned()),
        None if latest_log.is_some() => Check::ok("DSH", "not on PATH, but its logs are from 0.2 or later"),
        None => Check::warning("DSH", "not on PATH, and it has no logs yet", "If its home is elsewhere, set DSH_HOME."),
    }
}

/// `None` if it fails or takes too long. A file takes the output, since a grandchild could hold a pipe open.
fn output_of(command: &mut Command, input: &str, patience: Duration) -> Option<String> {
    let output = tempfile::NamedTempFile::new().ok()?;
    let mut child = command.stdin(Stdio::piped()).stdout(output.reopen().ok()?).stderr(Stdio::null()).spawn().ok()?;
    let _ = child.stdin.take()?.write_all(input.as_bytes());
    let started = Instant::now();
    while child.try_wait().ok()?.is_none() && started.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(5));
    }
    let _ = child.kill();
    child.wait().ok()?.success().then(|| std::fs::read_to_string(output.path()).ok())?
}
