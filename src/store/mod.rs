//! The state folder: where each document lives, and how it is read and written safely.

mod checkout_file;
mod copy;
mod document;
mod edited;
pub mod file;
mod formats;
mod price_table;
mod records;
mod repository;
pub mod tail;
mod trials;
mod upkeep;

pub use checkout_file::CheckoutFile;
pub use document::{Document, SET_ASIDE, Stored, format_of};
pub use edited::EditedFile;
pub use formats::name_models;
pub use records::{
    Activity, Bill, BudgetUnits, Budgeted, Changes, DatedChange, Host, Inherited, Job,
    KnownCheckout, Learned, Origins, OuterFolders, Recent, SessionRecord, Unlearned, Vacated,
};
pub use repository::{Location, Repository, is_on_windows, slug};
pub use trials::{Kept, Running};
pub use upkeep::age;

use crate::call::{Digest, digest, safe};
use crate::mechanisms::compaction::Habits;
use crate::money::ledger::Tally;
use crate::say;
use crate::session::{Decisions, DistillerState, MissingPrograms};
use anyhow::Result;
use std::fmt;
use std::path::{Path, PathBuf};

const TAIL: &str = "tail.jsonl";

/// The failures that are named in the error log.
#[derive(Debug)]
pub enum Fault {
    Locked(PathBuf),
    Newer(PathBuf),
    Damaged(PathBuf),
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Locked(path) => say!("fault-locked", path = path.display()),
            Self::Newer(path) => say!("fault-newer", path = path.display()),
            Self::Damaged(path) => say!("fault-damaged", path = path.display()),
        })
    }
}

impl std::error::Error for Fault {}

pub struct Store {
    pub root: PathBuf,
    /// The user chose the folder, and other programs may use it too.
    pub is_shared: bool,
}

impl Store {
    /// A repository's settings, or else the global ones.
    pub fn settings(&self, repository: Option<&str>) -> EditedFile {
        // One bad setting does not spoil the others.
        let folder = repository.map_or(self.root.clone(), |key| self.folder_of(key));
        EditedFile {
            path: folder.join("config.json"),
            check: |_| Ok(()),
        }
    }

    pub fn prices(&self) -> EditedFile {
        EditedFile {
            path: self.root.join("prices.json"),
            check: price_table::check,
        }
    }

    pub fn learned(&self, repository: &str) -> Document<Learned> {
        Document::derived(self.folder_of(repository).join("knowledge.json"))
    }

    pub fn decisions(&self, repository: &str) -> Document<Decisions> {
        Document::derived(self.folder_of(repository).join("decisions.json")).with_synced_copy()
    }

    pub fn distiller(&self, repository: &str) -> Document<DistillerState> {
        Document::derived(self.folder_of(repository).join("distiller.json")).with_copy()
    }

    pub fn activity(&self, repository: &str) -> Document<Activity> {
        Document::derived(self.folder_of(repository).join("activity.json"))
    }

    pub fn origins(&self, repository: &str) -> Document<Origins> {
        Document::derived(self.folder_of(repository).join("origins.json"))
    }

    pub fn inherited(&self, repository: &str) -> Document<Inherited> {
        Document::derived(self.folder_of(repository).join("inherited.json"))
    }

    pub fn vacated(&self, repository: &str) -> Document<Vacated> {
        Document::derived(self.folder_of(repository).join("vacated.json"))
    }

    pub fn outer_folders(&self, repository: &str) -> Document<OuterFolders> {
        Document::derived(self.folder_of(repository).join("outer-folders.json")).with_copy()
    }

    pub fn knows(&self, repository: &str) -> bool {
        self.folder_of(repository).exists()
    }

    pub fn session(&self, id: &str) -> Document<SessionRecord> {
        Document::derived(self.root.join("live").join(file_stem(id) + ".json"))
    }

    pub fn unlearned(&self, session: &str) -> Document<Unlearned> {
        Document::derived(
            self.root
                .join("unlearned")
                .join(file_stem(session) + ".json"),
        )
        .with_copy()
    }

