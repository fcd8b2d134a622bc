//! How a session gets a hidden tool back.

use super::{Group, Tool};
use std::collections::BTreeMap;

const NAMED_GROUPS: usize = 40;
const NAMED_TOOLS: usize = 3;

/// The groups that `hidden` falls into, each with its tools.
pub fn groups(hidden: &[Tool]) -> BTreeMap<&str, Vec<&Tool>> {
    let mut groups: BTreeMap<&str, Vec<&Tool>> = BTreeMap::new();
    hidden.iter().for_each(|tool| groups.entry(tool.group_name()).or_default().push(tool));
    groups
}

/// The description of the tool that brings them back. It is sent with every request, so it is short.
pub fn description(hidden: &[Tool]) -> String {
    let entry = |(name, tools): (&str, Vec<&Tool>)| match tools[0].group {
        Group::Server(_) => {
            let short = |tool: &&Tool| tool.name.rsplit("__").next().unwrap_or_default().to_owned();
            let more =
                if tools.len() > NAMED_TOOLS { format!(", {} more", tools.len() - NAMED_TOOLS) } else { String::new() };
            format!("{name} (MCP: {}{more})", tools.iter().take(NAMED_TOOLS).map(short).collect::<Vec<_>>().join(", "))
        }
        _ => name.to_owned(),
    };
    let entries: Vec<String> = groups(hidden).into_iter().take(NAMED_GROUPS).map(entry).collect();
    format!("Turn on a group of tools that is off because it went unused: {}.", entries.join(", "))
}

/// The hidden tools that some text names, with the rest of their groups: each change of tools can cost the cache.
pub fn named_in(hidden: &[Tool], text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let is_inside_a_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mentions = |name: &str| {
        let name = name.to_lowercase();
        text.match_indices(&name).any(|(at, _)| {
            !text[..at].ends_with(is_inside_a_name) && !text[at + name.len()..].starts_with(is_inside_a_name)
        })
    };
    // A family's name is an everyday word, so only its tools' names count.
    let is_named = |(name, tools): &(&str, Vec<&Tool>)| {
        !matches!(tools[0].group, Group::Family(_)) && mentions(name) || tools.iter().any(|tool| mentions(&tool.name))
    };
    groups(hidden).into_iter().filter(is_named).flat_map(|(_, tools)| tools).map(|tool| tool.name.clone()).collect()
}

/// What the model gets when it asks by name.
pub fn asked_for(hidden: &[Tool], name: &str) -> Vec<String> {
    let group = hidden.iter().filter(|tool| tool.group_name().eq_ignore_ascii_case(name.trim()));
    let exact: Vec<String> = group.map(|tool| tool.name.clone()).collect();
    if exact.is_empty() { named_in(hidden, name) } else { exact }
}

pub fn answer(shown: &[String], still_hidden: &[Tool]) -> String {
    if !shown.is_empty() {
        return format!("These tools can be called from your next step: {}.", shown.join(", "));
    }
    let names: Vec<&str> = groups(still_hidden).into_keys().collect();
    if names.is_empty() {
        "All tools are on.".to_owned()
    } else {
        format!("No such group is off. Those that are: {}.", names.join(", "))
    }
}
