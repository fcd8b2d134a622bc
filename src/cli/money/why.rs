//! `te why`

use super::advice::Wording;
use super::analysis::{Analysis, PricedMiss};
use super::document::{self, Block, Table};
use super::figures::percent;
use super::scope::{self, Scope};
use super::tools::Share;
use crate::cli::compactions::Compactions;
use crate::cli::context::Context;
use crate::cli::output::{short_id, when};
use crate::say;
use crate::usage::split::{Amount, Part, Split};
use crate::usage::{Cause, ModelId, Totals, short_count};
use anyhow::{Result, ensure};

const ROWS_SHOWN: usize = 5;
/// A tool or a program with less of the bill is left to `--json`.
const LEAST_SHARE: f64 = 0.005;

#[derive(clap::Args)]
pub struct Args {
    /// The start of a session's id, or `last` [default: all sessions; after /te, this one]
    #[arg(conflicts_with = "from")]
    session: Option<String>,
    /// Print Markdown, as for a CI job's summary
    #[arg(long, alias = "md")]
    markdown: bool,
    #[command(flatten)]
    scope: scope::Args,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    ensure!(!(args.markdown && context.json), say!("one-format"));
    let mut scope = Scope::for_report(&args.scope, context)?;
    let asks_for_more =
        args.scope.all || args.scope.is_dated() || context.named_repository.is_some();
    if let Some(name) = &args.session {
        scope.narrow(name)?;
    } else if !asks_for_more && !scope.is_from_exports() {
        scope.session = context.session.map(str::to_owned);
    }
    let analysis = Analysis::of(&scope, &context.env, |_| ())?;
    if context.json {
        return context.out.json(&analysis.to_json(&scope));
    }

    let overview = &analysis.overview;
    let mut blocks = vec![Block::Heading(headline(&analysis, &scope))];
    blocks.extend(overview.lead(&scope).into_iter().map(Block::Line));
    if overview.total.requests > 0 {
        for (title, split) in splits(&analysis) {
            blocks.extend([Block::Heading(title), split_table(split, &scope)]);
        }
        blocks.extend(models(&analysis, &scope));
        blocks.extend(inputs(&analysis, &scope));
        blocks.extend(misses(&analysis, &scope));
        blocks.extend(compactions(&analysis, &scope));
        blocks.extend(advice(&analysis, &scope));
    }
    let notes = overview.notes(&scope);
    blocks.extend((!notes.is_empty()).then_some(Block::Notes(notes)));
    document::print(&blocks, args.markdown, context.out);
    Ok(())
}

pub fn headline(analysis: &Analysis, scope: &Scope) -> String {
    let bill = scope.bill_of(&analysis.overview.total);
    let headline = say!("headline", bill = bill, place = scope.describe());
    let [(_, split)] = splits(analysis)[..] else {
        return headline;
    };
    let part = split.largest();
    say!(
        "headline-with-part",
        headline = headline,
        share = percent(split.get(part).share_of(&split.whole())),
        part = part_name(part).to_lowercase()
    )
}

/// Those that hold anything, each with its title.
pub fn splits(analysis: &Analysis) -> Vec<(String, &Split)> {
    let mut splits = vec![
        (say!("title-split"), &analysis.paid),
        (say!("title-split-unpaid"), &analysis.unpaid),
    ];
    splits.retain(|(_, split)| split.whole().tokens > 0.0);
    splits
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

pub fn models(analysis: &Analysis, scope: &Scope) -> Vec<Block> {
    let whole = analysis.overview.total.amount();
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
    section(say!("title-models"), table, analysis.models.iter().map(row))
}

pub fn inputs(analysis: &Analysis, scope: &Scope) -> Vec<Block> {
    let whole = analysis.overview.total.amount();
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
            &analysis.inputs.tools,
        ),
        (
            say!("title-programs"),
            say!("column-program"),
            &analysis.inputs.programs,
        ),
    ] {
        let columns = [say!("column-calls")]
            .into_iter()
            .chain(figure_columns(&whole));
        let rows = shares.iter().filter(is_large).map(row);
        blocks.extend(section(title, Table::new([column], columns), rows));
    }
    blocks
}

pub fn misses(analysis: &Analysis, scope: &Scope) -> Vec<Block> {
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
    section(say!("title-misses"), table, analysis.misses.iter().map(row))
}

pub fn compactions(analysis: &Analysis, scope: &Scope) -> Vec<Block> {
    let compactions = &analysis.compactions;
    let estimates = [compactions.estimate(scope), compactions.what_if(scope)];
    let mut blocks = Vec::from_iter(estimates.into_iter().flatten().map(Block::Line));
    if !compactions.made.is_empty() {
        let table = Table::new(Compactions::columns(), []);
        blocks.push(table.with(compactions.rows(ROWS_SHOWN, scope)));
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading(say!("compactions-heading")));
    }
    blocks
}

pub fn advice(analysis: &Analysis, scope: &Scope) -> Vec<Block> {
    if analysis.advice.is_empty() {
        let is_all_priced = analysis.overview.total.unpriced_requests == 0;
        return vec![Block::Heading(say!("no-advice", priced = is_all_priced))];
    }
    let wordings = analysis.advice.iter().map(|one| Wording::of(one, scope));
    let steps = wordings.map(|wording| (wording.text, wording.command));
    vec![
        Block::Heading(say!("title-advice")),
        Block::Steps(steps.collect()),
    ]
}

/// The first rows of a table, or nothing if it has none.
fn section(title: String, table: Table, mut rows: impl Iterator<Item = Vec<String>>) -> Vec<Block> {
    let shown: Vec<_> = rows.by_ref().take(ROWS_SHOWN).collect();
    if shown.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading(title), table.with(shown)];
    let more = rows.count();
    blocks.extend((more > 0).then(|| Block::Line(say!("more-rows", count = more))));
    blocks
}

/// There is a column of costs only if there is a cost.
fn figure_columns(whole: &Amount) -> Vec<String> {
    let mut columns = vec![say!("column-tokens")];
    columns.extend((whole.cost.usd > 0.0).then(|| say!("column-cost")));
    columns.push(say!("column-share"));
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
