//! Checks `te`'s side: the state folder, settings, logs, the clock and recent errors.

use super::check::Check;
use crate::cli::context::Context;
use crate::cli::output::when;
use crate::environment::Environment;
use crate::fold::{self, Index};
use crate::say;
use crate::session::{Decisions, DistillerState, MissingPrograms};
use crate::store::Repository;
use crate::store::file::{self, Durability};
use crate::store::{Activity, Bill, Learned, SET_ASIDE, SessionRecord, Stored, age, format_of};
use anyhow::Result;
use chrono::DateTime;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const RECENT: Duration = Duration::from_secs(7 * 24 * 3600);
const LISTED: usize = 5;

pub fn checks(context: &Context) -> Result<(Vec<Check>, Index)> {
    let env = &context.env;
    let repository = context.repository()?;
    let (state, index) = folder(context);
    // Paths name other projects, and DSH uploads what is printed in a session.
    let is_private = context.session.is_some();
    let mut checks = vec![state];
    for (name, mut found) in [("files", files(env)), ("logs", logs(&index))] {
        let more = found
            .len()
            .saturating_sub(if is_private { 0 } else { LISTED });
        found.truncate(found.len() - more);
        found.extend((more > 0).then(|| {
            Check::warning(
                name,
                say!("doctor-more", count = more),
                say!("doctor-more-remedy"),
            )
        }));
        checks.extend(if found.is_empty() {
            vec![Check::ok(name, say!("doctor-readable"))]
        } else {
            found
        });
    }
    let mut resolved = env.settings_in(&repository);
    resolved.warnings.extend(env.refused_facts(&repository));
    let mut settings: Vec<Check> = crate::wording::settings::warnings(&resolved.warnings)
        .into_iter()
        .chain(env.prices().1)
        .map(|warning| Check::problem("settings", warning, say!("doctor-settings-remedy")))
        .collect();
    if !resolved.settings.enabled {
        settings.push(Check::warning(
            "settings",
            say!("doctor-off"),
            say!("doctor-off-remedy"),
        ));
    }
    checks.extend(if settings.is_empty() {
        vec![Check::ok("settings", say!("doctor-valid"))]
    } else {
        settings
    });
    checks.extend(left_behind(env, &index, &repository));
    if !repository.root.exists() {
        checks.push(Check::warning(
            "checkout",
            say!("doctor-gone", path = repository.root.display()),
            say!("doctor-gone-remedy"),
        ));
    }
    if let Some(latest) = index
        .logs
        .values()
        .map(|entry| entry.last_ms)
        .max()
        .filter(|latest| *latest > env.now_ms + 600_000)
    {
        checks.push(Check::warning(
            "clock",
            say!("doctor-future", time = when(latest)),
            say!("doctor-future-remedy"),
        ));
    }
    checks.push(errors(env));
    Ok((checks, index))
}

/// Settings of the repository that this folder was before, where it has none of its own.
fn left_behind(env: &Environment, index: &Index, repository: &Repository) -> Option<Check> {
    let has_settings = |key: &str| env.store.settings(Some(key)).path.exists();
    let is_earlier =
        |known: &&Repository| known.root == repository.root && has_settings(&known.key);
    let earlier = index.repositories.values().find(is_earlier);
    let earlier = earlier.filter(|_| !has_settings(&repository.key))?;
    Some(Check::warning(
        "checkout",
        say!("doctor-left-behind", label = earlier.label),
        say!("doctor-left-behind-remedy", key = earlier.key),
    ))
}

fn folder(context: &Context) -> (Check, Index) {
    let store = &context.env.store;
    let probe = store.root.join(format!("{}probe", file::TEMPORARY_PREFIX));
    let writable = file::write(&probe, b"te", Durability::Synced)
        .and_then(|()| Ok(std::fs::remove_file(&probe)?));
    let folded = writable
        .and_then(|()| context.try_fold(&fold::lock(&context.env, Duration::from_secs(5))?, &[]));
    let (failure, index) = match folded {
        Ok(folded) => (folded.failures.into_iter().next(), folded.index),
        Err(failure) => (
            Some(failure),
            store.index().load_or_default().unwrap_or_default(),
        ),
    };
    let check = failure.map_or(
        Check::ok("state", store.root.display().to_string()),
        |failure| {
            let remedy = match failure.downcast_ref() {
                Some(crate::store::Fault::Locked(_)) => {
                    say!("doctor-locked-remedy")
                }
                Some(crate::store::Fault::Newer(_)) => say!("doctor-upgrade"),
                _ => say!("doctor-unwritable-remedy"),
            };
            Check::problem("state", context.explain(&failure), remedy)
        },
    );
    (check, index)
}

