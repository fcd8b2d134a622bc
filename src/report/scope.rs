//! Which spending a report covers.

use super::days::Span;
use crate::config::{Currency, Money};
use crate::environment::{Environment, local_day};
use crate::fold::{Exports, Index, Ledger};
use crate::money::budget::{Notice, Used};
use crate::money::trial::ArmLabel;
use crate::money::usage::{Cost, Price, Prices, Slot, Totals};
use crate::say;
use crate::session::Change;
use crate::store::{Bill, Repository};
use anyhow::{Context as _, Result, bail, ensure};
use chrono::NaiveDate;
use std::collections::BTreeSet;

/// In place of a user or provider that nothing names.
pub const UNKNOWN: &str = "unknown";

pub struct Scope {
    pub index: Index,
    pub ledger: Ledger,
    /// With these, the ledger and the index are empty.
    pub exports: Option<Exports>,
    /// What could not be read. It belongs beside every total.
    pub unread: Vec<String>,
    pub repository: Option<Repository>,
    pub session: Option<String>,
    pub job: Option<Job>,
    /// Once it is narrowed: each session that a budget stopped, with what had been used then.
    pub stops: Vec<(String, Used)>,
    pub since: Option<NaiveDate>,
    pub until: Option<NaiveDate>,
    pub prices: Prices,
    pub currency: Currency,
    pub now_ms: i64,
}

/// A CI job, and its top-level sessions.
pub struct Job {
    pub name: String,
    sessions: BTreeSet<String>,
}

/// A slot, with whose it is and its price.
pub struct Entry<'a> {
    /// The top-level session that it counts toward.
    pub top: &'a str,
    pub is_subagent: bool,
    pub user: &'a str,
    pub repository_key: &'a str,
    pub repository: &'a str,
    pub slot: &'a Slot,
    pub price: Option<Price>,
    /// `None` for a row of an export.
    pub bill: Option<&'a Bill>,
    pub trial: Option<ArmLabel<'a>>,
}

impl Scope {
    /// With no spending in it yet.
    pub fn empty(prices: Prices, now_ms: i64) -> Self {
        Self {
            index: Index::default(),
            ledger: Ledger::default(),
            exports: None,
            unread: Vec::new(),
            repository: None,
            session: None,
            job: None,
            stops: Vec::new(),
            since: None,
            until: None,
            prices,
            currency: Currency::Usd,
            now_ms,
        }
    }

    pub fn today(&self) -> NaiveDate {
        local_day(self.now_ms)
    }

