//! Holds the notes that the first release stored to today's rule.

use super::Notes;
use crate::microskills::clean::{clean_remedy, known_for};
use crate::microskills::known::Known;
use crate::microskills::machine::Machine;
use crate::microskills::outcome;

impl Notes {
    /// For a summary whose log is gone. Harmless findings stay as they are.
    pub fn clean(&mut self, machine: &dyn Machine) {
        self.close();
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
}
