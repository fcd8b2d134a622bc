//! `te fold`

use crate::cli::context::Context;
use crate::dsh::log;
use crate::fold;
use crate::say;
use crate::wording::gaps;
use anyhow::{Result, bail};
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
        if let Err(gap) = log::header(&mut File::open(path)?) {
            bail!(
                "{}: {}",
                say!("cannot-read", path = path.display()),
                gaps::gap(gap, 1)
            );
        }
    }
    let folded = context.try_fold(&context.lock_fold()?, &logs)?;
    context.out.warn(gaps::notes(&folded.index));
    context.done(&say!(
        "fold-done",
        read = folded.logs_read,
        logs = folded.index.logs.len()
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
    crate::cli::setup::install::refresh(env);
    fold::catch_up(env, &lock, logs, &ProgressBar::hidden())?
        .failures
        .into_iter()
        .next()
        .map_or(Ok(()), Err)
}
