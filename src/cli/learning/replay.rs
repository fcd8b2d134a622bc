//! `te replay`

use crate::cli::context::Context;
use crate::cli::output::{short_id, when};
use crate::config::{Preset, Value};
use crate::fold::replay::{Replayed, replay};
use crate::usage::counted;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Session logs [default: all that DSH has]
    logs: Vec<PathBuf>,
    /// Try a loop guard preset: conservative, default or aggressive
    #[arg(long, value_parser = |text: &str| Preset::parse(text).ok_or(Preset::EXPECTS))]
    preset: Option<Preset>,
    /// After /te, cover every repository and not just this one
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let mut logs = context.log_paths(&args.logs)?;
    if logs.is_empty() {
        logs.extend(
            context
                .env
                .dsh
                .logs()
                .logs
                .into_iter()
                .map(|(path, _)| path),
        );
    }
    let only = context.only_repository(args.all)?;
    context.settings(only.as_ref());
    let (sessions, problems) = replay(&context.env, &logs, only.as_ref(), args.preset);
    let out = &mut *context.out;
    out.failed = !args.logs.is_empty() && !problems.is_empty();
    if context.session.is_none() {
        out.warn(problems.iter().map(|problem| format!("{problem:#}")));
    }
    if context.json {
        for session in &sessions {
            out.raw(&(serde_json::to_string(session)? + "\n"));
        }
        return Ok(());
    }
    let count = |has: fn(&Replayed) -> bool| sessions.iter().filter(|session| has(session)).count();
    out.heading(format!(
        "Of {}, {} would have had facts, {} hints, {} fewer tools and {} a nudge.",
        counted(sessions.len(), "session"),
        count(|session| !session.facts.is_empty()),
        count(|session| !session.hints.is_empty()),
        count(|session| !session.hidden_tools.is_empty()),
        count(|session| !session.nudges.is_empty()),
    ));
    out.line("This shows what would have been said, not what a model would have done about it.");
    for (at, session) in sessions.iter().enumerate() {
        let earlier = sessions[..at]
            .iter()
            .rfind(|earlier| earlier.repository == session.repository);
        let news = news(session, earlier);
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

/// Facts and hidden tools are listed only where they change.
fn news(session: &Replayed, earlier: Option<&Replayed>) -> Vec<String> {
    let is_new = |fact: &&String| earlier.is_none_or(|earlier| !earlier.facts.contains(fact));
    let mut lines: Vec<String> = session
        .facts
        .iter()
        .filter(is_new)
        .map(|fact| format!("new fact: {fact}"))
        .collect();
    if !session.hidden_tools.is_empty()
        && earlier.is_none_or(|earlier| earlier.hidden_tools != session.hidden_tools)
    {
        lines.push(format!("hidden: {}", session.hidden_tools.join(", ")));
    }
    lines.extend(
        session
            .hints
            .iter()
            .map(|hint| format!("hint at call {}: {}", hint.call, hint.text)),
    );
    for (kind, list) in [("nudge", &session.nudges), ("notice", &session.notices)] {
        lines.extend(list.iter().map(|nudge| {
            format!(
                "{kind} at call {} of {}: {}",
                nudge.call, session.calls, nudge.reason
            )
        }));
    }
    lines
}
