//! Puts a session in its arm, and holds a run of `te trial run` to what its budget can count.

use super::run::Hook;
use super::wire::{Event, SessionStart, StartSource, text};
use crate::config::Tried;
use crate::environment::Environment;
use crate::money::budget::Books;
use crate::money::trial::Enrolment;
use crate::money::usage::ModelId;
use crate::say;
use crate::session::{Change, Gate};
use crate::store::file::Lock;
use crate::store::{Running, Unlearned};
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

impl Hook<'_> {
    /// For a session that has no record yet, or no prompt: a start screen can stay open while trials start and stop.
    pub fn enrol(&mut self, event: &Event) -> Result<()> {
        let start = match event {
            Event::SessionStart(start) => Some(start),
            _ => None,
        };
        let parent = text(&self.sender.common.parent_session_id);
        let is_blank = |start: &SessionStart| {
            matches!(
                start.source,
                StartSource::Startup | StartSource::FirstPrompt
            ) && !start.seeded
        };
        let is_new = parent.is_none() && start.is_some_and(is_blank);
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
        let drawn = match running.attempt.filter(|(it, _)| is_here(it)) {
            Some((enrolment, repository)) => {
                record.repository = repository;
                Some(enrolment)
            }
            None => running.trial.and_then(|trial| {
                trial.enrol(
                    self.sender.id,
                    &record.repository.key,
                    &self.resolved.settings,
                )
            }),
        };
        let known = record.arm.take();
        record.arm = drawn.map(|drawn| known.filter(|it| it.trial == drawn.trial).unwrap_or(drawn));
    }

    /// An idle session's record is dropped in time, and its bill never.
    fn arm_of(&self, session: &str) -> Option<Enrolment> {
        let store = &self.env.store;
        match store.session(session).load().ok().flatten() {
            Some(record) => record.arm,
            None => store.bill(session).load().ok()??.arm,
        }
    }

    /// For a change that was applied.
    pub fn note_in_play(&mut self, change: &Change) {
        let subject = match change {
            Change::Facts(_) | Change::Hint(_) => Tried::Facts,
            Change::Tools { .. } => Tried::Tools,
            Change::Compaction { .. } => Tried::Compaction,
            _ if change.is_about_a_loop() => Tried::Guard,
            _ => return,
        };
        if let Some(enrolment) = &mut self.record.arm
            && let Some(has_acted) = &mut enrolment.has_acted
        {
            *has_acted |= enrolment.changes.varies(subject);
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
}

/// A run of `te trial run` must not spend where its budget cannot hold. `model` is the request's, if that is known.
pub fn reason_to_stop(
    env: &Environment,
    enrolment: Option<&Enrolment>,
    model: Option<ModelId>,
    books: &Books,
) -> Option<String> {
    let spent = books.session();
    let is_unpriced = |model: &ModelId| books.prices.at(model, env.now_ms, 0).is_none();
    let was_all_priced = spent.unpriced.is_empty() && spent.at_makers_price.is_empty();
    if model.as_ref().is_some_and(is_unpriced) || !was_all_priced {
        return Some(say!("trial-no-price"));
    }
    let lock = Lock::try_take(&env.store.task_run_lock(), Duration::ZERO);
    // The lock may be held by a later `te trial run`, whose budget does not know of this session's next requests.
    let is_superseded = |own: &Enrolment| {
        let running = env.store.running_trials().load_or_default();
        running.is_ok_and(|it| it.attempt.is_none_or(|(latest, _)| latest.unit != own.unit))
    };
    let has_ended = matches!(lock, Ok(Some(_))) || enrolment.is_some_and(is_superseded);
    has_ended.then(|| say!("trial-run-gone"))
}
