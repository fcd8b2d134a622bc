//! Turns what the lower layers report, which is values, into sentences for a person.

pub mod gaps;
