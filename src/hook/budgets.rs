//! Charges live usage, and holds each request against the user's limits. None of this passes through the gate.

use super::reply::Reply;
use super::run::{Hook, Sender};
use crate::budget::{Account, Calendar, Check, Notice, Periods, Reach};
use crate::call::safe;
use crate::config::{BYTES_PER_TOKEN, Resolved, Summary};
use crate::environment::{Environment, speak_as_set};
use crate::session::Change;
use crate::usage::{Cost, ModelId, Prices, Purpose, Request, SEARCH, Tokens};
use crate::wording::budgets as wording;
use crate::{fold, say};
use anyhow::Result;
use std::path::Path;

pub struct Charge {
    /// Its line in the running costs.
    pub line: String,
    pub reach: Reach,
    pub request: Request,
}

impl Charge {
    fn cost(&self, prices: &Prices) -> Cost {
        let Request {
            model,
            time_ms,
            tokens,
            ..
        } = &self.request;
        let price = prices.nearest(model, *time_ms, tokens.prompt());
        price.map(|price| price.cost(tokens)).unwrap_or_default()
    }

    fn put_on(&self, account: &mut Account, prices: &Prices) {
        if matches!(self.request.purpose, Purpose::Search | Purpose::CutOff) {
            return account.charge_estimate(&self.line, self.reach, self.cost(prices));
        }
        account.charge(&self.line, self.reach, self.cost(prices));
        let Request { model, time_ms, .. } = &self.request;
        match prices.nearest(model, *time_ms, 0) {
            None => account.unpriced = Some(model.clone()),
            Some(price) if price.is_makers => account.at_makers_price = Some(model.clone()),
            Some(_) => {}
        }
    }
}

impl Hook<'_> {
    fn reported(&self) -> Vec<Charge> {
        let charge = |billed: &super::wire::Billed| {
            let mut request = billed.request(Purpose::Agent, self.env.now_ms);
            let mut line = safe::printable(&billed.session_id.0);
            if billed.search {
                request.purpose = Purpose::Search;
                request.tokens = SEARCH;
                line += " search";
            }
            Charge {
                line,
                reach: Reach {
                    seq: request.seq,
                    time_ms: billed.time.unwrap_or(0),
                },
                request,
            }
        };
        self.sender.common.requests.iter().map(charge).collect()
    }

    /// A failure is only logged: the shim reports them again, and the fold settles the costs anyway.
    pub fn charge_reported(&mut self) {
        let charges = self.reported();
        if !charges.is_empty() {
            let charged = self.charge(&charges, &self.env.prices().0);
            self.reply.counted = self.attempt("hook/spend", charged).is_some();
        }
    }

    pub fn charge(&mut self, charges: &[Charge], prices: &Prices) -> Result<()> {
        self.with_account(|account, _| {
            charges
                .iter()
                .for_each(|charge| charge.put_on(account, prices));
            Ok(())
        })?;
        self.env
            .store
            .calendar()
            .update(|calendar| enter(calendar, charges, prices))
    }

    pub fn check_budgets(&mut self, position: Option<(u64, u64)>, prices: &Prices) -> Result<()> {
        let charges = self.reported();
        let env = self.env;
        let id = self.sender.id;
        let top = self.record.top.clone().unwrap_or_else(|| id.to_owned());
        let mut is_counted = !charges.is_empty();
        let (check, stop, has_budget) = self.with_account(|account, resolved| {
            let settings = &resolved.settings;
            let periods = match periods(env, &charges, prices, settings.has_period_budget()) {
                Err(error) if !settings.has_period_budget() => {
                    env.log_error("hook/spend", &error);
                    is_counted = false;
                    Periods::default()
                }
                other => other?,
            };
            if settings.budget_session.is_some() && account.settled_at != Some(prices.basis()) {
                fold::settle_session(env, &top, &mut account.session, prices)?;
                account.settled_at = Some(prices.basis());
            }
            charges
                .iter()
                .for_each(|charge| charge.put_on(account, prices));
            let check = account.check(id, position, &periods, settings);
            let stop = check
                .stop
                .map(|used| wording::stop(&used, resolved.source_of(used.limit.key())));
            Ok((check, stop, settings.has_budget()))
        })?;
        self.reply.counted = is_counted;
        self.reply.budgeted = self
            .sender
            .common
            .features
            .are_announced()
            .then_some(has_budget);
        self.tell_of_check(check, stop);
        Ok(())
    }

    fn tell_of_check(&mut self, check: Check, stop: Option<String>) {
        for notice in check.notices {
            let text = match &notice {
                Notice::Reached(_) => stop.clone().unwrap_or_default(),
                Notice::AtMakersPrice(model)
                    if !self.is_first_time(&format!("price of {model}")) =>
                {
                    continue;
                }
                _ => wording::notice(&notice),
            };
            self.reply.tell_person(&say!("notice", text = text));
            self.note(Change::Budget(notice), true);
        }
        if let Some(reason) = stop {
            self.reply.stop(&say!("notice", text = reason));
        }
    }

    /// A request that was cut off reports no usage, so it is estimated. Its retry is one more request.
    pub fn charge_cut(&mut self, model: Option<ModelId>, reasoning_bytes: u64) -> Result<()> {
        let context = &self.record.session.context;
        let now_ms = self.env.now_ms;
        let tokens = Tokens {
            hit: context.tokens,
            output: reasoning_bytes / BYTES_PER_TOKEN as u64,
            ..Tokens::default()
        };
        let request = Request {
            time_ms: now_ms,
            purpose: Purpose::CutOff,
            model: model.unwrap_or(context.model.clone()),
            tokens,
            ..Request::default()
        };
        let reach = Reach {
            seq: now_ms as u64,
            time_ms: 0,
        };
        let charge = Charge {
            line: format!("{} cut", self.sender.id),
            reach,
            request,
        };
        let prices = self.env.prices().0;
        self.charge(&[charge], &prices)?;
        if self.reply.is_stop() {
            Ok(())
        } else {
            self.check_budgets(None, &prices)
        }
    }

    pub fn add_closing_line(&mut self) {
        let settings = &self.resolved.settings;
        let is_wanted = match settings.summary {
            Summary::Auto => self.env.is_in_ci(),
            chosen => chosen == Summary::On,
        };
        if is_wanted && self.sender.common.is_headless() && !self.sender.common.subagent {
            let line = wording::closing_line(&self.record.account, settings.currency);
            self.reply.closing_line = Some(safe::printable(&say!("notice", text = line)));
        }
    }

    /// A subagent is held to its top-level session's account and settings, wherever it works.
    pub fn with_account<R>(
        &mut self,
        change: impl FnOnce(&mut Account, &Resolved) -> Result<R>,
    ) -> Result<R> {
        let Some(top) = &self.record.top else {
            return change(&mut self.record.account, &self.resolved);
        };
        let own = &self.record.repository;
        self.env.store.session(top).try_update(|record| {
            if record.repository.key.is_empty() {
                record.repository.clone_from(own);
            }
            let elsewhere = (record.repository.key != own.key)
                .then(|| self.env.settings(Some(&record.repository.key)));
            change(
                &mut record.account,
                elsewhere.as_ref().unwrap_or(&self.resolved),
            )
        })
    }
}

