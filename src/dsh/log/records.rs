//! Turns a log's records into neutral events.

use super::{Bookmark, Seed, wire};
use crate::call::{digest, safe};
use crate::dsh::call::ToolResult;
use crate::dsh::text::Text;
use crate::dsh::tools;
use crate::session::{Event, Header, Record};
use crate::usage::{Purpose, Request};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::collections::HashMap;

/// How the shim labels a nudge that it adds to a session.
const NUDGE_SUMMARY: &str = "te: nudge";
/// The year 9999. A time beyond it is damage, and would overflow a calendar.
const LAST_MS: i64 = 253_402_300_799_000;

pub struct Translator<'a, F> {
    header: &'a Header,
    bookmark: &'a mut Bookmark,
    emit: F,
    /// Calls with no result yet, and where they are in the file. A command is never stored, so they are read again.
    calls: HashMap<String, (wire::ToolCall, u64)>,
    exit_codes: HashMap<String, i64>,
    is_new: bool,
    time_ms: i64,
}

impl<'a, F: FnMut(Event)> Translator<'a, F> {
    pub fn new(header: &'a Header, bookmark: &'a mut Bookmark, emit: F) -> Self {
        Self {
            header,
            bookmark,
            emit,
            calls: HashMap::new(),
            exit_codes: HashMap::new(),
            is_new: false,
            time_ms: 0,
        }
    }

    /// Where the next read must start, to see every call that still awaits its result.
    pub fn earliest_open_call(&self) -> Option<u64> {
        self.calls.values().map(|(_, offset)| *offset).min()
    }

