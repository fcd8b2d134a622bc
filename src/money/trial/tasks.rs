//! Reads a task list.

use serde::Deserialize;
use std::collections::BTreeSet;
use toml::Spanned;

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub name: String,
    pub prompt: String,
    /// It exits with 0 if the task was done.
    pub check: String,
    /// It makes the copy ready, before the agent starts.
    pub setup: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Fault {
    /// Counted from 1.
    pub line: usize,
    pub kind: FaultKind,
}

#[derive(Debug, PartialEq)]
pub enum FaultKind {
    Encoding,
    /// In the parser's words.
    Syntax(String),
    /// Outside quotes, where it looks like a space, quote or `=` but is none.
    StrayCharacter(char),
    NoTasks,
    /// This field is missing or blank.
    Lacks(&'static str),
    SameName(String),
    /// A backslash in double quotes has made one, as in `"bin\test"`.
    ControlInCommand,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenList {
    setup: Option<Spanned<String>>,
    #[serde(default)]
    task: Vec<Spanned<WrittenTask>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTask {
    name: Option<String>,
    prompt: Option<String>,
    check: Option<Spanned<String>>,
    setup: Option<Spanned<String>>,
}

/// A fault at this byte of the text.
type Misread = (usize, FaultKind);

pub fn parse(bytes: &[u8]) -> Result<Vec<Task>, Fault> {
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n");
    let tasks = match text.find(char::REPLACEMENT_CHARACTER) {
        Some(offset) if is_garbled => Err((offset, FaultKind::Encoding)),
        _ => tasks_in(&text),
    };
    tasks.map_err(|(offset, kind)| {
        let breaks = text.bytes().take(offset).filter(|byte| *byte == b'\n');
        let line = breaks.count() + 1;
        Fault { line, kind }
    })
}

fn tasks_in(text: &str) -> Result<Vec<Task>, Misread> {
    let list: WrittenList = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let found = text.get(offset..).and_then(|rest| rest.chars().next());
        let stray = found.filter(|found| !found.is_ascii() && !found.is_alphanumeric());
        let syntax = || FaultKind::Syntax(error.message().to_owned());
        (offset, stray.map_or_else(syntax, FaultKind::StrayCharacter))
    })?;
    let shared_setup = command(list.setup)?;
    let mut names = BTreeSet::new();
    let mut tasks = Vec::new();
    for (index, written) in list.task.into_iter().enumerate() {
        let start = written.span().start;
        let written = written.into_inner();
        let lacks = |field| (start, FaultKind::Lacks(field));
        let name = filled(written.name).unwrap_or_else(|| (index + 1).to_string());
        if !names.insert(name.clone()) {
            return Err((start, FaultKind::SameName(name)));
        }
        tasks.push(Task {
            name,
            prompt: filled(written.prompt).ok_or_else(|| lacks("prompt"))?,
            check: command(written.check)?.ok_or_else(|| lacks("check"))?,
            setup: command(written.setup)?.or_else(|| shared_setup.clone()),
        });
    }
    if tasks.is_empty() {
        return Err((0, FaultKind::NoTasks));
    }
    Ok(tasks)
}

fn filled(text: Option<String>) -> Option<String> {
    Some(text?.trim().to_owned()).filter(|text| !text.is_empty())
}

fn command(written: Option<Spanned<String>>) -> Result<Option<String>, Misread> {
    let Some(written) = written else {
        return Ok(None);
    };
    let is_stray = |line: &str| line.trim_start_matches('\t').contains(char::is_control);
    if written.get_ref().trim().split('\n').any(is_stray) {
        return Err((written.span().start, FaultKind::ControlInCommand));
    }
    Ok(filled(Some(written.into_inner())))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: &str =
        "setup = 'make'\n\n[[task]]\nprompt = '''\n修复 #12:\nnow'''\ncheck = 'make check'\n";

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        let expected = vec![Task {
            name: "1".into(),
            prompt: "修复 #12:\nnow".into(),
            check: "make check".into(),
            setup: Some("make".into()),
        }];
        let marked = format!("\u{feff}{}", LIST.replace('\n', "\r\n"));
        let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [LIST.as_bytes(), marked.as_bytes(), &wide] {
            assert_eq!(parse(bytes).as_ref(), Ok(&expected));
        }
    }

    #[test]
    fn a_character_that_only_looks_like_tomls_own_is_named() {
        for (line, stray) in [
            ("name =\u{a0}'a'", '\u{a0}'),
            ("name = “a”", '“'),
            ("name ＝ 'a'", '＝'),
            ("\u{3000}name = 'a'", '\u{3000}'),
        ] {
            let fault = parse(format!("{LIST}{line}").as_bytes()).unwrap_err();
            assert_eq!(
                (fault.line, fault.kind),
                (8, FaultKind::StrayCharacter(stray))
            );
        }
    }

    #[test]
    fn a_fault_has_its_line() {
        let table: [(&[u8], usize, &str); 8] = [
            (b"[[task]]\nprompt = 'a'", 8, "Lacks(\"check\")"),
            (b"[[task]]\nprompt = ' '\ncheck = 'a'", 8, "Lacks(\"prompt"),
            (b"[[task]]\nname = '1'", 8, "SameName"),
            (b"[[task]]\nprompt = 'a'\nchek = 'a'", 10, "unknown field"),
            (b"[[task]]\nprompt = fix it", 9, "Syntax"),
            (b"check = 'again'", 8, "duplicate"),
            (b"setup = \"bin\\test\"", 8, "ControlInCommand"),
            (b"\n# \xd0\xde\xb8\xb4", 9, "Encoding"),
        ];
        for (more, line, kind) in table {
            let fault = parse(&[LIST.as_bytes(), more].concat()).unwrap_err();
            assert_eq!(fault.line, line, "{fault:?}");
            assert!(format!("{fault:?}").contains(kind), "{fault:?}");
        }
        assert_eq!(parse(b"# soon").unwrap_err().kind, FaultKind::NoTasks);
    }
}
