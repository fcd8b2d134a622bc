//! A loop that the guard found, and what the model is told of it.

use serde::{Deserialize, Serialize};

/// Every figure in it was counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    pub rule: Rule,
    /// The program or tool of the last call. It is safe to store and to show, and empty for a rule about rounds.
    pub tool: String,
}

/// The rule that fired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    SameFailure {
        times: u32,
        despite_edits: bool,
    },
    SameResult {
        times: u32,
    },
    NothingNew {
        calls: u32,
        of: u32,
    },
    Counter {
        calls: u32,
    },
    /// One file was written so many times, with nothing checked.
    Rewrites {
        times: u32,
    },
    /// Looks at a job or an agent, with no wait and no news.
    Polling {
        calls: u32,
    },
    /// A goal's rounds or scheduled runs in a row that brought nothing new. It is only ever a notice.
    IdleRounds {
        rounds: u32,
    },
    Backstop {
        calls: u32,
        /// The calls from which a turn is long here.
        envelope: f64,
        times: u32,
    },
    Judge {
        calls: u32,
        /// The advice that a model wrote, if it was usable.
        advice: Option<String>,
    },
}

impl Loop {
    /// All that the model is told.
    pub fn nudge(&self) -> String {
        let reason = self.reason();
        let advice = self.rule.advice();
        format!(
            "Automatic loop check (te): {reason}. {advice} If something outside your control blocks you, say so and why."
        )
    }

    /// The clause of the nudge that says what repeated.
    pub fn reason(&self) -> String {
        let tool = &self.tool;
        match self.rule {
            Rule::SameFailure {
                times,
                despite_edits,
            } => {
                let despite = if despite_edits { " despite edits" } else { "" };
                format!("the same failure came {times} times{despite}, last from `{tool}`")
            }
            Rule::SameResult { times } => {
                format!("one `{tool}` call gave the same result {times} times")
            }
            Rule::NothingNew { calls, of } => {
                format!("{calls} of the last {of} calls only repeated earlier results")
            }
            Rule::Counter { calls } => format!(
                "{calls} `{tool}` calls differed only by a number and returned almost nothing"
            ),
            Rule::Rewrites { times } => {
                format!("one file was rewritten {times} times with nothing run in between")
            }
            Rule::Polling { calls } => format!(
                "{calls} looks at background work found nothing new, with no wait in between"
            ),
            Rule::IdleRounds { rounds } => {
                format!("the calls of the last {rounds} rounds brought nothing new")
            }
            Rule::Backstop {
                calls,
                envelope,
                times,
            } => format!(
                "the same failure came {times} times, and this turn has made {calls} calls where {envelope:.0} is long"
            ),
            Rule::Judge { calls, .. } => {
                format!("a review of this turn's {calls} calls saw no sign of progress")
            }
        }
    }
}

impl Rule {
    fn advice(&self) -> &str {
        match self {
            Self::Judge {
                advice: Some(advice),
                ..
            } => advice,
            Self::SameFailure {
                despite_edits: false,
                ..
            } => {
                "Another variation is unlikely to help. Read the error closely, find its cause, and take a different approach."
            }
            Self::SameFailure { .. } | Self::Backstop { .. } | Self::Judge { .. } => {
                "The edits are not reaching its cause. Test the assumption behind them, then take a different approach."
            }
            Self::SameResult { .. } | Self::NothingNew { .. } | Self::IdleRounds { .. } => {
                "You already have this information. Decide what it means for the task, and take a different next step."
            }
            Self::Rewrites { .. } => {
                "Check the current draft against the task. If it will do, take a different next step."
            }
            Self::Polling { .. } => {
                "Use a call that waits for it, or do a different part of the task meanwhile."
            }
            Self::Counter { .. } => {
                "If they do not move the task forward, do the work in one command or take a different approach."
            }
        }
    }
}
