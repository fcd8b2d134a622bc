//! What is said of budgets.

use super::{Announcement, window};
use crate::config::{Currency, Limit, Money, Source};
use crate::money::budget::{Notice, Spent, Used};
use crate::money::ledger;
use crate::money::usage::{ModelId, Price};
use crate::say;
use crate::store::Fault;

/// "daily budget"
pub fn name(limit: Limit) -> String {
    say!("budget-name", key = limit.key())
}

/// "$0.80 of budget_day $1.00", or in the window "$0.80 of the daily budget of $1.00"
pub fn used(used: &Used) -> String {
    let budget = |limit: String| match window::is_entered() {
        true => say!("budget-by-name", name = name(used.limit), limit = limit),
        false => say!("budget-by-key", key = used.limit.key(), limit = limit),
    };
    match used.spent {
        Spent::Money {
            spent,
            of,
            estimated,
        } if estimated > 0.0 => say!(
            "budget-money-estimated",
            spent = spent,
            budget = budget(of.to_string()),
            estimated = Money(estimated, of.1)
        ),
        Spent::Money { spent, of, .. } => {
            say!(
                "budget-money",
                spent = spent,
                budget = budget(of.to_string())
            )
        }
        Spent::Steps { spent, of } => {
            say!(
                "budget-steps",
                spent = spent,
                budget = budget(of.to_string())
            )
        }
    }
}

/// `source` is where the limit was set, and so where it can be raised.
pub fn stop(reached: &Used, source: Source) -> String {
    let key = reached.limit.key();
    let way_on = match reached.limit {
        Limit::Month => say!("budget-wait-month"),
        Limit::Day => say!("budget-wait-day"),
        Limit::Job => say!("budget-new-job"),
        Limit::Trial => return notice(&Notice::Reached(*reached)),
        Limit::Session => say!("budget-new-session"),
        Limit::Turn | Limit::Steps => say!("budget-new-prompt"),
    };
    let raise = match source {
        Source::Environment => say!(
            "budget-raise-variable",
            variable = format!("TE_{}", key.to_uppercase())
        ),
        _ if window::is_entered() && reached.limit != Limit::Job => say!("budget-raise-in-tab"),
        Source::Global if !reached.limit.is_global() => {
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
        Notice::Unpriced(model) => say!(
            "budget-unpriced",
            model = model.to_string(),
            in_window = window::is_entered()
        ),
        Notice::AtMakersPrice(model) => say!("budget-makers-price", model = model.to_string()),
        Notice::OnAPlan(model) => plan(model, None),
    }
}

/// `text` is that of `notice`, or a fuller one.
pub fn announce(notice: &Notice, text: String) -> Announcement {
    match notice {
        Notice::Reached(used) => {
            Announcement::lasting(say!("lead-budget-reached", name = name(used.limit)), text)
        }
        Notice::NearlyReached(used) => {
            Announcement::passing(say!("lead-budget-near", name = name(used.limit)), text)
        }
        Notice::Unpriced(_) | Notice::OnAPlan(_) => {
            Announcement::lasting(say!("lead-budget-leaves-out"), text)
        }
        Notice::AtMakersPrice(_) => Announcement::lasting(say!("lead-makers-price"), text),
    }
}

/// With the command that makes it count, at its maker's price where that is known.
pub fn plan(model: &ModelId, worth: Option<Price>) -> String {
    let rates = worth.map(|price| price.off_peak().rates(Currency::Usd));
    let [input, cached, output] = match rates {
        Some(rates) => [rates.miss, rates.hit, rates.output].map(|usd| usd.to_string()),
        None => ["…"; 3].map(String::from),
    };
    say!(
        "budget-plan",
        model = model.to_string(),
        input = input,
        cached = cached,
        output = output
    )
}

/// An error's own words may name another project, and DSH uploads a notice.
pub fn unchecked(failure: Option<&anyhow::Error>) -> Announcement {
    let fault = failure.and_then(|failure| failure.downcast_ref());
    let file_error = failure.and_then(|failure| failure.downcast_ref::<std::io::Error>());
    let cause = match (fault, file_error) {
        (Some(Fault::Locked(_)), _) => say!("unchecked-locked"),
        (Some(Fault::Newer(_)), _) => say!("unchecked-newer"),
        (Some(Fault::Damaged(_)), _) => say!("unchecked-damaged"),
        (None, Some(error)) => say!("unchecked-file", kind = error.kind().to_string()),
        (None, None) => say!("unchecked-unknown"),
    };
    let text = say!("budget-unchecked", cause = cause);
    Announcement::lasting(say!("lead-budget-unchecked"), text)
}

pub fn closing_line(spent: &ledger::Spent, currency: Currency) -> String {
    let total = spent.total();
    let cost = total.money(currency);
    match (spent.unpriced.first(), spent.at_makers_price.first()) {
        (Some(model), _) if total.usd == 0.0 => say!("closing-no-price", model = model.to_string()),
        (Some(model), _) => say!("closing-at-least", cost = cost, model = model.to_string()),
        (None, Some(model)) => say!("closing-estimated", cost = cost, model = model.to_string()),
        (None, None) if spent.estimated.usd > 0.0 => say!(
            "closing-with-estimate",
            cost = spent.measured.money(currency),
            estimated = spent.estimated.money(currency)
        ),
        (None, None) => say!("closing-cost", cost = cost),
    }
}
