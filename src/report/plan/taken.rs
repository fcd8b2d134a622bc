//! The steps that `te save` has taken, each with what it replaced.

use crate::config::{Key, Settings, entries_of, known_key};
use crate::environment::Environment;
use crate::store::{Document, Stored};
use anyhow::Result;
use serde::{Deserialize, Serialize};

/// Oldest first.
#[derive(Default, Serialize, Deserialize)]
pub struct TakenSteps(pub Vec<Taken>);

impl Stored for TakenSteps {
    const FORMAT: u64 = 1;
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Taken {
    pub topic: String,
    pub time_ms: i64,
    pub edits: Vec<Edit>,
}

/// Of the global settings file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub key: String,
    pub value: String,
    /// As the file had it.
    pub before: Option<String>,
}

impl TakenSteps {
    pub fn document(env: &Environment) -> Document<Self> {
        env.store.taken_steps()
    }

    /// Less those that the user has changed since.
    pub fn in_force(env: &Environment) -> Result<Vec<Taken>> {
        let mut steps = Self::document(env).load_or_default()?.0;
        steps.retain(|step| step.edits.iter().any(|edit| edit.holds(env)));
        Ok(steps)
    }
}

impl Edit {
    /// `None` where the file says so already.
    pub fn of(key: &str, value: &str, env: &Environment) -> Option<Self> {
        let edit = Self {
            key: key.to_owned(),
            value: value.to_owned(),
            before: stored(key, env),
        };
        let default = Key::named(key);
        let is_default = edit.before.is_none() && default.is_some_and(|it| it.default == value);
        (!is_default && !edit.holds(env)).then_some(edit)
    }

    pub fn holds(&self, env: &Environment) -> bool {
        let now =
            stored(&self.key, env).and_then(|text| Settings::default().set(&self.key, &text).ok());
        now.is_some_and(|(_, value)| value == self.value)
    }
}

fn stored(key: &str, env: &Environment) -> Option<String> {
    let entries = entries_of(&env.store.settings(None).read_or_last_good().0);
    let is_it = |(typed, _): &(String, String)| known_key(typed).is_ok_and(|known| known == key);
    Some(entries.into_iter().rfind(is_it)?.1)
}
