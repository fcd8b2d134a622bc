//! Ties the mechanisms together: a log's summary, a repository's knowledge and a running session's decisions.

mod asks;
mod knowledge;
mod live;
mod metering;
mod record;
mod summary;

pub use asks::{Ask, Asks, Distillery};
pub use knowledge::{Decisions, Episode, Knowledge};
pub use live::{Live, Outlook, guard_speaks, hides_tools};
pub use record::{Ending, Header, Logged, Origin, Record, Topic};
pub use summary::{RECENT_SESSIONS, ReadOptions, Summary};
