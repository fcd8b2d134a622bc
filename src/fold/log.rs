//! Brings one log's summary and bill up to date.

use super::index::{Entry, READER_VERSION};
use crate::call::Digest;
use crate::dsh::log::{self, Bookmark};
use crate::dsh::{Gap, Stamp};
use crate::environment::Environment;
use crate::session::{Header, Mechanism, ReadOptions, Record, Summary};
use crate::store::{Bill, Repository, Stored, name_models};
use crate::usage::{Parts, Prices, Spending};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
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
    /// What an earlier reading billed, and the log no longer holds.
    #[serde(default)]
    unlogged: Spending,
    /// The prices of the figures in its summary, if it has any.
    #[serde(default)]
    priced_at: Option<Digest>,
    #[serde(default)]
    foreign_user: Option<String>,
}

impl Stored for Folded {
    const FORMAT: u64 = 2;

    fn upgrade(_format: u64, mut body: Value) -> serde_json::Result<Self> {
        name_models(&mut body);
        serde_json::from_value(body)
    }
}

impl Folded {
    /// Reads what `earlier` has not, and writes nothing. `None` for a log that has no header yet.
    pub fn read(
        env: &Environment,
        path: &Path,
        earlier: Option<Self>,
    ) -> Result<Option<Self>, Gap> {
        let file = &mut File::open(path).map_err(|_| Gap::Unopened)?;
        let Some(header) = log::header(file)? else {
            return Ok(None);
        };
        let bill = env.store.bill(&header.id).load().ok().flatten();
        let prices = &env.prices().0;
        let can_go_on = |earlier: &Self| {
            let billed_ms = bill.as_ref().map_or(0, |bill| bill.spending.through_ms);
            // A bill that is ahead was written from another copy of the log.
            let is_in_step = billed_ms <= earlier.billed_through_ms();
            let is_current = earlier.reader == READER_VERSION
                && earlier
                    .priced_at
                    .is_none_or(|basis| basis == prices.basis());
            is_current && is_in_step && earlier.bookmark.fits(file)
        };
        if let Some(mut folded) = earlier.filter(can_go_on) {
            folded.advance(env, file, prices, |_| ())?;
            return Ok(Some(folded));
        }
        let mut folded = Self::start(env, header, bill.as_ref());
        if !path.starts_with(env.dsh.sessions()) {
            folded.foreign_user = bill.as_ref().and_then(|bill| bill.foreign_user.clone());
        }
        let billed = bill.map(|bill| bill.spending).unwrap_or_default();
        let mut read_again = Spending::default();
        folded.advance(env, file, prices, |record| {
            if let Record::Request(request) = record
                && request.time_ms <= billed.through_ms
            {
                read_again.add(request, Parts::default());
            }
        })?;
        folded.unlogged = billed.missing_from(&read_again);
        Ok(Some(folded))
    }

    fn start(env: &Environment, header: Header, bill: Option<&Bill>) -> Self {
        // Where the session was first seen wins, since its checkout may have moved or gone.
        let record = env.store.session(&header.id).load().ok().flatten();
        let pinned = record.map(|record| record.billed_repository());
        let known = pinned.or(bill.map(|bill| bill.repository.clone()));
        Self {
            reader: READER_VERSION,
            last_ms: header.created_ms,
            repository: known.unwrap_or_else(|| env.repository_at(Path::new(&header.cwd))),
            header,
            unlearned_until_ms: bill.map_or(0, |bill| bill.unlearned_until_ms),
            ..Self::default()
        }
    }

    /// `also` sees each of the session's own records.
    fn advance(
        &mut self,
        env: &Environment,
        file: &mut File,
        prices: &Prices,
        mut also: impl FnMut(&Record),
    ) -> Result<(), Gap> {
        let is_enabled = env
            .stored_settings(Some(&self.repository.key))
            .settings
            .enabled;
        let may_learn = is_enabled && self.foreign_user.is_none();
        // If it cannot be read, nobody knows what the user allowed.
        let barred_ms = env
            .store
            .unlearned(&self.header.id)
            .load_or_default()
            .map_or(i64::MAX, |barred| barred.until_ms);
        let options = ReadOptions {
            place: &env.place(&self.repository),
            machine: &env.checkout(&self.repository),
            prices,
            unlearned_until_ms: if may_learn {
                self.unlearned_until_ms.max(barred_ms)
            } else {
                i64::MAX
            },
        };
        self.bookmark.advance(file, &self.header, |logged| {
            self.last_ms = self.last_ms.max(logged.time_ms);
            self.summary.observe(&logged, &options);
            if !logged.inherited {
                also(&logged.record);
            }
        })?;
        if !may_learn {
            self.unlearned_until_ms = self.last_ms;
        }
        self.priced_at = self.summary.compactions.is_priced().then(|| prices.basis());
        Ok(())
    }

