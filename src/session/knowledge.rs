//! What a repository knows: a pure function of its recent sessions and the distiller's accepted proposals.

use super::summary::{IDLE_MS, RECENT_SESSIONS, Stretch, Summary};
use crate::call::Digest;
use crate::mechanisms::facts::distiller::{self, Proposal};
use crate::mechanisms::facts::{self, Fact};
use crate::mechanisms::loops::{Figures, HISTORY};
use crate::mechanisms::tools;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What the user decided. It cannot be rebuilt from any log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decisions {
    pub facts: facts::Choices,
    pub tools: tools::Choices,
    /// One that the fold has yet to carry out.
    pub reset: Option<Reset>,
}

/// What `te reset` erases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reset {
    Everything,
    /// The work that began up to this time. The first release hid it, and erased only the rest.
    WorkBegunBy(i64),
}

/// A session as evidence: a top-level session with its subagents, between two long pauses.
#[derive(Clone)]
pub struct Episode<'a> {
    pub first_ms: i64,
    pub last_ms: i64,
    own: &'a Stretch,
    delegated: Vec<&'a Stretch>,
}

impl<'a> Episode<'a> {
    pub fn all_of(top: &'a Summary, subagents: &[&'a Summary]) -> Vec<Self> {
        let episode = |own: &'a Stretch| Self {
            first_ms: own.first_ms,
            last_ms: own.last_ms,
            own,
            delegated: Vec::new(),
        };
        let mut episodes: Vec<Self> = top
            .stretches
            .iter()
            .filter(|stretch| stretch.prompts + stretch.rounds > 0)
            .map(episode)
            .collect();
        let mut delegated: Vec<&Stretch> = subagents
            .iter()
            .flat_map(|summary| &summary.stretches)
            .collect();
        delegated.sort_by_key(|stretch| stretch.first_ms);
        for stretch in delegated {
            let around = |episode: &&mut Self| {
                (episode.first_ms..episode.last_ms + IDLE_MS).contains(&stretch.first_ms)
            };
            if let Some(episode) = episodes.iter_mut().rfind(around) {
                episode.last_ms = episode.last_ms.max(stretch.last_ms);
                episode.delegated.push(stretch);
            }
        }
        episodes
    }

    /// The latest ones that count, oldest first.
    pub fn recent(mut episodes: Vec<Self>) -> Vec<Self> {
        episodes.sort_by_key(|episode| (episode.last_ms, episode.first_ms));
        episodes.split_off(episodes.len().saturating_sub(RECENT_SESSIONS))
    }

    pub fn for_facts(&self) -> facts::Session<'a> {
        let notes = [self.own]
            .into_iter()
            .chain(self.delegated.iter().copied())
            .map(|stretch| &stretch.notes)
            .collect();
        facts::Session {
            ended_ms: self.last_ms,
            notes,
        }
    }

    fn for_tools(&self) -> tools::Session<'a> {
        let delegated = self
            .delegated
            .iter()
            .map(|stretch| &stretch.tools)
            .collect();
        tools::Session {
            prompts: self.own.prompts,
            own: &self.own.tools,
            delegated,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Knowledge {
    pub sessions: usize,
    pub prompts: u32,
    pub facts: Vec<Fact>,
    pub tools: tools::Evidence,
    pub healthy_turns: Vec<Figures>,
    /// The keys of the checkout's facts that these sessions contradict.
    #[serde(default)]
    pub doubted: BTreeSet<Digest>,
}

impl Knowledge {
    /// `episodes` are oldest first.
    pub fn of(episodes: &[Episode], proposals: &[Proposal]) -> Self {
        let sessions: Vec<_> = episodes.iter().map(Episode::for_facts).collect();
        let mut facts = facts::learn(&sessions);
        facts.extend(distiller::follow(proposals, &sessions));
        let mut turns: Vec<Figures> = episodes
            .iter()
            .flat_map(|episode| &episode.own.healthy_turns)
            .copied()
            .collect();
        Self {
            sessions: episodes.len(),
            prompts: episodes.iter().map(|episode| episode.own.prompts).sum(),
            facts,
            tools: tools::weigh(&episodes.iter().map(Episode::for_tools).collect::<Vec<_>>()),
            healthy_turns: turns.split_off(turns.len().saturating_sub(HISTORY)),
            doubted: BTreeSet::new(),
        }
    }
}

/// What each repository saw of the programs that are missing on this machine, by its key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MissingPrograms(pub BTreeMap<String, Vec<Fact>>);

impl MissingPrograms {
    /// Keeps only what is taught when all of it counts, so that a hook has little to read.
    pub fn of(mut offers: BTreeMap<String, Vec<Fact>>) -> Self {
        let taught = facts::pool(offers.values().flatten().cloned());
        offers.retain(|_, facts| {
            facts.retain(|fact| taught.iter().any(|taught| taught.subject == fact.subject));
            !facts.is_empty()
        });
        Self(offers)
    }
}
