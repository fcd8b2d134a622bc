//! Which model answered, and by which route.

use crate::call::safe;
use serde::{Deserialize, Serialize};
use std::fmt;

const LONGEST_NAME: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ModelId {
    /// `None` where the log or the stored bill does not say.
    #[serde(default)]
    pub provider: Option<String>,
    pub name: String,
}

impl ModelId {
    /// From a session's own words, either of which may be empty.
    pub fn new(provider: &str, name: &str) -> Self {
        let clean = |text: &str| safe::printable(&text[..text.floor_char_boundary(LONGEST_NAME)]);
        Self {
            provider: (!provider.is_empty()).then(|| clean(provider)),
            name: clean(if name.is_empty() { "unknown" } else { name }),
        }
    }

    /// On any route.
    pub fn is_deepseeks(&self) -> bool {
        self.name.to_lowercase().contains("deepseek")
    }
}

impl fmt::Display for ModelId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.provider {
            Some(provider) => write!(out, "{provider}/{}", self.name),
            None => out.write_str(&self.name),
        }
    }
}
