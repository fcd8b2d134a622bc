//! What is wrong with a setting.

use crate::config::{Expected, Problem, Source, Warning};
use crate::{messages, say};

pub fn expected(expected: &Expected) -> String {
    match expected {
        Expected::Kind(id) => messages::plain(id),
        Expected::Between(least, most) => say!(
            "expects-between",
            least = least.to_string(),
            most = most.to_string()
        ),
    }
}

pub fn problem(problem: &Problem) -> String {
    let quoted = |text: &str| format!("{text:?}");
    match problem {
        Problem::UnknownKey {
            typed,
            nearest: None,
        } => say!("setting-unknown", typed = quoted(typed)),
        Problem::UnknownKey {
            typed,
            nearest: Some(nearest),
        } => {
            say!("setting-misspelt", typed = quoted(typed), nearest = nearest)
        }
        Problem::BadValue {
            key,
            text,
            expected: kind,
        } => {
            say!(
                "setting-bad-value",
                key = key,
                text = quoted(text),
                expected = expected(kind)
            )
        }
        Problem::Misplaced { key } => say!("setting-misplaced", key = key),
    }
}

pub fn source(source: Source) -> String {
    match source {
        Source::Default => say!("source-default"),
        Source::Checkout => say!("source-checkout"),
        Source::Global => say!("source-global"),
        Source::Repository => say!("source-repository"),
        Source::Environment => say!("source-environment"),
    }
}

pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::Ignored(from, what) => say!(
            "setting-ignored",
            source = source(*from),
            problem = problem(what)
        ),
        Warning::File(text) => text.clone(),
        Warning::Checkout(problem) => super::checkout::problem(problem),
    }
}

pub fn warnings(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(warning).collect()
}
