//! Up to format 2, a checkout kept its key when its remote changed, and a Windows folder had one for each spelling.
//! Each session was labelled as its checkout was called at the time, which shows where it belongs.

use crate::environment::{Environment, is_here};
use crate::fold::foreign::UNKNOWN_PLACE;
use crate::fold::index::Index;
use crate::store::{KnownCheckout, Origins, Repository, is_on_windows, slug};
use anyhow::Result;

pub struct Parting<'a> {
    env: &'a Environment,
    heirs: Vec<Origins>,
}

impl<'a> Parting<'a> {
    /// Gives each checkout its copy. One that fails here takes it when it is next seen.
    pub fn start(env: &'a Environment, index: &Index, results: &mut Vec<Result<()>>) -> Self {
        let store = &env.store;
        results.push(store.replace_links());
        let marked = store.documents_in::<KnownCheckout>("checkouts");
        let marked = marked.iter().filter_map(|it| Some(it.load().ok()??.folder));
        let roots = index.repositories.values().map(|it| it.root.clone());
        for folder in marked.chain(roots) {
            if is_here(&folder) {
                results.push(name_heir(env, &env.repository_at(&folder)));
            }
        }
        for known in index.repositories.values() {
            let is_by_path = !known.label.contains('/') && !known.key.starts_with(UNKNOWN_PLACE);
            let is_respelled = is_by_path && is_on_windows(&known.root);
            if !is_respelled && !known.root.join(".git").exists() {
                continue;
            }
            // It goes by the same name, for which the key is now made in another way.
            let now = env.repository_at(&known.root);
            let is_same = is_respelled || !is_by_path && now.label == known.label;
            if is_same && now.key != known.key {
                results.push(store.copy_repository(&known.key, &now));
            }
        }
        let keys = store.repository_keys();
        let heirs = keys
            .iter()
            .filter_map(|key| store.origins(key).load().ok()?);
        let heirs = heirs.collect();
        Self { env, heirs }
    }

    pub fn is_involved(&self, key: &str) -> bool {
        let is_in = |it: &Origins| it.heir.key == key || it.keys.contains(key);
        self.heirs.iter().any(is_in)
    }

    /// Gives a session's repository the key that it has today, and says whether that is another.
    pub fn rekey(&self, stored: &mut Repository) -> bool {
        let heirs = self.heirs.iter().filter(|it| it.keys.contains(&stored.key));
        let mut heirs = Vec::from_iter(heirs.map(|origins| &origins.heir));
        heirs.retain(|heir| is_called_as(heir, stored));
        if heirs.is_empty() || self.env.is_at(&stored.key, &stored.root) {
            return false;
        }
        let there = heirs
            .iter()
            .find(|it| self.env.is_at(&it.key, &stored.root));
        stored.key.clone_from(&there.unwrap_or(&heirs[0]).key);
        true
    }
}

/// A link held only a key.
fn name_heir(env: &Environment, repository: &Repository) -> Result<()> {
    let origins = env.store.origins(&repository.key);
    if !origins.path.exists() {
        return Ok(());
    }
    origins.update(|origins| origins.heir = repository.clone())
}

fn is_called_as(heir: &Repository, stored: &Repository) -> bool {
    if !heir.label.is_empty() {
        return heir.label.to_lowercase() == stored.label.to_lowercase();
    }
    // Its checkout is gone, and a key shows only the last part of a name.
    let name = slug(stored.label.rsplit('/').next().unwrap_or_default());
    let has_name = |key: &str| key.rsplit_once('-').is_some_and(|(slug, _)| slug == name);
    has_name(&heir.key) && !has_name(&stored.key)
}
