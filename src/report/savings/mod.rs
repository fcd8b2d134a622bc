//! What `te` has saved since it was installed, out of what was spent since. Every view shows this one figure.

mod compactions;

pub use compactions::{Compactions, is_more_than_billed};

use super::Scope;
use crate::environment::Environment;
use crate::money::usage::{Cost, Slot, Totals};
use crate::store::{Bill, Stored};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::HashSet;

pub struct Savings {
    pub since_ms: i64,
    /// An estimate: what its compactions took off, less their cost, failed summaries and its own model calls.
    pub saved: Cost,
    /// With plans and gateways at their makers' prices, as `saved` is.
    pub spent: Cost,
    /// That is more than was billed.
    pub is_worth: bool,
    pub compactions: usize,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Installed {
    first_ms: Option<i64>,
}

impl Stored for Installed {
    const FORMAT: u64 = 1;
}

/// Only the first time counts.
pub fn note_installed(env: &Environment) -> Result<()> {
    let document = env.store.installed::<Installed>();
    document.adjust(|installed| installed.first_ms = installed.first_ms.or(Some(env.now_ms)))
}

/// A package, or an earlier version, was installed with no note of it. Its first session then tells.
fn installed_ms(
    slots: &[(&Bill, &Slot)],
    compactions: &Compactions,
    scope: &Scope,
    env: &Environment,
) -> Option<i64> {
    let noted = env.store.installed::<Installed>().load_or_default();
    let noted_ms = noted.ok().and_then(|installed| installed.first_ms);
    let is_earlier = |time_ms: i64| noted_ms.is_none_or(|noted_ms| time_ms < noted_ms);
    let seen = scope.index.logs.values().filter(|it| !it.seen.is_empty());
    let mut with_te = HashSet::<_>::from_iter(seen.map(|entry| &entry.session));
    let reported = slots
        .iter()
        .filter(|it| it.0.reported != Default::default());
    with_te.extend(reported.map(|(bill, _)| &bill.session));
    // An old session that was resumed since shows only that `te` is there now.
    for (bill, _) in slots.iter().filter(|it| !is_earlier(it.1.first_ms())) {
        with_te.remove(&bill.session);
    }
    let made = compactions.made.iter();
    let own = made.filter(|(_, made)| made.is_own && is_earlier(made.time_ms));
    with_te.extend(own.map(|(session, _)| session));
    let slots = slots.iter().filter(|it| with_te.contains(&it.0.session));
    slots.map(|(_, slot)| slot.first_ms()).chain(noted_ms).min()
}

impl Savings {
    /// Of every repository and day, whatever the scope is narrowed to. `None` until `te` has been installed.
    pub fn of(scope: &Scope, env: &Environment) -> Option<Self> {
        let mut bills = Vec::from_iter(&scope.ledger.bills);
        bills.retain(|bill| !bill.is_foreign());
        let slots = bills
            .iter()
            .flat_map(|bill| bill.slots().map(move |slot| (*bill, slot)));
        let mut slots = Vec::from_iter(slots.filter(|(_, slot)| !slot.purpose.is_estimated()));
        let compactions = Compactions::among(&slots, &|_| true, scope, env);

        let since_ms = installed_ms(&slots, &compactions, scope, env)?;
        slots.retain(|(_, slot)| slot.first_ms() >= since_ms);
        let slots = || slots.iter().map(|(_, slot)| *slot);
        let prices = &scope.prices;
        let own_calls = slots().filter(|slot| slot.purpose.overhead_key().is_some());
        let spent = prices.worth_of(slots());
        Some(Self {
            since_ms,
            saved: compactions.net - prices.worth_of(own_calls),
            spent,
            is_worth: is_more_than_billed(spent, Totals::of(slots(), prices).cost),
            compactions: compactions.own(),
        })
    }

    /// Of what would have been spent without `te`.
    pub fn share(&self) -> f64 {
        self.saved.usd / (self.spent + self.saved).usd.max(f64::MIN_POSITIVE)
    }

    pub fn to_json(&self) -> Value {
        json!({
            "since_ms": self.since_ms,
            "estimated_saving": self.saved,
            "estimated_share": self.share(),
            "spent": self.spent,
            "compactions": self.compactions,
            "is_at_makers_prices": self.is_worth,
        })
    }
}
