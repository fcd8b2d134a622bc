//! Which spending a report covers.

use crate::cli::context::Context;
use crate::config::{Currency, Money, Value};
use crate::environment::local_day;
use crate::fold::{Index, Ledger};
use crate::store::{Bill, Repository};
use crate::usage::{Cost, Prices, Slot, Totals, counted};
use anyhow::{Context as _, Result, bail, ensure};
use chrono::{Days, Months, NaiveDate};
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
    #[arg(long, value_parser = |text: &str| Currency::parse(text).ok_or(Currency::EXPECTS))]
    currency: Option<Currency>,
    /// After /te, cover every repository and not just this one
    #[arg(long)]
    pub all: bool,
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
    ledger: Ledger,
    repository: Option<Repository>,
    pub session: Option<String>,
    since: Option<NaiveDate>,
    until: Option<NaiveDate>,
}

impl Scope {
    pub fn new(args: &Args, context: &mut Context) -> Result<Self> {
        let today = local_day(context.env.now_ms);
        let day = |text: &Option<String>| text.as_deref().map(|text| days(text, today)).transpose();
        let (since, until) = (
            day(&args.since)?.map(|span| span.0),
            day(&args.until)?.map(|span| span.1),
        );
        ensure!(
            since.zip(until).is_none_or(|(since, until)| since <= until),
            "--since is after --until"
        );
        let index = context.fold();
        let repository = context.only_repository(args.all)?;
        let currency = args
            .currency
            .unwrap_or(context.settings(repository.as_ref()).currency);
        let (ledger, (prices, problem)) =
            (Ledger::load(&context.env, &index), context.env.prices());
        let left_out = ledger
            .failures
            .iter()
            .map(|failure| format!("Some spending is left out: {}", context.explain(failure)));
        context.out.warn(
            left_out
                .chain(problem)
                .chain(crate::wording::gaps::notes(&index))
                .collect::<Vec<_>>(),
        );
        Ok(Self {
            index,
            prices,
            currency,
            ledger,
            repository,
            session: None,
            since,
            until,
        })
    }

    /// Narrows it to one session with its subagents: `last`, or the start of an id.
    pub fn narrow(&mut self, name: &str) -> Result<()> {
        let is_named = |id: &str| {
            id.starts_with(name)
                || id
                    .strip_prefix("session-")
                    .is_some_and(|bare| bare.starts_with(name))
        };
        let named = |exactly: bool| -> BTreeSet<&str> {
            let bills = self.bills().filter(|(_, bill)| {
                if exactly {
                    bill.session == name
                } else {
                    is_named(&bill.session)
                }
            });
            bills.map(|(top, _)| top).collect()
        };
        let tops = Some(named(true))
            .filter(|tops| !tops.is_empty())
            .unwrap_or_else(|| named(false));
        let latest = || {
            let billed: BTreeSet<&str> = self.bills().map(|(top, _)| top).collect();
            self.index
                .trees()
                .iter()
                .map(|tree| tree.top.1.session.clone())
                .find(|top| billed.contains(top.as_str()))
        };
        self.session = Some(match Vec::from_iter(tops).as_slice() {
            _ if name == "last" => latest().context("there is no session yet")?,
            [only] => (*only).to_owned(),
            [] => bail!(
                "no session with any spending starts with {name:?}; `te usage --by session` lists them"
            ),
            several => bail!(
                "{} sessions start with {name:?}; give more of the id",
                several.len()
            ),
        });
        Ok(())
    }

    /// Each with the top-level session that it counts toward.
    pub fn bills(&self) -> impl Iterator<Item = (&str, &Bill)> {
        let is_here = |bill: &Bill| {
            self.repository
                .as_ref()
                .is_none_or(|only| only.key == bill.repository.key)
        };
        self.ledger.by_top().filter(move |(top, bill)| {
            self.session
                .as_deref()
                .map_or(is_here(bill), |only| only == *top)
        })
    }

