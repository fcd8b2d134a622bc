//! Which logs a fold reads: those in DSH's home, and those elsewhere that it was once given.

use super::index::{Folders, Index};
use crate::dsh::Stamp;
use crate::environment::Environment;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A log lies in a session's folder, in a project's, in the home's `sessions`.
const DEPTH: usize = 3;

pub fn logs(env: &Environment, index: &mut Index, named: &[PathBuf]) -> BTreeMap<PathBuf, Stamp> {
    let listing = env.dsh.logs();
    index.unlisted = listing.gaps;
    let mut logs: BTreeMap<PathBuf, Stamp> = listing.logs.into_iter().collect();
    let sessions = env.dsh.sessions();
    note_copy(env, index);
    // A path into the home may be spelled through a link, and the home's own listing has that log already.
    let real_sessions = real(&sessions);
    let named = named
        .iter()
        .map(|path| real(path))
        .filter(|path| !path.starts_with(&real_sessions));
    let is_followed = |path: &PathBuf| {
        !path.starts_with(&sessions)
            && !index
                .originals
                .iter()
                .any(|original| path.starts_with(original))
    };
    for path in index.paths().filter(is_followed).chain(named) {
        if let Ok(metadata) = path.metadata() {
            logs.insert(path, Stamp::of(&metadata));
        }
    }
    logs
}

fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// A home that was copied with its state must stop counting the logs of the original.
fn note_copy(env: &Environment, index: &mut Index) {
    let now = Folders {
        state: real(&env.store.root),
        sessions: env.dsh.sessions(),
    };
    let original = match index.folders.replace(now.clone()) {
        // One state folder may well serve two homes.
        Some(before) => (before.state != now.state).then_some(before.sessions),
        None => index
            .paths()
            .find_map(|path| home_with_the_same_log(&path, &now.sessions)),
    };
    index.originals.extend(original);
    index.originals.retain(|original| *original != now.sessions);
    index.originals.dedup();
}

fn home_with_the_same_log(log: &Path, sessions: &Path) -> Option<PathBuf> {
    let theirs = log
        .ancestors()
        .nth(DEPTH)
        .filter(|theirs| *theirs != sessions)?;
    sessions
        .join(log.strip_prefix(theirs).ok()?)
        .exists()
        .then(|| theirs.to_owned())
}
