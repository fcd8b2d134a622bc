//! The versions of the fold's own documents, and how their older formats are read.

use crate::fold::index::Index;
use crate::fold::log::Folded;
use crate::store::{Stored, name_models};
use serde_json::{Value, from_value, json};

impl Stored for Folded {
    const FORMAT: u64 = 3;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
        name_models(&mut body);
        let made = body.pointer_mut("/summary/compactions/made");
        if let Some(made) = made.map(Value::take) {
            body["summary"]["trace"] = json!({ "settled": made });
        }
        from_value(body)
    }
}

impl Stored for Index {
    const FORMAT: u64 = 3;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
        for (_, entry) in body["logs"].as_object_mut().into_iter().flatten() {
            entry["long_requests"] = entry["long"]["requests"].as_u64().unwrap_or(0).into();
            entry["is_compacted"] = entry["priced_at"].is_u64().into();
        }
        body["is_upgraded"] = false.into();
        from_value(body)
    }
}
