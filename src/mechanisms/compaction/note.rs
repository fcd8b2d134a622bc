//! The note that follows a summary, with what a summary tends to lose. It is bounded, whatever the session holds.
//!
//! It covers the whole session up to its own place, so it stays true for as long as it is in the history.

use super::RECALL;
use super::files::Fate;
use super::quotes::{Words, json_text, quotes};
use crate::config::BYTES_PER_TOKEN;
use std::collections::BTreeSet;

/// For the quotes and the lists together.
const MOST_BYTES: usize = 16_000;
const LEAST_BYTES: usize = 1_200;
const SHARE_OF_HISTORY: usize = 12;
/// In a small window, a larger note would have DSH summarise more often.
const SHARE_AFTER_DSHS_OWN: usize = 40;
/// Each list may have this share of the room.
const SHARE_FOR_A_LIST: usize = 6;
const LONGEST_ITEM: usize = 300;

/// It is sent with every request, so the tool's answers say the rest.
pub const RECALL_DESCRIPTION: &str =
    "Search (query) or read (id) what was summarised out of this conversation.";

/// Stands in for a note while the last one is still in the history.
pub const STILL_HOLDS: &str = "te: older history was summarised again.";

/// What the session has held so far, oldest first.
#[derive(Debug, Default)]
pub struct Past {
    pub words: Vec<Words>,
    /// The note comes just before a new prompt.
    pub is_before_a_prompt: bool,
    /// An earlier note has not been summarised yet.
    pub has_note: bool,
    /// Each with its status.
    pub open_todos: Vec<(String, String)>,
    pub skills: Vec<String>,
    /// Latest first.
    pub files: Vec<(String, Fate)>,
}

/// `facts` is the block that a new session would get. `history_tokens` is 0 where it is not known.
pub fn text(past: &Past, facts: &str, history_tokens: u64, is_own: bool) -> String {
    let share = if is_own {
        SHARE_OF_HISTORY
    } else {
        SHARE_AFTER_DSHS_OWN
    };
    let room = match history_tokens as usize * BYTES_PER_TOKEN {
        0 => MOST_BYTES,
        bytes => (bytes / share).clamp(LEAST_BYTES, MOST_BYTES),
    };
    let lists = lists(past, room / SHARE_FOR_A_LIST);
    let listed: usize = lists.iter().map(String::len).sum();
    let (quotes, left_out) = quotes(&past.words, room.saturating_sub(listed));
    let mut parts = vec![format!(
        "Note from te, not from the user: earlier history was summarised, and `{RECALL}` can search it. \
         Read a file again before you change it, unless its text is still above."
    )];
    if !quotes.is_empty() {
        let which = if left_out == 0 { "All the" } else { "The last" };
        parts.push(format!(
            "{which} prompts up to this note follow, oldest first. A later one overrides an earlier one, and all of \
             them override the summary."
        ));
    }
    if left_out > 0 {
        parts.push(format!(
            "{left_out} earlier ones are not quoted; `{RECALL}` has them."
        ));
    }
    parts.extend(quotes);
    parts.extend(lists);
    parts.extend((!facts.is_empty()).then(|| facts.to_owned()));
    if past.is_before_a_prompt {
        parts.push("The current prompt comes after this note.".to_owned());
    }
    parts.join("\n\n")
}

fn lists(past: &Past, most_bytes: usize) -> Vec<String> {
    let name = |text: &str| json_text(text, LONGEST_ITEM);
    let todo = |(text, status): &(String, String)| format!("{} ({})", name(text), name(status));
    let file = |(path, fate): &(String, Fate)| match fate {
        Fate::Changed => name(path),
        Fate::Deleted => format!("{} (deleted)", name(path)),
        Fate::MovedTo(to) => format!("{} (moved to {})", name(path), name(to)),
    };
    let skills = BTreeSet::from_iter(past.skills.iter().map(|skill| name(skill)));
    let lists = [
        (
            "Your own open todo list, which the prompts override",
            Vec::from_iter(past.open_todos.iter().map(todo)),
        ),
        (
            "Files that you changed, latest first (a script may have changed others)",
            Vec::from_iter(past.files.iter().map(file)),
        ),
        (
            "Skills that you loaded (load one again if you need its text)",
            Vec::from_iter(skills),
        ),
    ];
    let filled = lists.into_iter().filter(|(_, items)| !items.is_empty());
    filled
        .map(|(heading, items)| format!("{heading}: {}", fitting(items, most_bytes)))
        .collect()
}

fn fitting(mut items: Vec<String>, most_bytes: usize) -> String {
    let mut bytes = 0;
    let fits = |item: &&String| {
        let has_room = bytes < most_bytes;
        bytes += item.len() + 2;
        has_room
    };
    let more = items.len() - items.iter().take_while(fits).count();
    items.truncate(items.len() - more);
    items.extend((more > 0).then(|| format!("and {more} more")));
    items.join(", ")
}
