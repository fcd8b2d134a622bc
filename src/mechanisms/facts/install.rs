//! An install, as the remedies that it could be.

use super::fact::{Form, Need, Remedy, Subject};
use super::{form, typing};
use crate::call::run::Run;
use crate::call::shell::Word;
use crate::call::vocabulary::{Ecosystem, QUIET_FLAGS, is_listed};
use crate::call::{Reading, path, safe};

const MAX_WORDS: usize = 24;
const PLAIN_FLAGS: &str = "-y,--yes,-e,-r,-U,--upgrade,--user,-g,-D,--save-dev,--dev,--locked,--extra,--all-extras,--frozen-lockfile";

pub struct Install {
    ecosystem: Ecosystem,
    /// It goes into the checkout, and so puts nothing on PATH.
    is_into_checkout: bool,
    /// Empty if it installs what the checkout asks for.
    pub packages: Vec<Package>,
    pub whole: Remedy,
}

pub struct Package {
    name: String,
    /// The command that installs it alone.
    remedy: Remedy,
}

impl Install {
    /// `None` if it cannot be repeated safely as written: `sudo`, another index, an override.
    pub fn of(reading: &Reading, run: &Run) -> Option<Self> {
        let words = plain_words(reading, run)?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (flags, operands): (Vec<&str>, Vec<&str>) =
            words.iter().partition(|word| word.starts_with('-'));
        let names_packages = !operands.is_empty()
            && operands
                .iter()
                .all(|word| safe::is_name(package_name(word)));
        let restores = run.subcommand() == Some("restore");
        let is_from_checkout =
            !names_packages || restores || flags.contains(&"-e") || flags.contains(&"-r");
        let is_into_checkout = is_into_checkout(run);
        let in_its_folder = is_from_checkout || is_into_checkout;
        let installer = form::build(reading, run, run.spelling.len(), in_its_folder)?;
        let mut command = with_arguments(&installer, &words);
        let mut packages = Vec::new();
        for operand in operands {
            if !is_from_checkout {
                packages.push(Package::of(operand, with_arguments(&installer, &flags)));
            } else if operand.contains(['.', '/']) && !operand.contains(['=', '[']) {
                let file = path::resolve(run.directory.as_deref(), operand, &reading.place.home)?;
                let inside = path::below(&reading.place.root, &file)?;
                command
                    .needs
                    .extend((!inside.is_empty()).then(|| Need::Path(inside.to_owned())));
            }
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
        let is_its_ecosystem = wanted == Ecosystem::Any || wanted == self.ecosystem;
        let names_it = |package: &&Package| match package.name.strip_prefix("python3-") {
            Some(module) => is_same_name(module, name),
            None => is_its_ecosystem && is_same_name(&package.name, name),
        };
        Some(&self.packages.iter().find(names_it)?.remedy)
    }

    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        let alone = self.packages.iter().map(|package| &package.remedy);
        alone.chain([&self.whole])
    }
}

impl Package {
    fn of(typed: &str, mut command: Form) -> Self {
        let name = package_name(typed).to_owned();
        // A registry's copy of the project itself would shadow the code that is being worked on.
        for folder in ["", "src/", "lib/"] {
            command
                .needs
                .push(Need::NoPath(format!("{folder}{name}/__init__.py")));
        }
        let package = Some(typed.to_owned());
        let remedy = Remedy::Install { command, package };
        Self { name, remedy }
    }
}

/// The arguments that matter, if all of the run is plain.
fn plain_words(reading: &Reading, run: &Run) -> Option<Vec<String>> {
    let has_settings = run
        .variables
        .iter()
        .any(|(name, _)| name != "DEBIAN_FRONTEND");
    if run.is_privileged() || has_settings {
        return None;
    }
    let is_quiet = |word: &&Word| QUIET_FLAGS.contains(&word.text.as_str());
    let kept = run.arguments.iter().filter(|word| !is_quiet(word));
    let words: Vec<String> = kept
        .map(|word| typeable(reading, word))
        .collect::<Option<_>>()?;
    let is_plain = |word: &String| !word.starts_with('-') || is_listed(PLAIN_FLAGS, word);
    (words.len() <= MAX_WORDS && words.iter().all(is_plain)).then_some(words)
}

fn is_into_checkout(run: &Run) -> bool {
    let is_local_by_default = matches!(run.ecosystem, Ecosystem::Node | Ecosystem::Php);
    let adds_dependency = run.subcommand() == Some("add") && run.ecosystem != Ecosystem::Any;
    adds_dependency || is_local_by_default && !run.has_argument(|text| text == "-g")
}

fn with_arguments(installer: &Form, arguments: &[&str]) -> Form {
    let mut form = installer.clone();
    for argument in arguments {
        form.text.extend([" ", argument]);
    }
    form
}

/// Brackets are allowed, as in `.[dev]`.
fn typeable(reading: &Reading, word: &Word) -> Option<String> {
    let text = &word.text;
    let is_setting = text.contains('=') && !text.contains("==");
    let unbracketed = text.replacen('[', "", 1).replacen(']', "", 1);
    if word.expands || is_setting || !safe::is_token(&unbracketed) {
        return None;
    }
    Some(typing::word(reading.dialect(), text))
}

pub fn package_name(word: &str) -> &str {
    let word = word.trim_matches('\'');
    word.split('=').next().unwrap_or(word)
}

fn is_same_name(package: &str, name: &str) -> bool {
    let dashed = |text: &str| text.replace('_', "-");
    dashed(package).eq_ignore_ascii_case(&dashed(name))
}
