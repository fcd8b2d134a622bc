//! What a person should know on the start screen, before the first prompt.

use super::row::Row;
use super::{Page, budgets};
use crate::cli::context::Context;
use crate::config::{Effort, Settings, Value as _};
use crate::session::{Gate, Mechanism, SetByTe};
use crate::wording::effects;
use crate::{fold, say};
use anyhow::Result;
use serde_json::{Value, json};

pub fn view(page: &Page, context: &mut Context) -> Result<Value> {
    let env = &context.env;
    let resolved = env.settings(Some(&page.record.repository.key));
    let settings = &resolved.settings;
    let prices = env.prices().0;
    let books = fold::books(env, &page.id, settings, &prices)?;
    let mut rows = Vec::new();
    for used in &page.budgets(&books, settings) {
        let text = if used.is_reached() {
            say!("panel-start-spent", limit = used.limit.key())
        } else if used.is_nearly_reached() {
            say!("panel-start-near", limit = used.limit.key())
        } else {
            continue;
        };
        rows.push(budgets::row(&text, used.limit, Some(used), &resolved));
    }
    rows.extend(route(settings));
    Ok(json!({ "rows": rows }))
}

/// DSH's picker shows its own saved default until the first request has gone.
fn route(settings: &Settings) -> Option<Row> {
    let set = SetByTe {
        model: settings.model.clone(),
        effort: (settings.effort != Effort::Off).then(|| settings.effort.show()),
    };
    let is_applied = set != SetByTe::default() && Gate::of(settings).applies(Mechanism::Routing);
    is_applied.then(|| {
        Row::new(&say!("panel-start-route", route = effects::route(&set)))
            .id("route")
            .details([say!("panel-start-route-detail")])
    })
}
