//! Bare `te`: what it is, what this month has cost, what it has saved, and the one next thing to do.

use super::compactions::saved;
use super::context::Context;
use super::money::figures::percent;
use super::save::Situation;
use crate::report::Span;
use crate::report::plan::Obstacle;
use crate::report::savings::Savings;
use crate::say;
use anyhow::Result;

pub fn run(context: &mut Context) -> Result<()> {
    let situation = Situation::of(context)?;
    let scope = &situation.scope;
    let month = scope.totals_on(Span::month_of(scope.today()));
    let mut lines = vec![(say!("overview-month"), scope.bill_of(&month))];
    let savings = Savings::of(scope, &context.env);
    lines.extend(savings.map(|savings| (say!("status-saved"), saved(&savings, scope))));
    lines.push((say!("overview-next"), next_thing(&situation, context)));
    context.out.heading(say!("overview-what"));
    context.out.labelled(&lines);
    context.out.line(say!("overview-more"));
    super::yuan::suggest(context);
    Ok(())
}

/// Also what `te install` ends with.
pub fn next_thing(Situation { plan, scope, .. }: &Situation, context: &Context) -> String {
    let has_budget = context.env.settings(None).settings.has_money_budget();
    match plan.obstacle {
        Some(Obstacle::NotInstalled) => say!("next-install"),
        Some(Obstacle::NotLoaded) => say!("next-doctor"),
        Some(obstacle) => super::money::plan::obstacle_note(obstacle),
        _ if !plan.steps.is_empty() => say!(
            "next-save",
            saving = scope.money(plan.saving()),
            share = percent(plan.share(plan.saving())),
            spent = super::money::plan::spent(plan, scope)
        ),
        _ if plan.has_unpriced => say!("next-prices"),
        _ if scope.slots().next().is_none() => say!("next-use"),
        _ if !has_budget && !plan.is_worth && plan.cost.usd > 0.0 => say!("next-budget"),
        _ => say!("next-why"),
    }
}
