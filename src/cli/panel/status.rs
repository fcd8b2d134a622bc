//! The status item under the prompt box.

use super::row::Tone;
use super::{Page, budgets};
use crate::cli::context::Context;
use crate::cli::money::scope;
use crate::config::Currency;
use crate::environment::{Environment, local_day, local_time};
use crate::fold;
use crate::money::ledger;
use crate::money::usage::{ModelId, short_count};
use crate::report::Scope;
use crate::say;
use crate::wording::{self, effects};
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
struct Item {
    name: &'static str,
    text: String,
    hint: String,
    tone: Tone,
}

impl Item {
    fn new(name: &'static str, text: String, hint: String) -> Self {
        Self {
            name,
            text,
            hint,
            tone: Tone::Plain,
        }
    }
}

pub fn view(page: &Page, context: &mut Context) -> Result<Value> {
    let (id, record) = (&page.id, &page.record);
    let settings = context.settings(Some(&record.repository));
    let mut model = record.session.context.model.clone();
    let mut billed = None;
    // While a turn runs, hooks are ahead of the log, and reading it every few seconds would slow the turn.
    if !page.is_running {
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
    let prices = context.env.prices().0;
    let books = fold::books(&context.env, id, &settings, &prices)?;
    let mut cost = billed.unwrap_or_else(|| live_cost(&books.session(), settings.currency));
    if page.is_subagents {
        cost.text = say!("panel-parents-cost", cost = cost.text);
        cost.hint = say!("panel-subagent-note");
    }
    let mut items = vec![cost];
    let tokens = record.session.context.tokens;
    if tokens > 0 && !page.is_subagents {
        let text = say!("panel-context", tokens = short_count(tokens as f64));
        items.push(Item::new("context", text, say!("panel-context-hint")));
    }
    // DSH's picker does not say who chose, and on a phone it shows neither the model nor the effort.
    if let Some(set) = record.session.routing.set_by_te()
        && !page.is_subagents
    {
        let text = say!("panel-route", route = effects::route(&set));
        items.push(Item::new("route", text, say!("panel-route-hint")));
    }
    let used = page.budgets(&books, &settings);
    // Of several that are reached, a stop names the first.
    let reached = used.iter().find(|used| used.is_reached());
    let nearest = used.iter().max_by(|a, b| a.share().total_cmp(&b.share()));
    if let Some(nearest) = reached.or(nearest) {
        let hint = wording::budgets::used(nearest);
        items.push(Item {
            tone: budgets::tone(nearest),
            ..Item::new("budget", budgets::left(nearest), hint)
        });
    }
    if record.account.holds_prompt {
        items.push(Item {
            tone: Tone::Warning,
            ..Item::new("held", say!("panel-held"), say!("panel-held-hint"))
        });
    }
    items.extend(hours(page, &model, &context.env));
    Ok(json!({ "label": say!("panel-status"), "items": items }))
}

fn live_cost(spent: &ledger::Spent, currency: Currency) -> Item {
    let cost = spent.total().money(currency);
    let text = match spent.unpriced.first() {
        Some(_) if cost.0 == 0.0 => say!("no-price"),
        Some(_) => say!("at-least", cost = cost),
        None if spent.estimated.usd > 0.0 => say!("panel-about", cost = cost),
        None => cost.to_string(),
    };
    let hint = wording::budgets::closing_line(spent, currency);
    Item::new("cost", text, hint)
}

/// Nothing for a model with one price at every hour.
fn hours(page: &Page, model: &ModelId, env: &Environment) -> Option<Item> {
    let prices = env.prices().0;
    let time = |time_ms: i64| {
        if local_day(time_ms) == local_day(env.now_ms) {
            effects::clock(time_ms)
        } else {
            local_time(time_ms).format("%m-%d %H:%M").to_string()
        }
    };
    let waiting = &page.record.session.waiting;
    let is_under_way = |until: &i64| page.is_running && *until > env.now_ms;
    if let Some(until) = waiting.until_ms.filter(is_under_way) {
        let text = say!("panel-waiting", until = time(until));
        return Some(Item {
            tone: Tone::Warning,
            ..Item::new("hours", text, say!("panel-waiting-hint"))
        });
    }
    let text = match prices.peak_ends(model, env.now_ms) {
        Some(until) if waiting.chosen == Some(true) => say!("panel-will-wait", until = time(until)),
        Some(until) => say!("panel-peak", until = time(until)),
        None => say!(
            "panel-off-peak",
            until = time(prices.next_peak(model, env.now_ms)?)
        ),
    };
    Some(Item::new("hours", text, model.to_string()))
}
