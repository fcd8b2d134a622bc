//! Spending summed by day, session, model and so on.

use super::scope::{Entry, UNKNOWN};
use crate::environment::{local_day, local_time};
use crate::money::usage::Totals;
use crate::money::usage::split::Amount;
use chrono::Weekday;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum By {
    Day,
    Week,
    Month,
    Hour,
    Session,
    #[value(alias = "repo")]
    Repository,
    Model,
    Provider,
    User,
}

impl By {
    /// Its field in JSON and CSV.
    pub fn key(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Hour => "hour",
            Self::Session => "session",
            Self::Repository => "repository",
            Self::Model => "model",
            Self::Provider => "provider",
            Self::User => "user",
        }
    }

    fn is_time(self) -> bool {
        matches!(self, Self::Day | Self::Week | Self::Month | Self::Hour)
    }

    /// Two repositories can have one name.
    pub(super) fn name(self, entry: &Entry) -> String {
        match self {
            Self::Repository => entry.repository.to_owned(),
            _ => self.identity(entry),
        }
    }

    pub(super) fn identity(self, entry: &Entry) -> String {
        let time_ms = entry.slot.time_ms;
        let model = &entry.slot.model;
        match self {
            Self::Day => local_day(time_ms).to_string(),
            Self::Week => local_day(time_ms)
                .week(Weekday::Mon)
                .first_day()
                .to_string(),
            Self::Month => local_time(time_ms).format("%Y-%m").to_string(),
            Self::Hour => local_time(time_ms).format("%H:00").to_string(),
            Self::Session => entry.top.to_owned(),
            Self::Repository => entry.repository_key.to_owned(),
            Self::Model => model.name.clone(),
            Self::Provider => model.provider.as_deref().unwrap_or(UNKNOWN).to_owned(),
            Self::User => entry.user.to_owned(),
        }
    }
}

pub struct Subtotal {
    /// One for each thing that it is summed by.
    pub names: Vec<String>,
    pub totals: Totals,
    /// These two are those of its first request.
    pub repository: String,
    pub first_ms: i64,
    /// Only for a session.
    models: Vec<(String, Amount)>,
}

impl Subtotal {
    pub fn costliest_model(&self) -> &str {
        let costliest = self.models.iter().min_by(|a, b| a.1.descending(&b.1));
        costliest.map_or("", |(name, _)| name)
    }

    fn add_model(&mut self, name: &str, amount: Amount) {
        match self.models.iter_mut().find(|(known, _)| known == name) {
            Some((_, sum)) => *sum += amount,
            None => self.models.push((name.to_owned(), amount)),
        }
    }
}

pub struct Subtotals {
    by: Vec<By>,
    rows: BTreeMap<Vec<String>, Subtotal>,
}

impl Subtotals {
    pub fn new(by: &[By]) -> Self {
        Self {
            by: by.to_vec(),
            rows: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, entry: &Entry) {
        let slot = entry.slot;
        let key = self.by.iter().map(|by| by.identity(entry)).collect();
        let row = self.rows.entry(key).or_insert_with(|| Subtotal {
            names: self.by.iter().map(|by| by.name(entry)).collect(),
            totals: Totals::default(),
            repository: entry.repository.to_owned(),
            first_ms: slot.first_ms(),
            models: Vec::new(),
        });
        if slot.first_ms() < row.first_ms {
            row.first_ms = slot.first_ms();
            row.repository = entry.repository.to_owned();
        }
        let price = entry.price.as_ref();
        row.totals.add_at(slot, price);
        if self.by == [By::Session] {
            row.add_model(&slot.model.name, Amount::of(&slot.tokens, price));
        }
    }

    /// Rows with a time are in order, and all others are costliest first.
    pub fn sorted(self) -> Vec<Subtotal> {
        let mut rows: Vec<Subtotal> = self.rows.into_values().collect();
        if !self.by.iter().any(|by| by.is_time()) {
            rows.sort_by(|a, b| a.totals.amount().descending(&b.totals.amount()));
        }
        rows
    }
}
