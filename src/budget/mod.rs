//! The limits that a user set, and what has been spent against them. They hold whatever else is off.

mod account;
mod calendar;
mod running_costs;

pub use account::{Account, Check, Limit, Notice, Periods, Spent, Used};
pub use calendar::{Calendar, KEPT_MS, Quarters};
pub use running_costs::{Reach, RunningCosts};
