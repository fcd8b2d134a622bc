//! How a fact reads. Each says only what was seen, and alike facts share a line.

use super::fact::{Remedy, Subject};
use crate::call::trouble::Class;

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
        match (subject, remedy) {
            (_, Some(Remedy::Spelling(form))) => {
                claim("", problem(subject), &format!("; `{}` works.", form.text))
            }
            (
                _,
                Some(Remedy::Install {
                    command,
                    package: Some(package),
                }),
            ) => {
                let before = format!("Missing until installed: `{} ", command.text);
                Self {
                    separator: " ",
                    ..claim(&before, package.clone(), "`.")
                }
            }
            (
                Subject::Program(name)
                | Subject::Module { name, .. }
                | Subject::Dependency { name, .. },
                Some(Remedy::Install { command, .. }),
            ) => claim(
                &format!("Missing until `{}`: ", command.text),
                format!("`{name}`"),
                ".",
            ),
            (_, Some(Remedy::Flag { flag, .. })) => claim(
                "",
                problem(subject),
                &format!("; adding `{flag}` fixed that."),
            ),
            (Subject::Variable(_), Some(Remedy::Set { name, value })) => {
                let setting = value
                    .as_ref()
                    .map_or(format!("`{name}` set"), |value| format!("`{name}={value}`"));
                claim("Some commands here need ", setting, ".")
            }
            (Subject::Program(name), _) => claim("Not on PATH: ", format!("`{name}`"), "."),
            (Subject::Module { form, .. }, _) => {
                claim("No such module: ", format!("`{form}`"), ".")
            }
            (Subject::Host(host), _) => {
                claim("Could not be reached from here: ", format!("`{host}`"), ".")
            }
            (Subject::Probe(command), _) => {
                claim("Lists nothing here: ", format!("`{command}`"), ".")
            }
            (Subject::Distilled { line, .. }, _) => claim(line, String::new(), ""),
            _ => claim(&problem(subject), String::new(), "."),
        }
    }
}

fn problem(subject: &Subject) -> String {
    match subject {
        Subject::Program(name) => format!("`{name}` is not on PATH"),
        Subject::Module { form, .. } => format!("`{form}` finds no such module"),
        Subject::Dependency { name, .. } => format!("`{name}` is missing"),
        Subject::Form {
            form,
            class: Class::NoModule | Class::NoProgram,
            name,
        } => {
            format!("`{form}` cannot find `{name}`")
        }
        Subject::Form {
            form,
            class: Class::NoPermission,
            ..
        } => format!("`{form}` is not executable"),
        Subject::Form {
            form,
            class: Class::NoFile,
            ..
        } => format!("`{form}` finds no such file"),
        Subject::Form { form, .. } => format!("`{form}` finds nothing to run"),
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
    let mut groups: Vec<(&Claim, Vec<&str>)> = Vec::new();
    for claim in claims {
        match groups
            .iter_mut()
            .find(|(first, _)| first.before == claim.before && first.after == claim.after)
        {
            Some((_, items)) if items.contains(&claim.item.as_str()) => {}
            Some((_, items)) => items.push(&claim.item),
            None => groups.push((claim, vec![&claim.item])),
        }
    }
    let line = |(first, mut items): (&Claim, Vec<&str>)| {
        items.sort_unstable();
        format!(
            "{}{}{}",
            first.before,
            items.join(first.separator),
            first.after
        )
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
