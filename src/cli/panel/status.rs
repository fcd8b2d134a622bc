//! The status item under the prompt box.

use super::budgets;
use crate::budget::Account;
use crate::cli::context::Context;
use crate::cli::money::scope::{self, Scope};
use crate::config::Currency;
use crate::environment::{Environment, local_day, local_time};
use crate::say;
use crate::store::SessionRecord;
use crate::usage::{ModelId, short_count};
use crate::wording::{self, effects};
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
struct Item {
    name: &'static str,
    text: String,
    hint: String,
    is_urgent: bool,
}

impl Item {
    fn new(name: &'static str, text: String, hint: String) -> Self {
        Self {
            name,
            text,
            hint,
            is_urgent: false,
        }
    }
}

pub fn view(
    id: &str,
    mut record: SessionRecord,
    is_running: bool,
    context: &mut Context,
) -> Result<Value> {
    let settings = context.settings(Some(&record.repository));
    let mut model = record.session.context.model.clone();
    let mut billed = None;
    // While a turn runs, hooks are ahead of the log, and reading it every few seconds would slow the turn.
    if !is_running {
        let mut scope = Scope::for_report(&scope::Args::default(), context)?;
        scope.session = Some(id.to_owned());
        let totals = scope.totals();
        let hint = say!("panel-cost-hint", bill = scope.bill_of(&totals));
        billed = Some(Item::new("cost", scope.total_cost(&totals), hint));
        let latest = scope
            .slots()
            .map(|(.., slot)| slot)
            .max_by_key(|slot| slot.time_ms);
        if let Some(slot) = latest.filter(|_| model.name.is_empty()) {
            model.clone_from(&slot.model);
        }
    }
    let used = budgets::used(id, &mut record, &settings, &context.env)?;
    let mut items = vec![billed.unwrap_or_else(|| live_cost(&record.account, settings.currency))];
    let tokens = record.session.context.tokens;
    if tokens > 0 {
        let text = say!("panel-context", tokens = short_count(tokens as f64));
        items.push(Item::new("context", text, say!("panel-context-hint")));
    }
    if let Some(nearest) = used.iter().max_by(|a, b| a.share().total_cmp(&b.share())) {
        let hint = wording::budgets::used(nearest);
        items.push(Item {
            is_urgent: nearest.share() >= 1.0,
            ..Item::new("budget", budgets::left(nearest), hint)
        });
    }
    let waits_until = record.session.waiting.until_ms.filter(|_| is_running);
    items.extend(hours(&model, waits_until, &context.env));
    Ok(json!({ "label": say!("panel-status"), "items": items }))
}

fn live_cost(account: &Account, currency: Currency) -> Item {
    let cost = account.session.total().money(currency);
    let text = match (&account.unpriced, &account.at_makers_price) {
        (Some(_), _) if cost.0 == 0.0 => say!("no-price"),
        (Some(_), _) => say!("at-least", cost = cost),
        (None, Some(_)) => say!("panel-about", cost = cost),
        (None, None) => cost.to_string(),
    };
    Item::new(
        "cost",
        text,
        wording::budgets::closing_line(account, currency),
    )
}

/// Nothing for a model with one price at every hour.
fn hours(model: &ModelId, waits_until: Option<i64>, env: &Environment) -> Option<Item> {
    let prices = env.prices().0;
    let time = |time_ms: i64| {
        if local_day(time_ms) == local_day(env.now_ms) {
            effects::clock(time_ms)
        } else {
            local_time(time_ms).format("%m-%d %H:%M").to_string()
        }
    };
    let text = match (prices.peak_ends(model, env.now_ms), waits_until) {
        (Some(_), Some(until)) => say!("panel-waiting", until = time(until)),
        (Some(until), None) => say!("panel-peak", until = time(until)),
        (None, _) => say!(
            "panel-off-peak",
            until = time(prices.next_peak(model, env.now_ms)?)
        ),
    };
    Some(Item::new("hours", text, model.to_string()))
}
