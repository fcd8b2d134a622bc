//! `te trial run`

use super::attempt::{Attempt, AttemptEnd};
use super::results::Results;
use super::tables::{arm_names, short_commit};
use super::{all_spending, copy};
use crate::call::safe::printable;
use crate::cli::context::Context;
use crate::cli::output::Consent;
use crate::cli::setup::config::warn_of_unknown_model;
use crate::config::{Amount, Money, Value, typed};
use crate::dsh::plugin::Installation;
use crate::money::trial::tasks::{self, FaultKind, Task};
use crate::money::trial::{ArmTotals, Changes, TaskRun};
use crate::money::usage::Cost;
use crate::os::Interruption;
use crate::store::file::Lock;
use crate::store::{Kept, Repository};
use crate::{messages, say};
use anyhow::{Context as _, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LARGEST_LIST: u64 = 1024 * 1024;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML file of prompts, each with a check command
    tasks: PathBuf,
    /// The settings to try. With none, te itself is tried
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    with: Vec<String>,
    /// Stop once all the runs together have cost this much, such as 2usd
    #[arg(long, value_name = "AMOUNT", value_parser = parse_budget)]
    budget: Amount,
    /// How often each task runs in each arm
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = parse_count::<100>)]
    repeat: u32,
    /// End a setup, an agent or a check after this long
    #[arg(long, value_name = "MINUTES", default_value_t = 30, value_parser = parse_count::<1440>)]
    timeout: u32,
    #[command(flatten)]
    consent: Consent,
}

/// A shell turns `$2.50` into `.50`.
fn parse_budget(text: &str) -> Result<Amount, String> {
    let amount = Amount::parse(text.trim()).filter(|_| !text.starts_with('.'));
    amount.ok_or_else(|| messages::plain(Amount::expected_for(text)))
}

fn parse_count<const MOST: u32>(text: &str) -> Result<u32, String> {
    let count = typed::count(text).filter(|count| *count <= MOST);
    count.ok_or_else(|| say!("expects-between", least = 1, most = MOST))
}

struct RunPlan {
    run: TaskRun,
    tasks: Vec<Task>,
    repository: Repository,
    budget: Money,
    totals: ArmTotals,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    ensure!(context.session.is_none(), say!("trial-needs-terminal"));
    let tasks = read_tasks(&context.cwd.join(&args.tasks))?;
    let repository = context.repository()?;
    let settings = context.settings(Some(&repository));
    let changes = super::changes(&args.with, &settings)?;
    for (key, value) in &changes.0 {
        warn_of_unknown_model(key, value, context);
    }
    ensure!(settings.enabled, say!("trial-te-is-off"));
    let is_in_shadow = settings.shadow && !changes.0.contains_key("shadow");
    ensure!(!is_in_shadow, say!("trial-te-is-off"));
    let lock = Lock::try_take(&context.env.store.task_run_lock(), Duration::ZERO)?;
    let _lock = lock.with_context(|| say!("trial-run-busy"))?;

    let mut plan = RunPlan {
        run: find_or_begin(&tasks, changes, args.repeat, &repository, context)?,
        tasks,
        repository,
        budget: settings.money(args.budget),
        totals: super::totals(&all_spending(context)?)?,
    };
    let mut outcome = Ok(());
    if !plan.run.left().is_empty() {
        let dsh = which::which_global("dsh").with_context(|| say!("trial-no-dsh"))?;
        let is_installed = context.env.dsh.installation() == Installation::Loads;
        ensure!(is_installed, say!("trial-not-installed"));
        plan.check_budget()?;
        for line in plan.lines() {
            writeln!(std::io::stderr(), "{}", printable(&line))?;
        }
        args.consent.ask(&say!("trial-ask"))?;
        outcome = plan.carry_out(&dsh, Duration::from_mins(args.timeout.into()), context);
    }
    if !plan.run.outcomes.is_empty() {
        Results::of_one(Kept::Tasks(plan.run), plan.budget.1).print(context)?;
    }
    outcome
}

fn read_tasks(path: &Path) -> Result<Vec<Task>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_LIST + 1).read_to_end(&mut bytes))
        .with_context(|| say!("cannot-read", path = path.display()))?;
    ensure!(
        bytes.len() as u64 <= LARGEST_LIST,
        say!("tasks-too-large", path = path.display())
    );
    tasks::parse(&bytes).map_err(|fault| {
        let cause = match fault.kind {
            FaultKind::Encoding => say!("tasks-encoding"),
            FaultKind::Syntax(cause) => say!("tasks-syntax", cause = cause),
            FaultKind::StrayCharacter(stray) => {
                let character = format!("{stray} (U+{:04X})", u32::from(stray));
                say!("tasks-stray", character = character)
            }
            FaultKind::NoTasks => say!("tasks-none"),
            FaultKind::Lacks(field) => say!("tasks-lacks", field = field),
            FaultKind::SameName(name) => say!("tasks-same-name", name = name),
            FaultKind::ControlInCommand => say!("tasks-control"),
        };
        anyhow!(say!(
            "tasks-fault",
            path = path.display(),
            line = fault.line,
            cause = cause
        ))
    })
}

