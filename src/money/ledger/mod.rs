//! Counts every request once, whether a hook or the log tells of it first.
//!
//! Hooks append each request to the tail, as a `Line`. The fold moves lines and logs into bills, and sums bills into
//! a `Tally`. What was spent is a tally, plus the tail past that tally's marks.

mod line;
mod reported;
mod tally;

pub use line::{Line, Marks, Numbering};
pub use reported::Reported;
pub use tally::{Spent, Tally};
