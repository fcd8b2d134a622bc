//! Follows TokenEconomizer's pairing of a failure with its repair, but gives credit only when nothing else can take it.

use super::fact::{Form, Need, Remedy, Subject};
use super::form;
use super::setback::{Setback, labels, reshaped};
use crate::call::run::Run;
use crate::call::trouble::Class;
use crate::call::vocabulary::{Ecosystem, Intent};
use crate::call::{Digest, Reading, digest, safe};
use serde::{Deserialize, Serialize};

const MAX_ARGUMENTS: usize = 24;
/// Flags whose value is a plain choice, and never a credential.
const FLAGS_WITH_PLAIN_VALUES: &str = "tags,features,mod,buildvcs,bin,package,project,std,jsx,import-mode,settings,\
    config,env,target,profile,rootdir,format,mode,platform,framework";
const QUIET_FLAGS: &[&str] = &["-q", "-qq", "--quiet", "--silent", "--no-cache-dir", "--no-install-recommends"];
const INSTALL_FLAGS: &[&str] = &[
    "-y",
    "--yes",
    "-e",
    "-r",
    "-U",
    "--upgrade",
    "--user",
    "-g",
    "-D",
    "--save-dev",
    "--dev",
    "--locked",
    "--extra",
    "--all-extras",
    "--frozen-lockfile",
];

/// A failure that is waiting for its repair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Open {
    pub subject: Subject,
    pub scope: Digest,
    tool: Digest,
    /// The form that failed, which is no repair of itself.
    typed: Digest,
    /// Set when the test runner itself could not start, so that another of its ecosystem will do.
    runner_of: Option<Ecosystem>,
    work: Digest,
    /// For a check, its tool and subcommand: only the same check can repair it.
    check: Option<Digest>,
    arguments: Vec<Digest>,
    /// What its labels would be in the other shape.
    labels: Vec<Digest>,
    pub edited: bool,
    pub installs: u32,
    /// The install that gets the credit if the command now gets past the error.
    pub install: Option<Remedy>,
}

impl Open {
    pub fn of(reading: &Reading, setback: &Setback) -> Self {
        let run = setback.run;
        let typed = match &setback.subject {
            Subject::Form { form, .. } => Some(form.clone()),
            _ => form::through(reading, run, setback.layer).map(|form| form.text),
        };
        Self {
            subject: setback.subject.clone(),
            scope: setback.scope(),
            tool: digest([&run.layers[setback.layer].tool]),
            typed: digest(typed),
            runner_of: setback.is_the_test_runner().then_some(run.ecosystem).filter(|of| *of != Ecosystem::Any),
            work: work(run),
            check: run.intent.is_check().then(|| task(run)),
            arguments: run.arguments.iter().take(MAX_ARGUMENTS).map(|word| digest([&word.text])).collect(),
            labels: labels(run).take(MAX_ARGUMENTS).filter_map(reshaped).map(|(_, label)| digest([label])).collect(),
            edited: false,
            installs: 0,
            install: None,
        }
    }

    /// What a run that worked shows about this failure.
    pub fn repaired_by(&self, reading: &Reading, run: &Run) -> Option<Remedy> {
        let overrides = run.wrappers.iter().any(|wrapper| wrapper == "sudo")
            || run.has_argument(|text| text.starts_with('-') && safe::overrides_safeguard(text));
        if self.edited || self.installs > 0 || overrides {
            return None;
        }
        let has_form = |form: &str| form::whole(reading, run).is_some_and(|whole| whole.text == form);
        match &self.subject {
            Subject::Program(_) | Subject::Module { .. } | Subject::Form { .. } if run.variables.is_empty() => {
                self.spelling(reading, run).filter(|form| digest([&form.text]) != self.typed).map(Remedy::Spelling)
            }
            Subject::Label { form, .. } if has_form(form) => {
                let relabelled = run.operands().any(|word| self.labels.contains(&digest([&word.text])));
                relabelled.then(|| Remedy::Relabel { form: form.clone() })
            }
            Subject::Usage { form, .. } if has_form(form) && !run.inert => {
                Some(Remedy::Flag { form: form.clone(), flag: self.added_flag(run)? })
            }
            _ => None,
        }
    }

    fn spelling(&self, reading: &Reading, run: &Run) -> Option<Form> {
        let is_other_runner = run.intent == Intent::Test && self.runner_of == Some(run.ecosystem) && reading.tests_ran;
        let Some(layer) = run.layers.iter().position(|layer| digest([&layer.tool]) == self.tool) else {
            return form::whole(reading, run).filter(|_| is_other_runner);
        };
        match self.subject {
            // Other code, or the same from another folder, may simply not need what was missing.
            Subject::Form { class: Class::NoModule | Class::NoProgram, .. } if work(run) != self.work => None,
            Subject::Form { .. } if self.check.is_some() => {
                form::whole(reading, run).filter(|_| is_other_runner || self.check == Some(task(run)) && !run.inert)
            }
            _ => form::through(reading, run, layer),
        }
    }

    /// The one flag that this run has and the failed one lacked, all else being kept.
    fn added_flag(&self, run: &Run) -> Option<String> {
        let has = |wanted: &Digest| run.arguments.iter().any(|word| digest([&word.text]) == *wanted);
        let is_new = |text: &&str| !self.arguments.contains(&digest([text]));
        let added: Vec<&str> = run.arguments.iter().map(|word| word.text.as_str()).filter(is_new).collect();
        let flag = flags(run).find(|flag| added.first().is_some_and(|first| flag_name(flag) == flag_name(first)))?;
        let is_alone = added.len() == 1 || added.len() == 2 && flag.contains(' ');
        (is_alone && self.arguments.iter().all(has)).then_some(flag)
    }

