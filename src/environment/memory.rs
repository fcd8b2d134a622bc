//! What a repository knows, held against this machine.

use super::Environment;
use crate::config::Settings;
use crate::microskills::Machine;
use crate::session::{Decisions, Knowledge, Outlook};
use crate::store::Repository;
use anyhow::Result;
use std::path::PathBuf;

impl Environment {
    pub fn memory(&self, repository: &Repository) -> Result<Memory> {
        Ok(Memory {
            knowledge: self
                .store
                .learned(&repository.key)
                .load_or_default()?
                .knowledge,
            decisions: self.store.decisions(&repository.key).load_or_default()?,
            checkout: Checkout {
                root: repository.root.clone(),
                home: self.home.clone(),
            },
            now_ms: self.now_ms,
        })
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
    pub fn outlook<'a>(&'a self, settings: &'a Settings) -> Outlook<'a> {
        Outlook {
            knowledge: &self.knowledge,
            decisions: &self.decisions,
            settings,
            machine: &self.checkout,
            now_ms: self.now_ms,
        }
    }
}

struct Checkout {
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
