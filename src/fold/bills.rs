//! Reads the bills, and puts into them what hooks have reported.

use super::index::{Index, top_of};
use super::log;
use crate::environment::Environment;
use crate::money::ledger::Line;
use crate::store::tail::requests_in;
use crate::store::{Bill, Fault, age};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// The tail's requests, by session.
pub type Lines<'a> = HashMap<&'a str, Vec<&'a Line>>;

pub fn by_session<'a>(lines: impl Iterator<Item = &'a Line>) -> Lines<'a> {
    let mut all = Lines::new();
    lines.for_each(|line| all.entry(&line.session).or_default().push(line));
    all
}

/// For a session whose log has not been read, and may never be.
fn start(env: &Environment, line: &Line) -> Bill {
    let record_of = |session: &str| env.store.session(session).load().ok().flatten();
    let record = record_of(&line.session).or_else(|| record_of(&line.top));
    let record = record.unwrap_or_default();
    Bill {
        session: line.session.clone(),
        delegated_by: (line.top != line.session).then(|| line.top.clone()),
        repository: record.billed_repository(),
        arm: record.arm,
        ..Bill::default()
    }
}

/// For the fold alone. `lines` are of one session.
pub fn take_lines(env: &Environment, lines: &[&Line]) -> Result<Bill> {
    let stored = env.store.bill(&lines[0].session).load_unless_damaged()?;
    let mut bill = stored.unwrap_or_else(|| start(env, lines[0]));
    lines.iter().for_each(|line| bill.take(line));
    save(env, &bill)?;
    Ok(bill)
}

/// One that no log could give again gets a second copy.
pub fn save(env: &Environment, bill: &Bill) -> Result<()> {
    let document = env.store.bill(&bill.session);
    if bill.reported == Default::default() {
        document.save(bill)
    } else {
        document.with_copy().save(bill)
    }
}

#[derive(Default)]
pub struct Ledger {
    pub bills: Vec<Bill>,
    /// Why some spending could not be read.
    pub failures: Vec<anyhow::Error>,
}

impl Ledger {
    /// Every bill, with the tail.
    pub fn load(env: &Environment, index: &Index) -> Self {
        let tail = env.store.read_tail();
        let mut ledger = Self::since(env, index, i64::MIN, Vec::new());
        match tail {
            Ok(items) => ledger.take_all(env, by_session(requests_in(&items))),
            Err(failure) => ledger.failures.push(failure),
        }
        let bills = &mut ledger.bills;
        bills.sort_by(|a, b| (&a.session, a.is_overhead()).cmp(&(&b.session, b.is_overhead())));
        ledger
    }

    fn take_all(&mut self, env: &Environment, mut lines: Lines) {
        for bill in self.bills.iter_mut().filter(|bill| !bill.is_overhead()) {
            let own = lines.remove(&*bill.session).unwrap_or_default();
            own.iter().for_each(|line| bill.take(line));
        }
        for own in lines.into_values() {
            let mut bill = start(env, own[0]);
            own.iter().for_each(|line| bill.take(line));
            self.bills.push(bill);
        }
    }

    /// `known`, and the other bills that may hold spending since then. A lost one is made again from its log.
    pub fn since(env: &Environment, index: &Index, since_ms: i64, known: Vec<Bill>) -> Self {
        let at_hand =
            HashSet::<_>::from_iter(known.iter().map(|it| env.store.bill(&it.session).path));
        let is_wanted = |path: &Path| {
            let is_old =
                || age(path).is_some_and(|age| env.now_ms - (age.as_millis() as i64) < since_ms);
            !at_hand.contains(path) && (since_ms == i64::MIN || !is_old())
        };
        let documents = env.store.bills().into_par_iter();
        let wanted = documents.filter(|document| is_wanted(&document.path));
        let loaded: Vec<_> = wanted.map(|it| (it.load(), it.path)).collect();
        let mut bills = known;
        let mut unread = Vec::new();
        for (bill, path) in loaded {
            match bill {
                Ok(bill) => bills.extend(bill),
                Err(failure) => unread.push((path, failure)),
            }
        }
        // One that has no part from a log may have been begun again by a hook's report.
        let from_logs = bills
            .iter()
            .filter(|it| !it.is_overhead() && !it.spending.is_empty());
        let mut billed: HashSet<String> = from_logs.map(|bill| bill.session.clone()).collect();
        for (path, entry) in &index.logs {
            let is_due = entry.has_bill && !entry.is_gone && entry.last_ms >= since_ms;
            if is_due
                && !billed.contains(&entry.session)
                && let Ok(Some(bill)) = log::rebuild_bill(env, Path::new(path))
            {
                unread.retain(|(path, _)| *path != env.store.bill(&entry.session).path);
                bills.retain(|it| it.session != bill.session || it.is_overhead());
                billed.insert(entry.session.clone());
                bills.push(bill);
            }
        }
        let failures = unread.into_iter().map(|(_, failure)| failure).collect();
        Self { bills, failures }
    }

    /// A damaged bill is named by each report. Any other failure may hide spending that a budget must count.
    pub fn readable(self) -> Result<Vec<Bill>> {
        let is_damage = |it: &anyhow::Error| matches!(it.downcast_ref(), Some(Fault::Damaged(_)));
        let failure = self.failures.into_iter().find(|it| !is_damage(it));
        failure.map_or(Ok(self.bills), Err)
    }

    /// Each bill with the top-level session that it counts toward.
    pub fn by_top(&self) -> impl Iterator<Item = (&str, &Bill)> {
        let bills = || self.bills.iter();
        let parents: HashMap<&str, &str> = bills()
            .filter_map(|bill| Some((bill.session.as_str(), bill.delegated_by.as_deref()?)))
            .collect();
        bills().map(move |bill| (top_of(&bill.session, &parents), bill))
    }
}
