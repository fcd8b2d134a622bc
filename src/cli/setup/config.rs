//! `te config`

use crate::cli::context::Context;
use crate::config::{
    GLOBAL_KEYS, KEYS, Settings, Source, THRESHOLD_PREFIX, THRESHOLDS, entries_of, known_key,
    normal_key,
};
use crate::environment::Environment;
use crate::say;
use crate::store::Repository;
use crate::wording::settings as wording;
use anyhow::{Result, anyhow, bail};
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp};
use serde_json::{Map, Value, json};

#[derive(clap::Args)]
pub struct Args {
    /// For all repositories, and not just this one
    #[arg(long, global = true)]
    global: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Each setting with its value and where that comes from (the default)
    Show,
    /// Change settings. If one is wrong, none is changed
    Set {
        /// Such as loopguard=off
        #[arg(required = true, value_name = "KEY=VALUE")]
        pairs: Vec<String>,
    },
    /// Go back to the global value, or to the default
    Unset {
        /// Such as loopguard
        #[arg(required = true)]
        keys: Vec<String>,
    },
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let repository = context.repository()?;
    let changes: Vec<(String, Option<String>)> = match &args.action {
        None | Some(Action::Show) => {
            return show(Some(&repository).filter(|_| !args.global), context);
        }
        Some(Action::Set { pairs }) => {
            assignments(pairs, context.env.settings(Some(&repository.key)).settings)?
        }
        Some(Action::Unset { keys }) => keys.iter().map(|key| (meant_key(key), None)).collect(),
    };
    if changes.iter().any(|(key, _)| key == "enabled") {
        // What happened so far is read under the setting that held then.
        context.fold();
    }
    let file = |global: bool| {
        context
            .env
            .store
            .settings((!global).then_some(&repository.key))
    };
    let is_in = |object: &Map<String, Value>, key: &str| {
        entries_of(object)
            .iter()
            .any(|(stored, _)| meant_key(stored) == key)
    };
    // A global key that strayed into the repository's file is unset there.
    let strays = matches!(args.action, Some(Action::Unset { .. }))
        .then(|| file(false).read().ok())
        .flatten()
        .unwrap_or_default();
    let is_global = |key: &str| args.global || GLOBAL_KEYS.contains(&key) && !is_in(&strays, key);
    for (key, _) in &changes {
        // A misspelt key that is in the file can be unset.
        let is_stored = is_in(&file(is_global(key)).read()?, key);
        if let (Err(problem), false) = (known_key(key), is_stored) {
            bail!(wording::problem(&problem));
        }
    }
    let is_unused_folder =
        !repository.root.join(".git").exists() && !context.env.store.knows(&repository.key);
    if is_unused_folder && changes.iter().any(|(key, _)| !is_global(key)) {
        let folder = repository.root.display();
        context
            .out
            .warn([say!("config-no-checkout", folder = folder)]);
    }
    if changes.iter().any(|(key, _)| key == "currency") {
        pin_budget_currencies(&context.env)?;
    }
    let mut said = Vec::new();
    for global in [true, false] {
        let changes: Vec<_> = changes
            .iter()
            .filter(|(key, _)| is_global(key) == global)
            .collect();
        if changes.is_empty() {
            continue;
        }
        file(global).update(|object| {
            changes
                .iter()
                .for_each(|(key, value)| change(object, key, value.as_deref()))
        })?;
        let each = changes.iter().map(|(key, value)| match value {
            Some(value) => say!("config-is-set", key = key, value = value),
            None => say!("config-is-unset", key = key),
        });
        let each = each.collect::<Vec<_>>().join(&say!("money-comma"));
        said.push(if global {
            say!("config-changed-globally", changes = each)
        } else {
            say!(
                "config-changed",
                changes = each,
                repository = repository.label
            )
        });
    }
    if changes.iter().any(|(key, _)| !is_global(key)) && context.named_repository.is_none() {
        context.env.remember_checkout(&context.cwd)?;
    }
    context.env.list_budgets([&repository])?;
    let resolved = context.env.settings(Some(&repository.key));
    for (key, value) in &changes {
        let written = if is_global(key) {
            Source::Global
        } else {
            Source::Repository
        };
        if let Some((wins, source)) = resolved
            .given
            .get(key)
            .filter(|(_, source)| value.is_none() || *source != written)
        {
            context.out.warn([say!(
                "config-overridden",
                key = key,
                value = wins,
                source = wording::source(*source)
            )]);
        }
    }
    context.done(&said.join(" "))
}

/// A budget that was written by hand may have no unit, and would follow the setting into another currency.
fn pin_budget_currencies(env: &Environment) -> Result<()> {
    let repositories = env.store.repository_keys();
    let files = repositories
        .iter()
        .map(|key| (Source::Repository, Some(key.as_str())));
    for (source, repository) in files.chain([(Source::Global, None)]) {
        let stored = env.stored_settings(repository);
        for (key, (value, from)) in &stored.given {
            let with_unit = stored.settings.budget_with_unit(key);
            if *from == source && with_unit.as_ref().is_some_and(|pinned| pinned != value) {
                let file = env.store.settings(repository);
                file.update(|object| change(object, key, with_unit.as_deref()))?;
            }
        }
    }
    Ok(())
}

