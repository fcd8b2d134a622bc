//! The limits that a user set, and what has been spent against them. They hold whatever else is off.

mod account;
mod calendar;
mod tab;

pub use account::{Account, Check, Limit, Notice, Periods, Spent, Used};
pub use calendar::{Calendar, KEPT_MS, Quarters};
pub use tab::{Reach, Tab};
