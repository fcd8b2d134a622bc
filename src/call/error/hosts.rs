//! The host that a connection error is about.

use super::lines::LINES;
use super::{Class, KnownError, sole_worker};
use crate::call::run::Run;
use crate::call::script::Script;
use crate::call::vocabulary::Intent;

/// The host comes right after one of these.
const BEFORE_A_HOST: &[&str] = &[
    "resolve host: ",
    "resolve hostname ",
    "resolve host address ",
    "Could not resolve '",
    "failure resolving ",
    "Failed to connect to ",
    "connect to host ",
    "ENOTFOUND ",
    "EAI_AGAIN ",
    "lookup ",
    "(host=",
    "UnknownHostException: ",
];

pub fn unreachable(script: &Script, line: &str) -> Option<KnownError> {
    typed_host(script, line).or_else(|| configured_host(script, line))
}

fn typed_host(script: &Script, line: &str) -> Option<KnownError> {
    // The URL is often quoted too, even when it was a proxy that failed.
    let is_blamed = |host: &String| {
        let mut words = line.split(' ');
        words.any(|word| word.contains(host.as_str()) && !word.contains("://"))
    };
    script.active().find_map(|(index, run)| {
        let host = run.hosts().find(is_blamed)?;
        Some(KnownError::in_run(index, Class::NoConnection, &host))
    })
}

/// A remote or a registry that only the error names. A test's host may be one that is meant to fail.
fn configured_host(script: &Script, line: &str) -> Option<KnownError> {
    let host = host_named_in(line)?.to_ascii_lowercase();
    let index = sole_worker(script)?;
    let run = &script.runs[index];
    let has_own_host = run.hosts().next().is_some();
    (downloads(run) && !has_own_host).then(|| KnownError::in_run(index, Class::NoConnection, &host))
}

pub fn downloads(run: &Run) -> bool {
    let is_go_mod = run.tool() == "go" && run.subcommand() == Some("mod");
    matches!(run.intent, Intent::Fetch | Intent::Install | Intent::Build) || is_go_mod
}

fn host_named_in(line: &str) -> Option<&str> {
    let (_, after) = BEFORE_A_HOST
        .iter()
        .find_map(|words| line.split_once(words))?;
    let after = after.trim_start_matches(['\'', '"', '‘']);
    let word = after
        .split([' ', '\'', '"', '’', ':', ';', ',', ')'])
        .next()?;
    Some(word.trim_end_matches('.')).filter(|host| host.contains('.'))
}

/// Whether an output complains of any connection.
pub fn has_connection_error(output: &str) -> bool {
    let mut patterns = LINES
        .iter()
        .filter(|(class, _)| matches!(class, Class::NoConnection | Class::Git));
    patterns.any(|(_, pattern)| pattern.is_in(output))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_client_names_the_host_in_its_own_way() {
        for line in [
            "fatal: unable to access 'https://a.example.test/x/': Could not resolve host: a.example.test",
            "ssh: connect to host a.example.test port 22: Connection timed out",
            "npm error request to https://a.example.test/x failed, reason: getaddrinfo ENOTFOUND a.example.test",
            "dial tcp: lookup a.example.test on 10.0.0.2:53: no such host",
            "HTTPSConnectionPool(host='a.example.test', port=443): Failed to establish a new connection",
            "  Temporary failure resolving 'a.example.test'",
            "[6] Couldn't resolve host name (Could not resolve host: a.example.test)",
        ] {
            assert!(has_connection_error(line), "{line}");
            assert_eq!(host_named_in(line), Some("a.example.test"), "{line}");
        }
        assert_eq!(host_named_in("Could not resolve host: buildbox"), None);
    }
}
