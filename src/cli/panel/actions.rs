//! What the tab's controls do, and answer in the tab's own words.

use super::budgets::{self, currency_name};
use crate::cli::context::Context;
use crate::cli::output::Output;
use crate::cli::{self, Cli};
use crate::config::{Amount, Currency, Limit, Money, Value as _};
use crate::say;
use anyhow::{Result, bail};
use clap::Parser;

pub fn run(request: &str, values: &[String], context: &mut Context) -> Result<()> {
    let values = Vec::from_iter(values.iter().map(|value| value.trim()));
    let answer = match (request, &values[..]) {
        ("forget" | "unforget", [id]) => {
            command(&["facts", request, "--", id], context)?;
            say!("panel-for-new-sessions")
        }
        ("restore" | "unrestore", [group]) => {
            set_restored(group, request == "restore", context)?;
            say!("panel-for-new-sessions")
        }
        ("wait", [switch]) => {
            command(&["wait", "--", switch], context)?;
            say!("panel-wait-set", waits = *switch == "on")
        }
        ("currency", [name]) if let Some(currency) = Currency::parse(name) => {
            command(&["config", "set", &format!("currency={name}")], context)?;
            if context.resolved(None).settings.currency == currency {
                say!("panel-currency-set", currency = currency_name(currency))
            } else {
                say!("panel-from-variable", variable = "TE_CURRENCY")
            }
        }
        ("budget", [key, typed]) if let Some(limit) = budgets::limit_of(key) => {
            set_budget(limit, typed, context)?
        }
        ("step", [id, "on"]) => cli::save::take(id, context)?,
        ("step", [id, "off"]) => cli::save::undo(Some(id), context)?,
        _ => bail!(say!("command-for-dsh")),
    };
    answer.lines().for_each(|line| context.out.line(line));
    Ok(())
}

/// Runs what a person would type for it. Its answer is in a terminal's words, and is dropped.
fn command(words: &[&str], context: &Context) -> Result<()> {
    let typed = Cli::try_parse_from(["te"].iter().chain(words))?;
    let cwd = Some(context.cwd.clone());
    let unseen = &mut Output::default();
    cli::run(Cli { cwd, ..typed }, context.session, unseen)
}

/// No shell has been at what is typed into a field, so an empty one and `.50` mean what they say.
fn set_budget(limit: Limit, typed: &str, context: &mut Context) -> Result<String> {
    let (key, repository) = (limit.key(), context.repository()?);
    let mut settings = context.resolved(Some(&repository)).settings;
    let zero = if typed.starts_with('.') { "0" } else { "" };
    let mut amount = format!("{zero}{typed}");
    let is_in_yuan = |(set, money): (Limit, Money)| set == limit && money.1 == Currency::Cny;
    let is_bare = Amount::parse(&amount).is_some_and(|amount| amount.currency.is_none());
    if typed == say!("panel-no-limit") {
        amount = "off".to_owned();
    } else if is_bare && settings.money_budgets().any(is_in_yuan) {
        // In dollars, a number that is typed over one in yuan would be seven times the limit.
        amount += "cny";
    }
    if typed.is_empty() {
        command(&["config", "unset", key], context)?;
    } else if settings.set(key, &amount).is_ok() {
        command(&["config", "set", &format!("{key}={amount}")], context)?;
    } else {
        context.out.failed = true;
        return Ok(say!("panel-budget-refused", typed = typed, limit = key));
    }
    let resolved = context.resolved(Some(&repository));
    Ok(budgets::saved(limit, &resolved))
}

/// It leaves the person's other decisions alone, so that undoing it gives back just what was there.
fn set_restored(group: &str, is_restored: bool, context: &mut Context) -> Result<()> {
    let repository = context.repository()?;
    let settings = context.settings(Some(&repository));
    let mut tools = context.env.memory(&repository)?.known(&settings).catalog();
    tools.retain(|tool| tool.group_name() == group);
    if tools.is_empty() {
        bail!(say!("tools-unknown", name = format!("{group:?}")));
    }
    let decisions = context.env.store.decisions(&repository.key);
    decisions.update(|decisions| {
        let restored = &mut decisions.tools.restored;
        for tool in tools {
            if is_restored {
                restored.insert(tool.name);
            } else {
                restored.remove(&tool.name);
            }
        }
    })
}
