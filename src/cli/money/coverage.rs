//! How a report says what it covers, what it leaves out, and which command shows the rest.

use super::figures::short_list;
use crate::cli::output::{quoted, short_id};
use crate::report::Scope;
use crate::say;
use std::path::PathBuf;

impl Scope {
    pub fn describe(&self) -> String {
        let place = match (&self.job, &self.session, &self.repository) {
            (Some(job), ..) => say!("in-job", name = job.name),
            (_, Some(session), _) => say!("in-session", id = short_id(session)),
            (.., Some(repository)) => say!("in-repository", name = repository.label),
            _ => say!("in-all-repositories"),
        };
        let since = self
            .since
            .map(|day| say!("since-day", day = day.to_string()));
        let until = self
            .until
            .map(|day| say!("until-day", day = day.to_string()));
        let parts = Vec::from_iter([Some(place), since, until].into_iter().flatten());
        parts.join(&say!("money-comma"))
    }

    /// A report's command as a person would type it, to read the same exports.
    pub fn command(&self, arguments: &str) -> String {
        let mut arguments = arguments.to_owned();
        if let Some(exports) = &self.exports {
            arguments += " --from";
            for path in &exports.typed {
                arguments += &format!(" {}", quoted(&path.to_string_lossy()));
            }
        }
        say!("money-command", arguments = arguments)
    }

    /// The command that lists every row of a table that is cut. `by` is what `te usage` calls such a row.
    pub fn listing(&self, by: Option<&str>) -> String {
        let mut words = vec![match (&self.job, &self.session, by) {
            (Some(_), ..) => "why job --json".to_owned(),
            (_, Some(session), _) => format!("why {} --json", quoted(&short_id(session))),
            (.., Some(by)) => format!("usage --by {by}"),
            _ => "why --json".to_owned(),
        }];
        words.extend(self.since.map(|day| format!("--since {day}")));
        words.extend(self.until.map(|day| format!("--until {day}")));
        let repository = self.repository.as_ref();
        words.extend(repository.map(|one| format!("--repo {}", quoted(&one.label))));
        self.command(&words.join(" "))
    }

    /// All that may be missing from its totals.
    pub fn caveats(&self) -> Vec<String> {
        [self.unread.clone(), self.files_passed_over()].concat()
    }

    /// Exports that hold nothing, and files beside them that were not read.
    pub fn files_passed_over(&self) -> Vec<String> {
        let Some(exports) = &self.exports else {
            return Vec::new();
        };
        let empty = |path: &PathBuf| say!("export-empty", path = path.display());
        let mut notes = Vec::from_iter(exports.empty.iter().map(empty));
        if !exports.skipped.is_empty() {
            let paths = exports.skipped.iter().map(|it| it.display().to_string());
            notes.push(say!("export-skipped", paths = short_list(paths)));
        }
        notes
    }
}
