//! A top-level session's running costs, with its subagents', held against the limits.

use super::{Reach, RunningCosts};
use crate::call::Digest;
use crate::config::{Money, Settings};
use crate::usage::{Cost, ModelId};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const WARN_AT: f64 = 0.8;

/// The one that lasts longest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Month,
    Day,
    Session,
    Turn,
    Steps,
}

impl Limit {
    pub fn key(self) -> &'static str {
        match self {
            Self::Month => "budget_month",
            Self::Day => "budget_day",
            Self::Session => "budget_session",
            Self::Turn => "budget_turn",
            Self::Steps => "budget_steps",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spent {
    Money { spent: Money, of: Money },
    Steps { spent: u32, of: u32 },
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
}

#[derive(Debug, Default, PartialEq)]
pub struct Check {
    /// Why no request may be sent.
    pub stop: Option<Used>,
    /// What the person has not been told in this session, turn or day.
    pub notices: Vec<Notice>,
}

/// What all sessions have cost, each with the start of its period.
#[derive(Clone, Copy, Debug, Default)]
pub struct Periods {
    pub day: (i64, Cost),
    pub month: (i64, Cost),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub session: RunningCosts,
    /// The prices at which the session's earlier bills were taken in.
    pub settled_at: Option<Digest>,
    /// The latest models in use that have no price, and only their maker's.
    pub unpriced: Option<ModelId>,
    pub at_makers_price: Option<ModelId>,
    /// Web searches, and requests that `te` cut off. Neither reports its usage.
    estimated: RunningCosts,
    turn: Cost,
    steps: u32,
    /// Each session's last live request. The running costs' own reach will not do, since the fold can move it ahead.
    charged: BTreeMap<String, Reach>,
    /// Each session's last step, since the shim may ask about one step again.
    positions: BTreeMap<String, (u64, u64)>,
    said_this_turn: BTreeSet<String>,
    said_this_session: BTreeSet<String>,
}

impl Used {
    pub fn share(&self) -> f64 {
        match self.spent {
            Spent::Money { spent, of } => spent.0 / of.0,
            Spent::Steps { spent, of } => f64::from(spent) / f64::from(of),
        }
    }

    /// Another limit, or a new day or month, is worth another warning.
    fn warning_key(&self, periods: &Periods) -> String {
        let start = match self.limit {
            Limit::Day => periods.day.0,
            Limit::Month => periods.month.0,
            Limit::Session | Limit::Turn | Limit::Steps => 0,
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
        self.turn = Cost::default();
        self.steps = 0;
        self.positions.clear();
        self.said_this_turn.clear();
    }

    /// A request may be reported more than once.
    pub fn charge(&mut self, session: &str, reach: Reach, cost: Cost) {
        self.session.charge(session, reach, cost);
        if self
            .charged
            .entry(session.to_owned())
            .or_default()
            .advance(reach)
        {
            self.turn += cost;
        }
    }

    pub fn charge_estimate(&mut self, line: &str, reach: Reach, cost: Cost) {
        if self.estimated.charge(line, reach, cost) {
            self.turn += cost;
        }
    }

    /// Whether this is the first time in the session that `what` comes up.
    pub fn is_news(&mut self, what: String) -> bool {
        self.said_this_session.insert(what)
    }

    /// Decides on a session's next request, and counts it if it may go.
    pub fn check(
        &mut self,
        session: &str,
        position: Option<(u64, u64)>,
        periods: &Periods,
        settings: &Settings,
    ) -> Check {
        let is_asked_again = position.is_some() && self.positions.remove(session) == position;
        self.steps = self.steps.saturating_sub(is_asked_again.into());
        let used = self.used(periods, settings);
        let mut check = Check::default();
        if let Some(reached) = used.iter().find(|used| used.share() >= 1.0) {
            if self
                .said_this_turn
                .insert(format!("stop {}", reached.limit.key()))
            {
                check.notices.push(Notice::Reached(*reached));
            }
            check.stop = Some(*reached);
            return check;
        }
        self.steps += 1;
        self.positions
            .extend(position.map(|position| (session.to_owned(), position)));
        for near in used.iter().filter(|used| used.share() >= WARN_AT) {
            let said = match near.limit {
                Limit::Turn | Limit::Steps => &mut self.said_this_turn,
                Limit::Session | Limit::Day | Limit::Month => &mut self.said_this_session,
            };
            if said.insert(near.warning_key(periods)) {
                check.notices.push(Notice::NearlyReached(*near));
            }
        }
        if settings.has_money_budget() {
            check.notices.extend(self.price_notices());
        }
        check
    }

    fn price_notices(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        if let Some(model) = self
            .unpriced
            .clone()
            .filter(|model| self.is_news(model.to_string()))
        {
            notices.push(Notice::Unpriced(model));
        }
        if let Some(model) = self
            .at_makers_price
            .clone()
            .filter(|model| self.is_news(model.to_string()))
        {
            notices.push(Notice::AtMakersPrice(model));
        }
        notices
    }

    /// Each limit that is set.
    pub fn used(&self, periods: &Periods, settings: &Settings) -> Vec<Used> {
        let mut session = self.session.total();
        session += self.estimated.total();
        let money = [
            (Limit::Month, settings.budget_month, periods.month.1),
            (Limit::Day, settings.budget_day, periods.day.1),
            (Limit::Session, settings.budget_session, session),
            (Limit::Turn, settings.budget_turn, self.turn),
        ];
        let mut used = Vec::new();
        for (limit, amount, cost) in money {
            if let Some(of) = amount.map(|amount| settings.money(amount)) {
                let spent = Spent::Money {
                    spent: cost.money(of.1),
                    of,
                };
                used.push(Used { limit, spent });
            }
        }
        if let Some(of) = settings.budget_steps {
            let spent = Spent::Steps {
                spent: self.steps,
                of,
            };
            used.push(Used {
                limit: Limit::Steps,
                spent,
            });
        }
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(key: &str, value: &str) -> Settings {
        let mut settings = Settings::default();
        settings.set(key, value).unwrap();
        settings
    }

    #[test]
    fn the_days_warning_comes_each_day() {
        let settings = with("budget_day", "10");
        let mut account = Account::default();
        let warnings = [(1, 8.0), (1, 9.0), (2, 1.0), (2, 8.5)].map(|(day, usd)| {
            let periods = Periods {
                day: (day, Cost { usd, cny: 0.0 }),
                ..Periods::default()
            };
            account.check("s", None, &periods, &settings).notices.len()
        });
        assert_eq!(warnings, [1, 0, 0, 1]);
    }

    #[test]
    fn a_step_that_is_asked_about_again_counts_once() {
        let settings = with("budget_steps", "2");
        let mut account = Account::default();
        let stops = [1, 1, 2, 2, 3].map(|step| {
            let check = account.check("s", Some((1, step)), &Periods::default(), &settings);
            check.stop.is_some()
        });
        assert_eq!(stops, [false, false, false, false, true]);
    }
}
