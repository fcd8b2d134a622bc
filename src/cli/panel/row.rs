//! The shapes that the client can draw.

use crate::call::safe::printable;
use serde::Serialize;

#[derive(Serialize)]
pub struct List {
    pub title: String,
    pub notes: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Default, Serialize)]
pub struct Row {
    /// It keeps a row's focus and answer from one view to the next.
    id: Option<String>,
    text: String,
    detail: Option<String>,
    tone: Tone,
    control: Option<Control>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    #[default]
    Plain,
    Warning,
    Urgent,
}

/// It runs `te panel REQUEST VALUES…`, and adds the widget's new value if it has one.
#[derive(Serialize)]
struct Control {
    request: &'static str,
    values: Vec<String>,
    #[serde(flatten)]
    widget: Widget,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Widget {
    Button {
        label: String,
    },
    Switch {
        value: bool,
    },
    Field {
        label: String,
        value: String,
        /// What holds while it is empty.
        empty: String,
    },
    Choice {
        value: String,
        /// Each value with its label.
        options: Vec<(String, String)>,
    },
}

impl Row {
    pub fn new(text: &str) -> Self {
        Self {
            text: printable(text),
            ..Self::default()
        }
    }

    pub fn id(self, name: &str) -> Self {
        let id = Some(format!("te-{name}"));
        Self { id, ..self }
    }

    /// Each on a line of its own, under the text.
    pub fn details(self, lines: impl IntoIterator<Item = String>) -> Self {
        let lines = Vec::from_iter(lines.into_iter().map(|line| printable(&line)));
        let detail = (!lines.is_empty()).then(|| lines.join("\n"));
        Self { detail, ..self }
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn control(self, widget: Widget, request: &'static str, values: &[&str]) -> Self {
        let control = Some(Control {
            request,
            values: values.iter().map(|value| value.to_string()).collect(),
            widget,
        });
        Self { control, ..self }
    }
}
