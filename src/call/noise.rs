//! What differs between two outputs that say the same.

use super::safe;

const BEFORE_A_COUNTER: &[&str] = &[
    "line", "attempt", "try", "retry", "pid", "in", "after", "took",
];

/// Drops what differs between two runs of one failure: positions, times, ids, counters and temporary paths.
/// A small number that stands alone stays, since it may be a status or how many things are still wrong.
pub fn without_noise(text: &str) -> String {
    let mut kept = String::new();
    let mut before = "";
    for word in text.split_whitespace().filter(|word| !is_temporary(word)) {
        if is_figure(word, before) {
            kept.push_str(word);
        } else {
            kept.extend(word.split_inclusive(is_mark).filter(|part| !varies(part)));
        }
        before = word.trim_matches(is_mark);
    }
    kept
}

fn is_mark(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

fn is_temporary(word: &str) -> bool {
    word.contains("/tmp/") || word.contains("\\Temp\\")
}

fn is_figure(word: &str, before: &str) -> bool {
    let bare = word.trim_matches(is_mark);
    let is_small = (1..=3).contains(&bare.len()) && bare.bytes().all(|b| b.is_ascii_digit());
    let announces_counter = |known: &&str| before.eq_ignore_ascii_case(known);
    let is_counter = word.starts_with(['#', '[']) || BEFORE_A_COUNTER.iter().any(announces_counter);
    word.contains('%') || is_small && !is_counter
}

fn varies(part: &str) -> bool {
    let name = part.trim_end_matches(is_mark);
    let is_number = name.starts_with(|c: char| c.is_ascii_digit());
    let is_hash = name.len() >= 7 && name.bytes().all(|b| b.is_ascii_hexdigit());
    let is_random = name.len() >= 10 && !name.contains('_') && safe::looks_secret(name);
    is_number || is_hash || is_random
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_says_nothing_is_noise() {
        for (one, other, is_same) in [
            ("failed at 10:01:07", "failed at 10:02:54", true),
            ("line 3: no such key", "line 41: no such key", true),
            ("no /tmp/a1b/x", "no /tmp/z9/x", true),
            (
                "request deadbeef01 refused",
                "request cafe00ba12 refused",
                true,
            ),
            ("returned error: 401", "returned error: 404", false),
            ("12 cases mismatch", "11 cases mismatch", false),
            ("coverage 71.5%", "coverage 78.0%", false),
        ] {
            assert_eq!(without_noise(one) == without_noise(other), is_same, "{one}");
        }
    }
}
