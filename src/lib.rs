//! `te` makes DeepSeek Harness cheaper to run. The library exists for the binary and its tests, and is no stable API.
//!
//! A module imports only from those listed after it.

// The two ways in, and what they say.
pub mod cli;
pub mod hook;

pub mod wording;

// Every figure, and the reading of logs that it rests on.
pub mod report;

pub mod fold;

// The world outside.
pub mod environment;

pub mod dsh;

pub mod store;

pub mod messages;
pub mod os;

// The rest is pure: `clippy.toml` lists what it may not touch.
#[forbid(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod session;

#[forbid(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod mechanisms;

#[forbid(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod money;

#[forbid(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod config;

#[forbid(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod call;

mod bounded;
