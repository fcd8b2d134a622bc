//! Turns a log's records into neutral ones.

use super::bookmark::{RecordId, Seed, TurnStart};
use super::translator::{OpenCalls, Translator};
use super::wire;
use crate::dsh::prompts;
use crate::dsh::text::Text;
use crate::session::{Ending, Logged, Record};
use serde::de::IgnoredAny;

impl<F: FnMut(Logged)> Translator<'_, F> {
    /// `None` for a line that is not the record it claims to be.
    pub fn translate(&mut self, line: &[u8], offset: u64) -> Option<()> {
        self.offset = offset;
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
            b"assistant/message" | b"assistant/attempt" => self.answer(line),
            b"compaction/summary" | b"compact/summary" => self.summary(line),
            b"compaction/end" => self.compaction_end(line),
            b"compaction/prune" | b"compact/prune" => self.plain(line, Record::Pruned),
            b"tool/call" => self.tool_call(line),
            b"job/settled" => self.job_settled(line),
            b"tool/result" => self.tool_result(line),
            b"tool/ptc-dispatch" | b"tool/code-dispatch" => self.nested_result(line),
            b"working-directory/change" | b"workspace-root/change" => self.directory_change(line),
            b"turn/end" => self.turn_end(line),
            b"session/end-seed" => self.seed_end(line),
            _ => Some(()),
        }
    }

    fn plain(&mut self, line: &[u8], record: Record) -> Option<()> {
        self.open::<IgnoredAny>(line)?;
        self.send(record);
        Some(())
    }

    fn user_message(&mut self, line: &[u8]) -> Option<()> {
        let before = self.bookmark.last;
        let wire::UserMessage { source, content } = self.open(line)?.data;
        let texts: Vec<String> = content
            .into_iter()
            .filter_map(|block| Some(block.text?.0))
            .collect();
        let text = texts.join("\n");
        let sender = source.sender.as_ref().map(|sender| sender.0.as_str());
        let parent = self.header.delegated_by.as_deref();
        if let Some(origin) = prompts::origin(&source.kind.0, sender, parent) {
            self.note_turn_start(before);
            if self.is_new {
                let is_attended = source.rpc_id.is_some() || source.kind.0 == "im";
                (self.bookmark.turns).note_prompt(self.time_ms, origin, is_attended);
            }
            self.send(Record::Prompt { origin, text });
        } else if let Some(topic) = prompts::topic(&source.kind.0, &source.summary.0) {
            let bytes = text.len() as u64;
            self.send(Record::Told { topic, bytes });
        }
        Some(())
    }

    fn note_turn_start(&mut self, before: Option<RecordId>) {
        if self.is_new {
            let start = TurnStart {
                offset: self.earliest_open_call().unwrap_or(self.offset),
                before,
                seed: self.bookmark.seed,
                directory: self.bookmark.directory.clone(),
                shell_directory: self.bookmark.shell_directory.clone(),
            };
            let starts = &mut self.bookmark.turn_starts;
            starts[0] = std::mem::replace(&mut starts[1], start);
        }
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
        self.bookmark.turns.note_restart();
        if !ends_copy {
            self.send(Record::Resumed);
        } else if self.header.forked_from.is_some() {
            self.bookmark.seed = Seed::Marked;
            self.send(Record::SeedEnded);
        }
        Some(())
    }
}
