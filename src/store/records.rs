//! What the documents hold, beyond the mechanisms' own state.

use super::Repository;
use crate::bounded::push_bounded;
use crate::budget::Account;
use crate::call::Digest;
use crate::session::{Change, Feature, Knowledge, Mechanism, Session};
use crate::trial::{Enrolment, Signs};
use crate::usage::Spending;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

const MOST_CHANGES: usize = 20;

/// A running session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionRecord {
    /// Pinned at the start, wherever the agent goes afterwards.
    pub repository: Repository,
    /// For a subagent, the top-level session whose budget it shares.
    pub top: Option<String>,
    pub shell_directory: Option<String>,
    pub session: Session,
    pub account: Account,
    /// Hidden groups that the person hears of with the first prompt. A web session may never get one.
    pub announcing: Vec<String>,
    /// What `te` did in it, for `/te`.
    pub changes: Changes,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arm: Option<Enrolment>,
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
    /// Set for a log that was folded by hand from outside DSH's home.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foreign_user: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arm: Option<Enrolment>,
    /// Kept for a top-level session that is in a trial.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signs: Option<Signs>,
}

impl Bill {
    /// It counts toward no budget.
    pub fn is_foreign(&self) -> bool {
        self.foreign_user.is_some()
    }

    /// Its line in the running costs. `te`'s own calls are numbered apart from the log's records.
    pub fn line_key(session: &str, is_overhead: bool) -> String {
        format!("{session}{}", if is_overhead { " te" } else { "" })
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Learned {
    /// Stands for all that it was worked out from, so the fold knows when it is out of date.
    pub basis: Digest,
    pub knowledge: Knowledge,
    /// It is from format 1, and may hold words that are no longer kept.
    #[serde(default)]
    pub needs_cleaning: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatedChange {
    pub time_ms: i64,
    pub session: String,
    pub change: Change,
    /// It was decided and not done.
    pub shadow: bool,
}

/// The latest few, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes(pub Vec<DatedChange>);

impl Changes {
    pub fn add(&mut self, change: DatedChange) {
        push_bounded(&mut self.0, change, MOST_CHANGES);
    }
}

/// What `te` did in a repository lately.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Activity {
    pub loops: Changes,
    /// The groups of tools that the person knows to be hidden.
    pub announced: BTreeSet<String>,
}

/// What is known of the DSH on this machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Host {
    /// What each profile offered its latest session.
    pub profiles: BTreeMap<String, BTreeSet<Feature>>,
    /// The mechanisms whose latest effect the log did not show.
    pub missed: BTreeSet<Mechanism>,
    /// What the person is told only once, and has been.
    pub said: BTreeSet<String>,
}

/// Where a budget is set. The shim reads this while `te` does not answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Budgeted {
    pub everywhere: bool,
    /// Each with its repository's key.
    pub checkouts: BTreeMap<String, String>,
}

/// Which repository a checkout belongs to, whatever becomes of its path and its remote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownCheckout {
    pub key: String,
    pub folder: PathBuf,
}

/// Nothing is learned from a session up to this time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unlearned {
    pub until_ms: i64,
}
