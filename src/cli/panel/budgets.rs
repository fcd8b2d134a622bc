//! The budgets, as the status item, the start screen and the tab's form show them.

use super::row::{Row, Tone, Widget};
use crate::config::{Amount, Currency, Limit, Money, Resolved, Source, Value as _};
use crate::money::budget::{Spent, Used};
use crate::say;

/// Those that the form has a field for, in its order.
pub fn limits() -> impl Iterator<Item = Limit> {
    let place = |limit: &Limit| match limit {
        Limit::Day => Some(1),
        Limit::Month => Some(2),
        Limit::Session => Some(3),
        Limit::Turn => Some(4),
        Limit::Steps => Some(5),
        // Nobody sits at the window in a CI job or a trial's run.
        Limit::Job | Limit::Trial => None,
    };
    let mut limits = Limit::ALL.to_vec();
    limits.retain(|limit| place(limit).is_some());
    limits.sort_by_key(place);
    limits.into_iter()
}

pub fn limit_of(key: &str) -> Option<Limit> {
    limits().find(|limit| limit.key() == key)
}

pub fn tone(used: &Used) -> Tone {
    if used.is_reached() {
        Tone::Urgent
    } else if used.is_nearly_reached() {
        Tone::Warning
    } else {
        Tone::Plain
    }
}

pub fn left(used: &Used) -> String {
    let limit = used.limit.key();
    let left = match used.spent {
        _ if used.is_reached() => return say!("panel-budget-reached", limit = limit),
        Spent::Money { spent, of, .. } => say!(
            "panel-money-left",
            left = Money(of.0 - spent.0, of.1),
            limit = limit
        ),
        Spent::Steps { spent, of } => say!("panel-steps-left", left = of - spent),
    };
    if !used.is_nearly_reached() {
        return left;
    }
    let percent = (100.0 * used.share()).floor() as u32;
    say!("panel-budget-near", percent = percent, left = left)
}

/// A field holds only what saving it would write. What comes from elsewhere stands behind it.
pub fn row(text: &str, limit: Limit, used: Option<&Used>, resolved: &Resolved) -> Row {
    let (mut value, mut empty) = (String::new(), say!("panel-no-limit"));
    let origin = origin(limit, resolved);
    match (in_force(limit, resolved), &origin) {
        (Some(amount), Some(_)) => empty = amount,
        (Some(amount), None) => value = amount,
        (None, None) if resolved.source_of(limit.key()) == Source::Repository => {
            value = "off".to_owned();
        }
        (None, _) => {}
    }
    let field = Widget::Field {
        label: say!("panel-save"),
        value,
        empty,
    };
    let place = say!("panel-budget-place", is_global = limit.is_global());
    let details = [Some(place), used.map(spent), origin];
    let details = Vec::from_iter(details.into_iter().flatten());
    Row::new(text)
        .id(limit.key())
        .details([details.join(&say!("panel-between-sentences"))])
        .tone(used.map(tone).unwrap_or_default())
        .control(field, "budget", &[limit.key()])
}

pub fn name(limit: Limit) -> String {
    say!("panel-budget-name", limit = limit.key())
}

/// What holds after a field was saved.
pub fn saved(limit: Limit, resolved: &Resolved) -> String {
    let amount = in_force(limit, resolved).unwrap_or_else(|| say!("panel-no-limit"));
    let saved = say!("panel-budget-saved", limit = limit.key(), amount = amount);
    let sentences = Vec::from_iter([saved].into_iter().chain(origin(limit, resolved)));
    sentences.join(&say!("panel-between-sentences"))
}

fn spent(used: &Used) -> String {
    match used.spent {
        Spent::Money {
            spent, estimated, ..
        } => say!("panel-spent", spent = spent, is_estimate = estimated > 0.0),
        Spent::Steps { spent, .. } => say!("panel-steps-spent", count = spent),
    }
}

/// As it can be typed again, so it is not rounded.
fn in_force(limit: Limit, resolved: &Resolved) -> Option<String> {
    let amount = Amount::parse(&resolved.given.get(limit.key())?.0)?;
    Some(match resolved.settings.money(amount) {
        Money(steps, _) if limit == Limit::Steps => steps.to_string(),
        Money(value, Currency::Usd) => format!("${value}"),
        Money(value, Currency::Cny) => say!("panel-yuan-amount", value = value.to_string()),
    })
}

/// Where the limit in force comes from, unless that is its own field.
fn origin(limit: Limit, resolved: &Resolved) -> Option<String> {
    match resolved.source_of(limit.key()) {
        Source::Environment => {
            let variable = format!("TE_{}", limit.key().to_uppercase());
            Some(say!("panel-from-variable", variable = variable))
        }
        Source::Global if !limit.is_global() => Some(say!("panel-from-global")),
        _ => None,
    }
}

pub fn currency_name(currency: Currency) -> String {
    match currency {
        Currency::Usd => say!("panel-dollars"),
        Currency::Cny => say!("panel-yuan"),
    }
}

pub fn currency_row(resolved: &Resolved) -> Row {
    let option = |currency: Currency| (currency.show(), currency_name(currency));
    let choice = Widget::Choice {
        value: resolved.settings.currency.show(),
        options: [Currency::Usd, Currency::Cny].map(option).into(),
    };
    Row::new(&say!("panel-currency"))
        .id("currency")
        .details([say!("panel-currency-detail")])
        .control(choice, "currency", &[])
}
