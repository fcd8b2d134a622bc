//! Test labels, and the other shape that a runner may want them in.

use super::fact::Subject;
use crate::call::run::Run;
use crate::call::safe;
use crate::call::vocabulary::Intent;

/// Each may become a subject, and each subject costs a pass over the command.
const MAX_LABELS: usize = 24;

/// The first operands of a test run that name tests and not files.
pub fn labels(run: &Run) -> impl Iterator<Item = &str> {
    let operands = run.operands().map(|word| word.text.as_str());
    let labels = operands.filter(|text| run.intent == Intent::Test && is_label(text));
    labels.take(MAX_LABELS)
}

fn is_label(text: &str) -> bool {
    let is_file = text.contains('/') || text.ends_with(".py");
    text.contains("::") || text.contains('.') && !is_file
}

/// A label in the other shape: with dots for `::`, or else without its first part.
#[derive(Debug, PartialEq)]
pub struct Reshaped {
    pub dropped_prefix: Option<String>,
    pub label: String,
}

pub fn reshaped(label: &str) -> Option<Reshaped> {
    if label.contains("::") {
        return Some(Reshaped {
            dropped_prefix: None,
            label: label.replace("::", "."),
        });
    }
    let (prefix, rest) = label.split_once('.')?;
    safe::is_name(prefix).then(|| Reshaped {
        dropped_prefix: Some(prefix.to_owned()),
        label: rest.to_owned(),
    })
}

/// The shapes of a run's labels, each as something that `form` may not take.
pub fn subjects(run: &Run, form: &str) -> Vec<Subject> {
    let subject = |reshaped: Reshaped| Subject::Label {
        form: form.to_owned(),
        prefix: reshaped.dropped_prefix,
    };
    let mut subjects: Vec<Subject> = labels(run).filter_map(reshaped).map(subject).collect();
    subjects.dedup();
    subjects
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::Reading;
    use crate::call::example::{PLACE, sh};

    #[test]
    fn a_long_list_of_labels_gives_few_subjects() {
        for (label, expected) in [("a{}.b", MAX_LABELS), ("tests.b{}", 1)] {
            let labels = (0..1000).map(|n| label.replace("{}", &n.to_string()));
            let call = sh(
                &format!("pytest {}", Vec::from_iter(labels).join(" ")),
                "",
                0,
            );
            let run = &Reading::of(&call, &PLACE).script.runs[0];
            assert_eq!(subjects(run, "pytest").len(), expected);
        }
    }

    #[test]
    fn a_label_has_one_other_shape() {
        for (label, other) in [
            ("tests.cart.Sum", Some("cart.Sum")),
            ("cart::Sum::test_a", Some("cart.Sum.test_a")),
            ("3.14", None),
        ] {
            let found = reshaped(label).map(|reshaped| reshaped.label);
            assert_eq!(found.as_deref(), other);
        }
    }
}
