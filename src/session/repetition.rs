//! When to cut off reasoning that repeats itself exactly, so that the step is tried again.
//!
//! Honest work repeats itself too, as in rows of test data, and no rule has told the two apart. So the harm is bounded
//! instead: each try gets far more room than the one before, and the last gets all of the model's limit.

use super::Effect;
use crate::config::BYTES_PER_TOKEN;
use serde::{Deserialize, Serialize};

pub const WORTH_ASKING_BYTES: u64 = 4_000;
/// DSH's default, in tokens.
const USUAL_LIMIT: u64 = 256_000;
const FEWEST_REPEATS: u64 = 4;
/// Shares of the model's limit: the first try's room, and what all the cuts of a step may throw away.
const FIRST_ROOM: f64 = 1.0 / 64.0;
const MOST_THROWN_AWAY: f64 = 0.2;
const ROOM_GROWS_BY: u64 = 8;

/// The end of a stream's reasoning, which is one piece of text over and over.
pub struct Repetition {
    pub unit_bytes: u64,
    pub bytes: u64,
    /// All of this request's reasoning.
    pub reasoning_bytes: u64,
    pub max_tokens: Option<u64>,
}

/// Those of the step at hand, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cuts {
    last_run: u64,
    thrown_away: u64,
}

impl Cuts {
    pub(super) fn judge(&mut self, found: &Repetition) -> Option<Effect> {
        let limit = found.max_tokens.unwrap_or(USUAL_LIMIT) as f64 * BYTES_PER_TOKEN as f64;
        let thrown_away = self.thrown_away.saturating_add(found.reasoning_bytes);
        if thrown_away as f64 > limit * MOST_THROWN_AWAY {
            return None;
        }
        let room = ((limit * FIRST_ROOM) as u64)
            .max(self.last_run.saturating_mul(ROOM_GROWS_BY))
            .max(FEWEST_REPEATS * found.unit_bytes);
        if found.bytes < room {
            return Some(Effect::WatchReasoning { bytes: room });
        }
        *self = Self {
            last_run: found.bytes,
            thrown_away,
        };
        let tokens = found.reasoning_bytes / BYTES_PER_TOKEN as u64;
        Some(Effect::CutReasoning { tokens })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tokens of each try that was cut, where every try reasons for `opening` bytes and then loops to the limit.
    fn cuts_of(max_tokens: u64, opening: u64) -> Vec<u64> {
        let mut cuts = Cuts::default();
        let one_try = || {
            let mut runs = (WORTH_ASKING_BYTES..4 * max_tokens - opening).step_by(256);
            runs.find_map(|bytes| {
                match cuts.judge(&Repetition {
                    unit_bytes: 40,
                    bytes,
                    reasoning_bytes: opening + bytes,
                    max_tokens: Some(max_tokens),
                }) {
                    Some(Effect::CutReasoning { tokens }) => Some(tokens),
                    _ => None,
                }
            })
        };
        std::iter::from_fn(one_try).collect()
    }

    #[test]
    fn each_try_has_eight_times_the_room_and_the_last_is_never_cut() {
        assert_eq!(cuts_of(256_000, 0), [4_008, 32_104]);
    }

    #[test]
    fn cuts_throw_away_at_most_a_fifth_of_any_limit() {
        for max_tokens in [4_096, 8_192, 32_768, 65_536, 256_000, 384_000] {
            for opening in [0, 5_000, 16_000] {
                let thrown_away: u64 = cuts_of(max_tokens, opening).iter().sum();
                assert!(thrown_away <= max_tokens / 5, "{max_tokens} {opening}");
            }
        }
    }
}
