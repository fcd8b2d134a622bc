//! What a bill is made of.

use super::inputs::Inputs;
use super::overview::Overview;
use super::scope::{Entry, Scope};
use crate::environment::Environment;
use crate::fold::{self, Folded};
use crate::money::usage::split::{Amount, Split};
use crate::money::usage::{Miss, ModelId, Purpose, Totals};
use crate::store::Bill;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;

pub struct PricedMiss {
    pub session: String,
    pub miss: Miss,
    pub amount: Amount,
}

pub struct Report {
    pub overview: Overview,
    pub paid: Split,
    /// Of the requests that are free or have no price.
    pub unpaid: Split,
    /// Costliest first, as are the misses.
    pub models: Vec<(ModelId, Totals)>,
    pub purposes: BTreeMap<Purpose, Totals>,
    pub inputs: Inputs,
    pub misses: Vec<PricedMiss>,
    /// The logs behind the bill that DSH still has, or that are still evidence.
    pub logs: Vec<Folded>,
}

impl Report {
    /// `also` sees each entry that is in the total.
    pub fn of(scope: &Scope, env: &Environment, mut also: impl FnMut(&Entry)) -> Result<Self> {
        let mut paid = Split::default();
        let mut unpaid = Split::default();
        let mut models: BTreeMap<ModelId, Totals> = BTreeMap::new();
        let mut purposes: BTreeMap<Purpose, Totals> = BTreeMap::new();
        let overview = Overview::of(scope, |entry| {
            let slot = entry.slot;
            let price = entry.price.as_ref();
            let totals = models.entry(slot.model.clone()).or_default();
            totals.add_at(slot, price);
            also(entry);
            if slot.purpose.is_estimated() {
                return;
            }
            match price {
                Some(price) if !price.is_free() => paid.add(slot, Some(price)),
                _ => unpaid.add(slot, price),
            }
            purposes
                .entry(slot.purpose)
                .or_default()
                .add_at(slot, price);
        })?;
        let mut models = Vec::from_iter(models);
        models.sort_by(|a, b| a.1.amount().descending(&b.1.amount()));
        let logs = logs(scope, env);
        Ok(Self {
            overview,
            paid,
            unpaid,
            models,
            purposes,
            inputs: Inputs::of(scope, &logs),
            misses: misses(scope, &logs),
            logs,
        })
    }
}

/// Each with its bill's spending.
pub fn logs(scope: &Scope, env: &Environment) -> Vec<Folded> {
    let billed = scope.slots().filter(|(_, bill, _)| !bill.is_overhead());
    let bills = billed.map(|(_, bill, _)| (bill.session.as_str(), bill));
    let bills: BTreeMap<&str, &Bill> = bills.collect();
    let trees = scope.index.trees();
    let logs = Vec::from_iter(trees.iter().flat_map(|tree| tree.logs()));
    let with_spending = |(path, entry): &(&Path, &fold::Entry)| {
        let bill = bills.get(entry.session.as_str())?;
        let mut log = fold::load(env, path).ok()??;
        log.summary.meter.spending.clone_from(&bill.spending);
        Some(log)
    };
    logs.par_iter().filter_map(with_spending).collect()
}

fn misses(scope: &Scope, logs: &[Folded]) -> Vec<PricedMiss> {
    let mut misses = Vec::new();
    for log in logs {
        let all = log.summary.meter.misses.iter();
        for miss in all.filter(|miss| scope.covers(miss.time_ms)) {
            let price = scope.prices.at(&miss.model, miss.time_ms, miss.prompt);
            misses.push(PricedMiss {
                session: log.header.id.clone(),
                miss: miss.clone(),
                amount: Amount::of(&miss.billed(), price.as_ref()),
            });
        }
    }
    misses.sort_by(|a, b| a.amount.descending(&b.amount));
    misses
}
