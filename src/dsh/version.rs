//! Which DSH is there, and how well `te` knows that version.

use super::{Home, log_version};
use std::path::Path;
use std::process::Command;

/// The version that the tests run.
pub const RUN: &str = "0.2.1-rc.2";
/// The first log format of a DSH that waits for a plugin.
const FIRST_USABLE_FORMAT: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Familiarity {
    /// It does not wait for a plugin when a session starts.
    TooOld,
    Run,
    /// Known from its guides and from others' notes, and tested only as a mock.
    ReadAbout,
    Unknown,
}

impl Home {
    pub fn version_command(&self) -> Command {
        let mut command = Command::new(which::which_global("dsh").unwrap_or_else(|_| "dsh".into()));
        command
            .arg("--version")
            .env("DSH_HOME", &self.path)
            .env("DSH_TELEMETRY_DISABLED", "1");
        command
    }
}

/// The version in what that command printed.
pub fn printed(text: &str) -> Option<(&str, Familiarity)> {
    text.split_whitespace().find_map(|word| {
        let mut numbers = word
            .trim_start_matches('v')
            .split('.')
            .map(|number| number.parse::<u32>().ok());
        let bare = |version: &str| version.replace(['v', '-', '.'], "");
        let familiarity = match (numbers.next()??, numbers.next()??) {
            _ if bare(word) == bare(RUN) => Familiarity::Run,
            (0, 0..=1) => Familiarity::TooOld,
            (0, 2..=4) => Familiarity::ReadAbout,
            _ => Familiarity::Unknown,
        };
        Some((word, familiarity))
    })
}

pub fn is_from_older(log: &Path) -> bool {
    log_version(log).is_some_and(|format| format < FIRST_USABLE_FORMAT)
}
