//! The commands about what was spent.

mod advice;
pub mod analysis;
mod days;
pub mod document;
pub mod export;
pub mod figures;
mod findings;
pub mod prices;
pub mod report;
pub mod repos;
mod rows;
pub mod scope;
mod tools;
pub mod usage;
pub mod why;
