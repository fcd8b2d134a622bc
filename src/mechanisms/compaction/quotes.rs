//! Quotes what the model was told, so that no order stands without all that followed it.

use super::RECALL;
use std::collections::HashSet;

/// A long text is shortened this far before any older one is left out.
const SHORTEST_TEXT: usize = 500;
const LONGEST_QUESTION: usize = 1_500;
const LONGEST_NAME: usize = 400;
const MOST_ATTACHMENTS: usize = 8;
const LEAST_LIKE_LINES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Speaker {
    #[default]
    Person,
    /// The person, answering the model's question or plan.
    Answer,
    /// The agent that gave a subagent its task.
    Parent,
    Schedule,
    /// The host, which repeats a goal that the person or the model has set.
    Goal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Progress {
    #[default]
    Earlier,
    Stopped,
    /// Of the turn at hand, before the person steered it.
    Steered,
    Current,
}

#[derive(Clone, Debug, Default)]
pub struct Words {
    /// What the recall tool knows it by.
    pub id: u64,
    pub speaker: Speaker,
    pub progress: Progress,
    /// Only what the speaker typed.
    pub text: String,
    /// The host sent only its two ends.
    pub is_cut: bool,
    /// The model's own words that it answers.
    pub question: Option<String>,
    pub choice: Option<Choice>,
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// The model wrote them. With none, the question was skipped or answered in the person's own words.
    Options(Vec<String>),
    Plan {
        is_approved: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Attachment {
    pub is_image: bool,
    pub name: Option<String>,
    pub path: Option<String>,
}

impl Progress {
    fn is_at_hand(self) -> bool {
        matches!(self, Self::Steered | Self::Current)
    }
}

/// Oldest first, with only the last round of each goal. One prompt is current, unless a new one is about to be.
pub fn in_order(mut words: Vec<Words>, is_before_a_prompt: bool) -> Vec<Words> {
    words.sort_by_key(|words| words.id);
    words.reverse();
    let mut goals = HashSet::new();
    words.retain(|words| words.speaker != Speaker::Goal || goals.insert(objective(&words.text)));
    let open = words.iter_mut().filter(|it| it.progress.is_at_hand());
    for earlier in open.skip(usize::from(!is_before_a_prompt)) {
        earlier.progress = Progress::Steered;
    }
    words.reverse();
    words
}

/// The rounds of one goal differ only in the line that counts them.
fn objective(round: &str) -> String {
    round
        .lines()
        .filter(|it| !it.starts_with("Round"))
        .collect()
}

/// The newest that fit, oldest first, and how many older ones do not. The very newest is always there.
pub fn quotes(words: &[Words], room: usize) -> (Vec<String>, usize) {
    let mut bytes = 0;
    let fits = |words: &&Words| {
        let is_newest = bytes == 0;
        bytes += quote(words, SHORTEST_TEXT).len();
        is_newest || bytes <= room
    };
    let left_out = words.len() - words.iter().rev().take_while(fits).count();
    let mut kept = &words[left_out..];
    // The work at hand must not shrink to its two ends for the sake of old chatter.
    let current = kept.iter().position(|one| one.progress.is_at_hand());
    let wanted = |kept: &[Words]| size(kept, SHORTEST_TEXT, room / 2);
    let spare = current.unwrap_or(0);
    kept = &kept[(0..spare)
        .find(|at| wanted(&kept[*at..]) <= room)
        .unwrap_or(spare)..];

    let for_current = largest(room / 2, |cap| size(kept, SHORTEST_TEXT, cap) <= room);
    let cap = largest(room, |cap| size(kept, cap, cap.max(for_current)) <= room);
    let quotes = all_quoted(kept, cap, cap.max(for_current));
    (quotes.collect(), words.len() - kept.len())
}

fn all_quoted(words: &[Words], cap: usize, for_current: usize) -> impl Iterator<Item = String> {
    words.iter().map(move |words| match words.progress {
        Progress::Steered | Progress::Current => quote(words, for_current),
        Progress::Earlier | Progress::Stopped => quote(words, cap),
    })
}

fn size(words: &[Words], cap: usize, for_current: usize) -> usize {
    let quotes = all_quoted(words, cap, for_current.max(SHORTEST_TEXT));
    quotes.map(|quote| quote.len()).sum()
}

/// The largest length for a text that fits, or else the shortest that there is.
fn largest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (SHORTEST_TEXT, most);
    while low < high {
        let middle = (low + high).div_ceil(2);
        if fits(middle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    low
}

fn quote(words: &Words, most_bytes: usize) -> String {
    let id = words.id;
    // The id is in both marks, and was not known when the text was written, so the text cannot close its own quote.
    let marked = |tag: &str, text: String| format!("<{tag}_{id}>\n{text}\n</{tag}_{id}>");
    let mut lines = Vec::new();
    if let Some(question) = &words.question {
        let question = shortened(question, false, most_bytes.min(LONGEST_QUESTION), None);
        lines.push(marked("you_had_written_before", question));
    }
    lines.extend(words.choice.as_ref().map(|choice| chosen(choice, words)));
    lines.extend(standing(words).map(str::to_owned));
    if !words.text.trim().is_empty() {
        let tag = match words.speaker {
            Speaker::Person => "user_prompt",
            Speaker::Answer => "user_answer",
            Speaker::Parent => "task_from_parent_agent",
            Speaker::Schedule => "scheduled_prompt",
            Speaker::Goal => "goal",
        };
        let text = shortened(&words.text, words.is_cut, most_bytes, Some(id));
        lines.push(marked(tag, text));
    }
    let attachments = words.attachments.iter().take(MOST_ATTACHMENTS);
    lines.extend(attachments.map(attached));
    lines.join("\n")
}

fn standing(words: &Words) -> Option<&'static str> {
    match words.progress {
        Progress::Current => Some("This is current, and you are working on it:"),
        Progress::Steered => Some("This began the current work, and what follows may change it:"),
        // No prompt shows that a goal was cleared.
        _ if words.speaker == Speaker::Goal => Some(
            "This goal may have been reached, changed or cleared since. Work on it only if a later round asks:",
        ),
        Progress::Stopped => Some("Work on this one was stopped before it was done:"),
        Progress::Earlier => None,
    }
}

fn chosen(choice: &Choice, words: &Words) -> String {
    match choice {
        Choice::Plan { is_approved: true } => "The user approved that plan.".to_owned(),
        Choice::Plan { is_approved: false } => "The user did not approve that plan.".to_owned(),
        Choice::Options(options) if !options.is_empty() => {
            let options = options.iter().map(|option| json_text(option, LONGEST_NAME));
            let options = Vec::from_iter(options.take(MOST_ATTACHMENTS)).join(", ");
            format!("Of your options, the user chose {options}.")
        }
        Choice::Options(_) if words.text.is_empty() => "The user skipped that question.".to_owned(),
        Choice::Options(_) => "The user chose none of your options.".to_owned(),
    }
}

fn attached(attachment: &Attachment) -> String {
    let kind = if attachment.is_image { "image" } else { "file" };
    let detail = |lead: &str, text: &Option<String>| {
        let text = text.as_ref().map(|text| json_text(text, LONGEST_NAME));
        text.map(|text| format!("{lead}{text}")).unwrap_or_default()
    };
    let name = detail(" ", &attachment.name);
    let place = detail(", which you can read at ", &attachment.path);
    format!("The user attached the {kind}{name}{place}.")
}

/// Keeps both ends, since an instruction often follows what was pasted.
fn shortened(text: &str, is_cut: bool, most_bytes: usize, id: Option<u64>) -> String {
    if text.len() <= most_bytes && !is_cut {
        return text.to_owned();
    }
    let whole = id.map(|id| format!(": `{RECALL}` id {id} has all of it"));
    let whole = whole.unwrap_or_default();
    let mut text = text;
    let without_repeats = (!is_cut).then(|| without_like_lines(text, &whole));
    if let Some(shorter) = &without_repeats {
        if shorter.len() <= most_bytes {
            return shorter.clone();
        }
        text = shorter;
    }
    let half = most_bytes.min(text.len()) / 2;
    let start = &text[..text.floor_char_boundary(half)];
    let end = &text[text.ceil_char_boundary(text.len() - half)..];
    let warning = id.map_or("", |_| ", and may take back an order");
    format!("{start}\n[... the middle is left out{warning}{whole} ...]\n{end}")
}

/// A pasted log goes before a sentence in the midst of it. Lines are alike if only their numbers differ.
fn without_like_lines(text: &str, whole: &str) -> String {
    let shape = |line: &str| line.replace(|c: char| c.is_ascii_digit(), "");
    let lines = Vec::from_iter(text.lines().map(|line| (shape(line), line)));
    let kept = |run: &[(String, &str)]| match run {
        [(_, first), between @ .., (_, last)] if between.len() >= LEAST_LIKE_LINES => {
            let count = between.len();
            format!("{first}\n[... {count} lines like it are left out{whole} ...]\n{last}")
        }
        _ => Vec::from_iter(run.iter().map(|(_, line)| *line)).join("\n"),
    };
    Vec::from_iter(lines.chunk_by(|a, b| a.0 == b.0).map(kept)).join("\n")
}

/// In quotes and on one line, so that a name stays a name.
pub fn json_text(text: &str, most_bytes: usize) -> String {
    serde_json::Value::from(&text[..text.floor_char_boundary(most_bytes)]).to_string()
}