fn files(env: &Environment) -> Vec<Check> {
    let check = |path: &Path| {
        let name = path.file_name()?.to_str()?;
        let damaged = || {
            Check::warning(
                "files",
                say!(
                    "doctor-damaged",
                    path = path.display().to_string().trim_end_matches(SET_ASIDE)
                ),
                say!("doctor-damaged-remedy"),
            )
        };
        if name.ends_with(SET_ASIDE) {
            return age(path).filter(|age| *age < RECENT).map(|_| damaged());
        }
        let is_document =
            name.ends_with(".json") && !["config.json", "prices.json"].contains(&name);
        let bytes = is_document.then(|| std::fs::read(path).ok())??;
        if format_of(&bytes).is_some_and(|format| format > newest_format(path)) {
            return Some(Check::problem(
                "files",
                say!("fault-newer", path = path.display()),
                say!("doctor-newer-remedy"),
            ));
        }
        let is_set_aside = file::with_suffix(path, SET_ASIDE).exists();
        (serde_json::from_slice::<IgnoredAny>(&bytes).is_err() && !is_set_aside).then(damaged)
    };
    env.store
        .files()
        .iter()
        .filter_map(|path| check(path))
        .collect()
}

fn newest_format(path: &Path) -> u64 {
    let name = |path: Option<&Path>| {
        path.and_then(Path::file_name)
            .and_then(|name| name.to_str())
            .map(str::to_owned)
    };
    match (name(path.parent()).as_deref(), name(Some(path)).as_deref()) {
        (Some("summaries"), _) => fold::Folded::FORMAT,
        (Some("spending"), _) => Bill::FORMAT,
        (Some("live"), _) => SessionRecord::FORMAT,
        (_, Some("fold-index.json")) => Index::FORMAT,
        (_, Some("knowledge.json")) => Learned::FORMAT,
        (_, Some("distiller.json")) => DistillerState::FORMAT,
        (_, Some("activity.json")) => Activity::FORMAT,
        (_, Some("decisions.json")) => Decisions::FORMAT,
        (_, Some("missing-programs.json")) => MissingPrograms::FORMAT,
        _ => 1,
    }
}

fn logs(index: &Index) -> Vec<Check> {
    let problems = index.logs.iter().filter_map(|(path, entry)| {
        Some((path, crate::wording::gaps::gap(*entry.gaps.first()?, 1)))
    });

    let unlisted = index
        .unlisted
        .iter()
        .map(|gap| crate::wording::gaps::gap(*gap, 1));
    let in_logs = problems.map(|(path, problem)| format!("{path}: {problem}"));
    unlisted
        .chain(in_logs)
        .map(|detail| Check::warning("logs", detail, say!("doctor-logs-remedy")))
        .collect()
}

fn errors(env: &Environment) -> Check {
    let log = std::fs::read_to_string(env.store.error_log()).unwrap_or_default();
    let mut kinds: BTreeMap<&str, usize> = BTreeMap::new();
    for (time, kind) in log.lines().filter_map(|line| line.split_once(' ')) {
        if DateTime::parse_from_rfc3339(time)
            .is_ok_and(|time| env.now_ms - time.timestamp_millis() < RECENT.as_millis() as i64)
        {
            *kinds.entry(kind).or_default() += 1;
        }
    }
    let Some((commonest, _)) = kinds.iter().max_by_key(|(_, count)| **count) else {
        return Check::ok("errors", say!("doctor-no-errors"));
    };
    let count: usize = kinds.values().sum();
    Check::warning(
        "errors",
        say!("doctor-errors", count = count, commonest = commonest),
        say!(
            "doctor-errors-remedy",
            path = env.store.error_log().display()
        ),
    )
}
