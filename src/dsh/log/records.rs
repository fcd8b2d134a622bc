//! Turns a log's records into neutral ones.

use super::calls::OpenCalls;
use super::{Bookmark, Seed, wire};
use crate::dsh::prompts;
use crate::dsh::text::Text;
use crate::session::{Ending, Header, Logged, Record};
use crate::usage::Purpose;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The year 9999. A time beyond it is damage, and would overflow a calendar.
const LAST_MS: i64 = 253_402_300_799_000;

pub struct Translator<'a, F> {
    pub(super) header: &'a Header,
    pub(super) bookmark: &'a mut Bookmark,
    pub(super) open_calls: OpenCalls,
    /// No earlier read has given the record at hand.
    pub(super) is_new: bool,
    emit: F,
    pub(super) seq: u64,
    pub(super) time_ms: i64,
}

impl<'a, F: FnMut(Logged)> Translator<'a, F> {
    pub fn new(header: &'a Header, bookmark: &'a mut Bookmark, emit: F) -> Self {
        Self {
            header,
            bookmark,
            open_calls: OpenCalls::default(),
            is_new: false,
            emit,
            seq: 0,
            time_ms: 0,
        }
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
            b"user/message" | b"steering/message" => self.user_message(line),
            b"system/message" => self.system_message(line),
            b"request/header" => self.request_header(line),
            b"request/context" => self.request_context(line),
            b"web/deepseek-search-llm-request" => self.search(line),
            b"assistant/message" | b"assistant/attempt" => self.billed(line, Purpose::Agent),
            b"compaction/summary" | b"compact/summary" => self.summary(line),
            b"compaction/end" => self.compaction_end(line),
            b"compaction/prune" | b"compact/prune" => self.plain(line, Record::Pruned),
            b"tool/call" => self.tool_call(line, offset),
            b"job/settled" => self.job_settled(line),
            b"tool/result" => self.tool_result(line),
            b"tool/ptc-dispatch" | b"tool/code-dispatch" => self.nested_result(line),
            b"working-directory/change" | b"workspace-root/change" => self.directory_change(line),
            b"turn/end" => self.turn_end(line),
            b"session/end-seed" => self.seed_end(line),
            _ => Some(()),
        }
    }

    pub(super) fn open<'l, T: Deserialize<'l>>(
        &mut self,
        line: &'l [u8],
    ) -> Option<wire::Record<'l, T>> {
        let record: wire::Record<T> = serde_json::from_slice(line).ok()?;
        self.is_new = self.bookmark.seq.is_none_or(|seen| record.seq > seen);
        self.bookmark.seq = self.bookmark.seq.max(Some(record.seq));
        self.seq = record.seq;
        self.time_ms = record.time.clamp(0, LAST_MS);
        Some(record)
    }

    pub(super) fn send(&mut self, record: Record) {
        if !self.is_new {
            return;
        }
        let has_left_seed = match self.header.seed_length {
            Some(length) => self.seq >= length,
            None => self.bookmark.seed == Seed::Marked && self.time_ms >= self.header.created_ms,
        };
        if has_left_seed {
            self.bookmark.seed = Seed::Past;
        }
        (self.emit)(Logged {
            time_ms: self.time_ms,
            inherited: self.header.forked_from.is_some() && self.bookmark.seed != Seed::Past,
            record,
        });
    }

    fn plain(&mut self, line: &[u8], record: Record) -> Option<()> {
        self.open::<IgnoredAny>(line)?;
        self.send(record);
        Some(())
    }

    fn user_message(&mut self, line: &[u8]) -> Option<()> {
        let wire::UserMessage { source, content } = self.open(line)?.data;
        let texts: Vec<String> = content
            .into_iter()
            .filter_map(|block| Some(block.text?.0))
            .collect();
        let text = texts.join("\n");
        let sender = source.sender.as_ref().map(|sender| sender.0.as_str());
        let parent = self.header.delegated_by.as_deref();
        if let Some(origin) = prompts::origin(&source.kind.0, sender, parent) {
            self.send(Record::Prompt { origin, text });
        } else if let Some(topic) = prompts::topic(&source.kind.0, &source.summary.0) {
            let bytes = text.len() as u64;
            self.send(Record::Told { topic, bytes });
        }
        Some(())
    }

    fn system_message(&mut self, line: &[u8]) -> Option<()> {
        let prompt = self.open::<wire::SystemMessage>(line)?.data.message;
        if self.is_new {
            for record in self.bookmark.prefix.take_message(prompt) {
                self.send(record);
            }
        }
        Some(())
    }

    fn compaction_end(&mut self, line: &[u8]) -> Option<()> {
        if self.open::<wire::CompactionEnd>(line)?.data.error.is_some() {
            self.send(Record::CompactionFailed);
        }
        Some(())
    }

    fn directory_change(&mut self, line: &[u8]) -> Option<()> {
        let change = self.open::<wire::Details>(line)?.data;
        if self.is_new {
            self.bookmark.directory = change.cwd.map(|Text(cwd)| cwd);
            self.bookmark.shell_directory = None;
        }
        Some(())
    }

    fn turn_end(&mut self, line: &[u8]) -> Option<()> {
        let reason = self.open::<wire::TurnEnd>(line)?.data.reason;
        let by_hook = reason.reason.is_some_and(|cause| cause["kind"] == "hook");
        let ending = match reason.kind.0.as_str() {
            "completed" => Ending::Completed,
            "aborted" | "interrupted" if !by_hook => Ending::Interrupted,
            _ => Ending::Failed,
        };
        self.open_calls = OpenCalls::default();
        self.send(Record::TurnEnded(ending));
        Some(())
    }

    fn seed_end(&mut self, line: &[u8]) -> Option<()> {
        let ends_copy = self.open::<wire::SeedEnd>(line)?.data.inherited;
        if !self.is_new {
            return Some(());
        }
        self.bookmark.shell_directory = None;
        if !ends_copy {
            self.send(Record::Resumed);
        } else if self.header.forked_from.is_some() {
            self.bookmark.seed = Seed::Marked;
            self.send(Record::SeedEnded);
        }
        Some(())
    }
}
