//! The commands about what was spent.

mod analysis;
mod findings;
pub mod report;
pub mod repos;
pub mod scope;
pub mod usage;
pub mod why;
