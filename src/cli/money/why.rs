//! `te why`

use super::analysis::Analysis;
use super::document::{self, Block, Table};
use super::{plan, scope, sections};
use crate::cli::compactions::saved;
use crate::cli::context::Context;
use crate::mechanisms::compaction::Culprit;
use crate::report::Scope;
use crate::report::plan::{Change, changing_part};
use crate::report::savings::Compactions;
use crate::say;
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

const ROWS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// The start of a session's id, `last`, or `job` for this CI job [default: all sessions; after /te, this one]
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
        scope.narrow(name, &context.env)?;
    } else if !asks_for_more && !scope.is_from_exports() {
        scope.session = context.session.map(str::to_owned);
    }
    let analysis = Analysis::of(&scope, &context.env, |_| ())?;
    if context.json {
        return context.out.json(&analysis.to_json(&scope));
    }

    let overview = &analysis.overview;
    let mut blocks = Vec::new();
    // One who names a session or some days asks first what they cost.
    if analysis.plan.days.is_some() && !analysis.plan.steps.is_empty() {
        blocks.push(Block::Heading(plan::headline(&analysis.plan, &scope)));
        let can_take = analysis.plan.is_whole && analysis.plan.has_settings();
        blocks.push(Block::Line(say!("why-see-plan", can_take = can_take)));
    }
    blocks.push(Block::Heading(sections::headline(&analysis, &scope)));
    blocks.extend(overview.lead(&scope).into_iter().map(Block::Line));
    if overview.total.requests > 0 {
        blocks.extend(sections::split_tables(&analysis, &scope));
        blocks.extend(sections::models(&analysis, &scope));
        blocks.extend(sections::purposes(&analysis, &scope));
        blocks.extend(sections::inputs(&analysis, &scope));
        blocks.extend(sections::misses(&analysis, &scope));
        blocks.extend(changing_parts(&analysis));
        blocks.extend(compactions(&analysis, &scope));
        blocks.extend(advice(&analysis, &scope));
    }
    let notes = overview.notes(&scope);
    blocks.extend((!notes.is_empty()).then_some(Block::Notes(notes)));
    document::print(&blocks, args.markdown, context.out);
    Ok(())
}

/// Those that no step names, as where a model has no price.
fn changing_parts(analysis: &Analysis) -> Vec<Block> {
    let is_in_plan = |culprit: &&Culprit| {
        let mut steps = analysis.plan.steps.iter();
        steps.any(|step| matches!(&step.change, Change::SteadyPrefix(named) if named == *culprit))
    };
    let culprits = analysis.logs.iter().filter_map(changing_part);
    let lines = BTreeSet::from_iter(
        culprits
            .filter(|culprit| !is_in_plan(culprit))
            .map(plan::changing_part),
    );
    lines
        .into_iter()
        .take(ROWS_SHOWN)
        .map(Block::Line)
        .collect()
}

pub fn compactions(analysis: &Analysis, scope: &Scope) -> Vec<Block> {
    let compactions = &analysis.compactions;
    let estimate = match &analysis.savings {
        Some(savings) if savings.compactions > 0 => Some(saved(savings, scope)),
        _ => compactions.estimate(scope),
    };
    let lines = estimate.into_iter().chain(compactions.notes());
    let mut blocks = Vec::from_iter(lines.map(Block::Line));
    if !compactions.made.is_empty() {
        let table = Table::new(Compactions::columns(), []);
        blocks.push(table.with(compactions.rows(ROWS_SHOWN, scope)));
        let all = compactions.made.len();
        let cut = say!(
            "compactions-latest",
            shown = ROWS_SHOWN,
            all = all,
            command = scope.listing(None)
        );
        blocks.extend((all > ROWS_SHOWN).then_some(Block::Aside(cut)));
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading(say!("compactions-heading")));
    }
    blocks
}

/// The plan, with its total.
pub fn advice(Analysis { plan, .. }: &Analysis, scope: &Scope) -> Vec<Block> {
    if plan.cost.usd == 0.0 {
        return Vec::new();
    }
    let mut blocks = vec![
        Block::Heading(say!("title-advice")),
        Block::Line(plan::headline(plan, scope)),
    ];
    if !plan.steps.is_empty() {
        let steps = plan
            .steps
            .iter()
            .map(|step| plan::advice(step, plan, scope));
        blocks.push(Block::Steps(steps.collect()));
    }
    blocks.extend(plan::notes(plan, scope).into_iter().map(Block::Line));
    blocks
}
