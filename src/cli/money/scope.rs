//! Which spending a report covers.

use super::days::Span;
use crate::cli::context::Context;
use crate::cli::output::short_id;
use crate::config::{Currency, Value};
use crate::environment::local_day;
use crate::fold::{Index, Ledger};
use crate::say;
use crate::store::{Bill, Repository};
use crate::usage::{Price, Prices, Slot, Totals};
use crate::wording::gaps;
use anyhow::{Context as _, Result, bail, ensure};
use chrono::{Days, NaiveDate};
use std::collections::BTreeSet;

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Args {
    /// From this local day on: 2026-12-01, 2026-12, today, yesterday, or 7d for the last seven days
    #[arg(long, value_name = "DAY")]
    since: Option<String>,
    /// Up to and including this day
    #[arg(long, value_name = "DAY")]
    until: Option<String>,
    /// usd or cny [default: the currency setting]
    #[arg(long, value_parser = parse_currency)]
    currency: Option<Currency>,
    /// After /te, cover every repository and not just this one
    #[arg(long)]
    pub all: bool,
}

pub fn parse_currency(text: &str) -> Result<Currency, String> {
    Currency::parse(text).ok_or_else(|| say!("not-a-currency"))
}

impl Args {
    pub fn everywhere() -> Self {
        Self {
            all: true,
            ..Self::default()
        }
    }

    pub fn is_dated(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }
}

pub struct Scope {
    pub index: Index,
    pub prices: Prices,
    pub currency: Currency,
    pub session: Option<String>,
    /// What could not be read. It belongs beside every total.
    pub unread: Vec<String>,
    pub now_ms: i64,
    ledger: Ledger,
    repository: Option<Repository>,
    since: Option<NaiveDate>,
    until: Option<NaiveDate>,
}

/// A slot, with whose it is and its price.
pub struct Entry<'a> {
    pub session: &'a str,
    /// The top-level session that it counts toward.
    pub top: &'a str,
    pub repository_key: &'a str,
    pub repository: &'a str,
    pub slot: &'a Slot,
    pub price: Option<Price>,
}

impl Scope {
    /// For a command that has no place for what could not be read, which becomes warnings.
    pub fn new(args: &Args, context: &mut Context) -> Result<Self> {
        let scope = Self::for_report(args, context)?;
        context.out.warn(scope.unread.clone());
        Ok(scope)
    }

    /// The caller shows `unread`.
    pub fn for_report(args: &Args, context: &mut Context) -> Result<Self> {
        let today = local_day(context.env.now_ms);
        let span = |text: &String| Span::parse(text, today);
        let since = args.since.as_ref().map(span).transpose()?;
        let since = since.map(|span| span.first);
        let until = args.until.as_ref().map(span).transpose()?;
        let until = until.map(|span| span.last);
        if let Some((since, until)) = since.zip(until) {
            ensure!(since <= until, say!("since-after-until"));
        }
        let index = context.fold();
        let repository = context.only_repository(args.all)?;
        let settings = context.settings(repository.as_ref());
        let (prices, problem) = context.env.prices();
        context.out.warn(problem);
        let ledger = Ledger::load(&context.env, &index);
        let mut unread = Vec::new();
        for failure in &ledger.failures {
            unread.push(say!("spending-left-out", cause = context.explain(failure)));
        }
        unread.dedup();
        unread.extend(gaps::notes(&index));
        Ok(Self {
            index,
            prices,
            currency: args.currency.unwrap_or(settings.currency),
            session: None,
            unread,
            now_ms: context.env.now_ms,
            ledger,
            repository,
            since,
            until,
        })
    }

    /// Narrows it to one session with its subagents: `last`, or the start of an id.
    pub fn narrow(&mut self, name: &str) -> Result<()> {
        if name == "last" {
            self.session = Some(
                self.last_session()
                    .with_context(|| say!("no-session-yet"))?,
            );
            return Ok(());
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
        self.session = match Vec::from_iter(tops).as_slice() {
            [only] => Some((*only).to_owned()),
            [] => bail!(say!("no-such-session", name = name)),
            several => bail!(say!("several-sessions", count = several.len(), name = name)),
        };
        Ok(())
    }

    fn tops(&self, is_named: impl Fn(&str) -> bool) -> BTreeSet<&str> {
        let named = self.bills().filter(|(_, bill)| is_named(&bill.session));
        named.map(|(top, _)| top).collect()
    }

    fn last_session(&self) -> Option<String> {
        let billed = self.tops(|_| true);
        let trees = self.index.trees();
        let mut tops = trees.iter().map(|tree| &tree.top.1.session);
        tops.find(|top| billed.contains(top.as_str())).cloned()
    }

    /// Each with the top-level session that it counts toward.
    pub fn bills(&self) -> impl Iterator<Item = (&str, &Bill)> {
        let is_covered = |top: &str, bill: &Bill| match (&self.session, &self.repository) {
            (Some(session), _) => session == top,
            (_, Some(repository)) => repository.key == bill.repository.key,
            _ => true,
        };
        let bills = self.ledger.by_top();
        bills.filter(move |(top, bill)| is_covered(top, bill))
    }

    pub fn covers(&self, time_ms: i64) -> bool {
        self.since.is_none_or(|since| local_day(time_ms) >= since)
            && self.until.is_none_or(|until| local_day(time_ms) <= until)
    }

    /// The measured ones.
    pub fn slots(&self) -> impl Iterator<Item = (&str, &Bill, &Slot)> {
        let slots = self.bills().flat_map(|(top, bill)| {
            let slots = bill.spending.slots.iter();
            slots.map(move |slot| (top, bill, slot))
        });
        slots.filter(|(.., slot)| self.covers(slot.time_ms))
    }

    pub fn totals(&self) -> Totals {
        Totals::of(self.slots().map(|(.., slot)| slot), &self.prices)
    }

    /// Of any day, and estimated ones too.
    pub fn each_entry(&self, mut visit: impl FnMut(&Entry)) -> Result<()> {
        for (top, bill) in self.bills() {
            for slot in bill.spending.slots.iter().chain(&bill.spending.estimated) {
                visit(&Entry {
                    session: &bill.session,
                    top,
                    repository_key: &bill.repository.key,
                    repository: &bill.repository.label,
                    slot,
                    price: self.prices.of_slot(slot),
                });
            }
        }
        Ok(())
    }

    /// The days that are set beside those before them: the ones asked for, or else the last seven.
    pub fn compared_days(&self) -> Option<Span> {
        let today = local_day(self.now_ms);
        let first = match (self.since, self.until) {
            (Some(since), _) => since,
            (None, None) => today - Days::new(6),
            (None, Some(_)) => return None,
        };
        let last = self.until.map_or(today, |until| until.min(today));
        (self.session.is_none() && first <= last).then_some(Span { first, last })
    }

    pub fn describe(&self) -> String {
        let place = match (&self.session, &self.repository) {
            (Some(session), _) => say!("in-session", id = short_id(session)),
            (_, Some(repository)) => say!("in-repository", name = repository.label),
            _ => say!("in-all-repositories"),
        };
        let since = self
            .since
            .map(|day| say!("since-day", day = day.to_string()));
        let until = self
            .until
            .map(|day| say!("until-day", day = day.to_string()));
        let parts = Vec::from_iter([Some(place), since, until].into_iter().flatten());
        parts.join(&say!("money-comma"))
    }
}
