//! What differs between two outputs that say the same.

use super::safe;

const BEFORE_A_COUNTER: &[&str] = &[
    "line", "attempt", "try", "retry", "pid", "in", "after", "took",
];
const BEFORE_AN_ID: &[&str] = &[
    "id",
    "pid",
    "uuid",
    "guid",
    "req",
    "trace",
    "nonce",
    "ts",
    "timestamp",
];
const UNITS_OF_TIME: &[&str] = &[
    "ns", "us", "ms", "s", "sec", "secs", "second", "seconds", "min", "mins", "minute", "minutes",
];
/// `x` is a hexadecimal digit and `9` a decimal one. A longer shape comes before its beginning.
const SHAPES: &[&str] = &[
    "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
    "9999-99-99T99:99:99",
    "9999-99-99T99:99",
    "9999-99-99",
    "9999/99/99",
    "99:99:99",
    "9:99:99",
    "99:99",
];
const TEMPORARY: &[&str] = &["/tmp/", "/var/folders/", "\\temp\\", "/temp/"];

/// Whether a hexadecimal word may be a commit's, and so be news.
#[derive(Clone, Copy, PartialEq)]
pub enum Hashes {
    Keep,
    Drop,
}

/// Drops ids, dates, times and durations. Every other number stays, since it may be a result.
pub fn without_ids(text: &str, hashes: Hashes) -> String {
    let mut kept = String::with_capacity(text.len());
    let (mut copied, mut at) = (0, 0);
    let mut before = "";
    while let Some(gap) = text.as_bytes()[at..]
        .iter()
        .position(u8::is_ascii_alphanumeric)
    {
        at += gap;
        let rest = &text[at..];
        let word = first_word(rest);
        if let Some(length) = noise_length(rest, word, before, hashes) {
            kept.push_str(&text[copied..at]);
            at += length;
            copied = at;
        } else {
            at += word.len();
        }
        before = word;
    }
    kept + &text[copied..]
}

/// How much of `text`, which starts with `word`, is an id or a time.
fn noise_length(text: &str, word: &str, before: &str, hashes: Hashes) -> Option<usize> {
    let may_start_uuid = word.len() == 8;
    if !may_start_uuid && !word.bytes().any(|b| b.is_ascii_digit()) {
        return None;
    }
    let time_or_uuid = shape_length(text).or_else(|| duration_length(text));
    time_or_uuid.or_else(|| is_id(word, before, hashes).then_some(word.len()))
}

fn first_word(text: &str) -> &str {
    let end = text.bytes().position(|b| !b.is_ascii_alphanumeric());
    &text[..end.unwrap_or(text.len())]
}

fn digits_length(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Of `.25`.
fn fraction_length(text: &str) -> usize {
    match text.strip_prefix(['.', ',']).map(digits_length) {
        Some(digits) if digits > 0 => digits + 1,
        _ => 0,
    }
}

fn shape_length(text: &str) -> Option<usize> {
    let fits = |(wanted, found): (u8, u8)| match wanted {
        b'x' => found.is_ascii_hexdigit(),
        b'9' => found.is_ascii_digit(),
        _ => wanted == found,
    };
    let leads =
        |shape: &&&str| shape.len() <= text.len() && shape.bytes().zip(text.bytes()).all(fits);
    text.bytes().next().filter(u8::is_ascii_hexdigit)?;
    let length = SHAPES.iter().find(leads)?.len();
    Some(length + fraction_length(&text[length..]))
}

/// Of `0.31s`, `12 ms` or `1m30s`.
fn duration_length(text: &str) -> Option<usize> {
    let mut length = Some(digits_length(text)).filter(|digits| *digits > 0)?;
    if let Some(seconds) = text[length..]
        .strip_prefix('m')
        .map(digits_length)
        .filter(|digits| *digits > 0)
    {
        length += 1 + seconds;
    }
    length += fraction_length(&text[length..]);
    length += usize::from(text[length..].starts_with(' '));
    let unit = first_word(&text[length..]);
    UNITS_OF_TIME.contains(&unit).then_some(length + unit.len())
}

fn is_id(word: &str, before: &str, hashes: Hashes) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    if digits == 0 {
        return false;
    }
    let is_hash = word.len() >= 7 && word.bytes().all(|b| b.is_ascii_hexdigit());
    if is_hash && hashes == Hashes::Keep {
        return false;
    }
    let announces_id = |known: &&str| before.eq_ignore_ascii_case(known);
    let is_announced =
        BEFORE_AN_ID.iter().any(announces_id) || before.ends_with("Id") || before.ends_with("ID");
    if digits == word.len() {
        let is_epoch_time = word.starts_with('1') && matches!(digits, 10 | 13 | 16 | 19);
        return is_announced || is_epoch_time;
    }
    let is_address = word.starts_with("0x") && word.len() >= 10;
    is_announced || is_hash || is_address || word.len() >= 10 && is_jumble(word, digits)
}

