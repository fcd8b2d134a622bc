//! `te fold`

use super::context::Context;
use crate::fold;
use crate::usage::counted;
use anyhow::{Result, ensure};
use indicatif::ProgressBar;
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
    let logs: Vec<PathBuf> = args.logs.iter().map(|log| context.cwd.join(log)).collect();
    if args.background {
        return in_background(&logs, context).inspect_err(|error| context.env.log_error("fold", error));
    }
    for log in &logs {
        ensure!(log.is_file(), "there is no log at {}", log.display());
    }
    let folded = context.try_fold(&context.lock_fold()?, &logs)?;
    let problems = folded.index.logs.values().filter(|entry| entry.problem.is_some()).count();
    context.out.warn((problems > 0).then(|| format!("{} had a problem; see `te doctor`", counted(problems, "log"))));
    context.done(&format!(
        "Read what was new in {} of {}.",
        folded.logs_read,
        counted(folded.index.logs.len(), "log")
    ))?;
    folded.failures.into_iter().next().map_or(Ok(()), Err)
}

fn in_background(logs: &[PathBuf], context: &Context) -> Result<()> {
    let env = &context.env;
    let Some(lock) = fold::queue(env)? else { return Ok(()) };
    env.dsh.refresh_shim(&super::install::this_binary()?)?;
    fold::catch_up(env, &lock, logs, &ProgressBar::hidden())?.failures.into_iter().next().map_or(Ok(()), Err)
}
