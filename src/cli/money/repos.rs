//! `te repos`

use super::scope::{self, Scope};
use crate::cli::context::Context;
use crate::cli::output::when;
use crate::store::Repository;
use crate::usage::Totals;
use anyhow::Result;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

struct Row<'a> {
    repository: &'a Repository,
    sessions: BTreeSet<&'a str>,
    last_ms: i64,
    totals: Totals,
}

pub fn run(context: &mut Context) -> Result<()> {
    let scope = Scope::new(&scope::Args::everywhere(), context)?;
    let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
    for (top, bill, slot) in scope.slots() {
        let repository = scope
            .index
            .repositories
            .get(&bill.repository.key)
            .unwrap_or(&bill.repository);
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
    rows.sort_by_key(|row| std::cmp::Reverse(row.last_ms));
    let out = &mut *context.out;
    if context.json {
        let entry = |Row {
                         repository,
                         sessions,
                         last_ms,
                         totals,
                     }: &Row| {
            json!({ "key": repository.key, "label": repository.label, "root": repository.root, "sessions": sessions.len(),
                    "last_ms": last_ms, "usage": totals.to_json() })
        };
        return out.json(&rows.iter().map(entry).collect::<Vec<_>>());
    }
    out.heading(format!(
        "te knows {} {}.",
        rows.len(),
        if rows.len() == 1 {
            "repository"
        } else {
            "repositories"
        }
    ));
    let cells = |Row {
                     repository,
                     sessions,
                     last_ms,
                     totals,
                 }: &Row| {
        let checkout = format!(
            "{}{}",
            repository.root.display(),
            if repository.root.exists() {
                ""
            } else {
                " (gone)"
            }
        );
        vec![
            repository.label.clone(),
            sessions.len().to_string(),
            scope.cost_of(totals),
            when(*last_ms),
            checkout,
        ]
    };
    if !rows.is_empty() {
        out.table(
            &["repository", "sessions>", "cost>", "last used", "checkout"],
            rows.iter().map(cells),
        );
    }
    Ok(())
}
