//! Trials: which arm a session is in, and what the arms' costs and signs of quality show.

mod arms;
mod comparison;
mod forecast;
mod in_play;
mod label;
mod signs;
pub mod statistics;
mod task_run;
pub mod tasks;
mod totals;

pub use arms::{Arm, Changes, Enrolment, Refusal, TaskAttempt, Trial};
pub use comparison::{ALIKE_WITHIN, Comparison, Verdict};
pub use forecast::Forecast;
pub use in_play::InPlay;
pub use label::{ArmLabel, CountsFrom};
pub use signs::{SignReader, Signs};
pub use statistics::Figure;
pub use task_run::{FinishedRun, Paired, PlannedRun, TaskRun};
pub use totals::{ArmTotals, Spender, Unit};
