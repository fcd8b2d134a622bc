//! A report's text and tables, for a terminal, as Markdown or as HTML. What came from a session stays text in each.

use crate::call::safe::printable;
use crate::cli::output::Output;
use html_escape::encode_safe;
use regex::Regex;
use std::sync::LazyLock;
use unicode_width::UnicodeWidthStr;

/// On the page, wider text may break anywhere, so that the figures beside it stay in view.
const WIDEST_UNBROKEN: usize = 18;

pub enum Block {
    Heading(String),
    Line(String),
    /// A remark on the table or chart above it.
    Aside(String),
    /// Set apart at the end.
    Notes(Vec<String>),
    Table(Table),
    /// Each a text and the command that goes with it.
    Steps(Vec<(String, String)>),
}

#[derive(Default)]
pub struct Table {
    /// A name that ends in `>` is aligned to the right.
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// Columns of text, then columns of figures.
    pub fn new(
        texts: impl IntoIterator<Item = String>,
        figures: impl IntoIterator<Item = String>,
    ) -> Self {
        let figures = figures.into_iter().map(|name| name + ">");
        Self {
            columns: texts.into_iter().chain(figures).collect(),
            rows: Vec::new(),
        }
    }

    pub fn and_text(mut self, column: String) -> Self {
        self.columns.push(column);
        self
    }

    pub fn with(mut self, rows: impl IntoIterator<Item = Vec<String>>) -> Block {
        self.rows.extend(rows);
        Block::Table(self)
    }

    fn names(&self) -> Vec<String> {
        let name = |column: &String| column.trim_end_matches('>').to_owned();
        self.columns.iter().map(name).collect()
    }

    fn markdown(&self) -> String {
        let line = |cells: &Vec<String>| {
            let cells: Vec<String> = cells.iter().map(|cell| markdown_text(cell)).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let rule = |column: &String| {
            if column.ends_with('>') {
                "--:|"
            } else {
                "---|"
            }
        };
        let rules: String = self.columns.iter().map(rule).collect();
        let body: String = self.rows.iter().map(line).collect();
        format!("{}|{rules}\n{body}", line(&self.names()))
    }

    fn html(&self) -> String {
        let row = |tag: &str, cells: &[String]| {
            let mut row = String::new();
            for (cell, column) in cells.iter().zip(&self.columns) {
                let class = if column.ends_with('>') {
                    " class=\"figure\""
                } else if cell.width() > WIDEST_UNBROKEN {
                    " class=\"long\""
                } else {
                    ""
                };
                row += &format!("<{tag}{class}>{}</{tag}>", with_whole_dates(cell));
            }
            format!("<tr>{row}</tr>")
        };
        let head = row("th", &self.names());
        let body: String = self.rows.iter().map(|cells| row("td", cells)).collect();
        format!("<div class=\"table\"><table><thead>{head}</thead>{body}</table></div>")
    }
}

pub fn print(blocks: &[Block], as_markdown: bool, out: &mut Output) {
    if as_markdown {
        let blocks: Vec<String> = blocks.iter().map(Block::markdown).collect();
        return out.raw(&blocks.join("\n"));
    }
    for block in blocks {
        block.print(out);
    }
}

impl Block {
    fn print(&self, out: &mut Output) {
        match self {
            Self::Heading(text) => out.heading(text),
            Self::Line(text) => out.line(text),
            Self::Aside(text) => out.indented(text),
            Self::Notes(notes) => {
                out.line("");
                notes.iter().for_each(|note| out.line(note));
            }
            Self::Table(table) => {
                let columns: Vec<&str> = table.columns.iter().map(String::as_str).collect();
                out.table(&columns, table.rows.clone());
            }
            Self::Steps(steps) => {
                for (text, command) in steps {
                    out.line(format!("  {text}"));
                    out.line(format!("      {command}"));
                }
            }
        }
    }

    fn markdown(&self) -> String {
        let paragraph = |text: &String| markdown_text(text) + "\n";
        match self {
            Self::Heading(text) => format!("### {}", paragraph(text)),
            Self::Line(text) | Self::Aside(text) => paragraph(text),
            Self::Notes(notes) => Vec::from_iter(notes.iter().map(paragraph)).join("\n"),
            Self::Table(table) => table.markdown(),
            Self::Steps(steps) => {
                // An indented block has no end mark that a command could hold.
                let step = |(text, command): &(String, String)| {
                    format!("- {}\n      {}\n", paragraph(text), printable(command))
                };
                Vec::from_iter(steps.iter().map(step)).join("\n")
            }
        }
    }

    pub fn html(&self) -> String {
        let paragraph = |text: &String| format!("<p>{}</p>", html_prose(text));
        match self {
            Self::Heading(text) => format!("<h2>{}</h2>", html_text(text)),
            Self::Line(text) => paragraph(text),
            Self::Aside(text) => format!("<p class=\"aside\">{}</p>", html_prose(text)),
            Self::Notes(notes) => notes.iter().map(paragraph).collect(),
            Self::Table(table) => table.html(),
            Self::Steps(steps) => {
                let step = |(text, command): &(String, String)| {
                    format!(
                        "<li>{}<code>{}</code></li>",
                        html_text(text),
                        html_text(command)
                    )
                };
                format!("<ol>{}</ol>", steps.iter().map(step).collect::<String>())
            }
        }
    }
}

pub fn html_text(text: &str) -> String {
    encode_safe(&printable(text)).into_owned()
}

/// A browser would break a line at a date's hyphens.
fn with_whole_dates(text: &str) -> String {
    static DATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[0-9]{4}-[0-9]{2}-[0-9]{2}").expect("the pattern is valid"));
    DATE.replace_all(&html_text(text), "<time>$0</time>")
        .into_owned()
}

/// A command between backticks is set as code.
pub fn html_prose(text: &str) -> String {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("`([^`]+)`").expect("the pattern is valid"));
    COMMAND
        .replace_all(&with_whole_dates(text), "<code>$1</code>")
        .into_owned()
}

fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for character in printable(text).chars() {
        // GitHub makes a link of `www.` and of `://`, and a formula of text between dollars.
        let starts_link = matches!((previous, character), ('w' | 'W', '.') | (':', '/'));
        if starts_link || "\\`*_[]<>|#~&$@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
        previous = character;
    }
    escaped
}
