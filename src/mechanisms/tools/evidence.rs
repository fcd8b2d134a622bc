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
    /// A person's. There are none in a stretch of goal rounds or scheduled runs.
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
    let did_work = |session: &&Session| !session.own.used.is_empty();
    for session in sessions.iter().filter(did_work) {
        for (name, bytes) in &session.own.offered {
            let tool = evidence.entry(name).or_default();
            tool.bytes = *bytes;
            // A scheduled run does one job, so what it leaves unused may well be wanted by a person.
            tool.sessions += u32::from(session.prompts > 0);
            tool.prompts += session.prompts;
        }
        let usages = session.delegated.iter().chain([&session.own]);
        for name in usages.flat_map(|usage| &usage.used) {
            let tool = evidence.entry(name).or_default();
            tool.sessions = 0;
            tool.prompts = 0;
            tool.ever_used = true;
        }
    }
    // A name that was never offered is the model's invention.
    evidence
        .into_iter()
        .filter(|(_, tool)| tool.bytes > 0)
        .map(|(name, tool)| (name.to_owned(), tool))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(used: &str) -> Usage {
        Usage {
            offered: BTreeMap::from([("mail".to_owned(), 800)]),
            used: BTreeSet::from([used.to_owned()]),
        }
    }

    #[test]
    fn a_scheduled_run_shows_use_and_never_disuse() {
        let (with, without) = (usage("mail"), usage("bash"));
        for (runs, unused_for) in [
            ([(1, &without), (1, &without)], 2),
            ([(1, &without), (0, &without)], 1),
            ([(1, &without), (0, &with)], 0),
        ] {
            let sessions = runs.map(|(prompts, own)| Session {
                prompts,
                own,
                delegated: Vec::new(),
            });
            assert_eq!(weigh(&sessions)["mail"].sessions, unused_for);
        }
    }
}
