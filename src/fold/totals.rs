//! Sums bills into the totals that hooks read, and takes out of the tail what the bills now hold.

use super::bills::Ledger;
use super::index::{Index, top_of};
use super::upgrade::carried;
use crate::environment::Environment;
use crate::money::ledger::{Line, Tally};
use crate::money::usage::Prices;
use crate::store::tail::{Item, requests_in};
use crate::store::{Bill, Recent};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};

/// The longest month, in any time zone.
const RECENT_MS: i64 = 33 * 24 * 3_600_000;

/// With the marks of every session in it. `known` are bills that need not be read again.
pub fn recent(
    env: &Environment,
    index: &Index,
    known: Vec<Bill>,
    prices: &Prices,
) -> Result<(Tally, Vec<Bill>)> {
    let since_ms = env.now_ms - RECENT_MS;
    let bills = Ledger::since(env, index, since_ms, known).readable()?;
    let own = Vec::from_iter(bills.iter().filter(|bill| !bill.is_foreign()));
    let mut tally = sum(&own, since_ms, prices);
    carried::add(env, &mut tally, &own, None, prices);
    Ok((tally, bills))
}

/// Of a top-level session and `members`, with those that the index and the last total know of.
pub fn team(
    env: &Environment,
    index: &Index,
    top: &str,
    known: &[Bill],
    prices: &Prices,
) -> Result<Tally> {
    let mut parents = index.parents();
    let delegated = known
        .iter()
        .filter_map(|it| Some((&*it.session, it.delegated_by.as_deref()?)));
    parents.extend(delegated);
    let mut members = Vec::from_iter(parents.keys().copied());
    members.retain(|session| top_of(session, &parents) == top);
    members.push(top);
    let at_hand = known
        .iter()
        .filter(|bill| members.contains(&&*bill.session));
    let mut bills = Vec::from_iter(at_hand);
    let mut loaded = Vec::new();
    for session in &members {
        let is_at_hand = |is_overhead| {
            bills
                .iter()
                .any(|it| it.session == *session && it.is_overhead() == is_overhead)
        };
        for (document, is_overhead) in [
            (env.store.bill(session), false),
            (env.store.overhead(session), true),
        ] {
            if !is_at_hand(is_overhead) {
                loaded.extend(document.load_unless_damaged()?);
            }
        }
    }
    bills.extend(&loaded);
    let mut tally = sum(&bills, i64::MIN, prices);
    carried::add(env, &mut tally, &bills, Some(&members), prices);
    Ok(tally)
}

fn sum(bills: &[&Bill], since_ms: i64, prices: &Prices) -> Tally {
    let mut tally = Tally::default();
    for bill in bills {
        if !bill.is_overhead() {
            tally.note_marks(&bill.session, bill.marks());
        }
        for slot in bill.slots().filter(|slot| slot.time_ms >= since_ms) {
            tally.add(slot, prices);
        }
    }
    tally
}

/// `changed` are the bills that this fold wrote, and `tail` is what it found there at its start.
pub fn write(
    env: &Environment,
    index: &Index,
    changed: Vec<Bill>,
    tail: &[Item],
    prices: &Prices,
) -> Result<()> {
    let document = env.store.recent();
    let stored = document.load_unless_damaged()?;
    let is_current = stored.is_some_and(|stored| stored.basis == prices.basis());
    if is_current && changed.is_empty() && tail.is_empty() {
        return Ok(());
    }
    let parents: HashMap<&str, &str> = index.parents();
    let top_of_bill = |bill: &Bill| {
        top_of(
            bill.delegated_by.as_deref().unwrap_or(&bill.session),
            &parents,
        )
        .to_owned()
    };
    let mut tops = BTreeSet::from_iter(changed.iter().map(top_of_bill));
    tops.extend(requests_in(tail).map(|line| line.top.clone()));
    let (mut tally, bills) = recent(env, index, changed, prices)?;
    for top in tops {
        // Only a session that hooks have heard of needs one.
        let total = env.store.team(&top);
        if total.path.exists() || env.store.session(&top).path.exists() {
            total.load_unless_damaged()?;
            total.save(&team(env, index, &top, &bills, prices)?)?;
        }
    }

    let tail = env.store.lock_tail()?;
    let mut items = tail.read()?;
    // A hook checks a line against its own session's total, so only those already in the tail need their marks.
    let sessions = BTreeSet::from_iter(requests_in(&items).map(|line| line.session.clone()));
    tally.marks.retain(|session, _| sessions.contains(session));
    let before = items.len();
    let is_awaited = |line: &Line| tally.is_new(line);
    items.retain(|item| match item {
        Item::Request(line) => is_awaited(line),
        Item::Log(path) => index.get(path).is_none() && path.exists(),
    });
    let basis = prices.basis();
    document.save(&Recent { basis, tally })?;
    if items.len() < before {
        tail.replace(&items)?;
    }
    Ok(())
}
