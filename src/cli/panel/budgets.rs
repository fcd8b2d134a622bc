//! The budgets, as the status item and the tab's form show them.

use crate::budget::{Limit, Spent, Used};
use crate::config::{Money, Resolved, Settings};
use crate::environment::Environment;
use crate::store::SessionRecord;
use crate::{fold, say};
use anyhow::Result;
use serde_json::{Value, json};

const LIMITS: [Limit; 5] = [
    Limit::Turn,
    Limit::Session,
    Limit::Day,
    Limit::Month,
    Limit::Steps,
];

pub fn is_key(key: &str) -> bool {
    LIMITS.iter().any(|limit| limit.key() == key)
}

/// No shell has been at what is typed into a field, so an empty one and `.50` mean what they say.
pub fn assignment(key: &str, amount: &str) -> String {
    match amount {
        "" => format!("{key}=off"),
        _ if amount.starts_with('.') => format!("{key}=0{amount}"),
        _ => format!("{key}={amount}"),
    }
}

/// Takes the session's earlier bills into `record`, as the next check of a budget would.
pub fn used(
    id: &str,
    record: &mut SessionRecord,
    settings: &Settings,
    env: &Environment,
) -> Result<Vec<Used>> {
    fold::settle_session(env, id, &mut record.account.session, &env.prices().0)?;
    let periods = env.periods(&env.store.calendar().load_or_default()?);
    Ok(record.account.used(&periods, settings))
}

pub fn left(used: &Used) -> String {
    let limit = used.limit.key();
    match used.spent {
        _ if used.share() >= 1.0 => say!("panel-budget-reached", limit = limit),
        Spent::Money { spent, of } => say!(
            "panel-money-left",
            left = Money(of.0 - spent.0, of.1),
            limit = limit
        ),
        Spent::Steps { spent, of } => say!("panel-steps-left", left = of - spent),
    }
}

pub fn form(used: &[Used], resolved: &Resolved) -> Value {
    let field = |limit: Limit| {
        let used = used.iter().find(|used| used.limit == limit);
        let value = used.and(resolved.given.get(limit.key()));
        json!({
            "key": limit.key(),
            "label": say!("panel-budget-label", limit = limit.key()),
            "value": value.map_or("", |(value, _)| value),
            "left": used.map(left),
        })
    };
    json!({
        "title": say!("panel-budgets"),
        "note": say!("panel-budgets-note", currency = crate::config::Value::show(&resolved.settings.currency)),
        "none": say!("panel-no-limit"),
        "save": say!("panel-save"),
        "fields": LIMITS.map(field),
    })
}
