//! What `te` did in a session, as it is stored and shown.

use super::{Flaw, Mechanism, SetByTe};
use crate::mechanisms::compaction::CacheLoss;
use crate::mechanisms::loops::Loop;
use crate::money::budget;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Facts(Vec<String>),
    Hint(String),
    Tools {
        count: usize,
        groups: Vec<String>,
    },
    Nudge(Loop),
    Notice(Loop),
    Compaction {
        tokens: u64,
        /// It was asked for because it pays, not because the context had reached a set size.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        is_auto: Option<bool>,
    },
    FailedSummary(Option<Flaw>),
    CacheLoss(CacheLoss),
    Wait {
        until_ms: i64,
    },
    Cut {
        tokens: u64,
    },
    Budget(budget::Notice),
    Route(SetByTe),
    /// Format 1 stored each as an English sentence.
    Worded {
        kind: String,
        text: String,
    },
}

impl Change {
    /// Its name for programs.
    pub fn kind(&self) -> &str {
        match self {
            Self::Facts(_) => "facts",
            Self::Hint(_) => "hint",
            Self::Tools { .. } => "tools",
            Self::Nudge(_) => "nudge",
            Self::Notice(_) => "notice",
            Self::Compaction { .. } => "compaction",
            Self::FailedSummary(_) => "summary",
            Self::CacheLoss(_) => "cache",
            Self::Wait { .. } => "wait",
            Self::Cut { .. } => "cut",
            Self::Budget(_) => "budget",
            Self::Route(_) => "model",
            Self::Worded { kind, .. } => kind,
        }
    }

    pub fn is_about_a_loop(&self) -> bool {
        matches!(self, Self::Nudge(_) | Self::Notice(_) | Self::Cut { .. })
    }

    /// Set for those that a session's log can confirm.
    pub fn checked_as(&self) -> Option<Mechanism> {
        match self {
            Self::Facts(_) => Some(Mechanism::Facts),
            Self::Tools { .. } => Some(Mechanism::Tools),
            Self::Nudge(_) => Some(Mechanism::Guard),
            Self::Compaction { .. } => Some(Mechanism::Compaction),
            _ => None,
        }
    }
}
