//! The commands that set `te` up and check it.

pub mod config;
pub mod doctor;
pub mod install;
