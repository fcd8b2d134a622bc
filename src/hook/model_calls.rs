//! `te`'s own model calls: the distiller's request goes out, and any answer comes back.

use super::budgets::Charge;
use super::run::Hook;
use super::wire::{self, text};
use crate::budget::Reach;
use crate::session::Mechanism;
use crate::store::Bill;
use crate::usage::{Parts, Purpose, Request};
use anyhow::Result;

impl Hook<'_> {
    /// The request waits in the repository's own document, for whichever session comes first.
    pub fn hand_over_to_distiller(&mut self) {
        let settings = &self.resolved.settings;
        let is_wanted = settings.microskills.has_distiller() && self.gate.applies(Mechanism::Facts);
        if !is_wanted || self.record.top.is_some() || self.record.is_at_a_task() {
            return;
        }
        let now_ms = self.env.now_ms;
        let document = self.env.store.distiller(&self.record.repository.key);
        let asks = &mut self.record.session.asks;
        let handed =
            document
                .load_or_default()
                .and_then(|distiller| match distiller.has_request(now_ms) {
                    true => document.update(|distiller| asks.for_distiller(distiller, now_ms)),
                    false => Ok(None),
                });
        if let Some(ask) = self.attempt("hook/distiller", handed).flatten() {
            self.reply.ask(ask, &self.resolved.settings);
        }
    }

    pub fn on_model_answer(&mut self, event: &wire::ModelAnswer) -> Result<()> {
        let answer = text(&event.answer);
        let session = &mut self.record.session;
        let settings = &self.resolved.settings;
        let take = |id| {
            session
                .asks
                .take_answer(id, answer.unwrap_or_default(), &mut session.guard, settings)
        };
        let Some(purpose) = event.call_id.and_then(take) else {
            return Ok(());
        };
        if let Some(billed) = &event.last_request {
            self.bill_own_call(billed.request(purpose, self.env.now_ms))?;
        }
        if purpose == Purpose::Distiller {
            let document = self.env.store.distiller(&self.record.repository.key);
            document.update(|distiller| distiller.take_answer(answer))?;
            self.fold = Some(None);
        }
        Ok(())
    }

    /// It is in no log, so it has a bill of its own.
    fn bill_own_call(&mut self, mut request: Request) -> Result<()> {
        let id = self.sender.id;
        self.env.store.overhead(id).update(|bill| {
            bill.session = id.to_owned();
            bill.repository = self.record.billed_repository();
            bill.arm.clone_from(&self.record.arm);
            request.seq = bill.spending.through + 1;
            bill.spending.add(&request, Parts::default());
        })?;
        let reach = Reach {
            seq: request.seq,
            time_ms: 0,
        };
        let charge = Charge {
            line: Bill::line_key(id, true),
            reach,
            request,
        };
        self.charge(&[charge], &self.env.prices().0)
    }
}
