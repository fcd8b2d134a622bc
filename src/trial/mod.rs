//! Trials: which arm a session is in, and what the arms' costs and signs of quality show.

mod arms;
mod comparison;
mod mark;
mod signs;
pub mod statistics;
mod tally;
mod task_run;
pub mod tasks;

pub use arms::{Arm, Changes, Enrolment, Refusal, TaskAttempt, Trial};
pub use comparison::{ALIKE_WITHIN, Comparison, Verdict};
pub use mark::Mark;
pub use signs::{SignReader, Signs};
pub use statistics::Figure;
pub use tally::{Spender, Tally, Unit};
pub use task_run::{Outcome, Paired, Place, TaskRun};