    pub fn covers(&self, time_ms: i64) -> bool {
        self.since.is_none_or(|since| local_day(time_ms) >= since)
            && self.until.is_none_or(|until| local_day(time_ms) <= until)
    }

    pub fn slots(&self) -> impl Iterator<Item = (&str, &Bill, &Slot)> {
        let slots = self.bills().flat_map(|(top, bill)| {
            bill.spending
                .slots
                .iter()
                .map(move |slot| (top, bill, slot))
        });
        slots.filter(|(.., slot)| self.covers(slot.time_ms))
    }

    pub fn totals(&self) -> Totals {
        Totals::of(self.slots().map(|(.., slot)| slot), &self.prices)
    }

    pub fn money(&self, cost: Cost) -> Money {
        cost.money(self.currency)
    }

    /// What some requests cost, without passing off those that have no price as free.
    pub fn cost_of(&self, totals: &Totals) -> String {
        match totals.unpriced_requests {
            0 => self.money(totals.cost).to_string(),
            unpriced if unpriced == totals.requests => "no price".to_owned(),
            _ => format!("at least {}", self.money(totals.cost)),
        }
    }

    /// The start of a headline.
    pub fn bill_of(&self, totals: &Totals) -> String {
        let mut bill = format!(
            "{} for {}",
            self.cost_of(totals),
            counted(totals.requests, "request")
        );
        bill.get_mut(..1)
            .into_iter()
            .for_each(str::make_ascii_uppercase);
        bill
    }

    pub fn describe(&self) -> String {
        let place = match (&self.session, &self.repository) {
            (Some(session), _) => format!("session {}", crate::cli::output::short_id(session)),
            (_, Some(repository)) => repository.label.clone(),
            _ => "all repositories".to_owned(),
        };
        let bound = |word: &str, day: Option<NaiveDate>| {
            day.map(|day| format!(", {word} {day}")).unwrap_or_default()
        };
        format!(
            "in {place}{}{}",
            bound("since", self.since),
            bound("until", self.until)
        )
    }
}

/// What a total cannot be trusted for.
pub fn caveats(totals: &Totals) -> Vec<String> {
    let mut notes = vec![
        "Not in DSH's logs, so not counted: session titles, and requests that were cut off."
            .to_owned(),
    ];
    if totals.unpriced_requests > 0 {
        let models = Vec::from_iter(totals.unpriced_models.iter().map(String::as_str)).join(", ");
        let requests = counted(totals.unpriced_requests, "request");
        notes.push(format!(
            "No price for {requests} ({models}): add it to prices.json. Their effective tokens use fallback weights."
        ));
    }
    if totals.peak_surcharge.usd > 0.0 {
        notes.push(
            "Peak prices are an upper bound: Chinese public holidays count only if prices.json lists them.".to_owned(),
        );
    }
    notes
}

/// The first and last day that some text stands for.
fn days(text: &str, today: NaiveDate) -> Result<(NaiveDate, NaiveDate)> {
    let text = text.trim().to_lowercase().replace('/', "-");
    let back = |count: u64| today.checked_sub_days(Days::new(count));
    let month = || {
        let first: NaiveDate = format!("{text}-01").parse().ok()?;
        Some((first, first.checked_add_months(Months::new(1))?.pred_opt()?))
    };
    let day = match text.as_str() {
        "today" => back(0),
        "yesterday" => back(1),
        _ => text.strip_suffix('d').map_or(text.parse().ok(), |count| {
            back(count.parse::<u64>().ok()?.checked_sub(1)?)
        }),
    };
    let has_full_year = |(first, _): &(NaiveDate, NaiveDate)| chrono::Datelike::year(first) >= 1000;
    let span = day
        .map(|day| (day, day))
        .or_else(month)
        .filter(has_full_year);
    span.with_context(|| {
        format!("{text:?} is not a day; use 2026-12-01, 2026-12, today, yesterday or 7d")
    })
}
