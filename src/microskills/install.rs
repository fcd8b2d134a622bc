//! An install, as the remedies that it could be.

use super::fact::{Form, Need, Remedy, Subject};
use super::form;
use crate::call::run::Run;
use crate::call::shell::Word;
use crate::call::vocabulary::{Ecosystem, QUIET_FLAGS};
use crate::call::{Reading, path, safe};

const MAX_WORDS: usize = 24;
const PLAIN_FLAGS: &str = "-y,--yes,-e,-r,-U,--upgrade,--user,-g,-D,--save-dev,--dev,--locked,--extra,--all-extras,--frozen-lockfile";

pub struct Install {
    ecosystem: Ecosystem,
    /// It goes into the checkout, and so puts nothing on PATH.
    is_into_checkout: bool,
    /// Each package as typed, with the command that installs it alone.
    pub packages: Vec<(String, Remedy)>,
    pub whole: Remedy,
}

impl Install {
    /// `None` if it cannot be repeated safely as written: `sudo`, another index, an override.
    pub fn of(reading: &Reading, run: &Run) -> Option<Self> {
        let kept = run
            .arguments
            .iter()
            .filter(|word| !QUIET_FLAGS.contains(&word.text.as_str()));
        let words: Vec<String> = kept.map(typeable).collect::<Option<_>>()?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (flags, operands): (Vec<&str>, Vec<&str>) =
            words.iter().partition(|word| word.starts_with('-'));
        let is_plain = words.len() <= MAX_WORDS
            && flags
                .iter()
                .all(|flag| PLAIN_FLAGS.split(',').any(|plain| plain == *flag));
        if !is_plain
            || run.is_privileged()
            || run
                .variables
                .iter()
                .any(|(name, _)| name != "DEBIAN_FRONTEND")
        {
            return None;
        }
        let is_from_checkout = operands.is_empty()
            || operands
                .iter()
                .any(|word| !safe::is_name(package_name(word)))
            || flags.iter().any(|flag| ["-e", "-r"].contains(flag));
        let is_into_checkout = matches!(run.ecosystem, Ecosystem::Node | Ecosystem::Php)
            && !flags.contains(&"-g")
            || run.subcommand() == Some("add") && run.ecosystem != Ecosystem::Any;
        let installer = form::build(
            reading,
            run,
            run.spelling.len(),
            is_from_checkout || is_into_checkout,
        )?;
        let with = |words: &[&str]| Form {
            text: [&[installer.text.as_str()], words].concat().join(" "),
            needs: installer.needs.clone(),
        };
        let alone = |word: &&str| {
            let (name, mut command) = (package_name(word), with(&flags));
            // A registry's copy of the project itself would shadow the code that is being worked on.
            command.needs.extend(
                ["", "src/", "lib/"]
                    .map(|folder| Need::NoPath(format!("{folder}{name}/__init__.py"))),
            );
            (
                name.to_owned(),
                Remedy::Install {
                    command,
                    package: Some((*word).to_owned()),
                },
            )
        };
        let packages = if is_from_checkout {
            Vec::new()
        } else {
            operands.iter().map(alone).collect()
        };
        let mut command = with(&words);
        for word in operands.iter().filter(|word| {
            is_from_checkout && word.contains(['.', '/']) && !word.contains(['=', '['])
        }) {
            let file = path::resolve(run.directory.as_deref(), word, &reading.place.home)?;
            let inside = path::below(&reading.place.root, &file)?;
            command
                .needs
                .extend((!inside.is_empty()).then(|| Need::Path(inside.to_owned())));
        }
        Some(Self {
            ecosystem: run.ecosystem,
            is_into_checkout,
            packages,
            whole: Remedy::Install {
                command,
                package: None,
            },
        })
    }

    /// The part of it that names what was missing. npm's `redis` is not Python's, and neither is the system's.
    pub fn naming(&self, subject: &Subject) -> Option<&Remedy> {
        let (name, wanted) = match subject {
            Subject::Program(name) if !self.is_into_checkout => (name, Ecosystem::Any),
            Subject::Module { name, .. } => (name, Ecosystem::Python),
            Subject::Dependency { name, ecosystem } => (name, *ecosystem),
            _ => return None,
        };
        let names_it = |package: &str| match package.strip_prefix("python3-") {
            Some(module) => is_same_name(module, name),
            None => {
                (wanted == Ecosystem::Any || wanted == self.ecosystem)
                    && is_same_name(package, name)
            }
        };
        self.packages
            .iter()
            .find(|(package, _)| names_it(package))
            .map(|(_, remedy)| remedy)
    }

    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.packages
            .iter()
            .map(|(_, remedy)| remedy)
            .chain([&self.whole])
    }
}

/// A shell would expand the brackets of `.[dev]`, so they get their quotes back.
fn typeable(word: &Word) -> Option<String> {
    let is_setting = word.text.contains('=') && !word.text.contains("==");
    let is_safe = !word.expands
        && !is_setting
        && safe::is_token(&word.text.replacen('[', "", 1).replacen(']', "", 1));
    is_safe.then(|| {
        if word.text.contains(['[', ']']) {
            format!("'{}'", word.text)
        } else {
            word.text.clone()
        }
    })
}

pub fn package_name(word: &str) -> &str {
    word.split('=').next().unwrap_or(word)
}

fn is_same_name(package: &str, name: &str) -> bool {
    package
        .replace('_', "-")
        .eq_ignore_ascii_case(&name.replace('_', "-"))
}
