//! What a running session tells the engine, whether a hook or a log brings it.

use super::{Answered, DistillerState, Origin, Proposal, Repetition, Session};
use crate::call::Reading;
use crate::mechanisms::compaction::note::Past;
use crate::mechanisms::compaction::{Changed, Habits};
use crate::mechanisms::tools::Tool;
use crate::money::usage::{ModelId, Prices, Request};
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
    Waiting(&'a Prices, &'a Habits),
    /// The repository has a request for the distiller, which waits for whichever session comes first.
    DistillerDue(&'a mut DistillerState),
    /// One of `te`'s own calls has ended, with no `text` if it failed.
    ModelAnswer {
        call: Answered,
        text: Option<&'a str>,
    },
    Repetition(Repetition),
    Call(&'a Reading<'a>),
    /// The model asked for a group of tools. After a failed hook, only the host knows what is `hidden`.
    ToolsWanted {
        group: &'a str,
        hidden: Vec<Tool>,
    },
    Compacted {
        /// The person or DSH started it, even if `te` has asked for one.
        is_unasked: bool,
        past: Past,
        features: &'a Features,
        /// The summary's own.
        request: Option<Request>,
    },
    SummaryFailed {
        is_unasked: bool,
        /// Set where the shim refused it.
        flaw: Option<Flaw>,
    },
    /// The shim would have refused it, but the session could not go on without one.
    PoorSummaryKept(Flaw),
    TurnEnded {
        last_request: Option<Sent>,
    },
}

/// One of the agent's requests, once it has been answered.
pub struct Sent {
    pub request: Request,
    pub changed: Changed,
}

/// What makes an answer no summary.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    ToolCall,
    TooShort,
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
    /// Its first prompt has come. DSH keeps a blank session open for days, so all is decided again.
    FirstPrompt,
    /// `facts_lost` says that its history was compacted, and holds no facts.
    Resumed {
        facts_lost: bool,
    },
    Forked {
        facts_lost: bool,
    },
}

impl StartKind {
    /// No request has been sent, so no change loses a cache.
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Fresh | Self::PresetChanged | Self::FirstPrompt)
    }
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
    pub last_request: Option<Sent>,
    /// Where the request will go, if the host knows.
    pub model: Option<ModelId>,
    pub is_headless: bool,
    pub has_recall: bool,
    pub features: &'a Features,
    pub prices: &'a Prices,
    pub habits: &'a Habits,
}

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident),+ $(,)?) => {
        /// Something that a host may offer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Feature {
            $($(#[$doc])* $name,)+
            #[serde(other)]
            Unknown,
        }

        impl Feature {
            pub const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

features! {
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
    /// A plugin can have a failed request sent again.
    Retrying,
    ToolGuard,
    Profile,
    LaunchEnvironment,
}

/// `None` inside where the host has announced nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Features(pub Option<BTreeSet<Feature>>);

impl Features {
    pub fn all() -> Self {
        Self(Some(Feature::ALL.iter().copied().collect()))
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.0
            .as_ref()
            .is_some_and(|offered| offered.contains(&feature))
    }

    /// Known to be missing, which is more than not announced.
    pub fn lacks(&self, feature: Feature) -> bool {
        self.0.is_some() && !self.has(feature)
    }

    pub fn can_recall(&self) -> bool {
        self.has(Feature::Records) && self.has(Feature::ToolAdding)
    }

    pub fn can_keep_steps(&self) -> bool {
        self.has(Feature::Records) && self.has(Feature::CompactRegion)
    }
}
