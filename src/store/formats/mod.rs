//! Each document's version, and how its older formats are read.

mod links;
mod overhead;

pub(super) use links::LINK;

use super::{
    Activity, Bill, BudgetUnits, Budgeted, Changes, Host, Inherited, Job, KnownCheckout, Learned,
    Origins, OuterFolders, Recent, SessionRecord, Stored, Unlearned, Vacated,
};
use crate::call::harmless::is_harmless;
use crate::mechanisms::compaction::Habits;
use crate::mechanisms::facts::{NoMachine, clean_facts, clean_text};
use crate::mechanisms::loops::Rule;
use crate::money::ledger::{Marks, Numbering, Tally};
use crate::money::usage::{Cost, Mark, SLOT_MS};
use crate::session::{Change, Decisions, DistillerState, MissingPrograms, Reset};
use serde_json::{Value, from_value, json};

macro_rules! in_first_format {
    ($($kind:ty),+) => {
        $(impl Stored for $kind {
            const FORMAT: u64 = 1;
        })+
    };
}

in_first_format!(
    Origins,
    Vacated,
    Inherited,
    OuterFolders,
    Recent,
    Tally,
    BudgetUnits,
    Host,
    Job,
    Habits,
    Budgeted,
    KnownCheckout,
    Unlearned
);

impl Stored for Bill {
    const FORMAT: u64 = 3;

    fn upgrade(format: u64, mut body: Value) -> serde_json::Result<Self> {
        name_models(&mut body);
        let mut bill: Self = from_value(body)?;
        if format == 1 {
            // It knew the time of its last request only to the quarter hour.
            let last = bill.spending.slots.last();
            bill.spending.through_ms = last.map_or(0, |slot| slot.time_ms + SLOT_MS - 1);
        }
        Ok(bill)
    }
}

impl Stored for SessionRecord {
    const FORMAT: u64 = 3;

    fn upgrade(format: u64, mut body: Value) -> serde_json::Result<Self> {
        if format == 1 {
            body = session_in_format_2(body);
        }
        body["account"]["turn"] = json!(turn_of(&body["account"]));
        drop_hashes(&mut body["session"]);
        let mut record: Self = from_value(body)?;
        clean_changes(&mut record.changes);
        Ok(record)
    }
}

/// Up to format 2, commands and outputs were hashed with no key. The guard keeps only what it has said.
fn drop_hashes(session: &mut Value) {
    let said = session["guard"].take();
    session["guard"] = json!({
        "nudges": said["nudges"].as_u64().unwrap_or_default(),
        "told_person": said["noticed"].as_bool().unwrap_or_default(),
    });
    for list in ["/told", "/context/reads", "/context/last/reads"] {
        if let Some(hashes) = session.pointer_mut(list) {
            *hashes = json!([]);
        }
    }
}

/// Up to format 2, a turn's cost was money, with how far each session had been charged.
fn turn_of(account: &Value) -> Tally {
    let mut turn = Tally::default();
    let cost: Cost = from_value(account["turn"].clone()).unwrap_or_default();
    turn.carried.push((0, cost));
    for (session, charged) in account["charged"].as_object().into_iter().flatten() {
        let mut marks = Marks::default();
        let mark: Mark = from_value(charged.clone()).unwrap_or_default();
        marks.advance(Numbering::Log, mark);
        turn.note_marks(session, marks);
    }
    turn
}

fn session_in_format_2(mut body: Value) -> Value {
    name_models(&mut body);
    let mut field = |path: &str| body.pointer_mut(path).map(Value::take).unwrap_or_default();
    let top = field("/top");
    let session = json!({
        "is_subagent": !top.is_null(),
        "guard": field("/live/guard"),
        "envelope": field("/live/envelope"),
        "told": field("/live/told"),
        "tools": field("/plan"),
        "asks": field("/asks"),
        "context": field("/context"),
    });
    let mut account = field("/account");
    if let Some(account) = account.as_object_mut() {
        let reported = account.remove("reported").unwrap_or_default();
        let mark = |(session, seq): (&String, &Value)| (session.clone(), json!({ "seq": seq }));
        let charged = reported
            .as_object()
            .into_iter()
            .flatten()
            .map(mark)
            .collect();
        account.insert("charged".to_owned(), Value::Object(charged));
        account.remove("unpriced");
    }
    json!({
        "repository": field("/repository"),
        "top": top,
        "session": session,
        "account": account,
        "announcing": field("/announcing"),
        "changes": worded_changes(field("/happenings")),
    })
}

impl Stored for Decisions {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, body: Value) -> serde_json::Result<Self> {
        let reset = body["reset_ms"].as_i64().map(|time_ms| match time_ms {
            i64::MAX => Reset::Everything,
            _ => Reset::WorkBegunBy(time_ms),
        });
        Ok(Self {
            reset,
            ..from_value(body)?
        })
    }
}

impl Stored for MissingPrograms {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, body: Value) -> serde_json::Result<Self> {
        let mut missing: Self = from_value(body)?;
        for facts in missing.0.values_mut() {
            clean_facts(facts, &NoMachine);
        }
        Ok(missing)
    }
}

impl Stored for Learned {
    const FORMAT: u64 = 3;

    fn upgrade(_format: u64, body: Value) -> serde_json::Result<Self> {
        Ok(Self {
            needs_cleaning: true,
            ..from_value(body)?
        })
    }
}

impl Stored for DistillerState {
    const FORMAT: u64 = 3;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
        // The request that was waiting quotes words that are no longer kept.
        body.as_object_mut().map(|body| body.remove("queued"));
        from_value(body)
    }
}

impl Stored for Activity {
    const FORMAT: u64 = 3;

    fn upgrade(format: u64, mut body: Value) -> serde_json::Result<Self> {
        if let Some(loops) = body.get_mut("loops").filter(|_| format == 1) {
            *loops = worded_changes(loops.take());
        }
        let mut activity: Self = from_value(body)?;
        clean_changes(&mut activity.loops);
        Ok(activity)
    }
}

/// Up to format 2, a piece of a password could pass for a program or a host.
fn clean_changes(changes: &mut Changes) {
    for done in &mut changes.0 {
        match &mut done.change {
            Change::Facts(lines) => lines.clear(),
            Change::Hint(text) | Change::Worded { text, .. } => {
                *text = clean_text(text, &NoMachine);
            }
            Change::Nudge(found) | Change::Notice(found) => {
                if !found.tool.is_empty() && !is_harmless(&found.tool) {
                    found.tool = "…".to_owned();
                }
                if let Rule::Judge { advice, .. } = &mut found.rule {
                    *advice = None;
                }
            }
            _ => {}
        }
    }
}

/// Format 1 stored each change as a sentence.
fn worded_changes(old: Value) -> Value {
    let change = |old: &Value| {
        let text = old["text"].as_str().unwrap_or_default();
        json!({
            "time_ms": old["time_ms"],
            "session": old["session"],
            "shadow": old["shadow"],
            "change": { "worded": { "kind": old["kind"], "text": text } },
        })
    };
    old.as_array().into_iter().flatten().map(change).collect()
}

/// Format 1 knew a model by its name alone.
pub fn name_models(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(name_models),
        Value::Object(fields) => {
            for (key, field) in fields {
                if key == "model" && field.is_string() {
                    *field = json!({ "name": field.take() });
                } else {
                    name_models(field);
                }
            }
        }
        _ => {}
    }
}
