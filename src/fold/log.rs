//! Brings one log's summary and bill up to date.

use super::index::{Entry, READER_VERSION};
use crate::config::Settings;
use crate::dsh::Stamp;
use crate::dsh::log::{self, Bookmark};
use crate::environment::Environment;
use crate::session::{Header, Lens, Summary};
use crate::store::{Bill, Repository};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::Path;

/// A summary, with where it came from.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Folded {
    pub reader: u32,
    pub header: Header,
    pub repository: Repository,
    bookmark: Bookmark,
    pub summary: Summary,
    last_ms: i64,
    unlearned_until_ms: i64,
}

impl Folded {
    /// Reads what `earlier` has not, and writes nothing. `None` for a log that has no header yet.
    pub fn read(env: &Environment, file: &mut File, earlier: Option<Self>) -> Result<Option<Self>> {
        let earlier = earlier
            .filter(|earlier| earlier.reader == READER_VERSION && earlier.bookmark.fits(file));
        let mut folded = match earlier {
            Some(earlier) => earlier,
            None => {
                let Some(header) = log::header(file)? else {
                    return Ok(None);
                };
                // Where the session was first seen wins, since its checkout may have moved or gone.
                let bill = env.store.bill(&header.id).load().ok().flatten();
                let pinned = env
                    .store
                    .session(&header.id)
                    .load()
                    .ok()
                    .flatten()
                    .map(|record| record.repository);
                let unlearned_until_ms = bill.as_ref().map_or(0, |bill| bill.unlearned_until_ms);
                let known = pinned.or(bill.map(|bill| bill.repository));
                let repository = known.unwrap_or_else(|| env.repository_at(Path::new(&header.cwd)));
                Self {
                    reader: READER_VERSION,
                    last_ms: header.created_ms,
                    header,
                    repository,
                    unlearned_until_ms,
                    ..Self::default()
                }
            }
        };
        let is_enabled = env
            .stored_settings(Some(&folded.repository.key))
            .settings
            .enabled;
        let unlearned_until_ms = if is_enabled {
            folded.unlearned_until_ms
        } else {
            i64::MAX
        };
        let lens = Lens {
            place: &env.place(&folded.repository),
            defaults: &Settings::default(),
            unlearned_until_ms,
        };
        folded.bookmark.advance(file, &folded.header, |event| {
            folded.last_ms = folded.last_ms.max(event.time_ms);
            folded.summary.observe(event, &lens);
        })?;
        if !is_enabled {
            folded.unlearned_until_ms = folded.last_ms;
        }
        Ok(Some(folded))
    }

    pub fn entry(&self, stamp: Stamp) -> Entry {
        Entry {
            stamp,
            reader: self.reader,
            session: self.header.id.clone(),
            delegated_by: self.header.delegated_by.clone(),
            repository: self.repository.key.clone(),
            last_ms: self.last_ms,
            has_prompt: self
                .summary
                .stretches
                .iter()
                .any(|stretch| stretch.prompts > 0),
            has_bill: !self.summary.meter.spending.slots.is_empty(),
            is_gone: false,
            problem: self.bookmark.damage.clone(),
        }
    }

    /// The tools that the session was meant to go without and was sent all the same.
    pub fn broken_plan(&self, env: &Environment) -> Option<String> {
        let plan = env.store.session(&self.header.id).load().ok()??.plan;
        let sent: Vec<&str> = plan
            .hidden
            .iter()
            .map(|tool| tool.name.as_str())
            .filter(|name| self.summary.offer.contains_key(*name))
            .collect();
        let has_own_request = self.summary.meter.requests > 0;
        (has_own_request && !sent.is_empty()).then(|| {
            format!(
                "tools that were to be hidden were sent: {}",
                sent[..sent.len().min(5)].join(", ")
            )
        })
    }

    pub fn save_bill(&self, env: &Environment) -> Result<Option<Bill>> {
        if self.summary.meter.spending.slots.is_empty() {
            return Ok(None);
        }
        let document = env.store.bill(&self.header.id);
        let mut spending = document.load_or_default()?.spending;
        spending.update(&self.summary.meter.spending);
        let (session, delegated_by) = (self.header.id.clone(), self.header.delegated_by.clone());
        let bill = Bill {
            session,
            delegated_by,
            repository: self.repository.clone(),
            spending,
            unlearned_until_ms: self.unlearned_until_ms,
        };
        document.save(&bill)?;
        Ok(Some(bill))
    }
}

/// What became of a log. A failure to write is an `Err`, and one to read is the log's own problem.
pub enum Outcome {
    Folded(Box<Folded>, Option<Bill>),
    Empty,
    Unreadable(String),
}

pub fn fold(env: &Environment, path: &Path) -> Result<Outcome> {
    let document = env.store.summary::<Folded>(path);
    let earlier = document.load()?;
    let read = File::open(path)
        .context("it cannot be opened")
        .and_then(|mut file| Folded::read(env, &mut file, earlier));
    let folded = match read {
        Ok(Some(folded)) => folded,
        Ok(None) => return Ok(Outcome::Empty),
        Err(problem) => return Ok(Outcome::Unreadable(format!("{problem:#}"))),
    };
    let bill = folded.save_bill(env)?;
    document.save(&folded)?;
    Ok(Outcome::Folded(Box::new(folded), bill))
}

/// A log's summary as last folded. A damaged one is folded again.
pub fn load(env: &Environment, path: &Path) -> Result<Option<Folded>> {
    if let Some(folded) = env.store.summary(path).load()? {
        return Ok(Some(folded));
    }
    Ok(if let Outcome::Folded(folded, _) = fold(env, path)? {
        Some(*folded)
    } else {
        None
    })
}
