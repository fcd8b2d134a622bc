//! The commands about what was spent.

pub mod analysis;
mod coverage;
pub mod document;
pub mod export;
pub mod figures;
mod json;
pub mod plan;
pub mod prices;
pub mod report;
pub mod repos;
mod rows;
pub mod scope;
pub mod sections;
pub mod usage;
pub mod why;
