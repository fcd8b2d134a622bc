//! What an install may have cured.

use super::{Finding, Notes};
use crate::call::run::Run;
use crate::mechanisms::facts::fact::Remedy;
use crate::mechanisms::facts::install::{Install, package_name};
use crate::mechanisms::facts::keep::Keepable;
use crate::mechanisms::facts::outcome::{Outcome, outcome};
use crate::mechanisms::facts::repair::Unrepaired;

impl Notes {
    pub(super) fn note_install(&mut self, keep: &Keepable, index: usize) {
        let reading = keep.reading;
        let install = Install::of(reading, &reading.script.runs[index]);
        let outcome = outcome(reading, index);
        if let Some(install) = &install {
            self.note_install_outcome(install, outcome);
        }
        if outcome == Outcome::Failed {
            return;
        }
        self.installed = true;
        for failure in std::mem::take(&mut self.unrepaired) {
            let install = install.as_ref().filter(|_| failure.awaits_install());
            self.credit_install(keep, failure, install, outcome);
        }
    }

    fn note_install_outcome(&mut self, install: &Install, outcome: Outcome) {
        let keys = match outcome {
            Outcome::Worked => &mut self.worked,
            // With several packages, nobody knows which one failed.
            Outcome::Failed if install.packages.len() <= 1 => &mut self.failed,
            Outcome::Failed | Outcome::Unknown => return,
        };
        for remedy in install.remedies() {
            keys.add(remedy.evidence_key());
        }
    }

    /// An install that names what was missing is its repair. The only one since the failure may yet prove to be.
    fn credit_install(
        &mut self,
        keep: &Keepable,
        mut failure: Unrepaired,
        install: Option<&Install>,
        outcome: Outcome,
    ) {
        let may_be_kept = |remedy: &&Remedy| keep.remedy(remedy, &failure.subject, &[]);
        let named = install.and_then(|install| install.naming(&failure.subject));
        let named = named.filter(may_be_kept);
        if let Some(remedy) = named.filter(|_| outcome == Outcome::Worked) {
            return self.note_repair(failure, remedy.clone());
        }
        let is_only_change = failure.installs == 0 && !failure.edited;
        let whole = install
            .filter(|_| is_only_change)
            .map(|install| &install.whole);
        failure.install = named.or(whole.filter(may_be_kept)).cloned();
        failure.installs += 1;
        self.unrepaired.push(failure);
    }

    /// A package that was taken out again was the wrong one.
    pub(super) fn note_uninstall(&mut self, run: &Run) {
        let is_undone = |found: &Finding| match &found.remedy {
            Some(Remedy::Install {
                package: Some(package),
                ..
            }) => run.has_argument(|text| text == package_name(package)),
            _ => false,
        };
        self.findings.retain(|found| !is_undone(found));
        self.note_edit();
    }
}
