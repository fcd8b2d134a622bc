//! What a running session tells the engine, whether a hook or a log brings it.

use super::{Origin, Proposal, Repetition, Session};
use crate::call::Reading;
use crate::compaction::Habits;
use crate::compaction::reminder::Summarised;
use crate::toolprune::Tool;
use crate::usage::{ModelId, Prices, Request};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

pub enum Event<'a> {
    Start(Start<'a>),
    Prompt {
        origin: Origin,
        text: &'a str,
    },
    /// The answer to `Effect::AskRoute`, or the person's own pick.
    Route {
        proposal: &'a Proposal,
        is_headless: bool,
    },
    /// A request is about to be sent.
    Step(Step<'a>),
    /// A request that waits for off-peak asks whether it still must.
    Waiting(&'a Prices),
    Repetition(Repetition<'a>),
    Call(&'a Reading<'a>),
    /// The model asked for a group of tools. After a failed hook, only the host knows what is `hidden`.
    ToolsWanted {
        group: &'a str,
        hidden: Vec<Tool>,
    },
    Compacted {
        summarised: Summarised,
        features: &'a Features,
    },
    TurnEnded {
        last_request: Option<Request>,
    },
}

impl Event<'_> {
    /// Most events are spared reading what the repository knows.
    pub fn needs_knowledge(&self) -> bool {
        match self {
            Self::Start(_) | Self::Compacted { .. } => true,
            Self::Call(reading) => !reading.errors.is_empty(),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StartKind {
    Fresh,
    /// The person chose another preset before the first prompt.
    PresetChanged,
    /// `facts_lost` says that its history was compacted, and holds no facts.
    Resumed {
        facts_lost: bool,
    },
    Forked {
        facts_lost: bool,
    },
}

pub struct Start<'a> {
    pub kind: StartKind,
    pub is_subagent: bool,
    /// The session that a fork or a subagent comes from, if that is known.
    pub parent: Option<&'a Session>,
    /// `None` if the host sent no list.
    pub catalog: Option<Vec<Tool>>,
    /// The tools of the last request, if there was one.
    pub offered: Option<Vec<String>>,
    pub features: &'a Features,
}

pub struct Step<'a> {
    pub last_request: Option<Request>,
    /// Where the request will go, if the host knows.
    pub model: Option<ModelId>,
    pub is_headless: bool,
    pub has_recall: bool,
    pub features: &'a Features,
    pub prices: &'a Prices,
    pub habits: Habits,
}

/// Something that a host may offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    ToolList,
    ToolHiding,
    ToolAdding,
    /// A step's tools can still change after its hooks have run.
    LateTools,
    LastRequest,
    /// The session's own record can be read.
    Records,
    CompactRegion,
    CompactAll,
    /// The user has neither turned compaction off nor replaced it.
    StockCompaction,
    Commands,
    ModelCalls,
    ModelInfo,
    LogFlush,
    LogPath,
    Stopping,
    Profile,
    LaunchEnvironment,
    #[serde(other)]
    Unknown,
}

impl Feature {
    pub const ALL: [Self; 17] = [
        Self::ToolList,
        Self::ToolHiding,
        Self::ToolAdding,
        Self::LateTools,
        Self::LastRequest,
        Self::Records,
        Self::CompactRegion,
        Self::CompactAll,
        Self::StockCompaction,
        Self::Commands,
        Self::ModelCalls,
        Self::ModelInfo,
        Self::LogFlush,
        Self::LogPath,
        Self::Stopping,
        Self::Profile,
        Self::LaunchEnvironment,
    ];
}

/// `None` inside where the host has announced nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Features(pub Option<BTreeSet<Feature>>);

impl Features {
    pub fn all() -> Self {
        Self(Some(Feature::ALL.into()))
    }

    pub fn are_announced(&self) -> bool {
        self.0.is_some()
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.0
            .as_ref()
            .is_some_and(|offered| offered.contains(&feature))
    }

    /// Known to be missing, which is more than not announced.
    pub fn lacks(&self, feature: Feature) -> bool {
        self.are_announced() && !self.has(feature)
    }

    pub fn can_recall(&self) -> bool {
        self.has(Feature::Records) && self.has(Feature::ToolAdding)
    }

    pub fn can_keep_steps(&self) -> bool {
        self.has(Feature::Records) && self.has(Feature::CompactRegion)
    }
}
