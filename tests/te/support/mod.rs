//! Shared by the tests, the demo and the benchmark, each of which uses only a part.
#![allow(dead_code, unused_imports)]

#[cfg(unix)]
pub mod browser;
pub mod dsh;
pub mod log;
pub mod model;
pub mod oracle;
mod request;
pub mod web;
pub mod world;

pub use log::{Log, Use, edit, missing, pwsh, read, refused, sh, tool};
pub use world::World;

pub const HOUR_MS: i64 = 3_600_000;
