//! What a repository knows, held against this machine.

use super::Environment;
use crate::config::Settings;
use crate::dsh::tools::DshTools;
use crate::microskills::{Machine, clean_facts};
use crate::session::{Decisions, Knowledge, Known};
use crate::store::Repository;
use anyhow::Result;
use std::path::PathBuf;

impl Environment {
    pub fn memory(&self, repository: &Repository) -> Result<Memory> {
        let mut learned = self.store.learned(&repository.key).load_or_default()?;
        if learned.needs_cleaning {
            clean_facts(&mut learned.knowledge.facts, &self.checkout(repository));
        }
        Ok(Memory {
            knowledge: learned.knowledge,
            decisions: self.store.decisions(&repository.key).load_or_default()?,
            ..self.empty_memory(repository)
        })
    }

    /// For a decision that needs nothing that was learned.
    pub fn empty_memory(&self, repository: &Repository) -> Memory {
        Memory {
            knowledge: Knowledge::default(),
            decisions: Decisions::default(),
            checkout: self.checkout(repository),
            now_ms: self.now_ms,
        }
    }

    pub fn checkout(&self, repository: &Repository) -> Checkout {
        Checkout {
            root: repository.root.clone(),
            home: self.home.clone(),
        }
    }
}

/// What a repository knows and what its user decided, on this machine and at this moment.
pub struct Memory {
    pub knowledge: Knowledge,
    pub decisions: Decisions,
    checkout: Checkout,
    now_ms: i64,
}

impl Memory {
    pub fn known<'a>(&'a self, settings: &'a Settings) -> Known<'a> {
        Known {
            knowledge: &self.knowledge,
            decisions: &self.decisions,
            settings,
            machine: &self.checkout,
            toolbox: &DshTools,
            now_ms: self.now_ms,
        }
    }
}

pub struct Checkout {
    root: PathBuf,
    home: PathBuf,
}

impl Machine for Checkout {
    fn has_program(&self, name: &str) -> Option<bool> {
        Some(which::which_global(name).is_ok())
    }

    fn has_path(&self, path: &str) -> Option<bool> {
        Some(
            path.strip_prefix("~/")
                .map_or(self.root.join(path), |rest| self.home.join(rest))
                .exists(),
        )
    }
}
