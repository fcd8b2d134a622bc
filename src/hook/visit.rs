//! One event's dealings with its session: lock the record, decide, save, and only then answer.

use super::wire::{Context, Event, Reply, text};
use crate::call::safe;
use crate::config::Settings;
use crate::environment::Environment;
use crate::fold;
use crate::store::{Happening, SessionRecord};
use anyhow::Result;
use std::path::Path;

pub struct Visit<'a> {
    pub env: &'a Environment,
    pub event: &'a Event<'a>,
    pub id: &'a str,
    pub cwd: &'a str,
    pub record: SessionRecord,
    /// `te` had no record of this session before.
    pub is_stranger: bool,
    /// For a fork or a subagent that is just starting.
    pub parent: Option<SessionRecord>,
    pub settings: Settings,
    pub reply: Reply,
    pub wants_fold: bool,
    /// A nudge or notice, for the repository's own list.
    found_loop: Option<Happening>,
}

impl Visit<'_> {
    pub fn run(
        env: &Environment,
        event: &Event,
        id: &str,
        cwd: &str,
        handle: fn(&mut Visit) -> Result<()>,
    ) -> Result<Reply> {
        let id = &safe::printable(id);
        let document = env.store.session(id);
        let lock = document.lock()?;
        let stored = document.load_unless_damaged()?;
        let parent_id = text(&event.parent_session_id).filter(|_| stored.is_none());
        let parent = parent_id
            .map(|parent| env.store.session(parent).load_unless_damaged())
            .transpose()?
            .flatten();
        let record = stored.clone().unwrap_or_else(|| {
            let top = parent
                .as_ref()
                .and_then(|parent| parent.top.clone())
                .or(parent_id.map(safe::printable));
            let top = top.filter(|_| event.subagent == Some(true));
            SessionRecord {
                repository: env.repository_at(Path::new(cwd)),
                top,
                ..Default::default()
            }
        });
        let settings = env.settings(Some(&record.repository.key)).settings;
        if !settings.enabled {
            return Ok(Reply::default());
        }
        let is_stranger = stored.is_none();
        let (reply, found_loop) = Default::default();
        let mut visit = Visit {
            env,
            event,
            id,
            cwd,
            record,
            is_stranger,
            parent,
            settings,
            reply,
            wants_fold: false,
            found_loop,
        };
        handle(&mut visit)?;
        if stored.as_ref() != Some(&visit.record) {
            document.save(&visit.record)?;
        }
        drop(lock);
        // The decision is saved, so it must be delivered even if these fail.
        if let Some(found) = visit.found_loop {
            let noted = env
                .store
                .activity(&visit.record.repository.key)
                .update(|activity| activity.loops.add(found));
            noted.unwrap_or_else(|error| env.log_error("hook/activity", &error));
        }
        if visit.wants_fold {
            let log = text(&event.transcript_path)
                .filter(|path| !path.is_empty())
                .map(Path::new);
            fold::start_detached(env, log)
                .unwrap_or_else(|error| env.log_error("hook/fold", &error));
        }
        Ok(visit.reply)
    }

    /// Records a decision. Returns `acts`, which is false in shadow.
    pub fn note(&mut self, kind: &str, text: &str, acts: bool) -> bool {
        let session = self.record.top.as_deref().unwrap_or(self.id).to_owned();
        let happening = Happening {
            time_ms: self.env.now_ms,
            session,
            kind: kind.into(),
            text: text.into(),
            shadow: !acts,
        };
        if matches!(kind, "nudge" | "notice") {
            self.found_loop = Some(happening.clone());
        }
        self.record.happenings.add(happening);
        acts
    }

    pub fn tell_model(&mut self, topic: &'static str, text: &str) {
        let earlier = self
            .reply
            .hook_specific_output
            .take()
            .map(|context| context.additional_context + "\n");
        let (hook_event_name, additional_context) = (
            self.event.hook_event_name.0.clone(),
            earlier.unwrap_or_default() + text,
        );
        self.reply.hook_specific_output = Some(Context {
            hook_event_name,
            additional_context,
            topic,
        });
    }

    pub fn tell_person(&mut self, text: &str) {
        let earlier = self
            .reply
            .system_message
            .take()
            .map(|message| message + " ");
        self.reply.system_message = Some(earlier.unwrap_or_default() + &safe::printable(text));
    }

    pub fn show_tools(&mut self, names: Vec<String>) {
        let plan = &mut self.record.plan;
        plan.hidden.retain(|tool| !names.contains(&tool.name));
        plan.restored.extend(names.iter().cloned());
        self.reply.show_tools.extend(names);
    }
}
