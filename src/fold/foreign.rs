//! Logs that a person folds by hand from outside DSH's home. They are reported, and count toward no budget or lesson.

use super::Index;
use crate::call::{digest, safe};
use crate::environment::Environment;
use crate::session::Header;
use crate::store::{Bill, Repository};
use anyhow::Result;
use std::path::Path;

/// How the key starts of a repository that is known only by its folder's last name.
pub const UNKNOWN_PLACE: &str = "elsewhere-";

/// Starts the session's bill, which the fold then fills. One that `te` knows already stays what it is.
pub fn mark_foreign(env: &Environment, index: &Index, header: &Header) -> Result<()> {
    let document = env.store.bill(&header.id);
    if document.path.exists() || env.store.session(&header.id).path.exists() {
        return Ok(());
    }
    document.save(&Bill {
        session: header.id.clone(),
        delegated_by: header.delegated_by.clone(),
        repository: repository(env, index, &header.cwd),
        foreign_user: Some(user(&header.cwd)),
        ..Bill::default()
    })
}

/// A log names only a folder, which differs between machines, so its last name stands for the repository.
fn repository(env: &Environment, index: &Index, folder: &str) -> Repository {
    if Path::new(folder).is_absolute() && Path::new(folder).is_dir() {
        return env.repository_at(Path::new(folder));
    }
    let name = safe::printable(parts(folder).last().unwrap_or(folder));
    let is_named = |known: &&Repository| {
        let last_name = known.label.rsplit('/').next().unwrap_or_default();
        last_name.eq_ignore_ascii_case(&name)
    };
    match Vec::from_iter(index.repositories.values().filter(is_named))[..] {
        [only] => only.clone(),
        _ => Repository {
            key: format!("{UNKNOWN_PLACE}{:010x}", digest([name.to_lowercase()]) >> 8),
            label: name,
            root: folder.into(),
        },
    }
}

/// Whose home the folder is in. It is empty if that does not show.
fn user(folder: &str) -> String {
    let is_homes = |part: &&str| ["home", "Users"].contains(part);
    let name = parts(folder).skip_while(|part| !is_homes(part)).nth(1);
    safe::printable(name.unwrap_or_default())
}

fn parts(folder: &str) -> impl Iterator<Item = &str> {
    folder.split(['/', '\\']).filter(|part| !part.is_empty())
}
