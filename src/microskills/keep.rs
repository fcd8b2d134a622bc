//! What may be kept of one call. Something that is missing is not real, so its name needs a line without credentials.

use super::fact::{Need, Remedy, Subject};
use super::known::Known;
use super::machine::Machine;
use super::outcome::{self, is_install_report};
use crate::call::error::{Class, KnownError};
use crate::call::{Action, Reading, credential};
use std::cell::OnceCell;

pub struct Keep<'a> {
    pub reading: &'a Reading<'a>,
    pub known: Known<'a>,
    has_credential: OnceCell<bool>,
}

impl<'a> Keep<'a> {
    pub fn of(reading: &'a Reading<'a>, machine: &'a dyn Machine) -> Self {
        Self {
            reading,
            known: Known::on(machine),
            has_credential: OnceCell::new(),
        }
    }

    fn has_credential(&self) -> bool {
        *self
            .has_credential
            .get_or_init(|| credential::is_on_line(self.reading))
    }

    /// `subject` is one that this call ran into.
    pub fn subject(&self, subject: &Subject) -> bool {
        self.known.subject(subject) || self.with_missing_names().subject(subject)
    }

    pub fn outcome_line(&self, line: &str) -> bool {
        outcome::is_known(line, &self.known) || outcome::is_known(line, &self.with_missing_names())
    }

    /// `remedy` is one that this call used, for a `subject` that was kept.
    /// `suggested` are words that the error itself came up with.
    pub fn remedy(&self, remedy: &Remedy, subject: &Subject, suggested: &[&str]) -> bool {
        let names = suggested.iter().copied().chain(subject.missing_name());
        let mut known = names.fold(self.known.clone(), Known::with);
        if known.remedy(remedy) {
            return true;
        }
        if self.has_credential() {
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

    fn with_missing_names(&self) -> Known<'a> {
        let errors = self.reading.errors.iter();
        let names = errors.filter_map(|error| self.missing_name(error));
        names.fold(self.known.clone(), Known::with)
    }

    fn missing_name(&self, error: &'a KnownError) -> Option<&'a str> {
        let Action::Shell { line, .. } = &self.reading.call.action else {
            return None;
        };
        let name = match error.class {
            Class::NoProgram | Class::NoModule | Class::NoPrerequisite | Class::NoConnection => {
                &error.name
            }
            Class::NoFile => &self.reading.script.runs[error.run].layers[error.layer?].typed,
            _ => return None,
        };
        let is_piece_of_line = match error.class {
            Class::NoProgram | Class::NoFile => {
                self.has_credential() || credential::may_be_a_tail(line, name)
            }
            Class::NoModule => {
                self.has_credential() && credential::is_outside_documents(self.reading)
            }
            _ => self.has_credential(),
        };
        let may_be_a_piece = is_piece_of_line || self.is_piece_of_output(error);
        (!may_be_a_piece).then_some(name)
    }

    /// A shell further in was given a line of its own, and a client an address, which only the output may show.
    fn is_piece_of_output(&self, error: &KnownError) -> bool {
        let output = &self.reading.call.output;
        let name = &error.name;
        match error.class {
            Class::NoProgram if error.layer.is_none() => {
                credential::is_mentioned(output) || credential::may_be_a_tail(output, name)
            }
            Class::NoConnection => {
                let mut lines = output.lines().filter(|line| line.contains(name));
                lines.any(credential::has_user_in_url)
            }
            _ => false,
        }
    }
}
