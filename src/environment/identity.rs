//! Which repository a folder belongs to. When a checkout's remote or place changes, so does its repository, and it
//! takes a copy of what it had.

use super::Environment;
use crate::call::Digest;
use crate::store::file::{Lock, delete_if_there, with_suffix};
use crate::store::{
    Document, KnownCheckout, Location, OuterFolders, Repository, SessionRecord, Vacated,
};
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

const SESSION_LOCK_WAIT: Duration = Duration::from_millis(50);

impl Environment {
    pub fn repository_at(&self, directory: &Path) -> Repository {
        let location = self.locate(directory);
        let Err(failure) = self.follow(&location) else {
            return location.repository;
        };
        self.log_error("hook/checkout", &failure);
        // Until the copy can be made, its budgets hold where they are.
        match self.as_last_seen(&location) {
            Some(KnownCheckout { key, .. }) => Repository {
                key,
                ..location.repository
            },
            None => location.repository,
        }
    }

    /// Has the checkout at that folder be recognised from now on, whatever it is called.
    pub fn remember_checkout(&self, directory: &Path) -> Result<()> {
        if !is_here(directory) {
            return Ok(());
        }
        let location = self.locate(directory);
        self.follow(&location)?;
        self.note_outer_folders(&location)?;
        self.mark(&location)
    }

    /// Whether a session in its folder would still belong to it.
    pub fn is_at(&self, key: &str, folder: &Path) -> bool {
        is_here(folder) && self.locate(folder).repository.key == key
    }

    /// Whether a checkout that was last seen in this repository is still there.
    pub fn has_checkout(&self, key: &str) -> bool {
        let documents = self.store.documents_in::<KnownCheckout>("checkouts");
        let mut known = documents.iter().filter_map(|it| it.load().ok()?);
        let is_seen_there = |folder: &Path| {
            let last = self.as_last_seen(&self.locate(folder));
            last.is_some_and(|last| last.key == key)
        };
        known.any(|it| it.key == key && self.is_at(key, &it.folder) && is_seen_there(&it.folder))
    }

    /// The open sessions of a checkout go where it went, so that they get the settings that are made there.
    pub fn move_sessions(&self, from: &str, to: &str) -> Result<()> {
        for document in self.store.documents_in::<SessionRecord>("live") {
            let has_moved = |record: &SessionRecord| {
                record.repository.key == from && self.is_at(to, &record.repository.root)
            };
            let load = || document.load().ok().flatten().filter(has_moved);
            if load().is_none() {
                continue;
            }
            // The hook that noticed the change may hold this lock. The next fold then moves its session.
            let lock = Lock::try_take(&with_suffix(&document.path, ".lock"), SESSION_LOCK_WAIT)?;
            if let Some(mut record) = load().filter(|_| lock.is_some()) {
                record.repository = self.locate(&record.repository.root).repository;
                document.save(&record)?;
            }
        }
        Ok(())
    }

    fn locate(&self, directory: &Path) -> Location {
        let mut ceilings: Vec<PathBuf> =
            env::split_paths(&env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default()).collect();
        ceilings.push(self.home.clone());
        Location::of(directory, &ceilings)
    }

    /// Catches up with what became of a folder, and of those around it, since it was last seen.
    fn follow(&self, location: &Location) -> Result<()> {
        self.store.replace_links_of(location)?;
        self.copy_if_changed(location)?;
        for outer in outer_folders(location) {
            self.copy_if_changed(&outer)?;
            let settings = self.store.settings(Some(&outer.repository.key));
            if settings.path.exists() {
                self.note_outer_folders(location)?;
            }
        }
        Ok(())
    }

