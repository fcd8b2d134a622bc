//! Carries out `te reset`: it erases what was learned, and marks each session so that its log cannot teach it again.
//!
//! The marks are times in the sessions' own logs, so the clock plays no part.

use super::index::Index;
use super::log::Folded;
use crate::environment::Environment;
use crate::session::DistillerState;
use crate::store::{Activity, SET_ASIDE, SessionRecord, Unlearned};
use anyhow::Result;
use std::fs;

pub fn carry_out(env: &Environment, index: &mut Index, key: &str) -> Result<()> {
    let store = &env.store;
    let Some(until_ms) = store.decisions(key).load_or_default()?.reset_ms else {
        return Ok(());
    };
    for document in store.documents_in::<Folded>("summaries") {
        let stored = document.load_unless_damaged()?;
        let Some(mut folded) = stored.filter(|folded| folded.repository.key == key) else {
            continue;
        };
        if let Some(ended_ms) = folded.summary.erase(until_ms) {
            let bar = |barred: &mut Unlearned| barred.until_ms = barred.until_ms.max(ended_ms);
            store.unlearned(&folded.header.id).update(bar)?;
            document.save(&folded)?;
            let has_prompt = folded.entry(Default::default()).has_prompt;
            let entries = index
                .logs
                .values_mut()
                .filter(|entry| entry.session == folded.header.id);
            entries.for_each(|entry| entry.has_prompt = has_prompt);
        }
    }
    for document in store.documents_in::<SessionRecord>("live") {
        let _lock = document.lock()?;
        let stored = document.load_unless_damaged()?;
        if let Some(mut record) = stored.filter(|record| record.repository.key == key) {
            record.changes.0.retain(|done| done.time_ms > until_ms);
            record.session.guard.forget_results();
            document.save(&record)?;
        }
    }
    // An earlier `te` emptied these itself, and they hold what came after its reset.
    if until_ms > env.now_ms {
        store
            .distiller(key)
            .update(|distiller| *distiller = DistillerState::default())?;
        store
            .activity(key)
            .update(|activity| *activity = Activity::default())?;
    }
    let is_set_aside = |path: &std::path::PathBuf| {
        let is_ours = path.starts_with(store.folder_of(key))
            || path.starts_with(store.root.join("summaries"));
        is_ours && path.to_string_lossy().ends_with(SET_ASIDE)
    };
    store
        .files()
        .into_iter()
        .filter(is_set_aside)
        .try_for_each(fs::remove_file)?;
    let learned = store.learned(key);
    learned.load_unless_damaged()?;
    learned.save(&Default::default())?;
    store
        .decisions(key)
        .update(|decisions| decisions.reset_ms = None)
}
