//! What may be kept of one call.

use super::fact::{Need, Remedy, Subject};
use super::known::Known;
use super::machine::Machine;
use super::missing;
use super::outcome::{self, is_install_report};
use crate::call::{Reading, credential};
use std::cell::OnceCell;

pub struct Keepable<'a> {
    pub reading: &'a Reading<'a>,
    pub known: Known<'a>,
    /// That, and the names that its errors vouch for.
    with_missing: OnceCell<Known<'a>>,
}

impl<'a> Keepable<'a> {
    pub fn of(reading: &'a Reading<'a>, machine: &'a dyn Machine) -> Self {
        Self {
            reading,
            known: Known::on(machine),
            with_missing: OnceCell::new(),
        }
    }

    /// `subject` is one that this call ran into.
    pub fn subject(&self, subject: &Subject) -> bool {
        self.known.subject(subject) || self.with_missing_names().subject(subject)
    }

    pub fn outcome_line(&self, line: &str) -> bool {
        outcome::is_known(line, &self.known) || outcome::is_known(line, self.with_missing_names())
    }

    /// `remedy` is one that this call used, for a `subject` that was kept.
    /// `suggested` are words that the error itself came up with.
    pub fn remedy(&self, remedy: &Remedy, subject: &Subject, suggested: &[&str]) -> bool {
        let names = suggested.iter().copied().chain(subject.missing_name());
        let mut known = names.fold(self.known.clone(), Known::with);
        if known.remedy(remedy) {
            return true;
        }
        if credential::is_on_line(self.reading) {
            return false;
        }
        // Where the checkout cannot be asked, a path that worked in the session was real.
        if !known.has_checkout() {
            known = remedy
                .needs()
                .iter()
                .filter_map(Need::path)
                .fold(known, Known::with);
        }
        if let Remedy::Install { command, .. } = remedy {
            let packages = command
                .text
                .split(' ')
                .filter(|word| self.reports_installed(word));
            known = packages.fold(known, Known::with);
        }
        known.remedy(remedy)
    }

    fn reports_installed(&self, package: &str) -> bool {
        let package = package.to_ascii_lowercase();
        let names_it = |word: &str| {
            let after = word.strip_prefix(&package);
            after.is_some_and(|version| !version.starts_with(char::is_alphanumeric))
        };
        let mut reports = self
            .reading
            .call
            .output
            .lines()
            .filter(|line| is_install_report(line));
        reports.any(|line| line.to_ascii_lowercase().split(' ').any(names_it))
    }

    fn with_missing_names(&self) -> &Known<'a> {
        self.with_missing.get_or_init(|| {
            let errors = self.reading.errors.iter();
            let names = errors.filter_map(|error| missing::name(self.reading, error, &self.known));
            names.fold(self.known.clone(), Known::with)
        })
    }
}
