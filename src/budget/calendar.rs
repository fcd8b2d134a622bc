//! What all sessions cost lately, by the quarter hour, so that any time zone can find its own day and month in it.

use super::Reach;
use crate::call::Digest;
use crate::usage::{Cost, quarter_of};
use chrono::{DateTime, Datelike};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

const HOUR_MS: i64 = 3_600_000;
const DAY_MS: i64 = 24 * HOUR_MS;
/// The longest month, in any time zone.
pub const KEPT_MS: i64 = 33 * DAY_MS;

/// Costs by the start of their quarter hour.
pub type Quarters = BTreeMap<i64, Cost>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Open {
    reach: Reach,
    quarters: Quarters,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calendar {
    /// The prices at which the ledger was last taken in. Without them, only hooks have written here.
    pub settled_at: Option<Digest>,
    /// The sessions that hooks may still report on.
    open: BTreeMap<String, Open>,
    closed: Quarters,
    /// What hooks reported and no log ever showed.
    unlogged: Quarters,
}

impl Calendar {
    /// A request may be reported more than once.
    pub fn charge(&mut self, session: &str, reach: Reach, time_ms: i64, cost: Cost) {
        let open = self.open.entry(session.to_owned()).or_default();
        if open.reach.advance(reach) {
            *open.quarters.entry(quarter_of(time_ms)).or_default() += cost;
        }
    }

    pub fn spent_in(&self, period: &Range<i64>) -> Cost {
        let open = self.open.values().map(|open| &open.quarters);
        let all = open.chain([&self.closed, &self.unlogged]);
        all.flat_map(|quarters| quarters.range(period.clone()))
            .map(|(_, cost)| *cost)
            .sum()
    }

    /// Takes in every recent bill, in place of what hooks said of it.
    pub fn settle(&mut self, bills: Vec<(String, Reach, Quarters)>, now_ms: i64) {
        let mut live = std::mem::take(&mut self.open);
        self.closed.clear();
        for (session, reach, quarters) in bills {
            let ahead = live
                .remove(&session)
                .filter(|live| live.reach.is_past(reach));
            let billed = Open { reach, quarters };
            let (open, idle_ms) = match ahead {
                Some(ahead) => (ahead.or_larger(billed), DAY_MS),
                None => (billed, HOUR_MS),
            };
            if open.is_idle(now_ms, idle_ms) {
                add(&mut self.closed, open.quarters, now_ms);
            } else {
                self.keep_open(session, open, now_ms);
            }
        }
        for (session, open) in live {
            if open.is_idle(now_ms, DAY_MS) {
                add(&mut self.unlogged, open.quarters, now_ms);
            } else {
                self.keep_open(session, open, now_ms);
            }
        }
        let unlogged = std::mem::take(&mut self.unlogged);
        add(&mut self.unlogged, unlogged, now_ms);
    }

    fn keep_open(&mut self, session: String, open: Open, now_ms: i64) {
        let mut quarters = Quarters::new();
        add(&mut quarters, open.quarters, now_ms);
        self.open.insert(session, Open { quarters, ..open });
    }
}

impl Open {
    fn is_idle(&self, now_ms: i64, idle_ms: i64) -> bool {
        let last = self.quarters.last_key_value();
        last.is_none_or(|(quarter, _)| now_ms - quarter > idle_ms)
    }

    /// Hooks are ahead of the log, but may have missed its start, or some of its requests.
    fn or_larger(self, mut billed: Self) -> Self {
        let first = self
            .quarters
            .first_key_value()
            .map_or(i64::MAX, |(quarter, _)| *quarter);
        let since = billed.quarters.split_off(&first);
        let usd = |quarters: &Quarters| quarters.values().map(|cost| cost.usd).sum::<f64>();
        let larger = if usd(&since) > usd(&self.quarters) {
            since
        } else {
            self.quarters
        };
        billed.quarters.extend(larger);
        Self {
            reach: self.reach,
            quarters: billed.quarters,
        }
    }
}

/// A hook reads this at every request, so where no day or month that matters can start, a day is one entry.
fn add(sum: &mut Quarters, more: Quarters, now_ms: i64) {
    for (quarter, cost) in more
        .into_iter()
        .filter(|(quarter, _)| now_ms - quarter < KEPT_MS)
    {
        let is_first =
            |time_ms| DateTime::from_timestamp_millis(time_ms).is_some_and(|time| time.day() == 1);
        let is_near_a_start =
            now_ms - quarter < 2 * DAY_MS || is_first(quarter) || is_first(quarter + DAY_MS);
        let entry = if is_near_a_start {
            quarter
        } else {
            quarter - quarter.rem_euclid(DAY_MS)
        };
        *sum.entry(entry).or_default() += cost;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Noon on 20 December 2026, UTC.
    const NOW: i64 = 1_797_768_000_000;
    const FIRST_OF_MONTH: i64 = NOW - 19 * DAY_MS - 12 * HOUR_MS;

    fn usd(usd: f64) -> Cost {
        Cost { usd, cny: 0.0 }
    }

    #[test]
    fn every_time_zone_finds_its_own_day_and_month() {
        let times = (0..40 * 24).map(|hours| NOW - hours * HOUR_MS);
        let bill = |time_ms: i64| {
            (
                time_ms.to_string(),
                Reach { seq: 1, time_ms },
                [(time_ms, usd(1.0))].into(),
            )
        };
        let mut calendar = Calendar::default();
        calendar.settle(times.map(bill).collect(), NOW);
        for offset in -14..=12 {
            for start in [FIRST_OF_MONTH, NOW - 12 * HOUR_MS].map(|start| start + offset * HOUR_MS)
            {
                let hours = (NOW - start) / HOUR_MS + 1;
                assert_eq!(calendar.spent_in(&(start..i64::MAX)).usd, hours as f64);
            }
        }
        assert!(calendar.closed.len() < 150);
    }

    #[test]
    fn a_request_counts_once_whether_a_hook_or_the_log_tells_of_it_first() {
        let reach = |seq| Reach {
            seq,
            time_ms: NOW + seq as i64,
        };
        let bill = |seq, cost| vec![("s".to_owned(), reach(seq), [(NOW, usd(cost))].into())];
        let mut calendar = Calendar::default();
        let spent = |calendar: &Calendar| calendar.spent_in(&(0..i64::MAX)).usd;
        for seq in [1, 1, 2] {
            calendar.charge("s", reach(seq), NOW, usd(1.0));
        }
        calendar.settle(bill(1, 1.0), NOW);
        assert_eq!(spent(&calendar), 2.0);
        calendar.settle(bill(3, 3.0), NOW);
        calendar.charge("s", reach(3), NOW, usd(1.0));
        calendar.charge("never logged", reach(1), NOW, usd(10.0));
        calendar.settle(bill(3, 3.0), NOW + 3 * DAY_MS);
        assert_eq!(spent(&calendar), 13.0);
    }
}
