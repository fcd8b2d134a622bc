//! `te install` and `te uninstall`

use crate::cli::compactions;
use crate::cli::context::Context;
use crate::cli::next_session::NextSession;
use crate::cli::output::Consent;
use crate::cli::overview::next_thing;
use crate::cli::save::Situation;
use crate::config::{CompactAt, Settings};
use crate::dsh::plugin::{Edit, Installation, PACKAGE};
use crate::os;
use crate::report::Scope;
use crate::report::savings::{self, Compactions, Savings};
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
    let noted = savings::note_installed(&context.env);
    context
        .out
        .warn(noted.err().map(|error| format!("{error:#}")));
    let situation = Situation::of(context)?;
    let scope = &situation.scope;
    context.done(&if edit.before == edit.after {
        say!("install-done-already", path = path.display())
    } else {
        say!("install-done", path = path.display())
    })?;
    if !context.json {
        let repository = context.repository()?;
        let history = Compactions::of(scope, &context.env, None);
        let next = NextSession::of(&repository, &history.left_alone, context)?;
        context.out.heading(say!(
            "install-read",
            all = scope.index.trees().len(),
            repository = repository.label,
            here = next.sessions,
        ));
        next.print(context.out);
        let settings = context.settings(Some(&repository));
        context.out.line("");
        let savings = Savings::of(scope, &context.env).filter(|it| it.compactions > 0);
        let lines = about_the_bill(scope, &history, savings, &settings);
        lines.iter().for_each(|line| context.out.line(line));
        let next = next_thing(&situation, context);
        context.out.line(say!("install-next", next = next));
        crate::cli::yuan::suggest(context);
    }
    Ok(())
}

fn about_the_bill(
    scope: &Scope,
    history: &Compactions,
    savings: Option<Savings>,
    settings: &Settings,
) -> Vec<String> {
    let totals = scope.totals();
    let so_far = if totals.requests == 0 {
        say!("bill-none-yet")
    } else {
        say!("bill-so-far", bill = scope.bill_of(&totals))
    };
    let effect = match savings {
        Some(savings) => compactions::saved(&savings, scope),
        None if history.possible_sessions > 0 => compactions::what_if(
            history.possible_sessions,
            history.possible,
            history.spent,
            history.is_at_makers_prices,
            scope.currency,
        ),
        None if settings.compact_at != CompactAt::Auto => {
            say!("bill-setting", setting = compactions::setting(settings))
        }
        None if history.left_alone.is_empty() => compactions::none_due(history.largest_context),
        None => say!("compactions-none-possible"),
    };
    vec![so_far, effect]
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
    let has_budget = |key: Option<&str>| context.env.stored_settings(key).settings.has_budget();
    let repositories = store.repository_keys();
    let had_budget = has_budget(None) || repositories.iter().any(|key| has_budget(Some(key)));
    let done = match had_budget && dsh.installation() == Installation::Absent {
        true => say!("save-and", first = done, second = say!("uninstall-budgets")),
        false => done,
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
