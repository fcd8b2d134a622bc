//! What is said of the engine's effects: as they happen, and in lists afterwards.

use super::announcement::capitalised;
use super::{Announcement, budgets, window};
use crate::config::{Currency, Resolved, Source};
use crate::environment::local_time;
use crate::mechanisms::compaction::{CacheLoss, Culprit};
use crate::mechanisms::loops::{Loop, Rule};
use crate::money::usage::cost_model::Quote;
use crate::money::usage::short_count;
use crate::say;
use crate::session::{Change, Effect, Flaw, Mechanism, NoWait, SetByTe, Unavailable};
use crate::store::DatedChange;
use serde_json::{Value, json};

/// A size to compact at by hand, where the session has not shown that a smaller one pays.
const USUAL_COMPACT_AT: u64 = 150_000;

fn tokens(count: u64) -> String {
    short_count(count as f64)
}

pub fn clock(time_ms: i64) -> String {
    local_time(time_ms).format("%H:%M").to_string()
}

/// `None` for an effect that the person need not hear of.
pub fn announce(
    effect: &Effect,
    is_subagent: bool,
    is_headless: bool,
    resolved: &Resolved,
) -> Option<Announcement> {
    let (lasting, passing) = (Announcement::lasting, Announcement::passing);
    let who = || match is_subagent {
        true => say!("who-subagent"),
        false => say!("who-agent"),
    };
    Some(match effect {
        Effect::HideTools(_) => {
            let what = in_brief(&effect.change()?);
            let text = say!(
                "tools-hidden",
                what = what,
                in_window = window::is_entered()
            );
            lasting(say!("lead-tools-hidden"), text)
        }
        Effect::Nudge(found) => lasting(
            say!("lead-nudged"),
            say!("nudged", who = who(), reason = reason(found)),
        ),
        Effect::StillLooping(found) if matches!(found.rule, Rule::IdleRounds { .. }) => lasting(
            say!("lead-rounds-idle"),
            say!("rounds-idle", reason = reason(found)),
        ),
        Effect::StillLooping(found) => passing(
            say!("lead-still-looping"),
            say!("still-looping", who = who(), reason = reason(found)),
        ),
        Effect::Compact {
            tokens: size,
            kept_steps,
            ..
        } => {
            let (who, size) = (who(), tokens(*size));
            let text = match kept_steps {
                Some(steps) => say!("compacting", who = who, tokens = size, steps = steps),
                None => say!("compacting-all", who = who, tokens = size),
            };
            passing(say!("lead-compacting"), text)
        }
        Effect::SummaryFailed(flaw) => lasting(
            say!("lead-summary-failed"),
            say!("summary-failed", who = who(), cause = flawed(*flaw)),
        ),
        Effect::PoorSummaryKept(flaw) => lasting(
            say!("lead-summary-poor"),
            say!("summary-poor", who = who(), cause = flawed(Some(*flaw))),
        ),
        Effect::CacheLoss(loss) => lasting(
            say!("lead-cache-loss"),
            cache_loss(loss, resolved.settings.currency),
        ),
        Effect::SuggestCompacting { tokens, quote } => lasting(
            say!("lead-suggest"),
            suggestion(*tokens, quote, is_headless, resolved),
        ),
        Effect::Wait {
            until_ms,
            is_new: true,
        } => {
            let until = clock(*until_ms);
            let text = match is_headless {
                true => say!("waiting-headless", until = until),
                false => say!("waiting", until = until),
            };
            passing(say!("lead-waiting", until = until), text)
        }
        Effect::NoWait(NoWait::CalledOff) => lasting(say!("lead-no-wait"), say!("wait-called-off")),
        Effect::NoWait(NoWait::CostsMore { until_ms }) => lasting(
            say!("lead-no-wait"),
            say!("wait-costs-more", until = clock(*until_ms)),
        ),
        Effect::CutReasoning { .. } => lasting(say!("lead-cut"), say!("cut-retry", who = who())),
        Effect::CannotRoute(what) => unavailable(what),
        _ => return None,
    })
}

