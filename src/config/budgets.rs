//! The kinds of budget. Each `match` here is whole, so the compiler finds what a new one needs.

use super::{Amount, Money, Settings};
use serde::{Deserialize, Serialize};

macro_rules! limits {
    ($($name:ident = $key:literal),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Limit { $($name),+ }

        impl Limit {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn key(self) -> &'static str {
                match self { $(Self::$name => $key),+ }
            }
        }
    };
}

// The one that lasts longest is first. `te trial run` sets `Trial` for each run, and no user does.
limits!(
    Month = "budget_month",
    Day = "budget_day",
    Job = "budget_job",
    Trial = "budget_trial",
    Session = "budget_session",
    Turn = "budget_turn",
    Steps = "budget_steps"
);

/// Whose requests a budget counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counted {
    /// Those of all sessions.
    Period(Period),
    /// Those of the sessions that ran with the same `TE_JOB`. With none, a session is a job by itself.
    Job,
    Session,
    Turn,
}

/// In local time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Day,
    Month,
}

impl Limit {
    pub fn of_key(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|limit| limit.key() == key)
    }

    pub fn counts(self) -> Counted {
        match self {
            Self::Month => Counted::Period(Period::Month),
            Self::Day => Counted::Period(Period::Day),
            Self::Job => Counted::Job,
            Self::Trial | Self::Session => Counted::Session,
            Self::Turn | Self::Steps => Counted::Turn,
        }
    }

    /// It can be set only for all repositories at once.
    pub fn is_global(self) -> bool {
        matches!(self.counts(), Counted::Period(_))
    }
}

impl Settings {
    /// `None` for the limit that is no money.
    pub(super) fn amount(&self, limit: Limit) -> Option<Amount> {
        match limit {
            Limit::Month => self.budget_month,
            Limit::Day => self.budget_day,
            Limit::Job => self.budget_job,
            Limit::Trial => self.trial_allowance,
            Limit::Session => self.budget_session,
            Limit::Turn => self.budget_turn,
            Limit::Steps => None,
        }
    }

    pub fn money_budgets(&self) -> impl Iterator<Item = (Limit, Money)> {
        let budget = |limit: &Limit| Some((*limit, self.money(self.amount(*limit)?)));
        Limit::ALL.iter().filter_map(budget)
    }

    pub fn has_money_budget(&self) -> bool {
        self.money_budgets().next().is_some()
    }

    pub fn has_budget(&self) -> bool {
        self.has_money_budget() || self.budget_steps.is_some()
    }

    pub fn money(&self, amount: Amount) -> Money {
        Money(amount.value, amount.currency.unwrap_or(self.currency))
    }

    /// A money budget as it is stored, so that a later change of `currency` does not move it.
    pub fn budget_with_unit(&self, key: &str) -> Option<String> {
        Some(self.money(self.amount(Limit::of_key(key)?)?).as_setting())
    }
}
