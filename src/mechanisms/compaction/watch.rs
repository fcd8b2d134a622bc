//! Notices a session that keeps losing its cache, and who is to blame.

use crate::call::safe;
use crate::config::BYTES_PER_TOKEN;
use crate::money::usage::cost_model::{self, lost_tokens};
use crate::money::usage::prices::effective_tokens;
use crate::money::usage::{Cost, Price, Tokens};
use serde::{Deserialize, Serialize};

/// Any session loses its cache a few times.
const FEWEST_LOSSES: u32 = 5;
/// Of the session's cost. A part that keeps changing can be mended, so it is worth naming sooner.
const LEAST_SHARE_OF_PART: f64 = 0.05;
const LEAST_SHARE_OF_PROVIDER: f64 = 0.15;
pub const MOST_CULPRITS: usize = 16;
const LONGEST_NAME: usize = 80;

/// How a request differed from the one before it, apart from what was added at its end.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Changed {
    /// An empty name stands for a part of the system prompt that has none.
    pub sections: Vec<String>,
    pub tools: Vec<String>,
    /// The history was rewritten, or the model or its effort is another.
    pub history: bool,
    /// The size of the system prompt.
    pub prompt_bytes: u64,
}

impl Changed {
    pub fn is_any(&self) -> bool {
        self.history || !self.sections.is_empty() || !self.tools.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Culprit {
    Section(String),
    Tool(String),
    Provider,
}

impl Culprit {
    pub fn section(name: &str) -> Self {
        Self::Section(shown(name))
    }
}

/// A name is a session's text.
fn shown(name: &str) -> String {
    safe::printable(&name[..name.floor_char_boundary(LONGEST_NAME)])
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CacheLoss {
    pub culprit: Culprit,
    pub times: u32,
    pub tokens: u64,
    /// What those tokens cost beyond hits. `None` for a model with no price.
    pub cost: Option<Cost>,
    /// Of the session's cost so far.
    pub share: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CacheWatch {
    billed: Tokens,
    /// Each with how often it lost the cache, and how many tokens.
    losses: Vec<(Culprit, u32, u64)>,
    has_told: bool,
}

impl CacheWatch {
    /// `sent_before` is the size of the request before, or 0 where the cache could not have held it.
    pub fn observe(&mut self, tokens: &Tokens, sent_before: u64, changed: &Changed) {
        self.billed += *tokens;
        if sent_before == 0 || changed.history {
            return;
        }
        let mut lost = lost_tokens(sent_before, tokens);
        // Some models keep the cache, and are sent the whole prompt once more at the end.
        if !changed.sections.is_empty() {
            let prompt = changed.prompt_bytes / BYTES_PER_TOKEN as u64;
            lost = lost.max(prompt.min(tokens.miss + tokens.write));
        }
        if lost == 0 {
            return;
        }
        let sections = changed.sections.iter().map(|name| Culprit::section(name));
        let tools = changed.tools.iter().map(|name| Culprit::Tool(shown(name)));
        let mut culprits = Vec::from_iter(sections.chain(tools).take(MOST_CULPRITS));
        if culprits.is_empty() {
            culprits.push(Culprit::Provider);
        }
        culprits.into_iter().for_each(|one| self.blame(one, lost));
    }

    fn blame(&mut self, culprit: Culprit, lost: u64) {
        if let Some((_, times, tokens)) = self.losses.iter_mut().find(|it| it.0 == culprit) {
            *times += 1;
            *tokens += lost;
            return;
        }
        self.losses.sort_by_key(|it| std::cmp::Reverse(it.1));
        self.losses.truncate(MOST_CULPRITS - 1);
        self.losses.push((culprit, 1, lost));
    }

    /// What to tell the person, once.
    pub fn verdict(&mut self, price_of: impl FnOnce() -> Option<Price>) -> Option<CacheLoss> {
        let frequent = self.losses.iter().filter(|it| it.1 >= FEWEST_LOSSES);
        let worst = frequent.max_by_key(|it| it.2).filter(|_| !self.has_told);
        let (culprit, times, tokens) = worst?.clone();
        let price = price_of();
        let weight = |hit, miss| {
            let tokens = Tokens {
                hit,
                miss,
                ..Tokens::default()
            };
            effective_tokens(price.as_ref(), &tokens)
        };
        let extra = weight(0, tokens) - weight(tokens, 0);
        let share = extra / effective_tokens(price.as_ref(), &self.billed);
        self.has_told = match culprit {
            Culprit::Provider => share >= LEAST_SHARE_OF_PROVIDER,
            Culprit::Section(_) | Culprit::Tool(_) => share >= LEAST_SHARE_OF_PART,
        };
        self.has_told.then(|| CacheLoss {
            culprit,
            times,
            tokens,
            cost: price.map(|price| cost_model::losing_cache(&price, tokens)),
            share,
        })
    }
}
