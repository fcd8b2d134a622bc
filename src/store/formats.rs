//! Each document's version, and how its older formats are read.

use super::{Activity, Bill, Learned, SessionRecord, Stored};
use crate::session::{Decisions, Distillery};
use crate::usage::SLOT_MS;
use crate::usage::budget::Day;
use serde_json::{Value, from_value, json};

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
        from_value(body)
    }
}

impl Stored for Learned {
    const FORMAT: u64 = 2;
}

impl Stored for Distillery {
    const FORMAT: u64 = 2;
}

impl Stored for Activity {
    const FORMAT: u64 = 2;
}

impl Stored for Decisions {
    const FORMAT: u64 = 1;
}

impl Stored for Day {
    const FORMAT: u64 = 1;
}

/// A link to another repository's key.
impl Stored for String {
    const FORMAT: u64 = 1;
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