    /// Whether this run does again what failed, so that getting past the error proves an install.
    pub fn is_retried_by(&self, run: &Run) -> bool {
        match self.subject {
            Subject::Dependency { .. } => work(run) == self.work,
            _ => run.layers.iter().any(|layer| digest([&layer.tool]) == self.tool) && run.activation.is_none(),
        }
    }

    pub fn missing_name(&self) -> Option<&str> {
        match &self.subject {
            Subject::Program(name) | Subject::Module { name, .. } | Subject::Dependency { name, .. } => Some(name),
            _ => None,
        }
    }
}

/// A run's tool and subcommand, however its program is spelled.
fn task(run: &Run) -> Digest {
    let subcommand = run.spelling.iter().skip(run.layers.last().map_or(0, |layer| layer.reach));
    digest([run.tool()].into_iter().chain(subcommand.map(|word| word.text.as_str())))
}

/// That, and what it is run on.
fn work(run: &Run) -> Digest {
    let operands = run.operands().map(|word| word.text.as_str());
    digest([&task(run).to_string(), run.directory.as_deref().unwrap_or(""), &run.input].into_iter().chain(operands))
}

fn flag_name(flag: &str) -> &str {
    flag.split(['=', ' ']).next().unwrap_or(flag)
}

/// A run's flags as they may be taught. A value that could be private is replaced by `...`.
pub fn flags(run: &Run) -> impl Iterator<Item = String> {
    run.arguments.iter().enumerate().take(MAX_ARGUMENTS).filter_map(|(index, word)| {
        let name = flag_name(&word.text);
        let bare = name.trim_start_matches('-');
        let has_plain_values = FLAGS_WITH_PLAIN_VALUES.split(',').any(|known| known == bare);
        let is_library = name.starts_with("-l") && run.ecosystem == Ecosystem::Native;
        // `-pSECRET` is a flag and its value in one word.
        let is_flag =
            name.starts_with("--") || name.starts_with('-') && (bare.len() == 1 || has_plain_values || is_library);
        if !is_flag || bare.is_empty() || !safe::is_token(name) || ["f", "k", "y", "yes"].contains(&bare) {
            return None;
        }
        let next = run.arguments.get(index + 1).map(|next| next.text.as_str()).filter(|next| !next.starts_with('-'));
        let takes_next = has_plain_values || name.starts_with("--") && index + 2 == run.arguments.len();
        let (joint, value) = match word.text.split_once('=') {
            Some((_, value)) => ('=', value),
            None => match next.filter(|_| takes_next) {
                Some(value) => (' ', value),
                None => return Some(name.to_owned()),
            },
        };
        let shown = if has_plain_values && safe::is_plain_value(value) { value } else { "..." };
        (!safe::overrides_safeguard(value)).then(|| format!("{name}{joint}{shown}"))
    })
}

/// An install, as the remedies that it could be.
pub struct Install {
    /// Each package by its plain name, with the command that installs it alone.
    pub packages: Vec<(String, Remedy)>,
    pub whole: Remedy,
}

impl Install {
    /// `None` if it cannot be repeated safely as written: `sudo`, another index, an override.
    pub fn of(reading: &Reading, run: &Run) -> Option<Self> {
        let mut words = run.arguments.clone();
        words.retain(|word| !QUIET_FLAGS.contains(&word.text.as_str()));
        let (flags, operands): (Vec<&str>, Vec<&str>) =
            form::tokens(&words)?.into_iter().partition(|word| word.starts_with('-'));
        let is_plain = flags.iter().all(|flag| INSTALL_FLAGS.contains(flag)) && words.len() <= MAX_ARGUMENTS;
        let quiet_apt = |(name, _): &(String, _)| name == "DEBIAN_FRONTEND";
        if !is_plain || run.wrappers.iter().any(|wrapper| wrapper == "sudo") || !run.variables.iter().all(quiet_apt) {
            return None;
        }
        let is_local = operands.is_empty()
            || operands.iter().any(|word| !safe::is_name(package_name(word)))
            || flags.iter().any(|flag| ["-e", "-r"].contains(flag));
        let installer = form::build(reading, run, run.spelling.len(), is_local)?;
        let with = |words: &[&str]| {
            let text = [&[installer.text.as_str()], words].concat().join(" ");
            Form { text, needs: installer.needs.clone() }
        };
        let alone = |word: &&str| {
            let (name, mut command) = (package_name(word), with(&flags));
            // A registry's copy of the project itself would shadow the code that is being worked on.
            command
                .needs
                .extend(["", "src/", "lib/"].map(|folder| Need::NoPath(format!("{folder}{name}/__init__.py"))));
            (plain_name(name), Remedy::Install { command, package: Some((*word).to_owned()) })
        };
        let packages = if is_local { Vec::new() } else { operands.iter().map(alone).collect() };
        let mut command = with(&form::tokens(&words)?);
        for word in operands.iter().filter(|_| is_local) {
            let file = crate::call::path::resolve(run.directory.as_deref(), word, &reading.place.home)?;
            let inside = crate::call::path::below(&reading.place.root, &file)?;
            command
                .needs
                .extend((word.contains(['.', '/']) && !inside.is_empty()).then(|| Need::Path(inside.to_owned())));
        }
        Some(Self { packages, whole: Remedy::Install { command, package: None } })
    }

    pub fn naming(&self, name: &str) -> Option<&Remedy> {
        self.packages.iter().find(|(package, _)| *package == plain_name(name)).map(|(_, remedy)| remedy)
    }
}

fn package_name(word: &str) -> &str {
    word.split('=').next().unwrap_or(word)
}

fn plain_name(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-").trim_start_matches("python3-").to_owned()
}
