//! What `te` tells the person unasked, in the middle of a session.

use super::window;
use crate::call::safe;
use crate::say;

pub struct Announcement {
    /// It stands alone, and fits a phone's row.
    lead: String,
    text: String,
    /// It stops being true when the turn ends, so it is not repeated then.
    pub is_passing: bool,
}

impl Announcement {
    pub fn lasting(lead: String, text: String) -> Self {
        Self {
            lead,
            text,
            is_passing: false,
        }
    }

    pub fn passing(lead: String, text: String) -> Self {
        Self {
            is_passing: true,
            ..Self::lasting(lead, text)
        }
    }

    pub fn for_terminal(&self) -> String {
        safe::printable(&say!("notice", text = self.text))
    }

    /// The row is titled `te` already, and opens to show what follows its first line.
    pub fn for_chat(&self) -> String {
        let text = window::plain(&safe::printable(&self.text));
        format!("{}\n{}", capitalised(&self.lead), capitalised(&text))
    }
}

/// A name at the start, such as a model's, keeps its spelling.
pub(super) fn capitalised(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let is_plain_word = first_word.bytes().all(|byte| byte.is_ascii_lowercase());
    match text.split_at_checked(1) {
        Some((first, rest)) if is_plain_word && first_word != "te" => first.to_uppercase() + rest,
        _ => text.to_owned(),
    }
}
