//! The plan that `te save` offers, and the choosing of steps from it.

use crate::cli::context::Context;
use crate::cli::money::plan::StepWords;
use crate::cli::money::scope;
use crate::fold::Folded;
use crate::report::plan::{Plan, Step};
use crate::report::{self, Scope};
use crate::say;
use anyhow::{Context as _, Result, ensure};
use std::collections::BTreeSet;

/// The plan for every repository, since its steps are global settings.
pub struct Situation {
    pub scope: Scope,
    pub logs: Vec<Folded>,
    pub plan: Plan,
}

impl Situation {
    pub fn of(context: &mut Context) -> Result<Self> {
        let scope = Scope::new(&scope::Args::everywhere(), context)?;
        let logs = report::logs(&scope, &context.env);
        let plan = Plan::of(&scope, &context.env, &logs)?;
        Ok(Self { scope, logs, plan })
    }

    /// By number or name, or `all`. They come in the plan's order.
    pub fn choose(&self, typed: &[String]) -> Result<Vec<&Step>> {
        let Self { plan, scope, .. } = self;
        let mut numbers = BTreeSet::new();
        for word in typed {
            let steps = plan.steps.iter().enumerate();
            if word == "all" {
                numbers.extend(
                    steps
                        .filter(|(_, step)| step.has_settings())
                        .map(|(at, _)| at),
                );
                continue;
            }
            let is_taken = plan.taken.iter().any(|step| step.topic == *word);
            if is_taken && plan.steps.iter().all(|step| step.change.topic() != word) {
                continue;
            }
            let mut named = steps
                .filter(|(at, step)| *word == (at + 1).to_string() || word == step.change.topic());
            let (at, step) = named
                .next()
                .with_context(|| say!("save-no-such-step", name = format!("{word:?}")))?;
            let StepWords { title, command, .. } = StepWords::of(&step.change, plan, scope);
            ensure!(
                step.has_settings(),
                say!("save-by-hand", title = title, command = command)
            );
            numbers.insert(at);
        }
        Ok(numbers.into_iter().map(|at| &plan.steps[at]).collect())
    }
}