    pub fn checkout(&self, mark: Digest) -> Document<KnownCheckout> {
        Document::derived(
            self.root
                .join("checkouts")
                .join(format!("{mark:012x}.json")),
        )
        .with_copy()
    }

    pub fn job(&self, name: &str) -> Document<Job> {
        let name = format!("{:012x}.json", digest([name]));
        Document::derived(self.root.join("jobs").join(name)).with_copy()
    }

    pub fn host(&self) -> Document<Host> {
        Document::derived(self.root.join("host.json"))
    }

    pub fn missing_programs(&self) -> Document<MissingPrograms> {
        Document::derived(self.root.join("missing-programs.json"))
    }

    pub fn habits(&self) -> Document<Habits> {
        Document::derived(self.root.join("habits.json"))
    }

    pub fn budgeted(&self) -> Document<Budgeted> {
        Document::derived(self.root.join("budgeted.json"))
    }

    pub fn budget_units(&self) -> Document<BudgetUnits> {
        Document::derived(self.root.join("budget-units.json")).with_copy()
    }

    pub fn taken_steps<T: Stored>(&self) -> Document<T> {
        Document::derived(self.root.join("taken-steps.json")).with_synced_copy()
    }

    pub fn installed<T: Stored>(&self) -> Document<T> {
        Document::derived(self.root.join("installed.json")).with_copy()
    }

    pub fn lock_tail(&self) -> Result<tail::Tail> {
        tail::Tail::lock(self.root.join(TAIL))
    }

    /// For one who changes nothing, and reads the bills afterwards.
    pub fn read_tail(&self) -> Result<Vec<tail::Item>> {
        tail::read(&self.root.join(TAIL))
    }

    pub fn recent(&self) -> Document<Recent> {
        Document::derived(self.root.join("recent.json"))
    }

    /// Of a top-level session with its subagents.
    pub fn team(&self, top: &str) -> Document<Tally> {
        Document::derived(self.root.join("totals").join(file_stem(top) + ".json"))
    }

    /// Every document in one of the folders.
    pub fn documents_in<T: Stored>(&self, folder: &str) -> Vec<Document<T>> {
        let paths = file::list(&self.root.join(folder)).map(|entry| entry.path());
        let is_json = |path: &PathBuf| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        };
        paths.filter(is_json).map(Document::derived).collect()
    }

    /// The key of every repository that has a folder.
    pub fn repository_keys(&self) -> Vec<String> {
        let folders = file::list(&self.root.join("repos"));
        folders
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect()
    }

    pub fn bill(&self, session: &str) -> Document<Bill> {
        Document::derived(
            self.root
                .join("spending")
                .join(file_stem(session) + ".json"),
        )
    }

    pub fn bills(&self) -> Vec<Document<Bill>> {
        self.documents_in("spending")
    }

    pub fn index<T: Stored>(&self) -> Document<T> {
        Document::derived(self.root.join("fold-index.json"))
    }

    pub fn summary<T: Stored>(&self, log: &Path) -> Document<T> {
        let name = digest([log.as_os_str().as_encoded_bytes()]);
        Document::derived(
            self.root
                .join("summaries")
                .join(format!("{name:012x}.json")),
        )
    }

    pub fn report(&self) -> PathBuf {
        self.root.join("te-report.html")
    }

    pub fn fold_lock(&self) -> PathBuf {
        self.root.join("fold.lock")
    }

    /// Held by the one background fold that waits for `fold_lock`.
    pub fn fold_queue_lock(&self) -> PathBuf {
        self.root.join("fold-queue.lock")
    }

    pub fn folder_of(&self, repository: &str) -> PathBuf {
        self.root.join("repos").join(file_stem(repository))
    }
}

/// An id comes from outside, so it is a file name only if it is plainly one.
fn file_stem(id: &str) -> String {
    if safe::is_tool_name(id) {
        id.to_owned()
    } else {
        format!("{:012x}", digest([id]))
    }
}
