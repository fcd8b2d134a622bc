//! The tab beside the chat.

use super::row::{List, Row, Widget};
use super::{Page, budgets, compactions, learning, money};
use crate::call::safe::printable;
use crate::cli::context::Context;
use crate::cli::money::scope;
use crate::cli::this_session;
use crate::config::{Limit, Resolved};
use crate::money::budget::Used;
use crate::report::savings::Compactions;
use crate::report::{Report, Scope, Span};
use crate::{fold, say, wording};
use anyhow::Result;
use serde_json::{Value, json};

pub fn view(page: &Page, context: &mut Context) -> Result<Value> {
    let (id, repository) = (&page.id, &page.record.repository);
    // Unlike what `/te` prints, none of this reaches the log, so it can cover every repository.
    let mut scope = Scope::for_report(&scope::Args::everywhere(), context)?;
    let env = &context.env;
    let today = scope.totals_on(Span::day(scope.today()));
    let month = scope.totals_on(Span::month_of(scope.today()));
    scope.session = Some(id.clone());
    let report = Report::of(&scope, env, |_| {})?;
    let own_log = report.logs.iter().find(|log| log.header.id == *id);
    let resolved = env.settings(Some(&repository.key));
    let settings = &resolved.settings;
    let memory = env.memory(repository)?;
    let used = page.budgets(&fold::books(env, id, settings, &scope.prices)?, settings);
    let changes = this_session::changes(id, context)?;
    let compacted = compactions::list(&Compactions::of(&scope, env, None), id, &changes, &scope);
    let form = form(page, &used, &resolved, &scope);
    let mut notes = Vec::from_iter(page.is_subagents.then(|| say!("panel-subagent-note")));
    notes.extend(scope.unread.clone());
    notes.extend(report.overview.notes(&scope));
    notes.extend(wording::settings::warnings(&resolved.warnings));
    let session = say!("panel-session", is_subagents = page.is_subagents);
    Ok(json!({
        "figures": [
            money::figure(session, &report.overview.total, &scope),
            money::figure(say!("panel-today"), &today, &scope),
            money::figure(say!("panel-this-month"), &month, &scope),
        ],
        "notes": notes.iter().map(|note| printable(note)).collect::<Vec<_>>(),
        "splits": money::splits(&report, &scope),
        "curve": own_log.and_then(|log| money::curve(&log.summary.meter)),
        "money": Vec::from_iter(compacted.into_iter().chain([form])),
        "learning": [
            learning::changes(&changes, id, &scope.index),
            learning::facts(&memory, settings, &repository.label),
            learning::hidden_tools(&memory, settings, &repository.label),
        ],
    }))
}

fn form(page: &Page, used: &[Used], resolved: &Resolved, scope: &Scope) -> List {
    let budget = |limit: Limit| {
        let used = used.iter().find(|used| used.limit == limit);
        budgets::row(&budgets::name(limit), limit, used, resolved)
    };
    let session = &page.record.session;
    let value = session.waiting.chosen == Some(true);
    let wait = Row::new(&say!("panel-wait"))
        .id("wait")
        .details(scope.peak_hours(&session.context.model))
        .control(Widget::Switch { value }, "wait", &[]);
    let mut rows = vec![budgets::currency_row(resolved)];
    rows.extend(budgets::limits().map(budget));
    rows.push(wait);
    List {
        title: say!("panel-budgets"),
        notes: vec![say!("panel-budgets-note")],
        rows,
    }
}
