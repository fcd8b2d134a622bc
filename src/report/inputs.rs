//! Shares out a bill's input among the tools and programs whose results it was.

use super::scope::Scope;
use crate::fold::Folded;
use crate::money::usage::inputs::Results;
use crate::money::usage::split::{Amount, Part, Split};
use std::collections::BTreeMap;

const SENT_AGAIN: [Part; 2] = [Part::History, Part::LostCache];

#[derive(Default)]
pub struct Share {
    pub name: String,
    pub calls: f64,
    /// Of sending the results, and of sending them again with each later request.
    pub amount: Amount,
}

/// Each costliest first.
pub struct Inputs {
    pub tools: Vec<Share>,
    pub programs: Vec<Share>,
}

impl Inputs {
    pub fn of(scope: &Scope, logs: &[Folded]) -> Self {
        let mut tools = BTreeMap::new();
        let mut programs = BTreeMap::new();
        for log in logs {
            for (results, calls, amount) in shares(scope, log) {
                let caller = &results.caller;
                add(&mut tools, &caller.tool, calls, amount);
                if let Some(program) = &caller.program {
                    add(&mut programs, program, calls, amount);
                }
            }
        }
        Self {
            tools: sorted(tools),
            programs: sorted(programs),
        }
    }
}

/// Where only some of a session's days are covered, each tool is taken to have had its usual share of them.
fn shares<'a>(scope: &Scope, log: &'a Folded) -> Vec<(&'a Results, f64, Amount)> {
    let meter = &log.summary.meter;
    let mut whole = Split::default();
    let mut covered = Split::default();
    for slot in &meter.spending.slots {
        let price = scope.prices.of_slot(slot);
        whole.add(slot, price.as_ref());
        if scope.covers(slot.time_ms) {
            covered.add(slot, price.as_ref());
        }
    }
    let results = &meter.inputs.results;
    // Bytes give only an estimate of tokens, and it must not come to more than was billed.
    let out_of = |billed: Amount, sent: fn(&Results) -> u64| {
        let estimated: u64 = results.iter().map(sent).sum();
        billed.tokens.max(estimated as f64).max(1.0)
    };
    let all_first = out_of(whole.get(Part::NewInput), |results| results.sent_first);
    let all_again = out_of(whole.sum(&SENT_AGAIN), |results| results.sent_again);
    let covered_share = covered.whole().tokens / whole.whole().tokens.max(1.0);
    let share = |results: &'a Results| {
        let first = covered.get(Part::NewInput);
        let again = covered.sum(&SENT_AGAIN);
        let mut amount = first.times(results.sent_first as f64 / all_first);
        amount += again.times(results.sent_again as f64 / all_again);
        (results, results.calls as f64 * covered_share, amount)
    };
    results.iter().map(share).collect()
}

fn add(shares: &mut BTreeMap<String, Share>, name: &str, calls: f64, amount: Amount) {
    let share = shares.entry(name.to_owned()).or_default();
    name.clone_into(&mut share.name);
    share.calls += calls;
    share.amount += amount;
}

fn sorted(shares: BTreeMap<String, Share>) -> Vec<Share> {
    let mut shares: Vec<Share> = shares.into_values().collect();
    shares.retain(|share| share.amount.tokens > 0.0);
    shares.sort_by(|a, b| a.amount.descending(&b.amount));
    shares
}