    fn copy_if_changed(&self, location: &Location) -> Result<()> {
        let now = &location.repository;
        let store = &self.store;
        let last = match self.as_last_seen(location) {
            Some(last) if last.key == now.key => return Ok(()),
            Some(last) => last,
            None => return self.take_vacated_place(location),
        };
        let was_by_path = last.key == Repository::of_path(&last.folder).key;
        let origins = store.origins(&last.key).load_or_default()?;
        // A remote's state may be another clone's too.
        let is_back = !location.has_remote()
            && origins.keys.contains(&now.key)
            && !self.has_checkout(&now.key);
        let vacated = store.vacated(&now.key);
        if is_back && vacated.load_unless_damaged()?.is_none_or(|it| !it.is_taken) {
            // What it left there is out of date.
            store.empty_repository(&now.key)?;
            delete_if_there(&vacated.path)?;
        }
        self.take_vacated_place(location)?;
        // Two remotes that are both in use may be two projects, so neither gets the other's facts.
        if !was_by_path && location.has_remote() && store.has_own_state(&now.key, &last.key)? {
            store.copy_settings(&last.key, &now.key)?;
        } else {
            store.copy_repository(&last.key, now)?;
        }
        if location.has_remote() {
            store.copy_outer_folders(&last.key, &now.key)?;
        }
        self.move_sessions(&last.key, &now.key)?;
        self.list_budgets([now])?;
        if was_by_path && !self.has_checkout(&last.key) {
            store.vacated(&last.key).save(&Vacated {
                left_for: now.clone(),
                is_taken: false,
            })?;
        }
        self.mark(location)
    }

    /// A checkout at the path of one that is known to have left starts empty.
    fn take_vacated_place(&self, location: &Location) -> Result<()> {
        let (store, key) = (&self.store, &location.repository.key);
        let document = store.vacated(key);
        let vacated = document.load_unless_damaged()?;
        let Some(mut vacated) = vacated.filter(|it| !it.is_taken && is_here(&location.folder))
        else {
            return Ok(());
        };
        store.empty_repository(key)?;
        delete_if_there(&store.origins(key).path)?;
        vacated.is_taken = true;
        document.save(&vacated)
    }

    fn as_last_seen(&self, location: &Location) -> Option<KnownCheckout> {
        let mut documents = location.marks().map(|mark| self.store.checkout(mark));
        let on_this_disk = documents.find_map(|document: Document<_>| document.load().ok()?);
        on_this_disk.or_else(|| self.own_history(location)?.1)
    }

    /// The mark in its history, and who holds it. A copy has none for as long as its original is there.
    fn own_history(&self, location: &Location) -> Option<(Digest, Option<KnownCheckout>)> {
        // A remote is the better sign, and clones that were made together have one history.
        let mark = (!location.has_remote()).then(|| location.mark_in_history())??;
        let holder = self.store.checkout(mark).load().ok().flatten();
        let is_a_copy = holder.as_ref().is_some_and(|KnownCheckout { folder, .. }| {
            *folder != location.folder && self.locate(folder).mark_in_history() == Some(mark)
        });
        (!is_a_copy).then_some((mark, holder))
    }

    fn mark(&self, location: &Location) -> Result<()> {
        let known = KnownCheckout {
            key: location.repository.key.clone(),
            folder: location.folder.clone(),
        };
        // An original that has left may yet turn up, so its copy does not take its mark.
        let in_history = self.own_history(location).and_then(|(mark, holder)| {
            (holder.is_none() || holder == self.as_last_seen(location)).then_some(mark)
        });
        for mark in in_history.into_iter().chain(location.marks().take(1)) {
            let document = self.store.checkout(mark);
            if document.load_unless_damaged()?.as_ref() != Some(&known) {
                document.save(&known)?;
            }
        }
        Ok(())
    }

    /// Settings are read by a repository's key, which does not show where it lies.
    fn note_outer_folders(&self, location: &Location) -> Result<()> {
        let outer = outer_folders(location).map(|outer| outer.repository.key);
        let keys = OuterFolders(outer.collect());
        if keys.0.is_empty() {
            return Ok(());
        }
        let document = self.store.outer_folders(&location.repository.key);
        document.adjust(|stored| stored.clone_from(&keys))
    }
}

/// A log from another system has a folder that is not absolute here.
pub fn is_here(folder: &Path) -> bool {
    folder.is_absolute() && folder.exists()
}

/// The folders around one that has no git, the nearest first. Their settings hold in it.
fn outer_folders(location: &Location) -> impl Iterator<Item = Location> {
    let has_any = !location.has_git() && is_here(&location.folder);
    let folders = location.folder.ancestors().skip(1);
    folders.filter(move |_| has_any).map(Location::without_git)
}
