//! The fields that `te` reads from DSH's records, in formats 4 and 3. All others are skipped.

use crate::dsh::text::Text;
use crate::usage::Tokens;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub version: u32,
    pub id: Text,
    #[serde(default)]
    pub cwd: Text,
    #[serde(default)]
    pub created_at: i64,
    pub parent_session: Option<Text>,
    pub origin: Option<Text>,
    #[serde(default)]
    pub is_seeded: bool,
}

#[derive(Deserialize)]
pub struct Kind {
    #[serde(rename = "type")]
    pub name: Text,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record<'a, T> {
    pub seq: u64,
    pub time: i64,
    pub data: T,
    #[serde(borrow)]
    pub surface_op: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Source {
    pub kind: Text,
    pub model: Text,
    pub summary: Text,
}

#[derive(Deserialize)]
pub struct UserMessage {
    #[serde(default)]
    pub source: Source,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    pub content: Vec<Block>,
    pub tool_call_id: Option<Text>,
    pub is_error: bool,
}

/// In format 3 a tool's result is one block that has the fields of a message.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Block {
    pub text: Option<Text>,
    pub content: Vec<Block>,
    pub tool_call_id: Option<Text>,
    pub is_error: bool,
}

#[derive(Deserialize)]
pub struct SystemMessage {
    pub message: Message,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    input_tokens: u32,
    output_tokens: u32,
    cache_read_tokens: Option<u32>,
    cache_write_tokens: Option<u32>,
}

impl From<Usage> for Tokens {
    fn from(usage: Usage) -> Self {
        Self {
            miss: usage.input_tokens.into(),
            hit: usage.cache_read_tokens.unwrap_or(0).into(),
            write: usage.cache_write_tokens.unwrap_or(0).into(),
            output: usage.output_tokens.into(),
        }
    }
}

/// An assistant's message has its model in `message`; a compaction's summary has it at the top.
#[derive(Deserialize)]
pub struct Billed {
    pub usage: Option<Usage>,
    pub message: Option<UserMessage>,
    pub model: Option<Text>,
}

#[derive(Deserialize)]
pub struct RequestHeader<'a> {
    #[serde(borrow)]
    pub header: Catalog<'a>,
}

#[derive(Deserialize)]
pub struct Catalog<'a> {
    #[serde(borrow, default)]
    pub tools: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Named {
    pub name: Text,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub turn: u64,
    pub step: u64,
    pub call_id: Text,
    pub name: Text,
    pub arguments: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub cwd: Option<Text>,
    pub code: Option<Text>,
}

#[derive(Deserialize)]
pub struct ToolResult<'a> {
    pub message: Message,
    /// A tool may put anything here.
    #[serde(borrow)]
    pub meta: Option<&'a RawValue>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
}

/// A call made inside `run_code`, with its result.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dispatch<'a> {
    pub sub_call_id: Text,
    pub name: Text,
    #[serde(borrow)]
    pub arguments: &'a RawValue,
    #[serde(default)]
    pub content: Vec<Block>,
    #[serde(default)]
    pub is_error: bool,
    #[serde(borrow)]
    pub meta: Option<&'a RawValue>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JobSettled {
    pub tool_call: Option<CallId>,
    pub detail: Option<Text>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CallId {
    pub call_id: Text,
}

#[derive(Deserialize)]
pub struct TurnEnd {
    #[serde(default)]
    pub reason: Source,
}

#[derive(Deserialize)]
pub struct SeedEnd {
    #[serde(default)]
    pub inherited: bool,
}
