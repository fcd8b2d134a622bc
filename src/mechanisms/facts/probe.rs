//! Calls that only ask git to list something lasting. The stash changes too often to be a fact.

use super::fact::Subject;
use crate::call::{Reading, Status, path};

pub struct Probe {
    pub subject: Subject,
    pub run: usize,
    pub is_empty: bool,
}

/// Through a filter, a call is a probe only if that left something.
pub fn probe(reading: &Reading) -> Option<Probe> {
    let is_empty = reading.call.output.trim().is_empty();
    let all = reading.script.runs.iter().enumerate();
    let mut runs = all.filter(|(_, run)| run.tool() != "cd" && (is_empty || !run.piped));
    let (index, run) = runs.next()?;
    let prints_alone = runs.next().is_none() && run.writes.is_empty() && !run.enclosed;
    let folder = || path::below(&reading.place.root, run.directory.as_deref()?);
    let is_git_at_root = run.tool() == "git" && folder() == Some("");
    if !prints_alone || !is_git_at_root || reading.call.status != Status::Exited(0) {
        return None;
    }
    let words = run.spelling[1..].iter().chain(&run.arguments);
    let words: Vec<&str> = words.map(|word| word.text.as_str()).collect();
    let command = match words.as_slice() {
        ["remote"] | ["remote", "-v" | "--verbose"] => "git remote",
        ["branch", "-r" | "--remotes"] => "git branch -r",
        ["tag"] | ["tag", "-l" | "--list"] => "git tag",
        _ => return None,
    };
    Some(Probe {
        subject: Subject::Probe(command.to_owned()),
        run: index,
        is_empty,
    })
}
