//! Facts about a repository's environment, learned from commands that failed and were repaired.

pub mod checkout;
mod clean;
pub mod distiller;
mod fact;
mod flags;
mod form;
mod git;
mod install;
mod keep;
mod known;
mod labels;
mod learn;
mod lifecycle;
mod machine;
mod missing;
mod notes;
mod outcome;
mod pool;
mod probe;
mod problem;
mod repair;
mod search_path;
mod teach;
mod typing;
mod variables;
mod wording;

pub use clean::{clean_facts, clean_text};
pub use fact::Subject;
pub use learn::{Fact, LearnedFrom, Session, adopt, learn};
pub use machine::{Machine, NoMachine};
pub use notes::{Notes, OldKeys};
pub use pool::{offers, pool};
pub use teach::{Block, Choices, Teacher, Told, Withheld, own_line_id};
