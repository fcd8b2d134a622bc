//! A report as JSON.

use crate::cli::output::when;
use crate::money::budget::Used;
use crate::money::usage::split::{Amount, Part};
use crate::money::usage::{ModelId, Totals};
use crate::report::inputs::Share;
use crate::report::{By, Overview, PricedMiss, Report, Scope, Span, Subtotal};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The fields of `split` in JSON.
const SPLIT_KEYS: [(&str, &[Part]); 5] = [
    ("fixed_prefix", &[Part::FixedPrefix]),
    ("history", &[Part::History]),
    ("new_input", &[Part::NewInput]),
    ("output", &[Part::Reasoning, Part::Answers]),
    ("lost_cache", &[Part::LostCache]),
];

impl Overview {
    pub fn to_json(&self, scope: &Scope) -> Value {
        let period = |(span, totals): &(Span, Totals)| {
            let mut period = totals.to_json();
            period["since"] = span.first.to_string().into();
            period["until"] = span.last.to_string().into();
            period
        };
        json!({
            "total": self.total.to_json(),
            "estimated": {
                "web_searches": self.searches.to_json(),
                "cut_off_requests": self.cut_off.to_json(),
            },
            "plans": {
                "requests": self.on_plans.requests,
                "worth_usd": self.on_plans.cost.usd,
                "worth_cny": self.on_plans.cost.cny,
            },
            "this_period": self.periods.first().map(period),
            "last_period": self.periods.get(1).map(period),
            "unread": scope.unread,
            "notes": ([scope.caveats(), self.notes(scope)].concat()),
        })
    }
}

impl Report {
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
        let stop = |(session, used): &(String, Used)| json!({ "session": session, "key": used.limit.key() });
        report["budget_stops"] = scope.stops.iter().map(stop).collect();
        report["models"] = self.models.iter().map(model_json).collect();
        let purposes = self.purposes.iter();
        let purposes = purposes.map(|(purpose, totals)| (purpose, totals.to_json()));
        report["purposes"] = json!(BTreeMap::from_iter(purposes));
        report["tools"] = self.inputs.tools.iter().map(share_json).collect();
        report["programs"] = self.inputs.programs.iter().map(share_json).collect();
        report["cache_misses"] = self.misses.iter().map(miss_json).collect();
        report
    }
}

impl Subtotal {
    pub fn to_json(&self, by: &[By]) -> Value {
        let mut object = self.totals.to_json();
        for (by, name) in by.iter().zip(&self.names) {
            object[by.key()] = name.as_str().into();
        }
        if by == [By::Session] {
            object["repository"] = self.repository.as_str().into();
            object["model"] = self.costliest_model().into();
            object["started"] = when(self.first_ms).into();
        }
        object
    }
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
