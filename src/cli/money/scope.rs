//! Which spending a report covers.

use super::days::Span;
use crate::cli::context::Context;
use crate::cli::output::short_id;
use crate::config::{Currency, Offpeak, Value};
use crate::environment::local_day;
use crate::fold::{Exports, Index, Ledger};
use crate::say;
use crate::store::{Bill, Repository};
use crate::trial::Mark;
use crate::usage::{Price, Prices, Slot, Totals};
use crate::wording::gaps;
use anyhow::{Context as _, Result, bail, ensure};
use chrono::NaiveDate;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// In place of a user or provider that nothing names.
pub const UNKNOWN: &str = "unknown";

#[derive(clap::Args, Clone, Default)]
#[group(skip)]
pub struct Days {
    /// From this local day on: 2026-12-01, 2026-12, today, yesterday, or 7d for the last seven days
    #[arg(long, value_name = "DAY")]
    since: Option<String>,
    /// Up to and including this day
    #[arg(long, value_name = "DAY")]
    until: Option<String>,
}

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    days: Days,
    /// Read these exports, or folders of them, in place of your own spending
    #[arg(long, value_name = "PATH", num_args = 1..)]
    from: Vec<PathBuf>,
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

    pub fn on(days: Days) -> Self {
        Self {
            days,
            ..Self::default()
        }
    }

    pub fn is_dated(&self) -> bool {
        self.days.since.is_some() || self.days.until.is_some()
    }
}

pub struct Scope {
    pub index: Index,
    pub prices: Prices,
    pub currency: Currency,
    /// Unattended turns wait for off-peak already.
    pub waits: bool,
    pub session: Option<String>,
    /// What could not be read. It belongs beside every total.
    pub unread: Vec<String>,
    pub now_ms: i64,
    ledger: Ledger,
    /// With these, the ledger and the index are empty.
    exports: Option<Exports>,
    pub repository: Option<Repository>,
    since: Option<NaiveDate>,
    until: Option<NaiveDate>,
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
    pub trial: Option<Mark<'a>>,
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
        let since = args.days.since.as_ref().map(span).transpose()?;
        let since = since.map(|span| span.first);
        let until = args.days.until.as_ref().map(span).transpose()?;
        let until = until.map(|span| span.last);
        if let Some((since, until)) = since.zip(until) {
            ensure!(since <= until, say!("since-after-until"));
        }
        let (prices, problem) = context.env.prices();
        context.out.warn(problem);
        let mut scope = Self {
            index: Index::default(),
            prices,
            currency: Currency::Usd,
            waits: false,
            session: None,
            unread: Vec::new(),
            now_ms: context.env.now_ms,
            ledger: Ledger::default(),
            exports: None,
            repository: None,
            since,
            until,
        };
        if args.from.is_empty() {
            scope.open_ledger(args.all, context)?;
        } else {
            scope.open_exports(&args.from, context)?;
        }
        let known = scope.repository.as_ref().filter(|one| !one.key.is_empty());
        let settings = context.settings(known);
        scope.currency = args.currency.unwrap_or(settings.currency);
        scope.waits = settings.offpeak == Offpeak::Wait;
        Ok(scope)
    }

    fn open_ledger(&mut self, all: bool, context: &mut Context) -> Result<()> {
        let (index, failure) = context.fold_or_explain();
        self.index = index;
        self.unread.extend(failure);
        self.repository = context.only_repository(all)?;
        self.ledger = Ledger::load(&context.env, &self.index);
        for failure in &self.ledger.failures {
            let cause = context.explain(failure);
            self.unread.push(say!("spending-left-out", cause = cause));
        }
        self.unread.dedup();
        self.unread.extend(gaps::notes(&self.index));
        Ok(())
    }

    /// An export knows a repository by its label alone, and it may be one that this machine has never seen.
    fn open_exports(&mut self, paths: &[PathBuf], context: &mut Context) -> Result<()> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| context.cwd.join(path)).collect();
        let exports = Exports::open(&paths)?;
        let warning = |path: &Path| say!("export-empty", path = path.display());
        context.out.warn(exports.empty_files().map(warning));
        self.unread = exports.unread.clone();
        self.exports = Some(exports);
        self.repository = match &context.named_repository {
            Some(name) if name.starts_with('.') || Path::new(name).is_absolute() => {
                Some(context.repository()?)
            }
            Some(name) => Some(Repository {
                label: name.clone(),
                ..Repository::default()
            }),
            None => None,
        };
        Ok(())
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
            for slot in bill.spending.slots.iter().chain(&bill.spending.estimated) {
                visit(&Entry {
                    top,
                    is_subagent: bill.delegated_by.is_some(),
                    user,
                    repository_key: &repository.key,
                    repository: &repository.label,
                    slot,
                    price: self.prices.of_slot(slot),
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
                    trial: Mark::of_row(row),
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
        let today = local_day(self.now_ms);
        let first = match (self.since, self.until) {
            (Some(since), _) => since,
            (None, None) => today - chrono::Days::new(6),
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
