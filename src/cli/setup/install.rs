//! `te install` and `te uninstall`

use crate::cli::context::Context;
use crate::cli::output::Consent;
use crate::cli::status::Prospect;
use crate::dsh::plugin::{Edit, PACKAGE};
use crate::usage::counted;
use anyhow::{Context as _, Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Install {
    /// Show the change to DSH's patch file, and make none
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct Uninstall {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Also delete all that te has stored: what it learned, your settings, and the record of spending
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    consent: Consent,
}

pub fn this_binary() -> Result<PathBuf> {
    std::env::current_exe().context("cannot find te's own path")
}

pub fn install(args: &Install, context: &mut Context) -> Result<()> {
    let edit = context.env.dsh.install(&this_binary()?, args.dry_run)?;
    let path = context.env.dsh.patch_file();
    if args.dry_run {
        return preview(&edit, context);
    }
    let index = context.fold();
    let done = if edit.before == edit.after {
        "te was installed already"
    } else {
        "Installed te"
    };
    context.done(&format!(
        "{done} in {}. Restart DSH if it is running.",
        path.display()
    ))?;
    if !context.json {
        let repository = context.repository()?;
        let prospect = Prospect::of(&repository, context)?;
        let (all, here) = (
            counted(index.trees().len(), "past session"),
            prospect.sessions,
        );
        context.out.heading(format!(
            "Read {all}. In {}, with {here} to learn from, the next session gets:",
            repository.label
        ));
        prospect.print(context.out);
    }
    Ok(())
}

pub fn uninstall(args: &Uninstall, context: &mut Context) -> Result<()> {
    ensure!(
        context.named_repository.is_none(),
        "uninstall acts on all repositories, so nothing was changed. For one, use `te reset` or `te config set enabled=off`"
    );
    let (dsh, store) = (&context.env.dsh, &context.env.store);
    let root = store.root.display().to_string();
    let planned = dsh.uninstall(true)?;
    let packaged = dsh.packages().into_iter();
    context.out.warn(packaged.map(|(profile, _)| {
        format!(
            "te is also a package: remove it with `dsh plugin --profile {profile} remove {PACKAGE}`"
        )
    }));
    if args.dry_run {
        let files = counted(store.files().len(), "file");
        preview(&planned, context)?;
        if args.purge && !context.json {
            context.out.line(format!("Would delete {files} in {root}."));
        }
        return Ok(());
    }
    if args.purge {
        args.consent.ask(&format!(
            "Delete te's facts, settings and record of spending in {root}?"
        ))?;
    }
    let edit = dsh.uninstall(false)?;
    let done = if edit.before == edit.after {
        "te was not installed."
    } else {
        "Took te out of DSH."
    };
    if !args.purge {
        return context.done(&format!(
            "{done} What it stored stays in {root}; `te uninstall --purge` deletes that."
        ));
    }
    // A fold that is still running would write its files again.
    let _lock = context.lock_fold()?;
    store.purge()?;
    context.done(&format!("{done} Deleted its files in {root}."))
}

fn preview(Edit { before, after }: &Edit, context: &mut Context) -> Result<()> {
    let (path, out) = (context.env.dsh.patch_file(), &mut *context.out);
    if context.json {
        return out.json(&serde_json::json!({ "path": path, "changes": before != after }));
    }
    let verb = match (before, after) {
        _ if before == after => "leave unchanged",
        (None, _) => "create",
        (_, None) => "delete",
        _ => "edit",
    };
    out.heading(format!("Would {verb} {}", path.display()));
    // Only the lines that change are shown: the user's own rows may hold keys.
    let [before, after] = [before, after].map(|text| {
        text.as_deref()
            .unwrap_or_default()
            .lines()
            .collect::<Vec<_>>()
    });
    let start = before
        .iter()
        .zip(&after)
        .take_while(|(old, new)| old == new)
        .count();
    let end = before[start..]
        .iter()
        .rev()
        .zip(after[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    for (sign, lines) in [('-', &before), ('+', &after)] {
        lines[start..lines.len() - end]
            .iter()
            .for_each(|line| out.line(format!("{sign} {line}")));
    }
    Ok(())
}