/// The same tasks and settings go on where they stopped, from the commit that they began with.
/// Once they are done, a new commit begins a new trial.
fn find_or_begin(
    tasks: &[Task],
    changes: Changes,
    rounds: u32,
    repository: &Repository,
    context: &Context,
) -> Result<TaskRun> {
    let new = TaskRun {
        id: super::new_id(&context.env),
        started_ms: context.env.now_ms,
        changes,
        repository: repository.key.clone(),
        commit: copy::head_of(&repository.root)?,
        list: TaskRun::digest_of(tasks),
        names: tasks.iter().map(|task| task.name.clone()).collect(),
        rounds,
        outcomes: Vec::new(),
    };
    let mut alike = Vec::new();
    for document in context.env.store.kept_trials() {
        if let Some(Kept::Tasks(old)) = document.with_copy().load()?
            && old.is_like(&new)
        {
            alike.push(old);
        }
    }
    let Some(mut latest) = alike.into_iter().max_by_key(|old| old.started_ms) else {
        return Ok(new);
    };
    let is_under_way = !latest.outcomes.is_empty() && !latest.left().is_empty();
    if !is_under_way && latest.commit != new.commit {
        return Ok(new);
    }
    latest.rounds = rounds;
    latest.names = new.names;
    Ok(latest)
}

impl RunPlan {
    /// Attempts that did not finish were paid for too.
    fn spent(&self) -> Money {
        let units = self.totals.units(&self.run.id);
        let billed = units.iter().map(|unit| unit.billed);
        billed.sum::<Cost>().money(self.budget.1)
    }

    fn spent_message(&self) -> String {
        say!(
            "trial-budget-spent",
            spent = self.spent(),
            budget = self.budget
        )
    }

    fn check_budget(&self) -> Result<()> {
        ensure!(self.spent().0 < self.budget.0, self.spent_message());
        Ok(())
    }

    /// Each command is shown in full, since it runs outside DSH's sandbox.
    fn lines(&self) -> Vec<String> {
        let run = &self.run;
        let [control, treatment] = arm_names(&run.changes.name());
        let mut lines = vec![
            say!(
                "trial-plan",
                runs = run.left().len(),
                tasks = self.tasks.len(),
                rounds = run.rounds,
                control = control,
                treatment = treatment
            ),
            say!(
                "trial-plan-copy",
                name = self.repository.label,
                commit = short_commit(&run.commit)
            ),
            say!(
                "trial-plan-budget",
                budget = self.budget,
                spent = self.spent()
            ),
            say!("trial-plan-commands"),
        ];
        for task in &self.tasks {
            lines.push(format!("  {}", task.name));
            for (field, command) in [("setup", task.setup.as_ref()), ("check", Some(&task.check))] {
                let steps = command.into_iter().flat_map(|command| command.lines());
                lines.extend(steps.map(|step| format!("    {field}: {step}")));
            }
        }
        lines
    }

    fn carry_out(&mut self, dsh: &Path, limit: Duration, context: &mut Context) -> Result<()> {
        let interruption = Interruption::watch()?;
        let places = self.run.left();
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
        let progress = ProgressBar::new(places.len() as u64)
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        progress.enable_steady_tick(Duration::from_secs(1));
        let arms = arm_names(&self.run.changes.name());
        self.save(context)?;
        for place in places {
            self.check_budget()?;
            let task = &self.tasks[place.task];
            let spent = self.spent();
            let arm = &arms[place.arm as usize];
            progress.set_message(printable(&format!("{spent}  {} · {arm}", task.name)));
            let attempt = Attempt {
                run: &self.run,
                place,
                task,
                repository: &self.repository,
                dsh,
                allowance: Money(self.budget.0 - spent.0, self.budget.1),
                limit,
                interruption: &interruption,
            };
            match attempt.make(context, &mut self.totals)? {
                AttemptEnd::Finished(outcome) => self.run.outcomes.push(outcome),
                AttemptEnd::Interrupted => return Err(anyhow!(say!("trial-interrupted-run"))),
                AttemptEnd::OutOfBudget => return Err(anyhow!(self.spent_message())),
            }
            self.save(context)?;
            progress.inc(1);
        }
        Ok(())
    }

    fn save(&self, context: &Context) -> Result<()> {
        let document = context.env.store.kept_trial(&self.run.id);
        document.save(&Kept::Tasks(self.run.clone()))
    }
}
