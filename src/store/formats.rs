//! Each document's version, and how its older formats are read.

use super::{
    Activity, Bill, Budgeted, Host, KnownCheckout, Learned, SessionRecord, Stored, Unlearned,
};
use crate::budget::{Calendar, RunningCosts};
use crate::compaction::Habits;
use crate::microskills::{NoMachine, clean_text};
use crate::session::{Decisions, DistillerState, MissingPrograms};
use crate::usage::SLOT_MS;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json};

macro_rules! in_first_format {
    ($($kind:ty),+) => {
        $(impl Stored for $kind {
            const FORMAT: u64 = 1;
        })+
    };
}

// A `String` is a link to another repository's key.
in_first_format!(
    Decisions,
    MissingPrograms,
    String,
    Calendar,
    DayCosts,
    Host,
    Habits,
    Budgeted,
    KnownCheckout,
    Unlearned
);

/// What `Calendar` took the place of: all sessions' costs on one local day.
#[derive(Serialize, Deserialize)]
pub struct DayCosts {
    #[serde(rename = "tab")]
    pub costs: RunningCosts,
}

impl Stored for Bill {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
        name_models(&mut body);
        let mut bill: Self = from_value(body)?;
        // Format 1 knew the time of its last request only to the quarter hour.
        let last = bill.spending.slots.last();
        bill.spending.through_ms = last.map_or(0, |slot| slot.time_ms + SLOT_MS - 1);
        Ok(bill)
    }
}

impl Stored for SessionRecord {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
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
            let reach =
                |(session, seq): (&String, &Value)| (session.clone(), json!({ "seq": seq }));
            let charged = reported
                .as_object()
                .into_iter()
                .flatten()
                .map(reach)
                .collect();
            account.insert("charged".to_owned(), Value::Object(charged));
            account.remove("unpriced");
        }
        let mut record: Self = from_value(json!({
            "repository": field("/repository"),
            "top": top,
            "session": session,
            "account": account,
            "announcing": field("/announcing"),
            "changes": worded_changes(field("/happenings")),
        }))?;
        record.session.guard.clean();
        Ok(record)
    }
}

impl Stored for Learned {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, body: Value) -> serde_json::Result<Self> {
        Ok(Self {
            needs_cleaning: true,
            ..from_value(body)?
        })
    }
}

impl Stored for DistillerState {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
        // The request that was waiting quotes words that are no longer kept.
        body.as_object_mut().map(|body| body.remove("queued"));
        from_value(body)
    }
}

impl Stored for Activity {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
        if let Some(loops) = body.get_mut("loops") {
            *loops = worded_changes(loops.take());
        }
        from_value(body)
    }
}

/// Format 1 stored each change as a sentence.
fn worded_changes(old: Value) -> Value {
    let change = |old: &Value| {
        let text = clean_text(old["text"].as_str().unwrap_or_default(), &NoMachine);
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
