//! What each session of a team has cost. Live usage advances it, and the fold replaces it.

use crate::usage::{Cost, Spending};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How far into a session's log a count goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    pub seq: u64,
    /// 0 where it is not known.
    #[serde(default)]
    pub time_ms: i64,
}

impl Reach {
    pub fn of(spending: &Spending) -> Self {
        Self {
            seq: spending.through,
            time_ms: spending.through_ms,
        }
    }

    /// Either is enough: a log that was put back from a backup uses its numbers again, and a clock can be set back.
    pub fn is_past(self, other: Self) -> bool {
        self.seq > other.seq || other.time_ms > 0 && self.time_ms > other.time_ms
    }

    /// Moves on to `next` if that is new, and says whether it was.
    pub fn advance(&mut self, next: Self) -> bool {
        let is_new = next.is_past(*self);
        if is_new {
            self.seq = next.seq;
            self.time_ms = self.time_ms.max(next.time_ms);
        }
        is_new
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    reach: Reach,
    cost: Cost,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunningCosts(BTreeMap<String, Line>);

impl RunningCosts {
    /// A request may be reported more than once. Gives whether this was the first time.
    pub fn charge(&mut self, session: &str, reach: Reach, cost: Cost) -> bool {
        let line = self.0.entry(session.to_owned()).or_default();
        let is_new = line.reach.advance(reach);
        if is_new {
            line.cost += cost;
        }
        is_new
    }

    /// A log that lags behind live usage is left for the next fold, unless it already shows more.
    pub fn settle(&mut self, session: &str, reach: Reach, cost: Cost) {
        let line = self.0.entry(session.to_owned()).or_default();
        if !line.reach.is_past(reach) {
            *line = Line { reach, cost };
        } else if cost.usd > line.cost.usd {
            line.cost = cost;
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = (&str, Reach, Cost)> {
        self.0
            .iter()
            .map(|(session, line)| (session.as_str(), line.reach, line.cost))
    }

    pub fn total(&self) -> Cost {
        self.0.values().map(|line| line.cost).sum()
    }
}
