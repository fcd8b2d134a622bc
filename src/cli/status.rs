//! `te status`

use super::compactions::Compactions;
use super::context::Context;
use super::money::scope::{self, Scope};
use super::next_session::NextSession;
use super::output::{short_id, when};
use crate::budget::{Account, Limit, Spent, Used};
use crate::config::{Money, Settings};
use crate::dsh::plugin::Installation;
use crate::environment::Environment;
use crate::say;
use crate::store::DatedChange;
use crate::usage::Totals;
use crate::wording::{budgets, effects};
use anyhow::Result;
use serde_json::{Value, json};

const ROWS_SHOWN: usize = 8;
const DAY_MS: i64 = 24 * 3_600_000;

pub fn run(context: &mut Context) -> Result<()> {
    let scope = Scope::for_report(&scope::Args::default(), context)?;
    let repository = context.repository()?;
    let settings = context.settings(Some(&repository));
    let mut next = NextSession::of(&repository, context)?;
    let env = &context.env;
    let here = scope
        .slots()
        .filter(|(_, bill, _)| bill.repository.key == repository.key);
    let totals = Totals::of(here.map(|(.., slot)| slot), &scope.prices);
    let compactions = Compactions::of(&scope, env, Some(&repository.key));
    let loops = env
        .store
        .activity(&repository.key)
        .load_or_default()?
        .loops
        .0;
    let periods = period_budgets(env, &settings)?;
    let forecast = periods.iter().find_map(|used| forecast(used, env));
    let installation = env.dsh.installation();
    let out = &mut *context.out;
    if context.json {
        let json = &mut next.json;
        json["installed"] = (installation != Installation::Absent).into();
        json["loads"] = (installation == Installation::Loads).into();
        json["usage"] = totals.to_json();
        json["notes"] = json!(scope.unread);
        json["compactions"] = compactions.to_json();
        json["budgets"] = periods.iter().map(budget_json).collect();
        json["estimated_month"] = json!(forecast.map(|forecast| forecast.0));
        json["loopguard"]["nudges"] = loops.iter().map(effects::to_json).collect();
        return out.json(json);
    }
    let state = match installation {
        Installation::Absent => say!("state-absent"),
        Installation::Inert => say!("state-inert"),
        Installation::Loads if !settings.enabled => say!("state-off"),
        Installation::Loads if settings.shadow => say!("state-shadow"),
        Installation::Loads => say!("state-on"),
    };
    out.heading(say!(
        "status-heading",
        state = state,
        repository = repository.label,
        sessions = next.sessions
    ));
    next.lines.push((
        say!("status-spent"),
        say!("status-spent-here", bill = scope.bill_of(&totals)),
    ));
    for used in &periods {
        let text = match forecast.filter(|_| used.limit == Limit::Month) {
            Some(forecast) => say!(
                "status-forecast",
                used = budgets::used(used),
                forecast = forecast
            ),
            None => budgets::used(used),
        };
        next.lines.push((say!("status-budget"), text));
    }
    next.print(out);
    scope.unread.iter().for_each(|note| out.line(note));
    if !compactions.made.is_empty() {
        out.heading(
            compactions
                .estimate(&scope)
                .unwrap_or_else(|| say!("compactions-heading")),
        );
        out.table(
            &Compactions::columns(),
            compactions.rows(ROWS_SHOWN, &scope),
        );
    }
    if !loops.is_empty() {
        out.heading(say!("status-recent-loops"));
        let row = |done: &DatedChange| {
            vec![
                when(done.time_ms),
                short_id(&done.session),
                effects::kind(done, false),
                effects::change(&done.change),
            ]
        };
        let columns = [
            say!("changes-when"),
            say!("compactions-session"),
            say!("changes-what"),
            say!("changes-why"),
        ];
        out.table(&columns, loops.iter().rev().take(ROWS_SHOWN).map(row));
    }
    super::yuan::suggest(context);
    Ok(())
}

/// The day's and the month's, where they are set.
fn period_budgets(env: &Environment, settings: &Settings) -> Result<Vec<Used>> {
    let periods = env.periods(&env.store.calendar().load_or_default()?);
    let mut used = Account::default().used(&periods, settings);
    used.retain(|used| matches!(used.limit, Limit::Day | Limit::Month));
    Ok(used)
}

/// What the month comes to if its other days are like those so far. Part of a first day counts as a whole one.
fn forecast(used: &Used, env: &Environment) -> Option<Money> {
    let Used {
        limit: Limit::Month,
        spent: Spent::Money { spent, .. },
    } = used
    else {
        return None;
    };
    let month = env.this_month();
    let passed_ms = (env.now_ms - month.start).max(DAY_MS);
    Some(Money(
        spent.0 * (month.end - month.start) as f64 / passed_ms as f64,
        spent.1,
    ))
}

pub fn budget_json(used: &Used) -> Value {
    use crate::config::Value as _;
    let (spent, limit, unit) = match used.spent {
        Spent::Money { spent, of } => (spent.0, of.0, of.1.show()),
        Spent::Steps { spent, of } => (spent.into(), of.into(), "requests".to_owned()),
    };
    json!({ "key": used.limit.key(), "spent": spent, "limit": limit, "unit": unit })
}
