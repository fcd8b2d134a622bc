//! Follows TokenEconomizer's admission of a proposed fact, and also holds its words to the safety rules.

use super::detector::{Detector, Part, Test};
use super::window::Window;
use crate::call::safe;
use crate::mechanisms::facts::known::Known;
use crate::mechanisms::facts::machine::Machine;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeSet;

const FACTS_PER_ANSWER: usize = 4;
const MAX_EXTRACTORS: usize = 12;
const CITATIONS: usize = 2;
const LONGEST_LINE: usize = 160;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub line: String,
    pub detector: Detector,
    pub since_ms: i64,
}

impl Proposal {
    /// For one that an earlier `te` stored, whose model may have been shown a secret.
    pub fn is_harmless(&self, machine: &dyn Machine) -> bool {
        let known = Known::on(machine);
        let patterns = self.detector.patterns();
        let mut words = patterns.flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let is_accounted_for = |word: &str| self.line.contains(word) || known.prose(word);
        known.prose(&self.id) && known.prose(&self.line) && words.all(is_accounted_for)
    }
}

pub fn admit(answer: &Value, window: &Window, proposals: &mut Vec<Proposal>) {
    let specs = items(&answer["extractors"]).take(MAX_EXTRACTORS);
    let extractors: Vec<_> = specs.filter_map(extractor).collect();
    for fact in items(&answer["facts"]).take(FACTS_PER_ANSWER) {
        let test = |field: &str| {
            let text = fact["detector"][field].as_str()?;
            (!text.is_empty()).then(|| Test::named(text, &extractors))
        };
        let has_its_id = |known: &&mut Proposal| fact["id"] == known.id.as_str();
        match proposals.iter_mut().find(has_its_id) {
            // A model may make its earlier fact easier to refute, and nothing else.
            Some(known) => {
                let revised = test("contradict").filter(|test| test.compile().is_some());
                known.detector.contradict = revised.or(known.detector.contradict.take());
            }
            None => {
                let new = grounded(fact, test, window)
                    .filter(|new| proposals.iter().all(|known| known.line != new.line));
                proposals.extend(new);
            }
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn extractor(spec: &Value) -> Option<(&str, Test)> {
    let part = match spec["kind"].as_str()? {
        "cmd_regex" | "cmd_count" => Part::Command,
        "out_regex" => Part::Outcome,
        _ => return None,
    };
    let pattern = spec["pattern"].as_str()?.to_owned();
    Some((spec["name"].as_str()?, Test { part, pattern }))
}

fn grounded(
    fact: &Value,
    test: impl Fn(&str) -> Option<Test>,
    window: &Window,
) -> Option<Proposal> {
    let id = fact["id"]
        .as_str()
        .filter(|id| safe::is_name(id))?
        .to_owned();
    let line = safe::prose(fact["injection"].as_str()?, LONGEST_LINE)?;
    let detector = Detector {
        confirm: test("confirm")?,
        contradict: test("contradict"),
        scope: test("scope"),
        fired: test("fired"),
    };
    let confirm = detector.compile()?.confirm;
    let cited: BTreeSet<usize> = items(&fact["cite"]).filter_map(session_index).collect();
    let sessions = cited.iter().filter_map(|at| window.sessions.get(*at));
    let evidence: Vec<_> = sessions.filter(|lines| confirm.holds(lines)).collect();
    // Any pattern can be confirmed by something, so the line itself must quote the evidence, and nothing else.
    let was_seen = |quoted: &str| {
        let mut lines = evidence.iter().copied().flatten();
        lines.any(|seen| seen.contains(quoted))
    };
    let quotes: Vec<&str> = line.split('`').skip(1).step_by(2).collect();
    let is_grounded =
        evidence.len() >= CITATIONS && !quotes.is_empty() && quotes.into_iter().all(was_seen);
    is_grounded.then_some(Proposal {
        id,
        line,
        detector,
        since_ms: window.since_ms,
    })
}

/// The first session is cited as `s1`.
fn session_index(cite: &Value) -> Option<usize> {
    let number: usize = cite.as_str()?.strip_prefix('s')?.parse().ok()?;
    number.checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_proposal_is_harmless_only_if_each_of_its_words_is_known() {
        let line = "The tests pass with `make check`, run from the root.";
        for (id, line, pattern, is_harmless) in [
            ("make-check", line, "make check => tests passed", true),
            ("no-swordfish", line, "make check", false),
            ("make-check", line, "missing command swordfish", false),
            ("runner", "`swordfish` is missing.", "missing", false),
            ("runner", "`make` needs swordfish.", "missing", false),
            ("runner", "`curl` fails at my.swordfish.", "failed", false),
        ] {
            let proposal = Proposal {
                id: id.to_owned(),
                line: line.to_owned(),
                detector: Detector {
                    confirm: Test::named(pattern, &[]),
                    contradict: None,
                    scope: None,
                    fired: None,
                },
                since_ms: 0,
            };
            assert_eq!(proposal.is_harmless(&[]), is_harmless, "{proposal:?}");
        }
    }
}
