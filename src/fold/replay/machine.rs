//! What the machine's repositories had seen of missing programs at each time in the past.

use crate::environment::Environment;
use crate::fold::History;
use crate::mechanisms::facts::{Fact, learn, pool};
use crate::session::Episode;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// What a repository offered once a session had ended.
struct Offer {
    since_ms: i64,
    facts: Vec<Fact>,
}

/// Each repository's offers, oldest first.
pub struct PastOffers(Vec<Vec<Offer>>);

impl PastOffers {
    pub fn of(env: &Environment, histories: &BTreeMap<&str, History>) -> Self {
        // A lone repository would only be offered what it knows.
        let repositories = histories.iter().filter(|_| histories.len() > 1);
        Self(
            repositories
                .map(|(key, history)| offers_of(env, key, history))
                .collect(),
        )
    }

    pub fn pooled_before(&self, time_ms: i64) -> Vec<Fact> {
        let latest = self
            .0
            .iter()
            .filter_map(|offers| offers.iter().rfind(|offer| offer.since_ms < time_ms));
        pool(latest.flat_map(|offer| offer.facts.clone()))
    }
}

fn offers_of(env: &Environment, key: &str, history: &History) -> Vec<Offer> {
    let episodes = history.episodes();
    let offer_after = |episode: &Episode| {
        let mut earlier = episodes.clone();
        earlier.retain(|other| other.last_ms <= episode.last_ms);
        let sessions = Vec::from_iter(Episode::recent(earlier).iter().map(Episode::for_facts));
        Offer {
            since_ms: episode.last_ms,
            facts: env.offers_of(key, &learn(&sessions)),
        }
    };
    let mut offers: Vec<Offer> = episodes.par_iter().map(offer_after).collect();
    offers.sort_by_key(|offer| offer.since_ms);
    offers
}
