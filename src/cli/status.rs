//! `te status`

use super::compactions::saved;
use super::context::Context;
use super::money::scope;
use super::next_session::NextSession;
use super::output::{short_id, when};
use crate::config::{Limit, Money, Period, Settings};
use crate::dsh::plugin::Installation;
use crate::environment::Environment;
use crate::fold;
use crate::money::budget::{Account, Spent, Used};
use crate::money::usage::Totals;
use crate::money::usage::prices::DAY_MS;
use crate::report::Scope;
use crate::report::savings::{Compactions, Savings};
use crate::say;
use crate::store::DatedChange;
use crate::wording::{budgets, effects};
use anyhow::Result;
use serde_json::{Value, json};

const ROWS_SHOWN: usize = 8;

pub fn run(context: &mut Context) -> Result<()> {
    let scope = Scope::for_report(&scope::Args::default(), context)?;
    let repository = context.repository()?;
    let settings = context.settings(Some(&repository));
    let compactions = Compactions::of(&scope, &context.env, Some(&repository.key));
    let mut next = NextSession::of(&repository, &compactions.left_alone, context)?;
    let env = &context.env;
    let here = scope
        .slots()
        .filter(|(_, bill, _)| bill.repository.key == repository.key);
    let totals = Totals::of(here.map(|(.., slot)| slot), &scope.prices);
    let loops = env
        .store
        .activity(&repository.key)
        .load_or_default()?
        .loops
        .0;
    let periods = period_budgets(env, &settings)?;
    let forecast = periods.iter().find_map(|used| forecast(used, env));
    let installation = env.dsh.installation();
    let is_enforced = installation == Installation::Loads;
    let savings = Savings::of(&scope, env);
    let out = &mut *context.out;
    if context.json {
        let json = &mut next.json;
        json["installed"] = (installation != Installation::Absent).into();
        json["loads"] = (installation == Installation::Loads).into();
        json["usage"] = totals.to_json();
        json["notes"] = json!(scope.unread);
        json["compactions"] = compactions.to_json();
        json["saved_by_te"] = json!(savings.as_ref().map(Savings::to_json));
        json["budgets"] = periods.iter().map(budget_json).collect();
        json["budgets_are_enforced"] = is_enforced.into();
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
    let saved = savings.map(|savings| (say!("status-saved"), saved(&savings, &scope)));
    next.lines.extend(saved);
    for used in &periods {
        let text = match forecast.filter(|_| used.limit == Limit::Month) {
            _ if !is_enforced => say!("status-budget-unenforced", used = budgets::used(used)),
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
    compactions.notes().iter().for_each(|note| out.line(note));
    if !compactions.made.is_empty() {
        out.heading(say!("compactions-heading"));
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
    let prices = env.prices().0;
    let books = fold::books(env, "", settings, &prices)?;
    let mut used = Account::default().used(&books, settings);
    used.retain(|used| used.limit.is_global());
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
    let month = env.span_of(Period::Month);
    let passed_ms = (env.now_ms - month.start).max(DAY_MS);
    Some(Money(
        spent.0 * (month.end - month.start) as f64 / passed_ms as f64,
        spent.1,
    ))
}

pub fn budget_json(used: &Used) -> Value {
    use crate::config::Value as _;
    let (spent, estimated, limit, unit) = match used.spent {
        Spent::Money {
            spent,
            of,
            estimated,
        } => (spent.0, estimated, of.0, of.1.show()),
        Spent::Steps { spent, of } => (spent.into(), 0.0, of.into(), "requests".to_owned()),
    };
    json!({ "key": used.limit.key(), "spent": spent, "estimated": estimated, "limit": limit, "unit": unit })
}
