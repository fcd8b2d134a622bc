//! The commands that people type, in a terminal or after `/te` in DSH.

mod compactions;
mod context;
mod help;
mod learning;
mod money;
mod next_session;
mod output;
mod overview;
mod panel;
mod save;
mod setup;
mod slash;
mod status;
mod this_session;
mod trial;
mod yuan;

use crate::environment::{Environment, speak_as_set};
use crate::messages;
use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use context::Context;
use learning::{facts, fold, replay, reset, tools};
use money::{export, prices, report, repos, usage, why};
use output::Output;
use setup::{config, doctor, install};
use std::path::PathBuf;
use std::process::ExitCode;

/// Makes DeepSeek Harness (DSH) cheaper to run, and shows where the money went.
#[derive(Parser)]
#[command(
    name = "te",
    version,
    after_help = "Examples:\n  te install\n  te why\n  te save\n  te config set budget_day=5"
)]
pub struct Cli {
    /// Act as if started in this folder
    #[arg(long, global = true, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
    /// A repository, by its name in `te repos` or by a path
    #[arg(long, global = true, value_name = "NAME")]
    repo: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Add te to DSH, for every profile, and learn from the sessions that you already have
    #[command(after_help = "Examples:\n  te install --dry-run\n  te install")]
    Install(install::Install),
    /// Take te out of DSH
    #[command(after_help = "Examples:\n  te uninstall --dry-run\n  te uninstall --purge --yes")]
    Uninstall(install::Uninstall),
    /// What te has learned in this repository, and what it did lately
    #[command(after_help = "Examples:\n  te status\n  te status --json")]
    Status,
    /// Tokens and money, in all repositories
    #[command(
        after_help = "Examples:\n  te usage --since 7d\n  te usage --by session --repo .\n  te usage --by month --currency cny --csv"
    )]
    Usage(usage::Args),
    /// What the bill is made of, and what to do about it
    #[command(after_help = "Examples:\n  te why\n  te why last\n  te why --since today")]
    Why(why::Args),
    /// Pay less: see what each step would save on your own sessions, and take those that you want
    #[command(
        after_help = "Examples:\n  te save\n  te save 1 2\n  te save all --yes\n  te save undo"
    )]
    Save(save::Args),
    /// Write the same figures as one HTML page with charts
    #[command(after_help = "Examples:\n  te report\n  te report --since 30d --out bill.html")]
    Report(report::Args),
    /// Print your spending as JSON Lines, for a team's reports. It holds no path, prompt or command
    #[command(after_help = "Examples:\n  te export --user ada\n  te export --user ci --since 7d")]
    Export(export::Args),
    /// The price in force for each model that you use, and where it comes from
    #[command(
        after_help = "Examples:\n  te prices\n  te prices set my-gateway/deepseek-flash --input 0.2 --cached 0.02 --output 0.8\n  te prices set my-gateway/big --like openai/gpt-5\n  te prices unset my-gateway/big"
    )]
    Prices(prices::Args),
    /// Measure on your own work what a setting, or te itself, does to cost and quality
    #[command(after_help = "Examples:\n  te trial start effort=low\n  te trial\n  te trial stop")]
    Trial(trial::Args),
    /// The facts that the next session gets, and all that are being tracked
    #[command(
        alias = "microskills",
        after_help = "Examples:\n  te facts\n  te facts add \"Run the tests with make check.\"\n  te facts distill --dry-run"
    )]
    Facts(facts::Args),
    /// Which tools are hidden, and why
    #[command(
        alias = "toolprune",
        after_help = "Examples:\n  te tools\n  te tools hide workflow\n  te tools restore workflow"
    )]
    Tools(tools::Args),
    /// Show or change settings
    #[command(
        after_help = "Examples:\n  te config show\n  te config set loopguard_aggr=conservative\n  te config set --global budget_turn=0.50\n  te config unset --global budget_turn"
    )]
    Config(config::Args),
    /// Show what te would have done in past sessions. It writes nothing
    #[command(after_help = "Examples:\n  te replay\n  te replay --preset aggressive --json")]
    Replay(replay::Args),
    /// After /te: have this session's turns wait for off-peak prices
    Wait(this_session::Wait),
    /// The repositories that te knows
    #[command(after_help = "Examples:\n  te repos")]
    Repos,
    /// Forget what was learned in this repository. Spending, settings and your own decisions stay
    #[command(after_help = "Examples:\n  te reset --yes")]
    Reset(output::Consent),
    /// Check the installation, and say how to mend what is wrong
    #[command(after_help = "Examples:\n  te doctor")]
    Doctor,
    /// Read what is new in DSH's logs. Hooks and reports do this by themselves
    #[command(after_help = "Examples:\n  te fold")]
    Fold(fold::Args),
    /// Print a completion script for your shell
    #[command(after_help = "Examples:\n  te completions bash")]
    Completions {
        /// One of
        shell: clap_complete::Shell,
    },
    /// Answer one event from DSH: a JSON object in, a JSON object out
    #[command(hide = true)]
    Hook,
    /// Answer `/te` in DSH
    #[command(hide = true)]
    Slash(slash::Args),
    /// Answer the panel in DSH's window
    #[command(hide = true)]
    Panel(panel::Args),
}

