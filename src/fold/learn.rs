//! Brings a repository's knowledge up to date with its summaries.

use super::index::{READER_VERSION, Tree};
use super::log::{self, Folded};
use crate::call::digest;
use crate::dsh::Stamp;
use crate::environment::Environment;
use crate::mechanisms::facts::distiller::Window;
use crate::mechanisms::facts::{self, Choices, Fact, offers};
use crate::session::{
    DistillerState, Episode, Gate, Knowledge, Mechanism, MissingPrograms, RECENT_SESSIONS, Summary,
};
use crate::store::{Inherited, Learned, Repository};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The summaries of one repository's recent sessions.
pub struct History {
    /// For each session, the top-level log first.
    own: Vec<Vec<Folded>>,
    inherited: Inherited,
}

impl History {
    pub fn load(env: &Environment, repository: &str, trees: &[&Tree]) -> Result<Self> {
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
        let Self { own, .. } = Self::of(trees.par_iter().map(load_tree).collect::<Result<_>>()?);
        let mut inherited = env.store.inherited(repository).load_or_default()?;
        // A session that went on after the copy has come along with its checkout.
        for tree in trees {
            inherited.0.remove(&tree.top.1.session);
        }
        Ok(Self { own, inherited })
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
        Self {
            own: trees,
            inherited: Inherited::default(),
        }
    }

    pub fn logs(&self) -> impl Iterator<Item = &Folded> {
        self.own.iter().flatten()
    }

    pub fn episodes(&self) -> Vec<Episode<'_>> {
        let inherited = self.inherited.0.values();
        let inherited = inherited.flat_map(|team| episodes_of(team.iter()));
        inherited.chain(self.own_episodes()).collect()
    }

    fn own_episodes(&self) -> Vec<Episode<'_>> {
        let teams = self.own.iter();
        Vec::from_iter(teams.flat_map(|team| episodes_of(team.iter().map(|it| &it.summary))))
    }

    /// Only what is learned from.
    pub fn into_evidence(self) -> Inherited {
        let evidence = |folded: Folded| {
            let mut summary = Summary::default();
            summary.stretches = folded.summary.stretches;
            summary
        };
        let mut all = self.inherited;
        for team in self.own {
            if let Some(session) = team.first().map(|top| top.header.id.clone()) {
                all.0
                    .insert(session, team.into_iter().map(evidence).collect());
            }
        }
        all
    }
}

/// `team` has the top-level session first.
fn episodes_of<'a>(mut team: impl Iterator<Item = &'a Summary>) -> Vec<Episode<'a>> {
    let top = team.next();
    top.map_or(Vec::new(), |top| {
        Episode::all_of(top, &Vec::from_iter(team))
    })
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
        let learned = relearn(env, repository, trees)?;
        let all_offers = || offers(&learned.knowledge.facts, &Choices::default());
        let offered = learned.own_offers.unwrap_or_else(all_offers);
        Ok((repository.key.clone(), offered))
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

fn relearn(env: &Environment, repository: &Repository, trees: &[&Tree]) -> Result<Learned> {
    let key = &repository.key;
    let settings = env.settings(Some(key)).settings;
    let distiller = env.store.distiller(key).load_or_default()?;
    let logs = trees.iter().flat_map(|tree| tree.logs());
    let mut stamps: Vec<_> = logs.map(|(_, entry)| entry.stamp).collect();
    let inherited = env.store.inherited(key).path.metadata();
    stamps.extend(inherited.iter().map(Stamp::of));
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
        return Ok(learned);
    }
    let history = History::load(env, key, trees)?;
    let episodes = Episode::recent(history.episodes());
    let sessions = Vec::from_iter(episodes.iter().map(Episode::for_facts));
    let knowledge = Knowledge {
        doubted: env.shared_facts(repository, &shared).doubted_by(&sessions),
        ..Knowledge::of(&episodes, &distiller.proposals)
    };
    let learned = Learned {
        basis,
        knowledge,
        own_offers: inherited.is_ok().then(|| own_offers(&history)),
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
    Ok(learned)
}

fn own_offers(history: &History) -> Vec<Fact> {
    let episodes = Episode::recent(history.own_episodes());
    let sessions = Vec::from_iter(episodes.iter().map(Episode::for_facts));
    offers(&facts::learn(&sessions), &Choices::default())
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
