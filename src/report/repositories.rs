//! What was spent in each repository, and when.

use super::scope::Scope;
use crate::money::usage::Totals;
use crate::store::Repository;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub struct RepositoryUsage<'a> {
    pub repository: &'a Repository,
    pub sessions: BTreeSet<&'a str>,
    pub last_ms: i64,
    pub totals: Totals,
}

/// Latest first.
pub fn repositories(scope: &Scope) -> Vec<RepositoryUsage<'_>> {
    let mut rows: BTreeMap<&str, RepositoryUsage> = BTreeMap::new();
    for (top, bill, slot) in scope.slots() {
        let repository = scope.repository_of(bill);
        let row = rows
            .entry(&repository.key)
            .or_insert_with(|| RepositoryUsage {
                repository,
                sessions: BTreeSet::new(),
                last_ms: 0,
                totals: Totals::default(),
            });
        row.sessions.insert(top);
        row.last_ms = row.last_ms.max(slot.time_ms);
        row.totals.add(slot, &scope.prices);
    }
    let mut rows: Vec<RepositoryUsage> = rows.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.last_ms));
    rows
}
