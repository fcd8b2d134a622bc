//! `te install` and `te uninstall`

use crate::cli::compactions::{self, Compactions};
use crate::cli::context::Context;
use crate::cli::money::scope::{self, Scope};
use crate::cli::next_session::NextSession;
use crate::cli::output::Consent;
use crate::config::{CompactAt, Settings};
use crate::dsh::plugin::{Edit, PACKAGE};
use crate::environment::Environment;
use crate::os;
use crate::say;
use anyhow::{Context as _, Result, ensure};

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

pub fn install(args: &Install, context: &mut Context) -> Result<()> {
    let binary = os::this_binary().with_context(|| say!("install-no-own-path"))?;
    let edit = context.env.dsh.install(&binary, args.dry_run)?;
    let path = context.env.dsh.patch_file();
    if args.dry_run {
        return preview(&edit, context);
    }
    let scope = Scope::new(&scope::Args::everywhere(), context)?;
    context.done(&if edit.before == edit.after {
        say!("install-done-already", path = path.display())
    } else {
        say!("install-done", path = path.display())
    })?;
    if !context.json {
        let repository = context.repository()?;
        let next = NextSession::of(&repository, context)?;
        context.out.heading(say!(
            "install-read",
            all = scope.index.trees().len(),
            repository = repository.label,
            here = next.sessions,
        ));
        next.print(context.out);
        let settings = context.settings(Some(&repository));
        context.out.line("");
        context
            .out
            .line(about_the_bill(&scope, &context.env, &settings));
        crate::cli::yuan::suggest(context);
    }
    Ok(())
}

fn about_the_bill(scope: &Scope, env: &Environment, settings: &Settings) -> String {
    let totals = scope.totals();
    let history = Compactions::of(scope, env, None);
    let so_far = if totals.requests == 0 {
        say!("bill-none-yet")
    } else {
        say!("bill-so-far", bill = scope.bill_of(&totals))
    };
    let effect = match history.what_if(scope).or_else(|| history.estimate(scope)) {
        Some(estimate) => estimate,
        None if settings.compact_at == CompactAt::Auto => say!("bill-no-long-session"),
        None => {
            return say!(
                "bill-setting",
                so_far = so_far,
                setting = compactions::setting(settings)
            );
        }
    };
    say!("bill-with-effect", so_far = so_far, effect = effect)
}

/// Lets an upgrade take effect. A failure leaves the earlier version running, which `te doctor` reports.
pub fn refresh(env: &Environment) {
    // There is no such path while an upgrade replaces this very binary.
    if let Ok(binary) = os::this_binary()
        && let Err(error) = env.dsh.refresh(&binary)
    {
        env.log_error("upgrade", &error);
    }
}

pub fn uninstall(args: &Uninstall, context: &mut Context) -> Result<()> {
    ensure!(
        context.named_repository.is_none(),
        say!("uninstall-one-repository")
    );
    let dsh = &context.env.dsh;
    let store = &context.env.store;
    let root = store.root.display().to_string();
    let planned = dsh.uninstall(true)?;
    let packaged = dsh.packages().into_iter();
    context.out.warn(packaged.map(|(profile, _)| {
        say!(
            "uninstall-also-package",
            profile = profile,
            package = PACKAGE
        )
    }));
    if args.dry_run {
        let files = store.files().len();
        preview(&planned, context)?;
        if args.purge && !context.json {
            context
                .out
                .line(say!("uninstall-would-purge", files = files, root = root));
        }
        return Ok(());
    }
    if args.purge {
        args.consent.ask(&say!("uninstall-ask", root = root))?;
    }
    let is_copy = os::this_binary().is_ok_and(|binary| dsh.is_binary_copy(&binary));
    let edit = dsh.uninstall(false)?;
    let done = if edit.before == edit.after {
        say!("uninstall-nothing")
    } else {
        say!("uninstall-done")
    };
    if !args.purge {
        // The copy has just deleted itself, so there may be no te left to run.
        return context.done(&if is_copy {
            say!("uninstall-kept-folder", done = done, root = root)
        } else {
            say!("uninstall-kept", done = done, root = root)
        });
    }
    // A fold that is still running would write its files again.
    let _lock = context.lock_fold()?;
    store.purge()?;
    context.done(&say!("uninstall-purged", done = done, root = root))
}

fn preview(Edit { before, after }: &Edit, context: &mut Context) -> Result<()> {
    let path = context.env.dsh.patch_file();
    let out = &mut *context.out;
    if context.json {
        return out.json(&serde_json::json!({ "path": path, "changes": before != after }));
    }
    let path = path.display();
    out.heading(match (before, after) {
        _ if before == after => say!("install-would-leave", path = path),
        (None, _) => say!("install-would-create", path = path),
        (_, None) => say!("install-would-delete", path = path),
        _ => say!("install-would-edit", path = path),
    });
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