/// A name has its number at its end, as `section12` does.
fn is_jumble(word: &str, digits: usize) -> bool {
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits_inside = digits - (word.len() - name.len());
    digits_inside >= 3 || safe::looks_secret(word)
}

/// A test's complaint without its ids and temporary paths.
pub fn without_run_details(message: &str) -> String {
    let message = without_ids(message, Hashes::Drop);
    let words = message.split_whitespace();
    words.filter(|word| !is_temporary(word)).collect()
}

/// Drops what differs between two runs of one failure: positions, times, ids, counters and temporary paths.
/// A small number that stands alone stays, since it may be a status or how many things are still wrong.
pub fn without_noise(text: &str) -> String {
    let text = without_ids(text, Hashes::Drop);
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
    let is_in_temporary = |path: String| TEMPORARY.iter().any(|folder| path.contains(folder));
    word.contains(['/', '\\']) && is_in_temporary(word.to_ascii_lowercase())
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
    fn results_that_differ_by_an_id_or_a_time_are_the_same() {
        for (one, other, is_same) in [
            (
                "[2026-11-02T12:03:21.5Z] empty",
                "[2026-11-03T09:41:07.25Z] empty",
                true,
            ),
            ("Mon 9:05:01 up", "Mon 10:15:59 up", true),
            (
                "reply a3bb189e-8bf9-3888-9912-ace4e6543002",
                "reply 16fd2706-8baf-433b-82eb-8c7fada847da",
                true,
            ),
            (
                r#"{"requestId":4711,"at":1798264602481}"#,
                r#"{"requestId":52,"at":1798264609000}"#,
                true,
            ),
            ("req_8f3k2 done in 0.31s", "req_z01qq done in 1m2.5s", true),
            (
                "run 01ARZ3NDEKTSV4RRFFQ69G5FAV",
                "run 01BX5ZZKBKACTAV9WEVGEMMVRZ",
                true,
            ),
            ("took 12 ms 用时", "took 340 ms 用时", true),
            ("1200 rows left", "1100 rows left", false),
            ("12 seats", "11 seats", false),
            ("loss 0.52", "loss 0.47", false),
            ("wrote chapter10001", "wrote chapter10002", false),
            ("paid 30", "paid 40", false),
        ] {
            let found = without_ids(one, Hashes::Drop) == without_ids(other, Hashes::Drop);
            assert_eq!(found, is_same, "{one}");
        }
    }

    #[test]
    fn a_hash_stays_where_it_may_be_a_commits() {
        assert_eq!(without_ids("at 4f2a9c1 12:00", Hashes::Keep), "at 4f2a9c1 ");
        assert_eq!(without_ids("at 4f2a9c1 12:00", Hashes::Drop), "at  ");
    }

    #[test]
    fn failures_that_differ_by_a_position_or_a_counter_are_the_same() {
        for (one, other, is_same) in [
            ("failed at 10:01:07", "failed at 10:02:54", true),
            ("line 3: no such key", "line 41: no such key", true),
            ("no /tmp/a1b/x", "no /tmp/z9/x", true),
            ("no /var/folders/ab/T/one", "no /var/folders/ab/T/two", true),
            (
                r"no C:\Users\me\AppData\local\TEMP\one",
                r"no C:\Users\me\AppData\local\TEMP\two",
                true,
            ),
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
