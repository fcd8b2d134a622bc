//! DSH's shell tools: the markers that they add to an output, and where a persistent shell stands.

use crate::call::script::Script;
use crate::call::shell::Dialect;
use crate::call::{Status, path};

const FINISHED: &str = "[Command finished with exit code ";
/// Outside every checkout, so that no relative path is learned from there.
const UNKNOWN_DIRECTORY: &str = "/";

/// An output without DSH's markers, and what they said.
pub struct ShellOutput<'a> {
    pub output: &'a str,
    pub status: Status,
    /// The markers are those of a shell that lasts between calls.
    pub is_persistent: bool,
    /// That shell was started afresh.
    pub was_reset: bool,
}

/// DSH puts its markers on the last lines, in a fixed order. The same words further up are the command's own.
struct Tail<'a>(&'a str);

impl<'a> Tail<'a> {
    /// Takes off the last line if it starts so, and gives the rest of it.
    fn take(&mut self, start: &str) -> Option<&'a str> {
        let (before, last) = self.0.rsplit_once('\n').unwrap_or(("", self.0));
        let rest = last.strip_prefix(start)?;
        self.0 = before;
        Some(rest)
    }

    fn has(&mut self, start: &str) -> bool {
        self.take(start).is_some()
    }

    fn code(&mut self, start: &str) -> Option<i64> {
        self.take(start)?.trim_end().strip_suffix(']')?.parse().ok()
    }
}

/// `exit_code` is DSH's own value, which a persistent shell does not have.
pub fn read_markers(text: &str, exit_code: Option<i64>) -> ShellOutput<'_> {
    let text = text.trim_end();
    let persistent = exit_code.is_none().then(|| persistent_markers(text));
    persistent
        .flatten()
        .unwrap_or_else(|| one_shot_markers(text, exit_code))
}

fn persistent_markers(text: &str) -> Option<ShellOutput<'_>> {
    let mut tail = Tail(text);
    let was_reset = tail.has("The persistent bash shell was reset")
        || tail.has("The persistent pwsh shell was reset");
    let announces_timeout = was_reset && text.starts_with("Your command timed out after ");
    let status = if tail.has("[Command timed out or OOM]") || announces_timeout {
        Status::TimedOut
    } else if let Some(code) = tail.code("[shell exited: code ") {
        Status::Exited(tail.code(FINISHED).unwrap_or(code))
    } else if tail.has("[shell killed by signal: ") || tail.has("[shell exited]") {
        Status::Unfinished
    } else {
        Status::Exited(tail.code(FINISHED)?)
    };
    Some(ShellOutput {
        output: tail.0,
        status,
        is_persistent: true,
        was_reset,
    })
}

fn one_shot_markers(text: &str, exit_code: Option<i64>) -> ShellOutput<'_> {
    let mut tail = Tail(text);
    let marked_code = match exit_code {
        Some(0) => None,
        _ => tail.code("[exit code: "),
    };
    let was_killed = tail.has("[killed by signal: ");
    let was_stopped = tail.has("[stopped: ");
    let timed_out = tail.has("[timed out after ");
    tail.take("[sandbox: escalation available");
    let was_denied = tail.has("[sandbox: ");
    tail.take("The command keeps running in the background.");
    let is_running = exit_code.is_none()
        && (tail.has("[still running after ") || tail.has("started background job "));
    let status = if timed_out {
        Status::TimedOut
    } else if was_killed || was_stopped || is_running {
        Status::Unfinished
    } else if was_denied {
        Status::Denied
    } else {
        Status::Exited(exit_code.or(marked_code).unwrap_or(0))
    };
    ShellOutput {
        output: if tail.0 == "(no output)" { "" } else { tail.0 },
        status,
        is_persistent: false,
        was_reset: false,
    }
}

/// Follows the `cd`s of a shell that lasts between calls, since DSH does not say where it stands. `moved_to` is
/// `None` while it is at `start`. Gives the directory that this line began in.
pub fn follow(
    moved_to: &mut Option<String>,
    start: &str,
    dialect: Dialect,
    line: &str,
    marked: &ShellOutput,
) -> String {
    let before = moved_to.clone().unwrap_or_else(|| start.to_owned());
    // One more command shows where the line leaves the shell.
    let script = Script::read(dialect, &format!("{line}\npwd"), &before, "~");
    let after = script.and_then(|mut script| script.runs.pop()?.directory);
    if marked.was_reset {
        *moved_to = None;
    } else if after.as_deref() != Some(path::clean(&before).as_str()) {
        let succeeded = marked.status == Status::Exited(0) && !marked.output.contains("cd: ");
        let arrived = after.filter(|after| succeeded && !after.starts_with('~'));
        *moved_to = Some(arrived.unwrap_or_else(|| UNKNOWN_DIRECTORY.to_owned()));
    }
    before
}

#[cfg(test)]
mod tests {
    use super::*;

    const RESET: &str = "The persistent bash shell was reset; the next call starts afresh.";

    #[test]
    fn markers_give_the_status_and_leave_the_output() {
        let table = [
            ("out\n[exit code: 3]", Status::Exited(3)),
            (
                "out\n[Command finished with exit code 0]",
                Status::Exited(0),
            ),
            (
                "out\n[Command finished with exit code 3]",
                Status::Exited(3),
            ),
            (
                &format!("out\n[Command timed out or OOM]\n{RESET}"),
                Status::TimedOut,
            ),
            (
                &format!("out\n[shell exited: code 2]\n{RESET}"),
                Status::Exited(2),
            ),
            (
                &format!("out\n[shell killed by signal: SIGKILL]\n{RESET}"),
                Status::Unfinished,
            ),
            (
                "out\n[still running after 4ms; moved to background job b]",
                Status::Unfinished,
            ),
        ];
        for (text, status) in table {
            let marked = read_markers(text, None);
            assert_eq!((marked.output, marked.status), ("out", status), "{text}");
        }
        let printed = "[Command finished with exit code 3]";
        assert_eq!(read_markers(printed, Some(0)).status, Status::Exited(0));
    }

    #[test]
    fn a_persistent_shell_keeps_its_directory() {
        let mut moved_to = None;
        let table = [
            (
                "cd web && ls",
                "[Command finished with exit code 0]".to_owned(),
                "/shop",
            ),
            (
                "(cd api; make)",
                "[Command finished with exit code 2]".to_owned(),
                "/shop/web",
            ),
            (
                "cd typo",
                "[Command finished with exit code 1]".to_owned(),
                "/shop/web",
            ),
            (
                "exit",
                format!("[shell exited: code 0]\n{RESET}"),
                UNKNOWN_DIRECTORY,
            ),
            (
                "ls",
                "[Command finished with exit code 0]".to_owned(),
                "/shop",
            ),
        ];
        for (line, text, started_in) in table {
            let marked = read_markers(&text, None);
            assert_eq!(
                follow(&mut moved_to, "/shop", Dialect::Posix, line, &marked),
                started_in,
                "{line}"
            );
        }
    }
}
