//! Follows the start of a session's requests, its system prompt and tools, and keeps none of their text.

use super::wire;
use crate::call::{Digest, digest, safe};
use crate::dsh::tools;
use crate::mechanisms::compaction::{Culprit, MOST_CULPRITS};
use crate::session::Record;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};

type Sizes = BTreeMap<String, u32>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prefix {
    /// By the digest of their names. A prompt that comes whole is one section.
    sections: BTreeMap<Digest, Section>,
    sent_tools: Sizes,
    offered: Sizes,
    #[serde(default)]
    tool_digests: BTreeMap<String, Digest>,
    /// How often each part has changed, most often first.
    #[serde(default)]
    changes: Vec<(Culprit, u32)>,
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
        let before = self.sections.clone();
        if prompt.source.reset {
            self.sections.clear();
        }
        for change in changes {
            let name = change.name.0;
            let key = digest([&name]);
            match change.content_index.and_then(|at| prompt.content.get(at)) {
                Some(block) => self.sections.insert(key, Section::of(&text_of(block))),
                None => self.sections.remove(&key),
            };
            if !before.is_empty() && before.get(&key) != self.sections.get(&key) {
                self.note_change(Culprit::section(&name));
            }
        }
        self.prompt_records()
    }

    pub fn take_whole_prompt(&mut self, text: &str) -> Vec<Record> {
        // When the prompt is rewritten, DSH empties its earlier copies.
        if text.is_empty() {
            return Vec::new();
        }
        let whole = BTreeMap::from([(0, Section::of(text))]);
        let before = std::mem::replace(&mut self.sections, whole);
        if !before.is_empty() && before != self.sections {
            self.note_change(Culprit::Section(String::new()));
        }
        self.prompt_records()
    }

    pub fn take_tools(&mut self, schemas: &[&RawValue]) -> Vec<Record> {
        let texts = || schemas.iter().map(|schema| schema.get());
        let mut digests = BTreeMap::new();
        self.sent_tools.clear();
        for text in texts() {
            if let Ok(wire::Named { name }) = serde_json::from_str(text)
                && safe::is_tool_name(&name.0)
            {
                digests.insert(name.0.clone(), digest([text]));
                self.sent_tools.insert(name.0, text.len() as u32);
            }
        }
        self.note_tools(digests);
        let catalog = Record::Catalog {
            digest: digest(texts()),
            bytes: texts().map(|text| text.len() as u64).sum(),
        };
        [catalog].into_iter().chain(self.new_offer()).collect()
    }

    pub fn most_changed_part(&self) -> Option<&(Culprit, u32)> {
        self.changes.first()
    }

    fn note_tools(&mut self, digests: BTreeMap<String, Digest>) {
        let before = std::mem::take(&mut self.tool_digests);
        if !before.is_empty() {
            let names = BTreeSet::from_iter(before.keys().chain(digests.keys()));
            let changed = names
                .into_iter()
                .filter(|name| before.get(*name) != digests.get(*name));
            for name in changed.take(MOST_CULPRITS) {
                self.note_change(Culprit::Tool(name.clone()));
            }
        }
        self.tool_digests = digests;
    }

    fn note_change(&mut self, part: Culprit) {
        match self.changes.iter_mut().find(|(known, _)| *known == part) {
            Some((_, times)) => *times += 1,
            None => {
                self.changes.truncate(MOST_CULPRITS - 1);
                self.changes.push((part, 1));
            }
        }
        self.changes
            .sort_by_key(|(_, times)| std::cmp::Reverse(*times));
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
