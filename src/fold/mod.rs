//! Logs to summaries to knowledge. Folding twice, late, in pieces or after a crash is all this one path.

mod bills;
mod index;
mod learn;
mod log;
pub mod replay;
mod tabs;

pub use bills::Ledger;
pub use index::{Entry, Index, Tree};
pub use learn::{History, distiller_request, recent};
pub use log::{Folded, load};
pub use tabs::tab_of;

use crate::dsh::Stamp;
use crate::environment::Environment;
use crate::os;
use crate::store::file::Lock;
use crate::store::{Bill, Fault, Repository};
use anyhow::{Result, bail};
use index::READER_VERSION;
use indicatif::ProgressBar;
use log::Outcome;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const BACKGROUND_WAIT: Duration = Duration::from_secs(300);

/// Starts `te fold` in the background, unless one is already waiting its turn and will see the same logs.
pub fn start_detached(env: &Environment, log: Option<&Path>) -> Result<()> {
    if Lock::try_take(&env.store.fold_queue_lock(), Duration::ZERO)?.is_some() {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["fold", "--background", "--"])
            .args(log)
            .env("DSH_HOME", &env.dsh.path)
            .current_dir(&env.store.root);
        os::spawn_detached(&mut command)?;
    }
    Ok(())
}

/// The fold's lock for a background fold, or `None` if another is waiting already.
pub fn queue(env: &Environment) -> Result<Option<Lock>> {
    // A hook's look at the queue holds it for a moment.
    let Some(_place) = Lock::try_take(&env.store.fold_queue_lock(), Duration::from_millis(20))?
    else {
        return Ok(None);
    };
    lock(env, BACKGROUND_WAIT).map(Some)
}

pub fn lock(env: &Environment, wait: Duration) -> Result<Lock> {
    match Lock::try_take(&env.store.fold_lock(), wait)? {
        Some(lock) => Ok(lock),
        None => bail!(Fault::Locked(env.store.fold_lock())),
    }
}

pub struct Fold {
    pub index: Index,
    pub logs_read: usize,
    /// What could not be written. The rest was folded all the same.
    pub failures: Vec<anyhow::Error>,
}

/// Reads what is new in every log that DSH has or `te` knows, and in `extra`.
pub fn catch_up(
    env: &Environment,
    _held: &Lock,
    extra: &[PathBuf],
    progress: &ProgressBar,
) -> Result<Fold> {
    let document = env.store.index::<Index>();
    let mut fold = Fold {
        index: document.load_or_default()?,
        logs_read: 0,
        failures: Vec::new(),
    };
    let before = fold.index.clone();
    fold.failures.extend(
        before
            .repositories
            .values()
            .filter_map(|known| env.link_first_remote(&known.root).err()),
    );
    let listing = env.dsh.logs();
    fold.index.unlisted = listing.gaps;
    let logs = find_logs(env, listing.logs, &before, extra);
    let bills = fold.read_logs(env, &logs, progress);
    fold.note_deleted(env, &logs);
    let settled = tabs::settle(env, &fold.index, bills);
    fold.failures.extend(settled.err());
    fold.learn(env);
    if fold.index != before {
        document.save(&fold.index)?;
    }
    let repositories = fold.index.repositories.keys().map(|key| Some(key.as_str()));
    let edited = [None]
        .into_iter()
        .chain(repositories)
        .map(|key| env.store.settings(key))
        .chain([env.store.prices()]);
    let upkeep: Vec<_> = edited
        .map(|file| file.keep_good_copy())
        .chain([env.store.sweep()])
        .filter_map(Result::err)
        .collect();
    fold.failures.extend(upkeep);
    Ok(fold)
}

fn find_logs(
    env: &Environment,
    listed: Vec<(PathBuf, Stamp)>,
    index: &Index,
    extra: &[PathBuf],
) -> BTreeMap<PathBuf, Stamp> {
    let mut logs: BTreeMap<PathBuf, Stamp> = listed.into_iter().collect();
    let sessions = env.dsh.sessions();
    // A path into the home may be spelled through a link, and the home's own listing has that log already.
    let real_sessions = dunce::canonicalize(&sessions).unwrap_or(sessions.clone());
    let named = extra
        .iter()
        .filter_map(|path| dunce::canonicalize(path).ok())
        .filter(|path| !path.starts_with(&real_sessions));
    let elsewhere = index
        .paths()
        .filter(|path| !path.starts_with(&sessions))
        .chain(named);
    logs.extend(
        elsewhere
            .filter_map(|path| Some((Stamp::of(&path.metadata().ok()?), path)))
            .map(|(stamp, path)| (path, stamp)),
    );
    logs
}

