//! Puts reported requests into the ledger, and holds each request against the user's limits. None of this passes
//! through the gate.

use super::reply::Reply;
use super::run::{Hook, Sender};
use super::trials;
use crate::call::safe;
use crate::config::{Resolved, Summary};
use crate::environment::{Environment, speak_as_set};
use crate::money::budget::{Account, Books, Check, Next, Notice};
use crate::money::ledger::Line;
use crate::money::usage::{ModelId, Prices};
use crate::session::Change;
use crate::store::Job;
use crate::wording::{Announcement, budgets as wording};
use crate::{fold, say};
use anyhow::Result;
use std::path::Path;

impl Hook<'_> {
    pub fn top(&self) -> &str {
        self.record.top.as_deref().unwrap_or(self.sender.id)
    }

    /// At every event, since a session may be resumed in another job than it began in.
    pub fn join_job(&self) -> Result<()> {
        let Some(job) = self.env.job() else {
            return Ok(());
        };
        let join = |job: &mut Job| job.sessions.extend([self.top().to_owned()]);
        let joined = self.env.store.job(job).adjust(join);
        // Only the job's budget cannot do without its list.
        if self.resolved.settings.budget_job.is_some() {
            return joined;
        }
        self.attempt("hook/job", joined);
        Ok(())
    }

    fn reported(&self) -> Vec<Line> {
        let requests = self.sender.common.requests.iter();
        let line = |it: &super::wire::Billed| it.line(self.sender.id, self.top(), self.env.now_ms);
        requests.map(line).collect()
    }

    /// A failure is only logged, since the shim reports them again.
    pub fn enter_reported(&mut self) {
        let lines = self.reported();
        if !lines.is_empty() {
            let entered = self.enter(&lines);
            self.reply.counted = self.attempt("hook/spend", entered).is_some();
        }
    }

    pub fn enter(&mut self, lines: &[Line]) -> Result<()> {
        let prices = self.env.prices().0;
        self.is_fold_due |= fold::enter(self.env, self.top(), lines, None, &prices)?.is_fold_due;
        self.with_account(|account, _| {
            let turn = &mut account.turn;
            lines.iter().for_each(|line| turn.add_line(line, &prices));
            Ok(())
        })
    }

    /// `model` is where the request will go, if that is known.
    pub fn check_budgets(
        &mut self,
        next: Next,
        model: Option<ModelId>,
        prices: &Prices,
    ) -> Result<()> {
        let (env, top, lines) = (self.env, self.top().to_owned(), self.reported());
        let (mut is_counted, mut is_fold_due) = (!lines.is_empty(), false);
        let arm = self.record.arm.clone();
        let (check, stop, has_budget) = self.with_account(|account, resolved| {
            let settings = &resolved.settings;
            let needed = Some(settings).filter(|_| settings.has_money_budget());
            let mut books = Books::empty(prices);
            if needed.is_some() || !lines.is_empty() {
                match fold::enter(env, &top, &lines, needed, prices) {
                    Ok(entered) => (books, is_fold_due) = (entered.books, entered.is_fold_due),
                    Err(error) if needed.is_some() => return Err(error),
                    Err(error) => {
                        env.log_error("hook/spend", &error);
                        is_counted = false;
                    }
                }
            }
            let turn = &mut account.turn;
            lines.iter().for_each(|line| turn.add_line(line, prices));
            let check = account.check(next, &books, settings);
            let reached = check
                .stop
                .map(|it| wording::stop(&it, resolved.source_of(it.limit.key())));
            let unheld = settings
                .trial_allowance
                .and_then(|_| trials::reason_to_stop(env, arm.as_ref(), model, &books));
            Ok((check, reached.or(unheld), settings.has_budget()))
        })?;
        self.is_fold_due |= is_fold_due;
        self.reply.counted = is_counted;
        self.reply.budgeted = Some(has_budget);
        self.tell_of_check(check, stop, prices);
        Ok(())
    }

    fn tell_of_check(&mut self, check: Check, stop: Option<String>, prices: &Prices) {
        if let (None, Some(reason)) = (check.stop, &stop) {
            let stopped = Announcement::lasting(say!("lead-stopped"), reason.clone());
            self.reply.announce(stopped);
        }
        for notice in check.notices {
            let text = match &notice {
                Notice::Reached(_) => stop.clone().unwrap_or_default(),
                Notice::AtMakersPrice(model) | Notice::OnAPlan(model)
                    if !self.is_first_time(&format!("price of {model}")) =>
                {
                    continue;
                }
                Notice::OnAPlan(model) => {
                    wording::plan(model, prices.worth(model, self.env.now_ms, 0))
                }
                _ => wording::notice(&notice),
            };
            self.reply.announce(wording::announce(&notice, text));
            self.note(Change::Budget(notice), true);
        }
        if let Some(reason) = stop {
            self.reply.stop(&say!("notice", text = reason));
        }
    }

    pub fn add_closing_line(&mut self) -> Result<()> {
        let settings = &self.resolved.settings;
        let is_wanted = match settings.summary {
            Summary::Auto => self.env.is_in_ci(),
            chosen => chosen == Summary::On,
        };
        if is_wanted && self.sender.common.is_headless() && !self.sender.common.subagent {
            let prices = self.env.prices().0;
            let spent = fold::books(self.env, self.top(), settings, &prices)?.session();
            let line = wording::closing_line(&spent, settings.currency);
            self.reply.closing_line = Some(safe::printable(&say!("notice", text = line)));
        }
        Ok(())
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
    reply.budgeted = Some(settings.has_budget());
    if settings.has_budget() {
        let reason = wording::unchecked(failure.as_ref());
        reply.stop(&reason.for_terminal());
        reply.announce(reason);
        reply.retry = true;
    }
    reply
}
