//! One event's dealings with its session: lock the record, decide, save, and only then answer.

use super::reply::Reply;
use super::wire::{Common, Event, text};
use crate::call::safe;
use crate::config::Resolved;
use crate::environment::{Environment, speak_as_set};
use crate::session::{self, Change, Effect, Gate};
use crate::store::{DatedChange, Repository, SessionRecord, Unlearned};
use crate::wording::Announcement;
use crate::{fold, say};
use anyhow::Result;
use std::path::Path;

/// Whose event it is.
#[derive(Clone, Copy)]
pub struct Sender<'a> {
    pub id: &'a str,
    pub cwd: &'a str,
    pub common: &'a Common,
}

pub struct Hook<'a> {
    pub env: &'a Environment,
    pub sender: Sender<'a>,
    pub record: SessionRecord,
    /// For a fork or a subagent that `te` hears of for the first time.
    pub parent: Option<SessionRecord>,
    pub resolved: Resolved,
    pub gate: Gate,
    pub reply: Reply,
    pub is_fold_due: bool,
    /// For the repository's own list.
    found_loops: Vec<DatedChange>,
}

impl<'a> Hook<'a> {
    pub fn run(env: &'a Environment, sender: Sender<'a>, event: &Event) -> Result<Reply> {
        let variables = env.variable_settings();
        if !variables.settings.enabled {
            // No file says so later, when the log is folded.
            let barred = env
                .store
                .unlearned(sender.id)
                .adjust(|barred| *barred = Unlearned { until_ms: i64::MAX });
            barred.unwrap_or_else(|error| env.log_error("hook/off", &error));
        }
        if variables.is_disabled {
            return Ok(disabled(env, sender, event));
        }
        let document = env.store.session(sender.id);
        let lock = document.lock()?;
        let stored = document.load_unless_damaged()?;
        let mut hook = Self::open(env, sender, stored.clone())?;
        if stored.is_none() || event.is_first_prompt() {
            hook.enrol(event)?;
        }
        hook.join_job()?;
        hook.follow_arm();
        hook.handle(event)?;
        let is_in_use = hook.is_enabled() || hook.record.account != Default::default();
        if is_in_use && stored.as_ref() != Some(&hook.record) {
            document.save(&hook.record)?;
        }
        drop(lock);
        Ok(hook.close())
    }

    fn open(
        env: &'a Environment,
        sender: Sender<'a>,
        stored: Option<SessionRecord>,
    ) -> Result<Self> {
        let parent_id = text(&sender.common.parent_session_id).filter(|_| stored.is_none());
        let parent = match parent_id {
            Some(parent) => env.store.session(parent).load_unless_damaged()?,
            None => None,
        };
        let record = stored.unwrap_or_else(|| {
            let parents_top = parent.as_ref().and_then(|parent| parent.top.clone());
            let top = parents_top.or(parent_id.map(safe::printable));
            SessionRecord {
                repository: match sender.common.no_session {
                    true => Repository::of_no_session(),
                    false => env.repository_at(Path::new(sender.cwd)),
                },
                top: top.filter(|top| sender.common.subagent && top != sender.id),
                ..SessionRecord::default()
            }
        });
        let mut resolved = env.settings_in(&record.repository);
        speak_as_set(&resolved.settings);
        if !resolved.warnings.is_empty() {
            // They were worded before the language was known.
            resolved = env.settings_in(&record.repository);
        }
        Ok(Self {
            env,
            sender,
            record,
            parent,
            gate: Gate::of(&resolved.settings),
            resolved,
            reply: Reply::default(),
            is_fold_due: false,
            found_loops: Vec::new(),
        })
    }

    /// The decision is saved, so it must be delivered even if these fail.
    fn close(self) -> Reply {
        if !self.found_loops.is_empty() && !self.record.is_at_a_task() {
            let activity = self.env.store.activity(&self.record.repository.key);
            let add_all = |activity: &mut crate::store::Activity| {
                self.found_loops
                    .iter()
                    .for_each(|found| activity.loops.add(found.clone()));
            };
            self.attempt("hook/activity", activity.update(add_all));
        }
        if self.is_fold_due {
            self.attempt("hook/fold", fold::start_detached(self.env));
        }
        self.reply
    }

    /// A session that a trial holds `te` out of is still learned from.
    pub fn is_enabled(&self) -> bool {
        self.resolved.settings.enabled
    }

    /// For what the event can do without.
    pub fn attempt<T>(&self, place: &str, result: Result<T>) -> Option<T> {
        result
            .inspect_err(|error| self.env.log_error(place, error))
            .ok()
    }

    /// Gives the engine an event, and records and applies what it decides.
    pub fn step(&mut self, event: session::Event) -> Result<()> {
        let repository = &self.record.repository;
        let memory = if self.gate.is_on() && event.needs_knowledge() {
            self.env.memory(repository)?
        } else {
            self.env.empty_memory(repository)
        };
        let known = memory.known(&self.resolved.settings);
        let route = self.record.session.context.route;
        for decided in self.record.session.step(event, &known, self.gate) {
            if let Some(change) = decided.effect.change() {
                self.note(change, decided.is_applied);
            }
            if decided.is_applied {
                if let Effect::Distilled(answer) = &decided.effect {
                    self.keep_distilled(answer.as_deref())?;
                }
                self.tell_of(&decided.effect);
                let event = &self.sender.common.hook_event_name.0;
                self.reply
                    .apply(decided.effect, event, &self.resolved.settings);
            }
        }
        let context = &self.record.session.context;
        if context.route != route {
            let habits = self.env.store.habits();
            let noted = habits.adjust(|habits| habits.note_route(&context.model, context.route));
            self.attempt("hook/habits", noted);
        }
        Ok(())
    }

    pub fn note(&mut self, change: Change, is_applied: bool) {
        let done = DatedChange {
            time_ms: self.env.now_ms,
            session: self.top().to_owned(),
            change,
            shadow: !is_applied,
        };
        if is_applied {
            self.note_in_play(&done.change);
        }
        if done.change.is_about_a_loop() {
            self.found_loops.push(done.clone());
        }
        self.record.changes.add(done);
    }
}

/// `TE_DISABLE` is the way out of a `te` that misbehaves, so it lifts even the budgets, though not in silence.
fn disabled(env: &Environment, sender: Sender, event: &Event) -> Reply {
    let mut reply = Reply::default();
    // Nothing is stored, and the shim need not hold on to them.
    reply.counted = !sender.common.requests.is_empty();
    match event {
        Event::PreRequest(_) | Event::PreCall => reply.budgeted = Some(false),
        Event::SessionStart(_) if !sender.common.subagent => {
            let repository = env.repository_at(Path::new(sender.cwd));
            let settings = env.settings(Some(&repository.key)).settings;
            speak_as_set(&settings);
            if settings.has_budget() {
                let (lead, text) = (say!("lead-budget-disabled"), say!("budget-disabled"));
                reply.announce(Announcement::lasting(lead, text));
            }
        }
        _ => {}
    }
    reply
}
