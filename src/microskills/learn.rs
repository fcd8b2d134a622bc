//! Follows TokenEconomizer's per-session verdicts, but as a pure function of the sessions, oldest first.

use super::fact::{Remedy, Subject};
use super::lifecycle::{Evidence, Life};
use super::notes::{Finding, Notes};
use crate::call::Digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_FACTS: usize = 120;
const MAX_REPAIRS: usize = 6;

/// A session as evidence: its own notes and its subagents'.
pub struct Session<'a> {
    pub ended_ms: i64,
    pub notes: Vec<&'a Notes>,
}

impl Session<'_> {
    fn any(&self, holds: impl Fn(&Notes) -> bool) -> bool {
        self.notes.iter().any(|notes| holds(notes))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub remedy: Remedy,
    /// Sessions in which it followed the failure.
    pub repaired: u32,
    /// Sessions in which it worked, since it first repaired anything.
    pub worked: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub subject: Subject,
    pub life: Life,
    /// Best first.
    pub repairs: Vec<Repair>,
    /// The calls that failed on it.
    pub calls: u32,
}

impl Fact {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            life: Life::default(),
            repairs: Vec::new(),
            calls: 0,
        }
    }
}

pub fn learn(sessions: &[Session]) -> Vec<Fact> {
    let findings = sessions
        .iter()
        .flat_map(|session| &session.notes)
        .flat_map(|notes| &notes.findings);
    let subjects: BTreeMap<Digest, _> =
        findings.map(|found| (found.subject.key(), found)).collect();
    let mut facts: Vec<Fact> = subjects
        .values()
        .map(|found| follow(found, sessions))
        .collect();
    facts.retain(|fact| fact.life.confirmations > 0 || fact.life.was_retired);
    facts.sort_by(|a, b| {
        let rank = |fact: &Fact| {
            (
                fact.life.passes_gate(),
                fact.repairs.iter().any(|repair| repair.repaired > 1),
            )
        };
        rank(b)
            .cmp(&rank(a))
            .then(b.life.last_seen_ms.cmp(&a.life.last_seen_ms))
    });
    facts.truncate(MAX_FACTS);
    facts
}

fn follow(latest: &Finding, sessions: &[Session]) -> Fact {
    let Finding {
        ref subject,
        scope,
        disproof,
        ..
    } = *latest;
    let mut fact = Fact::new(subject.clone());
    let key = subject.key();
    let is_absence = matches!(subject, Subject::Program(_) | Subject::Module { .. });
    // One success can be luck, such as a shell that happened to have a venv active.
    let lives = if is_absence || matches!(subject, Subject::Form { .. }) {
        2
    } else {
        1
    };
    let mut keyed: Vec<(Digest, Repair)> = Vec::new();
    for session in sessions {
        let calls: u32 = session
            .notes
            .iter()
            .filter_map(|notes| notes.met.get(&key))
            .map(|met| met.calls)
            .sum();
        let worked = |key: Digest| session.any(|notes| notes.worked.has(key));
        let has_remedy = keyed.iter().any(|(_, repair)| repair.repaired > 1);
        let evidence = if calls > 0 {
            Evidence::Confirmed
        } else if session.any(|notes| notes.disproved.has(disproof)) {
            Evidence::Contradicted
        } else if keyed.iter().any(|(key, _)| worked(*key))
            || is_absence && !has_remedy && session.any(|notes| !notes.used.is_empty())
        {
            Evidence::Obeyed
        } else if session.any(|notes| notes.used.has(scope)) {
            Evidence::Quiet
        } else {
            Evidence::Untested
        };
        fact.calls += calls;
        if fact.life.update(evidence, session.ended_ms, lives) {
            keyed.clear();
        }
        keyed.retain(|(key, _)| worked(*key) || !session.any(|notes| notes.failed.has(*key)));
        keyed
            .iter_mut()
            .for_each(|(key, repair)| repair.worked += u32::from(worked(*key)));
        if calls > 0 {
            count_repairs(&mut keyed, subject, session);
        }
    }
    keyed.sort_by_key(|(_, repair)| std::cmp::Reverse((repair.repaired, repair.worked)));
    fact.repairs = keyed
        .into_iter()
        .map(|(_, repair)| repair)
        .take(MAX_REPAIRS)
        .collect();
    fact
}

/// A session is one vote for a remedy, however often it used it.
fn count_repairs(keyed: &mut Vec<(Digest, Repair)>, subject: &Subject, session: &Session) {
    let findings = session
        .notes
        .iter()
        .flat_map(|notes| &notes.findings)
        .filter(|found| found.subject == *subject);
    let remedies: BTreeMap<Digest, &Remedy> = findings
        .filter_map(|found| found.remedy.as_ref())
        .map(|remedy| (remedy.key(), remedy))
        .collect();
    for (key, remedy) in remedies {
        match keyed.iter_mut().find(|(known, _)| *known == key) {
            Some((_, repair)) => repair.repaired += 1,
            None => keyed.push((
                key,
                Repair {
                    remedy: remedy.clone(),
                    repaired: 1,
                    worked: 1,
                },
            )),
        }
    }
}
