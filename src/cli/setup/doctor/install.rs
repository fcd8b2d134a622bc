//! Checks the installation: the patch row or the package, the shim and the hook.

use super::check::Check;
use super::probe::first_line_of;
use crate::dsh::patch::PatchRow;
use crate::environment::Environment;
use crate::fold::Tree;
use crate::say;
use crate::store::age;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const RECENT_MS: i64 = 7 * 24 * 3_600_000;

pub fn checks(env: &Environment, latest: Option<&Tree>) -> Vec<Check> {
    let path = env.dsh.patch_file();
    let packages = env.dsh.packages();
    let mut checks = Vec::new();
    match env.dsh.installed_row() {
        Err(error) => checks.push(Check::problem(
            "install",
            format!("{error:#}"),
            say!("check-patch-remedy"),
        )),
        Ok(None) if packages.is_empty() => checks.push(Check::problem(
            "install",
            say!("check-no-row", path = path.display()),
            say!("check-no-row-remedy"),
        )),
        Ok(None) => {}
        Ok(Some(_)) if env.dsh.is_row_disabled() && packages.is_empty() => {
            checks.push(Check::problem(
                "install",
                say!("check-row-disabled", path = path.display()),
                say!("check-row-disabled-remedy"),
            ));
        }
        Ok(Some(row)) => {
            let source = Path::new(&row.bin);
            let binary = env.dsh.binary_for(source).unwrap_or(source.to_owned());
            checks.push(Check::ok("install", path.display().to_string()));
            checks.push(shim(env, &row));
            checks.push(hook(&binary, say!("check-reinstall")));
            checks.extend(latest.and_then(|latest| unseen(env, &row, latest)));
        }
    }
    for (profile, binary) in packages {
        checks.push(Check::ok(
            "install",
            say!("check-package", profile = profile),
        ));
        checks.push(hook(&binary, say!("check-package-remedy")));
    }
    checks
}

fn shim(env: &Environment, row: &PatchRow) -> Check {
    let path = env.dsh.path.join(row.shim.trim_start_matches("./"));
    if !path.exists() {
        let detail = say!("check-shim-missing", path = path.display());
        Check::problem("shim", detail, say!("check-reinstall"))
    } else if !env.dsh.shim_is_current() {
        Check::warning("shim", say!("check-shim-other"), say!("check-reinstall"))
    } else {
        Check::ok("shim", say!("check-shim-current"))
    }
}

fn hook(binary: &Path, remedy: String) -> Check {
    let reply = first_line_of(
        Command::new(binary).arg("hook").env_remove("TE_DISABLE"),
        r#"{"hook_event_name":"Ping"}"#,
        Duration::from_secs(2),
    );
    let reply: serde_json::Value = reply
        .and_then(|reply| serde_json::from_str(&reply).ok())
        .unwrap_or_default();
    let path = binary.display();
    match reply["version"].as_str() {
        Some(env!("CARGO_PKG_VERSION")) => Check::ok("hook", say!("check-hook", path = path)),
        Some(other) => {
            let detail = say!("check-hook-other", version = other, path = path);
            Check::warning("hook", detail, remedy)
        }
        None => Check::problem("hook", say!("check-hook-silent", path = path), remedy),
    }
}

/// All can look right while DSH never loads the shim.
fn unseen(env: &Environment, row: &PatchRow, latest: &Tree) -> Option<Check> {
    let entry = latest.top.1;
    let installed_ms_ago = age(&env.dsh.path.join(&row.shim))?.as_millis() as i64;
    let is_since_install = env.now_ms - entry.last_ms < RECENT_MS.min(installed_ms_ago);
    let settings = env.stored_settings(Some(&entry.repository)).settings;
    let was_seen = env.store.session(&entry.session).path.exists();
    (is_since_install && settings.enabled && !was_seen)
        .then(|| Check::warning("hook", say!("check-unseen"), say!("check-unseen-remedy")))
}
