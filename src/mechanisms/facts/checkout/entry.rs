//! A fact as a checkout's file holds it.

use crate::call::error::Class;
use crate::call::vocabulary::Ecosystem;
use crate::mechanisms::facts::fact::{Remedy, Subject};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// An unreachable host or an empty `git remote` holds for one machine or clone only, and has no kind here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    MissingProgram,
    MissingModule,
    MissingDependency,
    MissingVariable,
    CannotFindModule,
    CannotFindProgram,
    NoSuchFile,
    NotExecutable,
    NothingToRun,
    TestLabels,
    UsageError,
}

/// The kinds that say how a form fails.
pub const FORM_KINDS: [(Kind, Class); 5] = [
    (Kind::CannotFindModule, Class::NoModule),
    (Kind::CannotFindProgram, Class::NoProgram),
    (Kind::NoSuchFile, Class::NoFile),
    (Kind::NotExecutable, Class::NoPermission),
    (Kind::NothingToRun, Class::NoProject),
];

/// An empty text is one that is not given.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub problem: Kind,
    /// The form that fails.
    #[serde(default)]
    pub command: String,
    /// What is missing, the prefix that labels must not have, or the error's fixed words.
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub ecosystem: Option<Ecosystem>,
    #[serde(default, rename = "use")]
    pub spelling: String,
    #[serde(default)]
    pub install: String,
    #[serde(default)]
    pub flag: String,
    #[serde(default)]
    pub value: String,
}

impl Entry {
    pub fn of(subject: &Subject, remedy: Option<&Remedy>) -> Option<Self> {
        let mut entry = Self::about(subject)?;
        match remedy {
            None | Some(Remedy::Relabel { .. }) => {}
            Some(Remedy::Spelling(form)) => entry.spelling.clone_from(&form.text),
            Some(Remedy::Install { command, package }) => {
                let words = [&command.text].into_iter().chain(package);
                entry.install = Vec::from_iter(words.map(String::as_str)).join(" ");
            }
            Some(Remedy::Flag { flag, .. }) => entry.flag.clone_from(flag),
            Some(Remedy::Set { value, .. }) => entry.value = value.clone().unwrap_or_default(),
        }
        Some(entry)
    }

    fn about(subject: &Subject) -> Option<Self> {
        let new = |problem, command: &str, name: &str| Self {
            problem,
            command: command.to_owned(),
            name: name.to_owned(),
            ecosystem: None,
            spelling: String::new(),
            install: String::new(),
            flag: String::new(),
            value: String::new(),
        };
        Some(match subject {
            Subject::Program(name) => new(Kind::MissingProgram, "", name),
            Subject::Module { form, name } => new(Kind::MissingModule, form, name),
            Subject::Dependency { name, ecosystem } => Self {
                ecosystem: Some(*ecosystem),
                ..new(Kind::MissingDependency, "", name)
            },
            Subject::Variable(name) => new(Kind::MissingVariable, "", name),
            Subject::Form { form, class, name } => {
                let (kind, _) = FORM_KINDS.iter().find(|(_, known)| known == class)?;
                new(*kind, form, name)
            }
            Subject::Label { form, prefix } => new(
                Kind::TestLabels,
                form,
                prefix.as_deref().unwrap_or_default(),
            ),
            Subject::Usage { form, error } => new(Kind::UsageError, form, error),
            Subject::Host(_) | Subject::Probe(_) | Subject::Distilled { .. } => return None,
        })
    }

    /// Its keys and values, in the order in which they read best.
    pub fn fields(&self) -> Vec<(String, String)> {
        let problem = json!(self.problem);
        let fields = [
            ("problem", problem.as_str().unwrap_or_default()),
            ("command", &self.command),
            ("name", &self.name),
            ("ecosystem", self.ecosystem.map_or("", Ecosystem::name)),
            ("use", &self.spelling),
            ("install", &self.install),
            ("flag", &self.flag),
            ("value", &self.value),
        ];
        let given = fields.into_iter().filter(|(_, text)| !text.is_empty());
        given
            .map(|(key, text)| (key.to_owned(), text.to_owned()))
            .collect()
    }

    pub fn is_about_the_same(&self, other: &Self) -> bool {
        let about = |entry: &Self| (entry.problem, entry.ecosystem);
        about(self) == about(other) && self.command == other.command && self.name == other.name
    }

    /// As a person may have typed it: with stray spaces.
    pub fn tidied(mut self) -> Self {
        for text in [
            &mut self.command,
            &mut self.name,
            &mut self.spelling,
            &mut self.install,
            &mut self.flag,
            &mut self.value,
        ] {
            *text = Vec::from_iter(text.split_whitespace()).join(" ");
        }
        self
    }
}
