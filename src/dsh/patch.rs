//! Adds and removes `te`'s row in DSH's patch file. It edits the text, so all else stays byte for byte, and then
//! parses the result to prove that nothing else changed its meaning.

use crate::say;
use anyhow::{Context, Result, bail, ensure};
use std::ops::Range;
use yaml_rust2::parser::{Event, Parser};

pub const MAX_BYTES: usize = 1024 * 1024;
const NOTE: &str = "# Added by `te install`. Remove it with `te uninstall`.";
const NOTE_IN_NEW_FILE: &str =
    "# Added, with this file, by `te install`. Remove it with `te uninstall`.";
const BOM: &str = "\u{feff}";

/// The paths in `te`'s row.
#[derive(Debug, PartialEq)]
pub struct PatchRow {
    /// Relative to the patch file; 0.1.0 wrote it in full.
    pub shim: String,
    /// The binary that `te install` was run from, or empty.
    pub bin: String,
}

impl PatchRow {
    fn lines(&self) -> [String; 5] {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let mut path = quoted(&self.shim);
        if self.shim.starts_with("./") {
            path = format!("dshHomePath({path})");
        }
        // Without this, DSH warns when the shim is gone, and 0.1 does not start.
        let guard = format!("!process.getBuiltinModule('fs').existsSync({path})");
        [
            "- insert:".to_owned(),
            "    - id: te".to_owned(),
            format!("      name: {}", quoted(&self.shim)),
            format!("      config: {{ bin: {} }}", quoted(&self.bin)),
            format!("      disabled: !!js {}", quoted(&guard)),
        ]
    }
}

/// One entry of the file's list.
struct Item {
    line: usize,
    events: Vec<Event>,
}

impl Item {
    fn scalars(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| {
                if let Event::Scalar(text, ..) = event {
                    Some(text.as_str())
                } else {
                    None
                }
            })
            .collect()
    }

    fn value_of(&self, key: &str) -> Option<&str> {
        self.scalars()
            .windows(2)
            .find(|pair| pair[0] == key)
            .map(|pair| pair[1])
    }

    fn inserts_te(&self) -> bool {
        let scalars = self.scalars();
        scalars.contains(&"insert") && scalars.windows(2).any(|pair| pair == ["id", "te"])
    }
}

struct File<'a> {
    bom: &'a str,
    lines: Vec<&'a str>,
    newline: &'static str,
    /// The line where the list starts, unless the file holds only comments.
    list_line: Option<usize>,
    items: Vec<Item>,
}

impl<'a> File<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        ensure!(text.len() <= MAX_BYTES, say!("patch-too-large"));
        let body = text.strip_prefix(BOM).unwrap_or(text);
        ensure!(
            !body.replace("\r\n", "").contains(['\r', '\0']),
            say!("patch-control-character")
        );
        let mut file = Self {
            bom: &text[..text.len() - body.len()],
            lines: body.split_inclusive('\n').collect(),
            newline: if body.contains("\r\n") { "\r\n" } else { "\n" },
            list_line: None,
            items: Vec::new(),
        };
        let (mut parser, mut depth, mut documents) = (Parser::new_from_str(body), 0, 0);
        loop {
            let (event, mark) = parser
                .next_token()
                .with_context(|| say!("patch-not-yaml"))?;
            let line = mark.line().saturating_sub(1);
            let opens = matches!(event, Event::SequenceStart(..) | Event::MappingStart(..));
            let closes = matches!(event, Event::SequenceEnd | Event::MappingEnd);
            match (&event, depth) {
                (Event::StreamEnd, _) => return Ok(file),
                (Event::DocumentStart, _) => documents += 1,
                (Event::SequenceStart(..), 0) => file.list_line = Some(line),
                (Event::Scalar(text, ..), 0) if text.is_empty() => {}
                (Event::Scalar(..) | Event::MappingStart(..) | Event::Alias(_), 0) => {
                    bail!(say!("patch-not-list"))
                }
                (_, 0) | (Event::SequenceEnd, 1) => {}
                (_, 1) => file.items.push(Item {
                    line,
                    events: vec![event],
                }),
                _ => file
                    .items
                    .last_mut()
                    .into_iter()
                    .for_each(|item| item.events.push(event.clone())),
            }
            ensure!(documents <= 1, say!("patch-several-documents"));
            depth += usize::from(opens);
            depth -= usize::from(closes);
        }
    }

    fn others(&self) -> Vec<&[Event]> {
        self.items
            .iter()
            .filter(|item| !item.inserts_te())
            .map(|item| item.events.as_slice())
            .collect()
    }

    /// The lines of `te`'s row, with its note.
    fn own_lines(&self) -> Result<Option<Range<usize>>> {
        let Some(item) = self.items.iter().find(|item| item.inserts_te()) else {
            return Ok(None);
        };
        let is_alone = item.scalars().iter().filter(|text| **text == "id").count() == 1;
        ensure!(is_alone, say!("patch-shared-insert", line = item.line + 1));
        let is_ours = item
            .value_of("name")
            .is_some_and(|name| name.ends_with("shim.mjs"));
        let first = self
            .lines
            .get(item.line)
            .filter(|line| is_ours && line.trim_start().starts_with('-'));
        let first = first.with_context(|| say!("patch-foreign-row", line = item.line + 1))?;
        let has_content = |line: &&str| !line.trim().is_empty() && !is_comment(line);
        let inside = self.lines[item.line + 1..]
            .iter()
            .take_while(|line| !has_content(line) || indent(line).len() > indent(first).len());
        let length = 1 + inside
            .zip(1..)
            .filter(|(line, _)| has_content(line))
            .last()
            .map_or(0, |(_, count)| count);
        let has_note = self.lines[..item.line]
            .last()
            .is_some_and(|line| [NOTE, NOTE_IN_NEW_FILE].contains(&line.trim()));
        Ok(Some(item.line - usize::from(has_note)..item.line + length))
    }

    /// The text with `range` replaced, provided that every other row still means the same.
    fn replace(&self, range: Range<usize>, new: &[String], own_rows: usize) -> Result<String> {
        let mut text = format!("{}{}", self.bom, self.lines[..range.start].concat());
        if !new.is_empty() && text.len() > self.bom.len() && !text.ends_with('\n') {
            text += self.newline;
        }
        text.extend(new.iter().flat_map(|line| [line, self.newline]));
        text += &self.lines[range.end..].concat();
        let is_sound = File::parse(&text).is_ok_and(|after| {
            after.list_line.is_some()
                && after.others() == self.others()
                && after.items.len() == self.others().len() + own_rows
        });
        ensure!(is_sound, say!("patch-unsafe-layout"));
        Ok(text)
    }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(' ').len()]
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

