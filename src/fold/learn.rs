//! Brings a repository's knowledge up to date with its summaries.

use super::index::{READER_VERSION, Tree};
use super::log::{self, Folded};
use crate::call::digest;
use crate::environment::Environment;
use crate::microskills::distiller::Window;
use crate::microskills::{Choices, offers};
use crate::session::{
    DistillerState, Episode, Gate, Knowledge, Mechanism, MissingPrograms, RECENT_SESSIONS, Summary,
};
use crate::store::{Learned, Repository};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The summaries of one repository's recent sessions: for each, the top-level one first.
pub struct History(Vec<Vec<Folded>>);

impl History {
    pub fn load(env: &Environment, trees: &[&Tree]) -> Result<Self> {
        let load_tree = |tree: &&Tree| -> Result<Vec<Folded>> {
            let Some(top) = log::load(env, tree.top.0)? else {
                return Ok(Vec::new());
            };
            let subagents = tree
                .subagents
                .iter()
                .filter_map(|(path, _)| log::load(env, path).transpose());
            [Ok(top)].into_iter().chain(subagents).collect()
        };
        Ok(Self::of(
            trees.par_iter().map(load_tree).collect::<Result<_>>()?,
        ))
    }

    pub fn of(mut trees: Vec<Vec<Folded>>) -> Self {
        for (top, subagents) in trees.iter_mut().filter_map(|tree| tree.split_first_mut()) {
            // What a subagent met in another repository says nothing of this one.
            let strays = subagents
                .iter_mut()
                .filter(|subagent| subagent.repository.key != top.repository.key);
            strays
                .flat_map(|stray| &mut stray.summary.stretches)
                .for_each(|stretch| stretch.notes = Default::default());
        }
        Self(trees)
    }

    pub fn logs(&self) -> impl Iterator<Item = &Folded> {
        self.0.iter().flatten()
    }

    pub fn episodes(&self) -> Vec<Episode<'_>> {
        let trees = self.0.iter().filter_map(|tree| tree.split_first());
        let episodes = trees.flat_map(|(top, subagents)| {
            Episode::all_of(
                &top.summary,
                &subagents
                    .iter()
                    .map(|folded| &folded.summary)
                    .collect::<Vec<&Summary>>(),
            )
        });
        episodes.collect()
    }
}

/// The sessions that a repository learns from. `trees` are latest first.
pub fn recent<'a, 't>(trees: &'a [Tree<'t>], repository: &str) -> Vec<&'a Tree<'t>> {
    trees
        .iter()
        .filter(|tree| tree.top.1.repository == repository && tree.top.1.has_prompt)
        .take(RECENT_SESSIONS)
        .collect()
}

/// Relearns each repository from its recent sessions, and then the machine from them all.
pub fn relearn_all(env: &Environment, recent: &[(&Repository, Vec<&Tree>)]) -> Vec<anyhow::Error> {
    let relearn_one = |(repository, trees): &(&Repository, Vec<&Tree>)| {
        let facts = relearn(env, repository, trees)?.facts;
        Ok((repository.key.clone(), offers(&facts, &Choices::default())))
    };
    let results: Vec<Result<_>> = recent.par_iter().map(relearn_one).collect();
    let mut all_offers = BTreeMap::new();
    let mut failures = Vec::new();
    for result in results {
        match result {
            Ok((key, facts)) => drop(all_offers.insert(key, facts)),
            Err(failure) => failures.push(failure),
        }
    }
    let missing = MissingPrograms::of(all_offers);
    let saved = env
        .store
        .missing_programs()
        .adjust(|stored| stored.clone_from(&missing));
    failures.extend(saved.err());
    failures
}

fn relearn(env: &Environment, repository: &Repository, trees: &[&Tree]) -> Result<Knowledge> {
    let key = &repository.key;
    let settings = env.settings(Some(key)).settings;
    let distiller = env.store.distiller(key).load_or_default()?;
    let logs = trees.iter().flat_map(|tree| tree.logs());
    let stamps: Vec<_> = logs.map(|(_, entry)| entry.stamp).collect();
    let distils =
        Gate::of(&settings).applies(Mechanism::Facts) && settings.microskills.has_distiller();
    let shared = env.checkout_entries(repository);
    let inputs = (
        READER_VERSION,
        stamps,
        &distiller.proposals,
        distils,
        &shared,
    );
    let basis = digest([serde_json::to_vec(&inputs)?]);
    let document = env.store.learned(key);
    let stored = document.load_unless_damaged()?;
    if let Some(learned) = stored.filter(|learned| learned.basis == basis) {
        return Ok(learned.knowledge);
    }
    let history = History::load(env, trees)?;
    let episodes = Episode::recent(history.episodes());
    let sessions = Vec::from_iter(episodes.iter().map(Episode::for_facts));
    let knowledge = Knowledge {
        doubted: env.shared_facts(repository, &shared).doubted_by(&sessions),
        ..Knowledge::of(&episodes, &distiller.proposals)
    };
    let learned = Learned {
        basis,
        knowledge,
        needs_cleaning: false,
    };
    document.save(&learned)?;
    let is_unseen = |episode: &&Episode| episode.first_ms > distiller.asked_through_ms;
    let unseen = episodes.iter().filter(is_unseen).count();
    if distils && unseen >= settings.microskills_propose_every as usize {
        let (window, prompt) = distiller_request(env, repository, &episodes, &distiller)?;
        let queue = |distiller: &mut DistillerState| distiller.queue(window, prompt, env.now_ms);
        env.store.distiller(key).update(queue)?;
    }
    Ok(learned.knowledge)
}

pub fn distiller_request(
    env: &Environment,
    repository: &Repository,
    episodes: &[Episode],
    distiller: &DistillerState,
) -> Result<(Window, String)> {
    let window = Window::of(&episodes.iter().map(Episode::for_facts).collect::<Vec<_>>());
    let settings = env.settings(Some(&repository.key)).settings;
    let mut memory = env.memory(repository)?;
    // The user's own lines are not stored forms, so no model but the session's sees them.
    memory.decisions.facts.own_lines.clear();
    let prompt = window.prompt(
        &distiller.proposals,
        &memory.known(&settings).teacher().block().lines,
    );
    Ok((window, prompt))
}
