//! The one place that reads the process's environment and the clock.

mod budgets;
mod checkout;
mod errors;
mod identity;
mod memory;

pub use memory::Memory;

use crate::call::{Place, path};
use crate::config::{Language, Resolved, Settings, Source, Warning, entries_of};
use crate::dsh;
use crate::messages;
use crate::store::{Repository, Store};
use crate::usage::Prices;
use anyhow::{Context, Result};
use chrono::{DateTime, Local, NaiveDate, Utc};
use std::env;
use std::path::PathBuf;

pub struct Environment {
    pub home: PathBuf,
    pub dsh: dsh::Home,
    pub store: Store,
    pub now_ms: i64,
    /// The `TE_*` variables, without that prefix.
    variables: Vec<(String, String)>,
}

impl Environment {
    pub fn of_process() -> Result<Self> {
        let home = env::home_dir().unwrap_or_default();
        // As in DSH, a blank value is unset and `~` is the home folder.
        let folder = |name: &str| {
            let value = PathBuf::from(
                env::var_os(name).filter(|value| !value.to_string_lossy().trim().is_empty())?,
            );
            Some(
                value
                    .strip_prefix("~")
                    .map_or(value.clone(), |rest| home.join(rest)),
            )
        };
        let default_dsh = home.is_absolute().then(|| home.join(".dsh"));
        let dsh = std::path::absolute(
            folder("DSH_HOME")
                .or(default_dsh)
                .with_context(|| crate::say!("no-home"))?,
        )?;
        // A relative TE_HOME must not put state into whichever checkout is current.
        let root = folder("TE_HOME").map_or(dsh.join("te"), |root| dsh.join(root));
        let is_shared = root != dsh.join("te");
        let own = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((
                crate::os::comparable(name.to_str()?)
                    .strip_prefix("TE_")?
                    .to_owned(),
                value.to_string_lossy().into_owned(),
            ))
        };
        let variables = env::vars_os().filter_map(own).collect();
        Ok(Self {
            home,
            dsh: dsh::Home { path: dsh },
            store: Store { root, is_shared },
            now_ms: Utc::now().timestamp_millis(),
            variables,
        })
    }

    /// From the settings files alone: what holds whichever process asks.
    pub fn stored_settings(&self, repository: Option<&str>) -> Resolved {
        let mut resolved = Resolved::default();
        for (source, key) in [(Source::Global, None)]
            .into_iter()
            .chain(repository.map(|key| (Source::Repository, Some(key))))
        {
            let (object, problem) = self.store.settings(key).read_or_last_good();
            resolved.warnings.extend(problem.map(Warning::File));
            resolved.apply(source, entries_of(&object));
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

    pub fn place(&self, repository: &Repository) -> Place {
        Place {
            root: path::clean(&repository.root.to_string_lossy()),
            home: path::clean(&self.home.to_string_lossy()),
        }
    }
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
