//! Turns what the lower layers report, which is values, into sentences for a person.

mod announcement;
pub mod budgets;
mod checkout;
pub mod effects;
pub mod gaps;
pub mod settings;
pub mod window;

pub use announcement::Announcement;
