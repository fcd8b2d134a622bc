//! The JSON that `te hook` reads, a type for each event. `docs/hooks.md` describes each field.

use crate::call::safe;
use crate::config::BYTES_PER_TOKEN;
use crate::dsh::log::Usage;
use crate::dsh::text::Text;
use crate::mechanisms::compaction::Changed;
use crate::money::ledger::{Line, Numbering};
use crate::money::usage::{Mark, ModelId, Purpose, Request, SEARCH, Tokens};
use crate::session::{Features, Flaw, Proposal};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// What any event may have.
#[derive(Deserialize)]
pub struct Common {
    pub hook_event_name: Text,
    pub session_id: Option<Text>,
    pub cwd: Option<Text>,
    pub parent_session_id: Option<Text>,
    #[serde(default, deserialize_with = "or_default")]
    pub subagent: bool,
    /// It is about calls that belong to no session, and its id stands for the process that made them.
    #[serde(default, deserialize_with = "or_default")]
    pub no_session: bool,
    pub profile: Option<Text>,
    /// What a live record's hashes are keyed with. It is never written.
    pub hash_key: Option<Text>,
    /// The sender must know whether the event was taken.
    #[serde(default, deserialize_with = "or_default")]
    pub acknowledge: bool,
    #[serde(default)]
    pub features: Features,
    #[serde(default, deserialize_with = "or_default")]
    pub requests: Vec<Billed>,
}

impl Common {
    pub fn is_headless(&self) -> bool {
        text(&self.profile) == Some("headless")
    }

    pub fn has_window(&self) -> bool {
        matches!(text(&self.profile), Some("web" | "desktop"))
    }
}

pub enum Event<'a> {
    SessionStart(SessionStart<'a>),
    Prompt(Prompt),
    Route(Proposal),
    PreRequest(PreRequest),
    Waiting,
    PreCall,
    Usage,
    SummaryFailed(SummaryFailed),
    Repetition(Repetition),
    ToolResult(ToolResult<'a>),
    ToolsWanted(ToolsWanted),
    ModelAnswer(ModelAnswer),
    Stop(Stop),
    SessionEnd(Stop),
}

impl<'a> Event<'a> {
    pub fn is_first_prompt(&self) -> bool {
        matches!(self, Self::SessionStart(start) if start.source == StartSource::FirstPrompt)
    }

    /// With the event's place in the error log. `None` for an event that `te` does not know.
    pub fn parse(name: &str, json: &'a [u8]) -> serde_json::Result<Option<(Self, &'static str)>> {
        use serde_json::from_slice as read;
        Ok(Some(match name {
            "SessionStart" => (Self::SessionStart(read(json)?), "hook/session_start"),
            "UserPromptSubmit" => (Self::Prompt(read(json)?), "hook/prompt"),
            "Route" => (Self::Route(read(json)?), "hook/route"),
            "PreRequest" => (Self::PreRequest(read(json)?), "hook/pre_request"),
            "Waiting" => (Self::Waiting, "hook/waiting"),
            "PreCall" => (Self::PreCall, "hook/pre_call"),
            "Usage" => (Self::Usage, "hook/usage"),
            "SummaryFailed" => (Self::SummaryFailed(read(json)?), "hook/summary_failed"),
            "Repetition" => (Self::Repetition(read(json)?), "hook/repetition"),
            "PostToolUse" => (Self::ToolResult(read(json)?), "hook/post_tool_use"),
            "ToolsWanted" => (Self::ToolsWanted(read(json)?), "hook/tools_wanted"),
            "ModelAnswer" => (Self::ModelAnswer(read(json)?), "hook/model_answer"),
            "Stop" => (Self::Stop(read(json)?), "hook/stop"),
            "SessionEnd" => (Self::SessionEnd(read(json)?), "hook/stop"),
            _ => return Ok(None),
        }))
    }
}

pub fn text(field: &Option<Text>) -> Option<&str> {
    field.as_ref().map(|text| text.0.as_str())
}

/// A `null` is as good as no field.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(field)?.unwrap_or_default())
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StartSource {
    #[default]
    Startup,
    Preset,
    FirstPrompt,
    Compact,
    #[serde(other)]
    Resume,
}

#[derive(Deserialize)]
pub struct SessionStart<'a> {
    #[serde(default, deserialize_with = "or_default")]
    pub source: StartSource,
    #[serde(default, deserialize_with = "or_default")]
    pub seeded: bool,
    /// For a fork whose parent is not named, a session with the same first message.
    pub kin_session_id: Option<Text>,
    #[serde(default, deserialize_with = "or_default")]
    pub facts_lost: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub unasked: bool,
    pub tools: Option<Vec<ToolSize>>,
    pub offered_tools: Option<Vec<Text>>,
    #[serde(borrow)]
    pub summarised: Option<Summarised<'a>>,
    /// After a compaction, the summary's own.
    pub last_request: Option<Billed>,
}

