//! Turns a DSH tool result, live or logged, into a neutral call.

use super::text::Text;
use crate::call::shell::Dialect;
use crate::call::{Action, Call, MAX_OUTPUT_BYTES, Status, digest, path};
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
    pub exit_code: Option<i64>,
    pub is_error: bool,
    pub error_code: Option<&'a str>,
    pub step: Option<(u64, u64)>,
    pub session_directory: &'a str,
    pub tool_directory: Option<&'a str>,
}

impl ToolResult<'_> {
    pub fn to_call(&self) -> Call {
        let fields: BTreeMap<Text, &RawValue> =
            serde_json::from_str(self.arguments).unwrap_or_default();
        let text = |name: &str| {
            Some(
                serde_json::from_str::<Text>(fields.get(&Text(name.to_owned()))?.get())
                    .ok()?
                    .0,
            )
        };
        let action = match (self.tool, text("command")) {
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
            ("grep" | "glob", _) => Action::Search,
            ("edit" | "write" | "apply_patch" | "str_replace_editor", _) => {
                let named = text("file_path").or_else(|| text("path"));
                let paths = match named {
                    Some(path) => vec![path],
                    None => patched_files(&text("input").unwrap_or_default()),
                };
                Action::Edit { paths }
            }
            ("job_output" | "job_list" | "wait_agent" | "list_agents", _) => Action::Wait,
            ("run_code", _) => Action::Program,
            _ => Action::Other,
        };
        let (output, status) = match action {
            _ if self.is_error => (self.text, self.error_status()),
            Action::Shell { .. } => self.without_markers(),
            _ => (self.text, Status::Exited(0)),
        };
        let (mut arguments, mut commentary) = (String::new(), String::new());
        for (Text(name), value) in &fields {
            let target = if COMMENTARY.contains(&name.as_str()) {
                &mut commentary
            } else {
                &mut arguments
            };
            target.extend([name, "=", value.get(), "\n"]);
        }
        if fields.is_empty() {
            arguments.push_str(self.arguments);
        }
        // DSH reports where a command ran. Without that, `workdir` starts from the session's folder.
        let directory = self
            .tool_directory
            .filter(|directory| *directory != self.session_directory)
            .map(str::to_owned);
        let directory = directory
            .or_else(|| path::resolve(Some(self.session_directory), &text("workdir")?, "~"));
        Call {
            tool: self.tool.to_owned(),
            output: readable_tail(output, matches!(action, Action::Shell { .. })),
            action,
            exact: digest([
                self.tool.as_bytes(),
                &digest([&arguments]).to_le_bytes(),
                commentary.as_bytes(),
            ]),
            arguments,
            status,
            step: self.step,
            directory: directory.unwrap_or_else(|| self.session_directory.to_owned()),
        }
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

    /// DSH puts its markers on the last lines, in a fixed order. The same words further up are the command's own.
    fn without_markers(&self) -> (&str, Status) {
        let mut text = self.text.trim_end();
        let mut take = |start: &str| {
            let (before, last) = text.rsplit_once('\n').unwrap_or(("", text));
            last.strip_prefix(start).inspect(|_| text = before)
        };
        let marked = if self.exit_code == Some(0) {
            None
        } else {
            take("[exit code: ")
        };
        let status = self
            .exit_code
            .or(marked.and_then(|code| code.strip_suffix(']')?.parse().ok()))
            .unwrap_or(0);
        let cut_short = [take("[killed by signal: "), take("[stopped: ")]
            .iter()
            .any(Option::is_some);
        let timed_out = take("[timed out after ").is_some();
        take("[sandbox: escalation available");
        let denied = take("[sandbox: ").is_some();
        take("The command keeps running in the background.");
        let running = self.exit_code.is_none()
            && (take("[still running after ")
                .or(take("started background job "))
                .is_some());
        let status = match () {
            () if timed_out => Status::TimedOut,
            () if cut_short || running => Status::Unfinished,
            () if denied => Status::Denied,
            () => Status::Exited(status),
        };
        (if text == "(no output)" { "" } else { text }, status)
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
    let kept: String = tail.split_inclusive('\n').filter(is_own).collect();
    if kept.contains('\x1b') {
        anstream::adapter::strip_str(&kept).to_string()
    } else {
        kept
    }
}
