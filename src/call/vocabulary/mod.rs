//! Follows TokenEconomizer's command vocabularies, as tables and for more ecosystems.

mod harmless;
mod index;
mod launchers;
mod programs;

pub use launchers::{BARE_LAUNCHERS, LAUNCHER_FLAGS, LAUNCHERS, Launcher, NESTED_TOOLS};

use programs::ALIASES;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ecosystem {
    Python,
    Node,
    Rust,
    Go,
    Jvm,
    Ruby,
    Dotnet,
    Native,
    Php,
    Any,
}

impl Ecosystem {
    /// The ids of facts are made from these, so they never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::Node => "Node",
            Self::Rust => "Rust",
            Self::Go => "Go",
            Self::Jvm => "Jvm",
            Self::Ruby => "Ruby",
            Self::Dotnet => "Dotnet",
            Self::Native => "Native",
            Self::Php => "Php",
            Self::Any => "Any",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Test,
    /// Builds, linters and type checkers.
    Build,
    Install,
    Uninstall,
    Interpret,
    Fetch,
    /// Runs something on another machine or in a container.
    Remote,
    /// Changes files.
    Change,
    Wait,
    /// Answers a question, so status 1 means "no".
    Search,
    /// Prints what it is given.
    View,
    /// Shell housekeeping.
    Builtin,
    Other,
}

impl Intent {
    pub fn is_check(self) -> bool {
        matches!(self, Self::Test | Self::Build)
    }

    pub fn changes_things(self) -> bool {
        matches!(self, Self::Install | Self::Uninstall | Self::Change)
    }

    /// Its output is content or nothing, never a report on itself.
    pub fn is_passive(self) -> bool {
        matches!(self, Self::Search | Self::View | Self::Builtin | Self::Wait)
    }
}

/// Programs whose task may stand anywhere among their arguments.
pub const TASK_RUNNERS: &[&str] = &["mvn", "gradle", "make", "sbt", "rake"];
/// Programs that run a named script of the project's with `run`.
pub const SCRIPT_RUNNERS: &[&str] = &["npm", "pnpm", "yarn", "bun", "mise"];
pub const BUILD_SCRIPTS: &[&str] = &[
    "build",
    "check",
    "compile",
    "lint",
    "typecheck",
    "type-check",
    "package",
    "verify",
    "fmt",
    "format",
];
/// With one of these a command describes work and does none.
pub const INERT_FLAGS: &[&str] = &[
    "--help",
    "--version",
    "--collect-only",
    "--co",
    "--list",
    "--listTests",
    "--list-tests",
    "-list",
    "--no-run",
    "--dry-run",
    "--show-only",
    "--showConfig",
];
/// Options, before a subcommand or script, whose value is the next word.
pub const VALUED_OPTIONS: &[&str] = &[
    "-C",
    "-c",
    "-f",
    "-W",
    "-X",
    "-x",
    "-pl",
    "--prefix",
    "--filter",
    "--dir",
    "--cwd",
    "--directory",
    "--workspace",
];
/// They change how much a command says, and nothing else.
pub const QUIET_FLAGS: &[&str] = &[
    "-q",
    "-qq",
    "-s",
    "-B",
    "--quiet",
    "--silent",
    "--no-cache-dir",
    "--no-install-recommends",
];

/// The tool that a typed word names: `.venv/bin/python3.11` is `python`.
pub fn tool_name(word: &str) -> String {
    let file = super::path::file_name(word).to_ascii_lowercase();
    let name = match file.rsplit_once('.') {
        Some((name, "exe" | "cmd" | "bat")) => name,
        _ => &file,
    };
    let name = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        unversioned @ ("python" | "pip") => unversioned,
        _ => name,
    };
    let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
    alias.map_or(name, |(_, tool)| tool).to_owned()
}

/// What a program, or a program and its subcommand, is for.
pub fn look_up(name: &str) -> Option<(Intent, Ecosystem)> {
    index::entry(name).program
}

pub fn intent_of(name: &str) -> Option<Intent> {
    look_up(name).map(|(intent, _)| intent)
}

/// A program or package. `name` is in lower case.
pub fn is_known_name(name: &str) -> bool {
    index::entry(name).is_name
}

/// The one language that a program or package is for.
pub fn ecosystem_of(name: &str) -> Option<Ecosystem> {
    index::entry(name).ecosystem
}

/// A subcommand, or a word that paths, options and settings are made of. `part` is in lower case.
pub fn is_known_part(part: &str) -> bool {
    index::entry(part).is_part
}

/// `list` is comma-separated.
pub fn is_listed(list: &str, word: &str) -> bool {
    let mut listed = list.as_bytes().split(|byte| *byte == b',');
    list.contains(word) && listed.any(|listed| listed == word.as_bytes())
}

/// Whether any launcher or tool takes the word after this option as its value.
pub fn takes_value(option: &str) -> bool {
    VALUED_OPTIONS.contains(&option)
        || LAUNCHERS
            .iter()
            .any(|launcher| launcher.takes_value(option))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_has_one_name_however_it_is_typed() {
        for (typed, tool) in [
            (".venv/bin/python3.11", "python"),
            (r"C:\Python312\Python.EXE", "python"),
            ("pip3", "pip"),
            ("./gradlew.bat", "gradle"),
            ("py.test", "pytest"),
            ("nose2", "nose2"),
        ] {
            assert_eq!(tool_name(typed), tool);
        }
    }
}
