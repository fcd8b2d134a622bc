//! What a fact is about, and what repaired it. Nothing here is stored unless `keep` allows it.

use crate::call::error::Class;
use crate::call::run::Run;
use crate::call::vocabulary::Ecosystem;
use crate::call::{Digest, digest, masked_digest, short_id};
use serde::{Deserialize, Serialize};

/// Something that goes wrong in a repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    Program(String),
    /// A module run with `-m`, and the form that ran it.
    Module {
        form: String,
        name: String,
    },
    /// A module, program or header that the command needed further in.
    Dependency {
        name: String,
        ecosystem: Ecosystem,
    },
    /// A way of typing a command that fails. `name` is the module, program or file that it could not find.
    Form {
        form: String,
        class: Class,
        name: String,
    },
    Host(String),
    /// A git command that prints nothing.
    Probe(String),
    /// Test labels that start with `prefix`, or, with none, that hold `::`.
    Label {
        form: String,
        prefix: Option<String>,
    },
    Usage {
        form: String,
        error: String,
    },
    Variable(String),
    /// A line of the distiller's.
    Distilled {
        id: String,
        line: String,
    },
}

/// What must hold on a machine for a remedy to work there. Paths are absolute, under `~`, or from the root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Program(String),
    Path(String),
    NoPath(String),
}

impl Need {
    /// The file or folder that must be there.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Path(path) => Some(path),
            Self::Program(_) | Self::NoPath(_) => None,
        }
    }
}

/// A command as it can be typed at the repository's root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    pub text: String,
    pub needs: Vec<Need>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remedy {
    Spelling(Form),
    /// With a `package`, that completes the command and names what was missing.
    Install {
        command: Form,
        package: Option<String>,
    },
    Flag {
        form: String,
        flag: String,
    },
    Relabel {
        form: String,
    },
    /// The value is kept only when it is known to be harmless.
    Set {
        name: String,
        value: Option<String>,
        #[serde(default)]
        in_powershell: bool,
    },
}

impl Subject {
    /// Users forget a fact by its id, so these never change.
    pub(super) fn words(&self) -> Vec<&str> {
        match self {
            Self::Program(name) => vec!["program", name],
            Self::Module { form, .. } => vec!["module", form],
            Self::Dependency { name, ecosystem } => vec!["dependency", name, ecosystem.name()],
            Self::Form { form, name, .. } => vec!["form", form, name],
            Self::Host(name) => vec!["host", name],
            Self::Probe(command) => vec!["probe", command],
            Self::Label { form, prefix } => vec!["label", form, prefix.as_deref().unwrap_or("::")],
            Self::Usage { form, error } => vec!["usage", form, error],
            Self::Variable(name) => vec!["variable", name],
            Self::Distilled { id, .. } => vec!["distilled", id],
        }
    }

    /// It is stored only for a subject that may be kept.
    pub fn key(&self) -> Digest {
        digest(self.words())
    }

    /// What a session's evidence about it is kept under, whether or not it may be kept itself.
    pub fn evidence_key(&self) -> Digest {
        evidence_key(&self.words())
    }

    /// What the user types to forget it.
    pub fn id(&self) -> String {
        short_id(self.key())
    }

    /// The success that shows it to be false.
    pub fn disproof(&self) -> Digest {
        match self {
            Self::Module { form, .. } | Self::Form { form, .. } => form_key(form),
            Self::Dependency { ecosystem, .. } => tests_key(*ecosystem),
            _ => self.evidence_key(),
        }
    }

    /// Worth saying even with no remedy.
    pub fn stands_alone(&self) -> bool {
        matches!(
            self,
            Self::Program(_)
                | Self::Module { .. }
                | Self::Host(_)
                | Self::Probe(_)
                | Self::Distilled { .. }
        )
    }

    /// A program or module that is not there.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::Program(_) | Self::Module { .. })
    }

    /// The program or module that was not found.
    pub fn missing_name(&self) -> Option<&str> {
        match self {
            Self::Program(name) | Self::Module { name, .. } | Self::Dependency { name, .. } => {
                Some(name)
            }
            _ => None,
        }
    }

    pub fn family(&self, remedy: Option<&Remedy>) -> &'static str {
        match (self, remedy) {
            (_, Some(Remedy::Spelling(_))) | (Self::Form { .. }, _) => "form repair",
            (_, Some(Remedy::Install { .. })) | (Self::Dependency { .. }, _) => "prerequisite",
            (Self::Program(_) | Self::Module { .. }, _) => "missing program",
            (Self::Host(_), _) => "boundary",
            (Self::Probe(_), _) => "empty probe",
            (Self::Label { .. } | Self::Usage { .. }, _) => "argument repair",
            (Self::Variable(_), _) => "environment value",
            (Self::Distilled { .. }, _) => "distilled",
        }
    }
}

