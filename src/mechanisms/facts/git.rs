//! The settings that may be taught with `git -c`. It is an allow-list: each changes how git connects or stores,
//! and none what it checks, trusts or runs.

use super::fact::{Form, Need, Remedy, Subject};
use crate::call::error::git_errors;
use crate::call::run::Run;
use crate::call::vocabulary::is_listed;

/// `None` takes any number.
const SETTINGS: &[(&str, Option<&str>)] = &[
    ("http.sslbackend", Some("openssl,schannel,gnutls")),
    ("http.version", Some("http/1.1,http/2")),
    ("http.postbuffer", None),
    ("core.compression", None),
    ("core.longpaths", Some("true")),
    ("protocol.version", None),
];

pub fn is_harmless_setting(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let (name, value) = word.split_once('=').unwrap_or_default();
    let allows = |(known, values): &(&str, Option<&str>)| match values {
        Some(values) => *known == name && is_listed(values, value),
        None => *known == name && value.parse::<u32>().is_ok(),
    };
    SETTINGS.iter().any(allows)
}

/// All of git's subcommands share a subject, since they share the cause.
pub fn subject(error: &str) -> Subject {
    Subject::Usage {
        form: "git".to_owned(),
        error: error.to_owned(),
    }
}

pub fn subjects() -> impl Iterator<Item = Subject> {
    git_errors().map(subject)
}

pub fn is_subject(of: &Subject) -> bool {
    matches!(of, Subject::Usage { .. }) && subjects().any(|subject| subject == *of)
}

/// The values of a run's `-c` options.
pub fn settings(run: &Run) -> Vec<&str> {
    let words = run.spelling.iter().chain(&run.arguments);
    let pairs = words.clone().zip(words.skip(1));
    let given = pairs.filter(|(option, _)| ["-c", "--config"].contains(&option.text.as_str()));
    given.map(|(_, setting)| setting.text.as_str()).collect()
}

/// A run of git with settings, if every one is harmless.
pub fn remedy(run: &Run) -> Option<Remedy> {
    if run.tool() != "git" {
        return None;
    }
    let settings = settings(run);
    let are_harmless = settings.iter().all(|setting| is_harmless_setting(setting));
    if !are_harmless || !(1..=3).contains(&settings.len()) {
        return None;
    }
    Some(Remedy::Spelling(Form {
        text: format!("git -c {}", settings.join(" -c ")),
        needs: vec![Need::Program("git".to_owned())],
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_setting_that_weakens_a_check_is_harmless() {
        for setting in [
            "http.sslBackend=openssl",
            "http.version=HTTP/1.1",
            "http.postBuffer=524288000",
        ] {
            assert!(is_harmless_setting(setting), "{setting}");
        }
        for setting in [
            "http.sslVerify=false",
            "http.schannelCheckRevoke=false",
            "http.sslCAInfo=mine.pem",
            "safe.directory=*",
            "core.hooksPath=/dev/null",
            "core.protectNTFS=false",
            "http.sslBackend=swordfish",
            "http.extraHeader=x",
        ] {
            assert!(!is_harmless_setting(setting), "{setting}");
        }
    }
}
