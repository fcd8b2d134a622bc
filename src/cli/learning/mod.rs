//! The commands about what `te` learns from sessions.

pub mod facts;
pub mod fold;
pub mod replay;
pub mod reset;
mod share;
pub mod tools;
