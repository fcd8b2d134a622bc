//! Whether what a trial tries has made any difference to a session.

use super::Arm;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InPlay {
    /// Whether a mechanism that the settings govern did anything. `None` where that cannot be told.
    pub has_acted: Option<bool>,
    /// Whether a request had the effort or model that is tried. `None` if none could have.
    pub took_effect: Option<bool>,
}

impl InPlay {
    /// Whether both arms are known to have run alike.
    pub fn never(sessions: impl IntoIterator<Item = (Arm, Self)>) -> bool {
        let sessions = Vec::from_iter(sessions);
        let any = |arm: Arm, holds: fn(&Self) -> bool| {
            sessions.iter().any(|(own, it)| *own == arm && holds(it))
        };
        let has_route = |arm| any(arm, |it| it.took_effect == Some(true));
        let lacks_route = |arm| any(arm, |it| it.took_effect == Some(false));
        let had_it_anyway = has_route(Arm::Control) && !lacks_route(Arm::Control);
        Arm::BOTH.into_iter().all(|arm| any(arm, |_| true))
            && sessions.iter().all(|(_, it)| it.has_acted == Some(false))
            && (had_it_anyway || !has_route(Arm::Treatment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_arms_that_are_known_to_have_run_alike_are_said_to() {
        let session = |word| {
            let (has_acted, took_effect) = match word {
                "idle" => (Some(false), None),
                "acted" => (Some(true), None),
                "has" => (Some(false), Some(true)),
                "lacks" => (Some(false), Some(false)),
                _ => (None, None),
            };
            InPlay {
                has_acted,
                took_effect,
            }
        };
        for (control, treatment, never) in [
            ("idle", "idle", true),
            ("", "idle", false),
            ("idle acted", "idle", false),
            ("idle", "idle unknown", false),
            ("lacks", "lacks", true),
            ("lacks", "lacks has", false),
            ("has idle", "has", true),
            ("has lacks", "has", false),
            ("idle", "has", false),
        ] {
            let arms = Arm::BOTH.into_iter().zip([control, treatment]);
            let sessions = arms.flat_map(|(arm, words)| {
                words
                    .split_whitespace()
                    .map(move |word| (arm, session(word)))
            });
            assert_eq!(InPlay::never(sessions), never, "{control}; {treatment}");
        }
    }
}
