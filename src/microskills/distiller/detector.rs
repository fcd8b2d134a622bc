//! Follows TokenEconomizer's detector language, with bounded patterns that run in linear time.

use super::ARROW;
use crate::microskills::lifecycle::Evidence;
use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

const LONGEST_PATTERN: usize = 200;
const COMPILED_BYTES: usize = 64 * 1024;
const BUILT_IN: &[(&str, &str)] = &[
    ("ran_tests", "^tests "),
    ("command_failed", "failed|missing|not found|bad usage|needs"),
    ("missing_command", "^missing command"),
    ("missing_dependency", "^missing dependency"),
    ("bad_usage", "^bad usage"),
];

/// The part of a digest's line that a pattern is matched against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Line,
    Command,
    Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub part: Part,
    pub pattern: String,
}

impl Test {
    /// `text` is an extractor's name, a built-in's, or a pattern.
    pub fn named(text: &str, extractors: &[(&str, Self)]) -> Self {
        let built_in = BUILT_IN.iter().find(|(name, _)| *name == text);
        let built_in = built_in.map(|(_, pattern)| Self {
            part: Part::Outcome,
            pattern: (*pattern).to_owned(),
        });
        let extractor = extractors
            .iter()
            .find(|(name, _)| *name == text)
            .map(|(_, test)| test.clone());
        built_in.or(extractor).unwrap_or(Self {
            part: Part::Line,
            pattern: text.to_owned(),
        })
    }

    /// A pattern that matches nothing at all would match everywhere, and is no evidence.
    pub fn compile(&self) -> Option<Matcher> {
        (self.pattern.len() <= LONGEST_PATTERN).then_some(())?;
        let regex = RegexBuilder::new(&self.pattern)
            .unicode(false)
            .size_limit(COMPILED_BYTES)
            .build()
            .ok()?;
        (!regex.is_match(b"") && !regex.is_match(b"\x01")).then_some(Matcher(self.part, regex))
    }
}

pub struct Matcher(Part, Regex);

impl Matcher {
    pub fn holds(&self, digest: &[String]) -> bool {
        digest.iter().any(|line| {
            let (command, outcome) = line.split_once(ARROW).unwrap_or((line, ""));
            self.1
                .is_match([line.as_str(), command, outcome][self.0 as usize].as_bytes())
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detector {
    pub confirm: Test,
    pub contradict: Option<Test>,
    pub scope: Option<Test>,
    pub fired: Option<Test>,
}

pub struct Compiled {
    pub confirm: Matcher,
    contradict: Option<Matcher>,
    scope: Option<Matcher>,
    fired: Option<Matcher>,
}

impl Detector {
    pub fn compile(&self) -> Option<Compiled> {
        let optional = |test: &Option<Test>| {
            test.as_ref()
                .map_or(Some(None), |test| test.compile().map(Some))
        };
        Some(Compiled {
            confirm: self.confirm.compile()?,
            contradict: optional(&self.contradict)?,
            scope: optional(&self.scope)?,
            fired: optional(&self.fired)?,
        })
    }
}

impl Compiled {
    pub fn evidence(&self, digest: &[String]) -> Evidence {
        let holds =
            |matcher: &Option<Matcher>| matcher.as_ref().map(|matcher| matcher.holds(digest));
        if holds(&self.contradict) == Some(true) {
            Evidence::Contradicted
        } else if self.confirm.holds(digest) {
            Evidence::Confirmed
        } else if holds(&self.fired) == Some(true) {
            Evidence::Obeyed
        } else if holds(&self.scope).unwrap_or(!digest.is_empty()) {
            Evidence::Quiet
        } else {
            Evidence::Untested
        }
    }
}
