//! What happens in a session, in no host's terms.

use crate::call::{Call, Digest};
use crate::usage::Request;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub id: String,
    pub cwd: String,
    pub created_ms: i64,
    /// Set for a subagent, whose work counts toward this session.
    pub delegated_by: Option<String>,
    /// The session whose history it starts with a copy of.
    pub forked_from: Option<String>,
}

#[derive(Debug)]
pub enum Record {
    /// A person's prompt, or else a goal's round.
    Prompt {
        by_person: bool,
    },
    SystemPrompt {
        digest: Digest,
        bytes: u64,
    },
    /// The tools as sent, which is what the cache sees.
    Catalog {
        digest: Digest,
        bytes: u64,
    },
    /// The tools that the model can call from now on, with their sizes.
    Offer(BTreeMap<String, u32>),
    Call(Call),
    /// The model asked for hidden tools, so those that come next were wanted.
    AskedForTools,
    Request(Request),
    Nudged,
    Pruned,
    Compacted,
    TurnEnded {
        completed: bool,
    },
    /// All before this was copied from another session.
    SeedEnded,
}

#[derive(Debug)]
pub struct Event {
    pub time_ms: i64,
    pub inherited: bool,
    pub record: Record,
}
