//! When two calls have the same result.

use crate::call::noise::{Hashes, without_ids};
use crate::call::run::Run;
use crate::call::vocabulary::Intent;
use crate::call::{Action, Digest, Reading, keyed_digest};

const LITTLE_CONTENT: usize = 40;
const FEW_LINES: usize = 5;
/// Past this, even one line is a page, as a record of a log may be.
const BYTES_OF_FEW_LINES: usize = 1000;
const VERSION_CONTROL: &[&str] = &["git", "gh", "glab", "hg", "jj", "svn"];

/// Stands for a call and for what it told the agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keys {
    pub call: Digest,
    pub result: Digest,
    /// The call with its result, less the ids and times in that, if there are any.
    pub timeless: Option<Digest>,
}

impl Keys {
    pub fn of(reading: &Reading) -> Self {
        let call = keyed_digest([&reading.call.tool, &reading.call.arguments]);
        let is_passing_check = reading.failure.is_none() && reading.check().is_some();
        // What an edit or a passing check says adds nothing to what it was.
        if is_passing_check || matches!(reading.call.action, Action::Edit { .. }) {
            return Self {
                call,
                result: call,
                timeless: None,
            };
        }
        let output = reading.call.output.trim();
        let images = reading.call.images.unwrap_or_default().to_string();
        let asked = if answers_its_arguments(reading) {
            reading.call.arguments.as_str()
        } else {
            ""
        };
        let timeless = without_times(reading, output);
        Self {
            call,
            result: keyed_digest([asked, output, &images]),
            timeless: timeless.map(|output| keyed_digest([&call.to_string(), &output, &images])),
        }
    }

    /// The one that stays equal when only ids and times change.
    pub fn lasting(&self) -> Digest {
        self.timeless.unwrap_or(self.result)
    }
}

pub fn says_little(reading: &Reading) -> bool {
    reading.call.output.trim().len() < LITTLE_CONTENT
}

/// A look at a file through a slit. A tool numbers the file's lines, and puts lines of its own around them.
pub fn shows_few_lines(reading: &Reading) -> bool {
    let output = reading.call.output.trim();
    let script = &reading.script;
    let is_numbered = |line: &&str| line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let views = script.runs.iter().any(|run| run.intent == Intent::View);
    let lines = match reading.call.action {
        _ if output.len() > BYTES_OF_FEW_LINES => return false,
        Action::Read => output.lines().filter(is_numbered).count(),
        _ if views && !script.has_active_run() => output.lines().count(),
        _ => return false,
    };
    (1..=FEW_LINES).contains(&lines)
}

/// "No matches" is news for each new pattern, "done" for each new order, and a codemod's summary for each new file.
fn answers_its_arguments(reading: &Reading) -> bool {
    let is_tool = matches!(
        reading.call.action,
        Action::Other | Action::Goal | Action::Poll
    );
    let works_on_a_target = reading.script.active().any(|(_, run)| has_target(run));
    let is_acknowledgement = is_tool || works_on_a_target || says_little(reading);
    is_acknowledgement && reading.failure.is_none()
        || reading.changes_things()
        || reading.is_search()
}

/// Code that is typed into an interpreter is no target: each variation of it asks the same question.
fn has_target(run: &Run) -> bool {
    let is_inline_code = run
        .layers
        .last()
        .is_some_and(|layer| layer.is_interpreter());
    let names_something =
        run.operands().next().is_some() || run.has_argument(|text| text.contains('='));
    names_something && !is_inline_code
}

/// `None` if there is nothing to drop. What a file holds is never noise.
fn without_times(reading: &Reading, output: &str) -> Option<String> {
    // A failing check is known by its failure, and its output is the longest that a hook gets.
    if reading.call.action == Action::Read || reading.is_search() || reading.check().is_some() {
        return None;
    }
    let hashes = if may_show_commits(reading) {
        Hashes::Keep
    } else {
        Hashes::Drop
    };
    Some(without_ids(output, hashes)).filter(|rest| rest.len() < output.len())
}

fn may_show_commits(reading: &Reading) -> bool {
    let call = reading.call;
    let runs_version_control = reading
        .script
        .runs
        .iter()
        .any(|run| VERSION_CONTROL.contains(&run.tool()));
    let speaks_of_one = |text: &str| {
        ["ommit", "HEAD", "revision"]
            .iter()
            .any(|word| text.contains(word))
    };
    let texts = [&call.tool, &call.arguments, &call.output];
    runs_version_control
        || texts.iter().any(|text| speaks_of_one(text))
        || call.output.lines().any(announces_commit)
}

/// `[main 4f2a9c1] Subject`
fn announces_commit(line: &str) -> bool {
    let Some((inside, _)) = line
        .strip_prefix('[')
        .and_then(|line| line.split_once("] "))
    else {
        return false;
    };
    let (branch, hash) = inside.split_once(' ').unwrap_or_default();
    let is_label = ["req", "request", "reply", "trace", "id"].contains(&branch);
    !is_label && (7..=12).contains(&hash.len()) && hash.bytes().all(|b| b.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::Call;
    use crate::call::example::{PLACE, sh, tool};

    #[test]
    fn only_news_makes_another_result() {
        const SUMMARY: &str = "Processed 1 file: 1 changed, 0 unchanged, 0 errors.";
        let shot = |images| Call {
            images: Some(images),
            ..tool("screenshot", "", "Taken at 12:00:01.")
        };
        for (one, other, is_same) in [
            (
                tool("cart", "7", "12:00:01 empty"),
                tool("cart", "7", "12:00:09 empty"),
                true,
            ),
            (
                tool("cart", "7", "12:00:01 empty"),
                tool("cart", "8", "12:00:09 empty"),
                false,
            ),
            (
                sh("./status", "run 4f2a9c1d: idle", 0),
                sh("./status", "run 77b0e5aa: idle", 0),
                true,
            ),
            (
                sh("git rev-parse @", "4f2a9c1d", 0),
                sh("git rev-parse @", "77b0e5aa", 0),
                false,
            ),
            (
                sh("./save", "[main 4f2a9c1] Save", 0),
                sh("./save", "[main 77b0e5a] Save", 0),
                false,
            ),
            (
                tool("repo_commit", "", "4f2a9c1"),
                tool("repo_commit", "", "77b0e5a"),
                false,
            ),
            (
                sh("./codemod a.py", SUMMARY, 0),
                sh("./codemod b.py", SUMMARY, 0),
                false,
            ),
            (
                sh("python -c 'f(1)'", SUMMARY, 0),
                sh("python -c 'f(2)'", SUMMARY, 0),
                true,
            ),
            (shot(1), shot(1), true),
            (shot(1), shot(2), false),
        ] {
            let key = |call| Keys::of(&Reading::of(call, &PLACE)).lasting();
            assert_eq!(key(&one) == key(&other), is_same, "{other:?}");
        }
    }
}
