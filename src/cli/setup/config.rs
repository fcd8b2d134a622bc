//! `te config`

use crate::cli::context::Context;
use crate::config::{
    self, Amount, Effort, KEYS, Key, Limit, Listed, Settings, Source, THRESHOLD_PREFIX, THRESHOLDS,
    Value as _, entries_of, known_key, normal_key, typed,
};
use crate::dsh::plugin::Installation;
use crate::fold::Ledger;
use crate::money::usage::ModelId;
use crate::say;
use crate::store::{Bill, Repository};
use crate::wording::settings as wording;
use anyhow::{Result, anyhow, bail};
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp};
use serde_json::{Map, Value, json};

#[derive(clap::Args)]
pub struct Args {
    /// For all repositories, and not just this one
    #[arg(long, global = true)]
    global: bool,
    /// Show every setting, and not just the everyday ones and those that are set
    #[arg(long, global = true)]
    all: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// The everyday settings and those that are set, with where each value comes from (the default)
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
            return show(
                Some(&repository).filter(|_| !args.global),
                args.all,
                context,
            );
        }
        Some(_) if args.all => bail!(say!("config-all-is-for-show")),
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
    let is_global = |key: &str| args.global || config::is_global(key) && !is_in(&strays, key);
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
        // Reading a budget that has no unit fixes its worth.
        let repositories = context.env.store.repository_keys();
        let keys = repositories.iter().map(|key| Some(key.as_str()));
        keys.chain([None])
            .for_each(|key| drop(context.env.stored_settings(key)));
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
    if changes.iter().any(|(key, _)| !is_global(key)) {
        context.env.remember_checkout(&repository.root)?;
    }
    context.env.list_budgets([&repository])?;
    let resolved = context.env.settings(Some(&repository.key));
    for (key, value) in &changes {
        if let Some(value) = value {
            warn_of_unknown_model(key, value, context);
        }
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
    let sets_a_budget = |(key, value): &(String, Option<String>)| {
        Limit::of_key(key).is_some() && value.as_ref().is_some_and(|value| value != "off")
    };
    if changes.iter().any(sets_a_budget) {
        warn_if_not_installed(context);
    }
    context.done(&said.join(" "))
}

/// Only DSH knows what a provider offers, so a name that is new to `te` is taken all the same.
pub fn warn_of_unknown_model(key: &str, value: &str, context: &mut Context) {
    if !key.ends_with("model") || value == "off" {
        return;
    }
    let (model, prices) = (ModelId::new("", value), context.env.prices().0);
    if prices.nearest(&model, context.env.now_ms, 0).is_some() {
        return;
    }
    let (index, _) = context.fold_or_explain();
    let ledger = Ledger::load(&context.env, &index);
    let mut slots = ledger.bills.iter().flat_map(Bill::slots);
    if !slots.any(|slot| slot.model.name == model.name) {
        context
            .out
            .warn([say!("config-unknown-model", model = value)]);
    }
}

/// A budget that is listed must not pass for one that holds.
fn warn_if_not_installed(context: &mut Context) {
    if context.env.dsh.installation() != Installation::Loads {
        context.out.warn([say!("plan-not-installed")]);
    }
}

/// The setting that a key stands for, or else the key as it was typed.
fn meant_key(typed: &str) -> String {
    known_key(typed).unwrap_or_else(|_| normal_key(typed))
}

/// `key=value`, and also `key value` and `key = value`.
fn assignments(words: &[String], mut settings: Settings) -> Result<Vec<(String, Option<String>)>> {
    let pairs = match words {
        [key, value] if typed::pair(key).or(typed::pair(value)).is_none() => {
            vec![(key.as_str(), value.as_str())]
        }
        [key, equals, value] if typed::normal(equals) == "=" => {
            vec![(key.as_str(), value.as_str())]
        }
        _ => words
            .iter()
            .map(|word| {
                typed::pair(word)
                    .ok_or_else(|| anyhow!(say!("config-not-a-pair", word = format!("{word:?}"))))
            })
            .collect::<Result<_>>()?,
    };
    let check = |(key, text): (&str, &str)| {
        // A shell turns `$5` into nothing and `$2.50` into `.50`, which must not change a budget unnoticed.
        let is_money =
            Key::named(&meant_key(key)).is_some_and(|key| key.expects == Amount::EXPECTS);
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
pub fn change(object: &CstObject, key: &str, value: Option<&str>) {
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

fn show(repository: Option<&Repository>, all: bool, context: &mut Context) -> Result<()> {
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
    if resolved.settings.has_budget() {
        warn_if_not_installed(context);
    }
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
    let (listed, others): (Vec<_>, Vec<_>) = values.partition(|((_, source), name)| {
        let is_everyday = Key::named(name).is_some_and(|key| key.listed == Listed::Everyday);
        all || is_everyday || *source != Source::Default
    });
    let row = |((value, source), name)| vec![name, value, wording::source(source)];
    out.table(&columns, listed.into_iter().map(row));
    let path = |key: Option<&str>| context.env.store.settings(key).path;
    out.line("");
    if resolved.settings.model.is_none() || resolved.settings.effort == Effort::Off {
        out.line(say!("config-off-is-dshs"));
    }
    if !others.is_empty() {
        out.line(say!("config-more", count = others.len()));
    }
    out.line(say!("config-global-file", path = path(None).display()));
    if key.is_some() {
        out.line(say!("config-repository-file", path = path(key).display()));
    }
    Ok(())
}
