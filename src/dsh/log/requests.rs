//! The records about requests to a model.

use super::translator::Translator;
use super::wire;
use crate::call::safe;
use crate::dsh::text::Text;
use crate::money::usage::{ModelId, Purpose, Request, Tokens};
use crate::session::{Logged, Record};

/// Before it, DSH passed on a gateway's cache writes that only repeated its misses.
const FIRST_FORMAT_WITH_TRUE_WRITES: u32 = 3;
/// A search goes to DeepSeek, whichever route the session is on.
const SEARCH_PROVIDER: &str = "deepseek-official";
/// What DSH leaves free for the summary when it sets its own limit.
const SUMMARY_ROOM: u64 = 65_536;

impl<F: FnMut(Logged)> Translator<'_, F> {
    pub(super) fn request_header(&mut self, line: &[u8]) -> Option<()> {
        let header = self.open::<wire::RequestHeader>(line)?.data.header;
        if !self.is_new {
            return Some(());
        }
        let config = header.config;
        let effort = config.reasoning_effort.map(|Text(effort)| effort);
        self.bookmark.route = Some(ModelId::new(&config.provider.0, &config.model.0));
        self.bookmark.effort = effort.filter(|effort| safe::is_tool_name(effort));
        self.bookmark.max_output_tokens = config.max_tokens.unwrap_or(0);
        let prefix = &mut self.bookmark.prefix;
        let mut records = prefix.take_whole_prompt(&header.system.unwrap_or_default().0);
        records.extend(prefix.take_tools(&header.tools));
        for record in records {
            self.send(record);
        }
        Some(())
    }

    pub(super) fn request_context(&mut self, line: &[u8]) -> Option<()> {
        let context = self.open::<wire::RequestContext>(line)?.data;
        if let Some(window) = context.context_window {
            self.send(host_limit(window, self.bookmark.max_output_tokens));
        }
        Some(())
    }

    pub(super) fn search(&mut self, line: &[u8]) -> Option<()> {
        let Text(model) = self.open::<wire::Search>(line)?.data.body.model;
        self.send_unmetered(ModelId::new(SEARCH_PROVIDER, &model), Purpose::Search, 0);
        Some(())
    }

    fn send_unmetered(&mut self, model: ModelId, purpose: Purpose, answer_bytes: u64) {
        let request = Request {
            seq: self.seq,
            time_ms: self.time_ms,
            model,
            purpose,
            ..Request::default()
        };
        self.send(Record::Unmetered {
            request,
            answer_bytes,
        });
    }

    pub(super) fn answer(&mut self, line: &[u8]) -> Option<()> {
        let billed = self.open::<wire::Billed>(line)?.data;
        self.send_request(&billed, Purpose::Agent);
        Some(())
    }

    pub(super) fn summary(&mut self, line: &[u8]) -> Option<()> {
        let billed = self.open::<wire::Billed>(line)?.data;
        let request = self.send_request(&billed, Purpose::Compaction);
        self.send(Record::Compacted(request));
        Some(())
    }

    fn send_request(&mut self, billed: &wire::Billed, purpose: Purpose) -> Option<Request> {
        let model = self.model_of(billed);
        let content = billed.message.as_ref().and_then(|message| message.content);
        let was_used = |usage: &wire::Usage| Tokens::from(*usage) != Tokens::default();
        let Some(usage) = billed.usage.or_else(|| billed.usage().filter(was_used)) else {
            let (_, answer_bytes) =
                wire::answer_bytes(content.or(billed.summary).or(billed.stream));
            let is_answered = content.is_some() && !billed.interrupted;
            // A request that was refused, or never sent, cost nothing.
            if is_answered || billed.summary.is_some() {
                self.send_unmetered(model, Purpose::Unreported, answer_bytes);
            } else if answer_bytes > 0 {
                self.send_unmetered(model, Purpose::CutOff, answer_bytes);
            }
            return None;
        };
        let mut tokens = Tokens::from(usage);
        if self.header.format < FIRST_FORMAT_WITH_TRUE_WRITES && tokens.write == tokens.miss {
            tokens.write = 0;
        }
        if tokens == Tokens::default() {
            let (_, answer_bytes) = wire::answer_bytes(content.or(billed.summary));
            self.send_unmetered(model.clone(), Purpose::Unreported, answer_bytes);
        }
        let reasoning = match usage.reasoning_tokens {
            Some(reported) => tokens.output.min(reported.into()),
            None => {
                let (reasoning_bytes, all_bytes) = wire::answer_bytes(content);
                tokens.output * reasoning_bytes / all_bytes.max(1)
            }
        };
        let request = Request {
            seq: self.seq,
            time_ms: self.time_ms,
            model,
            purpose,
            tokens,
            effort: self.bookmark.effort.clone(),
            reasoning,
        };
        self.send(Record::Request(request.clone()));
        Some(request)
    }

    fn model_of(&self, billed: &wire::Billed) -> ModelId {
        let source = billed.message.as_ref().map(|message| &message.source);
        let provider = billed.provider.as_ref().or(source.map(|it| &it.provider));
        let provider = provider.map_or("", |text| &text.0);
        let name = billed.model.as_ref().or(source.map(|it| &it.model));
        let name = name.map_or("", |text| &text.0);
        match &self.bookmark.route {
            Some(route) if name.is_empty() || provider.is_empty() && name == route.name => {
                route.clone()
            }
            _ => ModelId::new(provider, name),
        }
    }
}

fn host_limit(window: u64, max_output_tokens: u64) -> Record {
    let for_input = window.saturating_sub(max_output_tokens);
    let usual = (window as f64 * 0.8) as u64;
    let compacts_at = match for_input.saturating_sub(SUMMARY_ROOM) {
        0 => usual,
        room => usual.min(room),
    };
    Record::HostLimit {
        compacts_at,
        keeps: (for_input as f64 * 0.16) as u64,
    }
}
