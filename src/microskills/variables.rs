//! Follows TokenEconomizer's environment values, but keeps a value only when it is plainly harmless.

use super::fact::Remedy;
use crate::call::run::Run;
use crate::call::{Digest, digest, safe};

/// The variables that a run sets, each as the remedy that it would be. A safety interlock is none.
pub fn set_by(run: &Run) -> Vec<(String, Remedy)> {
    let in_shell = run.variables.iter().map(|(name, value)| {
        (
            name.as_str(),
            (!value.expands).then_some(value.text.as_str()),
        )
    });
    let code = run
        .arguments
        .iter()
        .map(|word| word.text.as_str())
        .chain([run.input.as_str()]);
    let settings = in_shell.chain(code.flat_map(set_in_python));
    let teachable = settings.filter(|(name, value)| {
        safe::is_ordinary_variable(name)
            && !value.is_some_and(safe::overrides_safeguard)
            && !is_acknowledgement(name, *value)
    });
    let remedy = |(name, value): (&str, Option<&str>)| {
        let value = value
            .filter(|value| safe::is_harmless_variable(name, value))
            .map(str::to_owned);
        (
            name.to_owned(),
            Remedy::Set {
                name: name.to_owned(),
                value,
            },
        )
    };
    teachable.map(remedy).collect()
}

/// A switch that a program will not run without is there to make someone stop and think, whatever its name.
fn is_acknowledgement(name: &str, value: Option<&str>) -> bool {
    let is_yes =
        |value: &str| ["1", "true", "yes", "y"].contains(&value.to_ascii_lowercase().as_str());
    value.is_some_and(is_yes) && !["CI", "DEBUG", "CGO_ENABLED"].contains(&name)
}

/// `os.environ["NAME"] = "value"` and `os.environ.setdefault("NAME", "value")`.
fn set_in_python(code: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    code.split("os.environ")
        .skip(1)
        .take(8)
        .filter_map(|after| {
            let mut parts = after.lines().next()?.split(['\'', '"']);
            let (opening, name, joint, value) =
                (parts.next()?, parts.next()?, parts.next()?, parts.next()?);
            let is_assignment = matches!(
                (opening, joint.replace(' ', "").as_str()),
                ("[", "]=") | (".setdefault(", ",")
            );
            is_assignment.then_some((name, Some(value)))
        })
}

/// What must be run again, with the variable set, to show that it was the cure. Code that sets it is new code.
pub fn retry_keys(name: &str, run: &Run) -> [Digest; 2] {
    [
        digest([name, &run.work().to_string()]),
        digest([name, &run.layers[0].tool]),
    ]
}

/// The success that shows a run to need no variable after all.
pub fn bare_key(run: &Run) -> Digest {
    digest(["bare", &run.work().to_string()])
}
