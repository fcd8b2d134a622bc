//! The tab's lists of what `te` did in the session, and has learned in its repository.

use super::row::{List, Row, Widget};
use crate::call::safe::printable;
use crate::cli::learning::tools;
use crate::cli::this_session;
use crate::config::Settings;
use crate::environment::Memory;
use crate::fold::Index;
use crate::mechanisms::facts::own_line_id;
use crate::mechanisms::tools::State;
use crate::say;
use crate::session::Change;
use crate::store::DatedChange;
use crate::wording::effects;
use std::collections::BTreeMap;

pub fn changes(changes: &[DatedChange], id: &str, index: &Index) -> List {
    let mut rows = Vec::new();
    for done in changes {
        let texts = match &done.change {
            Change::Facts(lines) => lines.iter().map(|line| told(line)).collect(),
            Change::Hint(text) => vec![told(text)],
            other => vec![effects::change(other)],
        };
        let kind = effects::kind(done, this_session::was_missed(done, id, index));
        let detail = format!("{} · {kind}", effects::clock(done.time_ms));
        rows.extend((texts.iter()).map(|text| Row::new(text).details([detail.clone()])));
    }
    List {
        title: say!("panel-changes"),
        notes: Vec::from_iter(rows.is_empty().then(|| say!("panel-no-changes"))),
        rows,
    }
}

fn told(text: &str) -> String {
    say!("panel-told", text = text)
}

/// Those that the model can get, and those that it would get had they not been forgotten.
pub fn facts(memory: &Memory, settings: &Settings, repository: &str) -> List {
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
        let (label, request, detail) = if choices.forgotten.contains(&id) {
            let detail = Some(say!("panel-forgotten"));
            (say!("panel-restore"), "unforget", detail)
        } else {
            (say!("panel-forget"), "forget", detail)
        };
        Row::new(&text)
            .id(&format!("fact-{id}"))
            .details(detail)
            .control(Widget::Button { label }, request, &[&id])
    };
    let note = if !settings.enabled || settings.shadow {
        Some(say!("panel-facts-not-sent"))
    } else {
        facts.is_empty().then(|| say!("panel-no-facts"))
    };
    List {
        title: say!("panel-facts", repository = printable(repository)),
        notes: Vec::from_iter(note),
        rows: facts.into_iter().map(row).collect(),
    }
}

pub fn hidden_tools(memory: &Memory, settings: &Settings, repository: &str) -> List {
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
            (say!("panel-undo"), "unrestore", say!("panel-restored"))
        } else {
            (say!("panel-restore"), "restore", hidden.join(", "))
        };
        Row::new(group)
            .id(&format!("tool-{group}"))
            .details((detail != group).then_some(detail))
            .control(Widget::Button { label }, request, &[group])
    };
    let summary = tools::summary(&rulings, settings);
    List {
        title: say!("panel-tools", repository = printable(repository)),
        notes: vec![say!("panel-tools-note", summary = summary)],
        rows: groups.into_iter().map(row).collect(),
    }
}
