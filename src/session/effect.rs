//! What the engine decides. An effect holds values; text for the model is English, and the edge words the rest.

use super::{Ask, Change, Flaw, Mechanism, NoWait, Route, SetByTe, ToolPlan, Unavailable};
use crate::mechanisms::compaction::CacheLoss;
use crate::mechanisms::loops::{Decision, Loop};
use crate::mechanisms::tools::way_back;
use crate::money::usage::cost_model::Quote;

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
    /// Marks a summary as `te`'s own in the log, where the last note is still in the history.
    NoteStillHolds,
    /// The message after a summary. `facts` are in its text.
    Note {
        text: String,
        facts: Vec<String>,
        is_own: bool,
    },
    /// The host is to ask for each summary at the session's effort, and to refuse an answer that is none.
    WatchSummaries,
    SummaryFailed(Option<Flaw>),
    PoorSummaryKept(Flaw),
    CacheLoss(CacheLoss),
    SuggestCompacting {
        tokens: u64,
        quote: Quote,
    },
    /// `is_new` the first time for each wait.
    Wait {
        until_ms: i64,
        is_new: bool,
    },
    /// A turn that was to wait goes at the peak price.
    NoWait(NoWait),
    /// The host is to report reasoning that repeats itself for so many bytes.
    WatchReasoning {
        bytes: u64,
    },
    /// The step is then tried again.
    CutReasoning {
        tokens: u64,
    },
    AskForGuard(Ask),
    AskDistiller(Ask),
    /// The distiller's answer is to be judged. With none, its request may be handed over once more.
    Distilled(Option<String>),
    /// The host is to say where the requests would go, and describe these models too.
    AskRoute(Vec<String>),
    /// `news` comes the first time.
    Route {
        to: Route,
        news: Option<SetByTe>,
    },
    CannotRoute(Unavailable),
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
            Self::AskDistiller(_) | Self::Distilled(_) => Some(Mechanism::Facts),
            Self::HideTools(_) => Some(Mechanism::Tools),
            Self::KeepHidden(_) | Self::ShowTools { .. } => None,
            Self::Nudge(_) | Self::StillLooping(_) | Self::AskForGuard(_) => Some(Mechanism::Guard),
            Self::WatchReasoning { .. } | Self::CutReasoning { .. } => Some(Mechanism::Guard),
            Self::OfferRecall | Self::Compact { .. } | Self::Note { .. } | Self::NoteStillHolds => {
                Some(Mechanism::Compaction)
            }
            Self::WatchSummaries | Self::SummaryFailed(_) | Self::PoorSummaryKept(_) => {
                Some(Mechanism::Compaction)
            }
            Self::SuggestCompacting { .. } | Self::CacheLoss(_) => Some(Mechanism::Compaction),
            Self::Wait { .. } | Self::NoWait(_) => Some(Mechanism::Waiting),
            Self::AskRoute(_) | Self::Route { .. } | Self::CannotRoute(_) => {
                Some(Mechanism::Routing)
            }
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
            Self::Compact {
                tokens, is_auto, ..
            } => Change::Compaction {
                tokens: *tokens,
                is_auto: Some(*is_auto),
            },
            Self::SummaryFailed(flaw) => Change::FailedSummary(*flaw),
            Self::CacheLoss(loss) => Change::CacheLoss(loss.clone()),
            Self::Wait {
                until_ms,
                is_new: true,
            } => Change::Wait {
                until_ms: *until_ms,
            },
            Self::CutReasoning { tokens } => Change::Cut { tokens: *tokens },
            Self::Route { news, .. } => Change::Route(news.clone()?),
            _ => return None,
        })
    }
}
