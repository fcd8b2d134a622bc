//! Which DSH is there, and how it compares with the one that `te` was tested on.

use super::{Home, log_version};
use std::cmp::Ordering;
use std::path::Path;
use std::process::Command;

const TESTED: (u32, u32) = (0, 2);
const FIRST_LOG_FORMAT_OF_TESTED: u32 = 4;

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
pub fn printed(text: &str) -> Option<(&str, Ordering)> {
    text.split_whitespace().find_map(|word| {
        let mut numbers = word
            .trim_start_matches('v')
            .split('.')
            .map(|number| number.parse::<u32>().ok());
        Some((word, (numbers.next()??, numbers.next()??).cmp(&TESTED)))
    })
}

pub fn is_from_older(log: &Path) -> bool {
    log_version(log).is_some_and(|format| format < FIRST_LOG_FORMAT_OF_TESTED)
}
