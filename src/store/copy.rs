//! The copy that a checkout takes when its remote or place changes. It adds to what the new repository has already,
//! so it can be cut off and made again.

use super::document::GOOD_COPY;
use super::file::{self, Durability, with_suffix};
use super::formats::LINK;
use super::{Document, Repository, Store, Stored};
use crate::config::{Amount, Limit, Value, entries_of, normal_key};
use crate::session::Decisions;
use anyhow::Result;
use jsonc_parser::cst::CstInputValue;

impl Store {
    pub fn copy_repository(&self, from: &str, to: &Repository) -> Result<()> {
        let earlier = self.origins(from).load_or_default()?;
        self.origins(&to.key).update(|origins| {
            if !to.label.is_empty() || origins.heir.key.is_empty() {
                origins.heir = to.clone();
            }
            origins.keys.extend(earlier.keys);
            origins.keys.insert(from.to_owned());
            origins.keys.remove(&to.key);
            origins.uncopied.extend(earlier.uncopied);
            origins.uncopied.insert(from.to_owned());
            origins.uncopied.remove(&to.key);
        })?;
        let to = to.key.as_str();
        self.copy_settings(from, to)?;
        if let Some(theirs) = self.decisions(from).load_unless_damaged()? {
            let decisions = self.decisions(to);
            decisions.update(|ours| add_decisions(ours, theirs))?;
        }
        copy_if_absent(&self.distiller(from), &self.distiller(to))?;
        // This serves until the fold has copied the sessions that it was learned from.
        copy_if_absent(&self.learned(from), &self.learned(to))
    }

    /// Whether it has state that is no copy of `other`'s, which may have been cut off.
    pub fn has_own_state(&self, key: &str, other: &str) -> Result<bool> {
        let has_copy = self.origins(key).load_or_default()?.keys.contains(other);
        let mut names = file::list(&self.folder_of(key)).map(|entry| entry.file_name());
        let is_state = |name: &str| name.ends_with(".json") && name != LINK;
        Ok(!has_copy && names.any(|name| is_state(&name.to_string_lossy())))
    }

    /// A folder that becomes a checkout keeps the settings that it had from the folders around it.
    pub fn copy_outer_folders(&self, from: &str, to: &str) -> Result<()> {
        copy_if_absent(&self.outer_folders(from), &self.outer_folders(to))
    }

    /// Deletes what the user set and decided in a repository, and its facts. Its checkout has a copy of them.
    pub fn empty_repository(&self, key: &str) -> Result<()> {
        for path in [
            self.settings(Some(key)).path,
            self.decisions(key).path,
            self.distiller(key).path,
            self.learned(key).path,
            self.activity(key).path,
        ] {
            file::delete_if_there(&with_suffix(&path, GOOD_COPY))?;
            file::delete_if_there(&path)?;
        }
        Ok(())
    }

    fn copy_budget_units(&self, from: &str, to: &str) -> Result<()> {
        self.budget_units().adjust(|units| {
            for (name, unit) in units.0.clone() {
                if let Some((_, limit)) = name.split_once('/').filter(|(key, _)| *key == from) {
                    units.0.entry(format!("{to}/{limit}")).or_insert(unit);
                }
            }
        })
    }

    /// Where both have a setting, the new repository's stays, unless that would loosen a budget or undo an opt-out.
    pub fn copy_settings(&self, from: &str, to: &str) -> Result<()> {
        self.copy_budget_units(from, to)?;
        let (theirs, ours) = (self.settings(Some(from)), self.settings(Some(to)));
        if !ours.path.exists() {
            // Byte for byte, so that it keeps its comments, and a fault in it is still reported.
            for suffix in [GOOD_COPY, ""] {
                if let Some(bytes) = file::read(&with_suffix(&theirs.path, suffix))? {
                    file::write(&with_suffix(&ours.path, suffix), &bytes, Durability::Synced)?;
                }
            }
            return Ok(());
        }
        let set = entries_of(&ours.read_or_last_good().0);
        let mut lacking = entries_of(&theirs.read_or_last_good().0);
        lacking.retain(|(key, value)| {
            let key = normal_key(key);
            let mut ours = set.iter().filter(|it| normal_key(&it.0) == key);
            ours.all(|(_, ours)| is_stricter(&key, value, ours))
        });
        if lacking.is_empty() {
            return Ok(());
        }
        ours.update(|object| {
            for (key, value) in lacking {
                let value = CstInputValue::String(value);
                match object.get(&key) {
                    Some(entry) => entry.set_value(value),
                    None => drop(object.append(&key, value)),
                }
            }
        })
    }
}

/// Budgets in two currencies are not compared.
fn is_stricter(key: &str, one: &str, other: &str) -> bool {
    if Limit::of_key(key).is_none() {
        return key == "enabled" && <bool as Value>::parse(one) == Some(false);
    }
    match (Amount::parse(one), Amount::parse(other)) {
        (Some(one), Some(other)) => {
            let units = one.currency.zip(other.currency);
            units.is_none_or(|(one, other)| one == other) && one.value < other.value
        }
        (one, _) => one.is_some(),
    }
}

fn add_decisions(ours: &mut Decisions, mut theirs: Decisions) {
    let lines = &mut ours.facts.own_lines;
    theirs.facts.own_lines.retain(|line| !lines.contains(line));
    lines.extend(theirs.facts.own_lines);
    ours.facts.forgotten.extend(theirs.facts.forgotten);

    let tools = &mut ours.tools;
    let mut hidden = theirs.tools.hidden;
    hidden.retain(|name, _| !tools.restored.contains(name));
    let mut restored = theirs.tools.restored;
    restored.retain(|name| !tools.hidden.contains_key(name));
    tools.hidden.extend(hidden);
    tools.restored.extend(restored);
    tools.applied.extend(theirs.tools.applied);
}

fn copy_if_absent<T: Stored>(from: &Document<T>, to: &Document<T>) -> Result<()> {
    match from.load_unless_damaged()? {
        Some(body) if !to.path.exists() => to.save(&body),
        _ => Ok(()),
    }
}
