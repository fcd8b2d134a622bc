//! Where budgets are set, and the local day and month that they count.

use super::{Environment, local_day};
use crate::budget::{Calendar, Periods};
use crate::store::Repository;
use anyhow::Result;
use chrono::{Datelike, Days, Local, Months, NaiveDate, NaiveTime, TimeDelta};
use std::ops::Range;

impl Environment {
    /// Keeps the list that tells the shim to stop a turn here if `te` does not answer.
    pub fn list_budgets<'a>(
        &self,
        repositories: impl IntoIterator<Item = &'a Repository>,
    ) -> Result<()> {
        let has_budget = |key: Option<&str>| self.stored_settings(key).settings.has_budget();
        let everywhere = has_budget(None);
        let named = |repository: &Repository| {
            (
                repository.root.to_string_lossy().into_owned(),
                repository.key.clone(),
            )
        };
        let given: Vec<(String, String)> = repositories.into_iter().map(named).collect();
        self.store.budgeted().adjust(|list| {
            list.everywhere = everywhere;
            list.checkouts.extend(given.iter().cloned());
            list.checkouts
                .retain(|_, key| !everywhere && has_budget(Some(key)));
        })
    }

    pub fn today(&self) -> Range<i64> {
        let today = local_day(self.now_ms);
        start_of(today)..start_of(today + Days::new(1))
    }

    pub fn this_month(&self) -> Range<i64> {
        let today = local_day(self.now_ms);
        let first = today - Days::new(today.day0().into());
        start_of(first)..start_of(first + Months::new(1))
    }

    pub fn periods(&self, calendar: &Calendar) -> Periods {
        let spent = |period: Range<i64>| (period.start, calendar.spent_in(&period));
        Periods {
            day: spent(self.today()),
            month: spent(self.this_month()),
        }
    }
}

/// Where the clocks go forward at midnight, a day starts an hour later.
fn start_of(day: NaiveDate) -> i64 {
    let midnight = day.and_time(NaiveTime::MIN);
    let at = |hours| {
        (midnight + TimeDelta::hours(hours))
            .and_local_timezone(Local)
            .earliest()
    };
    at(0)
        .or_else(|| at(1))
        .map_or(0, |start| start.timestamp_millis())
}
