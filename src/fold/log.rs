//! Brings one log's summary and bill up to date.

use super::bills::{self, Lines};
use super::index::{Entry, READER_VERSION};
use super::trial_point::PointFinder;
use crate::dsh::log::{self, Bookmark};
use crate::dsh::{Gap, Stamp};
use crate::environment::Environment;
use crate::money::usage::Mark;
use crate::session::{Header, Mechanism, ReadOptions, Record, Summary};
use crate::store::file::Lock;
use crate::store::{Bill, Repository, SessionRecord};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

/// A summary, with where it came from.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Folded {
    pub reader: u32,
    pub header: Header,
    pub repository: Repository,
    pub bookmark: Bookmark,
    pub summary: Summary,
    last_ms: i64,
    unlearned_until_ms: i64,
    /// How far the bill went when this was saved.
    #[serde(default)]
    billed: Mark,
    #[serde(default)]
    foreign_user: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trial_point: Option<PointFinder>,
}

impl Folded {
    /// Reads a whole log, and writes nothing. `None` for a log that has no header yet.
    pub fn of_log(env: &Environment, path: &Path) -> Result<Option<Self>, Gap> {
        let Some((mut file, header)) = open(path)? else {
            return Ok(None);
        };
        let bill = env.store.bill(&header.id).load().ok().flatten();
        let mut folded = Self::start(env, path, header, &bill.unwrap_or_default());
        folded.advance(env, &mut file, |_| ())?;
        Ok(Some(folded))
    }

    /// Reads what `earlier` has not into the bill.
    fn read(
        env: &Environment,
        path: &Path,
        (mut file, header): (File, Header),
        earlier: Option<Self>,
        bill: &mut Bill,
    ) -> Result<Self, Gap> {
        let file = &mut file;
        let billed = bill.spending.mark();
        // A bill that is out of step was written from another copy of the log, or by a fold that was killed.
        let can_go_on = |earlier: &Self| {
            earlier.reader == READER_VERSION
                && earlier.billed == billed
                && earlier.bookmark.fits(file)
        };
        let mut read = Vec::new();
        let mut folded = match earlier.filter(can_go_on) {
            Some(mut folded) => {
                folded.summary.meter.spending = std::mem::take(&mut bill.spending);
                folded.advance(env, file, |record| read.extend(record.place()))?;
                folded
            }
            None => Self::read_again(env, path, (file, header), bill, &mut read)?,
        };
        bill.spending = std::mem::take(&mut folded.summary.meter.spending);
        folded.billed = bill.spending.mark();
        bill.reported.settle(folded.billed, &read);
        Ok(folded)
    }

    /// A new reading takes the place of the bill, unless the log was cut or put back from a backup.
    fn read_again(
        env: &Environment,
        path: &Path,
        (file, header): (&mut File, Header),
        bill: &mut Bill,
        read: &mut Vec<Mark>,
    ) -> Result<Self, Gap> {
        let billed_ms = bill.spending.through_ms;
        let mut found_again = 0;
        let mut folded = Self::start(env, path, header.clone(), bill);
        folded.advance(env, file, |record| {
            read.extend(record.place());
            found_again +=
                u64::from(matches!(record, Record::Request(it) if it.time_ms <= billed_ms));
        })?;
        let requests: u64 = bill.spending.slots.iter().map(|slot| slot.requests).sum();
        if found_again < requests {
            folded = Self::start(env, path, header, bill);
            folded.summary.meter.spending = std::mem::take(&mut bill.spending);
            folded.summary.meter.billed_until_ms = billed_ms;
            folded.advance(env, file, |record| read.extend(record.place()))?;
        }
        Ok(folded)
    }

    fn start(env: &Environment, path: &Path, header: Header, bill: &Bill) -> Self {
        // Where the session was first seen wins, since its checkout may have moved or gone.
        let record = env.store.session(&header.id).load().ok().flatten();
        let arm = record.as_ref().and_then(|record| record.arm.as_ref());
        let trial_point = arm.or(bill.arm.as_ref()).and_then(PointFinder::of);
        let pinned = record.map(|record| record.billed_repository());
        let billed = Some(bill.repository.clone()).filter(|it| !it.key.is_empty());
        let known = pinned.or(billed);
        let is_elsewhere = !path.starts_with(env.dsh.sessions());
        Self {
            reader: READER_VERSION,
            last_ms: header.created_ms,
            repository: known.unwrap_or_else(|| env.repository_at(Path::new(&header.cwd))),
            header,
            trial_point,
            unlearned_until_ms: bill.unlearned_until_ms,
            foreign_user: bill.foreign_user.clone().filter(|_| is_elsewhere),
            ..Self::default()
        }
    }

