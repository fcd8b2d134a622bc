//! What a repository knows, held against this machine.

use super::Environment;
use crate::config::Settings;
use crate::dsh::tools::DshTools;
use crate::mechanisms::facts::{Fact, Machine, adopt, clean_facts, offers, pool};
use crate::session::{Decisions, Knowledge, Known};
use crate::store::Repository;
use anyhow::Result;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

impl Environment {
    pub fn memory(&self, repository: &Repository) -> Result<Memory> {
        let mut learned = self.store.learned(&repository.key).load_or_default()?;
        if learned.needs_cleaning {
            clean_facts(&mut learned.knowledge.facts, &self.checkout(repository));
        }
        let Knowledge { facts, doubted, .. } = &mut learned.knowledge;
        let shared = self.shared_facts(repository, &self.checkout_entries(repository));
        adopt(facts, shared.facts(doubted));
        adopt(facts, self.missing_programs());
        Ok(Memory {
            knowledge: learned.knowledge,
            decisions: self.store.decisions(&repository.key).load_or_default()?,
            ..self.empty_memory(repository)
        })
    }

    /// A repository may have opted out since the last fold, so each is asked again.
    fn missing_programs(&self) -> Vec<Fact> {
        let stored = self
            .store
            .missing_programs()
            .load_or_default()
            .unwrap_or_default();
        let offered = stored
            .0
            .iter()
            .flat_map(|(key, facts)| self.offers_of(key, facts));
        pool(offered)
    }

    /// Which of these facts of its own a repository lets the others have.
    pub fn offers_of(&self, repository: &str, facts: &[Fact]) -> Vec<Fact> {
        let settings = self.stored_settings(Some(repository)).settings;
        let takes_part = settings.enabled && settings.microskills.has_free_facts();
        match self.store.decisions(repository).load_or_default() {
            Ok(decisions) if takes_part => offers(facts, &decisions.facts),
            _ => Vec::new(),
        }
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
            found: Arc::clone(&self.found),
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
    found: Arc<Found>,
}

/// What the disk has been asked already. A fold asks about the same words again and again.
#[derive(Default)]
pub(super) struct Found {
    programs: Answers,
    paths: Answers,
}

#[derive(Default)]
struct Answers(Mutex<HashMap<OsString, bool>>);

impl Answers {
    fn get_or_ask(&self, name: &OsStr, ask: impl FnOnce() -> bool) -> Option<bool> {
        if let Some(answer) = self.0.lock().ok()?.get(name) {
            return Some(*answer);
        }
        let answer = ask();
        self.0.lock().ok()?.insert(name.to_owned(), answer);
        Some(answer)
    }
}

impl Machine for Checkout {
    fn has_program(&self, name: &str) -> Option<bool> {
        let is_on_path = || which::which_global(name).is_ok();
        self.found.programs.get_or_ask(name.as_ref(), is_on_path)
    }

    fn has_path(&self, path: &str) -> Option<bool> {
        let path = match path.strip_prefix("~/") {
            Some(rest) => self.home.join(rest),
            None => self.root.join(path),
        };
        self.found.paths.get_or_ask(path.as_ref(), || path.exists())
    }
}
