//! Which words are known to be no secret. Anything may be a password, so nothing is judged by its looks.

use super::vocabulary::{is_known_name, is_known_part, tool_name};

/// More digits than a version has may be a PIN.
const MOST_DIGITS: usize = 4;
/// More parts than `requirements-dev.txt` has may be a passphrase.
const MOST_PARTS: usize = 4;

/// Whether a name, a path, an option or a value is made of the vocabulary alone.
pub fn is_harmless(word: &str) -> bool {
    is_harmless_with(word, &[])
}

/// `names` are known for this occasion, in lower case.
pub fn is_harmless_with(word: &str, names: &[String]) -> bool {
    let word = word.to_ascii_lowercase();
    let is_name = |text: &str| is_known_name(text) || names.iter().any(|name| name == text);
    // `tool_name` drops any number after `python`, and no version has four digits.
    let is_tool = |piece: &str| {
        let digits = piece.bytes().filter(u8::is_ascii_digit).count();
        is_name(&tool_name(piece)) && digits < MOST_DIGITS
    };
    let is_known = |piece: &str| is_tool(piece) || is_compound(piece, is_name);
    is_name(&word) || word.split(['/', '\\', '=', ',']).all(is_known)
}

/// Common parts around at most one name, as in `pytest-cov`. Many names are everyday words, and two may be a passphrase.
fn is_compound(word: &str, is_name: impl Fn(&str) -> bool) -> bool {
    let parts = word.split(|c: char| !c.is_alphanumeric());
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let uncommon: Vec<&str> = parts
        .iter()
        .copied()
        .filter(|part| !is_common(part))
        .collect();
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let letters = parts.iter().filter(|part| is_lone_letter(part)).count();
    let is_short = parts.len() <= MOST_PARTS && digits <= MOST_DIGITS && letters <= 2;
    let is_packaged_name = |part: &str| {
        let mut names = ["", "py", "lib"]
            .iter()
            .filter_map(|prefix| part.strip_prefix(prefix));
        names.any(|name| is_name(name) || name.len() > 3 && is_known_part(name))
    };
    is_short && uncommon.len() <= 1 && uncommon.into_iter().all(is_packaged_name)
}

fn is_lone_letter(part: &str) -> bool {
    part.len() == 1 && part.starts_with(char::is_alphabetic)
}

/// A known part or a letter, with or without a version.
fn is_common(part: &str) -> bool {
    let stem = part.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_short_version = part.len() - stem.len() <= 2;
    is_known_part(part) || has_short_version && (stem.len() <= 1 || is_known_part(stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vocabulary_covers_everyday_commands() {
        for word in [
            "psql",
            "python3.11",
            "./gradlew",
            r".venv\Scripts\Activate.ps1",
            "tests/runtests.py",
            "requirements-dev.txt",
            "test:unit",
            "-tags=integration",
            "--frozen-lockfile",
            "-std=c++17",
            "pytest-cov",
            "pyyaml",
            "libssl-dev",
            "en_US.UTF-8",
            "us-east-1",
            "registry.npmjs.org",
        ] {
            assert!(is_harmless(word), "{word}");
        }
    }

    #[test]
    fn no_password_passes_for_being_plain() {
        for word in [
            "hunter2",
            "swordfish",
            "correct-horse-battery",
            "black-cat-tree",
            "test123",
            "Python2024",
            "4921",
            "12-34-56",
            "x-q-z-k",
            "admin",
            "-pswordfish",
            "--mode=swordfish",
            "tests/swordfish",
            "密码",
        ] {
            assert!(!is_harmless(word), "{word}");
        }
    }
}
