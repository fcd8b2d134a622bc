//! What one period cost, and which day, repository, session and user cost most in it.

use super::days::Span;
use super::scope::{Entry, Scope};
use super::subtotals::By;
use crate::environment::local_day;
use crate::money::usage::Totals;
use crate::money::usage::split::Amount;
use std::collections::BTreeMap;

const RANKED: [By; 4] = [By::Day, By::User, By::Repository, By::Session];

/// Of the days that were asked for, or else of the latest month with any spending.
#[derive(Default)]
pub struct Highlights {
    /// `None` where days were asked for.
    pub month: Option<Span>,
    pub total: Totals,
    sums: [BTreeMap<String, Costliest>; RANKED.len()],
}

pub struct Costliest {
    pub name: String,
    /// That of its first request.
    pub repository: String,
    pub amount: Amount,
}

impl Highlights {
    pub fn add(&mut self, entry: &Entry, scope: &Scope) {
        let slot = entry.slot;
        if !scope.is_dated() {
            let month = Span::month_of(local_day(slot.time_ms));
            let is_past = self.month.is_some_and(|latest| month.first < latest.first);
            // A wrong clock can date a request in a month that has not begun.
            if is_past || month.first > scope.today() {
                return;
            }
            if self.month != Some(month) {
                *self = Self {
                    month: Some(month),
                    ..Self::default()
                };
            }
        }
        let price = entry.price.as_ref();
        self.total.add_at(slot, price);
        if slot.purpose.is_estimated() {
            return;
        }
        for (by, sums) in RANKED.into_iter().zip(&mut self.sums) {
            let sum = sums.entry(by.identity(entry)).or_insert_with(|| Costliest {
                name: by.name(entry),
                repository: entry.repository.to_owned(),
                amount: Amount::default(),
            });
            sum.amount += Amount::of(&slot.tokens, price);
        }
    }

    /// A user is named only among several.
    pub fn costliest(&self) -> impl Iterator<Item = (By, &Costliest)> {
        let ranked = RANKED.into_iter().zip(&self.sums);
        let named = ranked.filter(|(by, sums)| *by != By::User || sums.len() > 1);
        named.filter_map(|(by, sums)| {
            let costliest = sums.values().min_by(|a, b| a.amount.descending(&b.amount));
            Some((by, costliest?))
        })
    }
}
