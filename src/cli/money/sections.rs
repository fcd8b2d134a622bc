//! The sections that `te why` and the page both have.

use super::document::{Block, Table};
use super::figures::percent;
use crate::cli::output::{short_id, when};
use crate::money::usage::split::{Amount, Part, Split};
use crate::money::usage::{Cause, ModelId, Purpose, Totals, short_count};
use crate::report::inputs::Share;
use crate::report::{PricedMiss, Report, Scope};
use crate::say;

const ROWS_SHOWN: usize = 5;
/// A tool or a program with less of the bill is left to `--json`.
const LEAST_SHARE: f64 = 0.005;

pub fn headline(report: &Report, scope: &Scope) -> String {
    let headline = report.overview.headline(scope);
    let [(_, split)] = splits(report)[..] else {
        return headline;
    };
    let part = split.largest();
    say!(
        "headline-with-part",
        headline = headline,
        in_money = split.whole().cost.usd > 0.0,
        share = percent(split.get(part).share_of(&split.whole())),
        part = part_name(part).to_lowercase()
    )
}

/// Those that hold anything, each with its title.
pub fn splits(report: &Report) -> Vec<(String, &Split)> {
    let mut splits = vec![
        (say!("title-split"), &report.paid),
        (say!("title-split-unpaid"), &report.unpaid),
    ];
    splits.retain(|(_, split)| split.whole().tokens > 0.0);
    splits
}

pub fn split_tables(report: &Report, scope: &Scope) -> Vec<Block> {
    let titled = |(title, split)| [Block::Heading(title), split_table(split, scope)];
    splits(report).into_iter().flat_map(titled).collect()
}

fn split_table(split: &Split, scope: &Scope) -> Block {
    let whole = split.whole();
    let row = |part: Part| {
        let mut row = vec![part_name(part)];
        row.extend(figures(&split.get(part), &whole, scope));
        row
    };
    Table::new([say!("column-part")], figure_columns(&whole)).with(split.parts().map(row))
}

pub fn models(report: &Report, scope: &Scope) -> Vec<Block> {
    let whole = report.overview.total.amount();
    let row = |(model, totals): &(ModelId, Totals)| {
        let provider = model.provider.as_deref().unwrap_or("-");
        let mut row = vec![model.name.clone(), provider.to_owned()];
        row.push(totals.requests.to_string());
        row.extend(figures(&totals.amount(), &whole, scope));
        row
    };
    let columns = [say!("column-requests")]
        .into_iter()
        .chain(figure_columns(&whole));
    let table = Table::new([say!("column-model"), say!("column-provider")], columns);
    let rows = report.models.iter().map(row).collect();
    section(
        say!("title-models"),
        table,
        rows,
        0,
        &scope.listing(Some("model")),
    )
}

/// Nothing where every request was the agent's own.
pub fn purposes(report: &Report, scope: &Scope) -> Vec<Block> {
    if report.purposes.keys().all(|it| *it == Purpose::Agent) {
        return Vec::new();
    }
    let whole = report.overview.total.amount();
    let row = |(purpose, totals): (&Purpose, &Totals)| {
        let mut row = vec![purpose_name(*purpose), totals.requests.to_string()];
        row.extend(figures(&totals.amount(), &whole, scope));
        row
    };
    let columns = [say!("column-requests")]
        .into_iter()
        .chain(figure_columns(&whole));
    let table = Table::new([say!("column-purpose")], columns);
    let table = table.with(report.purposes.iter().map(row));
    vec![Block::Heading(say!("title-purposes")), table]
}

fn purpose_name(purpose: Purpose) -> String {
    match purpose {
        Purpose::Agent | Purpose::Search | Purpose::CutOff | Purpose::Unreported => {
            say!("purpose-agent")
        }
        Purpose::Compaction => say!("purpose-compaction"),
        Purpose::FailedSummary => say!("purpose-failed-summary"),
        Purpose::Title => say!("purpose-title"),
        Purpose::Review => say!("purpose-review"),
        Purpose::Plugin => say!("purpose-plugin"),
        Purpose::Distiller => say!("purpose-distiller"),
        Purpose::Judge => say!("purpose-judge"),
        Purpose::Writer => say!("purpose-writer"),
    }
}

