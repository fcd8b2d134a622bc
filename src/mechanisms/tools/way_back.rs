//! How a session gets a hidden tool back.

use super::{Group, Tool};
use std::collections::BTreeMap;

const NAMED_GROUPS: usize = 40;
const NAMED_TOOLS: usize = 3;
/// Names of tools and of common servers that a prompt about code mostly uses in another sense.
const EVERYDAY_WORDS: &str =
    "workflow,time,memory,fetch,git,filesystem,files,everything,search,docs,database,db,api,web";
const MARKS: &[&str] = &["tool", "tools", "server", "mcp", "工具", "服务"];

/// The groups that `hidden` falls into, each with its tools.
pub fn groups(hidden: &[Tool]) -> BTreeMap<&str, Vec<&Tool>> {
    let mut groups: BTreeMap<&str, Vec<&Tool>> = BTreeMap::new();
    hidden
        .iter()
        .for_each(|tool| groups.entry(tool.group_name()).or_default().push(tool));
    groups
}

/// The description of the tool that brings them back. It is sent with every request, so it is short.
pub fn description(hidden: &[Tool]) -> String {
    let entry = |(name, tools): (&str, Vec<&Tool>)| match tools[0].group {
        Group::Server(_) => {
            let short = |tool: &&Tool| tool.name.rsplit("__").next().unwrap_or_default().to_owned();
            let more = if tools.len() > NAMED_TOOLS {
                format!(", {} more", tools.len() - NAMED_TOOLS)
            } else {
                String::new()
            };
            format!(
                "{name} (MCP: {}{more})",
                tools
                    .iter()
                    .take(NAMED_TOOLS)
                    .map(short)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        _ => name.to_owned(),
    };
    let entries: Vec<String> = groups(hidden)
        .into_iter()
        .take(NAMED_GROUPS)
        .map(entry)
        .collect();
    format!(
        "Turn on a group of tools that is off because it went unused: {}.",
        entries.join(", ")
    )
}

/// The hidden tools that some text names, with the rest of their groups: each change of tools can cost the cache.
pub fn named_in(hidden: &[Tool], text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    groups_with(hidden, |name| places_of(name, &text).next().is_some())
}

/// The same for a prompt that follows a history, which a needless change could bill again.
/// There, an everyday word counts only if it is marked as a name.
pub fn named_in_follow_up(hidden: &[Tool], prompt: &str) -> Vec<String> {
    let prompt = prompt.to_lowercase();
    let is_marked = |(before, after): (&str, &str)| {
        let is_beside = |mark: &&str| {
            let is_whole = |goes_on: bool| !goes_on || !mark.is_ascii();
            before
                .trim_end_matches(' ')
                .strip_suffix(mark)
                .is_some_and(|rest| is_whole(rest.ends_with(is_inside_a_name)))
                || after
                    .trim_start_matches(' ')
                    .strip_prefix(mark)
                    .is_some_and(|rest| is_whole(rest.starts_with(is_inside_a_name)))
        };
        before.ends_with('`') && after.starts_with('`') || MARKS.iter().any(is_beside)
    };
    groups_with(hidden, |name| {
        places_of(name, &prompt)
            .any(|place| !EVERYDAY_WORDS.split(',').any(|word| word == name) || is_marked(place))
    })
}

/// The text before and after each place where `name` stands as a whole word.
pub fn places_of<'a>(name: &str, text: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.match_indices(name)
        .map(|(at, name)| (&text[..at], &text[at + name.len()..]))
        .filter(|(before, after)| {
            !before.ends_with(is_inside_a_name) && !after.starts_with(is_inside_a_name)
        })
}

fn is_inside_a_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn groups_with(hidden: &[Tool], is_mentioned: impl Fn(&str) -> bool) -> Vec<String> {
    let mentions = |name: &str| is_mentioned(&name.to_lowercase());
    // A family's name is an everyday word, so only its tools' names count.
    let is_named = |(name, tools): &(&str, Vec<&Tool>)| {
        !matches!(tools[0].group, Group::Family(_)) && mentions(name)
            || tools.iter().any(|tool| mentions(&tool.name))
    };
    groups(hidden)
        .into_iter()
        .filter(is_named)
        .flat_map(|(_, tools)| tools)
        .map(|tool| tool.name.clone())
        .collect()
}

/// What the model gets when it asks by name.
pub fn asked_for(hidden: &[Tool], name: &str) -> Vec<String> {
    let group = hidden
        .iter()
        .filter(|tool| tool.group_name().eq_ignore_ascii_case(name.trim()));
    let exact: Vec<String> = group.map(|tool| tool.name.clone()).collect();
    if exact.is_empty() {
        named_in(hidden, name)
    } else {
        exact
    }
}

pub fn answer(shown: &[String], still_hidden: &[Tool]) -> String {
    if !shown.is_empty() {
        return format!(
            "These tools can be called from your next step: {}.",
            shown.join(", ")
        );
    }
    let names: Vec<&str> = groups(still_hidden).into_keys().collect();
    if names.is_empty() {
        "All tools are on.".to_owned()
    } else {
        format!(
            "No such group is off. Those that are: {}.",
            names.join(", ")
        )
    }
}
