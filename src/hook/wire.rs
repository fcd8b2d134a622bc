//! The JSON that `te hook` reads and writes. `docs/hooks.md` describes each field.

use crate::dsh::log::Usage;
use crate::dsh::text::Text;
use crate::usage::{ModelId, Purpose, Request};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub struct Event<'a> {
    pub hook_event_name: Text,
    pub session_id: Option<Text>,
    pub cwd: Option<Text>,
    pub transcript_path: Option<Text>,

    pub source: Option<Text>,
    pub parent_session_id: Option<Text>,
    pub subagent: Option<bool>,
    pub seeded: Option<bool>,
    pub facts_lost: Option<bool>,
    pub tools: Option<Vec<ToolSize>>,
    pub offered_tools: Option<Vec<Text>>,

    pub prompt: Option<Text>,
    pub goal_round: Option<bool>,

    pub turn: Option<u64>,
    pub step: Option<u64>,
    pub nested: Option<bool>,
    pub tool_cwd: Option<Text>,
    pub tool_name: Option<Text>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    pub tool_response: Option<Text>,
    pub exit_code: Option<i64>,
    pub is_error: Option<bool>,
    pub error_code: Option<Text>,

    pub requests: Option<Vec<Billed>>,
    pub last_request: Option<Billed>,
    pub group: Option<Text>,
    pub hidden_tools: Option<Vec<Text>>,
    pub call_id: Option<u64>,
    pub answer: Option<Text>,
}

pub fn text(field: &Option<Text>) -> Option<&str> {
    field.as_ref().map(|text| text.0.as_str())
}

#[derive(Deserialize)]
pub struct ToolSize {
    pub name: Text,
    #[serde(default)]
    pub bytes: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Billed {
    pub session_id: Text,
    seq: u64,
    time: Option<i64>,
    provider: Text,
    model: Text,
    usage: Usage,
}

impl Billed {
    pub fn request(&self, purpose: Purpose, now_ms: i64) -> Request {
        let time_ms = self.time.unwrap_or(now_ms);
        Request {
            seq: self.seq,
            time_ms,
            model: ModelId::new(&self.provider.0, &self.model.0),
            purpose,
            tokens: self.usage.into(),
            ..Request::default()
        }
    }
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_specific_output: Option<Context>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hide_tools: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hide_sections: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub way_back: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub show_tools: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_message: Option<String>,
    #[serde(rename = "continue", skip_serializing_if = "Option::is_none")]
    pub goes_on: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub compact: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub counted: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub model_calls: Vec<ModelCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<&'static str>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    pub hook_event_name: String,
    pub additional_context: String,
    /// `facts`, `hint`, `tools` or `nudge`. It goes into DSH's log, where the fold finds nudges by it.
    pub topic: &'static str,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelCall {
    pub id: u64,
    pub system: &'static str,
    pub prompt: String,
    pub max_tokens: u32,
    pub timeout_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}
