//! The tab's figures, which are those of `te usage` and `te why`.

use crate::cli::money::figures::percent;
use crate::cli::money::sections::{self, cause_name, part_name};
use crate::money::usage::split::{Part, Split};
use crate::money::usage::{Meter, Totals, short_count};
use crate::report::{Report, Scope};
use crate::say;
use serde_json::{Value, json};

pub fn figure(label: String, totals: &Totals, scope: &Scope) -> Value {
    json!({
        "label": label,
        "cost": scope.total_cost(totals),
        "detail": say!("panel-requests", count = totals.requests),
        "usage": totals.to_json(),
    })
}

pub fn splits(report: &Report, scope: &Scope) -> Vec<Value> {
    let describe = |(title, split): (String, &Split)| {
        let whole = split.whole();
        let part = |part| {
            let amount = split.get(part);
            let share = amount.share_of(&whole);
            let figure = if whole.cost.usd > 0.0 {
                scope.price_of(&amount)
            } else {
                short_count(amount.tokens)
            };
            json!({
                "name": part_name(part),
                "meaning": meaning(part),
                "figure": figure,
                "share": share,
                "percent": percent(share),
            })
        };
        json!({ "title": title, "parts": split.parts().map(part).collect::<Vec<_>>() })
    };
    sections::splits(report).into_iter().map(describe).collect()
}

fn meaning(part: Part) -> String {
    match part {
        Part::FixedPrefix => say!("panel-part-fixed-prefix"),
        Part::History => say!("panel-part-history"),
        Part::NewInput => say!("panel-part-new-input"),
        Part::Reasoning => say!("panel-part-reasoning"),
        Part::Answers => say!("panel-part-answers"),
        Part::LostCache => say!("panel-part-lost-cache"),
    }
}

/// `None` until there are two requests to draw a line between.
pub fn curve(meter: &Meter) -> Option<Value> {
    if meter.curve.len() < 2 {
        return None;
    }
    let mark = |kind: &str, request: u64, what: String| {
        let text = say!("panel-mark", number = request + 1, what = what);
        json!({ "kind": kind, "request": request, "text": text })
    };
    let mut marks = Vec::new();
    // A compaction always misses the cache, and is one mark.
    let misses = meter.misses.iter();
    for miss in misses.filter(|miss| !meter.compactions.contains(&miss.request)) {
        let what = say!("panel-mark-miss", cause = cause_name(miss.cause));
        marks.push(mark("miss", miss.request, what));
    }
    for request in &meter.compactions {
        marks.push(mark("compaction", *request, say!("panel-mark-compaction")));
    }
    for request in &meter.nudges {
        marks.push(mark("nudge", *request, say!("panel-mark-nudge")));
    }
    marks.sort_by_key(|mark| mark["request"].as_u64());
    Some(json!({
        "title": say!("panel-curve"),
        "points": meter.curve,
        "requests": meter.requests,
        "largest": meter.largest_context,
        "caption": say!("panel-curve-caption", count = meter.requests, tokens = short_count(meter.largest_context as f64)),
        "marks": marks,
    }))
}
