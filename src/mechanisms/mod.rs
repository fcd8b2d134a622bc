//! The four ways in which `te` changes a session. None of them knows of another.

pub mod compaction;
pub mod facts;
pub mod loops;
pub mod tools;
