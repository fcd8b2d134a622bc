//! The plan as DSH's window shows it: worded, with a switch for each step that `te` can take.

use super::edits;
use super::since::Since;
use super::situation::Situation;
use crate::call::safe::printable;
use crate::cli::compactions::saved;
use crate::cli::context::Context;
use crate::cli::money::plan::{self as words, StepWords};
use crate::environment::local_day;
use crate::report::plan::{Step, Taken};
use crate::report::savings::Savings;
use crate::say;
use crate::wording::window;
use anyhow::Result;
use serde::Serialize;

/// In order of risk.
const ORDER: [&str; 6] = [
    "peak_hours",
    "compaction",
    "repository_compaction",
    "effort",
    "subagent_model",
    "model",
];

pub struct Offer {
    pub headline: String,
    /// What `te` has saved since it was installed.
    pub saved: Option<String>,
    pub notes: Vec<String>,
    pub rows: Vec<OfferRow>,
    /// How sessions have gone since a step was taken.
    pub since: Vec<String>,
}

#[derive(Serialize)]
pub struct OfferRow {
    pub id: String,
    pub title: String,
    pub saving: Option<String>,
    pub detail: String,
    pub is_taken: bool,
    pub has_switch: bool,
}

pub fn offer(context: &mut Context) -> Result<Offer> {
    let Situation { scope, logs, plan } = &Situation::of(context)?;
    let taken = |step: &Taken| OfferRow {
        id: step.topic.clone(),
        title: printable(&title_of(step)),
        saving: None,
        detail: say!("save-taken-on", day = local_day(step.time_ms).to_string()),
        is_taken: true,
        has_switch: true,
    };
    let open = |step: &Step| {
        let words = StepWords::of(&step.change, plan, scope);
        let basis = words.basis_of(step);
        OfferRow {
            id: step.change.topic().to_owned(),
            title: printable(&words.title),
            saving: Some(scope.money(step.saving).to_string()),
            detail: in_window(&say!("save-detail", risk = words.risk, basis = basis)),
            is_taken: false,
            has_switch: step.has_settings(),
        }
    };
    let mut rows = Vec::from_iter(plan.taken.iter().map(taken));
    rows.retain(|row| plan.steps.iter().all(|step| step.change.topic() != row.id));
    rows.extend(plan.steps.iter().map(open));
    // A row must stay in its place when its switch is moved.
    rows.sort_by_key(|row| {
        ORDER
            .iter()
            .position(|id| *id == row.id)
            .unwrap_or(ORDER.len())
    });
    let since = Since::of(&plan.taken, scope, logs);
    Ok(Offer {
        headline: printable(&words::headline(plan, scope)),
        saved: Savings::of(scope, &context.env).map(|savings| saved(&savings, scope)),
        notes: Vec::from_iter(words::notes(plan, scope).iter().map(|note| in_window(note))),
        rows,
        since: since.map(|since| since.lines(scope)).unwrap_or_default(),
    })
}

fn in_window(text: &str) -> String {
    printable(&window::plain(text))
}

fn title_of(step: &Taken) -> String {
    let to = step.edits.first().map_or("", |edit| &edit.value);
    match step.topic.as_str() {
        "peak_hours" => say!("step-hours"),
        "compaction" => say!("step-compaction"),
        "effort" => say!("taken-effort", to = to),
        "subagent_model" => say!("taken-subagent-model", to = to),
        _ => say!("taken-model", to = to),
    }
}

pub fn take(id: &str, context: &mut Context) -> Result<String> {
    let situation = Situation::of(context)?;
    edits::take(&situation.choose(&[id.to_owned()])?, context)?;
    let done = edits::with_obstacle(say!("panel-step-taken"), &context.env);
    Ok(in_window(&done))
}

/// `None` undoes every step.
pub fn undo(id: Option<&str>, context: &mut Context) -> Result<String> {
    edits::undo(id.map(String::from).as_slice(), context)
}
