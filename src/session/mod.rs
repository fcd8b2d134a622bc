//! Ties the mechanisms together: a running session's decisions, a log's summary and a repository's knowledge.
//!
//! Hooks and replay both give an `Event` to `Session::step`, and get effects that have passed the `Gate`.

mod asks;
mod change;
mod effect;
mod engine;
mod event;
mod gate;
mod knowledge;
mod known;
mod metering;
mod record;
mod repetition;
mod requests;
mod route;
mod seen;
mod summary;
mod tools;

pub use asks::{Answered, Ask, Asks, DistillerState};
pub use change::Change;
pub use effect::{Decided, Effect, Hiding};
pub use engine::Session;
pub use event::{Event, Feature, Features, Flaw, Sent, Start, StartKind, Step};
pub use gate::{Gate, Mechanism};
pub use knowledge::{Decisions, Episode, Knowledge, MissingPrograms, Reset};
pub use known::{Known, Toolbox};
pub use record::{Ending, Header, Logged, Origin, Record, Topic};
pub use repetition::Repetition;
pub use requests::NoWait;
pub use route::{Proposal, Route, Routing, SetByTe, Unavailable};
pub use seen::Seen;
pub use summary::{RECENT_SESSIONS, ReadOptions, Summary};
pub use tools::{ToolPlan, WAY_BACK};
