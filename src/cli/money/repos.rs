//! `te repos`

use super::document::{self, Block, Table};
use super::scope::{self, Scope};
use crate::cli::context::Context;
use crate::cli::output::when;
use crate::say;
use crate::store::Repository;
use crate::usage::Totals;
use anyhow::Result;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

struct Row<'a> {
    repository: &'a Repository,
    sessions: BTreeSet<&'a str>,
    last_ms: i64,
    totals: Totals,
}

pub fn run(context: &mut Context) -> Result<()> {
    let scope = Scope::for_report(&scope::Args::everywhere(), context)?;
    let rows = rows(&scope);
    if context.json {
        context.out.warn(scope.unread.clone());
        let rows: Value = rows.iter().map(|row| row.to_json(&scope)).collect();
        return context.out.json(&rows);
    }
    let mut blocks = vec![Block::Heading(say!("repos-known", count = rows.len()))];
    blocks.extend(scope.unread.iter().cloned().map(Block::Line));
    if !rows.is_empty() {
        let figures = [say!("column-sessions"), say!("column-cost")];
        let table = Table::new([say!("column-repository")], figures)
            .and_text(say!("column-last-used"))
            .and_text(say!("column-checkout"));
        blocks.push(table.with(rows.iter().map(|row| row.cells(&scope))));
    }
    document::print(&blocks, false, context.out);
    Ok(())
}

/// Latest first.
fn rows(scope: &Scope) -> Vec<Row<'_>> {
    let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
    for (top, bill, slot) in scope.slots() {
        let repository = scope.repository_of(bill);
        let row = rows.entry(&repository.key).or_insert_with(|| Row {
            repository,
            sessions: BTreeSet::new(),
            last_ms: 0,
            totals: Totals::default(),
        });
        row.sessions.insert(top);
        row.last_ms = row.last_ms.max(slot.time_ms);
        row.totals.add(slot, &scope.prices);
    }
    let mut rows: Vec<Row> = rows.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.last_ms));
    rows
}

impl Row<'_> {
    fn cells(&self, scope: &Scope) -> Vec<String> {
        let root = &self.repository.root;
        let checkout = match root.exists() {
            true => root.display().to_string(),
            false => say!("checkout-gone", path = root.display()),
        };
        vec![
            self.repository.label.clone(),
            self.sessions.len().to_string(),
            scope.cost_of(&self.totals),
            when(self.last_ms),
            checkout,
        ]
    }

    fn to_json(&self, scope: &Scope) -> Value {
        json!({
            "key": self.repository.key,
            "label": self.repository.label,
            "root": self.repository.root,
            "sessions": self.sessions.len(),
            "last_ms": self.last_ms,
            "usage": self.totals.to_json(),
            "unread": scope.unread,
        })
    }
}