    /// `None` for a line that is not the record it claims to be.
    pub fn translate(&mut self, line: &[u8], offset: u64) -> Option<()> {
        let spelled_out;
        let kind = match line.strip_prefix(br#"{"type":""#) {
            Some(rest) => &rest[..memchr::memchr(b'"', rest)?],
            None if line.trim_ascii().is_empty() => return Some(()),
            None => {
                spelled_out = serde_json::from_slice::<wire::Kind>(line).ok()?.name.0;
                spelled_out.as_bytes()
            }
        };
        match kind {
            b"user/message" => self.user_message(line)?,
            b"system/message" => self.system_message(line)?,
            b"request/header" => self.request_header(line)?,
            b"assistant/message" => self.billed(line, Purpose::Agent)?,
            b"compaction/summary" => {
                self.billed(line, Purpose::Compaction)?;
                self.send(Record::Compacted);
            }
            b"compaction/prune" => {
                self.open::<IgnoredAny>(line)?;
                self.send(Record::Pruned);
            }
            b"tool/call" => {
                let call = self.open::<wire::ToolCall>(line)?.data;
                self.calls.insert(call.call_id.0.clone(), (call, offset));
            }
            b"job/settled" => {
                let job = self.open::<wire::JobSettled>(line)?.data;
                let code = job
                    .detail
                    .and_then(|Text(detail)| detail.strip_prefix("exit code: ")?.parse().ok());
                self.exit_codes
                    .extend(job.tool_call.map(|call| call.call_id.0).zip(code));
            }
            b"tool/result" => self.tool_result(line)?,
            b"tool/ptc-dispatch" => self.nested_result(line)?,
            b"working-directory/change" => {
                let change = self.open::<wire::Details>(line)?.data;
                if self.is_new {
                    self.bookmark.directory = change.cwd.map(|Text(cwd)| cwd);
                }
            }
            b"turn/end" => {
                let completed = self.open::<wire::TurnEnd>(line)?.data.reason.kind.0 == "completed";
                (self.calls, self.exit_codes) = Default::default();
                self.send(Record::TurnEnded { completed });
            }
            b"session/end-seed" => {
                let ends_copy = self.open::<wire::SeedEnd>(line)?.data.inherited;
                if ends_copy && self.header.forked_from.is_some() && self.is_new {
                    self.bookmark.seed = Seed::Marked;
                    self.send(Record::SeedEnded);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn open<'l, T: Deserialize<'l>>(&mut self, line: &'l [u8]) -> Option<wire::Record<'l, T>> {
        let record: wire::Record<T> = serde_json::from_slice(line).ok()?;
        self.is_new = self.bookmark.seq.is_none_or(|seen| record.seq > seen);
        self.bookmark.seq = self.bookmark.seq.max(Some(record.seq));
        self.time_ms = record.time.clamp(0, LAST_MS);
        Some(record)
    }

    fn send(&mut self, record: Record) {
        if self.is_new {
            if self.bookmark.seed == Seed::Marked && self.time_ms >= self.header.created_ms {
                self.bookmark.seed = Seed::Past;
            }
            let inherited = self.header.forked_from.is_some() && self.bookmark.seed != Seed::Past;
            (self.emit)(Event {
                time_ms: self.time_ms,
                inherited,
                record,
            });
        }
    }

    fn user_message(&mut self, line: &[u8]) -> Option<()> {
        let source = self.open::<wire::UserMessage>(line)?.data.source;
        match source.kind.0.as_str() {
            "user" => self.send(Record::Prompt {
                by_person: self.header.delegated_by.is_none(),
            }),
            "goal" | "schedule" => self.send(Record::Prompt { by_person: false }),
            "te" if source.summary.0 == NUDGE_SUMMARY => self.send(Record::Nudged),
            _ => {}
        }
        Some(())
    }

    fn system_message(&mut self, line: &[u8]) -> Option<()> {
        let blocks = self.open::<wire::SystemMessage>(line)?.data.message.content;
        let text: String = blocks
            .into_iter()
            .filter_map(|block| block.text)
            .map(|Text(text)| text)
            .collect();
        // When the prompt is rewritten, DSH empties its earlier copies.
        if text.is_empty() || !self.is_new {
            return Some(());
        }
        self.send(Record::SystemPrompt {
            digest: digest([&text]),
            bytes: text.len() as u64,
        });
        let declared = tools::declared_in(&text);
        if declared != self.bookmark.declared_tools {
            self.bookmark.declared_tools = declared;
            self.send_offer();
        }
        Some(())
    }

    fn request_header(&mut self, line: &[u8]) -> Option<()> {
        let schemas = self.open::<wire::RequestHeader>(line)?.data.header.tools;
        if !self.is_new {
            return Some(());
        }
        let texts = || schemas.iter().map(|schema| schema.get());
        self.send(Record::Catalog {
            digest: digest(texts()),
            bytes: texts().map(|text| text.len() as u64).sum(),
        });
        let sized = |text: &str| {
            Some((
                serde_json::from_str::<wire::Named>(text).ok()?.name.0,
                text.len() as u32,
            ))
        };
        let sent = texts().filter_map(sized).collect();
        if sent != self.bookmark.sent_tools {
            self.bookmark.sent_tools = sent;
            self.send_offer();
        }
        Some(())
    }

    fn send_offer(&mut self) {
        let all = self
            .bookmark
            .sent_tools
            .iter()
            .chain(&self.bookmark.declared_tools);
        let offer = all
            .filter(|(name, _)| safe::is_tool_name(name))
            .map(|(name, bytes)| (name.clone(), *bytes))
            .collect();
        self.send(Record::Offer(offer));
    }

    fn billed(&mut self, line: &[u8], purpose: Purpose) -> Option<()> {
        let record = self.open::<wire::Billed>(line)?;
        let wire::Billed {
            usage,
            message,
            model,
        } = record.data;
        if let Some(usage) = usage {
            let Text(model) = model
                .or(message.map(|message| message.source.model))
                .unwrap_or_default();
            let (model, time_ms) = (super::model_name(&model), self.time_ms);
            self.send(Record::Request(Request {
                seq: record.seq,
                time_ms,
                model,
                purpose,
                tokens: usage.into(),
            }));
        }
        Some(())
    }

    fn tool_result(&mut self, line: &[u8]) -> Option<()> {
        let record = self.open::<wire::ToolResult>(line)?;
        // A pruned result repeats an earlier one.
        if record
            .surface_op
            .is_some_and(|op| op.get().starts_with('{'))
        {
            return Some(());
        }
        let wire::ToolResult {
            message,
            meta,
            error,
        } = record.data;
        let (id, content, is_error) = match (&message.tool_call_id, message.content.first()) {
            (None, Some(nested)) => (
                nested.tool_call_id.as_ref()?,
                &nested.content,
                nested.is_error,
            ),
            (id, _) => (id.as_ref()?, &message.content, message.is_error),
        };
        if let Some((call, _)) = self.calls.remove(&id.0) {
            let outcome = Outcome {
                id: &id.0,
                content,
                is_error,
                meta,
                error,
            };
            self.send_call(
                &call.name.0,
                &call.arguments.0,
                Some((call.turn, call.step)),
                &outcome,
            );
        }
        Some(())
    }

    fn nested_result(&mut self, line: &[u8]) -> Option<()> {
        let wire::Dispatch {
            sub_call_id,
            name,
            arguments,
            content,
            is_error,
            meta,
            error,
        } = self.open(line)?.data;
        let outcome = Outcome {
            id: &sub_call_id.0,
            content: &content,
            is_error,
            meta,
            error,
        };
        self.send_call(&name.0, arguments.get(), None, &outcome);
        Some(())
    }

    fn send_call(
        &mut self,
        tool: &str,
        arguments: &str,
        step: Option<(u64, u64)>,
        outcome: &Outcome,
    ) {
        let exit_code = self.exit_codes.remove(outcome.id);
        if !self.is_new {
            return;
        }
        let details = |raw: Option<&RawValue>| {
            raw.and_then(|raw| serde_json::from_str::<wire::Details>(raw.get()).ok())
                .unwrap_or_default()
        };
        let (meta, error) = (details(outcome.meta), details(outcome.error));
        let result = ToolResult {
            tool,
            arguments,
            text: outcome
                .content
                .iter()
                .find_map(|block| block.text.as_ref())
                .map_or("", |text| &text.0),
            exit_code,
            is_error: outcome.is_error,
            error_code: error.code.as_ref().map(|code| code.0.as_str()),
            step,
            session_directory: self
                .bookmark
                .directory
                .as_deref()
                .unwrap_or(&self.header.cwd),
            tool_directory: meta.cwd.as_ref().map(|cwd| cwd.0.as_str()),
        };
        self.send(Record::Call(result.to_call()));
        if tool == tools::WAY_BACK {
            self.send(Record::AskedForTools);
        }
    }
}

struct Outcome<'a> {
    id: &'a str,
    content: &'a [wire::Block],
    is_error: bool,
    meta: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}
