//! Whether a run lets time pass.

use super::run::Run;
use super::shell::Word;
use super::vocabulary::Intent;

pub fn waits(run: &Run) -> bool {
    let is_wait = |(at, word): (usize, &Word)| {
        let may_be_a_verb = at < 3 || word.is_option();
        may_be_a_verb && ["--watch", "--wait", "watch", "wait"].contains(&word.text.as_str())
    };
    match run.intent {
        Intent::Wait => run.enclosed || !is_a_moment(run),
        Intent::Other | Intent::Remote => run.arguments.iter().enumerate().any(is_wait),
        _ => false,
    }
}

/// A sleep of under a second, in which nothing will have changed.
fn is_a_moment(run: &Run) -> bool {
    let is_in_milliseconds = run.has_argument(|text| text.to_ascii_lowercase().starts_with("-m"));
    let second = if is_in_milliseconds { 1000.0 } else { 1.0 };
    let length = run
        .operands()
        .next()
        .map(|word| word.text.trim_end_matches('s'));
    let length = length.and_then(|text| text.parse::<f64>().ok());
    run.tool().ends_with("sleep") && length.is_some_and(|length| length < second)
}

#[cfg(test)]
mod tests {
    use crate::call::Reading;
    use crate::call::example::{PLACE, sh};

    #[test]
    fn a_moment_is_no_wait() {
        for (line, waits) in [
            ("sleep 30; ./status", true),
            ("sleep 0.5m", true),
            ("sleep $DELAY", true),
            ("until ./ready; do sleep 0.2; done", true),
            ("gh run watch 7", true),
            ("Start-Sleep -Milliseconds 1500", true),
            ("sleep 0; ./status", false),
            ("sleep 0.1s", false),
            ("Start-Sleep -Milliseconds 100", false),
        ] {
            let call = sh(line, "", 0);
            assert_eq!(Reading::of(&call, &PLACE).is_waiting(), waits, "{line}");
        }
    }
}
