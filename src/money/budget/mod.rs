//! The limits that a user set, held against what has been spent. They hold whatever else is off.

use crate::config::{Counted, Limit, Money, Period, Settings};
use crate::money::ledger::{self, Tally};
use crate::money::usage::{ModelId, Prices};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const WARN_AT: f64 = 0.8;
const ALL_TIME: Range<i64> = i64::MIN..i64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spent {
    Money {
        spent: Money,
        of: Money,
        /// The part of what was spent that is an estimate.
        #[serde(default)]
        estimated: f64,
    },
    Steps {
        spent: u32,
        of: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Used {
    pub limit: Limit,
    pub spent: Spent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Reached(Used),
    NearlyReached(Used),
    Unpriced(ModelId),
    /// Its route has no price, so it counts at its maker's.
    AtMakersPrice(ModelId),
    /// It bills nothing, so no money budget counts it.
    OnAPlan(ModelId),
}

#[derive(Debug, Default, PartialEq)]
pub struct Check {
    /// Why no request may be sent.
    pub stop: Option<Used>,
    /// What the person has not been told in this session, turn or day.
    pub notices: Vec<Notice>,
}

/// What is to be checked.
#[derive(Clone, Copy)]
pub enum Next<'a> {
    /// A session's request, at a turn and step if those are known.
    Step(&'a str, Option<(u64, u64)>),
    /// A call that is no step, or a step that has been counted.
    Call,
    /// A call that belongs to no session.
    Sessionless,
}

/// What has been spent, with the tail.
pub struct Books<'a> {
    /// By all sessions, lately. It is empty where no budget needs it.
    pub recent: Tally,
    /// By one top-level session and its subagents.
    pub team: Tally,
    /// By that and the other sessions of its CI job. It is empty where no budget needs it.
    pub job: Tally,
    pub prices: &'a Prices,
    pub span_of: Box<dyn Fn(Period) -> Range<i64>>,
}

impl<'a> Books<'a> {
    /// For a check that counts no money.
    pub fn empty(prices: &'a Prices) -> Self {
        Self {
            recent: Tally::default(),
            team: Tally::default(),
            job: Tally::default(),
            prices,
            span_of: Box::new(|_| ALL_TIME),
        }
    }

    pub fn session(&self) -> ledger::Spent {
        self.team.spent(&ALL_TIME, self.prices)
    }
}

/// What a top-level session and its subagents have done in this turn, and been told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub turn: Tally,
    /// A prompt that a budget stopped is in the history, and goes with the next request.
    pub holds_prompt: bool,
    steps: u32,
    /// Each session's last step, since the shim may ask about one step again.
    positions: BTreeMap<String, (u64, u64)>,
    said_this_turn: BTreeSet<String>,
    said_this_session: BTreeSet<String>,
}

impl Used {
    pub fn share(&self) -> f64 {
        match self.spent {
            Spent::Money { spent, of, .. } => spent.0 / of.0,
            Spent::Steps { spent, of } => f64::from(spent) / f64::from(of),
        }
    }

    pub fn is_reached(&self) -> bool {
        self.share() >= 1.0
    }

    pub fn is_nearly_reached(&self) -> bool {
        self.share() >= WARN_AT
    }

    /// Another limit, or a new period, is worth another warning.
    fn warning_key(&self, books: &Books) -> String {
        let start = match self.limit.counts() {
            Counted::Period(period) => (books.span_of)(period).start,
            Counted::Job | Counted::Session | Counted::Turn => 0,
        };
        let of = match self.spent {
            Spent::Money { of, .. } => of.0,
            Spent::Steps { of, .. } => of.into(),
        };
        format!("{} {of} {start}", self.limit.key())
    }
}

impl Account {
    pub fn start_turn(&mut self) {
        self.turn.restart();
        self.steps = 0;
        self.positions.clear();
        self.said_this_turn.clear();
    }

    /// Whether this is the first time in the session that `what` comes up.
    pub fn is_news(&mut self, what: String) -> bool {
        self.said_this_session.insert(what)
    }

