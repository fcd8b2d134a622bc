//! Holds the notes that an earlier `te` stored to today's rule.

use super::{Finding, Notes};
use crate::call::vocabulary::{Ecosystem, tool_name};
use crate::call::{Digest, digest};
use crate::mechanisms::facts::clean::{clean_remedy, known_for};
use crate::mechanisms::facts::fact::{Subject, evidence_key};
use crate::mechanisms::facts::known::Known;
use crate::mechanisms::facts::machine::Machine;
use crate::mechanisms::facts::outcome;
use std::collections::HashMap;

#[derive(Default)]
pub struct OldKeys(HashMap<Digest, Digest>);

impl OldKeys {
    /// `notes` have been cleaned. They may have today's keys already, if an upgrade was cut off.
    pub fn gather(&mut self, notes: &Notes) {
        for (old, new) in notes.old_keys() {
            self.0.entry(new).or_insert(new);
            if old != new {
                self.0.insert(old, new);
            }
        }
    }
}

impl Finding {
    fn is_disproved_by_its_work(&self) -> bool {
        use Ecosystem::{Dotnet, Native};
        matches!(
            self.subject,
            Subject::Dependency {
                ecosystem: Native | Dotnet,
                ..
            }
        )
    }
}

impl Notes {
    /// For a summary whose log is gone. Harmless findings stay as they are.
    pub fn clean(&mut self, machine: &dyn Machine) {
        let before = self.findings.clone();
        self.findings.retain_mut(|found| {
            let alike = before.iter().filter(|other| other.subject == found.subject);
            let remedies = alike.filter_map(|other| other.remedy.as_ref());
            let known = known_for(&found.subject, remedies, machine);
            found.remedy.take_if(|remedy| !clean_remedy(remedy, &known));
            let says_something = found.remedy.is_some() || found.subject.stands_alone();
            says_something && known.subject(&found.subject)
        });
        let known = Known::on(machine);
        self.outcomes.retain(|line| outcome::is_known(line, &known));
    }

    /// The plain hashes under which an earlier `te` kept evidence about these findings, each with today's key.
    fn old_keys(&self) -> Vec<(Digest, Digest)> {
        let pair = |words: &[&str]| (digest(words), evidence_key(words));
        let mut keys = Vec::new();
        for found in &self.findings {
            let words = found.subject.words();
            keys.extend([pair(&words), pair(&["ran", words[1]])]);
            let names = words[1].split([' ', '/', '\\']);
            let tools = names.flat_map(|name| [name.to_owned(), tool_name(name)]);
            keys.extend(tools.map(|tool| pair(&["tool", &tool])));
            let remedies = found.remedy.iter();
            keys.extend(remedies.map(|remedy| (remedy.key(), remedy.evidence_key())));
            // These name no more than the tool or the test runner that ran into it.
            keys.push((found.scope, found.scope));
            if let Subject::Host(_) | Subject::Dependency { .. } = found.subject
                && !found.is_disproved_by_its_work()
            {
                keys.push((found.disproof, found.disproof));
            }
        }
        keys
    }

    /// Drops every hash but those of `old_keys`, which are gathered from all the notes that an earlier `te` stored.
    pub fn rekey(&mut self, old_keys: &OldKeys) {
        let new = |old: &Digest| old_keys.0.get(old).copied();
        for keys in [
            &mut self.used,
            &mut self.disproved,
            &mut self.worked,
            &mut self.failed,
        ] {
            keys.0 = keys.0.iter().filter_map(new).collect();
        }
        for found in &mut self.findings {
            found.scope = new(&found.scope).unwrap_or_default();
            found.disproof = new(&found.disproof).unwrap_or(found.subject.disproof());
        }
        self.ran_into.retain(|subject, failed| {
            failed.disproof = new(&failed.disproof).unwrap_or_default();
            new(subject).is_some()
        });
    }
}
