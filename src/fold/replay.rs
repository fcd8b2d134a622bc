//! What `te` would have done in past sessions. It starts from nothing, asks the machine nothing and writes nothing.

use super::index::Index;
use super::learn::History;
use super::log::Folded;
use crate::call::Reading;
use crate::config::{Preset, Settings};
use crate::dsh::log::Bookmark;
use crate::dsh::{Stamp, tools};
use crate::environment::Environment;
use crate::loopguard::Decision;
use crate::microskills::Machine;
use crate::session::{Decisions, Episode, Knowledge, Live, Outlook, Record};
use crate::store::Repository;
use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};

#[derive(Debug, Default, Serialize)]
pub struct Replayed {
    pub session_id: String,
    pub repository: String,
    pub started_ms: i64,
    pub forked_from: Option<String>,
    pub calls: usize,
    pub facts: Vec<String>,
    pub hidden_tools: Vec<String>,
    pub hints: Vec<Hint>,
    pub nudges: Vec<Nudge>,
    pub notices: Vec<Nudge>,
}

#[derive(Debug, Serialize)]
pub struct Hint {
    pub call: usize,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Nudge {
    pub call: usize,
    pub reason: String,
}

struct NoMachine;

impl Machine for NoMachine {
    fn has_program(&self, _: &str) -> Option<bool> {
        None
    }

    fn has_path(&self, _: &str) -> Option<bool> {
        None
    }
}

/// The top-level sessions, oldest first, and why any log was left out.
pub fn replay(
    env: &Environment,
    logs: &[PathBuf],
    only: Option<&Repository>,
    preset: Option<Preset>,
) -> (Vec<Replayed>, Vec<anyhow::Error>) {
    let summarise = |path: &PathBuf| {
        Folded::read(env, path, None)
            .ok()
            .flatten()
            .context("it holds no session")
    };
    let read: Vec<_> = logs
        .par_iter()
        .map(|path| (path, summarise(path)))
        .collect();
    let (mut index, mut summaries, mut problems) = (Index::default(), HashMap::new(), Vec::new());
    for (path, folded) in read {
        match folded {
            Ok(folded) => {
                index.insert(path, folded.entry(Stamp::default()), None);
                summaries.insert(path.to_string_lossy(), folded);
            }
            Err(problem) => {
                problems.push(problem.context(format!("cannot replay {}", path.display())))
            }
        }
    }
    let mut repositories: BTreeMap<&str, (Vec<&Path>, Vec<Vec<Folded>>)> = BTreeMap::new();
    for tree in index
        .trees()
        .iter()
        .filter(|tree| only.is_none_or(|only| only.key == tree.top.1.repository))
    {
        let (paths, trees) = repositories.entry(&tree.top.1.repository).or_default();
        paths.push(tree.top.0);
        trees.push(
            tree.logs()
                .filter_map(|(path, _)| summaries.remove(&path.to_string_lossy()))
                .collect(),
        );
    }
    let mut replayed = Vec::new();
    for (key, (paths, trees)) in repositories {
        let (history, mut settings) = (History::of(trees), env.settings(Some(key)).settings);
        settings.loopguard_aggr = preset.unwrap_or(settings.loopguard_aggr);
        let episodes = history.episodes();
        let sessions: Vec<_> = paths.into_iter().zip(history.tops()).collect();
        let results: Vec<_> = sessions
            .par_iter()
            .map(|(path, top)| replay_one(env, path, top, &episodes, &settings))
            .collect();
        results.into_iter().for_each(|result| {
            result.map_or_else(|problem| problems.push(problem), |one| replayed.push(one))
        });
    }
    replayed.sort_by_key(|session| session.started_ms);
    // A fork goes without what its parent does, whatever was learned since.
    for at in 0..replayed.len() {
        if let Some(parent) = &replayed[at].forked_from {
            let parent = replayed[..at]
                .iter()
                .rfind(|earlier| earlier.session_id == *parent);
            replayed[at].hidden_tools = parent
                .map(|parent| parent.hidden_tools.clone())
                .unwrap_or_default();
        }
    }
    (replayed, problems)
}

fn replay_one(
    env: &Environment,
    path: &Path,
    top: &Folded,
    episodes: &[Episode],
    settings: &Settings,
) -> Result<Replayed> {
    let now_ms = top.header.created_ms;
    let earlier = episodes
        .iter()
        .filter(|episode| episode.last_ms < now_ms)
        .cloned()
        .collect();
    let knowledge = Knowledge::of(&Episode::recent(earlier, None), &[]);
    let outlook = Outlook {
        knowledge: &knowledge,
        decisions: &Decisions::default(),
        settings,
        machine: &NoMachine,
        now_ms,
    };
    let mut live = Live::default();
    live.envelope = outlook.envelope();
    let facts = live.teach(&outlook).lines;
    let mut replayed = Replayed {
        session_id: top.header.id.clone(),
        repository: top.repository.label.clone(),
        started_ms: now_ms,
        facts: if top.header.forked_from.is_some() {
            Vec::new()
        } else {
            facts
        },
        forked_from: top.header.forked_from.clone(),
        ..Replayed::default()
    };
    let (place, mut first_offer) = (env.place(&top.repository), BTreeMap::new());
    Bookmark::default()
        .advance(&mut File::open(path)?, &top.header, |event| {
            match event.record {
                Record::Offer(offer) if replayed.calls == 0 => first_offer = offer,
                _ if event.inherited => {}
                Record::Prompt { .. } => live.start_turn(),
                Record::Compacted => drop(live.teach(&outlook)),
                Record::Call(call) => {
                    let (reading, call) = (Reading::of(&call, &place), replayed.calls);
                    replayed.hints.extend(
                        live.hint(&reading, &outlook)
                            .map(|text| Hint { call, text }),
                    );
                    match live.watch(&reading, settings) {
                        Some(Decision::Nudge(found)) => {
                            let reason = found.reason();
                            replayed.nudges.push(Nudge { call, reason })
                        }
                        Some(Decision::Notice(found)) => {
                            let reason = found.reason();
                            replayed.notices.push(Nudge { call, reason })
                        }
                        None => {}
                    }
                    replayed.calls += 1;
                }
                _ => {}
            }
        })
        .ok()
        .context("it cannot be read")?;
    let catalog: Vec<_> = first_offer
        .iter()
        .map(|(name, bytes)| tools::describe(name, *bytes))
        .collect();
    replayed.hidden_tools = outlook
        .tools_to_hide(&catalog)
        .into_iter()
        .map(|tool| tool.name)
        .collect();
    Ok(replayed)
}
