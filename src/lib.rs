pub mod call;
pub mod config;
pub mod loopguard;
pub mod microskills;
pub mod toolprune;
pub mod usage;
