//! What the documents hold, beyond the mechanisms' own state.

use super::Repository;
use crate::bounded::push_bounded;
use crate::call::Digest;
use crate::config::Money;
use crate::mechanisms::facts::Fact;
use crate::money::budget::Account;
use crate::money::ledger::{Line, Marks, Reported, Tally};
use crate::money::trial::{Enrolment, Signs};
use crate::money::usage::{Slot, Spending};
use crate::session::{Change, Feature, Knowledge, Mechanism, Session, Summary};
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
    /// As its log has it.
    pub spending: Spending,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported: Reported,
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

    pub fn is_empty(&self) -> bool {
        self.spending.is_empty() && self.reported.is_empty()
    }

    pub fn marks(&self) -> Marks {
        self.reported.marks(self.spending.mark())
    }

    pub fn take(&mut self, line: &Line) {
        self.reported.take(line, self.spending.mark());
    }

    /// All that it holds, estimates too.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.settled_slots().chain(self.reported.awaited())
    }

    /// Those that no log will take the place of.
    pub fn settled_slots(&self) -> impl Iterator<Item = &Slot> {
        let logged = self.spending.all_slots();
        logged.chain(self.reported.unlogged.all_slots())
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What all sessions have spent in the last month or so.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recent {
    /// The prices by which its rows were merged.
    pub basis: Digest,
    pub tally: Tally,
}

/// What each budget that a settings file gives with no unit was worth when it was first read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BudgetUnits(pub BTreeMap<String, Money>);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Learned {
    /// Stands for all that it was worked out from, so the fold knows when it is out of date.
    pub basis: Digest,
    pub knowledge: Knowledge,
    /// Set where some of the evidence is inherited: the missing programs by the rest, so that none counts twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_offers: Option<Vec<Fact>>,
    /// It is from an earlier format, and may hold words that are no longer kept.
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
        // The host tells of one summary twice, and the facts follow it once.
        self.0
            .pop_if(|last| matches!(last.change, Change::Facts(_)) && last.change == change.change);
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

/// The top-level sessions that have run in one CI job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub sessions: BTreeSet<String>,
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
    /// The setting, for what the shim says by itself.
    #[serde(default)]
    pub language: String,
}

/// The repositories that checkouts have come from, each bringing a copy.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Origins {
    /// Where they went. It has only its key until a checkout of it is seen.
    pub heir: Repository,
    pub keys: BTreeSet<String>,
    /// Those whose sessions the fold has yet to copy.
    pub uncopied: BTreeSet<String>,
}

/// The sessions that were copied as evidence, each with its subagents after it. Their bills stay where they were.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inherited(pub BTreeMap<String, Vec<Summary>>);

/// A repository that is known by its path, and whose one checkout has left it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Vacated {
    pub left_for: Repository,
    /// Another checkout has come, so the fold is to hand the earlier sessions over to `left_for`.
    pub is_taken: bool,
}

/// The keys of the folders around one that has no git, the nearest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OuterFolders(pub Vec<String>);

/// A checkout as it was last seen.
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
