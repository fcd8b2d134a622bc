//! Follows TokenEconomizer's evidence of disuse, but only sessions that did work and were offered a tool count.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MAX_TOOLS: usize = 2000;

/// What one log says about tools.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// With each one's size in bytes.
    pub offered: BTreeMap<String, u32>,
    pub used: BTreeSet<String>,
}

impl Usage {
    pub fn note_use(&mut self, name: &str) {
        if self.used.len() < MAX_TOOLS && !self.used.contains(name) {
            self.used.insert(name.to_owned());
        }
    }

    pub fn note_offer(&mut self, tools: &BTreeMap<String, u32>) {
        let room = MAX_TOOLS.saturating_sub(self.offered.len());
        self.offered.extend(
            tools
                .iter()
                .take(room)
                .map(|(name, bytes)| (name.clone(), *bytes)),
        );
    }
}

/// A session as evidence.
pub struct Session<'a> {
    pub prompts: u32,
    /// The top-level log's.
    pub own: &'a Usage,
    /// The subagents'. Their uses count, and their offers do not.
    pub delegated: Vec<&'a Usage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Disuse {
    pub bytes: u32,
    /// Since its last use, or since it was first offered.
    pub sessions: u32,
    pub prompts: u32,
    pub ever_used: bool,
}

pub type Evidence = BTreeMap<String, Disuse>;

pub fn weigh(sessions: &[Session]) -> Evidence {
    let mut evidence: BTreeMap<&str, Disuse> = BTreeMap::new();
    for session in sessions
        .iter()
        .filter(|session| !session.own.used.is_empty())
    {
        for (name, bytes) in &session.own.offered {
            let tool = evidence.entry(name).or_default();
            (tool.bytes, tool.sessions, tool.prompts) =
                (*bytes, tool.sessions + 1, tool.prompts + session.prompts);
        }
        for name in session
            .delegated
            .iter()
            .chain([&session.own])
            .flat_map(|usage| &usage.used)
        {
            let tool = evidence.entry(name).or_default();
            *tool = Disuse {
                bytes: tool.bytes,
                sessions: 0,
                prompts: 0,
                ever_used: true,
            };
        }
    }
    // A name that was never offered is the model's invention.
    evidence
        .into_iter()
        .filter(|(_, tool)| tool.bytes > 0)
        .map(|(name, tool)| (name.to_owned(), tool))
        .collect()
}
