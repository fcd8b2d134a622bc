//! Has a long session summarised when that pays, and says what that came to.

mod context;
mod estimate;
mod habits;
pub mod reminder;
mod rule;
#[cfg(test)]
mod tests;

pub use context::{KEPT_STEPS, SessionContext};
pub use estimate::{Compaction, Compactions, Possible};
pub use habits::{Habits, LongSession};
pub use rule::{Moment, Plan};

/// The tool that returns what was summarised away.
pub const RECALL: &str = "te_recall";
