//! POSIX shell and everyday bash. One loop over an explicit stack, because a stack overflow cannot fail open.

use super::{Command, Cursor, Join, MAX_NESTING, Word, is_variable_name};
use std::mem::take;

/// What the next word is for.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Argument,
    Output,
    ErrorOutput,
    Ignored,
    HereString,
    Delimiter,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Opener {
    #[default]
    Nothing,
    Subshell,
    Substitution,
    Backtick,
}

/// One level of nesting, with the command and word that are half read at that level.
#[derive(Default)]
struct Frame {
    opener: Opener,
    command: Command,
    word: Option<Word>,
    assigns: Option<String>,
    role: Role,
    in_quotes: bool,
    in_loop_header: bool,
    in_test: bool,
    /// Indexes into the scanner's here-documents.
    documents: Vec<usize>,
}

struct Document {
    delimiter: String,
    command: Option<usize>,
}

struct Scanner<'a> {
    rest: Cursor<'a>,
    frame: Frame,
    outer: Vec<Frame>,
    /// The least nesting since the last command.
    lowest: usize,
    blocks: usize,
    documents: Vec<Document>,
    commands: Vec<Command>,
}

pub fn scan(line: &str) -> Option<Vec<Command>> {
    let mut scanner = Scanner {
        rest: Cursor(line),
        frame: Frame::default(),
        outer: Vec::new(),
        lowest: 0,
        blocks: 0,
        documents: Vec::new(),
        commands: Vec::new(),
    };
    while let Some(c) = scanner.rest.next() {
        if scanner.frame.in_quotes {
            scanner.quoted(c)?
        } else {
            scanner.unquoted(c)?
        }
    }
    scanner.end_command(Join::Then)?;
    let closed = scanner.outer.is_empty() && scanner.blocks == 0 && !scanner.frame.in_quotes;
    let dangling = scanner
        .commands
        .last()
        .is_some_and(|last| matches!(last.join, Join::And | Join::Or | Join::Pipe));
    (closed && !dangling).then_some(scanner.commands)
}

