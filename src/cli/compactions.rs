//! What `te status`, `/te`, `te why`, the report and `te install` say about compactions.

use super::money::scope::Scope;
use super::output::{short_id, when};
use crate::compaction::Compaction;
use crate::config::{CompactAt, Settings};
use crate::environment::Environment;
use crate::fold;
use crate::say;
use crate::session::{Gate, Mechanism};
use crate::usage::{Cost, Totals, short_count};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Compactions {
    /// Oldest first, each with its session.
    pub made: Vec<(String, Compaction)>,
    /// An estimate of what `te`'s own took off the bill. It can be negative.
    pub net: Cost,
    /// The same for those that `compact_at=auto` would have made, and in how many sessions.
    pub possible: Cost,
    pub possible_sessions: usize,
    /// The bill that both are set against.
    spent: Cost,
}

impl Compactions {
    /// Of the sessions in the scope, or those of them in one repository.
    pub fn of(scope: &Scope, env: &Environment, repository: Option<&str>) -> Self {
        let mut slots = Vec::from_iter(scope.slots());
        slots.retain(|(_, bill, _)| repository.is_none_or(|key| key == bill.repository.key));
        let billed: BTreeSet<&str> = slots
            .iter()
            .map(|(_, bill, _)| bill.session.as_str())
            .collect();
        let mut logs = Vec::from_iter(scope.index.trees().iter().flat_map(|tree| tree.logs()));
        logs.retain(|(_, entry)| {
            entry.priced_at.is_some() && billed.contains(entry.session.as_str())
        });
        let logs: Vec<_> = logs
            .par_iter()
            .filter_map(|(path, _)| fold::load(env, path).ok()?)
            .collect();
        let mut all = Self {
            spent: Totals::of(slots.iter().map(|(.., slot)| *slot), &scope.prices).cost,
            ..Self::default()
        };
        for log in logs {
            let mut own = log.summary.compactions;
            own.made.retain(|made| scope.covers(made.time_ms));
            own.possible
                .retain(|possible| scope.covers(possible.time_ms));
            all.net += own.made.iter().map(|made| made.net).sum();
            all.possible += own.possible.iter().map(|possible| possible.net).sum();
            all.possible_sessions += usize::from(!own.possible.is_empty());
            all.made.extend(
                own.made
                    .into_iter()
                    .map(|made| (log.header.id.clone(), made)),
            );
        }
        all.made.sort_by_key(|(_, made)| made.time_ms);
        all
    }

    pub fn own(&self) -> usize {
        self.made.iter().filter(|(_, made)| made.is_own).count()
    }

    /// Of what the bill would have been without them.
    fn net_share(&self) -> f64 {
        self.net.usd / (self.spent.usd + self.net.usd).max(f64::MIN_POSITIVE)
    }

    fn possible_share(&self) -> f64 {
        self.possible.usd / self.spent.usd.max(f64::MIN_POSITIVE)
    }

    /// What `te`'s own came to, if there were any.
    pub fn estimate(&self, scope: &Scope) -> Option<String> {
        let count = self.own();
        let is_priced = self
            .made
            .iter()
            .any(|(_, made)| made.is_own && made.cost.is_some());
        let (amount, share) = magnitude(self.net, self.net_share(), scope);
        (count > 0).then(|| match self.net.usd < 0.0 {
            _ if !is_priced => say!("compactions-unpriced", count = count),
            true => say!(
                "compactions-lost",
                count = count,
                amount = amount,
                share = share
            ),
            false => say!(
                "compactions-saved",
                count = count,
                amount = amount,
                share = share
            ),
        })
    }

    /// What `auto` would have come to in the sessions that went without it, if it would have acted.
    pub fn what_if(&self, scope: &Scope) -> Option<String> {
        let (amount, share) = magnitude(self.possible, self.possible_share(), scope);
        (self.possible_sessions > 0).then(|| {
            what_if(
                self.possible_sessions,
                self.possible.usd < 0.0,
                &amount,
                &share,
            )
        })
    }

    /// A column whose name ends in `>` holds numbers.
    pub fn columns() -> [String; 7] {
        let number = |name: String| name + ">";
        [
            say!("compactions-when"),
            say!("compactions-session"),
            say!("compactions-by"),
            number(say!("compactions-context")),
            number(say!("compactions-cost")),
            number(say!("compactions-recalls")),
            number(say!("compactions-net")),
        ]
    }

    /// The latest ones, oldest first.
    pub fn rows(&self, most: usize, scope: &Scope) -> Vec<Vec<String>> {
        let row = |(session, made): &(String, Compaction)| {
            let size = |tokens: u64| {
                if tokens == 0 {
                    "?".to_owned()
                } else {
                    short_count(tokens as f64)
                }
            };
            let net = made
                .cost
                .filter(|_| made.is_own)
                .map(|_| scope.money(made.net).to_string());
            vec![
                when(made.time_ms),
                short_id(session),
                if made.is_own { "te" } else { "DSH" }.to_owned(),
                format!("{} → {}", size(made.tokens_before), size(made.tokens_after)),
                made.cost
                    .map_or_else(|| say!("no-price"), |cost| scope.money(cost).to_string()),
                made.recalls.to_string(),
                net.unwrap_or_else(|| "-".to_owned()),
            ]
        };
        self.made[self.made.len().saturating_sub(most)..]
            .iter()
            .map(row)
            .collect()
    }

    pub fn to_json(&self) -> Value {
        let one = |(session, made): &(String, Compaction)| {
            json!({
                "session": session,
                "time_ms": made.time_ms,
                "by": if made.is_own { "te" } else { "dsh" },
                "tokens_before": made.tokens_before,
                "tokens_after": made.tokens_after,
                "cost": made.cost,
                "recalls": made.recalls,
                "estimated_saving": made.cost.filter(|_| made.is_own).map(|_| made.net),
            })
        };
        json!({
            "made": self.made.iter().map(one).collect::<Vec<_>>(),
            "estimated_saving": self.net,
            "estimated_share": self.net_share(),
            "if_auto": {
                "sessions": self.possible_sessions,
                "estimated_saving": self.possible,
                "estimated_share": self.possible_share(),
            },
        })
    }
}

fn magnitude(cost: Cost, share: f64, scope: &Scope) -> (String, String) {
    let amount = scope.money(cost.times(cost.usd.signum()));
    (amount.to_string(), format!("{:.1}%", 100.0 * share.abs()))
}

pub fn what_if(sessions: usize, is_loss: bool, amount: &str, share: &str) -> String {
    if is_loss {
        say!(
            "compactions-would-lose",
            sessions = sessions,
            amount = amount,
            share = share
        )
    } else {
        say!(
            "compactions-would-save",
            sessions = sessions,
            amount = amount,
            share = share
        )
    }
}

/// What new sessions get.
pub fn setting(settings: &Settings) -> String {
    match settings.compact_at {
        CompactAt::Off => say!("context-off"),
        _ if !Gate::of(settings).applies(Mechanism::Compaction) => say!("context-not-applied"),
        CompactAt::Auto => say!("context-auto"),
        CompactAt::Tokens(tokens) => say!("context-at", tokens = short_count(tokens.into())),
    }
}
