//! The tab beside the chat.

use super::{budgets, money};
use crate::call::safe::printable;
use crate::cli::context::Context;
use crate::cli::learning::tools;
use crate::cli::money::analysis::Analysis;
use crate::cli::money::scope::{self, Scope};
use crate::cli::this_session;
use crate::config::Settings;
use crate::environment::Memory;
use crate::microskills::own_line_id;
use crate::say;
use crate::session::Change;
use crate::store::{DatedChange, SessionRecord};
use crate::toolprune::State;
use crate::wording::{self, effects};
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Serialize)]
struct List {
    title: String,
    note: Option<String>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    text: String,
    detail: Option<String>,
    button: Option<Button>,
}

/// It runs `te panel REQUEST VALUE`.
#[derive(Serialize)]
struct Button {
    label: String,
    request: &'static str,
    value: String,
}

pub fn view(id: &str, mut record: SessionRecord, context: &mut Context) -> Result<Value> {
    // Unlike what `/te` prints, none of this reaches the log, so it can cover every repository.
    let mut scope = Scope::for_report(&scope::Args::everywhere(), context)?;
    let env = &context.env;
    let today = money::totals_in(env.today(), &scope);
    let month = money::totals_in(env.this_month(), &scope);
    scope.session = Some(id.to_owned());
    let analysis = Analysis::of(&scope, env, |_| {})?;
    let own_log = analysis.logs.iter().find(|log| log.header.id == id);
    let resolved = env.settings(Some(&record.repository.key));
    let settings = &resolved.settings;
    let memory = env.memory(&record.repository)?;
    let used = budgets::used(id, &mut record, settings, env)?;
    let mut notes = scope.unread.clone();
    notes.extend(analysis.overview.notes(&scope));
    notes.extend(wording::settings::warnings(&resolved.warnings));
    let label = printable(&record.repository.label);
    Ok(json!({
        "figures": [
            money::figure(say!("panel-this-session"), &analysis.overview.total, &scope),
            money::figure(say!("panel-today"), &today, &scope),
            money::figure(say!("panel-this-month"), &month, &scope),
        ],
        "notes": notes.iter().map(|note| printable(note)).collect::<Vec<_>>(),
        "splits": money::splits(&analysis, &scope),
        "curve": own_log.and_then(|log| money::curve(&log.summary.meter)),
        "lists": [
            changes(&this_session::changes(id, context)?, id, &scope),
            facts(&memory, settings, &label),
            hidden_tools(&memory, settings, &label),
        ],
        "budgets": budgets::form(&used, &resolved),
        "wait": {
            "label": say!("panel-wait"),
            "note": scope.peak_hours(&record.session.context.model),
            "is_on": record.session.waiting.chosen == Some(true),
        },
    }))
}

fn changes(changes: &[DatedChange], id: &str, scope: &Scope) -> List {
    let mut rows = Vec::new();
    for done in changes {
        let kind = effects::kind(done, this_session::was_missed(done, id, &scope.index));
        let texts = match &done.change {
            Change::Facts(lines) => lines.clone(),
            other => vec![effects::change(other)],
        };
        rows.extend(texts.iter().map(|text| Row {
            text: printable(text),
            detail: Some(format!("{} · {kind}", effects::clock(done.time_ms))),
            button: None,
        }));
    }
    List {
        title: say!("panel-changes"),
        note: rows.is_empty().then(|| say!("panel-no-changes")),
        rows,
    }
}

/// Those that the model can get, and those that it would get had they not been forgotten.
fn facts(memory: &Memory, settings: &Settings, repository: &str) -> List {
    let known = memory.known(settings);
    let teacher = known.teacher();
    let block = teacher.block();
    let choices = &memory.decisions.facts;
    let own = choices.own_lines.iter();
    let mut facts = Vec::from_iter(own.map(|line| (own_line_id(line), line.clone(), None)));
    for fact in teacher.facts {
        let id = fact.subject.id();
        if block.shown.contains(&fact.subject.key()) || choices.forgotten.contains(&id) {
            facts.push((id, teacher.line(fact), None));
        } else if teacher.hint_for(fact).is_some() {
            facts.push((id, teacher.line(fact), Some(say!("panel-only-hint"))));
        }
    }
    let row = |(id, text, detail): (String, String, Option<String>)| {
        let is_forgotten = choices.forgotten.contains(&id);
        let (label, request) = if is_forgotten {
            (say!("panel-restore"), "unforget")
        } else {
            (say!("panel-forget"), "forget")
        };
        Row {
            text: printable(&text),
            detail: is_forgotten.then(|| say!("panel-forgotten")).or(detail),
            button: Some(Button {
                label,
                request,
                value: id,
            }),
        }
    };
    let note = if !settings.enabled || settings.shadow {
        Some(say!("panel-facts-not-sent"))
    } else {
        facts.is_empty().then(|| say!("panel-no-facts"))
    };
    List {
        title: say!("panel-facts", repository = repository),
        note,
        rows: facts.into_iter().map(row).collect(),
    }
}

fn hidden_tools(memory: &Memory, settings: &Settings, repository: &str) -> List {
    let known = memory.known(settings);
    let catalog = known.catalog();
    let rulings = known.rulings(&catalog);
    let mut groups: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for ruling in &rulings {
        let group = ruling.tool.group_name();
        match ruling.state {
            State::Hidden => groups.entry(group).or_default().push(&ruling.tool.name),
            // It keeps its row, so that a slip can be taken back.
            State::Restored => {
                groups.entry(group).or_default();
            }
            _ => {}
        }
    }
    let row = |(group, hidden): (&str, Vec<&str>)| {
        let (label, request, detail) = if hidden.is_empty() {
            (say!("panel-hide"), "hide", say!("tool-restored"))
        } else {
            (say!("panel-restore"), "restore", hidden.join(", "))
        };
        Row {
            text: printable(group),
            detail: (detail != group).then(|| printable(&detail)),
            button: Some(Button {
                label,
                request,
                value: group.to_owned(),
            }),
        }
    };
    List {
        title: say!("panel-tools", repository = repository),
        note: Some(say!(
            "panel-tools-note",
            summary = tools::summary(&rulings, settings)
        )),
        rows: groups.into_iter().map(row).collect(),
    }
}
