//! Runs one prompt in the user's own DSH.

use super::Home;
use std::path::Path;
use std::process::Command;

/// DSH's codes for a provider that did not answer, whatever it was asked.
const OUTAGES: [&str; 7] = [
    "AUTH",
    "QUOTA",
    "ACCOUNT_QUOTA",
    "RATE_LIMIT",
    "SERVER",
    "TIMEOUT",
    "TRANSPORT",
];

impl Home {
    /// It reads the prompt from its input, where no word can pass for an option.
    pub fn headless_command(&self, dsh: &Path) -> Command {
        let mut command = Command::new(dsh);
        command.args(["--profile", "headless"]);
        command.env("DSH_HOME", &self.path);
        command
    }
}

/// From the last words of a run that failed.
pub fn is_outage(output: &str) -> bool {
    let is_said = |code: &&str| output.contains(&format!("dsh: {code}: "));
    OUTAGES.iter().any(is_said)
}
