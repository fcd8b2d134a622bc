//! Which repository a folder belongs to. A new name or remote must not cost a checkout its budgets and facts.

use super::Environment;
use crate::call::Digest;
use crate::store::{KnownCheckout, Names, Repository};
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};

impl Environment {
    pub fn repository_at(&self, directory: &Path) -> Repository {
        self.resolve(&self.names_at(directory))
    }

    /// Has the checkout at that folder keep its repository from now on, whatever it is called.
    pub fn remember_checkout(&self, directory: &Path) -> Result<()> {
        let names = self.names_at(directory);
        let known = KnownCheckout {
            key: self.resolve(&names).key,
            folder: names.folder.clone(),
        };
        for mark in [names.mark_on_disk(), names.mark_in_history()]
            .into_iter()
            .flatten()
        {
            let document = self.store.checkout(mark);
            let stored = document.load_unless_damaged()?;
            // The mark of a checkout that is still there is not for a copy to take.
            let is_taken =
                |stored: &KnownCheckout| stored.folder != known.folder && stored.folder.exists();
            if stored.is_none_or(|stored| stored != known && !is_taken(&stored)) {
                document.save(&known)?;
            }
        }
        // Other clones of a changed remote share the state, unless they have their own by now.
        let remote = names.by_remote.map(|remote| remote.key);
        if let Some(remote) =
            remote.filter(|remote| *remote != known.key && !self.store.knows(remote))
        {
            self.store.link(&remote).save(&known.key)?;
        }
        Ok(())
    }

    fn resolve(&self, names: &Names) -> Repository {
        // A checkout with nothing to lose is free to join the repository of its new remote.
        let has_state = |known: &KnownCheckout| self.store.knows(&known.key);
        let known =
            |mark: Option<Digest>| self.store.checkout(mark?).load().ok()?.filter(has_state);
        let moved = || {
            known(names.mark_in_history())
                .filter(|known| known.folder == names.folder || !known.folder.exists())
        };
        let named = self.by_name(names);
        match known(names.mark_on_disk()).or_else(moved) {
            Some(KnownCheckout { key, .. }) => Repository { key, ..named },
            None => named,
        }
    }

    fn by_name(&self, names: &Names) -> Repository {
        let by_folder = names.by_folder.clone();
        let Some(by_remote) = names.by_remote.clone() else {
            return by_folder;
        };
        let is_tied =
            self.linked(&by_folder.key).is_some() || self.was_known(&names.folder, &by_folder);
        let key = if is_tied {
            by_folder.key
        } else {
            self.linked(&by_remote.key).unwrap_or(by_remote.key)
        };
        Repository { key, ..by_remote }
    }

    /// Ties a known checkout's state to its first remote. Other clones share it, unless they have their own by now.
    pub fn link_first_remote(&self, root: &Path) -> Result<()> {
        if let Names {
            folder,
            by_folder,
            by_remote: Some(by_remote),
            ..
        } = self.names_at(root)
            && self.linked(&by_folder.key).is_none()
            && self.was_known(&folder, &by_folder)
        {
            if !self.store.knows(&by_remote.key) {
                self.store.link(&by_remote.key).save(&by_folder.key)?;
            }
            self.store.link(&by_folder.key).save(&by_remote.key)?;
        }
        Ok(())
    }

    fn linked(&self, key: &str) -> Option<String> {
        self.store.link(key).load().ok().flatten()
    }

    /// A folder that is younger than its path's state has taken the place of another.
    fn was_known(&self, folder: &Path, by_folder: &Repository) -> bool {
        let created = |path: &Path| path.metadata().and_then(|metadata| metadata.created()).ok();
        let births = || created(folder).zip(created(&self.store.folder_of(&by_folder.key)));
        self.store.knows(&by_folder.key) && births().is_none_or(|(folder, state)| folder <= state)
    }

    fn names_at(&self, directory: &Path) -> Names {
        let mut ceilings: Vec<PathBuf> =
            env::split_paths(&env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default()).collect();
        ceilings.push(self.home.clone());
        let mut names = Names::at(directory, &ceilings);
        let remote = names.by_remote.as_ref().map(|remote| &remote.key);
        // State that is tied to another remote is an earlier project's at this path.
        while self
            .linked(&names.by_folder.key)
            .is_some_and(|tied_to| Some(&tied_to) != remote)
        {
            names.by_folder = names.by_folder.successor();
        }
        names
    }
}
