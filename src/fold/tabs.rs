//! Settles the budgets' tabs against the ledger.

use super::Ledger;
use super::index::{Index, top_of};
use crate::environment::{Environment, local_day};
use crate::store::Bill;
use crate::usage::budget::Tab;
use crate::usage::{Prices, Totals};
use anyhow::Result;
use chrono::NaiveDate;

/// Puts a bill's cost on a tab: all of it, or one day's.
fn enter(
    tab: &mut Tab,
    (bill, is_overhead): &(Bill, bool),
    prices: &Prices,
    day: Option<NaiveDate>,
) {
    let slots = bill
        .spending
        .slots
        .iter()
        .rev()
        .take_while(|slot| day.is_none_or(|day| local_day(slot.time_ms) >= day));
    let totals = Totals::of(
        slots.filter(|slot| day.is_none_or(|day| local_day(slot.time_ms) == day)),
        prices,
    );
    if totals.requests > 0 {
        tab.replace(
            &Bill::tab_key(&bill.session, *is_overhead),
            bill.spending.through,
            totals.cost,
        );
    }
}

/// What a top-level session has cost, with its subagents and `te`'s own calls.
pub fn tab_of(env: &Environment, session: &str) -> Result<Tab> {
    let (index, prices, mut tab) = (
        env.store.index::<Index>().load_or_default()?,
        env.prices().0,
        Tab::default(),
    );
    let trees = index.trees();
    let team = trees
        .iter()
        .filter(|tree| tree.top.1.session == session)
        .flat_map(|tree| tree.logs());
    for (document, is_overhead) in team
        .map(|(_, entry)| (env.store.bill(&entry.session), false))
        .chain([(env.store.overhead(session), true)])
    {
        document
            .load()?
            .into_iter()
            .for_each(|bill| enter(&mut tab, &(bill, is_overhead), &prices, None));
    }
    Ok(tab)
}

/// Replaces what live usage said about these sessions with what their logs say. On a new day, after a change of
/// prices or when the day's tab was lost, it goes through every session.
pub fn settle(env: &Environment, index: &Index, changed: Vec<Bill>) -> Result<()> {
    let (today, prices) = (local_day(env.now_ms), env.prices().0);
    let (document, basis) = (env.store.day(today), Some(prices.basis()));
    let bills = match document.load_or_default()?.settled_at {
        settled_at if settled_at != basis => Ledger::load(env, index).bills,
        _ if changed.is_empty() => return Ok(()),
        _ => changed.into_iter().map(|bill| (bill, false)).collect(),
    };
    let parents = index
        .logs
        .values()
        .filter_map(|entry| Some((entry.session.as_str(), entry.delegated_by.as_deref()?)))
        .collect();
    let settle_account = |bill: &(Bill, bool)| -> Result<()> {
        let document = env.store.session(top_of(&bill.0.session, &parents));
        let _lock = document
            .path
            .exists()
            .then(|| document.lock())
            .transpose()?;
        let Some(mut record) = document.load_unless_damaged()? else {
            return Ok(());
        };
        let before = record.account.session.clone();
        enter(&mut record.account.session, bill, &prices, None);
        // An untouched record keeps its age, and so expires.
        if record.account.session == before {
            Ok(())
        } else {
            document.save(&record)
        }
    };
    let mut failures: Vec<_> = bills
        .iter()
        .filter_map(|bill| settle_account(bill).err())
        .collect();
    document.update(|day| {
        bills
            .iter()
            .for_each(|bill| enter(&mut day.tab, bill, &prices, Some(today)));
        day.settled_at = basis;
    })?;
    failures.pop().map_or(Ok(()), Err)
}