fn enter(calendar: &mut Calendar, charges: &[Charge], prices: &Prices) {
    for charge in charges {
        calendar.charge(
            &charge.line,
            charge.reach,
            charge.request.time_ms,
            charge.cost(prices),
        );
    }
}

/// Charges the calendar, and reads the day and the month from it if a budget needs them.
fn periods(
    env: &Environment,
    charges: &[Charge],
    prices: &Prices,
    are_needed: bool,
) -> Result<Periods> {
    if charges.is_empty() && !are_needed {
        return Ok(Periods::default());
    }
    env.store.calendar().try_update(|calendar| {
        // It was lost, or the prices have changed, and a budget cannot wait for the next fold.
        if are_needed && calendar.settled_at != Some(prices.basis()) {
            fold::settle_calendar(env, calendar, prices)?;
        }
        enter(calendar, charges, prices);
        Ok(if are_needed {
            env.periods(calendar)
        } else {
            Periods::default()
        })
    })
}

/// The answer where a request could not be checked. With no budget it goes out, as if `te` were not there.
pub fn unchecked(env: &Environment, sender: Sender, failure: Option<anyhow::Error>) -> Reply {
    let record = env.store.session(sender.id).load().ok().flatten();
    let top = record
        .as_ref()
        .and_then(|record| env.store.session(record.top.as_ref()?).load().ok()?);
    let repository = match top.or(record) {
        Some(record) => record.repository,
        None => env.repository_at(Path::new(sender.cwd)),
    };
    let settings = env.settings(Some(&repository.key)).settings;
    speak_as_set(&settings);
    let mut reply = Reply::default();
    reply.budgeted = sender
        .common
        .features
        .are_announced()
        .then_some(settings.has_budget());
    if settings.has_budget() {
        let reason = say!("notice", text = wording::unchecked(failure.as_ref()));
        reply.stop(&reason);
        reply.tell_person(&reason);
        reply.retry = true;
    }
    reply
}
