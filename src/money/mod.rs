//! What requests cost, what has been spent, and the limits and trials that go by it.

pub mod budget;
pub mod ledger;
pub mod trial;
pub mod usage;
