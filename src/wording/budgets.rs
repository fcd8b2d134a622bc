//! What is said of budgets.

use crate::budget::{Account, Limit, Notice, Spent, Used};
use crate::config::{Currency, Source};
use crate::say;
use crate::store::Fault;

/// "$0.80 of budget_day $1.00"
pub fn used(used: &Used) -> String {
    let key = used.limit.key();
    match used.spent {
        Spent::Money { spent, of } => say!("budget-money", spent = spent, key = key, limit = of),
        Spent::Steps { spent, of } => say!("budget-steps", spent = spent, key = key, limit = of),
    }
}

/// `source` is where the limit was set, and so where it can be raised.
pub fn stop(reached: &Used, source: Source) -> String {
    let key = reached.limit.key();
    let way_on = match reached.limit {
        Limit::Month => say!("budget-wait-month"),
        Limit::Day => say!("budget-wait-day"),
        Limit::Session => say!("budget-new-session"),
        Limit::Turn | Limit::Steps => say!("budget-new-prompt"),
    };
    let raise = match source {
        Source::Environment => say!(
            "budget-raise-variable",
            variable = format!("TE_{}", key.to_uppercase())
        ),
        Source::Global if !matches!(reached.limit, Limit::Day | Limit::Month) => {
            say!("budget-raise-global", key = key)
        }
        _ => say!("budget-raise", key = key),
    };
    say!(
        "budget-stop",
        used = used(reached),
        way_on = way_on,
        raise = raise
    )
}

pub fn notice(notice: &Notice) -> String {
    match notice {
        Notice::Reached(reached) => say!("budget-reached", used = used(reached)),
        Notice::NearlyReached(near) => say!("budget-near", used = used(near)),
        Notice::Unpriced(model) => say!("budget-unpriced", model = model.to_string()),
        Notice::AtMakersPrice(model) => say!("budget-makers-price", model = model.to_string()),
    }
}

/// An error's own words may name another project, and DSH uploads a notice.
pub fn unchecked(failure: Option<&anyhow::Error>) -> String {
    let fault = failure.and_then(|failure| failure.downcast_ref());
    let file_error = failure.and_then(|failure| failure.downcast_ref::<std::io::Error>());
    let cause = match (fault, file_error) {
        (Some(Fault::Locked(_)), _) => say!("unchecked-locked"),
        (Some(Fault::Newer(_)), _) => say!("unchecked-newer"),
        (Some(Fault::Damaged(_)), _) => say!("unchecked-damaged"),
        (None, Some(error)) => say!("unchecked-file", kind = error.kind().to_string()),
        (None, None) => say!("unchecked-unknown"),
    };
    say!("budget-unchecked", cause = cause)
}

pub fn closing_line(account: &Account, currency: Currency) -> String {
    let total = account.session.total();
    let cost = total.money(currency);
    match (&account.unpriced, &account.at_makers_price) {
        (Some(model), _) if total.usd == 0.0 => say!("closing-no-price", model = model.to_string()),
        (Some(model), _) => say!("closing-at-least", cost = cost, model = model.to_string()),
        (None, Some(model)) => say!("closing-estimated", cost = cost, model = model.to_string()),
        (None, None) => say!("closing-cost", cost = cost),
    }
}
