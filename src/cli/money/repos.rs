//! `te repos`

use super::document::{self, Block, Table};
use super::scope;
use crate::cli::context::Context;
use crate::cli::output::when;
use crate::report::{self, RepositoryUsage, Scope};
use crate::say;
use anyhow::Result;
use serde_json::{Value, json};

pub fn run(context: &mut Context) -> Result<()> {
    let scope = Scope::for_report(&scope::Args::everywhere(), context)?;
    let rows = report::repositories(&scope);
    if context.json {
        context.out.warn(scope.unread.clone());
        let rows: Value = rows.iter().map(|row| row.to_json(&scope)).collect();
        return context.out.json(&rows);
    }
    let mut blocks = vec![Block::Heading(say!("repos-known", count = rows.len()))];
    blocks.extend(scope.unread.iter().cloned().map(Block::Line));
    if !rows.is_empty() {
        let figures = [say!("column-sessions"), say!("column-cost-to-date")];
        let table = Table::new([say!("column-repository")], figures)
            .and_text(say!("column-last-used"))
            .and_text(say!("column-checkout"));
        blocks.push(table.with(rows.iter().map(|row| row.cells(&scope))));
    }
    document::print(&blocks, false, context.out);
    Ok(())
}

impl RepositoryUsage<'_> {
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