#[derive(Deserialize)]
pub struct SummaryFailed {
    #[serde(default, deserialize_with = "or_default")]
    pub unasked: bool,
    pub flaw: Option<Flaw>,
    /// It is in place all the same.
    #[serde(default, deserialize_with = "or_default")]
    pub kept: bool,
}

#[derive(Deserialize)]
pub struct ToolSize {
    pub name: Text,
    #[serde(default)]
    pub bytes: u32,
}

/// What the session has held so far, oldest first.
#[derive(Deserialize)]
pub struct Summarised<'a> {
    pub messages: Vec<Message>,
    #[serde(borrow)]
    pub calls: Vec<ToolResult<'a>>,
    #[serde(default)]
    pub todos: Vec<Todo>,
    /// The messages that the step at hand is about to add.
    #[serde(default)]
    pub incoming: Vec<Message>,
    #[serde(default)]
    pub has_note: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Todo {
    pub content: Text,
    pub status: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub is_image: bool,
    pub name: Option<Text>,
    pub path: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: u64,
    pub kind: Text,
    pub sender: Option<Text>,
    pub name: Option<Text>,
    pub text: Text,
    pub is_cut: bool,
    /// It was copied from the session that this one was forked from.
    pub is_inherited: bool,
    /// How its turn ended, in DSH's word, or `open`.
    pub ending: Option<Text>,
    /// The end of what the model had said last.
    pub after: Option<Text>,
    pub attachments: Vec<Attachment>,
}

#[derive(Deserialize)]
pub struct Prompt {
    pub prompt: Option<Text>,
    pub source_kind: Option<Text>,
    pub sender_session_id: Option<Text>,
}

#[derive(Deserialize)]
pub struct PreRequest {
    pub turn: Option<u64>,
    pub step: Option<u64>,
    pub provider: Option<Text>,
    pub model: Option<Text>,
    pub last_request: Option<Billed>,
    #[serde(default, deserialize_with = "or_default")]
    pub has_recall: bool,
    /// A stop would hold a prompt of the person's.
    #[serde(default, deserialize_with = "or_default")]
    pub has_prompt: bool,
}

#[derive(Deserialize)]
pub struct Repetition {
    pub unit: Text,
    pub bytes: u64,
    pub reasoning_bytes: u64,
    pub max_tokens: Option<u64>,
}

pub fn model_id(provider: &Option<Text>, model: &Option<Text>) -> Option<ModelId> {
    Some(ModelId::new(
        text(provider).unwrap_or_default(),
        text(model)?,
    ))
}

