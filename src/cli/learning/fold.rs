//! `te fold`

use crate::cli::context::Context;
use crate::dsh::log;
use crate::fold;
use crate::usage::counted;
use anyhow::{Context as _, Result, bail};
use indicatif::ProgressBar;
use std::fs::File;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Logs outside DSH's home to read as well
    logs: Vec<PathBuf>,
    /// As a hook starts it: wait in line, or leave the work to the fold that is waiting
    #[arg(long, hide = true)]
    background: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    if args.background {
        return in_background(&args.logs, context)
            .inspect_err(|error| context.env.log_error("fold", error));
    }
    let logs = context.log_paths(&args.logs)?;
    // The fold follows each of these from now on, so a file that is no log must not get in.
    for path in logs
        .iter()
        .filter(|path| !path.starts_with(context.env.dsh.sessions()))
    {
        log::header(&mut File::open(path)?)
            .with_context(|| format!("cannot read {}", path.display()))?;
    }
    let folded = context.try_fold(&context.lock_fold()?, &logs)?;
    let problems = folded
        .index
        .logs
        .values()
        .filter(|entry| entry.problem.is_some())
        .count();
    context.out.warn((problems > 0).then(|| {
        format!(
            "{} had a problem; see `te doctor`",
            counted(problems, "log")
        )
    }));
    context.done(&format!(
        "Read what was new in {} of {}.",
        folded.logs_read,
        counted(folded.index.logs.len(), "log")
    ))?;
    folded
        .failures
        .first()
        .map_or(Ok(()), |failure| bail!(context.explain(failure)))
}

fn in_background(logs: &[PathBuf], context: &Context) -> Result<()> {
    let env = &context.env;
    let Some(lock) = fold::queue(env)? else {
        return Ok(());
    };
    let refreshed =
        crate::cli::setup::install::this_binary().and_then(|bin| env.dsh.refresh_shim(&bin));
    refreshed.unwrap_or_else(|error| env.log_error("fold/shim", &error));
    fold::catch_up(env, &lock, logs, &ProgressBar::hidden())?
        .failures
        .into_iter()
        .next()
        .map_or(Ok(()), Err)
}
