//! Follows TokenEconomizer's ledger, but keeps tokens by model and time, so that they can be priced when shown.

use super::{Parts, Request, Slot};
use serde::{Deserialize, Serialize};

/// Past this, prompts share a slot, so that a goal which spins cannot swell a bill's file.
const MOST_SLOTS_IN_A_QUARTER: usize = 30;

/// A request's place among those of its session, or how far a count of them goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub seq: u64,
    /// 0 where it is not known.
    #[serde(default)]
    pub time_ms: i64,
}

impl Mark {
    /// Either is enough: a log that was put back from a backup uses its numbers again, and a clock can be set back.
    pub fn is_past(self, other: Self) -> bool {
        let is_comparable = other.time_ms > 0 || other.seq == 0;
        self.seq > other.seq || is_comparable && self.time_ms > other.time_ms
    }

    pub fn advance(&mut self, next: Self) {
        self.seq = self.seq.max(next.seq);
        self.time_ms = self.time_ms.max(next.time_ms);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spending {
    /// The `seq` of the last request counted.
    pub through: u64,
    /// The time of the latest.
    #[serde(default)]
    pub through_ms: i64,
    /// In order of time.
    pub slots: Vec<Slot>,
    /// Of the requests that report no usage. No measured total holds them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub estimated: Vec<Slot>,
    /// No slot spans this time. A trial of compaction counts the session from there on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub split_ms: Option<i64>,
}

impl Spending {
    pub fn add(&mut self, request: &Request, parts: Parts) {
        self.add_counted(request, Slot::of(request, parts));
    }

    /// `slot` is the request's own.
    pub(super) fn add_counted(&mut self, request: &Request, slot: Slot) {
        self.through = self.through.max(request.seq);
        self.through_ms = self.through_ms.max(request.time_ms);
        self.add_slot(slot);
    }

    pub fn add_slot(&mut self, slot: Slot) {
        if slot.purpose.is_estimated() {
            add_slot(&mut self.estimated, slot, self.split_ms);
        } else {
            add_slot(&mut self.slots, slot, self.split_ms);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark {
            seq: self.through,
            time_ms: self.through_ms,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.estimated.is_empty()
    }

    /// Estimated ones too.
    pub fn all_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().chain(&self.estimated)
    }
}

/// A prompt starts new slots, so that one which waited for a price to fall is billed at that price.
fn add_slot(slots: &mut Vec<Slot>, more: Slot, split_ms: Option<i64>) {
    let is_past = |slot: &Slot| split_ms.is_some_and(|split_ms| slot.first_ms() >= split_ms);
    let end = slots.partition_point(|slot| slot.first_ms() <= more.first_ms());
    let start = slots.partition_point(|slot| slot.time_ms < more.time_ms);
    let is_crowded = end.saturating_sub(start) >= MOST_SLOTS_IN_A_QUARTER;
    if more.prompts == 0 || is_crowded {
        let earlier = slots[..end].iter_mut().rev();
        for slot in earlier.take_while(|slot| slot.time_ms == more.time_ms) {
            if slot.is_like(&more) && is_past(slot) == is_past(&more) {
                return slot.add(&more);
            }
            if slot.prompts > 0 && !is_crowded {
                break;
            }
        }
    }
    slots.insert(end, more);
}
