//! Runs one task in one arm.

use super::copy::Copy;
use crate::budget::{Limit, Notice};
use crate::call::digest;
use crate::cli::context::Context;
use crate::cli::money::scope::Scope;
use crate::config::{Amount, Money, Value as _};
use crate::dsh::headless::is_outage;
use crate::os::{self, Interruption, JobEnd};
use crate::say;
use crate::session::Change;
use crate::store::Repository;
use crate::trial::tasks::Task;
use crate::trial::{Enrolment, Outcome, Place, Tally, TaskAttempt, TaskRun, Unit};
use anyhow::{Context as _, Result, bail, ensure};
use std::path::Path;
use std::time::Duration;

pub struct Attempt<'a> {
    pub run: &'a TaskRun,
    pub place: Place,
    pub task: &'a Task,
    pub repository: &'a Repository,
    pub dsh: &'a Path,
    /// What is left of the trial's budget.
    pub allowance: Money,
    /// For each command.
    pub limit: Duration,
    pub interruption: &'a Interruption,
}

/// All but the first leave the task to be run again.
pub enum End {
    Finished(Outcome),
    Interrupted,
    OutOfBudget,
}

impl Attempt<'_> {
    /// `tally` is brought up to date with what it spent.
    pub fn make(&self, context: &mut Context, tally: &mut Tally) -> Result<End> {
        match self.try_make(context, tally) {
            // Ctrl-C reaches git too, which then fails.
            Err(_) if self.interruption.has_come() => Ok(End::Interrupted),
            other => other,
        }
    }

    fn try_make(&self, context: &mut Context, tally: &mut Tally) -> Result<End> {
        let name = &self.task.name;
        let copy = Copy::of(&self.repository.root, &self.run.commit)?;
        if let Some(setup) = &self.task.setup {
            let ended = self.run_line(&copy, setup)?;
            let output = copy.last_words()?;
            ensure!(
                ended.is_success(),
                say!("trial-setup-failed", name = name, output = output)
            );
        }
        let id = format!(
            "{:012x}",
            digest([copy.root.as_os_str().as_encoded_bytes()])
        );
        let ended = self.run_agent(&copy, &id, context)?;
        let scope = super::all_spending(context)?;
        *tally = super::tally(&scope)?;
        if matches!(ended, JobEnd::Interrupted) {
            return Ok(End::Interrupted);
        }
        let unit = tally.unit(&self.run.id, &id);
        if self.was_cut_short(ended, unit.as_ref(), &id, &scope, context)? {
            return Ok(End::OutOfBudget);
        }
        let output = copy.last_words()?;
        let unit = unit.with_context(|| say!("trial-no-request", name = name, output = output))?;
        ensure!(
            ended.is_success() || !is_outage(&output),
            say!("trial-outage", name = name, output = output)
        );
        ensure!(unit.is_priced, say!("trial-no-price"));
        if unit.took_effect == Some(false) {
            let changes = self.run.changes.name();
            context
                .out
                .warn([say!("trial-run-untreated", task = name, name = changes)]);
        }
        Ok(match self.run_line(&copy, &self.task.check)? {
            JobEnd::Interrupted => End::Interrupted,
            checked => End::Finished(Outcome {
                place: self.place,
                passed: checked.is_success(),
                cost: unit.cost,
            }),
        })
    }

    fn run_line(&self, copy: &Copy, line: &str) -> Result<JobEnd> {
        copy.run(&mut os::shell(line), "", self.limit, self.interruption)
    }

    fn run_agent(&self, copy: &Copy, id: &str, context: &Context) -> Result<JobEnd> {
        let env = &context.env;
        let enrolment = Enrolment {
            trial: self.run.id.clone(),
            changes: self.run.changes.clone(),
            arm: self.place.arm,
            unit: id.to_owned(),
            task: Some(TaskAttempt {
                copy: copy.root.clone(),
                checkout: self.repository.root.clone(),
            }),
        };
        let repository = Repository {
            root: copy.root.clone(),
            ..self.repository.clone()
        };
        let mut command = env.dsh.headless_command(self.dsh);
        // A wait would run into the time limit, and count as a failure.
        command.env("TE_OFFPEAK", "off");
        command.envs(self.cap(context));

        let running = env.store.running_trials();
        running.update(|running| running.attempt = Some((enrolment, repository)))?;
        let ended = copy.run(
            &mut command,
            &self.task.prompt,
            self.limit,
            self.interruption,
        );
        running.update(|running| running.attempt = None)?;
        ended
    }

    /// The variable that stops the agent when the allowance is spent. It never lifts a budget of the user's.
    fn cap(&self, context: &Context) -> Option<(&'static str, String)> {
        let settings = context.env.settings(Some(&self.repository.key)).settings;
        let Money(value, currency) = self.allowance;
        let is_looser = |own: Option<Amount>| {
            let own = own.map(|own| settings.money(own));
            own.is_none_or(|own| own.1 == currency && own.0 > value)
        };
        let budgets = [
            ("TE_BUDGET_SESSION", settings.budget_session),
            ("TE_BUDGET_TURN", settings.budget_turn),
        ];
        let (variable, _) = budgets.into_iter().find(|(_, own)| is_looser(*own))?;
        let currency = Some(currency);
        Some((variable, Amount { value, currency }.show()))
    }

    /// A limit on each turn or session is part of how the user works, and the check judges what it left.
    /// One that earlier runs used up says nothing about this one.
    fn was_cut_short(
        &self,
        ended: JobEnd,
        unit: Option<&Unit>,
        id: &str,
        scope: &Scope,
        context: &Context,
    ) -> Result<bool> {
        if ended.is_success() {
            return Ok(false);
        }
        let is_this = |arm: &Enrolment| arm.unit == id;
        let bills = scope.bills().map(|(_, bill)| bill);
        for bill in bills.filter(|bill| bill.arm.as_ref().is_some_and(is_this)) {
            let record = context.env.store.session(&bill.session).load()?;
            for done in record.unwrap_or_default().changes.0 {
                if let Change::Budget(Notice::Reached(used)) = done.change
                    && matches!(used.limit, Limit::Day | Limit::Month)
                {
                    bail!(say!("trial-own-budget", key = used.limit.key()));
                }
            }
        }
        let Money(allowed, currency) = self.allowance;
        Ok(unit.is_some_and(|unit| unit.billed.money(currency).0 >= allowed))
    }
}
