//! The JSON that `te hook` writes, and how each effect goes into it.

use crate::call::safe;
use crate::config::{BYTES_PER_TOKEN, Settings};
use crate::mechanisms::compaction::note::{RECALL_DESCRIPTION, STILL_HOLDS};
use crate::session::{Ask, Effect, Hiding, Route, Topic};
use crate::wording::{Announcement, window};
use serde::Serialize;

const MODEL_TIMEOUT_MS: u32 = 60_000;
const SUMMARY_RULES: SummaryRules = SummaryRules {
    least_bytes: 100 * BYTES_PER_TOKEN,
    refusals: 2,
};
/// For `te`'s own calls: the least reasoning that the model takes, with room for it.
const EFFORTS: [Effort; 4] = [
    Effort {
        name: "off",
        extra_tokens: 0,
    },
    Effort {
        name: "none",
        extra_tokens: 0,
    },
    Effort {
        name: "minimal",
        extra_tokens: 1_000,
    },
    Effort {
        name: "low",
        extra_tokens: 4_000,
    },
];

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    #[serde(rename = "hookSpecificOutput", skip_serializing_if = "Option::is_none")]
    for_model: Option<ForModel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
    /// The same, for a chat: one row each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<ChatRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hide_tools: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hide_sections: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    way_back: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    show_tools: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recall: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    compact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    keep_steps: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summaries: Option<SummaryRules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ask_route: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<Route>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wait_until: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repetition: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    model_calls: Vec<ModelCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budgeted: Option<bool>,
    #[serde(rename = "continue", skip_serializing_if = "Option::is_none")]
    goes_on: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retry: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub counted: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub acknowledged: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closing_line: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<&'static str>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ChatRow {
    text: String,
    is_passing: bool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ForModel {
    hook_event_name: String,
    additional_context: String,
    /// It goes into DSH's log, where the fold finds the message by it.
    topic: Topic,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct SummaryRules {
    least_bytes: usize,
    /// DSH asks for its own summary again at every step, so only this many in a row are refused.
    refusals: u32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ModelCall {
    id: u64,
    system: &'static str,
    prompt: String,
    max_tokens: u32,
    timeout_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    efforts: [Effort; 4],
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Effort {
    name: &'static str,
    extra_tokens: u32,
}

impl Reply {
    /// `event` is the name of the one that is being answered.
    pub fn apply(&mut self, effect: Effect, event: &str, settings: &Settings) {
        match effect {
            Effect::Teach { text, .. } => self.tell_model(event, Topic::Facts, &text),
            Effect::Hint(text) => self.tell_model(event, Topic::Hint, &text),
            Effect::Nudge(found) => self.tell_model(event, Topic::Nudge, &found.nudge()),
            Effect::HideTools(plan) => plan
                .as_hiding()
                .into_iter()
                .for_each(|hiding| self.hide(hiding)),
            Effect::KeepHidden(hiding) => self.hide(hiding),
            Effect::ShowTools { names, answer } => {
                self.show_tools.extend(names);
                answer.inspect(|answer| self.tell_model(event, Topic::Tools, answer));
            }
            Effect::OfferRecall => self.recall = Some(RECALL_DESCRIPTION),
            Effect::Compact { kept_steps, .. } => {
                self.compact = true;
                self.keep_steps = kept_steps;
            }
            Effect::NoteStillHolds => self.tell_model(event, Topic::CompactedAgain, STILL_HOLDS),
            Effect::Note { text, is_own, .. } => {
                let topic = if is_own {
                    Topic::Compacted
                } else {
                    Topic::Summarised
                };
                self.tell_model(event, topic, &text);
            }
            Effect::Wait { until_ms, .. } => self.wait_until = Some(until_ms),
            Effect::WatchReasoning { bytes } => self.repetition = Some(bytes),
            Effect::CutReasoning { .. } => {
                self.cut = Some("the model's reasoning kept repeating itself")
            }
            Effect::AskForGuard(ask) | Effect::AskDistiller(ask) => self.ask(ask, settings),
            Effect::AskRoute(models) => self.ask_route = Some(models),
            Effect::Route { to, .. } => self.route = Some(to),
            Effect::WatchSummaries => self.summaries = Some(SUMMARY_RULES),
            Effect::StillLooping(_)
            | Effect::SuggestCompacting { .. }
            | Effect::SummaryFailed(_)
            | Effect::CacheLoss(_)
            | Effect::PoorSummaryKept(_)
            | Effect::NoWait(_)
            | Effect::Distilled(_)
            | Effect::CannotRoute(_) => {}
        }
    }

    fn ask(&mut self, ask: Ask, settings: &Settings) {
        self.model_calls.push(ModelCall {
            id: ask.id,
            system: ask.system,
            prompt: ask.prompt,
            max_tokens: ask.max_tokens,
            timeout_ms: MODEL_TIMEOUT_MS,
            model: settings.paid_model.clone(),
            efforts: EFFORTS,
        });
    }

    pub fn stop(&mut self, reason: &str) {
        self.goes_on = Some(false);
        self.stop_reason = Some(safe::printable(reason));
    }

    pub fn is_stop(&self) -> bool {
        self.goes_on.is_some()
    }

    pub fn announce(&mut self, announcement: Announcement) {
        let earlier = self.system_message.take().map(|message| message + "\n");
        self.system_message = Some(earlier.unwrap_or_default() + &announcement.for_terminal());
        if window::is_entered() {
            self.notices.push(ChatRow {
                text: announcement.for_chat(),
                is_passing: announcement.is_passing,
            });
        }
    }

    fn tell_model(&mut self, event: &str, topic: Topic, text: &str) {
        let earlier = self
            .for_model
            .take()
            .map(|earlier| earlier.additional_context + "\n");
        self.for_model = Some(ForModel {
            hook_event_name: event.to_owned(),
            additional_context: earlier.unwrap_or_default() + text,
            topic,
        });
    }

    fn hide(&mut self, hiding: Hiding) {
        self.hide_tools = Some(hiding.tools);
        self.hide_sections = hiding.sections;
        self.way_back = Some(hiding.way_back);
    }
}
