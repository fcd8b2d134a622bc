//! What a checkout's own file adds to the user's settings and facts.

use super::Environment;
use crate::config::{CheckoutProblem, Resolved, Warning, entries_of};
use crate::mechanisms::facts::checkout::{MAX_ENTRIES, SharedFacts};
use crate::store::{CheckoutFile, Repository};
use serde_json::Value;

const MAX_CAUSES: usize = 3;

impl Environment {
    /// The user's settings, over those that the checkout suggests.
    pub fn settings_in(&self, repository: &Repository) -> Resolved {
        let mut resolved = self.settings(Some(&repository.key));
        match CheckoutFile::in_folder(&repository.root).read() {
            _ if !resolved.settings.enabled => {}
            Ok(contents) => resolved.apply_checkout(entries_of(&contents.settings)),
            Err(problem) => {
                let text = format!("{problem:#}");
                resolved
                    .warnings
                    .push(Warning::Checkout(CheckoutProblem::File(text)));
            }
        }
        resolved
    }

    /// A file that cannot be read has none, and `settings_in` says why.
    pub fn checkout_entries(&self, repository: &Repository) -> Vec<Value> {
        let contents = CheckoutFile::in_folder(&repository.root).read();
        contents.unwrap_or_default().facts
    }

    pub fn shared_facts(&self, repository: &Repository, entries: &[Value]) -> SharedFacts {
        SharedFacts::read(entries, &self.place(repository))
    }

    /// Finding this out takes a pass over the facts, so it is not part of `settings_in`.
    pub fn refused_facts(&self, repository: &Repository) -> Vec<Warning> {
        let entries = self.checkout_entries(repository);
        let SharedFacts {
            refused, malformed, ..
        } = self.shared_facts(repository, &entries);
        let malformed = malformed.into_iter().take(MAX_CAUSES);
        let mut problems = Vec::from_iter(
            malformed.map(|(number, cause)| CheckoutProblem::MalformedFact { number, cause }),
        );
        if !refused.is_empty() {
            problems.push(CheckoutProblem::RefusedFacts(refused));
        }
        if entries.len() > MAX_ENTRIES {
            problems.push(CheckoutProblem::TooManyFacts(MAX_ENTRIES));
        }
        problems.into_iter().map(Warning::Checkout).collect()
    }
}
