//! Settles what budgets are held against with the ledger.

use super::index::{Index, top_of};
use crate::budget::{Calendar, KEPT_MS, Quarters, Reach, RunningCosts};
use crate::environment::{Environment, local_day};
use crate::store::{Bill, age};
use crate::usage::{Prices, quarter_of};
use anyhow::Result;
use rayon::prelude::*;

/// A known model on a route with no price counts at its maker's.
fn quarters_of(bill: &Bill, prices: &Prices) -> Quarters {
    let mut quarters = Quarters::new();
    if bill.is_foreign() {
        return quarters;
    }
    for slot in &bill.spending.slots {
        if let Some(price) = prices.nearest_of_slot(slot) {
            *quarters.entry(quarter_of(slot.time_ms)).or_default() += price.cost(&slot.tokens);
        }
    }
    quarters
}

fn enter(costs: &mut RunningCosts, bill: &Bill, is_overhead: bool, prices: &Prices) {
    let cost = quarters_of(bill, prices).into_values().sum();
    costs.settle(
        &Bill::line_key(&bill.session, is_overhead),
        Reach::of(&bill.spending),
        cost,
    );
}

/// Takes in all that a top-level session has cost, with its subagents and `te`'s own calls.
pub fn settle_session(
    env: &Environment,
    session: &str,
    costs: &mut RunningCosts,
    prices: &Prices,
) -> Result<()> {
    if let Some(bill) = env.store.overhead(session).load()? {
        enter(costs, &bill, true, prices);
    }
    // A new session is spared reading the index.
    if !env.store.bill(session).path.exists() {
        return Ok(());
    }
    let index = env.store.index::<Index>().load_or_default()?;
    let parents = index.parents();
    let subagents = parents
        .keys()
        .copied()
        .filter(|id| top_of(id, &parents) == session);
    for id in subagents.chain([session]) {
        if let Some(bill) = env.store.bill(id).load()? {
            enter(costs, &bill, false, prices);
        }
    }
    Ok(())
}

/// Takes in every bill that may hold spending of this month. The caller holds the calendar's lock.
pub fn settle_calendar(env: &Environment, calendar: &mut Calendar, prices: &Prices) -> Result<()> {
    let bills = recent_bills(env, prices)?;
    take_in(env, calendar, bills, prices);
    Ok(())
}

type Billed = Vec<(String, Reach, Quarters)>;

fn recent_bills(env: &Environment, prices: &Prices) -> Result<Billed> {
    let mut documents = env.store.bills();
    documents.retain(|(document, _)| {
        age(&document.path).is_none_or(|age| (age.as_millis() as i64) < KEPT_MS)
    });
    let bills = documents.par_iter().map(|(document, is_overhead)| {
        // A report names a damaged one, and makes it again where it can.
        let Some(bill) = document.load_unless_damaged()? else {
            return Ok(None);
        };
        let key = Bill::line_key(&bill.session, *is_overhead);
        Ok(Some((
            key,
            Reach::of(&bill.spending),
            quarters_of(&bill, prices),
        )))
    });
    bills.filter_map(Result::transpose).collect()
}

fn take_in(env: &Environment, calendar: &mut Calendar, bills: Billed, prices: &Prices) {
    if calendar.settled_at.is_none()
        && let Ok(Some(day)) = env.store.day_costs(local_day(env.now_ms)).load()
    {
        // On the day of an upgrade, this may hold requests that no log shows yet.
        for (session, reach, cost) in day.costs.lines() {
            calendar.charge(session, reach, env.today().start, cost);
        }
    }
    calendar.settle(bills, env.now_ms);
    calendar.settled_at = Some(prices.basis());
}

/// Replaces what live usage said about these sessions with what their logs say.
pub fn settle(env: &Environment, index: &Index, changed: &[Bill], prices: &Prices) -> Result<()> {
    let document = env.store.calendar();
    if changed.is_empty() && document.load_or_default()?.settled_at == Some(prices.basis()) {
        return Ok(());
    }
    let bills = recent_bills(env, prices)?;
    document.update(|calendar| take_in(env, calendar, bills, prices))?;
    let parents = index.parents();
    let settle_one =
        |bill: &Bill| settle_account(env, top_of(&bill.session, &parents), bill, prices);
    let failures: Vec<_> = changed
        .iter()
        .filter_map(|bill| settle_one(bill).err())
        .collect();
    failures.into_iter().next().map_or(Ok(()), Err)
}

fn settle_account(env: &Environment, top: &str, bill: &Bill, prices: &Prices) -> Result<()> {
    let document = env.store.session(top);
    if !document.path.exists() {
        return Ok(());
    }
    let _lock = document.lock()?;
    let Some(mut record) = document.load_unless_damaged()? else {
        return Ok(());
    };
    let before = record.account.session.clone();
    enter(&mut record.account.session, bill, false, prices);
    // An untouched record keeps its age, and so expires.
    if record.account.session == before {
        Ok(())
    } else {
        document.save(&record)
    }
}
