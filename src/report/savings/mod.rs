//! What `te` has saved since it was installed, out of what was spent since. Every view shows this one figure.

mod compactions;

pub use compactions::{Compactions, is_more_than_billed};

use super::Scope;
use crate::environment::Environment;
use crate::money::usage::{Cost, Totals};
use crate::store::Stored;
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

        // A package, or an earlier version, was installed with no note of it. Its first session then tells.
        let own = compactions.made.iter().filter(|(_, made)| made.is_own);
        let seen = scope
            .index
            .logs
            .values()
            .filter(|entry| !entry.seen.is_empty());
        let sessions = own
            .map(|(session, _)| session)
            .chain(seen.map(|entry| &entry.session));
        let sessions = HashSet::<_>::from_iter(sessions);
        let with_te = slots.iter().filter(|(bill, _)| {
            sessions.contains(&bill.session) || bill.reported != Default::default()
        });
        let noted = env.store.installed::<Installed>().load_or_default();
        let noted_ms = noted.ok().and_then(|installed| installed.first_ms);
        let since_ms = with_te
            .map(|(_, slot)| slot.first_ms())
            .chain(noted_ms)
            .min()?;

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
