//! Follows TokenEconomizer's detector language, with bounded patterns that run in linear time.

use crate::mechanisms::facts::lifecycle::Evidence;
use crate::mechanisms::facts::outcome::ARROW;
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

/// The part of an outcome line that a pattern is matched against.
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
        let of = |part, pattern: &str| Self {
            part,
            pattern: pattern.to_owned(),
        };
        if let Some((_, pattern)) = BUILT_IN.iter().find(|(name, _)| *name == text) {
            return of(Part::Outcome, pattern);
        }
        match extractors.iter().find(|(name, _)| *name == text) {
            Some((_, extractor)) => extractor.clone(),
            None => of(Part::Line, text),
        }
    }

    /// A pattern that matches nothing at all would match everywhere, and is no evidence.
    pub fn compile(&self) -> Option<Matcher> {
        (self.pattern.len() <= LONGEST_PATTERN).then_some(())?;
        let regex = RegexBuilder::new(&self.pattern)
            .unicode(false)
            .size_limit(COMPILED_BYTES)
            .build()
            .ok()?;
        let matches_anything = regex.is_match(b"") || regex.is_match(b"\x01");
        let part = self.part;
        (!matches_anything).then_some(Matcher { part, regex })
    }
}

pub struct Matcher {
    part: Part,
    regex: Regex,
}

impl Matcher {
    pub fn holds(&self, outcomes: &[String]) -> bool {
        outcomes.iter().any(|line| {
            let (command, outcome) = line.split_once(ARROW).unwrap_or((line, ""));
            let text = match self.part {
                Part::Line => line,
                Part::Command => command,
                Part::Outcome => outcome,
            };
            self.regex.is_match(text.as_bytes())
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
    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        let optional = [&self.contradict, &self.scope, &self.fired];
        let tests = optional.into_iter().flatten().chain([&self.confirm]);
        tests.map(|test| test.pattern.as_str())
    }

    pub fn compile(&self) -> Option<Compiled> {
        let optional = |test: &Option<Test>| match test {
            Some(test) => test.compile().map(Some),
            None => Some(None),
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
    pub fn evidence(&self, outcomes: &[String]) -> Evidence {
        let holds =
            |matcher: &Option<Matcher>| matcher.as_ref().map(|matcher| matcher.holds(outcomes));
        if holds(&self.contradict) == Some(true) {
            Evidence::Contradicted
        } else if self.confirm.holds(outcomes) {
            Evidence::Confirmed
        } else if holds(&self.fired) == Some(true) {
            Evidence::Obeyed
        } else if holds(&self.scope).unwrap_or(!outcomes.is_empty()) {
            Evidence::Quiet
        } else {
            Evidence::Untested
        }
    }
}
