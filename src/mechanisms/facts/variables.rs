//! Follows TokenEconomizer's environment values, but keeps a value only when it is known to be harmless.

use super::fact::Remedy;
use super::keep::Keepable;
use crate::call::run::Run;
use crate::call::shell::Dialect;
use crate::call::{Digest, digest, safe};

const MAX_SETTINGS: usize = 16;

/// A variable that a run sets.
pub struct Setting<'a> {
    pub name: &'a str,
    /// `None` if only the shell knows it.
    value: Option<&'a str>,
}

impl Setting<'_> {
    pub fn remedy(&self, keep: &Keepable) -> Remedy {
        let value = self
            .value
            .filter(|value| keep.known.value(self.name, value));
        Remedy::Set {
            name: self.name.to_owned(),
            value: value.map(str::to_owned),
            in_powershell: keep.reading.dialect() == Dialect::PowerShell,
        }
    }

    fn may_be_taught(&self) -> bool {
        let overrides = self.value.is_some_and(safe::overrides_safeguard);
        let is_interlock = overrides || is_acknowledgement(self.name, self.value);
        safe::is_ordinary_variable(self.name) && !is_interlock
    }
}

/// The variables that a run sets, in the shell or in its code. A safety interlock is none.
pub fn set_by(run: &Run) -> impl Iterator<Item = Setting<'_>> {
    let in_shell = run.variables.iter().map(|(name, value)| Setting {
        name,
        value: (!value.expands).then_some(&value.text),
    });
    let code = run
        .arguments
        .iter()
        .map(|word| &word.text)
        .chain([&run.input]);
    let in_code = code.flat_map(|code| set_in_python(code));
    let settings = in_shell.chain(in_code).filter(Setting::may_be_taught);
    settings.take(MAX_SETTINGS)
}

/// A switch that a program will not run without is there to make someone stop and think, whatever its name.
fn is_acknowledgement(name: &str, value: Option<&str>) -> bool {
    let is_yes =
        |value: &str| ["1", "true", "yes", "y"].contains(&value.to_ascii_lowercase().as_str());
    value.is_some_and(is_yes) && !["CI", "DEBUG", "CGO_ENABLED"].contains(&name)
}

/// `os.environ["NAME"] = "value"` and `os.environ.setdefault("NAME", "value")`.
fn set_in_python(code: &str) -> impl Iterator<Item = Setting<'_>> {
    let uses = code.split("os.environ").skip(1).take(8);
    uses.filter_map(|after| {
        let mut parts = after.lines().next()?.split(['\'', '"']);
        let opening = parts.next()?;
        let name = parts.next()?;
        let joint = parts.next()?.replace(' ', "");
        let value = Some(parts.next()?);
        let is_assignment = matches!(
            (opening, joint.as_str()),
            ("[", "]=") | (".setdefault(", ",")
        );
        is_assignment.then_some(Setting { name, value })
    })
}

/// A variable that is set in the shell cures an error if the same work then succeeds.
pub fn same_work_key(name: &str, run: &Run) -> Digest {
    digest([name, &run.work().to_string()])
}

/// Code that sets a variable is new code, so only its tool can be the same.
pub fn same_tool_key(name: &str, run: &Run) -> Digest {
    digest([name, &run.layers[0].tool])
}

/// The success that shows a run to need no variable after all.
pub fn bare_key(run: &Run) -> Digest {
    run.masked_work("bare")
}
