//! Each compaction of a session: its reason, sizes, cost and estimated saving.

use super::row::{List, Row};
use crate::cli::output::when;
use crate::mechanisms::compaction::Compaction;
use crate::money::usage::short_count;
use crate::report::Scope;
use crate::report::savings::Compactions;
use crate::say;
use crate::session::Change;
use crate::store::DatedChange;

/// `changes` are those of the session `id`, which say why `te` asked.
pub fn list(all: &Compactions, id: &str, changes: &[DatedChange], scope: &Scope) -> Option<List> {
    let row = |(session, made): &(String, Compaction)| {
        let is_subagents = session != id;
        let before = short_count(made.tokens_before as f64);
        let text = match made.tokens_after {
            0 => say!(
                "panel-compacted-from",
                is_subagents = is_subagents,
                before = before
            ),
            after => say!(
                "panel-compacted",
                is_subagents = is_subagents,
                before = before,
                after = short_count(after as f64)
            ),
        };
        let reason = reason(made, if is_subagents { &[] } else { changes });
        let reason = format!("{} · {reason}", when(made.time_ms));
        Row::new(&text).details([reason, outcome(made, scope)])
    };
    (!all.made.is_empty() || all.failed > 0).then(|| List {
        title: say!("compactions-heading"),
        notes: all.estimate(scope).into_iter().chain(all.notes()).collect(),
        rows: all.made.iter().map(row).collect(),
    })
}

fn reason(made: &Compaction, changes: &[DatedChange]) -> String {
    let earlier = changes.iter().filter(|done| done.time_ms <= made.time_ms);
    let is_auto = earlier.rev().find_map(|done| match done.change {
        Change::Compaction { is_auto, .. } => is_auto,
        _ => None,
    });
    match is_auto {
        _ if !made.is_own => say!("panel-reason-dsh"),
        Some(true) => say!("panel-reason-pays"),
        Some(false) => say!("panel-reason-limit"),
        None => say!("panel-reason-unknown"),
    }
}

fn outcome(made: &Compaction, scope: &Scope) -> String {
    let Some(cost) = made.cost.map(|cost| scope.money(cost)) else {
        return say!("panel-compaction-unpriced");
    };
    if !made.is_own {
        say!("panel-compaction-cost", cost = cost)
    } else if made.net.usd < 0.0 {
        let behind = scope.money(made.net.times(-1.0));
        say!("panel-compaction-behind", cost = cost, behind = behind)
    } else {
        let saved = scope.money(made.net);
        say!("panel-compaction-saved", cost = cost, saved = saved)
    }
}
