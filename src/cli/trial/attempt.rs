//! Runs one task in one arm.

use super::copy::ThrowawayCopy;
use crate::call::digest;
use crate::cli::context::Context;
use crate::config::{Limit, Money};
use crate::dsh::headless::is_outage;
use crate::money::budget::Notice;
use crate::money::trial::tasks::Task;
use crate::money::trial::{
    Arm, ArmTotals, Enrolment, FinishedRun, PlannedRun, TaskAttempt, TaskRun, Unit,
};
use crate::os::{self, Interruption, JobEnd};
use crate::report::Scope;
use crate::say;
use crate::session::Change;
use crate::store::Repository;
use anyhow::{Context as _, Result, bail, ensure};
use std::path::Path;
use std::time::Duration;

pub struct Attempt<'a> {
    pub run: &'a TaskRun,
    pub place: PlannedRun,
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
pub enum AttemptEnd {
    Finished(FinishedRun),
    Interrupted,
    OutOfBudget,
}

impl Attempt<'_> {
    /// `totals` is brought up to date with what it spent.
    pub fn make(&self, context: &mut Context, totals: &mut ArmTotals) -> Result<AttemptEnd> {
        match self.try_make(context, totals) {
            // Ctrl-C reaches git too, which then fails.
            Err(_) if self.interruption.has_come() => Ok(AttemptEnd::Interrupted),
            other => other,
        }
    }

    fn try_make(&self, context: &mut Context, totals: &mut ArmTotals) -> Result<AttemptEnd> {
        let name = &self.task.name;
        let copy = ThrowawayCopy::of(&self.repository.root, &self.run.commit)?;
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
        *totals = super::totals(&scope)?;
        if matches!(ended, JobEnd::Interrupted) {
            return Ok(AttemptEnd::Interrupted);
        }
        let unit = totals.unit(&self.run.id, &id);
        if self.was_cut_short(ended, unit.as_ref(), &id, &scope, context)? {
            return Ok(AttemptEnd::OutOfBudget);
        }
        let output = copy.last_words()?;
        // A hook says this when it stops the run, which may be before the first request.
        let cause = say!("trial-no-price");
        ensure!(
            !output.contains(&cause),
            say!("trial-needs-price", cause = cause)
        );
        let unit = unit.with_context(|| say!("trial-no-request", name = name, output = output))?;
        ensure!(unit.is_priced, say!("trial-unmeasured"));
        ensure!(
            ended.is_success() || !is_outage(&output),
            say!("trial-outage", name = name, output = output)
        );
        if unit.arm == Arm::Treatment && unit.in_play.took_effect == Some(false) {
            let changes = self.run.changes.name();
            context
                .out
                .warn([say!("trial-run-untreated", task = name, name = changes)]);
        }
        Ok(match self.run_line(&copy, &self.task.check)? {
            JobEnd::Interrupted => AttemptEnd::Interrupted,
            checked => AttemptEnd::Finished(FinishedRun {
                place: self.place,
                passed: checked.is_success(),
                cost: unit.cost,
                in_play: unit.in_play,
            }),
        })
    }

    fn run_line(&self, copy: &ThrowawayCopy, line: &str) -> Result<JobEnd> {
        copy.run(&mut os::shell(line), "", self.limit, self.interruption)
    }

    fn run_agent(&self, copy: &ThrowawayCopy, id: &str, context: &Context) -> Result<JobEnd> {
        let env = &context.env;
        let enrolment = Enrolment {
            trial: self.run.id.clone(),
            changes: self.run.changes.clone(),
            arm: self.place.arm,
            unit: id.to_owned(),
            has_acted: self.run.changes.has_acted_at_first(),
            compact_at: None,
            point_ms: None,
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
        // DSH's own `.env` could set it, which would lift the budget.
        command.env("TE_DISABLE", "off");
        command.env("TE_BUDGET_TRIAL", self.allowance.as_setting());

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
        let is_shared =
            |limit: Limit| limit.is_global() || limit == Limit::Job && context.env.job().is_some();
        let bills = scope.bills().map(|(_, bill)| bill);
        for bill in bills.filter(|bill| bill.arm.as_ref().is_some_and(is_this)) {
            let record = context.env.store.session(&bill.session).load()?;
            for done in record.unwrap_or_default().changes.0 {
                if let Change::Budget(Notice::Reached(used)) = done.change
                    && is_shared(used.limit)
                {
                    bail!(say!("trial-own-budget", key = used.limit.key()));
                }
            }
        }
        let Money(allowed, currency) = self.allowance;
        Ok(unit.is_some_and(|unit| unit.billed.money(currency).0 >= allowed))
    }
}