    /// `also` sees each of the session's own records.
    fn advance(
        &mut self,
        env: &Environment,
        file: &mut File,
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
            unlearned_until_ms: if may_learn {
                self.unlearned_until_ms.max(barred_ms)
            } else {
                i64::MAX
            },
        };
        let mut reread = Summary::default();
        let observe = |logged| reread.observe(&logged, &options);
        self.bookmark.reread(file, &self.header, observe)?;
        self.summary.take_up(reread);
        let mut trial_point = self.trial_point.as_mut().map(|it| (it, env.prices().0));
        self.bookmark.advance(file, &self.header, |logged| {
            self.last_ms = self.last_ms.max(logged.time_ms);
            self.summary.observe(&logged, &options);
            if let Some((finder, prices)) = &mut trial_point {
                finder.observe(&logged, &mut self.summary, prices);
            }
            if !logged.inherited {
                also(&logged.record);
            }
        })?;
        if !may_learn {
            self.unlearned_until_ms = self.last_ms;
        }
        Ok(())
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
            has_bill: self.billed != Mark::default(),
            is_gone: false,
            gaps: self.bookmark.gaps(&self.header),
            seen: BTreeMap::new(),
            long_requests: self.summary.trace.long_requests,
            is_compacted: self.summary.trace.is_compacted(),
        }
    }

    /// Holds what the session was meant to get against what its log shows that it got.
    fn check_effects(&self, record: &SessionRecord) -> BTreeMap<Mechanism, bool> {
        let mut verdicts = BTreeMap::new();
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

    fn describe_in(&self, bill: &mut Bill, record: Option<&SessionRecord>) {
        bill.arm = record.and_then(|it| it.arm.clone()).or(bill.arm.take());
        if let Some(arm) = &mut bill.arm {
            arm.point_ms = bill.spending.split_ms;
        }
        let has_signs = bill.arm.is_some() && self.header.delegated_by.is_none();
        bill.signs = has_signs.then(|| self.summary.quality.signs());
        bill.session.clone_from(&self.header.id);
        bill.delegated_by.clone_from(&self.header.delegated_by);
        bill.repository.clone_from(&self.repository);
        bill.unlearned_until_ms = self.unlearned_until_ms;
        bill.foreign_user.clone_from(&self.foreign_user);
    }
}

fn open(path: &Path) -> Result<Option<(File, Header)>, Gap> {
    let mut file = File::open(path).map_err(|_| Gap::Unopened)?;
    Ok(log::header(&mut file)?.map(|header| (file, header)))
}

/// What became of a log. A failure to write is an `Err`, and one to read is the log's own gap.
pub enum Outcome {
    Folded(Box<(Folded, Bill)>, BTreeMap<Mechanism, bool>),
    Empty,
    Unreadable(Gap),
}

/// The session's `lines` go into its bill first, so that the log can take the place of those that it has.
fn read(env: &Environment, path: &Path, lines: &Lines) -> Result<Outcome> {
    let opened = match open(path) {
        Ok(Some(opened)) => opened,
        Ok(None) => return Ok(Outcome::Empty),
        Err(gap) => return Ok(Outcome::Unreadable(gap)),
    };
    let session = opened.1.id.as_str();
    // Neither may be written over if it is from a newer `te`.
    let mut earlier: Option<Folded> = env.store.summary(path).load_unless_damaged()?;
    let mut bill = env
        .store
        .bill(session)
        .load_unless_damaged()?
        .unwrap_or_default();
    let record = env.store.session(session).load().ok().flatten();
    if let (Some(earlier), Some(record)) = (&mut earlier, &record) {
        // A session that goes on follows its checkout to another repository.
        earlier.repository = record.billed_repository();
    }
    lines
        .get(session)
        .into_iter()
        .flatten()
        .for_each(|line| bill.take(line));
    Ok(match Folded::read(env, path, opened, earlier, &mut bill) {
        Ok(folded) => {
            folded.describe_in(&mut bill, record.as_ref());
            let seen = record.map(|record| folded.check_effects(&record));
            Outcome::Folded(Box::new((folded, bill)), seen.unwrap_or_default())
        }
        Err(gap) => Outcome::Unreadable(gap),
    })
}

/// The caller holds the fold's lock.
pub fn fold(env: &Environment, path: &Path, lines: &Lines) -> Result<Outcome> {
    let outcome = read(env, path, lines)?;
    if let Outcome::Folded(read, _) = &outcome {
        let (folded, bill) = &**read;
        if !bill.is_empty() {
            bills::save(env, bill)?;
        }
        env.store.summary(path).save(folded)?;
    }
    Ok(outcome)
}

/// For a document that is damaged or lost. It is saved too, unless a fold is at work.
fn read_anew(env: &Environment, path: &Path) -> Result<Option<(Folded, Bill)>> {
    let outcome = match Lock::try_take(&env.store.fold_lock(), Duration::ZERO) {
        Ok(Some(_held)) => fold(env, path, &Lines::new())?,
        _ => read(env, path, &Lines::new())?,
    };
    Ok(match outcome {
        Outcome::Folded(read, _) => Some(*read),
        Outcome::Empty | Outcome::Unreadable(_) => None,
    })
}

pub fn rebuild_bill(env: &Environment, path: &Path) -> Result<Option<Bill>> {
    Ok(read_anew(env, path)?.map(|(_, bill)| bill))
}

/// A log's summary as last folded.
pub fn load(env: &Environment, path: &Path) -> Result<Option<Folded>> {
    match env.store.summary(path).load_unless_damaged()? {
        Some(folded) => Ok(Some(folded)),
        None => Ok(read_anew(env, path)?.map(|(folded, _)| folded)),
    }
}
