//! Hides the tools that a repository's sessions never use, and gives them back when one is wanted.

mod evidence;
mod plan;
pub mod way_back;

pub use evidence::{Evidence, Session, Usage, weigh};
pub use plan::{Choices, Ruling, State, WORTH_HIDING_BYTES, is_named, rule};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Group {
    /// The agent, its modes or its other tools need it.
    Core,
    /// Built-in tools that work only together.
    Family(String),
    Server(String),
    Alone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub bytes: u32,
    pub group: Group,
}

impl Tool {
    pub fn group_name(&self) -> &str {
        match &self.group {
            Group::Family(name) | Group::Server(name) => name,
            Group::Core | Group::Alone => &self.name,
        }
    }
}
