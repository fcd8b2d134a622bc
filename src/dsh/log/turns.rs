//! Follows which of a session's turns nobody was waiting for.

use crate::bounded::push_bounded;
use crate::session::Origin;
use serde::{Deserialize, Serialize};

const MOST_TURNS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct UnattendedTurns {
    /// When each began, and when the next prompt came.
    spans: Vec<(i64, Option<i64>)>,
    /// A person's prompt has come since the host started.
    has_prompt: bool,
    /// One process took several prompts, as an editor's does, and a headless run takes one.
    is_interactive: bool,
}

impl UnattendedTurns {
    /// A log does not name its profile, but a prompt from a window or a chat is marked as such.
    pub(super) fn note_prompt(&mut self, time_ms: i64, origin: Origin, is_attended: bool) {
        if let Some((_, end)) = self.spans.last_mut() {
            end.get_or_insert(time_ms);
        }
        let is_unattended = match origin {
            Origin::Goal | Origin::Schedule => true,
            Origin::Parent => false,
            Origin::Person if is_attended || self.is_interactive => false,
            Origin::Person if self.has_prompt => {
                self.is_interactive = true;
                self.spans.pop();
                false
            }
            Origin::Person => {
                self.has_prompt = true;
                true
            }
        };
        if is_unattended {
            push_bounded(&mut self.spans, (time_ms, None), MOST_TURNS);
        }
    }

    pub(super) fn note_restart(&mut self) {
        self.has_prompt = false;
    }

    /// `None` unless an unattended turn was running at that time.
    pub fn start_of_turn_at(&self, time_ms: i64) -> Option<i64> {
        let (start, end) = self.spans.iter().rfind(|(start, _)| *start <= time_ms)?;
        end.is_none_or(|end| time_ms < end).then_some(*start)
    }
}
