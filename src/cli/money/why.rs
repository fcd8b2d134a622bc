//! `te why`

use super::analysis::{Analysis, PricedMiss};
use super::scope::{self, Scope, caveats};
use crate::cli::context::Context;
use crate::cli::output::{short_id, when};
use crate::usage::advice::Advice;
use crate::usage::short_count;
use anyhow::Result;

pub const MISSES_SHOWN: usize = 10;
pub const SPLIT_NOTE: &str =
    "The total is measured. How prompts divide into parts is estimated, at 4 bytes a token.";

#[derive(clap::Args)]
pub struct Args {
    /// The start of a session's id, or `last` [default: all sessions; after /te, this one]
    session: Option<String>,
    #[command(flatten)]
    scope: scope::Args,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let mut scope = Scope::new(&args.scope, context)?;
    let asks_for_more =
        args.scope.all || args.scope.is_dated() || context.named_repository.is_some();
    match &args.session {
        Some(name) => scope.narrow(name)?,
        None => {
            scope.session = context
                .session
                .filter(|_| !asks_for_more)
                .map(str::to_owned)
        }
    }
    let analysis = Analysis::of(&scope, &context.env);
    let out = &mut *context.out;
    if context.json {
        return out.json(&analysis.to_json());
    }
    out.heading(headline(&analysis, &scope));
    if analysis.totals.requests == 0 {
        return Ok(());
    }
    let part = |(name, cost, share): (&str, _, f64)| {
        vec![
            name.to_owned(),
            scope.money(cost).to_string(),
            format!("{share:.0}%"),
        ]
    };
    if analysis.totals.unpriced_requests < analysis.totals.requests {
        out.table(&["part", "cost>", "share>"], analysis.split().map(part));
    }
    if !analysis.misses.is_empty() {
        out.heading("Large cache misses");
        out.table(
            &MISS_COLUMNS,
            analysis
                .misses
                .iter()
                .take(MISSES_SHOWN)
                .map(|miss| miss_cells(miss, &scope)),
        );
        if let Some(more) = analysis
            .misses
            .len()
            .checked_sub(MISSES_SHOWN)
            .filter(|more| *more > 0)
        {
            out.line(format!("  …and {more} smaller; --json lists them."));
        }
    }
    out.heading(if analysis.advice.is_empty() {
        no_advice(&analysis)
    } else {
        "What to do"
    });
    for advice in &analysis.advice {
        out.indented(&format!(
            "{}\n    {}",
            advice_text(advice, &scope),
            advice.command
        ));
    }
    out.line("");
    out.line(SPLIT_NOTE);
    caveats(&analysis.totals)
        .iter()
        .for_each(|note| out.line(note));
    Ok(())
}

pub fn headline(analysis: &Analysis, scope: &Scope) -> String {
    let totals = &analysis.totals;
    let largest = analysis
        .split()
        .max_by(|a, b| a.2.total_cmp(&b.2))
        .filter(|(.., share)| *share > 0.0);
    let largest = largest
        .map(|(name, _, share)| format!("; {share:.0}% was {}", name.to_lowercase()))
        .unwrap_or_default();
    format!("{} {}{largest}", scope.bill_of(totals), scope.describe())
}

pub fn no_advice(analysis: &Analysis) -> &'static str {
    if analysis.totals.unpriced_requests > 0 {
        "There is no advice on what has no price."
    } else {
        "Nothing here is worth changing."
    }
}

pub const MISS_COLUMNS: [&str; 5] = ["when", "session", "tokens>", "cost>", "cause"];

pub fn miss_cells(
    PricedMiss {
        session,
        miss,
        cost,
    }: &PricedMiss,
    scope: &Scope,
) -> Vec<String> {
    vec![
        when(miss.time_ms),
        short_id(session),
        short_count(miss.tokens as f64),
        scope.money(*cost).to_string(),
        miss.cause.name().to_owned(),
    ]
}

pub fn advice_text(advice: &Advice, scope: &Scope) -> String {
    format!(
        "{}{} {}",
        if advice.is_estimate {
            "An estimated "
        } else {
            ""
        },
        scope.money(advice.amount),
        advice.text
    )
}
