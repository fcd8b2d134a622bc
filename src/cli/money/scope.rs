//! The flags that say which spending a report covers, and the opening of it.

use crate::cli::context::Context;
use crate::config::{Currency, Value};
use crate::environment::local_day;
use crate::fold::{Exports, Ledger};
use crate::report::Scope;
use crate::report::Span;
use crate::say;
use crate::store::Repository;
use crate::wording::gaps;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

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
            since,
            until,
            ..Self::empty(prices, context.env.now_ms)
        };
        if args.from.is_empty() {
            scope.open_ledger(args.all, context)?;
        } else {
            scope.open_exports(&args.from, context)?;
        }
        let known = scope.repository.as_ref().filter(|one| !one.key.is_empty());
        let settings = context.settings(known);
        scope.currency = args.currency.unwrap_or(settings.currency);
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
        let exports = Exports::open(paths, &context.cwd)?;
        self.unread = exports.unread.clone();
        self.exports = Some(exports);
        context.out.warn(self.files_passed_over());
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
}