    fn billed_through_ms(&self) -> i64 {
        let logged = &self.summary.meter.spending;
        logged.through_ms.max(self.unlogged.through_ms)
    }

    fn spending(&self) -> Spending {
        let mut spending = self.summary.meter.spending.clone();
        spending.add_all(&self.unlogged);
        spending
    }

    pub fn entry(&self, stamp: Stamp) -> Entry {
        let stretches = &self.summary.stretches;
        Entry {
            stamp,
            reader: self.reader,
            session: self.header.id.clone(),
            delegated_by: self.header.delegated_by.clone(),
            repository: self.repository.key.clone(),
            last_ms: self.last_ms,
            has_prompt: stretches
                .iter()
                .any(|stretch| stretch.prompts + stretch.rounds > 0),
            has_bill: !self.summary.meter.spending.slots.is_empty(),
            is_gone: false,
            gaps: self.bookmark.gaps(&self.header),
            seen: BTreeMap::new(),
            long: self.summary.compactions.long,
            priced_at: self.priced_at,
        }
    }

    /// Holds what the session was meant to get against what its log shows that it got.
    pub fn check_effects(&self, env: &Environment) -> BTreeMap<Mechanism, bool> {
        let mut verdicts = BTreeMap::new();
        let Ok(Some(record)) = env.store.session(&self.header.id).load() else {
            return verdicts;
        };
        let seen = &self.summary.seen;
        for done in record.changes.0.iter().filter(|done| !done.shadow) {
            let mechanism = done
                .change
                .checked_as()
                .filter(|mechanism| *mechanism != Mechanism::Tools);
            verdicts.extend(
                mechanism.and_then(|mechanism| {
                    Some((mechanism, seen.confirms(mechanism, done.time_ms)?))
                }),
            );
        }
        let plan = &record.session.tools;
        let meant_to_go: Vec<&String> = plan
            .hidden
            .iter()
            .map(|tool| &tool.name)
            .chain(&plan.left_shown)
            .collect();
        if seen.has_request() && !meant_to_go.is_empty() {
            let was_sent = |name: &&String| self.summary.offer.contains_key(*name);
            verdicts.insert(Mechanism::Tools, !meant_to_go.iter().any(was_sent));
        }
        verdicts
    }

    pub fn save_bill(&self, env: &Environment) -> Result<Option<Bill>> {
        let spending = self.spending();
        if spending.slots.is_empty() {
            return Ok(None);
        }
        let document = env.store.bill(&self.header.id);
        // One from a newer `te` must not be written over.
        let earlier = document.load_unless_damaged()?;
        let record = env.store.session(&self.header.id).load().ok().flatten();
        let arm = record.and_then(|record| record.arm);
        let arm = arm.or(earlier.and_then(|bill| bill.arm));
        let has_signs = arm.is_some() && self.header.delegated_by.is_none();
        let bill = Bill {
            arm,
            signs: has_signs.then(|| self.summary.quality.signs()),
            session: self.header.id.clone(),
            delegated_by: self.header.delegated_by.clone(),
            repository: self.repository.clone(),
            spending,
            unlearned_until_ms: self.unlearned_until_ms,
            foreign_user: self.foreign_user.clone(),
        };
        document.save(&bill)?;
        Ok(Some(bill))
    }
}

/// What became of a log. A failure to write is an `Err`, and one to read is the log's own gap.
pub enum Outcome {
    Folded(Box<Folded>, Option<Box<Bill>>),
    Empty,
    Unreadable(Gap),
}

pub fn fold(env: &Environment, path: &Path) -> Result<Outcome> {
    let document = env.store.summary::<Folded>(path);
    let folded = match Folded::read(env, path, document.load_unless_damaged()?) {
        Ok(Some(folded)) => folded,
        Ok(None) => return Ok(Outcome::Empty),
        Err(gap) => return Ok(Outcome::Unreadable(gap)),
    };
    let bill = folded.save_bill(env)?;
    document.save(&folded)?;
    Ok(Outcome::Folded(Box::new(folded), bill.map(Box::new)))
}

/// A log's summary as last folded. A damaged one is folded again.
pub fn load(env: &Environment, path: &Path) -> Result<Option<Folded>> {
    if let Some(folded) = env.store.summary(path).load_unless_damaged()? {
        return Ok(Some(folded));
    }
    Ok(match fold(env, path)? {
        Outcome::Folded(folded, _) => Some(*folded),
        Outcome::Empty | Outcome::Unreadable(_) => None,
    })
}
