//! `te report`

mod answer;
mod charts;
mod page;

use super::scope;
use crate::cli::context::Context;
use crate::report::Scope;
use crate::say;
use crate::store::file::{self, Durability};
use anyhow::{Result, ensure};
use page::Page;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write it, or - to print it [default: te-report.html in te's state folder]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    scope: scope::Args,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let path = match &args.out {
        Some(out) if out == Path::new("-") => None,
        Some(out) => {
            let path = context.cwd.join(out);
            let folder = path.parent().unwrap_or(&path);
            ensure!(
                folder.is_dir(),
                say!("no-such-folder", path = folder.display())
            );
            Some(path)
        }
        None => Some(context.env.store.report()),
    };
    match &path {
        Some(path) => ensure!(is_free(path), say!("not-a-report", path = path.display())),
        None => ensure!(!context.json, say!("one-format")),
    }
    let scope = Scope::for_report(&args.scope, context)?;
    let page = Page::of(&scope, &context.env)?;
    let Some(path) = path else {
        context.out.raw(&page.html());
        return Ok(());
    };
    file::write(&path, page.html().as_bytes(), Durability::Synced)?;
    if context.json {
        let mut figures = page.analysis.to_json(&scope);
        figures["path"] = path.to_string_lossy().into();
        return context.out.json(&figures);
    }
    context.out.warn(scope.unread.clone());
    context.done(&say!("report-written", path = path.display()))
}

fn is_free(path: &Path) -> bool {
    match file::read(path) {
        Ok(Some(old)) => old.is_empty() || old.starts_with(page::START.as_bytes()),
        Ok(None) => true,
        Err(_) => false,
    }
}
