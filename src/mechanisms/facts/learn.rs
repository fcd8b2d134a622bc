//! Follows TokenEconomizer's per-session verdicts, but as a pure function of the sessions, oldest first.

use super::fact::{Remedy, Subject};
use super::lifecycle::{Evidence, Life};
use super::notes::{Finding, Notes};
use crate::call::Digest;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const MAX_FACTS: usize = 120;
const MAX_REPAIRS: usize = 6;

/// A session as evidence: its own notes and its subagents'.
pub struct Session<'a> {
    pub ended_ms: i64,
    pub notes: Vec<&'a Notes>,
}

impl<'a> Session<'a> {
    fn any(&self, holds: impl Fn(&Notes) -> bool) -> bool {
        self.notes.iter().any(|notes| holds(notes))
    }

    /// Its forms and how each ended, in order and once each.
    pub(super) fn outcomes(&self) -> Vec<String> {
        let lines: BTreeSet<&String> = self
            .notes
            .iter()
            .flat_map(|notes| &notes.outcomes)
            .collect();
        lines.into_iter().cloned().collect()
    }

    fn findings(&self) -> impl Iterator<Item = &'a Finding> {
        self.notes.iter().flat_map(|notes| &notes.findings)
    }

    fn failed_calls(&self, subject: Digest) -> u32 {
        self.notes
            .iter()
            .map(|notes| notes.failed_calls(subject))
            .sum()
    }

    /// Whether a finding of someone else's held in this session. `None` if it was not put to the test.
    pub(super) fn bears_out(&self, finding: &Finding) -> Option<bool> {
        let failed = |remedy: Digest| {
            !self.used_with_success(remedy) && self.any(|notes| notes.failed.has(remedy))
        };
        if finding
            .remedy
            .as_ref()
            .map(Remedy::evidence_key)
            .is_some_and(failed)
        {
            Some(false)
        } else if self.failed_calls(finding.subject.key()) > 0 {
            Some(true)
        } else {
            self.any(|notes| notes.disproved.has(finding.disproof))
                .then_some(false)
        }
    }

    fn used_with_success(&self, remedy: Digest) -> bool {
        self.any(|notes| notes.worked.has(remedy))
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
    #[serde(default)]
    pub source: LearnedFrom,
}

/// Whose evidence a fact rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LearnedFrom {
    /// The repository's own sessions.
    #[default]
    Sessions,
    /// Those of all the repositories on the machine.
    Machine,
    /// Someone's who shared it in the checkout.
    Checkout,
}

impl Fact {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            life: Life::default(),
            repairs: Vec::new(),
            calls: 0,
            source: LearnedFrom::Sessions,
        }
    }

    fn has_agreed_repair(&self) -> bool {
        self.repairs.iter().any(Repair::is_agreed)
    }
}

impl Repair {
    /// As good as one that two sessions agree on.
    pub(super) fn on_trust(remedy: Remedy) -> Self {
        Self {
            remedy,
            repaired: 2,
            worked: 2,
        }
    }

    /// Two sessions repaired the failure with it.
    pub fn is_agreed(&self) -> bool {
        self.repaired > 1
    }
}

pub fn learn(sessions: &[Session]) -> Vec<Fact> {
    let findings = sessions.iter().flat_map(Session::findings);
    let latest: BTreeMap<Digest, _> = findings.map(|found| (found.subject.key(), found)).collect();
    let mut facts: Vec<Fact> = latest
        .values()
        .map(|found| follow(found, sessions))
        .collect();
    facts.retain(|fact| fact.life.confirmations > 0 || fact.life.was_retired);
    facts.sort_by_key(|fact| {
        Reverse((
            fact.life.passes_gate(),
            fact.has_agreed_repair(),
            fact.life.last_seen_ms,
        ))
    });
    facts.truncate(MAX_FACTS);
    facts
}