impl Fold {
    fn read_logs(
        &mut self,
        env: &Environment,
        logs: &BTreeMap<PathBuf, Stamp>,
        progress: &ProgressBar,
    ) -> Vec<Bill> {
        // A log that could not be read is tried again, since the cause may lie outside it.
        let is_current = |entry: &Entry, stamp: &Stamp| {
            entry.stamp == *stamp && entry.reader == READER_VERSION && !entry.is_gone
        };
        let mut changed: Vec<_> = logs
            .iter()
            .filter(|(path, stamp)| {
                !self
                    .index
                    .get(path)
                    .is_some_and(|entry| is_current(entry, stamp))
            })
            .collect();
        // The largest first, so that no core is left alone with it at the end.
        changed.sort_by_key(|(_, stamp)| std::cmp::Reverse(stamp.bytes));
        progress.set_length(changed.iter().map(|(_, stamp)| stamp.bytes).sum());
        let fold_one =
            |(path, stamp): (&PathBuf, &Stamp)| -> Result<(PathBuf, Entry, Option<Repository>, Option<Bill>)> {
                let outcome = log::fold(env, path);
                progress.inc(stamp.bytes);
                let known = self.index.get(path).cloned().unwrap_or_default();
                Ok(match outcome? {
                    Outcome::Folded(folded, bill) => {
                        (path.clone(), folded.entry(*stamp), Some(folded.repository), bill)
}
Outcome::Empty => (path.clone(), Entry { reader: 0, ..known }, None, None),
                    Outcome::Unreadable(gap) => {
                        (path.clone(), Entry { reader: 0, gaps: vec![gap], ..known }, None, None)
                    }
                })
            };
        let mut results: Vec<_> = changed.into_iter().par_bridge().map(fold_one).collect();
        results.sort_by_key(|result| result.as_ref().ok().map(|(_, entry, ..)| entry.last_ms));
        let mut bills = Vec::new();
        for result in results {
            match result {
                Ok((path, entry, repository, bill)) => {
                    self.logs_read += usize::from(repository.is_some());
                    self.index.insert(&path, entry, repository);
                    bills.extend(bill);
                }
                Err(failure) => self.failures.push(failure),
            }
        }
        bills
    }

    /// With its log gone a bill cannot be rebuilt, so it gets a second copy.
    fn note_deleted(&mut self, env: &Environment, logs: &BTreeMap<PathBuf, Stamp>) {
        let present: HashSet<_> = logs.keys().map(|path| path.to_string_lossy()).collect();
        for (_, entry) in self
            .index
            .logs
            .iter_mut()
            .filter(|(path, entry)| !entry.is_gone && !present.contains(path.as_str()))
        {
            let document = env.store.bill(&entry.session).with_synced_copy();
            match document
                .load_unless_damaged()
                .and_then(|bill| bill.map_or(Ok(()), |bill| document.save(&bill)))
            {
                Ok(()) => entry.is_gone = true,
                Err(failure) => self.failures.push(failure),
            }
        }
    }

    fn learn(&mut self, env: &Environment) {
        let trees = self.index.trees();
        let recent: Vec<_> = self
            .index
            .repositories
            .values()
            .map(|repository| (repository, learn::recent(&trees, &repository.key)))
            .collect();
        let relearn = |(repository, trees): &(&Repository, Vec<&Tree>)| {
            learn::relearn(env, repository, trees).err()
        };
        self.failures
            .par_extend(recent.par_iter().filter_map(relearn));
        let in_use: HashSet<&Path> = recent
            .iter()
            .flat_map(|(_, trees)| trees)
            .flat_map(|tree| tree.logs())
            .map(|(path, _)| path)
            .collect();
        let is_spent =
            |(path, entry): &(&String, &Entry)| entry.is_gone && !in_use.contains(Path::new(path));
        let spent: Vec<String> = self
            .index
            .logs
            .iter()
            .filter(is_spent)
            .map(|(path, _)| path.clone())
            .collect();
        for path in spent {
            let _ = std::fs::remove_file(env.store.summary::<Folded>(Path::new(&path)).path);
            self.index.logs.remove(&path);
        }
    }
}
