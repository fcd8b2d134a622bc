//! Checks `te`'s side: the state folder, settings, logs, the clock and recent errors.

use super::Check;
use crate::cli::context::Context;
use crate::cli::output::when;
use crate::environment::Environment;
use crate::fold::{self, Index};
use crate::session::Distillery;
use crate::store::file::{self, Durability};
use crate::store::{Activity, Bill, Learned, SET_ASIDE, SessionRecord, Stored, age, format_of};
use crate::usage::counted;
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
                format!("{more} more with a problem"),
                "Run `te doctor` in a terminal, and mend the first ones.",
            )
        }));
        checks.extend(if found.is_empty() {
            vec![Check::ok(name, "all readable")]
        } else {
            found
        });
    }
    let resolved = env.settings(Some(&repository.key));
    let mut settings: Vec<Check> = crate::wording::settings::warnings(&resolved.warnings)
        .into_iter()
        .chain(env.prices().1)
        .map(|warning| {
            Check::problem(
                "settings",
                warning,
                "Mend it; `te config show` gives the files.",
            )
        })
        .collect();
    if !resolved.settings.enabled {
        settings.push(Check::warning(
            "settings",
            "te is off here",
            "Unset TE_DISABLE, or run `te config unset enabled`.",
        ));
    }
    checks.extend(if settings.is_empty() {
        vec![Check::ok("settings", "valid")]
    } else {
        settings
    });
    if !repository.root.exists() {
        checks.push(Check::warning(
            "checkout",
            format!("{} is gone", repository.root.display()),
            "Nothing to do: its spending is kept.",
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
            format!(
                "a session is dated {}, which is in the future",
                when(latest)
            ),
            "Check the clock: days and peak prices follow it.",
        ));
    }
    checks.push(errors(env));
    Ok((checks, index))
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
                    "A long first read may be running. If this lasts, end that te process."
                }
                Some(crate::store::Fault::Newer(_)) => "Upgrade te.",
                _ => "Free some space or make the folder writable, or set TE_HOME to another.",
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
                format!(
                    "{} was damaged",
                    path.display().to_string().trim_end_matches(SET_ASIDE)
                ),
                "te rebuilds it, or uses its good copy. If this recurs, check the disk.",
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
                format!("{} was written by a newer te", path.display()),
                "Upgrade te. The file is left alone.",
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
        (_, Some("distiller.json")) => Distillery::FORMAT,
        (_, Some("activity.json")) => Activity::FORMAT,
        _ => 1,
    }
}

fn logs(index: &Index) -> Vec<Check> {
    let problems = index.logs.iter().filter_map(|(path, entry)| {
        Some((path, crate::wording::gaps::gap(*entry.gaps.first()?, 1)))
    });
    let remedy = "The rest is counted. If DSH is newer than te, upgrade te.";
    let unlisted = index
        .unlisted
        .iter()
        .map(|gap| crate::wording::gaps::gap(*gap, 1));
    let in_logs = problems.map(|(path, problem)| format!("{path}: {problem}"));
    unlisted
        .chain(in_logs)
        .map(|detail| Check::warning("logs", detail, remedy))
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
        return Check::ok("errors", "none in the last week");
    };
    let detail = format!(
        "{} in the last week, most often \"{commonest}\"",
        counted(kinds.values().sum::<usize>(), "error")
    );
    Check::warning(
        "errors",
        detail,
        format!(
            "Sessions went on without te at those moments. See {}.",
            env.store.error_log().display()
        ),
    )
}
