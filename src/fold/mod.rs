//! Logs to summaries to knowledge. Folding twice, late, in pieces or after a crash is all this one path.

mod bills;
mod books;
mod exports;
mod find;
mod foreign;
mod index;
mod inherit;
mod learn;
mod log;
pub mod replay;
mod reset;
mod totals;
mod trial_point;
mod upgrade;

pub use bills::Ledger;
pub use books::{books, enter};
pub use exports::Exports;
pub use foreign::mark_foreign;
pub use index::{Entry, Index, Tree};
pub use learn::{History, distiller_request, recent};
pub use log::{Folded, load};

use crate::dsh::Stamp;
use crate::environment::Environment;
use crate::os;
use crate::store::file::Lock;
use crate::store::tail::{Item, requests_in};
use crate::store::{Bill, Fault, Repository};
use anyhow::{Result, bail};
use bills::Lines;
use index::READER_VERSION;
use indicatif::ProgressBar;
use log::Outcome;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// A session that has been quiet for this long shows how long sessions go on.
const ENDED_AFTER_MS: i64 = 3_600_000;
const BACKGROUND_WAIT: Duration = Duration::from_secs(300);

/// Starts `te fold` in the background, unless one is already waiting its turn and will see the same logs.
pub fn start_detached(env: &Environment) -> Result<()> {
    if Lock::try_take(&env.store.fold_queue_lock(), Duration::ZERO)?.is_some() {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["fold", "--background"])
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
    let was_upgraded = fold.index.is_upgraded;
    if !was_upgraded {
        fold.failures = upgrade::run(env, &mut fold.index);
        fold.index.is_upgraded = fold.failures.is_empty();
    }
    let before = fold.index.clone();
    let prices = env.prices().0;
    // Read before the logs, so that no line comes after a log that lacks it.
    let tail = env.store.read_tail()?;
    let reported = tail.iter().filter_map(|item| match item {
        Item::Log(path) => Some(path.clone()),
        Item::Request(_) => None,
    });
    let named = Vec::from_iter(extra.iter().cloned().chain(reported));
    let logs = find::logs(env, &mut fold.index, &named);
    let lines = bills::by_session(requests_in(&tail));
    let mut bills = fold.read_logs(env, &logs, &lines, progress);
    fold.take_other_lines(env, &lines, &mut bills);
    fold.note_deleted(env, &logs);
    let totalled = totals::write(env, &fold.index, bills, &tail, &prices);
    fold.attempt(totalled);
    fold.follow_checkouts(env, &before);
    for key in env.store.repository_keys() {
        let carried_out = reset::carry_out(env, &mut fold.index, &key);
        fold.attempt(carried_out);
    }
    fold.learn(env);
    if fold.index != before || !was_upgraded {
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

    fn follow_checkouts(&mut self, env: &Environment, before: &Index) {
        let roots = self.index.repositories.values().map(|it| &it.root);
        self.failures
            .extend(roots.filter_map(|root| env.remember_checkout(root).err()));
        for key in env.store.repository_keys() {
            let copied = inherit::copy_sessions(env, before, &mut self.index, &key);
            self.attempt(copied);
        }
        for key in env.store.repository_keys() {
            let handed = inherit::hand_over(env, before, &mut self.index, &key);
            self.attempt(handed);
        }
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
        ended
            .retain(|entry| entry.long_requests > 0 && env.now_ms - entry.last_ms > ENDED_AFTER_MS);
        ended.sort_by_key(|entry| Reverse(entry.last_ms));
        let lengths = Vec::from_iter(ended.iter().map(|entry| entry.long_requests));
        let habits = env.store.habits();
        self.attempt(habits.adjust(|habits| habits.note_lengths(&lengths)));
        self.attempt(env.list_budgets(self.index.repositories.values()));
    }

    fn keep_up(&mut self, env: &Environment) {
        let store = &env.store;
        let mut edited = vec![store.settings(None), store.prices()];
        let keys = self.index.repositories.keys();
        edited.extend(keys.map(|key| store.settings(Some(key))));
        // Another program's file may hold its secrets, and is not for us to copy.
        edited.retain(|file| !file.path.exists() || !store.is_another_programs(&file.path));
        let mut results = Vec::from_iter(edited.iter().map(|file| file.keep_good_copy()));
        results.extend([env.forget_unused_units(), store.sweep()]);
        results.into_iter().for_each(|result| self.attempt(result));
    }

    /// Of the sessions whose logs have not changed, or are not there.
    fn take_other_lines(&mut self, env: &Environment, lines: &Lines, bills: &mut Vec<Bill>) {
        for (session, lines) in lines {
            if bills.iter().all(|bill| bill.session != *session) {
                match bills::take_lines(env, lines) {
                    Ok(bill) => bills.push(bill),
                    Err(failure) => self.failures.push(failure),
                }
            }
        }
    }

    fn read_logs(
        &mut self,
        env: &Environment,
        logs: &BTreeMap<PathBuf, Stamp>,
        lines: &Lines,
        progress: &ProgressBar,
    ) -> Vec<Bill> {
        // A log that could not be read is tried again, since the cause may lie outside it.
        let is_current = |entry: &Entry, stamp: &Stamp| {
            entry.stamp == *stamp && entry.reader == READER_VERSION && !entry.is_gone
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
            let read = self.read_log(env, path, *stamp, lines);
            progress.inc(stamp.bytes);
            read
        };
        let mut results: Vec<_> = changed.into_iter().par_bridge().map(read_one).collect();
        results.sort_by_key(|result| result.as_ref().ok().map(|read| read.entry.last_ms));
        // Where a session has two logs, only the disk knows which bill was written last.
        let mut bills: HashMap<String, Option<Bill>> = HashMap::new();
        for result in results {
            match result {
                Ok(read) => {
                    self.logs_read += usize::from(read.repository.is_some());
                    self.index.insert(&read.path, read.entry, read.repository);
                    if let Some(bill) = read.bill {
                        let known = bills.entry(bill.session.clone());
                        known.and_modify(|twin| *twin = None).or_insert(Some(bill));
                    }
                }
                Err(failure) => self.failures.push(failure),
            }
        }
        let stored = |session: &str| env.store.bill(session).load().ok().flatten();
        let bills = bills.into_iter();
        Vec::from_iter(bills.filter_map(|(session, bill)| bill.or_else(|| stored(&session))))
    }

    fn read_log(
        &self,
        env: &Environment,
        path: &Path,
        stamp: Stamp,
        lines: &Lines,
    ) -> Result<ReadLog> {
        let known = self.index.get(path).cloned().unwrap_or_default();
        let mut read = ReadLog {
            path: path.to_owned(),
            entry: Entry { reader: 0, ..known },
            repository: None,
            bill: None,
        };
        match log::fold(env, path, lines)? {
            Outcome::Folded(both, seen) => {
                let (folded, bill) = *both;
                read.entry = Entry {
                    seen,
                    ..folded.entry(stamp)
                };
                read.repository = Some(folded.repository);
                read.bill = (!bill.is_empty()).then_some(bill);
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
        // What a compaction saved must not go with its log.
        let is_spent = |(path, entry): &(&String, &Entry)| {
            entry.is_gone && !entry.is_compacted && !in_use.contains(Path::new(path))
        };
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