/// The setting that a key stands for, or else the key as it was typed.
fn meant_key(typed: &str) -> String {
    known_key(typed).unwrap_or_else(|_| normal_key(typed))
}

/// `key=value`, and also `key value` and `key = value`.
fn assignments(words: &[String], mut settings: Settings) -> Result<Vec<(String, Option<String>)>> {
    let pairs = match words {
        [key, value] if !key.contains('=') && !value.contains('=') => {
            vec![(key.as_str(), value.as_str())]
        }
        [key, equals, value] if equals == "=" => vec![(key.as_str(), value.as_str())],
        _ => words
            .iter()
            .map(|word| {
                word.split_once('=')
                    .ok_or_else(|| anyhow!(say!("config-not-a-pair", word = format!("{word:?}"))))
            })
            .collect::<Result<_>>()?,
    };
    let check = |(key, text): (&str, &str)| {
        // A shell turns `$5` into nothing and `$2.50` into `.50`, which must not change a budget unnoticed.
        let is_money = normal_key(key).starts_with("budget_") && normal_key(key) != "budget_steps";
        if is_money && (text.trim().is_empty() || text.starts_with('.')) {
            bail!(say!("config-swallowed", key = key));
        }
        if text.trim().is_empty() {
            bail!(say!("config-no-value", key = key));
        }
        settings
            .set(key, text)
            .map_err(|problem| anyhow!(wording::problem(&problem)))
    };
    let checked: Vec<(String, String)> = pairs.into_iter().map(check).collect::<Result<_>>()?;
    Ok(checked
        .into_iter()
        .map(|(key, value)| {
            (
                key.clone(),
                Some(settings.budget_with_unit(&key).unwrap_or(value)),
            )
        })
        .collect())
}

/// The key is found however it was spelled, and every other entry stays.
fn change(object: &CstObject, key: &str, value: Option<&str>) {
    let name = |entry: &CstObjectProp| {
        meant_key(
            &entry
                .name()
                .and_then(|name| name.decoded_value().ok())
                .unwrap_or_default(),
        )
    };
    let grouped = object
        .properties()
        .into_iter()
        .filter_map(|entry| entry.object_value())
        .flat_map(|group| group.properties());
    let mut entries: Vec<CstObjectProp> = grouped
        .filter(|entry| {
            [THRESHOLD_PREFIX, "budget_"]
                .iter()
                .any(|group| key.strip_prefix(group) == Some(&name(entry)))
        })
        .collect();
    entries.extend(
        object
            .properties()
            .into_iter()
            .filter(|entry| name(entry) == key),
    );
    match value.map(|value| (CstInputValue::String(value.to_owned()), entries.pop())) {
        Some((value, Some(entry))) => entry.set_value(value),
        Some((value, None)) => drop(object.append(key, value)),
        None => {}
    }
    entries.into_iter().for_each(CstObjectProp::remove);
}

fn show(repository: Option<&Repository>, context: &mut Context) -> Result<()> {
    let key = repository.map(|repository| repository.key.as_str());
    let resolved = context.resolved(repository);
    let thresholds = THRESHOLDS.iter().map(|known| {
        (
            format!("{THRESHOLD_PREFIX}{}", known.name),
            (known.read)(&resolved.settings.guard().thresholds()).to_string(),
        )
    });
    let defaults = KEYS
        .iter()
        .map(|known| (known.name.to_owned(), known.default.to_owned()))
        .chain(thresholds);
    let values = defaults.map(|(name, default)| {
        (
            resolved
                .given
                .get(&name)
                .cloned()
                .unwrap_or((default, Source::Default)),
            name,
        )
    });
    let out = &mut *context.out;
    let warnings = wording::warnings(&resolved.warnings);
    out.warn(warnings.clone());
    if context.json {
        let settings: Map<String, Value> = values
            .map(|((value, source), name)| (name, json!({ "value": value, "source": source })))
            .collect();
        return out.json(&json!({ "settings": settings, "warnings": warnings }));
    }
    out.heading(match repository {
        Some(repository) => say!("config-heading", repository = repository.label),
        None => say!("config-heading-global"),
    });
    let columns = [
        say!("config-column-setting"),
        say!("config-column-value"),
        say!("config-column-from"),
    ];
    out.table(
        &columns,
        values.map(|((value, source), name)| vec![name, value, wording::source(source)]),
    );
    let path = |key: Option<&str>| context.env.store.settings(key).path;
    out.line("");
    out.line(say!("config-global-file", path = path(None).display()));
    if key.is_some() {
        out.line(say!("config-repository-file", path = path(key).display()));
    }
    Ok(())
}
