//! Where trials are stored: what hooks need of those that run, and the results that are kept.

use super::{Document, Repository, SessionRecord, Store, Stored, file_stem};
use crate::money::trial::{Enrolment, TaskAttempt, TaskRun, Trial, Unit};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A new session reads it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Running {
    pub trial: Option<Trial>,
    /// For the session that `te trial run` is starting, with the repository that its copy stands for.
    pub attempt: Option<(Enrolment, Repository)>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kept {
    Stopped {
        trial: Trial,
        stopped_ms: i64,
        units: Vec<Unit>,
    },
    Tasks(TaskRun),
}

impl Stored for Running {
    const FORMAT: u64 = 1;
}

impl Stored for Kept {
    const FORMAT: u64 = 1;
}

impl Store {
    pub fn running_trials(&self) -> Document<Running> {
        Document::derived(self.root.join("trial.json")).with_synced_copy()
    }

    pub fn kept_trial(&self, id: &str) -> Document<Kept> {
        Document::derived(self.root.join("trials").join(file_stem(id) + ".json")).with_synced_copy()
    }

    pub fn kept_trials(&self) -> Vec<Document<Kept>> {
        self.documents_in("trials")
    }

    pub fn task_run_lock(&self) -> PathBuf {
        self.root.join("trial-run.lock")
    }
}

impl SessionRecord {
    fn task(&self) -> Option<&TaskAttempt> {
        self.arm.as_ref()?.task.as_ref()
    }

    /// It works in a copy of the checkout, is told what the repository knows, and adds nothing to that.
    pub fn is_at_a_task(&self) -> bool {
        self.task().is_some()
    }

    /// A task's copy is thrown away, so its spending names the checkout.
    pub fn billed_repository(&self) -> Repository {
        let mut repository = self.repository.clone();
        if let Some(task) = self.task() {
            repository.root.clone_from(&task.checkout);
        }
        repository
    }
}
