//! Logs to summaries to knowledge. Folding twice, late, in pieces or after a crash is all this one path.

mod bills;
mod exports;
mod find;
mod foreign;
mod index;
mod learn;
mod log;
pub mod replay;
mod reset;
mod settle;
mod upgrade;

pub use bills::Ledger;
pub use exports::Exports;
pub use foreign::mark_foreign;
pub use index::{Entry, Index, Tree};
pub use learn::{History, distiller_request, recent};
pub use log::{Folded, load};
pub use settle::{settle_calendar, settle_session};

use crate::call::Digest;
use crate::compaction::Habits;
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
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// A session that has been quiet for this long shows how long sessions go on.
const ENDED_AFTER_MS: i64 = 3_600_000;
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

struct ReadLog {
    path: PathBuf,
    entry: Entry,
    repository: Option<Repository>,
    bill: Option<Bill>,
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
    let prices = env.prices().0;
    for known in before.repositories.values() {
        fold.attempt(env.link_first_remote(&known.root));
    }
    let logs = find::logs(env, &mut fold.index, extra);
    let bills = fold.read_logs(env, &logs, prices.basis(), progress);
    fold.note_deleted(env, &logs);
    if !fold.index.is_upgraded {
        let failures = upgrade::run(env, &fold.index);
        fold.index.is_upgraded = failures.is_empty();
        fold.failures.extend(failures);
    }
    fold.attempt(settle::settle(env, &fold.index, &bills, &prices));
    for key in env.store.repository_keys() {
        let carried_out = reset::carry_out(env, &mut fold.index, &key);
        fold.attempt(carried_out);
    }
    fold.learn(env);
    if fold.index != before {
        document.save(&fold.index)?;
    }
    fold.tell_hooks(env);
    fold.keep_up(env);
    Ok(fold)
}

impl Fold {
    fn attempt(&mut self, result: Result<()>) {
        self.failures.extend(result.err());
    }

    /// Hooks never read the index, so what they need of it is written apart.
    fn tell_hooks(&mut self, env: &Environment) {
        let missed = self.index.missed(env.now_ms);
        self.attempt(
            env.store
                .host()
                .adjust(|host| host.missed.clone_from(&missed)),
        );
        let mut ended: Vec<&Entry> = self.index.logs.values().collect();
        ended.retain(|entry| entry.long.is_some() && env.now_ms - entry.last_ms > ENDED_AFTER_MS);
        ended.sort_by_key(|entry| Reverse(entry.last_ms));
        let habits = Habits::of(
            &ended
                .iter()
                .filter_map(|entry| entry.long)
                .collect::<Vec<_>>(),
        );
        self.attempt(env.store.habits().adjust(|stored| *stored = habits));
        self.attempt(env.list_budgets(self.index.repositories.values()));
    }

    fn keep_up(&mut self, env: &Environment) {
        let store = &env.store;
        let mut edited = vec![store.settings(None), store.prices()];
        let mut results = Vec::new();
        for (key, repository) in &self.index.repositories {
            edited.push(store.settings(Some(key)));
            if repository.root.is_absolute() && repository.root.exists() {
                results.push(env.remember_checkout(&repository.root));
            }
        }
        // Another program's file may hold its secrets, and is not for us to copy.
        edited.retain(|file| !file.path.exists() || !store.is_a_strangers(&file.path));
        results.extend(edited.iter().map(|file| file.keep_good_copy()));
        results.push(store.sweep());
        results.into_iter().for_each(|result| self.attempt(result));
    }

    fn read_logs(
        &mut self,
        env: &Environment,
        logs: &BTreeMap<PathBuf, Stamp>,
        prices: Digest,
        progress: &ProgressBar,
    ) -> Vec<Bill> {
        // A log that could not be read is tried again, since the cause may lie outside it.
        let is_current = |entry: &Entry, stamp: &Stamp| {
            let is_read = entry.stamp == *stamp && entry.reader == READER_VERSION && !entry.is_gone;
            is_read && entry.priced_at.is_none_or(|basis| basis == prices)
        };
        let mut changed = Vec::from_iter(logs);
        changed.retain(|(path, stamp)| {
            !self
                .index
                .get(path)
                .is_some_and(|entry| is_current(entry, stamp))
        });
        // The largest first, so that no core is left alone with it at the end.
        changed.sort_by_key(|(_, stamp)| Reverse(stamp.bytes));
        progress.set_length(changed.iter().map(|(_, stamp)| stamp.bytes).sum());
        let read_one = |(path, stamp): (&PathBuf, &Stamp)| {
            let read = self.read_log(env, path, *stamp);
            progress.inc(stamp.bytes);
            read
        };
        let mut results: Vec<_> = changed.into_iter().par_bridge().map(read_one).collect();
        results.sort_by_key(|result| result.as_ref().ok().map(|read| read.entry.last_ms));
        let mut bills = Vec::new();
        for result in results {
            match result {
                Ok(read) => {
                    self.logs_read += usize::from(read.repository.is_some());
                    self.index.insert(&read.path, read.entry, read.repository);
                    bills.extend(read.bill);
                }
                Err(failure) => self.failures.push(failure),
            }
        }
        bills
    }

    fn read_log(&self, env: &Environment, path: &Path, stamp: Stamp) -> Result<ReadLog> {
        let known = self.index.get(path).cloned().unwrap_or_default();
        let mut read = ReadLog {
            path: path.to_owned(),
            entry: Entry { reader: 0, ..known },
            repository: None,
            bill: None,
        };
        match log::fold(env, path)? {
            Outcome::Folded(folded, bill) => {
                read.entry = Entry {
                    seen: folded.check_effects(env),
                    ..folded.entry(stamp)
                };
                read.repository = Some(folded.repository);
                read.bill = bill.map(|bill| *bill);
            }
            Outcome::Unreadable(gap) => read.entry.gaps = vec![gap],
            Outcome::Empty => {}
        }
        Ok(read)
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
        self.failures.extend(learn::relearn_all(env, &recent));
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
