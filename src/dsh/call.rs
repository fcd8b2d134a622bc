//! Turns a DSH tool result, live or logged, into a neutral call.

use super::shell::{self, read_markers};
use super::text::Text;
use crate::call::shell::Dialect;
use crate::call::{Action, Call, Extent, MAX_OUTPUT_BYTES, Status, keyed_digest, path};
use crate::mechanisms::compaction::RECALL;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Arguments that change nothing about what a call does.
const COMMENTARY: &[&str] = &["description", "justification", "timeoutMs"];

pub struct ToolResult<'a> {
    pub tool: &'a str,
    /// A JSON object, as the model wrote it.
    pub arguments: &'a str,
    /// The result's first text block.
    pub text: &'a str,
    /// The ids of the result's images, which DSH makes from their content.
    pub images: Vec<&'a str>,
    pub exit_code: Option<i64>,
    pub is_error: bool,
    pub error_code: Option<&'a str>,
    pub step: Option<(u64, u64)>,
    pub session_directory: &'a str,
    pub tool_directory: Option<&'a str>,
}

/// A call's arguments, each as the model wrote it.
struct Arguments<'a>(BTreeMap<Text, &'a RawValue>);

impl Arguments<'_> {
    fn text(&self, name: &str) -> Option<String> {
        let value = self.0.get(&Text(name.to_owned()))?;
        let Text(text) = serde_json::from_str(value.get()).ok()?;
        Some(text)
    }

    fn extent(&self) -> Extent {
        let passage = |names: [&str; 2]| {
            names
                .into_iter()
                .find_map(|name| self.text(name))
                .map(|text| keyed_digest([text]))
        };
        let is_whole = |name: &Text| ["content", "file_text"].contains(&name.0.as_str());
        match passage(["old_string", "old_str"]).zip(passage(["new_string", "new_str"])) {
            Some((old, new)) => Extent::Passage { old, new },
            None if self.0.keys().any(is_whole) => Extent::Whole,
            None => Extent::Unknown,
        }
    }

    /// A wait of under a second is none.
    fn asks_to_wait(&self) -> bool {
        let raw = |name: &str| self.0.get(&Text(name.to_owned())).map(|value| value.get());
        let timeout_ms = raw("timeout_ms").and_then(|text| text.parse::<f64>().ok());
        raw("wait") == Some("true") && timeout_ms.is_none_or(|timeout| timeout >= 1000.0)
    }

    fn joined(&self, is_commentary: bool) -> String {
        let mut joined = String::new();
        for (Text(name), value) in &self.0 {
            if COMMENTARY.contains(&name.as_str()) == is_commentary {
                joined.extend([name, "=", value.get(), "\n"]);
            }
        }
        joined
    }
}

