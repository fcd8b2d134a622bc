//! The message that follows a summary, with what a summary tends to lose. It is bounded, whatever the session holds.

use super::RECALL;
use std::fmt::Write;

const WORDS_BYTES: usize = 14_000;
const FIRST_PROMPT_BYTES: usize = 6_000;
const LATER_PROMPT_BYTES: usize = 3_000;
/// What marks off one prompt.
const FRAME_BYTES: usize = 70;
const LIST_BYTES: usize = 1_500;

pub const RECALL_DESCRIPTION: &str = "Get back what was summarised out of this conversation: prompts, your calls and their results. \
    Give `query` (words that must all occur) to search, or `id` to read one record, and `page` for more.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    Person,
    /// The person, answering the model's question.
    Answer,
    /// The agent that gave a subagent its task.
    Parent,
    Schedule,
}

#[derive(Debug)]
pub struct Words {
    /// What the recall tool knows it by.
    pub id: u64,
    pub speaker: Speaker,
    pub text: String,
    /// The host sent only its two ends.
    pub is_cut: bool,
}

/// What is no longer in the history, oldest first.
#[derive(Debug, Default)]
pub struct Summarised {
    pub words: Vec<Words>,
    pub skills: Vec<String>,
    pub changed_files: Vec<String>,
}

/// `facts` is the block that a new session would get.
pub fn text(summarised: &Summarised, facts: &str) -> String {
    let mut text = format!(
        "Note from te, not from the user: the earlier part of this conversation was summarised. `{RECALL}` can search it and return any of it. \
         Carry on with the work at hand; the quotes below are old and may have been dealt with."
    );
    let (quotes, left_out) = quotes(&summarised.words);
    for quote in quotes {
        text += "\n\n";
        text += &quote;
    }
    if left_out > 0 {
        let _ = write!(
            text,
            "\n\n{left_out} more prompts or answers are not quoted here; `{RECALL}` has them."
        );
    }
    let lists = [
        (
            "Skills that were loaded (load one again if you need its text)",
            &summarised.skills,
        ),
        ("Files changed, latest first", &summarised.changed_files),
    ];
    for (heading, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
        let _ = write!(text, "\n\n{heading}: {}", list(names));
    }
    if !facts.is_empty() {
        text += "\n\n";
        text += facts;
    }
    text
}

/// The first prompt and the newest others that fit, oldest first, and how many did not fit.
fn quotes(words: &[Words]) -> (Vec<String>, usize) {
    let Some((first, later)) = words.split_first() else {
        return (Vec::new(), 0);
    };
    let wanted: usize = words
        .iter()
        .map(|words| words.text.len() + FRAME_BYTES)
        .sum();
    let cap = |bytes| {
        if wanted <= WORDS_BYTES {
            WORDS_BYTES
        } else {
            bytes
        }
    };
    let first = quote(first, cap(FIRST_PROMPT_BYTES));
    let mut room = WORDS_BYTES.saturating_sub(first.len());
    let mut quotes = Vec::new();
    for words in later.iter().rev() {
        let quote = quote(words, cap(LATER_PROMPT_BYTES));
        let Some(rest) = room.checked_sub(quote.len()) else {
            break;
        };
        room = rest;
        quotes.push(quote);
    }
    let left_out = later.len() - quotes.len();
    quotes.push(first);
    quotes.reverse();
    (quotes, left_out)
}

fn quote(words: &Words, most_bytes: usize) -> String {
    let Words { id, text, .. } = words;
    let tag = match words.speaker {
        Speaker::Person => "user_prompt",
        Speaker::Answer => "user_answer",
        Speaker::Parent => "task_from_parent_agent",
        Speaker::Schedule => "scheduled_prompt",
    };
    let body = if text.len() <= most_bytes && !words.is_cut {
        text.clone()
    } else {
        // An instruction often follows what was pasted.
        let start = &text[..text.floor_char_boundary(most_bytes / 2)];
        let end = &text[text.ceil_char_boundary(text.len().saturating_sub(most_bytes / 2))..];
        format!(
            "{start}\n[... the middle is left out: `{RECALL}` id {id} has all of it ...]\n{end}"
        )
    };
    // The id is in both marks, and was not known when the text was written, so the text cannot close its own quote.
    format!("<{tag}_{id}>\n{body}\n</{tag}_{id}>")
}

/// The latest first, each once and in quotes, so that a name stays a name.
fn list(names: &[String]) -> String {
    let mut seen = std::collections::HashSet::new();
    let mut shown: Vec<String> = Vec::new();
    let mut bytes = 0;
    let mut more = 0;
    for name in names.iter().rev().filter(|name| seen.insert(name.as_str())) {
        let quoted = serde_json::Value::from(name.as_str()).to_string();
        bytes += quoted.len() + 2;
        if bytes <= LIST_BYTES {
            shown.push(quoted);
        } else {
            more += 1;
        }
    }
    shown.extend((more > 0).then(|| format!("and {more} more")));
    shown.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(texts: impl IntoIterator<Item = String>) -> Summarised {
        let words = |(text, id)| Words {
            id,
            speaker: Speaker::Person,
            text,
            is_cut: false,
        };
        Summarised {
            words: texts.into_iter().zip(1..).map(words).collect(),
            ..Summarised::default()
        }
    }

    #[test]
    fn prompts_come_back_word_for_word_and_in_order() {
        let long = "请不要改动 \"api/\"。\n".repeat(400);
        let text = text(&said([long.clone(), "Then test.".into()]), "- A fact.");
        assert!(text.find(&long).unwrap() < text.find("Then test.").unwrap());
        assert!(text.ends_with("- A fact."));
    }

    #[test]
    fn it_stays_bounded_and_keeps_the_first_and_the_newest() {
        let many = said((0..500).map(|n| format!("Prompt {n}: {}", "go on ".repeat(30))));
        let mut pasted = said([format!("Read this: {} Fix the bug.", "数".repeat(350_000))]);
        pasted.changed_files = (0..5000).map(|n| format!("src/{n}\n.rs")).collect();
        let table = [
            (
                many,
                [
                    "Prompt 0:",
                    "Prompt 499:",
                    "more prompts or answers are not quoted",
                ],
            ),
            (
                pasted,
                ["Fix the bug.", "id 1 has all of it", r#""src/4999\n.rs""#],
            ),
        ];
        for (summarised, parts) in table {
            let text = text(&summarised, "");
            assert!(text.len() < WORDS_BYTES + 2 * LIST_BYTES + 1000);
            assert!(parts.iter().all(|part| text.contains(part)), "{text}");
        }
    }
}
