//! The one place that reads the process's environment and the clock.

mod budgets;
mod checkout;
mod errors;
mod identity;
mod memory;

pub use budgets::span_at;
pub use identity::is_here;
pub use memory::Memory;

use crate::call::{Place, path};
use crate::config::{Language, Resolved, Settings, Source, Warning, entries_of};
use crate::dsh;
use crate::mechanisms::compaction::Habits;
use crate::messages;
use crate::money::usage::Prices;
use crate::os;
use crate::store::{Repository, Store};
use anyhow::{Context, Result};
use chrono::{DateTime, Local, NaiveDate, Utc};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Environment {
    pub home: PathBuf,
    pub dsh: dsh::Home,
    pub store: Store,
    pub now_ms: i64,
    /// The `TE_*` variables, without that prefix.
    variables: Vec<(String, String)>,
    found: Arc<memory::Found>,
}

impl Environment {
    pub fn of_process() -> Result<Self> {
        let home = env::home_dir().unwrap_or_default();
        let variables = own_variables();
        // As in DSH, a blank value is unset and `~` is the home folder.
        let folder = |value: Option<OsString>| {
            let value = PathBuf::from(value.filter(|it| !it.to_string_lossy().trim().is_empty())?);
            Some(
                value
                    .strip_prefix("~")
                    .map_or(value.clone(), |rest| home.join(rest)),
            )
        };
        let default_dsh = home.is_absolute().then(|| home.join(".dsh"));
        let dsh = std::path::absolute(
            folder(env::var_os("DSH_HOME"))
                .or(default_dsh)
                .with_context(|| crate::say!("no-home"))?,
        )?;
        // A relative TE_HOME must not put state into whichever checkout is current.
        let chosen = variables
            .iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case("home"));
        let root = folder(chosen.map(|(_, value)| value.clone()))
            .map_or(dsh.join("te"), |root| dsh.join(root));
        let is_shared = root != dsh.join("te");
        let as_text = |(name, value): (String, OsString)| (name, value.to_string_lossy().into());
        let variables = variables.into_iter().map(as_text).collect();
        Ok(Self {
            home,
            dsh: dsh::Home { path: dsh },
            store: Store { root, is_shared },
            now_ms: Utc::now().timestamp_millis(),
            variables,
            found: Arc::default(),
        })
    }

    /// From the settings files alone: what holds whichever process asks.
    pub fn stored_settings(&self, repository: Option<&str>) -> Resolved {
        let mut resolved = Resolved::default();
        let mut keys = vec![None];
        let outer = repository.and_then(|key| self.store.outer_folders(key).load().ok()?);
        let outer = outer.unwrap_or_default().0;
        keys.extend(
            outer
                .iter()
                .rev()
                .map(String::as_str)
                .chain(repository)
                .map(Some),
        );
        for key in keys {
            let source = key.map_or(Source::Global, |_| Source::Repository);
            let (object, problem) = self.store.settings(key).read_or_last_good();
            resolved.warnings.extend(problem.map(Warning::File));
            resolved.apply(source, entries_of(&object));
            self.keep_units(&mut resolved, key);
        }
        resolved
    }

    pub fn settings(&self, repository: Option<&str>) -> Resolved {
        let mut resolved = self.stored_settings(repository);
        resolved.apply_environment(&self.variables);
        resolved
    }

    /// From the `TE_*` variables alone.
    pub fn variable_settings(&self) -> Resolved {
        let mut resolved = Resolved::default();
        resolved.apply_environment(&self.variables);
        resolved
    }

    /// The CI job that `TE_JOB` names.
    pub fn job(&self) -> Option<&str> {
        let mut variables = self.variables.iter();
        let (_, job) = variables.rfind(|(name, _)| name.eq_ignore_ascii_case("job"))?;
        Some(job.trim()).filter(|job| !job.is_empty())
    }

    pub fn is_in_ci(&self) -> bool {
        env::var("CI")
            .is_ok_and(|value| !["", "0", "false"].contains(&value.trim().to_lowercase().as_str()))
    }

    /// With what is wrong in the user's table, if anything.
    pub fn prices(&self) -> (Prices, Option<String>) {
        let (table, problem) = self.store.prices().read_or_last_good();
        (
            Prices::built_in()
                .extended(&table)
                .unwrap_or_else(|_| Prices::built_in()),
            problem,
        )
    }

    /// Lets an upgrade take effect. A failure leaves the earlier version running, which `te doctor` reports.
    pub fn refresh_installation(&self) {
        // There is no such path while an upgrade replaces this very binary.
        if let Ok(binary) = os::this_binary()
            && let Err(error) = self.dsh.refresh(&binary)
        {
            self.log_error("upgrade", &error);
        }
    }

    pub fn habits(&self) -> Habits {
        self.store.habits().load_or_default().unwrap_or_default()
    }

    pub fn place(&self, repository: &Repository) -> Place {
        Place {
            root: path::clean(&repository.root.to_string_lossy()),
            home: path::clean(&self.home.to_string_lossy()),
        }
    }
}

/// The `TE_*` variables in any letter case, without that prefix. Those in capitals come last, and so win.
fn own_variables() -> Vec<(String, OsString)> {
    let is_own = |name: &String| {
        name.get(..3)
            .is_some_and(|it| it.eq_ignore_ascii_case("TE_"))
    };
    let named = env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    let mut own = Vec::from_iter(named.filter(|(name, _)| is_own(name)));
    own.sort_by(|a, b| b.0.cmp(&a.0));
    Vec::from_iter(
        own.into_iter()
            .map(|(name, value)| (name[3..].to_owned(), value)),
    )
}

pub fn speak_as_set(settings: &Settings) {
    match settings.language {
        Language::Auto => {
            // The shim sets this once DSH's window has told it.
            if let Ok(tag) = env::var("TE_WINDOW_LANGUAGE") {
                messages::choose(messages::Language::of_tag(&tag));
            }
        }
        Language::English => messages::choose(messages::Language::English),
        Language::Chinese => messages::choose(messages::Language::Chinese),
    }
}

pub fn local_time(time_ms: i64) -> DateTime<Local> {
    DateTime::from_timestamp_millis(time_ms)
        .unwrap_or_default()
        .with_timezone(&Local)
}

pub fn local_day(time_ms: i64) -> NaiveDate {
    local_time(time_ms).date_naive()
}
