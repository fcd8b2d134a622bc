//! Hosts that were reached. Calling one unreachable in error costs more than a lost fact, so any good sign counts.

use super::Notes;
use crate::call::error::{downloads, has_connection_error};
use crate::call::run::{Run, host_in};
use crate::call::shell::Dialect;
use crate::call::vocabulary::Intent;
use crate::call::{Action, Reading, Status};
use crate::mechanisms::facts::fact::{Subject, reached_key};
use crate::mechanisms::facts::git;

const MAX_URLS: usize = 16;
/// Only a server can have said these, whatever became of the command.
const ANSWERS: &[&str] = &[
    "returned error: ",
    "remote: ",
    "HTTP/1.1 ",
    "HTTP/2 ",
    "awaiting response... ",
];

impl Notes {
    /// A run that worked reached the hosts that it names, and those that it is set up with.
    pub(super) fn note_download(&mut self, run: &Run) {
        if run.intent == Intent::Fetch {
            self.note_reached(run.hosts());
        }
        if !downloads(run) || run.inert {
            return;
        }
        self.disprove(reached_key(run));
        let is_plain_git =
            run.tool() == "git" && run.variables.is_empty() && git::settings(run).is_empty();
        if is_plain_git {
            for subject in git::subjects() {
                self.disprove_subject(&subject);
            }
        }
    }

    /// Goes by the text, so that it sees into loops, blocks and scripts too.
    pub(super) fn note_urls(&mut self, reading: &Reading) {
        let (Action::Shell { line, .. }, Status::Exited(status)) =
            (&reading.call.action, reading.call.status)
        else {
            return;
        };
        let output = &reading.call.output;
        let has_download = reading.script.runs.iter().any(downloads);
        let has_urls =
            line.contains("://") || line.contains("git@") || has_download && output.contains("://");
        if !has_urls || has_connection_error(output) {
            return;
        }
        let went_well = status == 0 && reading.failure.is_none();
        let was_answered = ANSWERS.iter().any(|answer| output.contains(answer));
        if was_answered || went_well && may_connect_unseen(reading, line) {
            self.note_reached(hosts_in(line));
        }
        let reports_downloads = |run: &Run| {
            matches!(run.intent, Intent::Fetch | Intent::Install) && run.hosts().next().is_none()
        };
        if (was_answered || went_well) && reading.script.runs.iter().any(reports_downloads) {
            self.note_reached(hosts_in(output));
        }
    }

    fn note_reached(&mut self, hosts: impl Iterator<Item = String>) {
        for host in hosts {
            let subject = Subject::Host(host);
            self.used.add(subject.evidence_key());
            self.disprove_subject(&subject);
        }
    }
}

/// Whether something ran that may have used a URL, and whose own outcome does not say so.
fn may_connect_unseen(reading: &Reading, line: &str) -> bool {
    let script = &reading.script;
    let is_unread = script.runs.is_empty()
        || reading.dialect() == Dialect::PowerShell && line.contains(['{', '(']);
    let is_judged_alone = |index: usize, run: &Run| {
        run.intent == Intent::Fetch && script.surely_ran(index) && run.hosts().next().is_some()
    };
    is_unread
        || script
            .active()
            .any(|(index, run)| !is_judged_alone(index, run))
}

fn hosts_in(text: &str) -> impl Iterator<Item = String> {
    let ends_address = |c: char| c.is_whitespace() || "\"'`<>(){};,|".contains(c);
    let afters = text.split("://").skip(1).chain(text.split("git@").skip(1));
    let addresses = afters.filter_map(move |after| after.split(ends_address).next());
    addresses.filter_map(host_in).take(MAX_URLS)
}
