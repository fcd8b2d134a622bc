//! Reads the ledger, and settles the budgets' tabs against it.

use super::index::{Index, top_of};
use super::log;
use crate::environment::{Environment, local_day};
use crate::store::Bill;
use crate::usage::budget::Tab;
use crate::usage::{Prices, Totals};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::Path;

#[derive(Default)]
pub struct Ledger {
    /// Each with whether it is for `te`'s own calls.
    pub bills: Vec<(Bill, bool)>,
    /// Why some spending could not be read.
    pub problems: Vec<String>,
}

impl Ledger {
    /// A bill that is damaged or missing is made again from its session's summary.
    pub fn load(env: &Environment, index: &Index) -> Self {
        let mut ledger = Self::default();
        let loaded: Vec<_> = env.store.bills().into_par_iter().map(|(document, own)| (document.load(), own)).collect();
        for (bill, is_overhead) in loaded {
            ledger.take(bill, is_overhead);
        }
        let mut billed: HashSet<String> =
            ledger.bills.iter().filter(|(_, own)| !own).map(|(bill, _)| bill.session.clone()).collect();
        for (path, entry) in index.logs.iter().filter(|(_, entry)| entry.has_bill) {
            if !billed.contains(&entry.session) && billed.insert(entry.session.clone()) {
                let rebuilt = log::load(env, Path::new(path))
                    .and_then(|folded| folded.map_or(Ok(None), |folded| folded.save_bill(env)));
                ledger.take(rebuilt, false);
            }
        }
        ledger.problems.sort();
        ledger.problems.dedup();
        ledger.bills.sort_by(|a, b| (&a.0.session, a.1).cmp(&(&b.0.session, b.1)));
        ledger
    }

    fn take(&mut self, bill: Result<Option<Bill>>, is_overhead: bool) {
        match bill {
            Ok(bill) => self.bills.extend(bill.map(|bill| (bill, is_overhead))),
            Err(problem) => self.problems.push(format!("Some spending is left out: {problem:#}")),
        }
    }

    /// Each bill with the top-level session that it counts toward.
    pub fn by_top(&self) -> impl Iterator<Item = (&str, &Bill)> {
        let bills = || self.bills.iter().map(|(bill, _)| bill);
        let parents: HashMap<&str, &str> =
            bills().filter_map(|bill| Some((bill.session.as_str(), bill.delegated_by.as_deref()?))).collect();
        bills().map(move |bill| (top_of(&bill.session, &parents), bill))
    }
}

/// Replaces what live usage said about these sessions with what their logs say.
pub fn settle(env: &Environment, index: &Index, changed: Vec<Bill>) -> Result<()> {
    let today = local_day(env.now_ms);
    let day = env.store.day(today);
    let is_lost = day.load()?.is_none();
    let is_busy = || index.logs.values().any(|entry| entry.has_bill && env.now_ms - entry.last_ms < 25 * 3_600_000);
    let bills = if is_lost && is_busy() {
        Ledger::load(env, index).bills
    } else {
        changed.into_iter().map(|bill| (bill, false)).collect()
    };
    if bills.is_empty() {
        return Ok(());
    }
    let (prices, _) = env.prices();
    let replace = |tab: &mut Tab, (bill, is_overhead): &(Bill, bool), prices: &Prices, only_today: bool| {
        let slots = bill.spending.slots.iter().rev().take_while(|slot| !only_today || local_day(slot.time_ms) >= today);
        let totals = Totals::of(slots.filter(|slot| !only_today || local_day(slot.time_ms) == today), prices);
        if totals.requests > 0 {
            tab.replace(&Bill::tab_key(&bill.session, *is_overhead), bill.spending.through, totals.cost);
        }
    };
    day.update(|tab| bills.iter().for_each(|bill| replace(tab, bill, &prices, true)))?;
    let parents = index
        .logs
        .values()
        .filter_map(|entry| Some((entry.session.as_str(), entry.delegated_by.as_deref()?)))
        .collect();
    for bill in &bills {
        let document = env.store.session(top_of(&bill.0.session, &parents));
        if document.path.exists() {
            let _lock = document.lock()?;
            let Some(mut record) = document.load()? else { continue };
            replace(&mut record.account.session, bill, &prices, false);
            document.save(&record)?;
        }
    }
    Ok(())
}
