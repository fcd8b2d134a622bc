//! Tokens and money: what was spent, on what, and the limits that a user set on it.

pub mod cost_model;
pub mod export;
pub mod inputs;
mod meter;
mod model;
pub mod prices;
mod slot;
mod spending;
pub mod split;
mod totals;

pub use meter::{Cause, Meter, Miss, SEARCH, STEP_LIMIT};
pub use model::ModelId;
pub use prices::{Price, Prices};
pub use slot::{Parts, Purpose, Request, SLOT_MS, Slot, quarter_of};
pub use spending::{Mark, Spending};
pub use totals::Totals;

use crate::config::{Currency, Money};
use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    pub miss: u64,
    pub hit: u64,
    pub write: u64,
    pub output: u64,
}

impl Tokens {
    pub fn total(&self) -> u64 {
        self.prompt() + self.output
    }

    pub fn prompt(&self) -> u64 {
        self.miss + self.hit + self.write
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.miss += other.miss;
        self.hit += other.hit;
        self.write += other.write;
        self.output += other.output;
    }
}

/// DeepSeek has a list in each currency, so one is not a conversion of the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub usd: f64,
    pub cny: f64,
}

impl Cost {
    pub fn money(self, currency: Currency) -> Money {
        Money(
            if currency == Currency::Usd {
                self.usd
            } else {
                self.cny
            },
            currency,
        )
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            usd: self.usd * factor,
            cny: self.cny * factor,
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            usd: self.usd + other.usd,
            cny: self.cny + other.cny,
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            usd: self.usd - other.usd,
            cny: self.cny - other.cny,
        }
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}

/// `1.2k`, `3.4M`.
pub fn short_count(count: f64) -> String {
    match [(1e9, 'B'), (1e6, 'M'), (1e3, 'k')]
        .into_iter()
        .find(|(unit, _)| count >= *unit * 0.99995)
    {
        Some((unit, letter)) => format!("{:.1}{letter}", count / unit),
        None => format!("{count:.0}"),
    }
}
