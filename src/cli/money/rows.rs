//! Spending summed by day, session, model and so on.

use super::document::{Block, Table};
use super::figures::percent;
use super::scope::{Entry, Scope, UNKNOWN};
use crate::cli::output::{short_id, when};
use crate::environment::{local_day, local_time};
use crate::say;
use crate::usage::{Totals, short_count};
use chrono::Weekday;
use serde_json::Value;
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

    fn value(self, entry: &Entry) -> String {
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

pub struct Row {
    pub name: String,
    pub totals: Totals,
    /// These three are for a session, and are those of its first request.
    pub repository: String,
    pub model: String,
    pub first_ms: i64,
}

pub struct Rows {
    by: By,
    rows: BTreeMap<String, Row>,
}

impl Rows {
    pub fn new(by: By) -> Self {
        Self {
            by,
            rows: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, entry: &Entry) {
        let slot = entry.slot;
        let row = self.rows.entry(self.by.value(entry));
        let row = row.or_insert_with_key(|key| Row {
            name: match self.by {
                By::Repository => entry.repository.to_owned(),
                _ => key.clone(),
            },
            totals: Totals::default(),
            repository: String::new(),
            model: String::new(),
            first_ms: i64::MAX,
        });
        if slot.first_ms() < row.first_ms {
            row.first_ms = slot.first_ms();
            row.repository = entry.repository.to_owned();
            row.model = slot.model.name.clone();
        }
        row.totals.add_at(slot, entry.price.as_ref());
    }

    /// Times are in order, and everything else is costliest first.
    pub fn sorted(self) -> Vec<Row> {
        let mut rows: Vec<Row> = self.rows.into_values().collect();
        if !self.by.is_time() {
            rows.sort_by(|a, b| a.totals.amount().descending(&b.totals.amount()));
        }
        rows
    }
}

impl Row {
    pub fn to_json(&self, by: By) -> Value {
        let mut object = self.totals.to_json();
        object[by.key()] = self.name.as_str().into();
        if by == By::Session {
            object["repository"] = self.repository.as_str().into();
            object["model"] = self.model.as_str().into();
            object["started"] = when(self.first_ms).into();
        }
        object
    }
}

/// With a last row for `total`, if there is one.
pub fn table(rows: &[Row], by: By, total: Option<&Totals>, scope: &Scope) -> Block {
    let mut names = vec![say!("column-by", by = by.key())];
    let mut figures = vec![say!("column-prompts"), say!("column-requests")];
    if by == By::Session {
        names.extend([
            say!("column-started"),
            say!("column-repository"),
            say!("column-model"),
        ]);
        figures.push(say!("column-tokens"));
    } else {
        figures.extend([
            say!("column-input"),
            say!("column-cached"),
            say!("column-output"),
        ]);
    }
    figures.extend([say!("column-cost"), say!("column-per-prompt")]);
    let marks_peak = by == By::Hour && rows.iter().any(|row| row.totals.peak_surcharge.usd > 0.0);

    let mut lines = Vec::new();
    for row in rows {
        let mut line = match by {
            By::Session => vec![
                short_id(&row.name),
                when(row.first_ms),
                row.repository.clone(),
                row.model.clone(),
            ],
            _ => vec![row.name.clone()],
        };
        line.extend(cells(&row.totals, scope.cost_of(&row.totals), by, scope));
        line.extend(marks_peak.then(|| peak_mark(&row.totals)));
        lines.push(line);
    }
    if let Some(total) = total {
        let mut line = vec![say!("row-total")];
        line.resize(names.len(), String::new());
        line.extend(cells(total, scope.total_cost(total), by, scope));
        line.extend(marks_peak.then(|| peak_mark(total)));
        lines.push(line);
    }
    figures.extend(marks_peak.then(|| say!("column-peak")));
    Table::new(names, figures).with(lines)
}

fn cells(totals: &Totals, cost: String, by: By, scope: &Scope) -> Vec<String> {
    let tokens = &totals.tokens;
    let counts = match by {
        By::Session => vec![tokens.total()],
        _ => vec![tokens.miss + tokens.write, tokens.hit, tokens.output],
    };
    let per_prompt = scope.per_prompt(totals);
    let mut cells = vec![totals.prompts.to_string(), totals.requests.to_string()];
    cells.extend(counts.into_iter().map(|count| short_count(count as f64)));
    cells.extend([cost, per_prompt.unwrap_or_else(|| "-".to_owned())]);
    cells
}

/// How much of the cost was the surcharge.
fn peak_mark(totals: &Totals) -> String {
    match totals.peak_surcharge.usd {
        0.0 => String::new(),
        surcharge => percent(surcharge / totals.cost.usd),
    }
}
