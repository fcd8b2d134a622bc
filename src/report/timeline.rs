//! Spending by day and by hour of the day, each split into its parts.

use super::scope::Entry;
use crate::environment::local_time;
use crate::money::usage::split::Split;
use chrono::{NaiveDate, Timelike};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Timeline {
    pub days: BTreeMap<NaiveDate, Split>,
    pub hours: [Split; 24],
    /// The hours in which a request was billed at a peak price.
    pub peak_hours: [bool; 24],
}

impl Timeline {
    pub fn add(&mut self, entry: &Entry) {
        let slot = entry.slot;
        if slot.purpose.is_estimated() {
            return;
        }
        let price = entry.price.as_ref();
        let time = local_time(slot.time_ms);
        let hour = time.hour() as usize;
        self.days
            .entry(time.date_naive())
            .or_default()
            .add(slot, price);
        self.hours[hour].add(slot, price);
        self.peak_hours[hour] |= price.is_some_and(|price| price.surge > 1.0);
    }
}
