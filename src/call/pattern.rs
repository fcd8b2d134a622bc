//! Line patterns that cost nothing until their literal appears: a hook cannot afford to compile them all.

use memchr::memmem::Finder;
use memchr::{memchr, memrchr};
use once_cell::sync::OnceCell;
use regex::bytes::{Regex, RegexBuilder};

/// Longer lines are data, such as minified code, and no tool's message.
const LONGEST_LINE: usize = 1000;

pub struct Pattern {
    literal: &'static str,
    source: &'static str,
    /// Boxed, so that the tables stay small for a hook that never reads them.
    finder: OnceCell<Box<Finder<'static>>>,
    compiled: OnceCell<Regex>,
}

/// Matches lines that hold `literal` and match `source`, if there is one.
pub const fn pattern(literal: &'static str, source: &'static str) -> Pattern {
    Pattern {
        literal,
        source,
        finder: OnceCell::new(),
        compiled: OnceCell::new(),
    }
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub line: &'a str,
    /// The first group that matched, or else the line.
    pub subject: &'a str,
}

impl Pattern {
    pub fn literal(&self) -> &'static str {
        self.literal
    }

    pub fn hits<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Hit<'a>> {
        let finder = self.finder.get_or_init(|| Finder::new(self.literal).into());
        let mut rest = text;
        let lines = std::iter::from_fn(move || {
            let at = finder.find(rest.as_bytes())?;
            let start = memrchr(b'\n', &rest.as_bytes()[..at]).map_or(0, |newline| newline + 1);
            let end =
                memchr(b'\n', &rest.as_bytes()[at..]).map_or(rest.len(), |newline| at + newline);
            let line = &rest[start..end];
            rest = &rest[end..];
            Some(line.trim_end())
        });
        lines
            .filter(|line| line.len() <= LONGEST_LINE)
            .filter_map(|line| self.matches(line))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.hits(text).next().is_some()
    }

    fn matches<'a>(&self, line: &'a str) -> Option<Hit<'a>> {
        if self.source.is_empty() {
            return Some(Hit {
                line,
                subject: line,
            });
        }
        let compile = || {
            RegexBuilder::new(self.source)
                .unicode(false)
                .build()
                .expect("a built-in pattern is valid")
        };
        let regex = self.compiled.get_or_init(compile);
        let groups = regex.captures(line.as_bytes())?;
        let first_group = groups.iter().skip(1).flatten().next();
        let subject = first_group.and_then(|group| line.get(group.range()));
        Some(Hit {
            line,
            subject: subject.unwrap_or(line),
        })
    }
}
