//! What `te why` and `te report` both say about a bill.

use super::advice::Wording;
use super::figures::Overview;
use super::findings::findings;
use super::scope::{Entry, Scope};
use super::tools::{Inputs, Share};
use crate::cli::compactions::Compactions;
use crate::environment::Environment;
use crate::fold::{self, Folded};
use crate::usage::advice::{Advice, Adviser};
use crate::usage::split::{Amount, Part, Split};
use crate::usage::{Miss, ModelId, Totals};
use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// The fields of `split` in JSON.
const SPLIT_KEYS: [(&str, &[Part]); 5] = [
    ("fixed_prefix", &[Part::FixedPrefix]),
    ("history", &[Part::History]),
    ("new_input", &[Part::NewInput]),
    ("output", &[Part::Reasoning, Part::Answers]),
    ("lost_cache", &[Part::LostCache]),
];

pub struct PricedMiss {
    pub session: String,
    pub miss: Miss,
    pub amount: Amount,
}

pub struct Analysis {
    pub overview: Overview,
    pub paid: Split,
    /// Of the requests that are free or have no price.
    pub unpaid: Split,
    /// Costliest first, as are the misses.
    pub models: Vec<(ModelId, Totals)>,
    pub inputs: Inputs,
    pub misses: Vec<PricedMiss>,
    pub compactions: Compactions,
    pub advice: Vec<Advice>,
    /// The logs behind the bill that DSH still has, or that are still evidence.
    pub logs: Vec<Folded>,
}

impl Analysis {
    /// `also` sees each entry that is in the total.
    pub fn of(scope: &Scope, env: &Environment, mut also: impl FnMut(&Entry)) -> Result<Self> {
        let mut paid = Split::default();
        let mut unpaid = Split::default();
        let mut models: BTreeMap<ModelId, Totals> = BTreeMap::new();
        let mut adviser = Adviser::default();
        let overview = Overview::of(scope, |entry| {
            let slot = entry.slot;
            let price = entry.price.as_ref();
            match price {
                Some(price) if !price.is_free() => paid.add(slot, Some(price)),
                _ => unpaid.add(slot, price),
            }
            let totals = models.entry(slot.model.clone()).or_default();
            totals.add_at(slot, price);
            adviser.add(slot, price, entry.is_subagent, &scope.prices);
            also(entry);
        })?;
        let mut models = Vec::from_iter(models);
        models.sort_by(|a, b| a.1.amount().descending(&b.1.amount()));
        let logs = logs(scope, env);
        Ok(Self {
            overview,
            paid,
            unpaid,
            models,
            inputs: Inputs::of(scope, &logs),
            misses: misses(scope, &logs),
            compactions: Compactions::of(scope, env, None),
            advice: adviser.advise(findings(scope, env, &logs)),
            logs,
        })
    }

    pub fn to_json(&self, scope: &Scope) -> Value {
        let sum = |parts: &[Part]| {
            let mut amount = self.paid.sum(parts);
            amount += self.unpaid.sum(parts);
            amount
        };
        let mut report = self.overview.to_json(scope);
        for (key, parts) in SPLIT_KEYS {
            report["split"][key] = json!(sum(parts).cost);
            report["split_tokens"][key] = json!(sum(parts).tokens as u64);
        }
        report["reasoning"] = amount_json(&sum(&[Part::Reasoning]));
        report["models"] = self.models.iter().map(model_json).collect();
        report["tools"] = self.inputs.tools.iter().map(share_json).collect();
        report["programs"] = self.inputs.programs.iter().map(share_json).collect();
        report["cache_misses"] = self.misses.iter().map(miss_json).collect();
        report["compactions"] = self.compactions.to_json();
        let advice = self.advice.iter().map(|advice| advice_json(advice, scope));
        report["advice"] = advice.collect();
        report
    }
}

fn logs(scope: &Scope, env: &Environment) -> Vec<Folded> {
    let billed = scope.slots().map(|(_, bill, _)| bill.session.as_str());
    let billed: BTreeSet<&str> = billed.collect();
    let trees = scope.index.trees();
    let mut logs = Vec::from_iter(trees.iter().flat_map(|tree| tree.logs()));
    logs.retain(|(_, entry)| billed.contains(entry.session.as_str()));
    logs.par_iter()
        .filter_map(|(path, _)| fold::load(env, path).ok()?)
        .collect()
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

fn amount_json(amount: &Amount) -> Value {
    json!({
        "tokens": amount.tokens.round() as u64,
        "cost": amount.cost,
        "unpriced_tokens": amount.unpriced_tokens.round() as u64,
    })
}

fn model_json((model, totals): &(ModelId, Totals)) -> Value {
    let mut object = totals.to_json();
    object["provider"] = json!(model.provider);
    object["model"] = json!(model.name);
    object
}

fn share_json(share: &Share) -> Value {
    let mut object = amount_json(&share.amount);
    object["name"] = json!(share.name);
    object["calls"] = json!(share.calls.round() as u64);
    object
}

fn miss_json(priced: &PricedMiss) -> Value {
    let mut object = amount_json(&priced.amount);
    object["session"] = json!(priced.session);
    object["time_ms"] = json!(priced.miss.time_ms);
    object["request"] = json!(priced.miss.request);
    object["cause"] = json!(priced.miss.cause);
    object
}

fn advice_json(advice: &Advice, scope: &Scope) -> Value {
    let wording = Wording::of(advice, scope);
    json!({
        "topic": wording.topic,
        "amount": advice.saving.cost,
        "unpriced_tokens": advice.saving.unpriced_tokens.round() as u64,
        "is_estimate": true,
        "text": wording.text,
        "command": wording.command,
    })
}
