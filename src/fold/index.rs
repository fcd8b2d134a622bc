//! What is known about each log without opening it.

use crate::dsh::{Gap, Stamp};
use crate::session::Mechanism;
use crate::store::Repository;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// Raise this when a rule changes what a summary would hold. Older summaries are then folded again.
pub const READER_VERSION: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub stamp: Stamp,
    pub reader: u32,
    /// Empty while the log has no readable header.
    pub session: String,
    pub delegated_by: Option<String>,
    pub repository: String,
    pub last_ms: i64,
    pub has_prompt: bool,
    pub has_bill: bool,
    /// DSH deleted the log. Its summary stays for as long as it is evidence.
    pub is_gone: bool,
    #[serde(default)]
    pub gaps: Vec<Gap>,
    /// For each kind of effect that was decided, whether the log shows it.
    #[serde(default)]
    pub seen: BTreeMap<Mechanism, bool>,
    /// The requests since its context was first long.
    #[serde(default)]
    pub long_requests: u64,
    #[serde(default)]
    pub is_compacted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Index {
    pub logs: BTreeMap<String, Entry>,
    pub repositories: BTreeMap<String, Repository>,
    /// What kept logs from being found.
    #[serde(default)]
    pub unlisted: Vec<Gap>,
    /// Where the state and DSH's logs were at the last fold. Format 1 has none.
    #[serde(default)]
    pub folders: Option<Folders>,
    /// The log folders of homes that this one is a copy of.
    #[serde(default)]
    pub originals: Vec<PathBuf>,
    /// Every document that an earlier `te` left has been upgraded and cleaned.
    #[serde(default)]
    pub is_upgraded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folders {
    pub state: PathBuf,
    pub sessions: PathBuf,
}

/// A top-level session's log, and those of its subagents.
pub struct Tree<'a> {
    pub top: (&'a Path, &'a Entry),
    pub subagents: Vec<(&'a Path, &'a Entry)>,
}

impl<'a> Tree<'a> {
    pub fn logs(&self) -> impl Iterator<Item = (&'a Path, &'a Entry)> {
        [self.top].into_iter().chain(self.subagents.iter().copied())
    }

    pub fn last_ms(&self) -> i64 {
        self.logs()
            .map(|(_, entry)| entry.last_ms)
            .max()
            .unwrap_or_default()
    }
}

/// The top-level session that `session` works for.
pub fn top_of<'a>(mut session: &'a str, parents: &HashMap<&'a str, &'a str>) -> &'a str {
    const DEEPEST: usize = 32;
    for _ in 0..DEEPEST {
        let Some(parent) = parents.get(session) else {
            break;
        };
        session = parent;
    }
    session
}

impl Index {
    pub fn insert(&mut self, log: &Path, entry: Entry, repository: Option<Repository>) {
        self.logs.insert(log.to_string_lossy().into_owned(), entry);
        self.repositories
            .extend(repository.map(|repository| (repository.key.clone(), repository)));
    }

    pub fn get(&self, log: &Path) -> Option<&Entry> {
        self.logs.get(log.to_string_lossy().as_ref())
    }

    /// All that could not be read, with how often.
    pub fn gaps(&self) -> BTreeMap<Gap, usize> {
        let in_logs = self.logs.values().flat_map(|entry| &entry.gaps);
        let mut counts = BTreeMap::new();
        for gap in in_logs.chain(&self.unlisted) {
            *counts.entry(*gap).or_default() += 1;
        }
        counts
    }

    /// Each subagent's session, with the one that started it.
    pub fn parents(&self) -> HashMap<&str, &str> {
        let entries = self.logs.values();
        entries
            .filter_map(|entry| Some((entry.session.as_str(), entry.delegated_by.as_deref()?)))
            .collect()
    }

    /// The mechanisms whose latest effect, within the last week, is not in its session's log.
    pub fn missed(&self, now_ms: i64) -> BTreeSet<Mechanism> {
        const WEEK_MS: i64 = 7 * 24 * 3_600_000;
        let mut recent: Vec<&Entry> = self.logs.values().collect();
        recent.retain(|entry| !entry.seen.is_empty() && now_ms - entry.last_ms < WEEK_MS);
        recent.sort_by_key(|entry| entry.last_ms);
        let latest: BTreeMap<&Mechanism, &bool> =
            recent.iter().flat_map(|entry| &entry.seen).collect();
        latest
            .into_iter()
            .filter(|(_, was_seen)| !**was_seen)
            .map(|(mechanism, _)| *mechanism)
            .collect()
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.logs.keys().map(PathBuf::from)
    }

    /// Latest first. Where one session has two logs, as after DSH migrated it, the later one stands for it.
    pub fn trees(&self) -> Vec<Tree<'_>> {
        let mut sessions: BTreeMap<&str, (&Path, &Entry)> = BTreeMap::new();
        for (path, entry) in self
            .logs
            .iter()
            .filter(|(_, entry)| !entry.session.is_empty())
        {
            let rank = |entry: &Entry| (!entry.is_gone, entry.last_ms);
            if sessions
                .get(entry.session.as_str())
                .is_none_or(|(_, known)| rank(known) <= rank(entry))
            {
                sessions.insert(&entry.session, (Path::new(path), entry));
            }
        }
        let parents = sessions
            .iter()
            .filter_map(|(id, (_, entry))| Some((*id, entry.delegated_by.as_deref()?)))
            .collect();
        let tops = sessions
            .iter()
            .filter(|(_, (_, entry))| entry.delegated_by.is_none());
        let mut trees: BTreeMap<&str, Tree> = tops
            .map(|(id, top)| {
                (
                    *id,
                    Tree {
                        top: *top,
                        subagents: Vec::new(),
                    },
                )
            })
            .collect();
        for (id, log) in sessions
            .iter()
            .filter(|(_, (_, entry))| entry.delegated_by.is_some())
        {
            trees
                .get_mut(top_of(id, &parents))
                .into_iter()
                .for_each(|tree| tree.subagents.push(*log));
        }
        let mut trees: Vec<Tree> = trees.into_values().collect();
        trees.sort_by_cached_key(|tree| std::cmp::Reverse(tree.last_ms()));
        trees
    }
}
