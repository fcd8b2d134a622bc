//! What a session's log holds, in no host's terms.

use crate::call::{Call, Digest};
use crate::money::usage::{Mark, Request};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub id: String,
    pub cwd: String,
    pub created_ms: i64,
    /// Set for a subagent, whose work counts toward this session.
    pub delegated_by: Option<String>,
    /// The session whose history it starts with a copy of. It is empty where the log does not name it.
    pub forked_from: Option<String>,
    #[serde(default)]
    pub format: u32,
    /// How many records were copied, in the formats that say so.
    #[serde(default)]
    pub seed_length: Option<u64>,
}

/// Who sent a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Person,
    Goal,
    Schedule,
    /// A subagent's task.
    Parent,
}

/// What a message from `te` to the model is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Facts,
    Hint,
    Tools,
    Nudge,
    /// It follows a summary that `te` asked for.
    Compacted,
    /// The same, while the note of an earlier summary is still in the history.
    CompactedAgain,
    /// It follows any other summary.
    Summarised,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Completed,
    /// The person stopped it, or the host was killed.
    Interrupted,
    /// An error, or a budget.
    Failed,
}

#[derive(Debug)]
pub enum Record {
    Prompt {
        origin: Origin,
        text: String,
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
    /// The bytes that the model got for the call before. A call made inside a program has none.
    ResultSize(u64),
    /// The model asked for hidden tools, so those that come next were wanted.
    AskedForTools,
    Request(Request),
    /// A request that has no usage, and so no tokens. Its purpose says why.
    Unmetered {
        request: Request,
        answer_bytes: u64,
    },
    /// The context size at which the host compacts by itself, and how many tokens it then keeps.
    HostLimit {
        compacts_at: u64,
        keeps: u64,
    },
    /// One of `te`'s messages reached the model.
    Told {
        topic: Topic,
        bytes: u64,
    },
    Pruned,
    /// With the summary's request, where its usage was logged. That has come as a record of its own too.
    Compacted(Option<Request>),
    CompactionFailed,
    TurnEnded(Ending),
    Resumed,
    /// All before this was copied from another session.
    SeedEnded,
}

impl Record {
    /// Of a request, with or without usage.
    pub fn place(&self) -> Option<Mark> {
        match self {
            Self::Request(request) | Self::Unmetered { request, .. } => Some(request.place()),
            _ => None,
        }
    }
}

/// A record, with its place in a session's life.
#[derive(Debug)]
pub struct Logged {
    pub time_ms: i64,
    pub inherited: bool,
    pub record: Record,
}
