//! `te trial`

mod attempt;
mod copy;
mod forecast;
mod results;
mod run;
mod tables;

pub use results::Results;

use super::context::Context;
use super::money::document;
use super::money::scope;
use super::output::when;
use super::setup::config::warn_of_unknown_model;
use crate::call::digest;
use crate::config::Settings;
use crate::dsh::plugin::Installation;
use crate::environment::Environment;
use crate::money::trial::{ArmTotals, Changes, Refusal, Spender, Trial};
use crate::report::{Entry, Scope};
use crate::store::Kept;
use crate::{say, wording};
use anyhow::{Context as _, Result, anyhow, bail, ensure};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Also show each person's own result
    #[arg(long, value_enum)]
    by: Option<By>,
    /// Print Markdown, as for a CI job's summary
    #[arg(long, alias = "md")]
    markdown: bool,
    #[command(flatten)]
    scope: scope::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    User,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give half of the new sessions these settings. With none, hold te out of half of them
    Start {
        /// Such as effort=low
        #[arg(value_name = "KEY=VALUE")]
        settings: Vec<String>,
    },
    /// End the trial, and keep its result
    Stop,
    /// Run each task of a list in both arms, in throw-away copies of this repository
    Run(run::Args),
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    match &args.action {
        None => show(args, context),
        Some(Action::Start { settings }) => start(settings, context),
        Some(Action::Stop) => stop(context),
        Some(Action::Run(args)) => run::run(args, context),
    }
}

pub fn count(entry: &Entry, totals: &mut ArmTotals) {
    let spender = Spender {
        user: entry.user,
        top: entry.top,
        is_subagent: entry.is_subagent,
    };
    if let Some(mark) = entry.trial {
        totals.add(mark, spender, entry.slot, entry.price);
    }
}

fn totals(scope: &Scope) -> Result<ArmTotals> {
    let mut totals = ArmTotals::default();
    scope.each_entry(|entry| {
        if scope.covers(entry.slot.time_ms) {
            count(entry, &mut totals);
        }
    })?;
    Ok(totals)
}

/// Whatever `--repo` says.
fn all_spending(context: &mut Context) -> Result<Scope> {
    let named = context.named_repository.take();
    let scope = Scope::new(&scope::Args::everywhere(), context);
    context.named_repository = named;
    scope
}

fn show(args: &Args, context: &mut Context) -> Result<()> {
    ensure!(!(args.markdown && context.json), say!("one-format"));
    let scope = Scope::for_report(&args.scope, context)?;
    let mut results = Results::of(&totals(&scope)?, &scope, &context.env);
    results.is_by_user = args.by.is_some();
    results.unread.extend(scope.unread);
    if context.json {
        return context.out.json(&results.to_json());
    }
    document::print(&results.in_brief(), args.markdown, context.out);
    Ok(())
}

fn start(words: &[String], context: &mut Context) -> Result<()> {
    let repository = context.named_repository.as_ref();
    let repository = repository.map(|_| context.repository()).transpose()?;
    let settings = context.settings(repository.as_ref());
    let env = &context.env;
    let trial = Trial {
        id: new_id(env),
        started_ms: env.now_ms,
        changes: changes(words, &settings)?,
        repository: repository.as_ref().map(|one| one.key.clone()),
    };
    env.store.running_trials().try_update(|running| {
        if let Some(other) = &running.trial {
            let name = other.changes.name();
            let since = when(other.started_ms);
            bail!(say!("trial-already", name = name, since = since));
        }
        running.trial = Some(trial.clone());
        Ok(())
    })?;
    if env.dsh.installation() != Installation::Loads {
        context.out.warn([say!("trial-not-installed")]);
    }
    for (key, value) in &trial.changes.0 {
        warn_of_unknown_model(key, value, context);
    }
    let place = match repository {
        Some(one) => say!("in-repository", name = one.label),
        None => say!("in-all-repositories"),
    };
    let started = if trial.changes.0.is_empty() {
        say!("trial-started-holding-out", place = place)
    } else {
        say!("trial-started", place = place, name = trial.changes.name())
    };
    let past = Scope::new(&scope::Args::everywhere(), context)?;
    let forecast = forecast::of(&past, trial.changes.compact_at(&settings));
    if context.json {
        return context
            .out
            .json(&serde_json::json!({ "done": started, "forecast": forecast }));
    }
    context.out.line(started);
    context
        .out
        .line(forecast::words(&forecast, trial.changes.is_of_compaction()));
    Ok(())
}

fn stop(context: &mut Context) -> Result<()> {
    let running = context.env.store.running_trials();
    let trial = running.load_or_default()?.trial;
    let trial = trial.with_context(|| say!("trial-none-running"))?;
    let scope = all_spending(context)?;
    let stopped = say!("trial-stopped", name = trial.changes.name());
    let document = context.env.store.kept_trial(&trial.id);
    let kept = Kept::Stopped {
        units: totals(&scope)?.units(&trial.id),
        stopped_ms: context.env.now_ms,
        trial,
    };
    document.save(&kept)?;
    running.update(|running| running.trial = None)?;
    if !context.json {
        context.out.line(stopped);
    }
    Results::of_one(kept, scope.currency).print(context)
}

/// It also seeds the draws.
fn new_id(env: &Environment) -> String {
    let now = format!("{} {}", env.now_ms, std::process::id());
    format!("{:012x}", digest([now]))
}

fn changes(words: &[String], control: &Settings) -> Result<Changes> {
    Changes::parse(words, control).map_err(|refusal| {
        anyhow!(match refusal {
            Refusal::NotAnAssignment(word) => say!("trial-no-value", word = format!("{word:?}")),
            Refusal::Setting(problem) => wording::settings::problem(&problem),
            Refusal::Twice(key) => say!("trial-key-twice", key = key),
            Refusal::NotForTrials(key) => say!("trial-key-barred", key = key),
            Refusal::Distiller(key) => say!("trial-distiller", key = key),
            Refusal::InForce { key, value } => say!("trial-in-force", key = key, value = value),
        })
    })
}
