//! Follows the start of a session's requests, its system prompt and tools, and keeps none of their text.

use super::wire;
use crate::call::{Digest, digest, safe};
use crate::dsh::tools;
use crate::session::Record;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

type Sizes = BTreeMap<String, u32>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prefix {
    /// By the digest of their names. A prompt that comes whole is one section.
    sections: BTreeMap<Digest, Section>,
    sent_tools: Sizes,
    offered: Sizes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Section {
    digest: Digest,
    bytes: u64,
    /// In code mode a section declares the tools.
    tools: Sizes,
}

impl Section {
    fn of(text: &str) -> Self {
        Self {
            digest: digest([text]),
            bytes: text.len() as u64,
            tools: tools::declared_in(text),
        }
    }
}

impl Prefix {
    pub fn take_message(&mut self, prompt: wire::Prompt) -> Vec<Record> {
        let text_of = |block: &wire::Block| block.text.clone().unwrap_or_default().0;
        let Some(changes) = prompt.source.sections else {
            let whole: String = prompt.content.iter().map(text_of).collect();
            return self.take_whole_prompt(&whole);
        };
        if prompt.source.reset {
            self.sections.clear();
        }
        for change in changes {
            let name = digest([change.name.0]);
            match change.content_index.and_then(|at| prompt.content.get(at)) {
                Some(block) => self.sections.insert(name, Section::of(&text_of(block))),
                None => self.sections.remove(&name),
            };
        }
        self.prompt_records()
    }

    pub fn take_whole_prompt(&mut self, text: &str) -> Vec<Record> {
        // When the prompt is rewritten, DSH empties its earlier copies.
        if text.is_empty() {
            return Vec::new();
        }
        self.sections = BTreeMap::from([(0, Section::of(text))]);
        self.prompt_records()
    }

    pub fn take_tools(&mut self, schemas: &[&RawValue]) -> Vec<Record> {
        let texts = || schemas.iter().map(|schema| schema.get());
        let sized = |text: &str| {
            let named: wire::Named = serde_json::from_str(text).ok()?;
            Some((named.name.0, text.len() as u32))
        };
        self.sent_tools = texts().filter_map(sized).collect();
        self.sent_tools.retain(|name, _| safe::is_tool_name(name));
        let catalog = Record::Catalog {
            digest: digest(texts()),
            bytes: texts().map(|text| text.len() as u64).sum(),
        };
        [catalog].into_iter().chain(self.new_offer()).collect()
    }

    fn prompt_records(&mut self) -> Vec<Record> {
        let sections = || self.sections.values();
        let prompt = Record::SystemPrompt {
            digest: digest(sections().map(|section| section.digest.to_le_bytes())),
            bytes: sections().map(|section| section.bytes).sum(),
        };
        [prompt].into_iter().chain(self.new_offer()).collect()
    }

    fn new_offer(&mut self) -> Option<Record> {
        let mut offer = self.sent_tools.clone();
        for section in self.sections.values() {
            offer.extend(section.tools.clone());
        }
        offer.retain(|name, _| safe::is_tool_name(name));
        if offer == self.offered {
            return None;
        }
        self.offered.clone_from(&offer);
        Some(Record::Offer(offer))
    }
}
