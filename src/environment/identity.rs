//! Which repository a folder belongs to. A first push must not cost a checkout its budgets and facts.

use super::Environment;
use crate::store::Repository;
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};

impl Environment {
    pub fn repository_at(&self, directory: &Path) -> Repository {
        let (by_folder, by_remote) = self.names_at(directory);
        let Some(by_remote) = by_remote else { return by_folder };
        let linked = self.store.link(&by_remote.key).load().ok().flatten();
        let key = linked.or_else(|| self.is_first_remote(&by_folder, &by_remote).then_some(by_folder.key));
        Repository { key: key.unwrap_or(by_remote.key), ..by_remote }
    }

    /// If a known checkout has got its first remote, makes that remote's other clones share its state.
    pub fn link_first_remote(&self, root: &Path) -> Result<()> {
        if let (by_folder, Some(by_remote)) = self.names_at(root)
            && self.is_first_remote(&by_folder, &by_remote)
        {
            self.store.link(&by_remote.key).save(&by_folder.key)?;
            self.store.link(&by_folder.key).save(&by_remote.key)?;
        }
        Ok(())
    }

    /// Only the first counts: with a later one, the folder may hold another project.
    fn is_first_remote(&self, by_folder: &Repository, by_remote: &Repository) -> bool {
        let store = &self.store;
        !store.knows(&by_remote.key) && store.knows(&by_folder.key) && !store.link(&by_folder.key).path.exists()
    }

    fn names_at(&self, directory: &Path) -> (Repository, Option<Repository>) {
        let mut ceilings: Vec<PathBuf> =
            env::split_paths(&env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default()).collect();
        ceilings.push(self.home.clone());
        Repository::names_at(directory, &ceilings)
    }
}
