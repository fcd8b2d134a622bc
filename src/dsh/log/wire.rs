//! The fields that `te` reads from DSH's records, in formats 0 to 4. All others are skipped.

use crate::dsh::text::Text;
use crate::money::usage::Tokens;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    #[serde(rename = "type")]
    pub kind: Option<Text>,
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
    pub seed_length: Option<u64>,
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

impl<T> Record<'_, T> {
    /// It takes the place of earlier records in what the model sees.
    pub fn is_replacement(&self) -> bool {
        self.surface_op.is_some_and(|op| op.get().starts_with('{'))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MessageSource {
    pub kind: Text,
    pub provider: Text,
    pub model: Text,
    pub summary: Text,
    #[serde(rename = "senderSessionId")]
    pub sender: Option<Text>,
    /// Only a prompt from DSH's window has one.
    #[serde(rename = "rpcId")]
    pub rpc_id: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
pub struct UserMessage {
    #[serde(default)]
    pub source: MessageSource,
    #[serde(default)]
    pub content: Vec<Block>,
}

#[derive(Deserialize)]
pub struct Answer<'a> {
    #[serde(default)]
    pub source: MessageSource,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
}

/// A block of an answer, or a run of a stream's chunks.
#[derive(Deserialize)]
struct Piece<'a> {
    #[serde(rename = "type", default)]
    kind: Text,
    #[serde(borrow, alias = "arguments")]
    text: Option<&'a RawValue>,
    #[serde(default, alias = "args")]
    texts: Vec<Text>,
}

impl Piece<'_> {
    fn bytes(&self) -> u64 {
        let whole = self.text.map_or(0, |text| text.get().len());
        (whole + self.texts.iter().map(|text| text.0.len()).sum::<usize>()) as u64
    }
}

/// How many bytes of an answer were reasoning, and how many there were in all.
pub fn answer_bytes(pieces: Option<&RawValue>) -> (u64, u64) {
    let pieces = pieces.and_then(|raw| serde_json::from_str(raw.get()).ok());
    let pieces: Vec<Piece> = pieces.unwrap_or_default();
    let reasoning = pieces.iter().filter(|piece| piece.kind.0 == "reasoning");
    (
        reasoning.map(Piece::bytes).sum(),
        pieces.iter().map(Piece::bytes).sum(),
    )
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    pub content: Vec<Block>,
    pub tool_call_id: Option<Text>,
    pub is_error: bool,
}

/// Up to format 3 a tool's result is one block that has the fields of a message.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Block {
    pub text: Option<Text>,
    pub attachment: Option<Attachment>,
    pub content: Vec<Block>,
    pub tool_call_id: Option<Text>,
    pub is_error: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attachment {
    pub attachment_id: Text,
}

#[derive(Deserialize)]
pub struct SystemMessage {
    pub message: Prompt,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Prompt {
    pub content: Vec<Block>,
    pub source: PromptSource,
}

/// With `sections`, the message holds changes to the system prompt. Without, it holds all of it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PromptSource {
    pub sections: Option<Vec<Section>>,
    pub reset: bool,
}

/// One with no `content_index` is retired.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Section {
    pub name: Text,
    pub content_index: Option<usize>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    input_tokens: u32,
    output_tokens: u32,
    cache_read_tokens: Option<u32>,
    cache_write_tokens: Option<u32>,
    pub reasoning_tokens: Option<u32>,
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
pub struct Billed<'a> {
    pub usage: Option<Usage>,
    #[serde(borrow)]
    pub message: Option<Answer<'a>>,
    pub provider: Option<Text>,
    pub model: Option<Text>,
    #[serde(borrow)]
    pub stream: Option<&'a RawValue>,
    #[serde(borrow)]
    pub summary: Option<&'a RawValue>,
    #[serde(default)]
    pub interrupted: bool,
}

#[derive(Deserialize)]
struct Streamed {
    chunk: Option<Chunk>,
}

#[derive(Deserialize)]
struct Chunk {
    usage: Option<Usage>,
}

impl Billed<'_> {
    /// Some providers report usage before an attempt fails, and it is then only in the stream.
    pub fn usage(&self) -> Option<Usage> {
        self.usage.or_else(|| {
            let stream: Vec<Streamed> = serde_json::from_str(self.stream?.get()).ok()?;
            stream
                .into_iter()
                .rev()
                .find_map(|entry| entry.chunk?.usage)
        })
    }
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
    #[serde(default)]
    pub config: Config,
    /// Up to format 2.
    pub system: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    pub provider: Text,
    pub model: Text,
    pub reasoning_effort: Option<Text>,
    pub max_tokens: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestContext {
    pub context_window: Option<u64>,
}

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    pub body: Config,
}

#[derive(Deserialize)]
pub struct CompactionEnd {
    pub error: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Named {
    pub name: Text,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub turn: Option<u64>,
    pub step: Option<u64>,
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
    pub reason: Reason,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reason {
    pub kind: Text,
    pub reason: Option<serde_json::Value>,
}

#[derive(Deserialize)]
pub struct SeedEnd {
    #[serde(default)]
    pub inherited: bool,
}