pub fn main() -> ExitCode {
    if let Ok(env) = Environment::of_process() {
        speak_as_set(&env.settings(None).settings);
    }
    let cli = match help::parse(&std::env::args_os().collect::<Vec<_>>()) {
        Ok(cli) => cli,
        Err(help) => return help.print(),
    };
    let mut out = Output::default();
    let result = run(cli, None, &mut out);
    out.finish(result)
}

/// `session` is set when the command was typed in that DSH session.
fn run(cli: Cli, session: Option<&str>, out: &mut Output) -> Result<()> {
    let command = match cli.command {
        Some(Command::Slash(args)) if session.is_none() => return slash::run(&args, cli.cwd, out),
        Some(Command::Panel(args)) if session.is_none() => return panel::run(&args, cli.cwd, out),
        Some(Command::Hook | Command::Slash(_) | Command::Panel(_)) => {
            bail!(crate::say!("command-for-dsh"))
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "te", &mut script);
            out.raw(&String::from_utf8_lossy(&script));
            return Ok(());
        }
        other => other,
    };
    if cli.json {
        messages::choose(messages::Language::English);
    }
    let context = &mut Context::new(cli.cwd, cli.repo, cli.json, session, out)?;
    match command {
        Some(Command::Install(args)) => install::install(&args, context),
        Some(Command::Uninstall(args)) => install::uninstall(&args, context),
        Some(Command::Usage(args)) => usage::run(&args, context),
        Some(Command::Why(args)) => why::run(&args, context),
        Some(Command::Save(args)) => save::run(&args, context),
        Some(Command::Report(args)) => report::run(&args, context),
        Some(Command::Export(args)) => export::run(&args, context),
        Some(Command::Trial(args)) => trial::run(&args, context),
        Some(Command::Prices(args)) => prices::run(&args, context),
        Some(Command::Facts(args)) => facts::run(&args, context),
        Some(Command::Tools(args)) => tools::run(&args, context),
        Some(Command::Config(args)) => config::run(&args, context),
        Some(Command::Replay(args)) => replay::run(&args, context),
        Some(Command::Wait(args)) => this_session::wait(&args, context),
        Some(Command::Repos) => repos::run(context),
        Some(Command::Reset(consent)) => reset::run(&consent, context),
        Some(Command::Doctor) => doctor::run(context),
        Some(Command::Fold(args)) => fold::run(&args, context),
        None if session.is_some() => this_session::show(context),
        None if !context.json && context.named_repository.is_none() => overview::run(context),
        _ => status::run(context),
    }
}
