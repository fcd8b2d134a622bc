//! `te fold`

use crate::cli::context::Context;
use crate::dsh::{Gap, log};
use crate::fold;
use crate::say;
use crate::session::Header;
use crate::wording::gaps;
use anyhow::{Result, bail};
use indicatif::ProgressBar;
use std::fs::File;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Logs outside DSH's home to report on as well. They teach nothing, and count toward no budget
    logs: Vec<PathBuf>,
    /// As a hook starts it: wait in line, or leave the work to the fold that is waiting
    #[arg(long, hide = true)]
    background: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    if args.background {
        return in_background(context).inspect_err(|error| context.env.log_error("fold", error));
    }
    let logs = context.log_paths(&args.logs)?;
    let headers = foreign_headers(&logs, context)?;
    let lock = context.lock_fold()?;
    if !headers.is_empty() {
        // One's own sessions and repositories must be known first.
        let index = context.try_fold(&lock, &[])?.index;
        for header in &headers {
            fold::mark_foreign(&context.env, &index, header)?;
        }
    }
    let folded = context.try_fold(&lock, &logs)?;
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

/// Of the logs outside DSH's home. The fold follows these from now on, so a file that is no log must not get in.
fn foreign_headers(logs: &[PathBuf], context: &Context) -> Result<Vec<Header>> {
    let home = context.env.dsh.sessions();
    let home = dunce::canonicalize(&home).unwrap_or(home);
    let mut headers = Vec::new();
    for path in logs {
        if dunce::canonicalize(path)?.starts_with(&home) {
            continue;
        }
        let header = log::header(&mut File::open(path)?);
        match header.and_then(|header| header.ok_or(Gap::NoHeader)) {
            Ok(header) => headers.push(header),
            Err(gap) => bail!(
                "{}: {}",
                say!("cannot-read", path = path.display()),
                gaps::gap(gap, 1)
            ),
        }
    }
    Ok(headers)
}

fn in_background(context: &Context) -> Result<()> {
    let env = &context.env;
    let Some(lock) = fold::queue(env)? else {
        return Ok(());
    };
    env.refresh_installation();
    fold::catch_up(env, &lock, &[], &ProgressBar::hidden())?
        .failures
        .into_iter()
        .next()
        .map_or(Ok(()), Err)
}
