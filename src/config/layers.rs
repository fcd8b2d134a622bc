//! Lays the sources of settings over one another, and remembers which one won.

use super::{
    Amount, Expected, GLOBAL_KEYS, Problem, Settings, THRESHOLD_PREFIX, Value as _, Warning,
    known_key, normal_key,
};
use serde::Serialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Keys and values as text.
pub type Entries = Vec<(String, String)>;

const THRESHOLD_GROUP: &str = "loopguard_thresholds";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Default,
    Checkout,
    Global,
    Repository,
    Environment,
}

#[derive(Debug, Default)]
pub struct Resolved {
    pub settings: Settings,
    /// Each value that is not a default, as it is shown.
    pub given: BTreeMap<String, (String, Source)>,
    pub warnings: Vec<Warning>,
    /// `TE_DISABLE` is set.
    pub is_disabled: bool,
}

impl Resolved {
    pub fn apply(&mut self, source: Source, entries: Entries) {
        for (key, text) in entries {
            let is_global = known_key(&key).is_ok_and(|key| GLOBAL_KEYS.contains(&key.as_str()));
            let set = if source == Source::Repository && is_global {
                Err(Problem::Misplaced { key })
            } else if let Some(problem) = emptied_budget(&key, &text) {
                Err(problem)
            } else {
                self.settings.set(&key, &text)
            };
            match set {
                Ok((key, value)) => drop(self.given.insert(key, (value, source))),
                Err(problem) => self.warnings.push(Warning::Ignored(source, problem)),
            }
        }
    }

    pub fn source_of(&self, key: &str) -> Source {
        self.given
            .get(key)
            .map_or(Source::Default, |(_, source)| *source)
    }

    /// `variables` are those that start with `TE_`, without that prefix.
    pub fn apply_environment(&mut self, variables: &[(String, String)]) {
        let mut object = Map::new();
        for (name, text) in variables {
            let key = normal_key(name);
            if text.is_empty() && !key.starts_with("budget") {
                continue;
            }
            let parsed = serde_json::from_str(text)
                .ok()
                .filter(|_| key == THRESHOLD_GROUP);
            object.insert(key, parsed.unwrap_or_else(|| text.as_str().into()));
        }
        object.remove("home");
        object.remove("window_language");
        let disable = object.remove("disable");
        self.apply(Source::Environment, entries_of(&object));
        let is_off =
            |text: Value| text.as_str().and_then(|text| bool::parse(text.trim())) == Some(false);
        self.is_disabled = disable.is_some_and(|text| !is_off(text));
        if self.is_disabled {
            self.apply(Source::Environment, vec![("enabled".into(), "off".into())]);
        }
    }
}

/// A shell turns `$5` into nothing, which must not pass for "off".
fn emptied_budget(key: &str, text: &str) -> Option<Problem> {
    let key = known_key(key)
        .ok()
        .filter(|key| key.starts_with("budget_") && text.trim().is_empty())?;
    let kind = if key == "budget_steps" {
        u32::EXPECTS
    } else {
        Amount::EXPECTS
    };
    Some(Problem::BadValue {
        key,
        text: String::new(),
        expected: Expected::Kind(kind),
    })
}

/// A settings file's values as text, so that `5` and `"5"` are the same.
pub fn entries_of(object: &Map<String, Value>) -> Entries {
    fn text(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
            other => other.to_string(),
        }
    }
    let mut entries = Vec::new();
    for (key, value) in object
        .iter()
        .filter(|(key, value)| normal_key(key) != "format" && !value.is_null())
    {
        match value {
            Value::Object(group) if normal_key(key) == THRESHOLD_GROUP => {
                entries.splice(
                    ..0,
                    group
                        .iter()
                        .map(|(name, value)| (format!("{THRESHOLD_PREFIX}{name}"), text(value))),
                );
            }
            Value::Object(group) if ["budget", "budgets"].contains(&normal_key(key).as_str()) => {
                entries.extend(
                    group
                        .iter()
                        .map(|(period, value)| (format!("budget_{period}"), text(value))),
                );
            }
            _ => entries.push((key.clone(), text(value))),
        }
    }
    entries
}
