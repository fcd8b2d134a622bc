//! `te usage`

use super::scope::{self, Scope, caveats};
use crate::cli::context::Context;
use crate::cli::output::short_id;
use crate::environment::local_time;
use crate::usage::{Totals, short_count};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(clap::Args)]
pub struct Args {
    /// What a row is. Days and hours are local
    #[arg(long, value_enum, default_value = "day", ignore_case = true)]
    by: By,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    scope: scope::Args,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum By {
    Day,
    Month,
    Hour,
    Session,
    #[value(alias = "repo")]
    Repository,
    Model,
}

impl By {
    fn name(self) -> &'static str {
        ["day", "month", "hour", "session", "repository", "model"][self as usize]
    }
}

pub struct Row {
    pub name: String,
    /// A session's repository.
    pub repository: String,
    pub totals: Totals,
}

/// Times are in order, and everything else is costliest first.
pub fn rows(scope: &Scope, by: By) -> Vec<Row> {
    let mut rows: BTreeMap<String, Row> = BTreeMap::new();
    for (top, bill, slot) in scope.slots() {
        let key = match by {
            By::Day => local_time(slot.time_ms).date_naive().to_string(),
            By::Month => local_time(slot.time_ms).format("%Y-%m").to_string(),
            By::Hour => local_time(slot.time_ms).format("%H:00").to_string(),
            By::Session => top.to_owned(),
            By::Repository => bill.repository.key.clone(),
            By::Model => slot.model.name.clone(),
        };
        let label = &bill.repository.label;
        let new = |key: &String| Row {
            name: if by == By::Repository { label } else { key }.clone(),
            repository: label.clone(),
            totals: Totals::default(),
        };
        rows.entry(key)
            .or_insert_with_key(new)
            .totals
            .add(slot, &scope.prices);
    }
    let mut rows: Vec<Row> = rows.into_values().collect();
    if matches!(by, By::Session | By::Repository | By::Model) {
        rows.sort_by(|a, b| b.totals.cost.usd.total_cmp(&a.totals.cost.usd));
    }
    rows
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    ensure!(
        !(args.csv && context.json),
        "give --csv or --json, not both"
    );
    let scope = Scope::new(&args.scope, context)?;
    let (rows, total, by) = (rows(&scope, args.by), scope.totals(), args.by);
    if context.json {
        let rows: Vec<Value> = rows.iter().map(|row| to_json(row, by)).collect();
        return context
            .out
            .json(&json!({ "total": total.to_json(), "rows": rows, "notes": caveats(&total) }));
    }
    if args.csv {
        context.out.raw(&to_csv(&rows, by)?);
        return Ok(());
    }
    let out = &mut *context.out;
    out.heading(format!("{} {}", scope.bill_of(&total), scope.describe()));
    if rows.is_empty() {
        out.line(format!(
            "DSH's logs are read from {}.",
            context.env.dsh.sessions().display()
        ));
        return Ok(());
    }
    let cells = |name: String, totals: &Totals| {
        let Totals {
            requests,
            tokens,
            effective_tokens,
            ..
        } = totals;
        let counts = [
            (tokens.miss + tokens.write) as f64,
            tokens.hit as f64,
            tokens.output as f64,
            *effective_tokens,
        ]
        .map(short_count);
        [name, requests.to_string()]
            .into_iter()
            .chain(counts)
            .chain([scope.cost_of(totals)])
            .collect()
    };
    let name = |row: &Row| {
        if by == By::Session {
            format!("{} ({})", short_id(&row.name), row.repository)
        } else {
            row.name.clone()
        }
    };
    let lines = rows
        .iter()
        .map(|row| cells(name(row), &row.totals))
        .chain([cells("total".to_owned(), &total)]);
    out.table(
        &[
            by.name(),
            "requests>",
            "input>",
            "cached>",
            "output>",
            "effective>",
            "cost>",
        ],
        lines,
    );
    out.line("");
    out.line(format!(
        "te's own model calls, included above: {}.",
        scope.money(total.overhead_cost)
    ));
    caveats(&total).iter().for_each(|note| out.line(note));
    Ok(())
}

fn to_json(row: &Row, by: By) -> Value {
    let mut object = row.totals.to_json();
    object[by.name()] = row.name.as_str().into();
    if by == By::Session {
        object["repository"] = row.repository.as_str().into();
    }
    object
}

fn to_csv(rows: &[Row], by: By) -> Result<String> {
    const FIGURES: &str = "requests input_tokens cache_read_input_tokens cache_creation_input_tokens output_tokens \
        effective_tokens cost_usd cost_cny unpriced_requests overhead_cost_usd";
    let columns: Vec<&str> = [by.name()]
        .into_iter()
        .chain((by == By::Session).then_some("repository"))
        .chain(FIGURES.split(' '))
        .collect();
    let cell = |value: &Value| match value.as_str() {
        // A spreadsheet would run it as a formula.
        Some(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Some(text) => text.to_owned(),
        None => value.to_string(),
    };
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(&columns)?;
    for row in rows.iter().map(|row| to_json(row, by)) {
        csv.write_record(columns.iter().map(|column| cell(&row[column])))?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}
