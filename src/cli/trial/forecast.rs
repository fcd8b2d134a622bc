//! What `te trial start` says of the time that an answer would take.

use super::tables::percent;
use crate::config::CompactAt;
use crate::mechanisms::compaction::least_context;
use crate::money::trial::Forecast;
use crate::money::usage::prices::DAY_MS;
use crate::money::usage::{Prices, Purpose, Slot};
use crate::report::Scope;
use crate::say;
use std::collections::BTreeMap;

const PAST_DAYS: i64 = 30;
/// Past this, a task list is suggested.
const PATIENCE_DAYS: u64 = 60;

/// `compact_at` is that of each arm, in a trial of compaction.
pub fn of(scope: &Scope, compact_at: Option<[CompactAt; 2]>) -> Forecast {
    let mut sessions: BTreeMap<&str, Vec<&Slot>> = BTreeMap::new();
    for (top, bill) in scope.bills() {
        let is_at_a_task = bill.arm.as_ref().is_some_and(|arm| arm.task.is_some());
        if !is_at_a_task && !bill.is_foreign() && !bill.repository.is_of_no_session() {
            let measured = bill.slots().filter(|slot| !slot.purpose.is_estimated());
            sessions.entry(top).or_default().extend(measured);
        }
    }
    let age_in_days = |slots: &Vec<&Slot>| {
        let started_ms = slots.iter().map(|slot| slot.first_ms()).min()?;
        Some((scope.now_ms - started_ms) / DAY_MS)
    };
    let oldest = sessions.values().filter_map(age_in_days).max();
    let past_days = oldest.map_or(PAST_DAYS, |age| (age + 1).clamp(1, PAST_DAYS));
    let recent = sessions
        .values()
        .filter(|slots| age_in_days(slots).is_some_and(|age| age < past_days));
    let costs = recent.filter_map(|slots| counted_cost(slots, compact_at, &scope.prices));
    Forecast::of(&Vec::from_iter(costs), past_days.unsigned_abs())
}

/// A past bill is not split at the point where it could be compacted, so this counts from the slot that holds it.
fn counted_cost(
    slots: &[&Slot],
    compact_at: Option<[CompactAt; 2]>,
    prices: &Prices,
) -> Option<f64> {
    let is_counted = |slot: &&&Slot| {
        compact_at.is_none_or(|arms| arms.iter().any(|arm| could_compact(*arm, slot, prices)))
    };
    let from_ms = slots
        .iter()
        .filter(is_counted)
        .map(|slot| slot.first_ms())
        .min()?;
    let cost = |slot: &&Slot| Some(prices.of_slot(slot)?.off_peak().cost(&slot.tokens).usd);
    let counted = slots.iter().filter(|slot| slot.first_ms() >= from_ms);
    counted
        .map(cost)
        .sum::<Option<f64>>()
        .filter(|cost| *cost > 0.0)
}

fn could_compact(compact_at: CompactAt, slot: &Slot, prices: &Prices) -> bool {
    let least = least_context(compact_at, prices.of_slot(slot).as_ref(), 1.0);
    slot.purpose == Purpose::Compaction || least.is_some_and(|least| slot.mean_prompt() >= least)
}

pub fn words(forecast: &Forecast, is_of_compaction: bool) -> String {
    let mut sentences = vec![say!(
        "trial-forecast",
        long = is_of_compaction,
        saving = percent(forecast.to_show_saving),
        sessions = forecast.sessions.next_multiple_of(10)
    )];
    sentences.push(match forecast.days {
        Some(days) => say!(
            "trial-forecast-pace",
            past = forecast.past_sessions,
            days = forecast.past_days,
            time = length_of(days)
        ),
        None => say!("trial-forecast-no-pace", days = forecast.past_days),
    });
    if forecast.days.is_some_and(|days| days > PATIENCE_DAYS) {
        sentences.push(say!("trial-forecast-sooner"));
    }
    sentences.join(" ")
}

fn length_of(days: u64) -> String {
    match days {
        ..14 => say!("trial-days", count = days),
        14..70 => say!("trial-weeks", count = days.div_ceil(7)),
        70..730 => say!("trial-months", count = days.div_ceil(30)),
        730.. => say!("trial-years", count = days / 365),
    }
}
