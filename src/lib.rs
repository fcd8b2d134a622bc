//! `te` makes DeepSeek Harness cheaper to run. The library exists for the binary and its tests, and is no stable API.
//!
//! A module imports only from those listed after it. From `session` on they are pure.

pub mod cli;
pub mod hook;

pub mod wording;

pub mod fold;

pub mod environment;

pub mod dsh;

pub mod store;

pub mod messages;
pub mod os;

pub mod session;

pub mod budget;
pub mod compaction;
pub mod trial;

pub mod microskills;
pub mod toolprune;
pub mod usage;

pub mod config;

pub mod loopguard;

pub mod call;

mod bounded;
