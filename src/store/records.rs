//! What the documents hold, beyond the mechanisms' own state.

use super::Repository;
use crate::bounded::push_bounded;
use crate::call::Digest;
use crate::session::{Asks, Knowledge, Live};
use crate::toolprune::Tool;
use crate::usage::budget::Account;
use crate::usage::{Spending, compaction};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const MAX_HAPPENINGS: usize = 20;

/// A running session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionRecord {
    /// Pinned at the start, wherever the agent goes afterwards.
    pub repository: Repository,
    /// For a subagent, the top-level session whose budget it shares.
    pub top: Option<String>,
    pub shell_directory: Option<String>,
    pub plan: ToolPlan,
    /// Hidden groups that the person hears of with the first prompt. A web session may never get one.
    pub announcing: Vec<String>,
    pub live: Live,
    pub asks: Asks,
    pub account: Account,
    pub context: compaction::Context,
    /// What `te` did in it, for `/te`.
    pub happenings: Happenings,
}

/// What a session goes without. It never grows: a tool can only move from `hidden` to `restored`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolPlan {
    pub hidden: Vec<Tool>,
    pub restored: Vec<String>,
    pub blank_sections: Vec<String>,
    /// The description of the tool that brings the others back.
    pub way_back: Option<String>,
    /// It was worked out from a request, which does not say what was hidden and has come back.
    pub is_rebuilt: bool,
    /// A prompt has gone out with it, so there is a history whose cache a change could lose.
    pub is_in_use: bool,
}

/// One session's spending. It outlives the log that it was read from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bill {
    pub session: String,
    pub delegated_by: Option<String>,
    pub repository: Repository,
    pub spending: Spending,
    /// Its log was read this far while learning was off, so no later reading learns from that part.
    #[serde(default)]
    pub unlearned_until_ms: i64,
}

impl Bill {
    /// Its line in a budget's tab. `te`'s own calls are numbered apart from the log's records.
    pub fn tab_key(session: &str, is_overhead: bool) -> String {
        format!("{session}{}", if is_overhead { " te" } else { "" })
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Learned {
    /// Stands for all that it was worked out from, so the fold knows when it is out of date.
    pub basis: Digest,
    pub knowledge: Knowledge,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Happening {
    pub time_ms: i64,
    pub session: String,
    /// `facts`, `tools`, `hint`, `nudge`, `notice` or `budget`.
    pub kind: String,
    pub text: String,
    /// It was decided and not done.
    pub shadow: bool,
}

/// What `te` did in a repository lately.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Activity {
    /// Nudges and notices.
    pub loops: Happenings,
    /// The groups of tools that the person knows to be hidden.
    pub announced: BTreeSet<String>,
}

/// The latest few, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Happenings(pub Vec<Happening>);

impl Happenings {
    pub fn add(&mut self, happening: Happening) {
        push_bounded(&mut self.0, happening, MAX_HAPPENINGS);
    }
}