impl Scanner<'_> {
    fn word(&mut self) -> &mut Word {
        self.frame.word.get_or_insert_default()
    }

    fn quoted(&mut self, c: char) -> Option<()> {
        match c {
            '"' => self.frame.in_quotes = false,
            '$' => self.dollar()?,
            '`' => self.open(Opener::Backtick)?,
            '\\' => match self.rest.next()? {
                '\n' => {}
                c @ ('"' | '\\' | '$' | '`') => self.word().text.push(c),
                c => self.word().text.extend(['\\', c]),
            },
            c => self.word().text.push(c),
        }
        Some(())
    }

    fn unquoted(&mut self, c: char) -> Option<()> {
        if self.frame.in_test && "&|<>();".contains(c) {
            self.end_word()?;
            if self.frame.in_test {
                return Some(());
            }
        }
        match c {
            ' ' | '\t' | '\r' => self.end_word()?,
            '\n' => {
                self.end_command(Join::Then)?;
                self.read_documents();
            }
            '#' if self.frame.word.is_none() => drop(self.rest.take_while(|c| c != '\n')),
            '\\' => match self.rest.next() {
                Some('\n') | None => {}
                Some(c) => self.quoted_text(c.encode_utf8(&mut [0; 4])),
            },
            '\'' => {
                let text = self.rest.through("'")?;
                self.quoted_text(text);
            }
            '"' => {
                self.quoted_text("");
                self.frame.in_quotes = true;
            }
            '$' => self.dollar()?,
            '`' if self.frame.opener == Opener::Backtick => self.close()?,
            '`' => self.open(Opener::Backtick)?,
            '(' => self.parenthesis()?,
            ')' if matches!(self.frame.opener, Opener::Subshell | Opener::Substitution) => {
                self.close()?
            }
            ')' => return None,
            ';' if self.rest.eat(";") => return None,
            ';' => self.end_command(Join::Then)?,
            '|' if self.rest.eat("|") => self.end_command(Join::Or)?,
            '|' => {
                self.rest.eat("&");
                self.end_command(Join::Pipe)?;
            }
            '&' if self.rest.eat("&") => self.end_command(Join::And)?,
            '&' if self.rest.eat(">>") || self.rest.eat(">") => {
                self.end_word()?;
                self.frame.role = Role::ErrorOutput;
            }
            '&' => self.end_command(Join::Background)?,
            '<' | '>' if self.rest.eat("(") => self.open(Opener::Substitution)?,
            '<' | '>' => self.redirect(c)?,
            '=' if self.starts_assignment() => {
                let name = take(&mut self.word().text);
                self.frame.assigns = Some(name.trim_end_matches('+').to_owned());
            }
            c => self.word().text.push(c),
        }
        Some(())
    }

    fn quoted_text(&mut self, text: &str) {
        let word = self.word();
        word.quoted = true;
        word.text.push_str(text);
    }

    fn starts_assignment(&self) -> bool {
        let Frame {
            command,
            word,
            assigns,
            role,
            ..
        } = &self.frame;
        // The length bound keeps a long run of `=` linear.
        let is_name = |word: &Word| {
            word.text.len() < 256 && is_variable_name(word.text.trim_end_matches('+'))
        };
        let leads_command = command.words.is_empty() && *role == Role::Argument;
        leads_command && assigns.is_none() && word.as_ref().is_some_and(is_name)
    }

    fn dollar(&mut self) -> Option<()> {
        if self.rest.eat("((") {
            self.skip_expansion('(', ')')?;
            self.rest.eat(")").then_some(())?;
        } else if self.rest.eat("(") {
            return self.open(Opener::Substitution);
        } else if self.rest.eat("{") {
            self.skip_expansion('{', '}')?;
        } else if !self.frame.in_quotes && self.rest.eat("'") {
            while let Some(c) = self.rest.next().map(|c| (c != '\'').then_some(c))? {
                if c == '\\' {
                    self.rest.next();
                }
            }
        } else if self.rest.eat("#") {
            self.word().text.push('#');
        }
        let word = self.word();
        word.text.push('$');
        word.expands = true;
        Some(())
    }

    /// Gives up if a command hides in there.
    fn skip_expansion(&mut self, open: char, close: char) -> Option<()> {
        let inside = self.rest.bracketed(open, close, '\\')?;
        (!inside.contains("$(") && !inside.contains('`')).then_some(())
    }

    fn parenthesis(&mut self) -> Option<()> {
        if self.frame.assigns.is_some() {
            self.word().expands = true;
            return self.skip_expansion('(', ')');
        }
        self.end_word()?;
        let words_before = &self.frame.command.words;
        if words_before.iter().any(|word| word.text != "time") {
            return None;
        }
        if self.rest.eat("(") {
            self.skip_expansion('(', ')')?;
            return self.rest.eat(")").then_some(());
        }
        self.end_command(Join::And)?;
        self.open(Opener::Subshell)
    }

    fn redirect(&mut self, direction: char) -> Option<()> {
        let is_descriptor =
            |word: &mut Word| !word.quoted && word.text.bytes().all(|b| b.is_ascii_digit());
        let descriptor = self
            .frame
            .word
            .take_if(|word| self.frame.assigns.is_none() && is_descriptor(word));
        self.end_word()?;
        (self.frame.role == Role::Argument).then_some(())?;
        self.frame.role = match direction {
            _ if self.rest.eat("&") => Role::Ignored,
            '<' if self.rest.eat("<<") => Role::HereString,
            '<' if self.rest.eat("<-") || self.rest.eat("<") => Role::Delimiter,
            '<' => {
                self.rest.eat(">");
                Role::Ignored
            }
            _ => {
                self.frame.command.appends |= self.rest.eat(">");
                self.rest.eat("|");
                if descriptor.is_some_and(|word| word.text == "2") {
                    Role::ErrorOutput
                } else {
                    Role::Output
                }
            }
        };
        Some(())
    }

    fn open(&mut self, opener: Opener) -> Option<()> {
        if opener != Opener::Subshell {
            self.word().expands = true;
        }
        let inner = Frame {
            opener,
            ..Frame::default()
        };
        self.outer.push(std::mem::replace(&mut self.frame, inner));
        (self.outer.len() <= MAX_NESTING).then_some(())
    }

    fn close(&mut self) -> Option<()> {
        self.end_command(Join::Then)?;
        self.frame = self.outer.pop()?;
        self.lowest = self.lowest.min(self.outer.len());
        Some(())
    }

    fn end_word(&mut self) -> Option<()> {
        let Some(word) = self.frame.word.take() else {
            return Some(());
        };
        let command = &mut self.frame.command;
        if let Some(name) = self.frame.assigns.take() {
            command.assignments.push((name, word));
            return Some(());
        }
        match take(&mut self.frame.role) {
            Role::Argument => return self.argument(word),
            Role::Ignored => {}
            Role::HereString => command.input = word.text,
            Role::ErrorOutput if word.text == "/dev/null" => command.hides_errors = true,
            Role::Output | Role::ErrorOutput => command.writes.push(word),
            Role::Delimiter => {
                self.frame.documents.push(self.documents.len());
                self.documents.push(Document {
                    delimiter: word.text,
                    command: None,
                });
            }
        }
        Some(())
    }

    fn argument(&mut self, word: Word) -> Option<()> {
        let frame = &mut self.frame;
        let keyword = if frame.command.words.is_empty() && !word.quoted {
            word.text.as_str()
        } else {
            ""
        };
        match keyword {
            "do" => frame.in_loop_header = false,
            _ if frame.in_loop_header => {}
            _ if frame.in_test => frame.in_test = word.text != "]]",
            "case" | "function" | "select" | "coproc" => return None,
            "if" | "while" | "until" | "for" | "{" => {
                frame.in_loop_header = keyword == "for";
                self.blocks += 1;
                (self.blocks <= MAX_NESTING).then_some(())?;
            }
            "fi" | "done" | "}" => self.blocks = self.blocks.checked_sub(1)?,
            "then" | "else" | "elif" => {}
            "!" => frame.command.enclosed = true,
            _ => {
                frame.in_test = keyword == "[[";
                frame.command.words.push(word);
            }
        }
        Some(())
    }

    fn end_command(&mut self, join: Join) -> Option<()> {
        self.end_word()?;
        (self.frame.role == Role::Argument).then_some(())?;
        let mut command = take(&mut self.frame.command);
        if command.is_empty() {
            self.join_last(join);
            return Some(());
        }
        let substituted =
            |frame: &Frame| matches!(frame.opener, Opener::Substitution | Opener::Backtick);
        command.enclosed |=
            self.blocks > 0 || substituted(&self.frame) || self.outer.iter().any(substituted);
        command.join = join;
        command.depth = self.outer.len();
        command.shared_depth = std::mem::replace(&mut self.lowest, command.depth);
        for index in take(&mut self.frame.documents) {
            if let Some(document) = self.documents.get_mut(index) {
                document.command = Some(self.commands.len());
            }
        }
        self.commands.push(command);
        Some(())
    }

    /// After `)` or `done`, the operator belongs to the last command inside.
    fn join_last(&mut self, join: Join) {
        let Some(last) = self.commands.last_mut() else {
            return;
        };
        let ends_block = last.depth == self.outer.len();
        let hides_status = join == Join::And && ends_block;
        if last.join == Join::Then && !hides_status {
            last.join = join;
        }
    }

    /// Here-documents start on the line after the one that names them.
    fn read_documents(&mut self) {
        for document in take(&mut self.documents) {
            let start = self.rest.0;
            let mut length = 0;
            while !self.rest.0.is_empty() {
                let line = self.rest.take_while(|c| c != '\n');
                self.rest.next();
                if line.trim_start_matches('\t').trim_end_matches('\r') == document.delimiter {
                    break;
                }
                length = start.len() - self.rest.0.len();
            }
            if let Some(index) = document.command {
                self.commands[index].input = start[..length].to_owned();
            }
        }
    }
}
