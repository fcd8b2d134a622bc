//! What the source of a user message says: whose prompt it is, or which of `te`'s own messages.

use crate::session::{Origin, Topic};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// `None` for a message that starts no work. `parent` is set in a subagent's session.
pub fn origin(kind: &str, sender: Option<&str>, parent: Option<&str>) -> Option<Origin> {
    match kind {
        "user" if parent.is_some() => Some(Origin::Parent),
        "user" | "im" => Some(Origin::Person),
        "goal" => Some(Origin::Goal),
        "schedule" => Some(Origin::Schedule),
        "agent-message" if parent.is_some() && sender == parent => Some(Origin::Parent),
        _ => None,
    }
}

/// The shim labels each message that it adds with its topic.
pub fn topic(kind: &str, summary: &str) -> Option<Topic> {
    let name = summary.strip_prefix("te: ").filter(|_| kind == "te")?;
    Topic::deserialize(StrDeserializer::<Error>::new(name)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_prompt_has_an_origin() {
        let table = [
            ("user", None, None, Some(Origin::Person)),
            ("im", None, None, Some(Origin::Person)),
            ("user", None, Some("top"), Some(Origin::Parent)),
            (
                "agent-message",
                Some("top"),
                Some("top"),
                Some(Origin::Parent),
            ),
            ("agent-message", Some("peer"), Some("top"), None),
            ("agent-message", None, None, None),
            ("retry", None, None, None),
            ("subagent-settled", None, None, None),
        ];
        for (kind, sender, parent, expected) in table {
            assert_eq!(origin(kind, sender, parent), expected, "{kind}");
        }
    }
}
