//! The plan of `te save`, with a switch for each step.

use super::row::{List, Row, Widget};
use crate::cli::context::Context;
use crate::cli::save;
use crate::say;
use anyhow::Result;
use serde_json::{Value, json};

pub fn view(context: &mut Context) -> Result<Value> {
    let offer = save::offer(context)?;
    let mut notes = Vec::from_iter(offer.saved);
    notes.push(offer.headline);
    if offer.rows.iter().any(|step| step.has_switch) {
        notes.push(say!("panel-plan-note"));
    }
    notes.extend(offer.notes);
    let mut rows = Vec::new();
    for step in offer.rows {
        let saving = step.saving.map(|it| say!("panel-step-saves", amount = it));
        let mut row = Row::new(&step.title).details(saving.into_iter().chain([step.detail]));
        if step.has_switch {
            let (id, value) = (format!("step-{}", step.id), step.is_taken);
            let switch = Widget::Switch { value };
            row = row.id(&id).control(switch, "step", &[&step.id]);
        }
        rows.push(row);
    }
    if let Some((heading, lines)) = offer.since.split_first() {
        rows.push(Row::new(heading).details(lines.to_vec()));
    }
    let title = say!("panel-plan");
    Ok(json!({ "lists": [List { title, notes, rows }] }))
}
