//! The limits that a user set, and what has been spent against them.

use super::Cost;
use crate::call::Digest;
use crate::config::{Amount, Money, Settings};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const WARN_AT: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Mark {
    seq: u64,
    cost: Cost,
}

/// Each session's cost as far as its last `seq`. Live usage advances it and the fold replaces it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tab(BTreeMap<String, Mark>);

impl Tab {
    pub fn advance(&mut self, session: &str, seq: u64, cost: Cost) {
        let mark = self.0.entry(session.to_owned()).or_insert(Mark {
            seq: 0,
            cost: Cost::default(),
        });
        if seq > mark.seq {
            mark.seq = seq;
            mark.cost += cost;
        }
    }

    /// A log that lags behind live usage is left for the next fold, unless it already shows more.
    pub fn replace(&mut self, session: &str, seq: u64, cost: Cost) {
        match self.0.get_mut(session) {
            Some(mark) if seq < mark.seq => {
                mark.cost = if cost.usd > mark.cost.usd {
                    cost
                } else {
                    mark.cost
                }
            }
            _ => drop(self.0.insert(session.to_owned(), Mark { seq, cost })),
        }
    }

    pub fn total(&self) -> Cost {
        self.0.values().map(|mark| mark.cost).sum()
    }
}

/// All sessions' costs on one local day.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Day {
    pub tab: Tab,
    /// The price table at which the fold last went through the whole ledger. Without it, only hooks have written here.
    pub settled_at: Option<Digest>,
}

/// A top-level session's running costs, with its subagents'.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub session: Tab,
    turn: Cost,
    /// Each session's last live request. The tab's own mark will not do, since the fold can move it ahead.
    reported: BTreeMap<String, u64>,
    steps: u32,
    /// A model in use that has no price.
    pub unpriced: Option<String>,
    said_this_turn: BTreeSet<String>,
    said_this_session: BTreeSet<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Check {
    /// Why no request may be sent.
    pub stop: Option<String>,
    /// What the person has not been told yet.
    pub notices: Vec<String>,
}

struct Limit {
    key: &'static str,
    share: f64,
    spent: String,
    limit: String,
}

impl Account {
    pub fn start_turn(&mut self) {
        (self.turn, self.steps) = Default::default();
        self.said_this_turn.clear();
    }

    /// A request may be reported more than once.
    pub fn charge(&mut self, session: &str, seq: u64, cost: Cost) {
        self.session.advance(session, seq, cost);
        if self.reported.get(session).is_none_or(|last| seq > *last) {
            self.reported.insert(session.to_owned(), seq);
            self.turn += cost;
        }
    }

    /// Decides on the next request, and counts it if it may go.
    pub fn check(&mut self, today: Cost, settings: &Settings) -> Check {
        let limits = self.limits(today, settings);
        let mut check = Check::default();
        if let Some(Limit {
            key, spent, limit, ..
        }) = limits.iter().find(|limit| limit.share >= 1.0)
        {
            let way_on = match *key {
                "budget_session" => "start a new session",
                "budget_day" => "wait until tomorrow",
                _ => "send a new prompt",
            };
            let reason = format!(
                "te: budget reached ({spent} of {key} {limit}). To go on, {way_on}, or raise it with `te config set {key}=…` \
                 and continue this session."
            );
            check.notices.extend(
                self.said_this_turn
                    .insert(format!("stop {key}"))
                    .then(|| reason.clone()),
            );
            check.stop = Some(reason);
            return check;
        }
        self.steps += 1;
        for Limit {
            key, spent, limit, ..
        } in limits.iter().filter(|limit| limit.share >= WARN_AT)
        {
            let is_per_turn = ["budget_turn", "budget_steps"].contains(key);
            let said = if is_per_turn {
                &mut self.said_this_turn
            } else {
                &mut self.said_this_session
            };
            check.notices.extend(
                said.insert(format!("{key} {limit}"))
                    .then(|| format!("te: {spent} of {key} {limit} is used.")),
            );
        }
        let has_money_budget = limits.iter().any(|limit| limit.key != "budget_steps");
        if let Some(model) = self
            .unpriced
            .take()
            .filter(|model| has_money_budget && self.said_this_session.insert(model.clone()))
        {
            let remedy = "Add its price to prices.json, or use budget_steps.";
            check.notices.push(format!(
                "te: your budget cannot be enforced on {model}, which has no price. {remedy}"
            ));
        }
        check
    }

    fn limits(&self, today: Cost, settings: &Settings) -> Vec<Limit> {
        let money = |key, amount: Option<Amount>, spent: Cost| {
            let limit @ Money(value, currency) = settings.money(amount?);
            let spent = spent.money(currency);
            Some(Limit {
                key,
                share: spent.0 / value,
                spent: spent.to_string(),
                limit: limit.to_string(),
            })
        };
        let steps = settings.budget_steps.map(|limit| Limit {
            key: "budget_steps",
            share: f64::from(self.steps) / f64::from(limit),
            spent: super::counted(self.steps, "request"),
            limit: limit.to_string(),
        });
        let day = money("budget_day", settings.budget_day, today);
        let session = money(
            "budget_session",
            settings.budget_session,
            self.session.total(),
        );
        [
            day,
            session,
            money("budget_turn", settings.budget_turn, self.turn),
            steps,
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
