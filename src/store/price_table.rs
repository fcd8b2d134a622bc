//! Says what is wrong in the user's price table.

use crate::money::usage::Prices;
use crate::money::usage::prices::{Problem, TableError};
use crate::say;
use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

pub fn check(table: &Map<String, Value>) -> Result<()> {
    if table.is_empty() {
        return Ok(());
    }
    let prices = Prices::built_in().extended(table);
    prices.map(drop).map_err(|error| anyhow!(word(error)))
}

fn word(error: TableError) -> String {
    let problem = match error.problem {
        Problem::UnknownKey(found, known) => {
            say!("table-unknown-key", found = found, known = known.join(", "))
        }
        Problem::Missing(key) => say!("table-missing", key = key),
        Problem::NoRates => say!("table-no-rates"),
        Problem::NotAnObject(found) => say!("table-not-an-object", found = found),
        Problem::NotANumber(found) => say!("table-not-a-number", found = found),
        Problem::NotAboveZero => say!("table-not-above-zero"),
        Problem::NotADate(found) => say!("table-not-a-date", found = found),
        Problem::NotHours(found) => say!("table-not-hours", found = found),
        Problem::NotASwitch(found) => say!("table-not-a-switch", found = found),
        Problem::NotAName(found) => say!("table-not-a-name", found = found),
        Problem::AliasWithoutPrice(model) => {
            say!("table-alias-without-price", model = format!("{model:?}"))
        }
    };
    match error.key {
        Some(key) => say!("table-under", key = format!("{key:?}"), problem = problem),
        None => problem,
    }
}
