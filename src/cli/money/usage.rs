//! `te usage`

use super::document::{self, Block};
use super::{rows, scope};
use crate::call::safe::printable;
use crate::cli::context::Context;
use crate::report::{By, Overview, Scope, Subtotal, Subtotals};
use crate::say;
use anyhow::{Result, ensure};
use serde_json::Value;

/// New ones go at the end, for programs that count columns.
const CSV_FIGURES: [&str; 14] = [
    "requests",
    "input_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
    "output_tokens",
    "effective_tokens",
    "cost_usd",
    "cost_cny",
    "unpriced_requests",
    "overhead_cost_usd",
    "prompts",
    "compactions",
    "peak_surcharge_usd",
    "unreported_cost_usd",
];

#[derive(clap::Args)]
pub struct Args {
    /// What a row is, or several, as in user,month. Times are local, and a week starts on Monday
    #[arg(
        long,
        value_enum,
        default_value = "day",
        ignore_case = true,
        value_delimiter = ','
    )]
    by: Vec<By>,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
    /// Start the CSV with a byte-order mark, which Excel needs to read Chinese names
    #[arg(long, requires = "csv")]
    bom: bool,
    /// Print Markdown, as for a CI job's summary
    #[arg(long, alias = "md")]
    markdown: bool,
    #[command(flatten)]
    scope: scope::Args,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let formats = u8::from(args.csv) + u8::from(args.markdown) + u8::from(context.json);
    ensure!(formats <= 1, say!("one-format"));
    let by = &args.by[..];
    let scope = Scope::for_report(&args.scope, context)?;
    let mut rows = Subtotals::new(by);
    let overview = Overview::of(&scope, |entry| rows.add(entry))?;
    let rows = rows.sorted();
    if context.json {
        let mut report = overview.to_json(&scope);
        report["rows"] = rows.iter().map(|row| row.to_json(by)).collect();
        return context.out.json(&report);
    }
    if args.csv {
        context.out.warn(scope.unread);
        if args.bom {
            context.out.raw("\u{feff}");
        }
        context.out.raw(&to_csv(&rows, by)?);
        return Ok(());
    }

    let mut blocks = vec![Block::Heading(overview.headline(&scope))];
    blocks.extend(overview.lead(&scope).into_iter().map(Block::Line));
    let mut notes = overview.notes(&scope);
    if !rows.is_empty() {
        blocks.push(rows::table(&rows, by, Some(&overview.total), &scope));
    } else if !scope.is_from_exports() {
        let folder = context.env.dsh.sessions();
        blocks.push(Block::Line(say!("logs-are-in", folder = folder.display())));
    }
    if let Some(model) = overview
        .peak_model
        .as_ref()
        .filter(|_| by.contains(&By::Hour))
    {
        notes.extend(scope.peak_hours(model));
    }
    blocks.extend((!notes.is_empty()).then_some(Block::Notes(notes)));
    document::print(&blocks, args.markdown, context.out);
    Ok(())
}

fn to_csv(rows: &[Subtotal], by: &[By]) -> Result<String> {
    let mut columns = Vec::from_iter(by.iter().map(|by| by.key()));
    columns.extend((by == [By::Session]).then_some("repository"));
    columns.extend(CSV_FIGURES);
    if by == [By::Session] {
        columns.extend(["started", "model"]);
    }
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(&columns)?;
    for row in rows {
        let row = row.to_json(by);
        csv.write_record(columns.iter().map(|column| csv_cell(&row[column])))?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// A spreadsheet would run some text as a formula. One that splits at semicolons finds the start of a cell after each.
fn csv_cell(value: &Value) -> String {
    let Some(text) = value.as_str() else {
        return value.to_string();
    };
    let as_text = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    Vec::from_iter(printable(text).split(';').map(as_text)).join(";")
}
