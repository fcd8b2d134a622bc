//! Reads the ledger.

use super::index::{Index, top_of};
use super::log;
use crate::environment::Environment;
use crate::store::Bill;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::Path;

#[derive(Default)]
pub struct Ledger {
    /// Each with whether it is for `te`'s own calls.
    pub bills: Vec<(Bill, bool)>,
    /// Why some spending could not be read.
    pub failures: Vec<anyhow::Error>,
}

impl Ledger {
    /// A bill that is damaged or missing is made again from its session's summary.
    pub fn load(env: &Environment, index: &Index) -> Self {
        let mut ledger = Self::default();
        let documents = env.store.bills();
        let loaded: Vec<_> = documents
            .par_iter()
            .map(|(document, _)| document.load())
            .collect();
        let mut unread = Vec::new();
        for ((document, is_overhead), bill) in documents.into_iter().zip(loaded) {
            match bill {
                Ok(bill) => ledger.take(Ok(bill), is_overhead),
                Err(failure) => unread.push((document.path, failure)),
            }
        }
        let from_logs = ledger.bills.iter().filter(|(_, is_overhead)| !is_overhead);
        let mut billed: HashSet<String> = from_logs.map(|(bill, _)| bill.session.clone()).collect();
        for (path, entry) in index.logs.iter().filter(|(_, entry)| entry.has_bill) {
            if billed.contains(&entry.session) {
                continue;
            }
            billed.insert(entry.session.clone());
            let folded = log::load(env, Path::new(path));
            let rebuilt =
                folded.and_then(|folded| folded.map_or(Ok(None), |folded| folded.save_bill(env)));
            if !matches!(rebuilt, Ok(None)) {
                unread.retain(|(path, _)| *path != env.store.bill(&entry.session).path);
            }
            ledger.take(rebuilt, false);
        }
        ledger
            .failures
            .extend(unread.into_iter().map(|(_, failure)| failure));
        ledger
            .bills
            .sort_by(|a, b| (&a.0.session, a.1).cmp(&(&b.0.session, b.1)));
        ledger
    }

    fn take(&mut self, bill: Result<Option<Bill>>, is_overhead: bool) {
        match bill {
            Ok(bill) => self.bills.extend(bill.map(|bill| (bill, is_overhead))),
            Err(failure) => self.failures.push(failure),
        }
    }

    /// Each bill with the top-level session that it counts toward.
    pub fn by_top(&self) -> impl Iterator<Item = (&str, &Bill)> {
        let bills = || self.bills.iter().map(|(bill, _)| bill);
        let parents: HashMap<&str, &str> = bills()
            .filter_map(|bill| Some((bill.session.as_str(), bill.delegated_by.as_deref()?)))
            .collect();
        bills().map(move |bill| (top_of(&bill.session, &parents), bill))
    }
}
