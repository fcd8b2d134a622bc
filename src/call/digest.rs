//! Hashes that stand for text. A plain hash of a command lets a weak password in it be guessed, so none is stored.

use super::harmless::is_harmless;
use sha2::{Digest as _, Sha256};
use std::borrow::Cow;
use std::sync::OnceLock;

/// It stays below 2^53, so any JSON reader keeps it whole.
pub type Digest = u64;

static KEY: OnceLock<String> = OnceLock::new();

/// For text that holds no secret, or a hash that is never stored.
pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Digest {
    finish(Sha256::new(), parts)
}

/// A process hears one event, which brings the key that lives in the shim's memory.
pub fn set_key(key: &str) {
    KEY.get_or_init(|| key.to_owned());
}

/// For what is compared only within a running session. The fold has no key, and stores none of these.
pub fn keyed_digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Digest {
    let key = KEY.get().map_or("", String::as_str);
    finish(Sha256::new_with_prefix(key), parts)
}

/// For what is compared between sessions. Of a word that is not in the vocabulary, only the length counts.
pub fn masked_digest<'a>(kind: &'a str, parts: impl IntoIterator<Item = &'a str>) -> Digest {
    let mask = |word: &'a str| match is_harmless(word) {
        true => Cow::Borrowed(word),
        false => Cow::Owned(format!("?{}", word.len())),
    };
    let masked = |part: &'a str| Vec::from_iter(part.split(' ').map(mask)).join(" ");
    digest(std::iter::once(kind.to_owned()).chain(parts.into_iter().map(masked)))
}

fn finish<T: AsRef<[u8]>>(mut hasher: Sha256, parts: impl IntoIterator<Item = T>) -> Digest {
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    let hash = hasher.finalize();
    hash[..6]
        .iter()
        .fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}

/// What a user types to name something.
pub fn short_id(key: Digest) -> String {
    format!("{:08x}", key >> 16)
}