    pub fn is_dated(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    pub fn money(&self, cost: Cost) -> Money {
        cost.money(self.currency)
    }

    /// Narrows it to `job`, or to one session: `last`, or the start of an id. Subagents are included.
    pub fn narrow(&mut self, name: &str, env: &Environment) -> Result<()> {
        let mut sessions = BTreeSet::new();
        if name == "job" {
            let name = env.job().with_context(|| say!("no-job"))?.to_owned();
            sessions = env.store.job(&name).load_or_default()?.sessions;
            let sessions = sessions.clone();
            self.job = Some(Job { name, sessions });
        } else {
            self.session = Some(self.session_named(name)?);
        }
        // One that was stopped before its first request has no bill.
        sessions.extend(self.bills().map(|(_, bill)| bill.session.clone()));
        let stop = |session: String| last_stop(&session, env).map(|used| (session, used));
        self.stops = sessions.into_iter().filter_map(stop).collect();
        Ok(())
    }

    fn session_named(&self, name: &str) -> Result<String> {
        if name == "last" {
            return self.last_session().with_context(|| say!("no-session-yet"));
        }
        let mut tops = self.tops(|id| id == name);
        if tops.is_empty() {
            let bare = |id: &str| {
                id.strip_prefix("session-")
                    .is_some_and(|id| id.starts_with(name))
            };
            tops = self.tops(|id| id.starts_with(name) || bare(id));
        }
        let name = format!("{name:?}");
        match Vec::from_iter(tops).as_slice() {
            [only] => Ok((*only).to_owned()),
            [] => bail!(say!("no-such-session", name = name)),
            several => bail!(say!("several-sessions", count = several.len(), name = name)),
        }
    }

    fn tops(&self, is_named: impl Fn(&str) -> bool) -> BTreeSet<&str> {
        let named = self.bills().filter(|(_, bill)| is_named(&bill.session));
        named.map(|(top, _)| top).collect()
    }

    fn last_session(&self) -> Option<String> {
        let last_ms = |bill: &Bill| bill.slots().map(Slot::first_ms).max();
        let latest = |(_, bill): &(&str, &Bill)| last_ms(bill).max(Some(bill.spending.through_ms));
        let sessions = self
            .bills()
            .filter(|(_, bill)| !bill.repository.is_of_no_session());
        Some(sessions.max_by_key(latest)?.0.to_owned())
    }

    /// Each with the top-level session that it counts toward.
    pub fn bills(&self) -> impl Iterator<Item = (&str, &Bill)> {
        let is_covered = |top: &str, bill: &Bill| match (&self.job, &self.session, &self.repository)
        {
            (Some(job), ..) => job.sessions.contains(top),
            (_, Some(session), _) => session == top,
            (.., Some(repository)) => repository.key == bill.repository.key,
            _ => true,
        };
        let bills = self.ledger.by_top();
        bills.filter(move |(top, bill)| is_covered(top, bill))
    }

    pub fn covers(&self, time_ms: i64) -> bool {
        self.since.is_none_or(|since| local_day(time_ms) >= since)
            && self.until.is_none_or(|until| local_day(time_ms) <= until)
    }

    /// Estimated ones too.
    pub fn slots(&self) -> impl Iterator<Item = (&str, &Bill, &Slot)> {
        let slots = self
            .bills()
            .flat_map(|(top, bill)| bill.slots().map(move |slot| (top, bill, slot)));
        slots.filter(|(.., slot)| self.covers(slot.time_ms))
    }

    pub fn totals(&self) -> Totals {
        Totals::of(self.slots().map(|(.., slot)| slot), &self.prices)
    }

    /// Whatever `since` and `until` say.
    pub fn totals_on(&self, days: Span) -> Totals {
        let slots = self.bills().flat_map(|(_, bill)| bill.slots());
        let slots = slots.filter(|slot| days.contains(local_day(slot.time_ms)));
        Totals::of(slots, &self.prices)
    }

    pub fn is_from_exports(&self) -> bool {
        self.exports.is_some()
    }

    /// As it is named now.
    pub fn repository_of<'a>(&'a self, bill: &'a Bill) -> &'a Repository {
        let current = self.index.repositories.get(&bill.repository.key);
        current.unwrap_or(&bill.repository)
    }

    /// Of any day, and estimated ones too.
    pub fn each_entry(&self, mut visit: impl FnMut(&Entry)) -> Result<()> {
        if let Some(exports) = &self.exports {
            return self.each_exported(exports, visit);
        }
        for (top, bill) in self.bills() {
            let repository = self.repository_of(bill);
            let user = match bill.foreign_user.as_deref() {
                Some("") => UNKNOWN,
                Some(user) => user,
                None => "you",
            };
            let trial_name = bill.arm.as_ref().map(|arm| arm.changes.name());
            let trial_name = trial_name.unwrap_or_default();
            for slot in bill.slots() {
                visit(&Entry {
                    top,
                    is_subagent: bill.delegated_by.is_some(),
                    user,
                    repository_key: &repository.key,
                    repository: &repository.label,
                    slot,
                    price: self.prices.of_slot(slot),
                    bill: Some(bill),
                    trial: bill
                        .arm
                        .as_ref()
                        .map(|arm| arm.mark(&trial_name, bill.signs)),
                });
            }
        }
        Ok(())
    }

    fn each_exported(&self, exports: &Exports, mut visit: impl FnMut(&Entry)) -> Result<()> {
        let wanted = self.repository.as_ref().map(|one| one.label.to_lowercase());
        let mut is_found = wanted.is_none();
        exports.each(|row, slot| {
            let key = row.repository.to_lowercase();
            let names = [&key, key.rsplit('/').next().unwrap_or_default()];
            if wanted.as_deref().is_none_or(|name| names.contains(&name)) {
                is_found = true;
                visit(&Entry {
                    top: &row.session,
                    is_subagent: row.is_subagent,
                    user: row.user.as_deref().unwrap_or(UNKNOWN),
                    repository_key: &key,
                    repository: &row.repository,
                    slot,
                    price: row.price(slot, &self.prices),
                    bill: None,
                    trial: ArmLabel::of_row(row),
                });
            }
        })?;
        ensure!(
            is_found,
            say!("export-no-repository", name = wanted.unwrap_or_default())
        );
        Ok(())
    }

    /// The days that are set beside those before them: the ones asked for, or else the last seven.
    pub fn compared_days(&self) -> Option<Span> {
        let today = self.today();
        let first = match (self.since, self.until) {
            (Some(since), _) => since,
            (None, None) => Span::ending(today, 7).first,
            (None, Some(_)) => return None,
        };
        let last = self.until.map_or(today, |until| until.min(today));
        let is_narrowed = self.session.is_some() || self.job.is_some();
        (!is_narrowed && first <= last).then_some(Span { first, last })
    }
}

/// A record is kept for a while only, and its bill does not depend on it.
fn last_stop(session: &str, env: &Environment) -> Option<Used> {
    let record = env.store.session(session).load().ok()??;
    let mut changes = record.changes.0.into_iter().rev();
    changes.find_map(|done| match done.change {
        Change::Budget(Notice::Reached(used)) => Some(used),
        _ => None,
    })
}
