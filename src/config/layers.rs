//! Lays the sources of settings over one another, and remembers which one won.

use super::{
    Amount, Currency, Expected, Holds, Key, Limit, Money, Problem, Settings, THRESHOLD_PREFIX,
    Value as _, Warning, is_global, known_key, normal_key,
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
            let is_global = known_key(&key).is_ok_and(|key| is_global(&key));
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

    /// The budgets that were written with no unit, each with the currency that is set now.
    pub fn bare_budgets(&self) -> Vec<(Limit, Money)> {
        let is_bare = |limit| {
            self.settings
                .amount(limit)
                .is_some_and(|it| it.currency.is_none())
        };
        let budgets = self.settings.money_budgets();
        budgets.filter(|(limit, _)| is_bare(*limit)).collect()
    }

    /// Then `currency` is not what the user meant, and no budget should keep it.
    pub fn has_mistyped_currency(&self) -> bool {
        self.warnings.iter().any(|warning| match warning {
            Warning::Ignored(_, Problem::BadValue { key, .. }) => key == "currency",
            Warning::Ignored(_, Problem::UnknownKey { nearest, .. }) => {
                nearest.as_deref() == Some("currency")
            }
            _ => false,
        })
    }

    pub fn give_unit(&mut self, limit: Limit, value: f64, currency: Currency) {
        let entry = (limit.key().to_owned(), Money(value, currency).as_setting());
        self.apply(self.source_of(limit.key()), vec![entry]);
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
        object.remove("job");
        object.remove("window_language");
        let disable = object.remove("disable");
        let allowance = object.remove(Limit::Trial.key());
        self.settings.trial_allowance = allowance.and_then(|text| Amount::parse(text.as_str()?));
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
    let key = Key::named(&known_key(key).ok()?)?;
    let is_budget = matches!(key.holds, Holds::Budget(_));
    (is_budget && text.trim().is_empty()).then(|| Problem::BadValue {
        key: key.name.to_owned(),
        text: String::new(),
        expected: Expected::Kind(key.expects),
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
