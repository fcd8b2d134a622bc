//! Where budgets are set, and the local day and month that they count.

use super::{Environment, local_day};
use crate::config::{Money, Period, Resolved, Source, Value as _, entries_of};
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
        let global = self.stored_settings(None).settings;
        let everywhere = global.has_budget();
        let named = |repository: &Repository| {
            (
                repository.root.to_string_lossy().into_owned(),
                repository.key.clone(),
            )
        };
        let given: Vec<(String, String)> = repositories.into_iter().map(named).collect();
        self.store.budgeted().adjust(|list| {
            list.everywhere = everywhere;
            list.language = global.language.show();
            list.checkouts.extend(given.iter().cloned());
            list.checkouts
                .retain(|_, key| !everywhere && has_budget(Some(key)));
        })
    }

    /// A budget that a file gives with no unit keeps the currency in which it was first read.
    pub(super) fn keep_units(&self, resolved: &mut Resolved, repository: Option<&str>) {
        for (limit, now) in resolved.bare_budgets() {
            let name = format!("{}/{}", repository.unwrap_or_default(), limit.key());
            let document = self.store.budget_units();
            let units = document.load_or_default().unwrap_or_default();
            let first = units.0.get(&name).filter(|first| first.0 == now.0);
            let Money(value, currency) = first.copied().unwrap_or_else(|| {
                if !resolved.has_mistyped_currency() {
                    // Where it cannot be stored, the files' own currency still holds.
                    let _ = document.update(|units| units.0.insert(name.clone(), now));
                }
                now
            });
            resolved.give_unit(limit, value, currency);
        }
    }

    /// So that the same number, typed again later, is in the currency of that time.
    pub fn forget_unused_units(&self) -> Result<()> {
        let is_used = |name: &str| {
            let (repository, key) = name.split_once('/').unwrap_or_default();
            let file = self
                .store
                .settings(Some(repository).filter(|it| !it.is_empty()));
            let mut own = Resolved::default();
            own.apply(Source::Global, entries_of(&file.read_or_last_good().0));
            own.bare_budgets().iter().any(|(it, _)| it.key() == key)
        };
        let document = self.store.budget_units();
        document.adjust(|units| units.0.retain(|name, _| is_used(name)))
    }

    pub fn span_of(&self, period: Period) -> Range<i64> {
        span_at(period, self.now_ms)
    }
}

pub fn span_at(period: Period, time_ms: i64) -> Range<i64> {
    let today = local_day(time_ms);
    let (first, next) = match period {
        Period::Day => (today, today + Days::new(1)),
        Period::Month => {
            let first = today - Days::new(today.day0().into());
            (first, first + Months::new(1))
        }
    };
    start_of(first)..start_of(next)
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
