//! Gives a checkout whose repository changed a copy of the sessions that its facts were learned from.

use super::index::{Index, Tree};
use super::learn::{History, recent};
use super::log::Folded;
use crate::environment::Environment;
use crate::session::{RECENT_SESSIONS, Summary};
use crate::store::file;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

/// Where another checkout has taken a vacated path, the earlier sessions go to the checkout that ran them.
pub fn hand_over(env: &Environment, before: &Index, index: &mut Index, key: &str) -> Result<()> {
    let store = &env.store;
    let marker = store.vacated(key);
    let Some(vacated) = marker.load_unless_damaged()?.filter(|it| it.is_taken) else {
        return Ok(());
    };
    let heir = vacated.left_for;
    let mut sessions = HashSet::new();
    for (path, entry) in before.logs.iter().filter(|it| it.1.repository == key) {
        sessions.insert(&entry.session);
        let live = store.session(&entry.session);
        if live.path.exists() {
            live.update(|record| record.repository = heir.clone())?;
        }
        let summary = store.summary::<Folded>(Path::new(path));
        if let Some(mut folded) = summary.load_unless_damaged()? {
            folded.repository = heir.clone();
            summary.save(&folded)?;
        }
        if let Some(entry) = index.logs.get_mut(path) {
            entry.repository.clone_from(&heir.key);
        }
    }
    let logged = HashSet::<_>::from_iter(index.logs.values().map(|entry| &entry.session));
    let is_new = |id: &String| logged.contains(id) || store.session(id).path.exists();
    for document in store.bills() {
        if let Some(mut bill) = document.load_unless_damaged()?
            && bill.repository.key == key
            && (sessions.contains(&bill.session) || !is_new(&bill.session))
        {
            bill.repository = heir.clone();
            document.with_copy().save(&bill)?;
        }
    }
    if store.origins(key).load_or_default()?.keys.is_empty() {
        file::delete_if_there(&store.inherited(key).path)?;
    }
    file::delete(&marker.path)
}

/// `before` is the index as the checkout left it, without what other checkouts have done since.
pub fn copy_sessions(
    env: &Environment,
    before: &Index,
    index: &mut Index,
    key: &str,
) -> Result<()> {
    let store = &env.store;
    let origins = store.origins(key).load_or_default()?;
    let heir = origins.heir;
    if !heir.label.is_empty() && !index.repositories.contains_key(key) {
        index.repositories.insert(key.to_owned(), heir);
    }
    if origins.uncopied.is_empty() {
        return Ok(());
    }
    let trees: Vec<Tree> = before.trees();
    let mut sessions = store.inherited(key).load_or_default()?;
    for from in &origins.uncopied {
        env.move_sessions(from, key)?;
        let history = History::load(env, from, &recent(&trees, from))?;
        sessions.0.extend(history.into_evidence().0);
    }
    let last_ms = |team: &[Summary]| Some(team.first()?.stretches.last()?.last_ms);
    let mut latest = Vec::from_iter(sessions.0);
    latest.sort_by_key(|(_, team)| Reverse(last_ms(team)));
    sessions.0 = latest.into_iter().take(RECENT_SESSIONS).collect();
    store.inherited(key).save(&sessions)?;
    // Nothing would bring its copy of the facts up to date.
    let learned = store.learned(key).path;
    if !index.repositories.contains_key(key) && learned.exists() {
        file::delete(&learned)?;
    }
    let is_left = |from: &String| !origins.uncopied.contains(from);
    store.origins(key).update(|it| it.uncopied.retain(is_left))
}
