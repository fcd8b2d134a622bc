//! What can be wrong with a setting.

use super::{CheckoutProblem, Source, Threshold, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// The id of the message that says what may be typed.
    Kind(&'static str),
    Between(f64, f64),
}

impl Expected {
    pub fn of(threshold: &Threshold) -> Self {
        if threshold.whole {
            Self::Kind(u32::EXPECTS)
        } else {
            Self::Between(threshold.least, threshold.most)
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    UnknownKey {
        typed: String,
        nearest: Option<String>,
    },
    BadValue {
        key: String,
        text: String,
        expected: Expected,
    },
    /// It belongs in the global file.
    Misplaced { key: String },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    Ignored(Source, Problem),
    /// The store's own words for a file that it cannot read.
    File(String),
    Checkout(CheckoutProblem),
}

impl Warning {
    /// A variable that looks like no setting may be another program's.
    pub fn is_surely_ours(&self) -> bool {
        match self {
            Self::Ignored(
                Source::Environment,
                Problem::UnknownKey {
                    typed,
                    nearest: None,
                },
            ) => ["budget", "limit", "cost"]
                .iter()
                .any(|word| typed.contains(word)),
            _ => true,
        }
    }
}