fn suggestion(size: u64, quote: &Quote, is_headless: bool, resolved: &Resolved) -> String {
    let figures = say!(
        "suggest-figures",
        requests = quote.payback().ceil() as u64,
        tokens = tokens(size),
        cost = quote.cost.money(resolved.settings.currency),
    );
    let at = format!("{}k", size.min(USUAL_COMPACT_AT) / 1000);
    match resolved.source_of("compact_at") {
        _ if !is_headless => say!("suggest-command", figures = figures),
        Source::Environment => say!("suggest-variable", figures = figures, at = at),
        _ => say!("suggest-setting", figures = figures, at = at),
    }
}

fn unavailable(what: &Unavailable) -> Announcement {
    match what {
        Unavailable::Model { model, provider } => Announcement::lasting(
            say!("lead-lack-model"),
            say!("lack-model", model = model, provider = provider),
        ),
        Unavailable::Effort {
            effort,
            model,
            offered,
        } => {
            let offered = offered.join(", ");
            let text = match offered.is_empty() {
                true => say!("lack-efforts", effort = effort, model = model),
                false => say!(
                    "lack-effort",
                    effort = effort,
                    model = model,
                    offered = offered
                ),
            };
            Announcement::lasting(say!("lead-lack-effort"), text)
        }
    }
}

fn flawed(flaw: Option<Flaw>) -> String {
    match flaw {
        Some(Flaw::ToolCall) => say!("summary-tool-call"),
        Some(Flaw::TooShort) => say!("summary-too-short"),
        None => say!("summary-error"),
    }
}

pub fn culprit(culprit: &Culprit) -> String {
    match culprit {
        Culprit::Section(name) if name.is_empty() => say!("cache-prompt"),
        Culprit::Section(name) => say!("cache-section", name = name),
        Culprit::Tool(name) => say!("cache-tool", name = name),
        Culprit::Provider => say!("cache-provider"),
    }
}

pub fn remedy(culprit: &Culprit) -> String {
    match culprit {
        Culprit::Section(_) => say!("cache-mend-section"),
        Culprit::Tool(_) => say!("cache-mend-tool"),
        Culprit::Provider => say!("cache-mend-provider"),
    }
}

fn cache_loss(loss: &CacheLoss, currency: Currency) -> String {
    let amount = match loss.cost {
        Some(cost) => cost.money(currency).to_string(),
        None => say!("cache-tokens", tokens = tokens(loss.tokens)),
    };
    say!(
        "cache-loss",
        times = loss.times,
        amount = amount,
        share = format!("{:.0}%", 100.0 * loss.share),
        cause = culprit(&loss.culprit),
        remedy = remedy(&loss.culprit)
    )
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

/// A terminal's list has each change's kind in a column beside it. The window's rows are sentences.
pub fn change(change: &Change) -> String {
    let text = in_brief(change);
    if !window::is_entered() {
        return text;
    }
    let sentence = say!("change-sentence", kind = change.kind(), text = text);
    match change {
        Change::Budget(_) => capitalised(&window::plain(&sentence)),
        _ => sentence,
    }
}

fn in_brief(change: &Change) -> String {
    match change {
        Change::Facts(lines) => say!("count-lines", count = lines.len()),
        Change::Hint(text) | Change::Worded { text, .. } => text.clone(),
        Change::Tools { count, groups } => {
            say!("change-tools", count = count, groups = groups.join(", "))
        }
        Change::Nudge(found) | Change::Notice(found) => reason(found),
        Change::Compaction { tokens: size, .. } => {
            say!("change-compaction", tokens = tokens(*size))
        }
        Change::FailedSummary(flaw) => say!("change-failed-summary", cause = flawed(*flaw)),
        Change::CacheLoss(loss) => say!(
            "change-cache",
            times = loss.times,
            cause = culprit(&loss.culprit)
        ),
        Change::Wait { until_ms } => say!("change-wait", until = clock(*until_ms)),
        Change::Cut { tokens: size } => say!("change-cut", tokens = tokens(*size)),
        Change::Budget(notice) => budgets::notice(notice),
        Change::Route(set) => say!("change-route", route = route(set)),
    }
}

/// "deepseek-flash at effort high"
pub fn route(set: &SetByTe) -> String {
    match (&set.model, &set.effort) {
        (Some(model), Some(effort)) => say!("route-both", model = model, effort = effort),
        (None, Some(effort)) => say!("route-effort", effort = effort),
        (model, None) => model.clone().unwrap_or_default(),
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
