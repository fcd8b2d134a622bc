//! What `te` would have done in past sessions. It starts from nothing and writes nothing.

mod machine;
mod play;

pub use play::{Hint, Nudge, Replayed};

use super::index::Index;
use super::learn::History;
use super::log::Folded;
use crate::config::Preset;
use crate::dsh::{Gap, Stamp};
use crate::environment::Environment;
use crate::store::Repository;
use machine::PastOffers;
use play::Player;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Replay {
    /// The top-level sessions, oldest first.
    pub sessions: Vec<Replayed>,
    /// Subagents whose parent's log is gone. They cannot be played, and are part of the bill all the same.
    pub orphans: Vec<Replayed>,
    /// The logs that were left out, or may not have been read whole.
    pub gaps: Vec<(PathBuf, Gap)>,
    pub left_out: usize,
}

pub fn replay(
    env: &Environment,
    logs: &[PathBuf],
    only: Option<&Repository>,
    preset: Option<Preset>,
) -> Replay {
    let mut replay = Replay::default();
    let mut index = Index::default();
    let mut summaries: HashMap<&Path, Folded> = HashMap::new();
    let read: Vec<_> = logs
        .par_iter()
        .map(|path| Folded::of_log(env, path))
        .collect();
    for (path, folded) in logs.iter().zip(read) {
        match folded.and_then(|folded| folded.ok_or(Gap::NoHeader)) {
            Ok(folded) => {
                let entry = folded.entry(Stamp::default());
                replay
                    .gaps
                    .extend(entry.gaps.iter().map(|gap| (path.clone(), *gap)));
                index.insert(path, entry, Some(folded.repository.clone()));
                summaries.insert(path, folded);
            }
            Err(gap) => {
                replay.gaps.push((path.clone(), gap));
                replay.left_out += 1;
            }
        }
    }
    let mut paths: HashMap<&str, &Path> = HashMap::new();
    let mut repositories: BTreeMap<&str, Vec<Vec<Folded>>> = BTreeMap::new();
    for tree in index.trees() {
        let key = tree.top.1.repository.as_str();
        paths.extend(
            tree.logs()
                .map(|(path, entry)| (entry.session.as_str(), path)),
        );
        let team = tree.logs().filter_map(|(path, _)| summaries.remove(path));
        repositories.entry(key).or_default().push(team.collect());
    }
    let is_orphan = |log: &Folded| !paths.contains_key(log.header.id.as_str());
    let mut orphans = Vec::from_iter(summaries.into_values().filter(is_orphan));
    // One session can have two logs, as after DSH migrated it.
    orphans.sort_by_key(|log| (log.header.id.clone(), Reverse(log.summary.meter.requests)));
    orphans.dedup_by(|a, b| a.header.id == b.header.id);
    for log in &orphans {
        repositories.entry(&log.repository.key).or_default();
    }
    let prices = env.prices().0;
    let histories = repositories
        .into_iter()
        .map(|(key, trees)| (key, History::of(trees)));
    let mut histories = BTreeMap::from_iter(histories);
    let offers = PastOffers::of(env, &histories);
    histories.retain(|key, _| only.is_none_or(|only| only.key == *key));
    for (key, history) in histories {
        let repository = index.repositories.get(key);
        let resolved =
            repository.map_or_else(|| env.settings(Some(key)), |known| env.settings_in(known));
        let mut settings = resolved.settings;
        settings.loopguard_aggr = preset.unwrap_or(settings.loopguard_aggr);
        let player = Player::new(env, &settings, &prices, &history, &offers, &paths);
        replay.sessions.extend(player.play_all());
        let own = orphans.iter().filter(|log| log.repository.key == key);
        replay.orphans.extend(own.map(|log| player.outline(log)));
    }
    replay.sessions.sort_by_key(|session| session.started_ms);
    replay
}
