//! Rewrites all that an earlier `te` stored, which may hold words that are no longer kept.
//!
//! Each file is replaced whole and any reader takes either format, so this can be cut off and run again.

use super::index::{Index, READER_VERSION};
use super::log::Folded;
use crate::environment::Environment;
use crate::microskills::{Machine, NoMachine, clean_facts};
use crate::store::{Document, SET_ASIDE, SessionRecord, Stored};
use anyhow::Result;
use rayon::prelude::*;
use std::fs;

/// Gives what could not be rewritten.
pub fn run(env: &Environment, index: &Index) -> Vec<anyhow::Error> {
    let store = &env.store;
    let mut results: Vec<Result<()>> = Vec::new();
    results.par_extend(
        store
            .documents_in("summaries")
            .par_iter()
            .map(|summary| clean_summary(env, summary)),
    );
    let bills = store.bills();
    let from_logs = bills.par_iter().filter(|(_, is_overhead)| !is_overhead);
    results.par_extend(from_logs.map(|(bill, _)| bill.rewrite_if_older()));
    results.extend(
        store
            .documents_in::<SessionRecord>("live")
            .iter()
            .map(rewrite_under_lock),
    );
    for key in store.repository_keys() {
        results.push(match index.repositories.get(&key) {
            Some(repository) => clean_repository(env, &key, &env.checkout(repository)),
            None => clean_repository(env, &key, &NoMachine),
        });
    }
    for path in store.files() {
        let is_learning = !path
            .parent()
            .is_some_and(|folder| folder.ends_with("spending"));
        let name = path.to_string_lossy();
        let is_set_aside = name.ends_with(SET_ASIDE) && !name.contains("decisions.json");
        if is_learning
            && is_set_aside
            && fs::read(&path).is_ok_and(|bytes| bytes.starts_with(br#"{"format":1,"body""#))
        {
            results.push(fs::remove_file(&path).map_err(Into::into));
        }
    }
    results.into_iter().filter_map(Result::err).collect()
}

fn clean_summary(env: &Environment, document: &Document<Folded>) -> Result<()> {
    let Some(mut folded) = document.load_unless_damaged()? else {
        return Ok(());
    };
    if folded.reader == READER_VERSION {
        return Ok(());
    }
    folded.summary.clean(&env.checkout(&folded.repository));
    document.save(&folded)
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
