//! What a command prints. Every line passes through `safe::printable`, so text from a session stays text.

use crate::call::safe::printable;
use crate::environment::local_time;
use crate::say;
use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use comfy_table::{CellAlignment, Table, presets};
use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use unicode_width::UnicodeWidthStr;

pub const BOLD: Style = Style::new().bold();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default();

#[derive(Default)]
pub struct Output {
    text: String,
    warnings: Vec<String>,
    pub failed: bool,
}

impl Output {
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.raw(&(printable(text.as_ref()) + "\n"));
    }

    /// A line that starts with `lead` in a style.
    pub fn styled(&mut self, style: Style, lead: &str, rest: &str) {
        self.raw(&format!("{style}{}{style:#}", printable(lead)));
        self.line(rest);
    }

    /// After an empty line, unless it is the first.
    pub fn heading(&mut self, text: impl AsRef<str>) {
        if !self.text.is_empty() {
            self.line("");
        }
        self.styled(BOLD, text.as_ref(), "");
    }

    pub fn indented(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(format!("  {line}")));
    }

    /// A column whose name ends in `>` is aligned to the right.
    pub fn table(
        &mut self,
        columns: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let columns: Vec<&str> = columns.iter().map(AsRef::as_ref).collect();
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(columns.iter().map(|name| name.trim_end_matches('>')));
        table.add_rows(
            rows.into_iter()
                .map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()),
        );
        for (column, name) in table.column_iter_mut().zip(columns) {
            column.set_padding((2, 0));
            column.set_cell_alignment(if name.ends_with('>') {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        self.raw(&(table.trim_fmt() + "\n"));
    }

    /// Lines that each start with a name in bold, all of one width.
    pub fn labelled(&mut self, lines: &[(String, String)]) {
        let widest = lines
            .iter()
            .map(|(name, _)| name.width())
            .max()
            .unwrap_or(0);
        for (name, text) in lines {
            self.styled(BOLD, &format!("  {}", padded(name, widest + 2)), text);
        }
    }

    pub fn json(&mut self, value: &impl serde::Serialize) -> Result<()> {
        self.json_text(&serde_json::to_string_pretty(value)?);
        Ok(())
    }

    /// JSON leaves C1 and bidirectional controls as they are, and a terminal would obey them.
    pub fn json_text(&mut self, json: &str) {
        self.raw(&(escape_controls(json) + "\n"));
    }

    /// For text that is safe already.
    pub fn raw(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    pub fn finish(self, mut result: Result<()>) -> ExitCode {
        let mut stdout = anstream::stdout();
        match stdout
            .write_all(self.text.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                result = result.and(Err(error.into()))
            }
            _ => {}
        }
        let warnings = self
            .warnings
            .iter()
            .map(|warning| (YELLOW, say!("label-warning"), warning.clone()));
        for (style, label, text) in warnings.chain(
            result
                .as_ref()
                .err()
                .map(|error| (RED, say!("label-error"), format!("{error:#}"))),
        ) {
            let _ = writeln!(
                anstream::stderr(),
                "{style}{label}:{style:#} {}",
                printable(&text)
            );
        }
        ExitCode::from(u8::from(self.failed || result.is_err()))
    }
}

#[derive(clap::Args)]
pub struct Consent {
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Consent {
    pub fn ask(&self, question: &str) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        let is_terminal = std::io::stdin().is_terminal();
        let choices = if is_terminal { " [y/N] " } else { "\n" };
        write!(std::io::stderr(), "{}{choices}", printable(question))?;
        let mut answer = String::new();
        if std::io::stdin().read_line(&mut answer)? == 0 && is_terminal {
            writeln!(std::io::stderr())?;
        }
        if !["y", "yes", "是"].contains(&crate::config::typed::word(&answer).as_str()) {
            bail!(say!("not-agreed"));
        }
        Ok(())
    }
}

pub fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        let is_safe = c == '\n'
            || c.is_ascii() && !c.is_control()
            || printable(c.encode_utf8(&mut [0; 4])).starts_with(c);
        if is_safe {
            escaped.push(c);
        } else {
            escaped += &format!("\\u{:04x}", c as u32);
        }
    }
    escaped
}

/// To a width in a terminal's columns, of which a Chinese character takes two.
pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

pub fn when(time_ms: i64) -> String {
    local_time(time_ms).format("%Y-%m-%d %H:%M").to_string()
}

/// Enough of a session's id to type.
pub fn short_id(session: &str) -> String {
    let bare = session.strip_prefix("session-");
    let is_uuid = session.len() == 36 && session.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let long = bare
        .filter(|bare| bare.len() > 24)
        .or(is_uuid.then_some(session));
    long.map_or(session.to_owned(), |id| id.chars().take(8).collect())
}

/// A name from a session is one word in a command that a person may paste.
pub fn quoted(name: &str) -> String {
    shlex::try_quote(name).unwrap_or_default().into_owned()
}