pub fn find(text: &str) -> Result<Option<PatchRow>> {
    let file = File::parse(text)?;
    let row = |item: &Item| {
        Some(PatchRow {
            shim: item.value_of("name")?.to_owned(),
            bin: item.value_of("bin").unwrap_or_default().to_owned(),
        })
    };
    Ok(file
        .items
        .iter()
        .find(|item| item.inserts_te())
        .and_then(row))
}

/// Whether `te`'s row is as `te install` wrote it, with no edit of the user's.
pub fn is_as_written(text: &str) -> bool {
    find(text).is_ok_and(|row| row.is_some_and(|row| holds_exactly(text, &row)))
}

fn holds_exactly(text: &str, row: &PatchRow) -> bool {
    let own_events = |text: &str| {
        let items = File::parse(text).ok()?.items;
        Some(items.into_iter().find(Item::inserts_te)?.events)
    };
    own_events(text) == own_events(&row.lines().join("\n"))
}

/// Whether the last word on `te` is a plain `disabled: true`, in its own row or in one of the user's.
pub fn is_disabled(text: &str) -> bool {
    let items = File::parse(text).map(|file| file.items).unwrap_or_default();
    let about_te = items
        .iter()
        .filter(|item| item.value_of("id") == Some("te"));
    about_te
        .filter_map(|item| item.value_of("disabled"))
        .next_back()
        .is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

/// The row goes first, so that a row of the user's can still patch or disable it.
pub fn add(text: Option<&str>, row: &PatchRow) -> Result<String> {
    let file = File::parse(text.unwrap_or_default())?;
    let list_line = file
        .list_line
        .and_then(|at| Some((at, *file.lines.get(at)?)));
    let mut note = if text.is_some() {
        NOTE
    } else {
        NOTE_IN_NEW_FILE
    };
    let mut kept_comment = None;
    let range = match (file.own_lines()?, list_line) {
        (Some(own), _) => {
            note = if file.lines[own.start].trim() == NOTE_IN_NEW_FILE {
                NOTE_IN_NEW_FILE
            } else {
                note
            };
            own
        }
        (None, None) => file.lines.len()..file.lines.len(),
        (None, Some((at, line))) if file.items.is_empty() => {
            kept_comment = line
                .find('#')
                .map(|at| line[at..].trim_end_matches(['\r', '\n']).to_owned());
            at..at + 1
        }
        (None, Some((at, _))) => {
            // Comments just above the first row are about that row.
            let start = at
                - file.lines[..at]
                    .iter()
                    .rev()
                    .take_while(|line| is_comment(line))
                    .count();
            start..start
        }
    };
    let margin = list_line
        .filter(|_| !file.items.is_empty())
        .map_or("", |(_, line)| indent(line));
    let lines = [note.to_owned()]
        .into_iter()
        .chain(row.lines())
        .map(|line| format!("{margin}{line}"));
    let installed = file.replace(
        range,
        &kept_comment.into_iter().chain(lines).collect::<Vec<_>>(),
        1,
    )?;
    // What follows must not have become part of the row, or removing the row would take it along.
    ensure!(
        holds_exactly(&installed, row) && remove(&installed).is_ok(),
        say!("patch-unsafe-layout")
    );
    Ok(installed)
}

/// `None` if the file should go: `te` made it, and nothing else is in it.
pub fn remove(text: &str) -> Result<Option<String>> {
    let file = File::parse(text)?;
    let Some(own) = file.own_lines()? else {
        return Ok(Some(text.to_owned()));
    };
    if file.lines[own.start].trim() == NOTE_IN_NEW_FILE && own.len() == file.lines.len() {
        return Ok(None);
    }
    // DSH does not start on a file that holds no list.
    let stand_in = if file.items.len() == 1 {
        vec!["[]".to_owned()]
    } else {
        Vec::new()
    };
    file.replace(own, &stand_in, 0).map(Some)
}
