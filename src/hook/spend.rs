//! Puts live usage on the tabs that budgets are checked against.

use super::visit::Visit;
use crate::call::safe;
use crate::environment::local_day;
use crate::store::SessionRecord;
use crate::usage::budget::{Account, Day};
use crate::usage::{Cost, Prices, Purpose, Request};
use anyhow::Result;

/// The requests that the event reports, each under its session's name.
pub fn reported(visit: &Visit) -> Vec<(String, Request)> {
    let requests = visit.event.requests.iter().flatten();
    requests
        .map(|billed| {
            (
                safe::printable(&billed.session_id.0),
                billed.request(Purpose::Agent, visit.env.now_ms),
            )
        })
        .collect()
}

/// A failure is only logged, since the fold settles the tabs anyway.
pub fn charge_reported(visit: &mut Visit) {
    let requests = reported(visit);
    if !requests.is_empty() {
        let charged = charge(visit, &requests, &visit.env.prices().0, |_, _| ());
        visit.reply.counted = charged.is_ok();
        charged.unwrap_or_else(|error| visit.env.log_error("hook/spend", &error));
    }
}

/// Charges the day and the top-level session's account, and then hands both to `decide`.
pub fn charge<R>(
    visit: &mut Visit,
    requests: &[(String, Request)],
    prices: &Prices,
    decide: impl FnOnce(&mut Account, Cost) -> R,
) -> Result<R> {
    let store = &visit.env.store;
    let cost = |request: &Request| prices.cost(&request.model, request.time_ms, &request.tokens);
    let date = local_day(visit.env.now_ms);
    let day = store.day(date);
    let today = if requests.is_empty() {
        day.load_or_default()?.tab.total()
    } else {
        day.update(|Day { tab, .. }| {
            // A report can come days late, as after `te` was off.
            let todays = requests
                .iter()
                .filter(|(_, request)| local_day(request.time_ms) == date);
            todays.for_each(|(session, request)| tab.advance(session, request.seq, cost(request)));
            tab.total()
        })?
    };
    let settle = |account: &mut Account| {
        for (session, request) in requests {
            account.charge(session, request.seq, cost(request));
            if prices.at(&request.model, request.time_ms, 0).is_none() {
                account.unpriced = Some(request.model.name.clone());
            }
        }
        decide(account, today)
    };
    let SessionRecord {
        top,
        repository,
        account,
        ..
    } = &mut visit.record;
    let Some(top) = top.as_deref().filter(|top| *top != visit.id) else {
        return Ok(settle(account));
    };
    store.session(top).update(|record| {
        if record.repository.key.is_empty() {
            record.repository = repository.clone();
        }
        settle(&mut record.account)
    })
}
