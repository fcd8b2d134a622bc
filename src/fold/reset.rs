//! Carries out `te reset`: it erases what was learned, and marks each session so that its log cannot teach it again.
//!
//! The marks are times in the sessions' own logs, so the clock plays no part.

use super::index::Index;
use super::log::Folded;
use crate::environment::Environment;
use crate::session::{Change, DistillerState, Reset};
use crate::store::{Activity, SET_ASIDE, SessionRecord, Unlearned};
use anyhow::Result;
use std::fs;

pub fn carry_out(env: &Environment, index: &mut Index, key: &str) -> Result<()> {
    let store = &env.store;
    let Some(reset) = store.decisions(key).load_or_default()?.reset else {
        return Ok(());
    };
    // What a checkout learned under an earlier name is its own too, unless another still goes by that name.
    let mut earlier = store.origins(key).load_or_default()?.keys;
    earlier.retain(|key| !env.has_checkout(key));
    for key in earlier.iter().map(String::as_str).chain([key]) {
        erase(env, index, key, reset)?;
    }
    store
        .decisions(key)
        .update(|decisions| decisions.reset = None)
}

fn erase(env: &Environment, index: &mut Index, key: &str, reset: Reset) -> Result<()> {
    let store = &env.store;
    let until_ms = match reset {
        Reset::Everything => i64::MAX,
        Reset::WorkBegunBy(time_ms) => time_ms,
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
    let facts = store.learned(key).load_or_default()?.knowledge.facts;
    let names = facts.iter().filter_map(|fact| fact.subject.missing_name());
    let quoted: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    for document in store.documents_in::<SessionRecord>("live") {
        let _lock = document.lock()?;
        let Some(stored) = document.load_unless_damaged()? else {
            continue;
        };
        let mut record = stored.clone();
        if record.repository.key == key {
            record.changes.0.retain(|done| done.time_ms > until_ms);
            record.session.guard.forget_results();
        } else {
            forget_lines_with(&quoted, &mut record);
        }
        if record != stored {
            document.save(&record)?;
        }
    }
    if reset == Reset::Everything {
        store
            .distiller(key)
            .update(|distiller| *distiller = DistillerState::default())?;
        store
            .activity(key)
            .update(|activity| *activity = Activity::default())?;
        let inherited = store.inherited(key);
        if inherited.load_unless_damaged()?.is_some() {
            inherited.save(&Default::default())?;
        }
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
    learned.save(&Default::default())
}

/// Other repositories' sessions were taught this one's missing programs too.
fn forget_lines_with(quoted: &[String], record: &mut SessionRecord) {
    for done in &mut record.changes.0 {
        if let Change::Facts(lines) = &mut done.change {
            lines.retain(|line| !quoted.iter().any(|name| line.contains(name)));
        }
    }
}
