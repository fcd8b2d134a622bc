//! Picks from what a summary took away the things that the model is reminded of. None of it is stored.

use super::events::call_of;
use super::run::Hook;
use super::wire::{self, text};
use crate::call::Reading;
use crate::compaction::reminder::{Speaker, Summarised, Words};
use crate::dsh::prompts;
use crate::dsh::text::Text;
use crate::session::Origin;
use serde::Deserialize;

#[derive(Deserialize)]
struct SkillCall {
    name: Text,
}

impl Hook<'_> {
    pub fn read_summarised(&self, sent: &wire::Summarised) -> Summarised {
        let common = self.sender.common;
        let parent = text(&common.parent_session_id).filter(|_| common.subagent);
        let mut summarised = Summarised::default();
        for message in &sent.messages {
            let speaker = match prompts::origin(&message.kind.0, text(&message.sender), parent) {
                Some(Origin::Person) => Speaker::Person,
                Some(Origin::Parent) => Speaker::Parent,
                Some(Origin::Schedule) => Speaker::Schedule,
                // A goal says what it is again at each round.
                Some(Origin::Goal) | None => {
                    let skill =
                        text(&message.name).filter(|_| message.kind.0 == "skill-invocation");
                    summarised.skills.extend(skill.map(str::to_owned));
                    continue;
                }
            };
            let text = message.text.0.clone();
            summarised.words.push(Words {
                id: message.id,
                speaker,
                text,
                is_cut: message.is_cut,
            });
        }
        for result in sent.calls.iter().filter(|result| !result.is_error) {
            self.read_call(result, &mut summarised);
        }
        summarised.words.sort_by_key(|words| words.id);
        summarised
    }

    fn read_call(&self, result: &wire::ToolResult, summarised: &mut Summarised) {
        match text(&result.tool_name) {
            Some("ask_user_question") => summarised.words.push(Words {
                id: result.id.unwrap_or_default(),
                speaker: Speaker::Answer,
                text: text(&result.tool_response).unwrap_or_default().to_owned(),
                is_cut: false,
            }),
            Some("skill") => {
                let call = result
                    .tool_input
                    .and_then(|input| serde_json::from_str(input.get()).ok());
                summarised
                    .skills
                    .extend(call.map(|SkillCall { name }| name.0));
            }
            _ => {
                let call = call_of(result, self.sender.cwd, &mut None);
                let place = self.env.place(&self.record.repository);
                let here = format!("{}/", crate::call::path::clean(self.sender.cwd));
                let relative =
                    |path: String| path.strip_prefix(&here).map_or(path.clone(), str::to_owned);
                summarised
                    .changed_files
                    .extend(Reading::of(&call, &place).edited.into_iter().map(relative));
            }
        }
    }
}
