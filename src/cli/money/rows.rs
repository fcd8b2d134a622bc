//! Subtotals as a table.

use super::document::{Block, Table};
use super::figures::percent;
use crate::cli::output::{short_id, when};
use crate::money::usage::{Totals, short_count};
use crate::report::{By, Scope, Subtotal};
use crate::say;

/// With a last row for `total`, if there is one.
pub fn table(rows: &[Subtotal], by: &[By], total: Option<&Totals>, scope: &Scope) -> Block {
    let mut names = Vec::from_iter(by.iter().map(|by| say!("column-by", by = by.key())));
    let mut figures = vec![say!("column-prompts"), say!("column-requests")];
    if by == [By::Session] {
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
    let marks_peak =
        by.contains(&By::Hour) && rows.iter().any(|row| row.totals.peak_surcharge.usd > 0.0);

    let mut lines = Vec::new();
    for row in rows {
        let mut line = match by {
            [By::Session] => vec![
                short_id(&row.names[0]),
                when(row.first_ms),
                row.repository.clone(),
                row.costliest_model().to_owned(),
            ],
            _ => row.names.clone(),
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

fn cells(totals: &Totals, cost: String, by: &[By], scope: &Scope) -> Vec<String> {
    let tokens = &totals.tokens;
    let counts = match by {
        [By::Session] => vec![tokens.total()],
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
