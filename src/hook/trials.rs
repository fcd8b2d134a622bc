//! Puts a session in its arm, and says which effort or model could not be had.

use super::run::Hook;
use super::wire::{Event, Source, text};
use crate::call::digest;
use crate::say;
use crate::session::{Gate, Lack};
use crate::store::{Running, Unlearned};
use crate::trial::Enrolment;
use anyhow::Result;
use std::path::Path;

impl Hook<'_> {
    /// For a session that has no record yet.
    pub fn enrol(&mut self, event: &Event) -> Result<()> {
        let start = match event {
            Event::SessionStart(start) => Some(start),
            _ => None,
        };
        let parent = text(&self.sender.common.parent_session_id);
        let is_new = parent.is_none()
            && start.is_some_and(|start| start.source == Source::Startup && !start.seeded);
        if is_new {
            let running = self.env.store.running_trials().load_or_default();
            self.draw(self.attempt("hook/trial", running).unwrap_or_default());
        } else {
            let kin = start.and_then(|start| text(&start.kin_session_id));
            let sessions = [Some(self.sender.id), parent, kin];
            self.record.arm = sessions
                .into_iter()
                .flatten()
                .find_map(|id| self.arm_of(id));
        }
        if !self.record.is_at_a_task() {
            return Ok(());
        }
        if let Some(parent) = &self.parent {
            self.record.repository.clone_from(&parent.repository);
        }
        self.resolved = self.env.settings_in(&self.record.repository);
        let barred = self.env.store.unlearned(self.sender.id);
        barred.adjust(|barred| *barred = Unlearned { until_ms: i64::MAX })
    }

    fn draw(&mut self, running: Running) {
        let record = &mut self.record;
        let is_here = |enrolment: &Enrolment| {
            let cwd = Path::new(self.sender.cwd);
            let copy = enrolment.task.as_ref().map(|task| &task.copy);
            copy.is_some_and(|copy| dunce::canonicalize(cwd).is_ok_and(|cwd| cwd == *copy))
        };
        if let Some((enrolment, repository)) = running.attempt.filter(|(it, _)| is_here(it)) {
            record.arm = Some(enrolment);
            record.repository = repository;
        } else if let Some(trial) = running.trial {
            let settings = &self.resolved.settings;
            record.arm = trial.enrol(self.sender.id, &record.repository.key, settings);
        }
    }

    /// An idle session's record is dropped in time, and its bill never.
    fn arm_of(&self, session: &str) -> Option<Enrolment> {
        let store = &self.env.store;
        match store.session(session).load().ok().flatten() {
            Some(record) => record.arm,
            None => store.bill(session).load().ok()??.arm,
        }
    }

    pub fn follow_arm(&mut self) {
        let Some(enrolment) = &self.record.arm else {
            return;
        };
        enrolment.lay_over(&mut self.resolved.settings);
        self.gate = if enrolment.is_held_out() {
            Gate::CLOSED
        } else {
            Gate::of(&self.resolved.settings)
        };
    }

    /// Once for a session, however many subagents it starts.
    pub fn tell_of_lack(&mut self, lack: &Lack) {
        let text = match lack {
            Lack::Model { model, provider } => {
                say!("route-no-model", model = model, provider = provider)
            }
            Lack::Effort {
                effort,
                model,
                offered,
            } if offered.is_empty() => say!("route-no-efforts", effort = effort, model = model),
            Lack::Effort {
                effort,
                model,
                offered,
            } => say!(
                "route-no-effort",
                effort = effort,
                model = model,
                offered = offered.join(", ")
            ),
        };
        let news = digest([&text]).to_string();
        let is_news = self.with_account(|account, _| Ok(account.is_news(news)));
        if self.attempt("hook/route", is_news).unwrap_or(true) {
            self.reply.tell_person(&say!("notice", text = text));
        }
    }
}
