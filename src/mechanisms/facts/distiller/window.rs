//! The recent sessions that the model is shown. Its answer is judged against these alone.

use crate::mechanisms::facts::learn::Session;
use serde::{Deserialize, Serialize};

const SESSIONS: usize = 8;
/// With the instructions, these keep a request under 3,000 tokens.
const SESSION_BYTES: usize = 750;
const KNOWN_BYTES: usize = 1500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub since_ms: i64,
    pub through_ms: i64,
    /// Each one's outcome lines, oldest first.
    #[serde(rename = "digests")]
    pub(super) sessions: Vec<Vec<String>>,
}

impl Window {
    pub fn of(sessions: &[Session]) -> Self {
        let mut window = Self {
            through_ms: sessions.last().map_or(0, |last| last.ended_ms),
            ..Self::default()
        };
        for session in sessions.iter().rev() {
            let outcomes = session.outcomes();
            if !outcomes.is_empty() {
                window.since_ms = session.ended_ms;
                window.sessions.insert(0, within(outcomes, SESSION_BYTES));
            }
            if window.sessions.len() == SESSIONS {
                break;
            }
        }
        window
    }

    /// A fact must cite two sessions.
    pub fn is_worth_sending(&self) -> bool {
        self.sessions.len() >= 2
    }

    pub(super) fn text(&self, known_facts: Vec<String>) -> String {
        let mut text = String::new();
        for (number, outcomes) in (1..).zip(&self.sessions) {
            text += &format!("[s{number}]\n{}\n", outcomes.join("\n"));
        }
        let known = within(known_facts, KNOWN_BYTES).join("\n");
        format!("{text}\n[known facts]\n{known}")
    }
}

/// The lines that fit, each with its line break.
fn within(mut lines: Vec<String>, mut bytes: usize) -> Vec<String> {
    lines.retain(|line| {
        let fits = line.len() < bytes;
        if fits {
            bytes -= line.len() + 1;
        }
        fits
    });
    lines
}
