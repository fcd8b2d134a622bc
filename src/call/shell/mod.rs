//! Splits a command line into simple commands. Nothing is expanded or run.

mod posix;
mod powershell;

pub const MAX_BYTES: usize = 256 * 1024;
pub const MAX_NESTING: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Without its quotes.
    pub text: String,
    /// Holds a variable or a substitution, so its value is unknown.
    pub expands: bool,
    pub quoted: bool,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            ..Self::default()
        }
    }

    pub fn is_option(&self) -> bool {
        self.text.starts_with('-')
    }

    /// `NAME=value`, as an argument of `env` or `export`.
    pub fn as_assignment(&self) -> Option<(String, Self)> {
        let (name, value) = self.text.split_once('=')?;
        let value = Self {
            text: value.to_owned(),
            ..*self
        };
        is_variable_name(name).then(|| (name.to_owned(), value))
    }
}

/// What follows a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    #[default]
    Then,
    And,
    Or,
    Pipe,
    Background,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub assignments: Vec<(String, Word)>,
    pub words: Vec<Word>,
    /// The files that its output is redirected to.
    pub writes: Vec<Word>,
    pub appends: bool,
    /// A here-document or here-string.
    pub input: String,
    pub join: Join,
    /// How many subshells enclose it.
    pub depth: usize,
    /// How many of those it shares with the command before.
    pub shared_depth: usize,
    /// Inside a substitution, a branch or a loop: it may not have run, and its status is not the call's.
    pub enclosed: bool,
    pub hides_errors: bool,
}

impl Command {
    fn is_empty(&self) -> bool {
        self.words.is_empty() && self.assignments.is_empty() && self.writes.is_empty()
    }
}

/// The commands in the order they start, or `None` for syntax that is not understood or is past a limit.
pub fn scan(dialect: Dialect, line: &str) -> Option<Vec<Command>> {
    if line.len() > MAX_BYTES {
        return None;
    }
    match dialect {
        Dialect::Posix => posix::scan(line),
        Dialect::PowerShell => powershell::scan(line),
    }
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The unread part of a command line.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn peek(&self) -> Option<char> {
        self.0.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.0.strip_prefix(prefix);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    /// The text before `end`, which is consumed too.
    fn through(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.0.split_once(end)?;
        self.0 = after;
        Some(before)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let end = self.0.find(|c| !keep(c)).unwrap_or(self.0.len());
        let (taken, rest) = self.0.split_at(end);
        self.0 = rest;
        taken
    }

    /// The text up to the bracket that closes one already read.
    fn bracketed(&mut self, open: char, close: char, escape: char) -> Option<&'a str> {
        let start = self.0;
        let mut depth = 1;
        while depth > 0 {
            match self.next()? {
                c if c == escape => drop(self.next()),
                '\'' => drop(self.through("'")?),
                '"' => drop(self.through("\"")?),
                c if c == open && depth == MAX_NESTING => return None,
                c if c == open => depth += 1,
                c if c == close => depth -= 1,
                _ => {}
            }
        }
        Some(&start[..start.len() - self.0.len() - 1])
    }
}
