//! `PYTHONPATH` decides what a command finds, so it is part of the command's form.

use crate::call::run::Run;
use crate::call::shell::{Dialect, Word};
use crate::call::vocabulary::Ecosystem;
use crate::call::{Action, Reading};

pub const VARIABLE: &str = "PYTHONPATH";

/// The value that a run of Python was given last.
pub fn of(run: &Run) -> Option<&Word> {
    let (_, value) = run.variables.iter().find(|(name, _)| name == VARIABLE)?;
    (run.ecosystem == Ecosystem::Python).then_some(value)
}

/// A run's variables, but for one that its form holds.
pub fn other_variables(run: &Run) -> impl Iterator<Item = &(String, Word)> {
    let is_in_form = of(run).is_some();
    run.variables
        .iter()
        .filter(move |(name, _)| !is_in_form || name != VARIABLE)
}

pub fn separator(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Posix => ":",
        Dialect::PowerShell => ";",
    }
}

/// The folders that a value adds, as typed but with `.` for the current one. `None` if only the shell knows one.
pub fn folders(reading: &Reading, value: &Word) -> Option<Vec<String>> {
    let Action::Shell { dialect, line } = &reading.call.action else {
        return None;
    };
    // A substitution leaves nothing in its word.
    let is_substituted = value.expands && (line.contains("$(") || line.contains('`'));
    let text = if !is_substituted {
        value.text.clone()
    } else if line.replace('"', "").contains("PYTHONPATH=$(pwd)") {
        format!(".{}", value.text)
    } else {
        return None;
    };
    let entries = text.split(separator(*dialect));
    let added = entries.filter(|entry| !entry.starts_with('$') || !entry.ends_with(VARIABLE));
    let folders: Vec<String> = added.map(|entry| entry.replacen("$PWD", ".", 1)).collect();
    let is_known = |folder: &String| !folder.is_empty() && !folder.contains('$');
    (folders.iter().all(is_known) && (1..=3).contains(&folders.len())).then_some(folders)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::example::{PLACE, sh};

    #[test]
    fn the_current_folder_is_a_dot_and_the_old_value_is_left_out() {
        for (line, expected) in [
            ("PYTHONPATH=src:lib pytest", Some("src lib")),
            (
                "export PYTHONPATH=$PWD/src:$PYTHONPATH; pytest",
                Some("./src"),
            ),
            ("PYTHONPATH=\"$(pwd)\" pytest", Some(".")),
            ("PYTHONPATH=$(dirname a)/src pytest", None),
            ("PYTHONPATH=$ROOT/src pytest", None),
        ] {
            let call = sh(line, "", 0);
            let reading = Reading::of(&call, &PLACE);
            let value = of(reading.script.runs.last().unwrap()).unwrap();
            let found = folders(&reading, value).map(|folders| folders.join(" "));
            assert_eq!(found.as_deref(), expected, "{line}");
        }
    }
}
