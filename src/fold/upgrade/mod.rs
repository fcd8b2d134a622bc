//! Rewrites all that an earlier `te` stored: it may hold words that are no longer kept, and join projects.
//!
//! Each file is replaced whole and any reader takes either format, so this can be cut off and run again.

pub mod carried;
mod formats;
mod parting;

use super::index::{Index, READER_VERSION};
use super::log::Folded;
use crate::environment::Environment;
use crate::mechanisms::facts::{Machine, NoMachine, OldKeys, clean_facts};
use crate::store::{Bill, Document, Repository, SET_ASIDE, SessionRecord, Stored};
use anyhow::Result;
use parting::Parting;
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs;
use std::path::Path;

/// Gives what could not be rewritten.
pub fn run(env: &Environment, index: &mut Index) -> Vec<anyhow::Error> {
    let store = &env.store;
    let mut results = Vec::new();
    let parting = Parting::start(env, index, &mut results);
    let live = store.documents_in("live");
    results.extend(live.iter().map(|it| upgrade_session(it, &parting)));

    let (bills, summaries) = (store.bills(), store.documents_in("summaries"));
    let bills = bills.into_par_iter().map(|it| upgrade_bill(it, &parting));
    let keys = old_keys(env, &summaries);
    let summaries = summaries.par_iter();
    let summaries = summaries.map(|it| upgrade_summary(env, it, &keys, &parting));
    let mut sessions = HashMap::new();
    for upgraded in bills.chain(summaries).collect::<Vec<_>>() {
        results.push(upgraded.map(|session| sessions.extend(session)));
    }
    reindex(index, &sessions, &parting);

    for key in store.repository_keys() {
        results.push(match index.repositories.get(&key) {
            Some(repository) => clean_repository(env, &key, &env.checkout(repository)),
            None => clean_repository(env, &key, &NoMachine),
        });
    }
    results.push(rewrite_under_lock(&store.missing_programs()));
    for path in store.files().iter().filter(|it| is_unclean_leftover(it)) {
        results.push(fs::remove_file(path).map_err(Into::into));
    }
    results.into_iter().filter_map(Result::err).collect()
}

/// A session's id, and its repository.
type Placed = Option<(String, Repository)>;

fn upgrade_session(document: &Document<SessionRecord>, parting: &Parting) -> Result<()> {
    let _lock = document.lock()?;
    document.rewrite_if_older()?;
    if let Some(mut record) = document.load_unless_damaged()?
        && parting.rekey(&mut record.repository)
    {
        document.save(&record)?;
    }
    Ok(())
}

fn upgrade_bill(document: Document<Bill>, parting: &Parting) -> Result<Placed> {
    document.rewrite_if_older()?;
    let Some(mut bill) = document.load_unless_damaged()? else {
        return Ok(None);
    };
    if parting.rekey(&mut bill.repository) {
        document.with_copy().save(&bill)?;
    }
    Ok(Some((bill.session, bill.repository)))
}

/// One session's evidence may be about another's finding.
fn old_keys(env: &Environment, summaries: &[Document<Folded>]) -> OldKeys {
    let mut keys = OldKeys::default();
    let stored = summaries.iter().filter_map(|it| it.load().ok()?);
    for mut folded in stored.filter(|folded| folded.reader != READER_VERSION) {
        folded.summary.clean(&env.checkout(&folded.repository));
        for stretch in &folded.summary.stretches {
            keys.gather(&stretch.notes);
        }
    }
    keys
}

fn upgrade_summary(
    env: &Environment,
    document: &Document<Folded>,
    keys: &OldKeys,
    parting: &Parting,
) -> Result<Placed> {
    let Some(mut folded) = document.load_unless_damaged()? else {
        return Ok(None);
    };
    let is_older = folded.reader != READER_VERSION;
    if is_older {
        folded.summary.clean(&env.checkout(&folded.repository));
        for stretch in &mut folded.summary.stretches {
            stretch.notes.rekey(keys);
        }
    }
    if parting.rekey(&mut folded.repository) || is_older {
        document.save(&folded)?;
    }
    Ok(Some((folded.header.id, folded.repository)))
}

/// A repository that was shared bore the name of whichever checkout ran last.
fn reindex(index: &mut Index, sessions: &HashMap<String, Repository>, parting: &Parting) {
    index
        .repositories
        .retain(|key, _| !parting.is_involved(key));
    for entry in index.logs.values_mut() {
        if let Some(repository) = sessions.get(&entry.session) {
            entry.repository.clone_from(&repository.key);
        }
    }
    for repository in sessions.values() {
        if parting.is_involved(&repository.key) {
            let known = index.repositories.entry(repository.key.clone());
            known.or_insert_with(|| repository.clone());
        }
    }
}

fn rewrite_under_lock<T: Stored>(document: &Document<T>) -> Result<()> {
    if !document.path.exists() {
        return Ok(());
    }
    let _lock = document.lock()?;
    document.rewrite_if_older()
}

fn clean_repository(env: &Environment, key: &str, machine: &dyn Machine) -> Result<()> {
    rewrite_under_lock(&env.store.activity(key))?;
    let document = env.store.learned(key);
    if let Some(mut learned) = document
        .load_unless_damaged()?
        .filter(|learned| learned.needs_cleaning)
    {
        clean_facts(&mut learned.knowledge.facts, machine);
        learned.needs_cleaning = false;
        document.save(&learned)?;
    }
    let document = env.store.distiller(key);
    if document.path.exists() {
        document.update(|distiller| {
            distiller
                .proposals
                .retain(|proposal| proposal.is_harmless(machine))
        })?;
    }
    Ok(())
}

/// A damaged document of an earlier format cannot be cleaned. Spending and what the user wrote need no cleaning.
fn is_unclean_leftover(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let is_precious =
        name.contains("decisions.json") || path.parent().is_some_and(|it| it.ends_with("spending"));
    let is_older = |bytes: Vec<u8>| {
        bytes.starts_with(br#"{"format":1,"body""#) || bytes.starts_with(br#"{"format":2,"body""#)
    };
    name.ends_with(SET_ASIDE) && !is_precious && fs::read(path).is_ok_and(is_older)
}
