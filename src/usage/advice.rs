//! What a user could do about a bill. Each amount is money that was spent, never money that would be saved.

use super::{Cost, Totals, counted, short_count};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// From here on a session is long.
pub const LONG_CONTEXT: u64 = 150_000;
/// Below either of these, nothing is worth a user's time.
const LEAST_SHARE: f64 = 0.03;
const LEAST_USD: f64 = 0.01;

#[derive(Debug, Serialize)]
pub struct Advice {
    pub topic: &'static str,
    pub amount: Cost,
    pub is_estimate: bool,
    pub text: String,
    pub command: String,
}

/// What the sessions behind a bill show, besides its totals.
#[derive(Debug, Default)]
pub struct Findings {
    pub long_sessions: usize,
    pub long_history: Cost,
    /// By repository.
    pub idle_servers: BTreeMap<String, IdleServers>,
    pub looping_sessions: usize,
    pub after_loops: Cost,
    /// By repository: calls that failed on something that three or more sessions ran into.
    pub recurring_failures: BTreeMap<String, u64>,
}

/// MCP servers that went unused and are still sent.
#[derive(Debug, Default)]
pub struct IdleServers {
    pub names: BTreeSet<String>,
    /// Of re-reading their schemas.
    pub cost: Cost,
    /// The command to run instead, where `te tools hide` would do nothing.
    pub switch: Option<String>,
}

pub fn advise(totals: &Totals, findings: &Findings) -> Vec<Advice> {
    let advice = |topic, amount, is_estimate, text: String, command: &str| Advice {
        topic,
        amount,
        is_estimate,
        text,
        command: command.to_owned(),
    };
    let failures: u64 = findings.recurring_failures.values().sum();
    let worst = findings
        .recurring_failures
        .iter()
        .max_by_key(|(_, calls)| **calls)
        .map_or(".", |(key, _)| key);
    let mut all = vec![
        advice(
            "long_sessions",
            findings.long_history,
            true,
            format!(
                "went on re-reading history in {} that grew past {} tokens. Compact sooner, or start afresh for a new task.",
                counted(findings.long_sessions, "session"),
                short_count(LONG_CONTEXT as f64)
            ),
            &format!("te config set --global compact_at={LONG_CONTEXT}"),
        ),
        advice(
            "peak_hours",
            totals.peak_surcharge,
            false,
            "was the surcharge for peak hours. Run unattended work outside them.".to_owned(),
            "te usage --by hour",
        ),
        advice(
            "runaway_turns",
            findings.after_loops,
            false,
            format!(
                "was spent by turns that ran on after they began to loop, in {}.",
                counted(findings.looping_sessions, "session")
            ),
            "te config set --global budget_steps=150",
        ),
        advice(
            "recurring_failures",
            totals
                .per_request()
                .times(failures.min(totals.requests) as f64),
            true,
            format!(
                "went on {} that failed as in earlier sessions. Fix the cause, or add a note.",
                counted(failures, "call")
            ),
            &format!("te facts --repo {worst}"),
        ),
    ];
    all.extend(findings.idle_servers.iter().map(
        |(
            repository,
            IdleServers {
                names,
                cost,
                switch,
            },
        )| {
            let names = Vec::from_iter(names.iter().map(String::as_str));
            let text = format!(
                "went on the schemas of MCP servers that were never called: {}.",
                names.join(", ")
            );
            let hide = format!("te tools --repo {repository} hide -- {}", names.join(" "));
            advice(
                "unused_servers",
                *cost,
                true,
                text,
                switch.as_ref().unwrap_or(&hide),
            )
        },
    ));
    all.retain(|advice| advice.amount.usd >= LEAST_USD.max(totals.cost.usd * LEAST_SHARE));
    all.sort_by(|a, b| b.amount.usd.total_cmp(&a.amount.usd));
    all
}
