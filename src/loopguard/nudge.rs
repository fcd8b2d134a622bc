//! What the guard says. Every figure in it was counted, and `what` is a safe name, never an output.

#[derive(Clone, Debug, PartialEq)]
pub enum Loop {
    SameFailure {
        times: usize,
        edited: bool,
    },
    SameResult {
        times: usize,
    },
    NothingNew {
        calls: usize,
        of: usize,
    },
    Counter {
        calls: usize,
    },
    Backstop {
        calls: u32,
        usual: f64,
        times: u32,
    },
    /// With the nudge that a model wrote, if it wrote a usable one.
    Judged {
        calls: u32,
        written: Option<String>,
    },
}

impl Loop {
    pub fn reason(&self, what: &str) -> String {
        match self {
            Self::SameFailure {
                times,
                edited: false,
            } => {
                format!("the same failure came {times} times, last from `{what}`")
            }
            Self::SameFailure {
                times,
                edited: true,
            } => {
                format!("the same failure came {times} times despite edits, last from `{what}`")
            }
            Self::SameResult { times } => {
                format!("one `{what}` call gave the same result {times} times")
            }
            Self::NothingNew { calls, of } => {
                format!("{calls} of the last {of} calls only repeated earlier results")
            }
            Self::Counter { calls } => {
                format!(
                    "{calls} `{what}` calls differed only by a number and returned almost nothing"
                )
            }
            Self::Backstop {
                calls,
                usual,
                times,
            } => {
                format!(
                    "the same failure came {times} times, and this turn has made {calls} calls where {usual:.0} is long"
                )
            }
            Self::Judged { calls, .. } => {
                format!("a review of this turn's {calls} calls saw no sign of progress")
            }
        }
    }

    pub fn nudge(&self, what: &str) -> String {
        let advice = match self {
            Self::Judged {
                written: Some(text),
                ..
            } => text,
            Self::SameFailure { edited: false, .. } => {
                "Another variation is unlikely to help. Read the error closely, find its cause, and take a different approach."
            }
            Self::SameFailure { .. } | Self::Backstop { .. } | Self::Judged { .. } => {
                "The edits are not reaching its cause. Test the assumption behind them, then take a different approach."
            }
            Self::SameResult { .. } | Self::NothingNew { .. } => {
                "You already have this information. Decide what it means for the task, and take a different next step."
            }
            Self::Counter { .. } => {
                "If they do not move the task forward, do the work in one command or take a different approach."
            }
        };
        let reason = self.reason(what);
        format!(
            "Automatic loop check (te): {reason}. {advice} If something outside your control blocks you, say so and why."
        )
    }
}
