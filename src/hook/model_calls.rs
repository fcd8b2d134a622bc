//! `te`'s own model calls: the files that the engine's decisions about them touch.

use super::run::Hook;
use super::wire::{self, text};
use crate::money::ledger::{Line, Numbering};
use crate::money::usage::Mark;
use crate::session::Event;
use anyhow::Result;

impl Hook<'_> {
    /// A subagent's record and a trial's task are no place for the repository's own call.
    pub fn offer_distillers_request(&mut self) -> Result<()> {
        let is_wanted = self.resolved.settings.microskills.has_distiller();
        if !is_wanted || self.record.top.is_some() || self.record.is_at_a_task() {
            return Ok(());
        }
        let env = self.env;
        let document = env.store.distiller(&self.record.repository.key);
        if document.load_or_default()?.has_request(env.now_ms) {
            document.try_update(|distiller| self.step(Event::DistillerDue(distiller)))?;
        }
        Ok(())
    }

    pub fn on_model_answer(&mut self, event: &wire::ModelAnswer) -> Result<()> {
        let asks = &mut self.record.session.asks;
        let Some(call) = event.call_id.and_then(|id| asks.close(id)) else {
            return Ok(());
        };
        if let Some(billed) = &event.last_request {
            let line = billed.line(self.sender.id, self.top(), self.env.now_ms);
            let place = Mark {
                seq: call.number,
                time_ms: self.env.now_ms,
            };
            self.enter(&[Line {
                session: self.sender.id.to_owned(),
                numbering: Numbering::Own,
                place,
                purpose: call.purpose,
                ..line
            }])?;
        }
        let text = text(&event.answer);
        self.step(Event::ModelAnswer { call, text })
    }

    pub fn keep_distilled(&mut self, answer: Option<&str>) -> Result<()> {
        let document = self.env.store.distiller(&self.record.repository.key);
        self.is_fold_due = true;
        document.update(|distiller| distiller.take_answer(answer))
    }
}
