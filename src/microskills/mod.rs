//! Facts about a repository's environment, learned from commands that failed and were repaired.

pub mod distiller;
mod fact;
mod flags;
mod form;
mod install;
mod labels;
mod learn;
mod lifecycle;
mod notes;
mod outcome;
mod probe;
mod problem;
mod repair;
mod teach;
mod variables;
mod wording;

pub use fact::Subject;
pub use learn::{Fact, Session, learn};
pub use notes::Notes;
pub use teach::{Block, Choices, Machine, Teacher, Told, Withheld, own_line_id};