impl Remedy {
    fn words(&self) -> Vec<String> {
        let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect();
        match self {
            Self::Spelling(Form { text: form, .. }) | Self::Relabel { form } => {
                owned(&["ran", form])
            }
            Self::Install { command, package } => {
                owned(&["install", &command.text, package.as_deref().unwrap_or("")])
            }
            // `-tags x` and `-tags=x` are one remedy.
            Self::Flag { form, flag } => {
                owned(&["flag", form, &flag.replace(' ', "=").replace('\'', "")])
            }
            Self::Set { name, value, .. } => owned(&["set", name, value.as_deref().unwrap_or("")]),
        }
    }

    pub fn key(&self) -> Digest {
        digest(self.words())
    }

    /// What a session's use of it is kept under.
    pub fn evidence_key(&self) -> Digest {
        evidence_key(&self.words())
    }

    pub fn needs(&self) -> &[Need] {
        match self {
            Self::Spelling(form) | Self::Install { command: form, .. } => &form.needs,
            _ => &[],
        }
    }
}

/// The first word is the kind of thing that the others name.
pub(super) fn evidence_key<T: AsRef<str>>(words: &[T]) -> Digest {
    masked_digest(words[0].as_ref(), words[1..].iter().map(T::as_ref))
}

pub fn form_key(form: &str) -> Digest {
    masked_digest("ran", [form])
}

pub fn tool_key(tool: &str) -> Digest {
    masked_digest("tool", [tool])
}

/// The success of a task that downloads from wherever it is set up to.
pub fn reached_key(run: &Run) -> Digest {
    masked_digest("reached", [run.tool()])
}

/// The success of a task in a session that has installed nothing.
pub fn unaided_key(run: &Run) -> Digest {
    run.masked_work("unaided")
}

pub fn tests_key(ecosystem: Ecosystem) -> Digest {
    digest(["tests", ecosystem.name()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids() -> Vec<(Subject, &'static str)> {
        let text = str::to_owned;
        let label = |prefix: Option<&str>| Subject::Label {
            form: text("pytest"),
            prefix: prefix.map(text),
        };
        let dependency = |ecosystem| Subject::Dependency {
            name: text("yaml"),
            ecosystem,
        };
        vec![
            (Subject::Program(text("rg")), "32800295"),
            (
                Subject::Module {
                    form: text("python -m pytest"),
                    name: text("pytest"),
                },
                "6a7d9d79",
            ),
            (
                Subject::Form {
                    form: text("python"),
                    class: Class::NoModule,
                    name: text("yaml"),
                },
                "29114c44",
            ),
            (Subject::Host(text("dl.example.test")), "f2441f64"),
            (Subject::Probe(text("git remote")), "7aefcfd2"),
            (label(Some("tests")), "41930e8a"),
            (label(None), "15a171b7"),
            (
                Subject::Usage {
                    form: text("go test"),
                    error: text("matched no packages"),
                },
                "488e2086",
            ),
            (Subject::Variable(text("APP_ENV")), "9eef9ee8"),
            (
                Subject::Distilled {
                    id: text("runner"),
                    line: text("Any line."),
                },
                "0ce124ba",
            ),
            (dependency(Ecosystem::Python), "909f6c10"),
            (dependency(Ecosystem::Node), "bb1dde94"),
            (dependency(Ecosystem::Rust), "52de2ecf"),
            (dependency(Ecosystem::Go), "dbfef3a7"),
            (dependency(Ecosystem::Jvm), "c59d22d5"),
            (dependency(Ecosystem::Ruby), "9e6dd356"),
            (dependency(Ecosystem::Dotnet), "d8afdb86"),
            (dependency(Ecosystem::Native), "0930b1f1"),
            (dependency(Ecosystem::Php), "65e6e2f1"),
            (dependency(Ecosystem::Any), "932c973e"),
        ]
    }

    #[test]
    fn ids_are_those_of_the_first_release() {
        for (subject, id) in ids() {
            assert_eq!(subject.id(), id, "{subject:?}");
        }
    }
}
