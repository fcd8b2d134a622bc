//! Picks from a session's past what the note after a summary says. None of it is stored.

use super::answers::{answers, late_answers, plan_review};
use super::events::call_of;
use super::run::Hook;
use super::wire::{self, text};
use crate::call::{Place, Reading, path};
use crate::dsh::prompts;
use crate::mechanisms::compaction::files::{Fate, Files};
use crate::mechanisms::compaction::note::Past;
use crate::mechanisms::compaction::quotes::{Attachment, Progress, Speaker, Words, in_order};
use crate::session::Origin;
use serde_json::Value;
use std::path::Path;

/// A reply of up to this size cannot be understood without what it replies to.
const SHORT_REPLY: usize = 200;

impl Hook<'_> {
    pub fn read_past(&self, sent: &wire::Summarised) -> Past {
        let open_todos = sent
            .todos
            .iter()
            .filter(|todo| todo.status.0 != "completed");
        let mut past = Past {
            is_before_a_prompt: sent.incoming.iter().any(|it| self.speaker(it).is_some()),
            has_note: sent.has_note,
            open_todos: Vec::from_iter(
                open_todos.map(|it| (it.content.0.clone(), it.status.0.clone())),
            ),
            ..Past::default()
        };
        for message in &sent.messages {
            match (self.speaker(message), message.kind.0.as_str()) {
                (Some(speaker), _) => past.words.push(prompt(message, speaker)),
                (_, "user-question-reply") => past.words.extend(late_answers(message)),
                (_, "skill-invocation") => past.skills.extend(text(&message.name).map(Into::into)),
                _ => {}
            }
        }
        let mut files = Files::default();
        let place = self.env.place(&self.record.repository);
        for result in &sent.calls {
            self.read_call(result, &place, &mut past, &mut files);
        }
        past.files = files.list(&path::clean(self.sender.cwd));
        for (name, fate) in &mut past.files {
            // A later command may have made it again, as an install does with a deleted `node_modules`.
            if *fate != Fate::Changed && Path::new(self.sender.cwd).join(name).exists() {
                *fate = Fate::Changed;
            }
        }
        past.words = in_order(past.words, past.is_before_a_prompt);
        past
    }

    fn speaker(&self, message: &wire::Message) -> Option<Speaker> {
        let common = self.sender.common;
        let has_parent = common.subagent && !message.is_inherited;
        let parent = text(&common.parent_session_id).filter(|_| has_parent);
        let origin = prompts::origin(&message.kind.0, text(&message.sender), parent)?;
        Some(match origin {
            Origin::Person => Speaker::Person,
            Origin::Parent => Speaker::Parent,
            Origin::Schedule => Speaker::Schedule,
            Origin::Goal => Speaker::Goal,
        })
    }

    fn read_call(
        &self,
        result: &wire::ToolResult,
        place: &Place,
        past: &mut Past,
        files: &mut Files,
    ) {
        let input = result.tool_input.map_or("", |input| input.get());
        let input: Value = serde_json::from_str(input).unwrap_or_default();
        let id = result.id.unwrap_or_default();
        let response = text(&result.tool_response).unwrap_or_default();
        match text(&result.tool_name) {
            Some("exit_plan_mode") => past.words.extend(plan_review(id, &input, result)),
            _ if result.is_error => {}
            Some("ask_user_question") => past.words.extend(answers(id, &input, response)),
            Some("skill") => past.skills.extend(input["name"].as_str().map(Into::into)),
            name => {
                let call = call_of(result, self.sender.cwd, &mut None);
                files.observe(&Reading::of(&call, place));
                if let Some(patch) = input["input"]
                    .as_str()
                    .filter(|_| name == Some("apply_patch"))
                {
                    let locate = |file: &str| {
                        let found = path::resolve(Some(&call.directory), file.trim(), &place.home);
                        path::identity(&found.unwrap_or_default())
                    };
                    note_patch(patch, locate, files);
                }
            }
        }
    }
}

fn prompt(message: &wire::Message, speaker: Speaker) -> Words {
    let is_reply = |after: &&str| {
        let is_short = message.text.0.len() <= SHORT_REPLY;
        speaker == Speaker::Person && (is_short || after.trim_end().ends_with(['?', '？']))
    };
    let attachment = |sent: &wire::Attachment| Attachment {
        is_image: sent.is_image,
        name: text(&sent.name).map(Into::into),
        path: text(&sent.path).map(Into::into),
    };
    Words {
        id: message.id,
        speaker,
        progress: match text(&message.ending) {
            None | Some("completed") => Progress::Earlier,
            Some("open") if message.is_inherited => Progress::Earlier,
            Some("open") => Progress::Current,
            Some(_) => Progress::Stopped,
        },
        text: message.text.0.clone(),
        is_cut: message.is_cut,
        question: text(&message.after).filter(is_reply).map(Into::into),
        choice: None,
        attachments: message.attachments.iter().map(attachment).collect(),
    }
}

fn note_patch(patch: &str, locate: impl Fn(&str) -> String, files: &mut Files) {
    let mut updated = "";
    for line in patch.lines() {
        if let Some(file) = line.strip_prefix("*** Update File:") {
            updated = file;
        } else if let Some(file) = line.strip_prefix("*** Delete File:") {
            files.note_gone(&locate(file), Fate::Deleted);
        } else if let Some(to) = line.strip_prefix("*** Move to:") {
            files.note_gone(&locate(updated), Fate::MovedTo(locate(to)));
        }
    }
}
