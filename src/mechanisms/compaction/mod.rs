//! Has a long session summarised when that pays, says what that came to, and watches the cache.

mod context;
mod estimate;
pub mod files;
mod habits;
pub mod note;
pub mod quotes;
mod rule;
mod steps;
#[cfg(test)]
mod tests;
mod trace;
mod watch;

pub use context::{KEPT_STEPS, KEPT_TOKENS, SessionContext};
pub use estimate::{Compaction, Estimate, Possible};
pub use habits::{Habits, RouteHabits};
pub use rule::{Moment, Obstacle, Plan, least_context};
pub use trace::Trace;
pub use watch::{CacheLoss, CacheWatch, Changed, Culprit, MOST_CULPRITS};

/// The tool that returns what was summarised away.
pub const RECALL: &str = "te_recall";
