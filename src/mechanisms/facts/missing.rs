//! When a word that is in no vocabulary may be kept because an error calls it missing.
//!
//! A shell cuts an unquoted password at any operator and runs its tail, and curl takes a stray word for a host. So the
//! error proves nothing, and neither do the word's looks: it must stand where only a name can.

use super::known::Known;
use crate::call::error::{Class, KnownError};
use crate::call::run::Run;
use crate::call::shell::Word;
use crate::call::vocabulary::is_listed;
use crate::call::{Action, Reading, credential};
use std::net::Ipv4Addr;

const DOMAINS: &str = "com,org,net,io,dev,ai,co,edu,gov,cloud,test,example,internal,corp,lan,\
    au,br,ca,ch,cn,de,eu,fr,hk,in,jp,kr,nl,rs,ru,sg,sh,tw,uk";

/// The name that this error vouches for.
pub fn name<'a>(reading: &'a Reading, error: &'a KnownError, known: &Known) -> Option<&'a str> {
    let run = &reading.script.runs[error.run];
    let (name, is_a_name) = match (error.class, error.layer) {
        (Class::NoProgram | Class::NoModule | Class::NoFile, Some(layer)) => {
            (&run.layers[layer].typed, is_called(run, layer, known))
        }
        (Class::NoModule | Class::NoPrerequisite, None) => {
            (&error.name, !is_given(run, &error.name))
        }
        (Class::NoConnection, _) => (&error.name, is_contacted(reading, run, &error.name)),
        // Among these is a program that a recipe or a script ran, on a line that cannot be seen.
        _ => return None,
    };
    let has_credential = || match error.class {
        Class::NoModule => credential::is_outside_documents(reading),
        _ => credential::is_on_line(reading),
    };
    (is_a_name && !has_credential()).then_some(name)
}

/// Nothing stands before it that it could be the rest of, and it is used as a program is.
/// A word alone may be the answer to a prompt, and one with other unknown words a passphrase.
fn is_called(run: &Run, layer: usize, known: &Known) -> bool {
    let is_first = run.opens_line && run.variables.is_empty() && !run.is_privileged();
    let before = &run.spelling[..run.layers[layer].reach - 1];
    let may_take_a_value = |word: &Word| word.is_option() && word.text != "-m";
    let is_launched = layer > 0 && !before.iter().any(may_take_a_value);
    let mut arguments = run.arguments.iter();
    let has_usual_arguments = run.has_argument(|text| text.starts_with('-'))
        || !run.arguments.is_empty() && arguments.all(|word| known.word(&word.text));
    is_first && (is_launched || layer == 0 && has_usual_arguments)
}

/// Code asks for a module or a header by name. One that came as an argument may be anything.
fn is_given(run: &Run, name: &str) -> bool {
    run.has_argument(|text| text.rsplit('=').next() == Some(name))
}

/// It is the host of a typed URL, or one that the tool was set up with.
fn is_contacted(reading: &Reading, run: &Run, host: &str) -> bool {
    let Action::Shell { line, .. } = &reading.call.action else {
        return false;
    };
    let line = line.to_ascii_lowercase();
    let is_in_url = ["://", "git@"]
        .iter()
        .any(|start| line.contains(&format!("{start}{host}")));
    let is_set_up = !line.contains(host)
        && !run.takes_bare_hosts()
        && !run.arguments.iter().any(|word| word.expands);
    let mut complaints = reading.call.output.lines();
    let follows_user =
        complaints.any(|line| line.contains(host) && credential::has_user_in_url(line));
    is_address(host) && (is_in_url || is_set_up) && !follows_user
}

/// A token may have dots too, but does not end as a host does.
pub fn is_address(host: &str) -> bool {
    let (_, domain) = host.rsplit_once('.').unwrap_or_default();
    is_listed(DOMAINS, domain) || host.parse::<Ipv4Addr>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::example::{PLACE, sh};

    fn is_vouched_for(line: &str, output: &str) -> bool {
        let call = sh(line, output, 1);
        let reading = Reading::of(&call, &PLACE);
        assert!(!reading.errors.is_empty(), "{line}");
        let mut errors = reading.errors.iter();
        errors.any(|error| name(&reading, error, &Known::on(&["guide"])).is_some())
    }

    #[test]
    fn a_program_must_open_its_line_and_be_used_as_one() {
        for (line, is_kept) in [
            ("sitegen --check anything | head", true),
            ("sitegen build guide", true),
            ("cd guide && source .venv/bin/activate; sitegen -v", true),
            ("# Build it\ntimeout 60 sitegen docs", true),
            ("bash -c 'sitegen docs'", true),
            ("uv run sitegen", true),
            ("sitegen", false),
            ("sitegen horse battery", false),
            ("sudo sitegen docs", false),
            ("uv run --with test sitegen", false),
            ("X=test sitegen docs", false),
            ("X=test; sitegen docs", false),
            ("./deploy f|sitegen --check", false),
            ("./deploy test; sitegen docs", false),
            ("./deploy test\nsitegen docs", false),
            ("./deploy test$(sitegen docs)", false),
            ("./deploy test; cd guide; sitegen docs", false),
            ("make docs", false),
        ] {
            let output = "bash: line 1: sitegen: command not found";
            assert_eq!(is_vouched_for(line, output), is_kept, "{line}");
        }
    }

    #[test]
    fn a_module_must_be_imported_or_run() {
        for (line, is_kept) in [
            ("python a.py", true),
            ("ls; python -c 'import peewee'", true),
            ("python -m peewee", true),
            ("./deploy bob peewee", false),
            ("./deploy --as=peewee", false),
        ] {
            let output = "ImportError: No module named peewee";
            assert_eq!(is_vouched_for(line, output), is_kept, "{line}");
        }
    }

    #[test]
    fn a_host_must_be_in_a_url_or_in_the_tools_settings() {
        for (line, host, is_kept) in [
            ("curl https://Files.acme.io/a", "files.acme.io", true),
            ("git clone git@code.acme.io:a", "code.acme.io", true),
            ("curl http://10.0.0.5/a", "10.0.0.5", true),
            ("npm ci", "mirror.acme.cn", true),
            (
                "curl -H X-Id: sword.io https://a.acme.io",
                "sword.io",
                false,
            ),
            ("wget sword.io", "sword.io", false),
            ("curl $ADDRESS", "sword.io", false),
            ("curl -K settings", "sword.io", false),
            ("git clone $ADDRESS", "sword.io", false),
            ("git clone sword.io:a", "sword.io", false),
            ("curl https://sword.fish", "sword.fish", false),
            ("make docs", "sword.fish", false),
        ] {
            let output = format!("Could not resolve host: {host}");
            assert_eq!(is_vouched_for(line, &output), is_kept, "{line}");
        }
    }
}
