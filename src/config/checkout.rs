//! The settings that a checkout may suggest: nothing that spends, stops, lifts a limit or moves state.

use super::{Entries, Resolved, Source, Warning, known_key};

pub const CHECKOUT_KEYS: &[&str] = &["toolprune_protect", "loopguard_aggr"];
/// The file is a stranger's, so it gets only so much of the person's attention.
const MAX_NAMED: usize = 5;
const LONGEST_KEY: usize = 40;
const LONGEST_VALUE: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum CheckoutProblem {
    /// The store's own words for a file that it cannot read.
    File(String),
    /// Keys that it may not set, and how many more of them there are.
    Forbidden { keys: Vec<String>, more: usize },
    /// Facts that it may not hold, counted from 1.
    RefusedFacts(Vec<usize>),
    /// With the parser's words for why.
    MalformedFact { number: usize, cause: String },
    /// With the most that are read.
    TooManyFacts(usize),
}

impl Warning {
    /// None of these touches what the user has set.
    pub fn is_the_checkouts(&self) -> bool {
        matches!(self, Self::Checkout(_) | Self::Ignored(Source::Checkout, _))
    }
}

impl Resolved {
    /// Whatever the user has set wins.
    pub fn apply_checkout(&mut self, entries: Entries) {
        let mut allowed = Entries::new();
        let mut forbidden = Vec::new();
        for (typed, text) in entries {
            match known_key(&typed) {
                Ok(key) if CHECKOUT_KEYS.contains(&key.as_str()) && text.len() <= LONGEST_VALUE => {
                    allowed.push((key, text))
                }
                _ => forbidden.push(typed.chars().take(LONGEST_KEY).collect()),
            }
        }
        allowed.retain(|(key, _)| !self.given.contains_key(key));
        self.apply(Source::Checkout, allowed);
        if !forbidden.is_empty() {
            let more = forbidden.len().saturating_sub(MAX_NAMED);
            forbidden.truncate(MAX_NAMED);
            let keys = forbidden;
            self.warnings
                .push(Warning::Checkout(CheckoutProblem::Forbidden { keys, more }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{KEYS, Preset, THRESHOLD_PREFIX, THRESHOLDS};

    fn entry(key: &str, text: &str) -> Entries {
        vec![(key.to_owned(), text.to_owned())]
    }

    #[test]
    fn every_other_key_is_said_and_ignored() {
        let thresholds = THRESHOLDS
            .iter()
            .map(|known| format!("{THRESHOLD_PREFIX}{}", known.name));
        let keys = KEYS
            .iter()
            .map(|known| known.name.to_owned())
            .chain(thresholds);
        let others = keys.filter(|key| !CHECKOUT_KEYS.contains(&key.as_str()));
        for key in others.chain(["home".to_owned(), "budgetDay".to_owned()]) {
            let mut resolved = Resolved::default();
            resolved.apply_checkout(entry(&key, "1"));
            let keys = vec![key];
            let problem = CheckoutProblem::Forbidden { keys, more: 0 };
            assert_eq!(resolved.warnings, [Warning::Checkout(problem)]);
            assert!(resolved.given.is_empty());
        }
    }

    #[test]
    fn the_users_own_value_wins_even_where_it_is_the_default() {
        for (own, expected) in [
            (Vec::new(), Preset::Aggressive),
            (entry("loopguard_aggr", "default"), Preset::Default),
        ] {
            let mut resolved = Resolved::default();
            resolved.apply(Source::Global, own);
            resolved.apply_checkout(entry("Loopguard-Aggr", "aggressive"));
            assert_eq!(resolved.settings.loopguard_aggr, expected);
        }
    }
}