pub fn inputs(report: &Report, scope: &Scope) -> Vec<Block> {
    let whole = report.overview.total.amount();
    let row = |share: &Share| {
        let mut row = vec![share.name.clone(), format!("{:.0}", share.calls)];
        row.extend(figures(&share.amount, &whole, scope));
        row
    };
    let is_large = |share: &&Share| {
        let of_tokens = share.amount.tokens / whole.tokens;
        share.amount.share_of(&whole).max(of_tokens) >= LEAST_SHARE
    };
    let mut blocks = Vec::new();
    for (title, column, shares) in [
        (
            say!("title-tools"),
            say!("column-tool"),
            &report.inputs.tools,
        ),
        (
            say!("title-programs"),
            say!("column-program"),
            &report.inputs.programs,
        ),
    ] {
        let columns = [say!("column-calls")]
            .into_iter()
            .chain(figure_columns(&whole));
        let rows = Vec::from_iter(shares.iter().filter(is_large).map(row));
        let small = shares.len() - rows.len();
        let table = Table::new([column], columns);
        blocks.extend(section(title, table, rows, small, &scope.listing(None)));
    }
    blocks
}

pub fn misses(report: &Report, scope: &Scope) -> Vec<Block> {
    let row = |priced: &PricedMiss| {
        vec![
            when(priced.miss.time_ms),
            short_id(&priced.session),
            short_count(priced.amount.tokens),
            scope.price_of(&priced.amount),
            cause_name(priced.miss.cause),
        ]
    };
    let texts = [say!("column-when"), say!("column-session")];
    let figures = [say!("column-tokens"), say!("column-cost")];
    let table = Table::new(texts, figures).and_text(say!("column-cause"));
    let rows = report.misses.iter().map(row).collect();
    section(say!("title-misses"), table, rows, 0, &scope.listing(None))
}

/// The first rows of a table, or nothing if it has none. `command` lists those too that are `left_out` already.
fn section(
    title: String,
    table: Table,
    mut rows: Vec<Vec<String>>,
    left_out: usize,
    command: &str,
) -> Vec<Block> {
    if rows.is_empty() {
        return Vec::new();
    }
    let all = rows.len() + left_out;
    rows.truncate(ROWS_SHOWN);
    let cut = costliest_of(rows.len(), all, command);
    let blocks = [Block::Heading(title), table.with(rows)];
    blocks.into_iter().chain(cut).collect()
}

/// Says that a list is cut, if it is.
pub fn costliest_of(shown: usize, all: usize, command: &str) -> Option<Block> {
    let text = say!(
        "cut-to-costliest",
        shown = shown,
        all = all,
        command = command
    );
    (shown < all).then_some(Block::Aside(text))
}

pub fn share_column(whole: &Amount) -> String {
    say!("column-share", in_money = whole.cost.usd > 0.0)
}

/// There is a column of costs only if there is a cost.
fn figure_columns(whole: &Amount) -> Vec<String> {
    let mut columns = vec![say!("column-tokens")];
    columns.extend((whole.cost.usd > 0.0).then(|| say!("column-cost")));
    columns.push(share_column(whole));
    columns
}

fn figures(amount: &Amount, whole: &Amount, scope: &Scope) -> Vec<String> {
    let mut cells = vec![short_count(amount.tokens)];
    let in_money = whole.cost.usd > 0.0;
    cells.extend(in_money.then(|| scope.price_of(amount)));
    let has_no_share = in_money && amount.cost.usd == 0.0 && amount.unpriced_tokens > 0.0;
    cells.push(match has_no_share {
        true => "-".to_owned(),
        false => percent(amount.share_of(whole)),
    });
    cells
}

pub fn part_name(part: Part) -> String {
    match part {
        Part::FixedPrefix => say!("part-fixed-prefix"),
        Part::History => say!("part-history"),
        Part::NewInput => say!("part-new-input"),
        Part::Reasoning => say!("part-reasoning"),
        Part::Answers => say!("part-answers"),
        Part::LostCache => say!("part-lost-cache"),
    }
}

pub fn cause_name(cause: Cause) -> String {
    match cause {
        Cause::Unknown => say!("cause-unknown"),
        Cause::LongPause => say!("cause-long-pause"),
        Cause::Pruning => say!("cause-pruning"),
        Cause::Compaction => say!("cause-compaction"),
        Cause::PromptChanged => say!("cause-prompt-changed"),
        Cause::ToolsChanged => say!("cause-tools-changed"),
        Cause::EffortChanged => say!("cause-effort-changed"),
        Cause::ModelChanged => say!("cause-model-changed"),
    }
}
