//! `te replay`

use crate::cli::compactions::{left_alone, none_due, what_if};
use crate::cli::context::Context;
use crate::cli::output::{short_id, when};
use crate::config::{CompactAt, Currency, Preset, Value};
use crate::dsh::Gap;
use crate::fold::replay::{Nudge, Replayed, replay};
use crate::money::usage::{Cost, short_count};
use crate::report::savings::is_more_than_billed;
use crate::session::{Gate, Mechanism};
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
    let settings = context.settings(only.as_ref());
    let currency = settings.currency;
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
    let all = with_subagents(sessions.iter().chain(&replay.orphans));
    about_compacting(&all, currency)
        .iter()
        .for_each(|line| out.line(line));
    if !Gate::of(&settings).applies(Mechanism::Compaction) {
        out.line(say!("replay-not-applied"));
    } else if settings.compact_at == CompactAt::Off {
        out.line(say!("bill-setting", setting = say!("context-off")));
    }
    out.line(say!("replay-caveat"));
    let mut earlier: BTreeMap<&str, &Replayed> = BTreeMap::new();
    for session in sessions {
        let mut news = news(session, earlier.insert(&session.repository, session));
        news.extend(compaction(&with_subagents([session]), currency));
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

fn with_subagents<'a>(sessions: impl IntoIterator<Item = &'a Replayed>) -> Vec<&'a Replayed> {
    let mut all = Vec::from_iter(sessions);
    let mut next = 0;
    while let Some(session) = all.get(next).copied() {
        all.extend(&session.subagents);
        next += 1;
    }
    all
}

/// A fixed size needs no price and has no floor, so what holds `auto` back is said only of the other sessions.
fn about_compacting(all: &[&Replayed], currency: Currency) -> Vec<String> {
    let mut sizes: BTreeMap<u32, (usize, usize)> = BTreeMap::new();
    let mut others = Vec::new();
    for session in all {
        let Some(size) = session.fixed_compact_at else {
            others.push(session);
            continue;
        };
        let (compacted, of) = sizes.entry(size).or_default();
        *compacted += usize::from(!session.compaction_requests.is_empty());
        *of += 1;
    }
    let fixed = |(size, (count, of)): (u32, (usize, usize))| {
        let size = short_count(size.into()).replace(".0", "");
        say!("replay-fixed", size = size, count = count, of = of)
    };
    let mut lines = Vec::from_iter(sizes.into_iter().map(fixed));
    let compacted = all.iter().filter(|one| one.was_compacted).count();
    lines.extend((compacted > 0).then(|| say!("replay-compacted", count = compacted)));
    lines.extend(compaction(all, currency));
    let obstacles = BTreeMap::from_iter(others.iter().flat_map(|one| one.not_compacted.clone()));
    if lines.is_empty() {
        let largest = all.iter().map(|one| one.largest_context).max();
        lines.push(match obstacles.is_empty() {
            true => none_due(largest.unwrap_or(0)),
            false => say!("compactions-none-possible"),
        });
    }
    lines.extend(left_alone(&obstacles));
    lines
}

/// What `compact_at=auto` would have come to in these sessions.
fn compaction(all: &[&Replayed], currency: Currency) -> Option<String> {
    let compacted = all
        .iter()
        .filter(|session| session.estimated_compactions > 0)
        .count();
    let saving: Cost = all.iter().map(|session| session.estimated_saving).sum();
    let spent: Cost = all.iter().map(|session| session.spent).sum();
    let worth: Cost = all.iter().map(|session| session.worth).sum();
    let is_worth = is_more_than_billed(worth, spent);
    (compacted > 0).then(|| what_if(compacted, saving, worth, is_worth, currency))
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
