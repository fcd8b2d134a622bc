//! PowerShell pipelines. Blocks and expressions are opaque words, and control flow is not understood.

use super::{Command, Cursor, Join, Word};
use std::mem::take;

const CONTROL_FLOW: &[&str] = &[
    "if", "for", "foreach", "while", "do", "try", "switch", "function", "param", "trap",
];

pub fn scan(line: &str) -> Option<Vec<Command>> {
    let mut rest = Cursor(line);
    let mut commands: Vec<Command> = Vec::new();
    let mut command = Command::default();
    loop {
        rest.take_while(|c| c != '\n' && c.is_whitespace());
        let join = match rest.peek() {
            None => Join::Then,
            _ if rest.eat("`\n") || rest.eat("`\r\n") => continue,
            _ if rest.eat("<#") => {
                rest.through("#>")?;
                continue;
            }
            Some('#') => {
                rest.take_while(|c| c != '\n');
                continue;
            }
            _ if rest.eat("&&") => Join::And,
            _ if rest.eat("||") => Join::Or,
            _ if rest.eat("|") => Join::Pipe,
            _ if rest.eat(";") || rest.eat("\n") => Join::Then,
            _ if command.words.is_empty() && rest.eat("&") => continue,
            _ if rest.eat("&") => Join::Background,
            _ => {
                word_or_redirect(&mut rest, &mut command)?;
                continue;
            }
        };
        if !command.is_empty() {
            commands.push(statement(take(&mut command), join)?);
        }
        if rest.0.is_empty() {
            return Some(commands);
        }
    }
}

fn word_or_redirect(rest: &mut Cursor, command: &mut Command) -> Option<()> {
    if rest.eat("2>&1") || rest.eat("*>&1") {
        return Some(());
    }
    let errors = rest.eat("2>") || rest.eat("*>");
    if errors || rest.eat(">") {
        command.appends |= rest.eat(">");
        rest.take_while(|c| c == ' ');
        let target = word(rest)?;
        if target.text.eq_ignore_ascii_case("$null") {
            command.hides_errors |= errors;
        } else {
            command.writes.push(target);
        }
    } else {
        command.words.push(word(rest)?);
    }
    Some(())
}

fn word(rest: &mut Cursor) -> Option<Word> {
    let mut word = Word::default();
    let start = rest.0.len();
    while rest
        .peek()
        .is_some_and(|c| !c.is_whitespace() && !";|&".contains(c))
    {
        let c = rest.next()?;
        let quoted = match c {
            '@' if rest.eat("'") => rest.through("\n'@")?,
            '@' if rest.eat("\"") => rest.through("\n\"@")?,
            '\'' => rest.through("'")?,
            '"' => {
                while let Some(c) = rest.next().map(|c| (c != '"').then_some(c))? {
                    word.expands |= c == '$';
                    word.text.push(if c == '`' { rest.next()? } else { c });
                }
                ""
            }
            '(' | '{' => {
                rest.bracketed(c, if c == '(' { ')' } else { '}' }, '`')?;
                word.expands = true;
                continue;
            }
            ')' | '}' => return None,
            _ => {
                word.expands |= c == '$';
                word.text.push(if c == '`' { rest.next()? } else { c });
                continue;
            }
        };
        word.quoted = true;
        word.text.push_str(quoted);
    }
    (rest.0.len() < start).then_some(word)
}

/// Reads `$env:NAME = value` as an assignment, and `$x = command` as a command whose output is captured.
fn statement(mut command: Command, join: Join) -> Option<Command> {
    command.join = join;
    let Some(first) = command.words.first().cloned() else {
        return Some(command);
    };
    if CONTROL_FLOW
        .iter()
        .any(|keyword| first.text.eq_ignore_ascii_case(keyword))
    {
        return None;
    }
    let Some(variable) = first.text.strip_prefix('$') else {
        return Some(command);
    };
    let name = match variable.split_once('=') {
        Some((name, value)) => {
            command.words[0] = Word {
                text: value.to_owned(),
                expands: value.contains('$'),
                quoted: first.quoted,
            };
            name
        }
        None if command.words.get(1).is_some_and(|word| word.text == "=") => {
            command.words.drain(..2);
            variable
        }
        None => return Some(command),
    };
    match name.split_once(':') {
        Some((scope, name)) if scope.eq_ignore_ascii_case("env") => {
            command
                .assignments
                .push((name.to_owned(), take(&mut command.words).pop()?));
        }
        _ if command.words.first().is_some_and(|word| word.quoted) => command.words.clear(),
        _ => command.enclosed = true,
    }
    Some(command)
}
