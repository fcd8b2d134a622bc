//! The one reading of a tool call: what it ran, whether it failed, and which failure it was.

pub mod credential;
mod digest;
mod edits;
pub mod error;
#[cfg(test)]
pub mod example;
mod failure;
pub mod harmless;
pub mod noise;
pub mod path;
mod pattern;
mod reading;
pub mod report;
pub mod run;
pub mod safe;
pub mod script;
pub mod shell;
pub mod vocabulary;
mod waits;

pub use digest::{Digest, digest, keyed_digest, masked_digest, set_key, short_id};
pub use reading::Reading;

use shell::Dialect;

/// How much of the end of an output is read.
pub const MAX_OUTPUT_BYTES: usize = 32 * 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Shell {
        dialect: Dialect,
        line: String,
    },
    Read,
    Search,
    Edit {
        paths: Vec<String>,
        extent: Extent,
    },
    Wait,
    /// A look at background work that does not wait for it.
    Poll,
    /// Reads or changes the host's record of the goal.
    Goal,
    /// A program whose own tool calls are reported one by one.
    Program,
    Other,
}

/// How much of a file an edit replaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Whole,
    Passage { old: Digest, new: Digest },
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// 0 too for a tool that is no shell and reported no error.
    Exited(i64),
    /// The tool itself reported an error.
    Refused,
    Denied,
    TimedOut,
    /// Cancelled or still running: nobody knows how it would end.
    Unfinished,
}

/// A tool call, free of any host's names and markers.
#[derive(Clone, Debug)]
pub struct Call {
    pub tool: String,
    pub action: Action,
    /// The arguments that affect what it does, as text.
    pub arguments: String,
    /// Of the call exactly as made, which is what the host's own repeat reminder compares.
    pub exact: Digest,
    pub output: String,
    /// Stands for the images that came with the output.
    pub images: Option<Digest>,
    pub status: Status,
    /// The model answer that it came from. A call with none is an attempt of its own.
    pub step: Option<(u64, u64)>,
    pub directory: String,
}

impl Call {
    /// The files that an edit is about. A refused patch is about those that its error names.
    pub fn files_at_stake(&self) -> Vec<&str> {
        let Action::Edit { paths, .. } = &self.action else {
            return Vec::new();
        };
        let mut files: Vec<&str> = paths.iter().map(String::as_str).collect();
        let complaint = self.output.lines().next().unwrap_or_default();
        let is_named = |path: &&str| complaint.contains(path);
        if self.status != Status::Exited(0) && files.iter().any(is_named) {
            files.retain(is_named);
        }
        files
    }
}

/// The folders that learned paths are written relative to.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub root: String,
    pub home: String,
}
