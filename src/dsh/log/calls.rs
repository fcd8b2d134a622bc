//! Pairs a log's tool calls with their results.

use super::translator::Translator;
use super::wire;
use crate::dsh::call::ToolResult;
use crate::dsh::text::Text;
use crate::dsh::tools;
use crate::session::{Logged, Record};
use serde_json::value::RawValue;

struct Outcome<'a> {
    id: &'a str,
    content: &'a [wire::Block],
    is_error: bool,
    meta: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}

impl<F: FnMut(Logged)> Translator<'_, F> {
    pub(super) fn tool_call(&mut self, line: &[u8]) -> Option<()> {
        let call = self.open::<wire::ToolCall>(line)?.data;
        self.open_calls
            .calls
            .insert(call.call_id.0.clone(), (call, self.offset));
        Some(())
    }

    pub(super) fn job_settled(&mut self, line: &[u8]) -> Option<()> {
        let job = self.open::<wire::JobSettled>(line)?.data;
        let code = |Text(detail)| detail.strip_prefix("exit code: ")?.parse().ok();
        if let (Some(call), Some(code)) = (job.tool_call, job.detail.and_then(code)) {
            self.open_calls.exit_codes.insert(call.call_id.0, code);
        }
        Some(())
    }

    pub(super) fn tool_result(&mut self, line: &[u8]) -> Option<()> {
        let record = self.open::<wire::ToolResult>(line)?;
        // A pruned result repeats an earlier one.
        if record.is_replacement() {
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
        if let Some((call, _)) = self.open_calls.calls.remove(&id.0) {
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
                call.turn.zip(call.step),
                &outcome,
            );
            let texts = content.iter().filter_map(|block| block.text.as_ref());
            let bytes = texts.map(|text| text.0.len() as u64).sum();
            self.send(Record::ResultSize(bytes));
        }
        Some(())
    }

    pub(super) fn nested_result(&mut self, line: &[u8]) -> Option<()> {
        let call = self.open::<wire::Dispatch>(line)?.data;
        let outcome = Outcome {
            id: &call.sub_call_id.0,
            content: &call.content,
            is_error: call.is_error,
            meta: call.meta,
            error: call.error,
        };
        self.send_call(&call.name.0, call.arguments.get(), None, &outcome);
        Some(())
    }

    fn send_call(
        &mut self,
        tool: &str,
        arguments: &str,
        step: Option<(u64, u64)>,
        outcome: &Outcome,
    ) {
        let exit_code = self.open_calls.exit_codes.remove(outcome.id);
        if !self.is_new {
            return;
        }
        let meta = details(outcome.meta);
        let error = details(outcome.error);
        let first_text = outcome.content.iter().find_map(|block| block.text.as_ref());
        let attachments = outcome.content.iter().flat_map(|block| &block.attachment);
        let result = ToolResult {
            tool,
            arguments,
            text: first_text.map_or("", |text| &text.0),
            images: attachments
                .map(|image| image.attachment_id.0.as_str())
                .collect(),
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
        let call = result.to_call(&mut self.bookmark.shell_directory);
        self.send(Record::Call(call));
        if tool == tools::WAY_BACK {
            self.send(Record::AskedForTools);
        }
    }
}

fn details(raw: Option<&RawValue>) -> wire::Details {
    let parsed = raw.and_then(|raw| serde_json::from_str(raw.get()).ok());
    parsed.unwrap_or_default()
}
