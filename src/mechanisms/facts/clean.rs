//! Holds what an earlier `te` stored to today's rule. The command lines are gone, so a missing thing keeps its name
//! only if that is in the vocabulary, was then installed, or is a host under a known domain. No id changes.

use super::fact::{Remedy, Subject};
use super::install::package_name;
use super::known::Known;
use super::learn::Fact;
use super::machine::Machine;
use super::missing::is_address;

pub fn clean_facts(facts: &mut Vec<Fact>, machine: &dyn Machine) {
    facts.retain_mut(|fact| {
        let remedies = fact.repairs.iter().map(|repair| &repair.remedy);
        let known = known_for(&fact.subject, remedies, machine);
        fact.repairs
            .retain_mut(|repair| clean_remedy(&mut repair.remedy, &known));
        known.subject(&fact.subject)
    });
}

/// For the record of a hint or a nudge: whatever it quotes that is not known becomes `…`.
pub fn clean_text(text: &str, machine: &dyn Machine) -> String {
    let known = Known::on(machine);
    let is_known = |quote: &str| match quote.split_once('=') {
        Some((name, value)) if !quote.contains(' ') && !name.starts_with('-') => {
            known.value(name, value)
        }
        _ => known.command(quote),
    };
    let mut pieces: Vec<&str> = text.split('`').collect();
    for quote in pieces.iter_mut().skip(1).step_by(2) {
        if !is_known(quote) {
            *quote = "…";
        }
    }
    pieces.join("`")
}

pub(super) fn known_for<'a, 'r>(
    subject: &Subject,
    mut remedies: impl Iterator<Item = &'r Remedy>,
    machine: &'a dyn Machine,
) -> Known<'a> {
    let known = Known::on(machine);
    let installed = |remedy: &'r Remedy| match remedy {
        Remedy::Install { package, .. } => package.as_deref(),
        _ => None,
    };
    match (subject, remedies.find_map(installed)) {
        (Subject::Host(host), _) if is_address(host) => known.with(host),
        (_, Some(package)) => known
            .with(package_name(package))
            .with(subject.missing_name().unwrap_or_default()),
        _ => known,
    }
}

/// Returns whether it may stay. A variable stays without its value.
pub(super) fn clean_remedy(remedy: &mut Remedy, known: &Known) -> bool {
    match remedy {
        Remedy::Set { name, value, .. } => drop(value.take_if(|value| !known.value(name, value))),
        // It put `./` before a script in the home folder too.
        Remedy::Spelling(form) => form.text = form.text.replacen(". ./~/", ". ~/", 1),
        _ => {}
    }
    known.remedy(remedy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_loses_only_the_quotes_that_are_not_known() {
        for (text, cleaned) in [
            ("5 times, last from `pytest`", "5 times, last from `pytest`"),
            ("5 times, last from `swordfish`", "5 times, last from `…`"),
            (
                "`./gradlew` fails; `sh ./gradlew --password ab test` works.",
                "`./gradlew` fails; `…` works.",
            ),
            ("Not on PATH: `rg`, `fYcGWb1`.", "Not on PATH: `rg`, `…`."),
            (
                "Could not be reached from here: `my.swordfish`, `pypi.org`.",
                "Could not be reached from here: `…`, `pypi.org`.",
            ),
            (
                "need `APP_ENV=test`, `APP_CONFIG=sword-fish`.",
                "need `APP_ENV=test`, `…`.",
            ),
        ] {
            assert_eq!(clean_text(text, &["gradlew"]), cleaned);
        }
    }
}