#[derive(Deserialize)]
pub struct ToolResult<'a> {
    /// Its record, where it is one of those that were summarised.
    #[serde(rename = "record")]
    pub id: Option<u64>,
    pub turn: Option<u64>,
    pub step: Option<u64>,
    #[serde(default, deserialize_with = "or_default")]
    pub nested: bool,
    pub tool_cwd: Option<Text>,
    pub tool_name: Option<Text>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    pub tool_response: Option<Text>,
    #[serde(default, deserialize_with = "or_default")]
    pub images: Vec<Text>,
    pub exit_code: Option<i64>,
    #[serde(default, deserialize_with = "or_default")]
    pub is_error: bool,
    pub error_code: Option<Text>,
}

#[derive(Deserialize)]
pub struct ToolsWanted {
    pub group: Option<Text>,
    #[serde(default, deserialize_with = "or_default")]
    pub hidden_tools: Vec<Text>,
}

#[derive(Deserialize)]
pub struct ModelAnswer {
    pub call_id: Option<u64>,
    pub answer: Option<Text>,
    pub last_request: Option<Billed>,
}

#[derive(Deserialize)]
pub struct Stop {
    pub transcript_path: Option<Text>,
    pub last_request: Option<Billed>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Billed {
    session_id: Option<Text>,
    time: Option<i64>,
    /// A web search, which a model answers with no usage.
    search: bool,
    /// No log has it, and its `seq` is the shim's own.
    unlogged: bool,
    /// In DSH's word. The agent's own requests have none.
    purpose: Option<Text>,
    effort: Option<Text>,
    /// Where there is no usage.
    sizes: Option<Sizes>,
    pub changed: Changed,
    seq: u64,
    provider: Option<Text>,
    model: Text,
    usage: Usage,
}

/// In bytes.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Sizes {
    /// What the request before had sent.
    repeated: u64,
    new: u64,
    answer: u64,
    is_cut_off: bool,
}

impl Billed {
    fn purpose(&self) -> Purpose {
        match (text(&self.purpose), self.unlogged) {
            (Some("compaction"), false) => Purpose::Compaction,
            (_, false) => Purpose::Agent,
            (Some("compaction"), true) => Purpose::FailedSummary,
            (Some("session-title"), true) => Purpose::Title,
            (Some("auto-review"), true) => Purpose::Review,
            (_, true) => Purpose::Plugin,
        }
    }

    pub fn request(&self, now_ms: i64) -> Request {
        let effort = text(&self.effort).filter(|effort| safe::is_tool_name(effort));
        Request {
            seq: self.seq,
            time_ms: self.time.unwrap_or(now_ms),
            model: ModelId::new(text(&self.provider).unwrap_or_default(), &self.model.0),
            purpose: self.purpose(),
            tokens: self.usage.into(),
            effort: effort.map(Into::into),
            reasoning: 0,
        }
    }

    pub fn line(&self, sender: &str, top: &str, now_ms: i64) -> Line {
        let request = self.request(now_ms);
        let (purpose, tokens) = match self.sizes {
            _ if self.search => (Purpose::Search, SEARCH),
            Some(sizes) if request.tokens == Tokens::default() => sizes.estimate(),
            _ => (request.purpose, request.tokens),
        };
        Line {
            session: safe::printable(text(&self.session_id).unwrap_or(sender)),
            top: top.to_owned(),
            numbering: if self.unlogged {
                Numbering::Wire
            } else {
                Numbering::Log
            },
            place: Mark {
                seq: self.seq,
                time_ms: self.time.unwrap_or(0),
            },
            time_ms: request.time_ms,
            model: request.model,
            purpose,
            effort: request.effort,
            tokens,
        }
    }
}

impl Sizes {
    fn estimate(self) -> (Purpose, Tokens) {
        let [hit, miss, output] = [self.repeated, self.new, self.answer]
            .map(|bytes| bytes.min(u32::MAX.into()) / BYTES_PER_TOKEN as u64);
        let tokens = Tokens {
            hit,
            miss,
            write: 0,
            output,
        };
        match self.is_cut_off {
            true => (Purpose::CutOff, tokens),
            false => (Purpose::Unreported, tokens),
        }
    }
}
