//! Up to format 2, several repositories could share one folder of state through links. Each now gets a copy.

use crate::store::document::GOOD_COPY;
use crate::store::file::{self, with_suffix};
use crate::store::{Document, Location, Repository, Store, Stored};
use anyhow::Result;

pub const LINK: &str = "link.json";

/// A link holds another repository's key.
impl Stored for String {
    const FORMAT: u64 = 1;
}

impl Store {
    /// A hook may come before the first fold, and must find its budget.
    pub fn replace_links_of(&self, location: &Location) -> Result<()> {
        let by_path = Repository::of_path(&location.folder);
        let keys = [&location.repository.key, &by_path.key];
        if keys.iter().any(|key| self.link(key).path.exists()) {
            self.replace_links()?;
        }
        Ok(())
    }

    pub fn replace_links(&self) -> Result<()> {
        for key in self.repository_keys() {
            let link = self.link(&key);
            if !link.path.exists() {
                continue;
            }
            let _lock = link.lock()?;
            if let Some(other) = link.load_unless_damaged()? {
                // A folder with state named its first remote. A remote with none named where its state was.
                let (from, key) = match self.has_own_state(&key, &other)? {
                    true => (key, other),
                    false => (other, key),
                };
                let to = Repository {
                    key,
                    ..Repository::default()
                };
                self.copy_repository(&from, &to)?;
            }
            file::delete_if_there(&with_suffix(&link.path, GOOD_COPY))?;
            file::delete_if_there(&link.path)?;
        }
        Ok(())
    }

    fn link(&self, key: &str) -> Document<String> {
        Document::derived(self.folder_of(key).join(LINK))
    }
}
