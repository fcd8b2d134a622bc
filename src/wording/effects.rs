//! What is said of the engine's effects: as they happen, and in lists afterwards.

use super::budgets;
use crate::config::{Resolved, Source};
use crate::environment::local_time;
use crate::loopguard::{Loop, Rule};
use crate::say;
use crate::session::{Change, Effect, Mechanism};
use crate::store::DatedChange;
use crate::usage::short_count;
use serde_json::{Value, json};

fn tokens(count: u64) -> String {
    short_count(count as f64)
}

pub fn clock(time_ms: i64) -> String {
    local_time(time_ms).format("%H:%M").to_string()
}

/// `None` for an effect that the person need not hear of.
pub fn notice(
    effect: &Effect,
    is_subagent: bool,
    is_headless: bool,
    resolved: &Resolved,
) -> Option<String> {
    let who = || {
        if is_subagent {
            say!("who-subagent")
        } else {
            say!("who-agent")
        }
    };
    Some(match effect {
        Effect::HideTools(_) => say!("tools-hidden", what = change(&effect.change()?)),
        Effect::Nudge(found) => say!("nudged", who = who(), reason = reason(found)),
        Effect::StillLooping(found) if matches!(found.rule, Rule::IdleRounds { .. }) => {
            say!("rounds-idle", reason = reason(found))
        }
        Effect::StillLooping(found) => say!("still-looping", who = who(), reason = reason(found)),
        Effect::Compact {
            tokens: size,
            kept_steps: Some(steps),
            ..
        } => {
            say!(
                "compacting",
                who = who(),
                tokens = tokens(*size),
                steps = steps
            )
        }
        Effect::Compact { tokens: size, .. } => {
            say!("compacting-all", who = who(), tokens = tokens(*size))
        }
        Effect::SuggestCompacting {
            tokens: size,
            quote,
        } => {
            let currency = resolved.settings.currency;
            let figures = say!(
                "suggest-figures",
                requests = quote.payback().ceil() as u64,
                tokens = tokens(*size),
                cost = quote.cost.money(currency),
            );
            match resolved.source_of("compact_at") {
                _ if !is_headless => say!("suggest-command", figures = figures),
                Source::Environment => say!("suggest-variable", figures = figures),
                _ => say!("suggest-setting", figures = figures),
            }
        }
        Effect::Wait {
            until_ms,
            is_new: true,
        } if is_headless => say!("waiting-headless", until = clock(*until_ms)),
        Effect::Wait {
            until_ms,
            is_new: true,
        } => say!("waiting", until = clock(*until_ms)),
        Effect::CutReasoning {
            ends_turn: false, ..
        } => say!("cut-retry", who = who()),
        Effect::CutReasoning {
            ends_turn: true, ..
        } => say!("cut-ended", who = who()),
        _ => return None,
    })
}

pub fn reason(found: &Loop) -> String {
    let tool = &found.tool;
    match found.rule {
        Rule::SameFailure {
            times,
            despite_edits: false,
        } => say!("loop-same-failure", times = times, tool = tool),
        Rule::SameFailure { times, .. } => say!("loop-despite-edits", times = times, tool = tool),
        Rule::SameResult { times } => say!("loop-same-result", times = times, tool = tool),
        Rule::NothingNew { calls, of } => say!("loop-nothing-new", calls = calls, of = of),
        Rule::Counter { calls } => say!("loop-counter", calls = calls, tool = tool),
        Rule::Backstop {
            calls,
            envelope,
            times,
        } => {
            say!(
                "loop-backstop",
                times = times,
                calls = calls,
                long = format!("{envelope:.0}")
            )
        }
        Rule::Rewrites { times } => say!("loop-rewrites", times = times),
        Rule::Polling { calls } => say!("loop-polling", calls = calls),
        Rule::IdleRounds { rounds } => say!("loop-idle-rounds", rounds = rounds),
        Rule::Judge { calls, .. } => say!("loop-judge", calls = calls),
    }
}

pub fn change(change: &Change) -> String {
    match change {
        Change::Facts(lines) => say!("count-lines", count = lines.len()),
        Change::Hint(text) | Change::Worded { text, .. } => text.clone(),
        Change::Tools { count, groups } => {
            say!("change-tools", count = count, groups = groups.join(", "))
        }
        Change::Nudge(found) | Change::Notice(found) => reason(found),
        Change::Compaction { tokens: size } => say!("change-compaction", tokens = tokens(*size)),
        Change::Wait { until_ms } => say!("change-wait", until = clock(*until_ms)),
        Change::Cut { tokens: size } => say!("change-cut", tokens = tokens(*size)),
        Change::Budget(notice) => budgets::notice(notice),
    }
}

/// What kind of change it is, and whether it was really made.
pub fn kind(done: &DatedChange, was_missed: bool) -> String {
    let kind = say!("change-kind", kind = done.change.kind());
    match (done.shadow, was_missed) {
        (true, _) => say!("change-in-shadow", kind = kind),
        (false, true) => say!("change-not-seen", kind = kind),
        (false, false) => kind,
    }
}

pub fn to_json(done: &DatedChange) -> Value {
    let mut object = json!({
        "time_ms": done.time_ms,
        "session": done.session,
        "kind": done.change.kind(),
        "text": change(&done.change),
        "shadow": done.shadow,
    });
    if let Change::Facts(lines) = &done.change {
        object["lines"] = json!(lines);
    }
    object
}

/// What the log lacked.
pub fn missed(mechanism: Mechanism) -> String {
    match mechanism {
        Mechanism::Facts => say!("missed-facts"),
        Mechanism::Tools => say!("missed-tools"),
        Mechanism::Guard => say!("missed-nudge"),
        Mechanism::Compaction | Mechanism::Waiting | Mechanism::Routing => {
            say!("missed-compaction")
        }
    }
}
