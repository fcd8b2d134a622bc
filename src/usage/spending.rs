//! Follows TokenEconomizer's ledger, but keeps tokens by model and time, so that they can be priced when shown.

use super::{Parts, Request, Slot};
use serde::{Deserialize, Serialize};

/// Past this, prompts share a slot, so that a goal which spins cannot swell a bill's file.
const MOST_SLOTS_IN_A_QUARTER: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spending {
    /// The `seq` of the last request counted.
    pub through: u64,
    /// The time of the latest.
    #[serde(default)]
    pub through_ms: i64,
    /// In order of time.
    pub slots: Vec<Slot>,
    /// Searches and cut-off requests. No measured total holds them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub estimated: Vec<Slot>,
}

impl Spending {
    pub fn add(&mut self, request: &Request, parts: Parts) {
        self.add_counted(request, Slot::of(request, parts));
    }

    /// `slot` is the request's own.
    pub(super) fn add_counted(&mut self, request: &Request, slot: Slot) {
        if request.purpose.is_estimated() {
            return add_slot(&mut self.estimated, slot);
        }
        self.through = self.through.max(request.seq);
        self.through_ms = self.through_ms.max(request.time_ms);
        add_slot(&mut self.slots, slot);
    }

    pub fn add_all(&mut self, more: &Self) {
        self.through = self.through.max(more.through);
        self.through_ms = self.through_ms.max(more.through_ms);
        self.slots.extend_from_slice(&more.slots);
        self.slots.sort_by_key(Slot::first_ms);
    }

    /// What was counted here and is not in `reading`, a later reading of the same stretch of a log.
    /// It was paid for all the same, though the log was cut or put back from a backup.
    pub fn missing_from(mut self, reading: &Self) -> Self {
        let mut unmatched = reading.slots.clone();
        for slot in &mut self.slots {
            let before = slot.requests;
            let quarter = slot.time_ms;
            let first = unmatched.partition_point(|read| read.time_ms < quarter);
            let later = unmatched[first..].iter_mut();
            for read in later.take_while(|read| read.time_ms == quarter) {
                if slot.overlaps(read) {
                    slot.cancel_with(read);
                }
            }
            // What the rest was made of is no longer known.
            if slot.requests < before {
                slot.prompts = 0;
                slot.parts = Parts::default();
            }
        }
        self.slots.retain(|slot| slot.requests > 0);
        self.estimated.clear();
        // Its numbers belong to records that are gone.
        self.through = 0;
        self
    }
}

/// A prompt starts new slots, so that one which waited for a price to fall is billed at that price.
fn add_slot(slots: &mut Vec<Slot>, more: Slot) {
    let end = slots.partition_point(|slot| slot.first_ms() <= more.first_ms());
    let start = slots.partition_point(|slot| slot.time_ms < more.time_ms);
    let is_crowded = end.saturating_sub(start) >= MOST_SLOTS_IN_A_QUARTER;
    if more.prompts == 0 || is_crowded {
        let earlier = slots[..end].iter_mut().rev();
        for slot in earlier.take_while(|slot| slot.time_ms == more.time_ms) {
            if slot.is_like(&more) {
                return slot.add(&more);
            }
            if slot.prompts > 0 && !is_crowded {
                break;
            }
        }
    }
    slots.insert(end, more);
}
