//! `te replay`

use crate::cli::compactions::what_if;
use crate::cli::context::Context;
use crate::cli::output::{short_id, when};
use crate::config::{Currency, Preset, Value};
use crate::dsh::Gap;
use crate::fold::replay::{Nudge, Replayed, replay};
use crate::usage::Cost;
use crate::wording::{effects, gaps};
use crate::{messages, say};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Session logs [default: all that DSH has]
    logs: Vec<PathBuf>,
    /// Try a loop guard preset: conservative, default or aggressive
    #[arg(long, value_parser = |text: &str| Preset::parse(text).ok_or_else(|| messages::plain(Preset::EXPECTS)))]
    preset: Option<Preset>,
    /// After /te, cover every repository and not just this one
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let mut logs = context.log_paths(&args.logs)?;
    let mut unread: BTreeMap<Gap, usize> = BTreeMap::new();
    if logs.is_empty() {
        let listing = context.env.dsh.logs();
        logs.extend(listing.logs.into_iter().map(|(path, _)| path));
        listing
            .gaps
            .into_iter()
            .for_each(|gap| *unread.entry(gap).or_default() += 1);
    }
    let only = context.only_repository(args.all)?;
    let currency = context.settings(only.as_ref()).currency;
    let replay = replay(&context.env, &logs, only.as_ref(), args.preset);
    let out = &mut *context.out;
    out.failed = !args.logs.is_empty() && replay.left_out > 0;
    for (path, gap) in &replay.gaps {
        if args.logs.is_empty() || context.session.is_some() {
            *unread.entry(*gap).or_default() += 1;
        } else {
            out.warn([format!("{}: {}", path.display(), gaps::gap(*gap, 1))]);
        }
    }
    out.warn(unread.into_iter().map(|(gap, count)| gaps::gap(gap, count)));
    let sessions = &replay.sessions;
    if context.json {
        for session in sessions {
            out.json_text(&serde_json::to_string(session)?);
        }
        return Ok(());
    }
    let count = |has: fn(&Replayed) -> bool| sessions.iter().filter(|session| has(session)).count();
    out.heading(say!(
        "replay-heading",
        sessions = sessions.len(),
        facts = count(|session| !session.facts.is_empty()),
        hints = count(|session| !session.hints.is_empty()),
        tools = count(|session| !session.hidden_tools.is_empty()),
        nudges = count(|session| !session.nudges.is_empty()),
    ));
    out.line(
        compaction(&sessions.iter().collect::<Vec<_>>(), currency)
            .unwrap_or_else(|| say!("replay-no-compaction")),
    );
    out.line(say!("replay-caveat"));
    let mut earlier: BTreeMap<&str, &Replayed> = BTreeMap::new();
    for session in sessions {
        let mut news = news(session, earlier.insert(&session.repository, session));
        news.extend(compaction(&[session], currency));
        if !news.is_empty() {
            out.heading(format!(
                "{}  {}  {}",
                when(session.started_ms),
                session.repository,
                short_id(&session.session_id)
            ));
            out.indented(&news.join("\n"));
        }
    }
    Ok(())
}

/// What `compact_at=auto` would have come to in these sessions, with their subagents.
fn compaction(sessions: &[&Replayed], currency: Currency) -> Option<String> {
    let mut all = sessions.to_vec();
    let mut next = 0;
    while let Some(session) = all.get(next).copied() {
        all.extend(&session.subagents);
        next += 1;
    }
    let compacted = all
        .iter()
        .filter(|session| session.estimated_compactions > 0)
        .count();
    let saving: Cost = all.iter().map(|session| session.estimated_saving).sum();
    let spent: Cost = all.iter().map(|session| session.spent).sum();
    let amount = saving
        .times(saving.usd.signum())
        .money(currency)
        .to_string();
    let share = format!("{:.1}%", 100.0 * saving.usd.abs() / spent.usd);
    (compacted > 0).then(|| what_if(compacted, saving.usd < 0.0, &amount, &share))
}

/// Facts and hidden tools are listed only where they change.
fn news(session: &Replayed, earlier: Option<&Replayed>) -> Vec<String> {
    let mut lines = Vec::new();
    for fact in &session.facts {
        if earlier.is_none_or(|earlier| !earlier.facts.contains(fact)) {
            lines.push(say!("replay-fact", fact = fact));
        }
    }
    let hides_others = earlier.is_none_or(|earlier| earlier.hidden_tools != session.hidden_tools);
    if !session.hidden_tools.is_empty() && hides_others {
        lines.push(say!(
            "replay-hidden",
            tools = session.hidden_tools.join(", ")
        ));
    }
    for hint in &session.hints {
        lines.push(say!("replay-hint", call = hint.call, text = hint.text));
    }
    let calls = session.calls;
    for Nudge { call, found, .. } in &session.nudges {
        lines.push(say!(
            "replay-nudge",
            call = call,
            calls = calls,
            reason = effects::reason(found)
        ));
    }
    for Nudge { call, found, .. } in &session.notices {
        lines.push(say!(
            "replay-notice",
            call = call,
            calls = calls,
            reason = effects::reason(found)
        ));
    }
    lines
}
