//! What the engine decides. An effect holds values; text for the model is English, and the edge words the rest.

use super::{Ask, Change, Lack, Mechanism, Route, ToolPlan};
use crate::loopguard::{Decision, Loop};
use crate::toolprune::way_back;
use crate::usage::cost_model::Quote;

/// What a host needs to keep tools out of a session.
#[derive(Clone, Debug, PartialEq)]
pub struct Hiding {
    pub tools: Vec<String>,
    /// `None` leaves out the sections that the last request did.
    pub sections: Option<Vec<String>>,
    pub way_back: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Teach {
        lines: Vec<String>,
        text: String,
    },
    Hint(String),
    Nudge(Loop),
    /// For the person alone: the nudges are used up, or rounds bring nothing new.
    StillLooping(Loop),
    HideTools(ToolPlan),
    /// A resume, fork or subagent goes without what it did before.
    KeepHidden(Hiding),
    /// `answer` is for a model that asked for them, or called one.
    ShowTools {
        names: Vec<String>,
        answer: Option<String>,
    },
    OfferRecall,
    /// With no `kept_steps`, the host compacts as it does on an overflow.
    Compact {
        tokens: u64,
        kept_steps: Option<usize>,
        is_auto: bool,
    },
    /// The message after a summary. `facts` are in its text.
    Remind {
        text: String,
        facts: Vec<String>,
        is_own: bool,
    },
    SuggestCompacting {
        tokens: u64,
        quote: Quote,
    },
    /// `is_new` the first time for each wait.
    Wait {
        until_ms: i64,
        is_new: bool,
    },
    /// The host is to report reasoning that repeats itself for so many bytes.
    WatchReasoning {
        bytes: u64,
    },
    /// `ends_turn` at the last time that is put up with.
    CutReasoning {
        tokens: u64,
        ends_turn: bool,
    },
    Ask(Ask),
    /// The host is to say where the requests would go, and describe these models too.
    AskRoute(Vec<String>),
    Route(Route),
    CannotRoute(Lack),
}

#[derive(Debug)]
pub struct Decided {
    pub effect: Effect,
    /// False where the gate only records it.
    pub is_applied: bool,
}

impl From<Decision> for Effect {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Nudge(found) => Self::Nudge(found),
            Decision::Notice(found) => Self::StillLooping(found),
        }
    }
}

impl Effect {
    /// What the gate judges it by. Those with none only finish what was let through before.
    pub fn mechanism(&self) -> Option<Mechanism> {
        match self {
            Self::Teach { .. } | Self::Hint(_) => Some(Mechanism::Facts),
            Self::HideTools(_) => Some(Mechanism::Tools),
            Self::KeepHidden(_) | Self::ShowTools { .. } => None,
            Self::Nudge(_) | Self::StillLooping(_) | Self::Ask(_) => Some(Mechanism::Guard),
            Self::WatchReasoning { .. } | Self::CutReasoning { .. } => Some(Mechanism::Guard),
            Self::OfferRecall | Self::Compact { .. } | Self::Remind { .. } => {
                Some(Mechanism::Compaction)
            }
            Self::SuggestCompacting { .. } => Some(Mechanism::Compaction),
            Self::Wait { .. } => Some(Mechanism::Waiting),
            Self::AskRoute(_) | Self::Route(_) | Self::CannotRoute(_) => Some(Mechanism::Routing),
        }
    }

    /// What is kept of it for `/te`.
    pub fn change(&self) -> Option<Change> {
        Some(match self {
            Self::Teach { lines, .. } => Change::Facts(lines.clone()),
            Self::Hint(text) => Change::Hint(text.clone()),
            Self::Nudge(found) => Change::Nudge(found.clone()),
            Self::StillLooping(found) => Change::Notice(found.clone()),
            Self::HideTools(plan) => Change::Tools {
                count: plan.hidden.len(),
                groups: way_back::groups(&plan.hidden)
                    .into_keys()
                    .map(str::to_owned)
                    .collect(),
            },
            Self::Compact { tokens, .. } => Change::Compaction { tokens: *tokens },
            Self::Wait {
                until_ms,
                is_new: true,
            } => Change::Wait {
                until_ms: *until_ms,
            },
            Self::CutReasoning { tokens, .. } => Change::Cut { tokens: *tokens },
            _ => return None,
        })
    }
}