impl ToolResult<'_> {
    /// `shell_directory` is where a persistent shell has moved to, which the caller keeps between calls.
    pub fn to_call(&self, shell_directory: &mut Option<String>) -> Call {
        let fields = Arguments(serde_json::from_str(self.arguments).unwrap_or_default());
        let action = self.action(&fields);
        let mut directory = self.directory(&fields);
        let (output, status) = match &action {
            _ if self.is_error => (self.text, self.error_status()),
            Action::Shell { dialect, line } => {
                let marked = read_markers(self.text, self.exit_code);
                // The persistent `pwsh` has no marker of its own, and takes nothing but a command.
                let is_bare = self.exit_code.is_none() && fields.0.len() == 1;
                if self.tool_directory.is_none() && (marked.is_persistent || is_bare) {
                    directory = shell::follow(
                        shell_directory,
                        self.session_directory,
                        *dialect,
                        line,
                        &marked,
                    );
                }
                (marked.output, marked.status)
            }
            _ => (self.text, Status::Exited(0)),
        };
        let arguments = if fields.0.is_empty() {
            self.arguments.to_owned()
        } else {
            fields.joined(false)
        };
        Call {
            tool: self.tool.to_owned(),
            output: readable_tail(output, matches!(action, Action::Shell { .. })),
            action,
            exact: keyed_digest([
                self.tool.as_bytes(),
                &keyed_digest([&arguments]).to_le_bytes(),
                fields.joined(true).as_bytes(),
            ]),
            arguments,
            images: (!self.images.is_empty()).then(|| keyed_digest(&self.images)),
            status,
            step: self.step,
            directory,
        }
    }

    fn action(&self, fields: &Arguments) -> Action {
        match (self.tool, fields.text("command")) {
            ("bash", Some(line)) => Action::Shell {
                dialect: Dialect::Posix,
                line,
            },
            ("pwsh", Some(line)) => Action::Shell {
                dialect: Dialect::PowerShell,
                line,
            },
            ("read" | "read_image", _) => Action::Read,
            ("str_replace_editor", Some(command)) if command == "view" => Action::Read,
            ("grep" | "glob" | RECALL, _) => Action::Search,
            ("edit" | "write" | "apply_patch" | "str_replace_editor", _) => {
                let named = fields.text("file_path").or_else(|| fields.text("path"));
                let paths = match named {
                    Some(path) => vec![path],
                    None => patched_files(&fields.text("input").unwrap_or_default()),
                };
                Action::Edit {
                    paths,
                    extent: fields.extent(),
                }
            }
            ("job_output", _) if fields.asks_to_wait() => Action::Wait,
            ("wait_agent", _) => Action::Wait,
            ("job_output" | "job_list" | "list_agents", _) => Action::Poll,
            ("get_goal" | "update_goal", _) => Action::Goal,
            ("run_code", _) => Action::Program,
            _ => Action::Other,
        }
    }

    /// DSH reports where a command ran. Without that, `workdir` starts from the session's folder.
    fn directory(&self, fields: &Arguments) -> String {
        let session = self.session_directory;
        if let Some(reported) = self.tool_directory.filter(|reported| *reported != session) {
            return reported.to_owned();
        }
        let asked = fields.text("workdir");
        let asked = asked.and_then(|workdir| path::resolve(Some(session), &workdir, "~"));
        asked.unwrap_or_else(|| session.to_owned())
    }

    fn error_status(&self) -> Status {
        match self.error_code.unwrap_or_default() {
            code if code.starts_with("ABORTED")
                || code.contains("OUTCOME_UNKNOWN")
                || code.contains("NOT_STARTED") =>
            {
                Status::Unfinished
            }
            "FS_SANDBOX_DENIED" => Status::Denied,
            _ => Status::Refused,
        }
    }
}

/// The files that the text of an `apply_patch` call touches.
fn patched_files(patch: &str) -> Vec<String> {
    const HEADINGS: [&str; 4] = [
        "*** Add File:",
        "*** Update File:",
        "*** Delete File:",
        "*** Move to:",
    ];
    let file = |line: &str| {
        let path = HEADINGS
            .iter()
            .find_map(|heading| line.strip_prefix(heading))?;
        Some(path.trim().to_owned())
    };
    patch.lines().filter_map(file).collect()
}

/// The end of an output, without DSH's own lines and without colour codes.
fn readable_tail(output: &str, is_shell: bool) -> String {
    let tail = &output[output.ceil_char_boundary(output.len().saturating_sub(MAX_OUTPUT_BYTES))..];
    if !is_shell {
        return tail.to_owned();
    }
    let is_own = |line: &&str| {
        line.trim_end() != "[stderr]" && !line.starts_with("[output truncated; full output: ")
    };
    let kept: String = match tail.contains("[stderr]") || tail.contains("[output truncated") {
        true => tail.split_inclusive('\n').filter(is_own).collect(),
        false => tail.to_owned(),
    };
    if kept.contains('\x1b') {
        anstream::adapter::strip_str(&kept).to_string()
    } else {
        kept
    }
}
