//! The JSON that `te hook` reads, a type for each event. `docs/hooks.md` describes each field.

use crate::dsh::log::Usage;
use crate::dsh::text::Text;
use crate::session::{Features, Proposal};
use crate::usage::{ModelId, Purpose, Request};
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
    pub profile: Option<Text>,
    #[serde(default)]
    pub features: Features,
    #[serde(default, deserialize_with = "or_default")]
    pub requests: Vec<Billed>,
}

impl Common {
    pub fn is_headless(&self) -> bool {
        text(&self.profile) == Some("headless")
    }
}

pub enum Event<'a> {
    SessionStart(SessionStart<'a>),
    Prompt(Prompt),
    Route(Proposal),
    PreRequest(PreRequest),
    Waiting,
    Repetition(Repetition),
    ToolResult(ToolResult<'a>),
    ToolsWanted(ToolsWanted),
    ModelAnswer(ModelAnswer),
    Stop(Stop),
    SessionEnd(Stop),
}

impl<'a> Event<'a> {
    /// With the event's place in the error log. `None` for an event that `te` does not know.
    pub fn parse(name: &str, json: &'a [u8]) -> serde_json::Result<Option<(Self, &'static str)>> {
        use serde_json::from_slice as read;
        Ok(Some(match name {
            "SessionStart" => (Self::SessionStart(read(json)?), "hook/session_start"),
            "UserPromptSubmit" => (Self::Prompt(read(json)?), "hook/prompt"),
            "Route" => (Self::Route(read(json)?), "hook/route"),
            "PreRequest" => (Self::PreRequest(read(json)?), "hook/pre_request"),
            "Waiting" => (Self::Waiting, "hook/waiting"),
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
#[serde(rename_all = "lowercase")]
pub enum Source {
    #[default]
    Startup,
    Preset,
    Compact,
    #[serde(other)]
    Resume,
}

#[derive(Deserialize)]
pub struct SessionStart<'a> {
    #[serde(default, deserialize_with = "or_default")]
    pub source: Source,
    #[serde(default, deserialize_with = "or_default")]
    pub seeded: bool,
    /// For a fork whose parent is not named, a session with the same first message.
    pub kin_session_id: Option<Text>,
    #[serde(default, deserialize_with = "or_default")]
    pub facts_lost: bool,
    pub tools: Option<Vec<ToolSize>>,
    pub offered_tools: Option<Vec<Text>>,
    #[serde(borrow)]
    pub summarised: Option<Summarised<'a>>,
}

#[derive(Deserialize)]
pub struct ToolSize {
    pub name: Text,
    #[serde(default)]
    pub bytes: u32,
}

/// What is no longer in the history, oldest first.
#[derive(Deserialize)]
pub struct Summarised<'a> {
    pub messages: Vec<Message>,
    #[serde(borrow)]
    pub calls: Vec<ToolResult<'a>>,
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
}

#[derive(Deserialize)]
pub struct Prompt {
    pub prompt: Option<Text>,
    pub source_kind: Option<Text>,
    pub sender_session_id: Option<Text>,
    #[serde(default, deserialize_with = "or_default")]
    pub goal_round: bool,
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
}

#[derive(Deserialize)]
pub struct Repetition {
    pub unit: Text,
    pub bytes: u64,
    #[serde(default)]
    pub in_code_block: bool,
    pub reasoning_bytes: u64,
    pub provider: Option<Text>,
    pub model: Option<Text>,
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
    pub session_id: Text,
    pub time: Option<i64>,
    /// A web search, which a model answers with no usage.
    pub search: bool,
    seq: u64,
    provider: Option<Text>,
    model: Text,
    usage: Usage,
}

impl Billed {
    pub fn request(&self, purpose: Purpose, now_ms: i64) -> Request {
        Request {
            seq: self.seq,
            time_ms: self.time.unwrap_or(now_ms),
            model: ModelId::new(text(&self.provider).unwrap_or_default(), &self.model.0),
            purpose,
            tokens: self.usage.into(),
            ..Request::default()
        }
    }
}
