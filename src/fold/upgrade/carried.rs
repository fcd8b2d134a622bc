//! Up to format 2, budgets had running totals in money. What those held and no bill does still counts toward budgets.

use crate::config::Period;
use crate::environment::{Environment, local_day};
use crate::money::ledger::{Marks, Numbering, Tally};
use crate::money::usage::{Cost, Mark, Prices};
use crate::store::Bill;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
struct Calendar {
    open: BTreeMap<String, OpenSession>,
    unlogged: BTreeMap<i64, Cost>,
}

#[derive(Deserialize)]
struct OpenSession {
    #[serde(rename = "reach")]
    counted: Mark,
    quarters: BTreeMap<i64, Cost>,
}

/// A session's line in format 1, which had a file for each day.
#[derive(Deserialize)]
struct DayLine {
    seq: u64,
    cost: Cost,
}

fn read(env: &Environment) -> Option<Calendar> {
    let body = |name: String| {
        let bytes = std::fs::read(env.store.root.join("days").join(name)).ok()?;
        Some(serde_json::from_slice::<Value>(&bytes).ok()?["body"].take())
    };
    if let Some(calendar) = body("calendar.json".to_owned()) {
        return serde_json::from_value(calendar).ok();
    }
    let mut day = body(format!("{}.json", local_day(env.now_ms)))?;
    let lines: BTreeMap<String, DayLine> = serde_json::from_value(day["tab"].take()).ok()?;
    let open = |(session, DayLine { seq, cost }): (String, DayLine)| {
        let counted = Mark { seq, time_ms: 0 };
        let quarters = [(env.span_of(Period::Day).start, cost)].into();
        (session, OpenSession { counted, quarters })
    };
    Some(Calendar {
        open: lines.into_iter().map(open).collect(),
        ..Calendar::default()
    })
}

/// `team` names the sessions to count, or is `None` for all.
pub fn add(
    env: &Environment,
    tally: &mut Tally,
    bills: &[&Bill],
    team: Option<&[&str]>,
    prices: &Prices,
) {
    let Some(calendar) = read(env) else { return };
    if team.is_none() {
        tally.carried.extend(calendar.unlogged);
    }
    for (session, OpenSession { counted, quarters }) in calendar.open {
        let own = || bills.iter().filter(|bill| bill.session == session);
        // A name with a space is that of an estimate or of `te`'s own calls, which bills hold.
        let is_wanted = !session.contains(' ') && team.is_none_or(|team| team.contains(&&*session));
        if !is_wanted || own().any(|bill| !counted.is_past(bill.spending.mark())) {
            continue;
        }
        let slots = own().flat_map(|bill| &bill.spending.slots);
        let first_ms = quarters.first_key_value().map_or(0, |(time, _)| *time);
        let logged =
            slots.filter(|it| it.time_ms >= first_ms && it.purpose.overhead_key().is_none());
        let priced =
            logged.filter_map(|slot| Some(prices.nearest_of_slot(slot)?.cost(&slot.tokens)));
        let mut billed: Cost = priced.sum();
        for (time_ms, cost) in quarters {
            let covered = if billed.usd < cost.usd { billed } else { cost };
            billed = billed - covered;
            tally.carried.push((time_ms, cost - covered));
        }
        let mut marks = Marks::default();
        marks.advance(Numbering::Log, counted);
        tally.note_marks(&session, marks);
    }
}