/// Adds facts from elsewhere to a repository's own. Where it has made up its own mind, that stands.
pub fn adopt(own: &mut Vec<Fact>, others: Vec<Fact>) {
    for other in others {
        let Some(fact) = own.iter_mut().find(|fact| fact.subject == other.subject) else {
            own.push(other);
            continue;
        };
        let is_doubted =
            fact.life.is_retired() || fact.life.contradictions + other.life.contradictions > 0;
        let is_settled = fact.life.is_settled();
        let adds_repair = !other.repairs.is_empty() && !fact.has_agreed_repair();
        if is_doubted || fact.source != LearnedFrom::Sessions || is_settled && !adds_repair {
            continue;
        }
        fact.source = other.source;
        fact.repairs.extend(other.repairs);
        if !is_settled {
            fact.life = other.life;
        }
    }
}

/// A subject's life through the sessions.
fn follow(latest: &Finding, sessions: &[Session]) -> Fact {
    let subject = &latest.subject;
    let (key, evidence_key) = (subject.key(), subject.evidence_key());
    // One success can be luck, such as a shell that happened to have a venv active.
    let may_be_luck = subject.is_absence() || matches!(subject, Subject::Form { .. });
    let contradictions_to_retire = if may_be_luck { 2 } else { 1 };
    let mut fact = Fact::new(subject.clone());
    let mut repairs = Repairs::default();
    for session in sessions {
        let calls = session.failed_calls(key);
        let evidence = if calls > 0 {
            Evidence::Confirmed
        } else {
            evidence_without_failure(latest, evidence_key, &repairs, session)
        };
        fact.calls += calls;
        let is_retired = fact
            .life
            .update(evidence, session.ended_ms, contradictions_to_retire);
        if is_retired {
            repairs = Repairs::default();
        }
        repairs.note_uses(session);
        if calls > 0 {
            repairs.note_votes(subject, session);
        }
    }
    fact.repairs = repairs.best_first();
    fact
}

fn evidence_without_failure(
    finding: &Finding,
    key: Digest,
    repairs: &Repairs,
    session: &Session,
) -> Evidence {
    // With no remedy to follow, an agent obeys "it is not there" by running other things.
    let went_without = || {
        let has_no_remedy = finding.subject.is_absence() && !repairs.has_agreed();
        has_no_remedy && session.any(|notes| !notes.used.is_empty())
    };
    if session.any(|notes| notes.disproved.has(finding.disproof) || notes.disproved.has(key)) {
        Evidence::Contradicted
    } else if repairs.worked_in(session) || went_without() {
        Evidence::Obeyed
    } else if session.any(|notes| notes.used.has(finding.scope)) {
        Evidence::Quiet
    } else {
        Evidence::Untested
    }
}

/// One subject's repairs, each with its remedy's evidence key, oldest first.
#[derive(Default)]
struct Repairs(Vec<(Digest, Repair)>);

impl Repairs {
    fn has_agreed(&self) -> bool {
        self.0.iter().any(|(_, repair)| repair.is_agreed())
    }

    fn worked_in(&self, session: &Session) -> bool {
        self.0
            .iter()
            .any(|(key, _)| session.used_with_success(*key))
    }

    /// A remedy that only failed in a session is dropped.
    fn note_uses(&mut self, session: &Session) {
        self.0.retain_mut(|(key, repair)| {
            let worked = session.used_with_success(*key);
            repair.worked += u32::from(worked);
            worked || !session.any(|notes| notes.failed.has(*key))
        });
    }

    /// A session is one vote for a remedy, however often it used it.
    fn note_votes(&mut self, subject: &Subject, session: &Session) {
        let findings = session.findings().filter(|found| found.subject == *subject);
        let remedies = findings.filter_map(|found| found.remedy.as_ref());
        let votes: BTreeMap<Digest, &Remedy> =
            remedies.map(|remedy| (remedy.key(), remedy)).collect();
        for (key, remedy) in votes {
            let mut known = self.0.iter_mut().map(|(_, repair)| repair);
            if let Some(repair) = known.find(|repair| repair.remedy.key() == key) {
                repair.repaired += 1;
                continue;
            }
            let repair = Repair {
                remedy: remedy.clone(),
                repaired: 1,
                worked: 1,
            };
            self.0.push((remedy.evidence_key(), repair));
        }
    }

    fn best_first(self) -> Vec<Repair> {
        let mut repairs: Vec<Repair> = self.0.into_iter().map(|(_, repair)| repair).collect();
        repairs.sort_by_key(|repair| Reverse((repair.repaired, repair.worked)));
        repairs.truncate(MAX_REPAIRS);
        repairs
    }
}
