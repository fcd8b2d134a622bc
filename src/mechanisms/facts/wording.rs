//! How a fact reads. Each says only what was seen, and alike facts share a line.

use super::fact::{Remedy, Subject};
use super::typing;
use crate::call::error::Class;
use crate::call::shell::Dialect;
use std::collections::BTreeSet;

/// A line is `before`, its items, then `after`. Claims with the same frame are one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    before: String,
    item: String,
    separator: &'static str,
    after: String,
}

fn claim(before: &str, item: String, after: &str) -> Claim {
    Claim {
        before: before.to_owned(),
        item,
        separator: ", ",
        after: after.to_owned(),
    }
}

impl Claim {
    pub fn of(subject: &Subject, remedy: Option<&Remedy>) -> Self {
        let repaired = remedy.and_then(|remedy| with_remedy(subject, remedy));
        repaired.unwrap_or_else(|| alone(subject))
    }

    /// The model is to know that this is the file's word, and no session's on this machine.
    pub fn credited_to_checkout(mut self) -> Self {
        self.after.push_str(" (from .te.json)");
        self
    }

    fn shares_line_with(&self, other: &Self) -> bool {
        self.before == other.before && self.after == other.after
    }
}

fn with_remedy(subject: &Subject, remedy: &Remedy) -> Option<Claim> {
    Some(match remedy {
        Remedy::Spelling(form) => claim("", problem(subject), &format!("; `{}` works.", form.text)),
        Remedy::Install {
            command,
            package: Some(package),
        } => {
            let before = format!("Missing until installed: `{} ", command.text);
            Claim {
                separator: " ",
                ..claim(&before, package.clone(), "`.")
            }
        }
        Remedy::Install { command, .. } => {
            let before = format!("Missing until `{}`: ", command.text);
            claim(&before, format!("`{}`", subject.missing_name()?), ".")
        }
        Remedy::Flag { flag, .. } => {
            let after = format!("; adding `{flag}` fixed that.");
            claim("", problem(subject), &after)
        }
        Remedy::Set {
            name,
            value,
            in_powershell,
        } => {
            let dialect = if *in_powershell {
                Dialect::PowerShell
            } else {
                Dialect::Posix
            };
            let setting = match value {
                Some(value) => format!("`{}`", typing::assignment(dialect, name, value)),
                None => format!("`{name}` set"),
            };
            claim("Some commands here need ", setting, ".")
        }
        Remedy::Relabel { .. } => return None,
    })
}

fn alone(subject: &Subject) -> Claim {
    let listed = |heading: &str, item: &str| claim(heading, format!("`{item}`"), ".");
    match subject {
        Subject::Program(name) => listed("Not on PATH: ", name),
        Subject::Module { form, .. } => listed("No such module: ", form),
        Subject::Host(host) => listed("Could not be reached from here: ", host),
        Subject::Probe(command) => listed("Lists nothing here: ", command),
        Subject::Distilled { line, .. } => claim(line, String::new(), ""),
        _ => claim(&problem(subject), String::new(), "."),
    }
}

fn problem(subject: &Subject) -> String {
    match subject {
        Subject::Program(name) => format!("`{name}` is not on PATH"),
        Subject::Module { form, .. } => format!("`{form}` finds no such module"),
        Subject::Dependency { name, .. } => format!("`{name}` is missing"),
        Subject::Form { form, class, name } => match class {
            Class::NoModule | Class::NoProgram => format!("`{form}` cannot find `{name}`"),
            Class::NoPermission => format!("`{form}` is not executable"),
            Class::NoFile => format!("`{form}` finds no such file"),
            _ => format!("`{form}` finds nothing to run"),
        },
        Subject::Label {
            form,
            prefix: Some(prefix),
        } => {
            format!("`{form}` takes test labels without the `{prefix}.` prefix")
        }
        Subject::Label { form, prefix: None } => {
            format!("`{form}` takes dotted test labels (`a.B.c`, not `a::B::c`)")
        }
        Subject::Usage { form, error } => format!("`{form}` has failed with \"{error}\""),
        Subject::Variable(name) => format!("`{name}` is not set"),
        Subject::Host(name) | Subject::Probe(name) | Subject::Distilled { line: name, .. } => {
            name.clone()
        }
    }
}

pub fn lines(claims: &[Claim]) -> Vec<String> {
    let mut groups: Vec<(&Claim, BTreeSet<&str>)> = Vec::new();
    for claim in claims {
        let item = claim.item.as_str();
        match groups
            .iter_mut()
            .find(|(first, _)| first.shares_line_with(claim))
        {
            Some((_, items)) => items.extend([item]),
            None => groups.push((claim, BTreeSet::from([item]))),
        }
    }
    let line = |(first, items): (&Claim, BTreeSet<&str>)| {
        let items = Vec::from_iter(items).join(first.separator);
        format!("{}{items}{}", first.before, first.after)
    };
    groups.into_iter().map(line).collect()
}

pub fn block(lines: &[String]) -> String {
    const FRAME: &str = "Notes from earlier sessions in this repository (te). They may be stale; paths start at its root.";
    if lines.is_empty() {
        String::new()
    } else {
        format!("{FRAME}\n- {}", lines.join("\n- "))
    }
}

pub fn hint(line: &str) -> String {
    format!("A note from earlier sessions in this repository (te), which may be stale: {line}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alike_facts_share_a_line_in_the_order_of_their_names() {
        let program = |name: &str| Subject::Program(name.to_owned());
        let probe = Subject::Probe("git tag".to_owned());
        let subjects = [program("xxd"), probe, program("rg"), program("xxd")];
        let claims = subjects.map(|subject| Claim::of(&subject, None));
        let expected = [
            "Not on PATH: `rg`, `xxd`.",
            "Lists nothing here: `git tag`.",
        ];
        assert_eq!(lines(&claims), expected);
    }
}