    /// Decides on a request, and counts a step that may go.
    pub fn check(&mut self, next: Next, books: &Books, settings: &Settings) -> Check {
        if let Next::Step(session, position) = next {
            let is_asked_again = position.is_some() && self.positions.remove(session) == position;
            self.steps = self.steps.saturating_sub(is_asked_again.into());
        }
        let mut used = self.used(books, settings);
        used.retain(|used| match next {
            Next::Step(..) => true,
            Next::Call => used.limit != Limit::Steps,
            Next::Sessionless => matches!(used.limit.counts(), Counted::Period(_) | Counted::Job),
        });
        let mut check = Check::default();
        if let Some(reached) = used.iter().find(|used| used.is_reached()) {
            let key = format!("stop {}", reached.limit.key());
            if self.said_this_turn.insert(key) {
                check.notices.push(Notice::Reached(*reached));
            }
            check.stop = Some(*reached);
            return check;
        }
        if let Next::Step(session, position) = next {
            self.steps += 1;
            self.positions
                .extend(position.map(|position| (session.to_owned(), position)));
            check.notices = self.warnings(&used, books);
            if settings.has_money_budget() {
                check.notices.extend(self.price_notices(books.session()));
            }
        }
        check
    }

    fn warnings(&mut self, used: &[Used], books: &Books) -> Vec<Notice> {
        let is_news = |near: &&Used| {
            let said = match near.limit.counts() {
                Counted::Turn => &mut self.said_this_turn,
                Counted::Session | Counted::Job | Counted::Period(_) => &mut self.said_this_session,
            };
            said.insert(near.warning_key(books))
        };
        let near = used.iter().filter(|used| used.is_nearly_reached());
        let news = near.filter(is_news);
        news.map(|near| Notice::NearlyReached(*near)).collect()
    }

    fn price_notices(&mut self, spent: ledger::Spent) -> Vec<Notice> {
        let mut news = |models: BTreeSet<ModelId>, notice: fn(ModelId) -> Notice| {
            let new = models.into_iter().filter(|it| self.is_news(it.to_string()));
            Vec::from_iter(new.map(notice))
        };
        let notices = [
            news(spent.unpriced, Notice::Unpriced),
            news(spent.at_makers_price, Notice::AtMakersPrice),
            news(spent.on_a_plan, Notice::OnAPlan),
        ];
        notices.concat()
    }

    /// Each limit that is set.
    pub fn used(&self, books: &Books, settings: &Settings) -> Vec<Used> {
        let in_money = |(limit, of): (Limit, Money)| {
            let spent = match limit.counts() {
                Counted::Period(period) => {
                    books.recent.spent(&(books.span_of)(period), books.prices)
                }
                Counted::Job => books.job.spent(&ALL_TIME, books.prices),
                Counted::Session => books.session(),
                Counted::Turn => self.turn.spent(&ALL_TIME, books.prices),
            };
            let spent = Spent::Money {
                spent: spent.total().money(of.1),
                estimated: spent.estimated.money(of.1).0,
                of,
            };
            Used { limit, spent }
        };
        let in_steps = |of| Used {
            limit: Limit::Steps,
            spent: Spent::Steps {
                spent: self.steps,
                of,
            },
        };
        let money = settings.money_budgets().map(in_money);
        money.chain(settings.budget_steps.map(in_steps)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::money::usage::Cost;

    fn with(key: &str, value: &str) -> Settings {
        let mut settings = Settings::default();
        settings.set(key, value).unwrap();
        settings
    }

    fn on_day(day: i64, usd: f64, prices: &Prices) -> Books<'_> {
        let mut recent = Tally::default();
        recent.carried.push((day, Cost { usd, cny: 0.0 }));
        Books {
            recent,
            span_of: Box::new(move |_| day..day + 1),
            ..Books::empty(prices)
        }
    }

    #[test]
    fn the_days_warning_comes_each_day() {
        let (settings, prices) = (with("budget_day", "10"), Prices::built_in());
        let mut account = Account::default();
        let warnings = [(1, 8.0), (1, 9.0), (2, 1.0), (2, 8.5)].map(|(day, usd)| {
            let books = on_day(day, usd, &prices);
            let check = account.check(Next::Step("s", None), &books, &settings);
            check.notices.len()
        });
        assert_eq!(warnings, [1, 0, 0, 1]);
    }

    #[test]
    fn a_step_that_is_asked_about_again_counts_once() {
        let (settings, prices) = (with("budget_steps", "2"), Prices::built_in());
        let mut account = Account::default();
        let stops = [1, 1, 2, 2, 3].map(|step| {
            let next = Next::Step("s", Some((1, step)));
            let check = account.check(next, &on_day(1, 0.0, &prices), &settings);
            check.stop.is_some()
        });
        assert_eq!(stops, [false, false, false, false, true]);
    }
}
