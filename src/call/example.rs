//! Calls for table tests.

use super::shell::Dialect;
use super::{Action, Call, Place, Status, keyed_digest};
use std::sync::LazyLock;

pub static PLACE: LazyLock<Place> = LazyLock::new(|| Place {
    root: "/home/user/shop".to_owned(),
    home: "/home/user".to_owned(),
});

pub fn tool(name: &str, arguments: &str, output: &str) -> Call {
    Call {
        tool: name.to_owned(),
        action: Action::Other,
        arguments: arguments.to_owned(),
        exact: keyed_digest([name, arguments]),
        output: output.to_owned(),
        images: None,
        status: Status::Exited(0),
        step: None,
        directory: PLACE.root.clone(),
    }
}

pub fn shell(dialect: Dialect, line: &str, output: &str, status: i64) -> Call {
    Call {
        action: Action::Shell {
            dialect,
            line: line.to_owned(),
        },
        status: Status::Exited(status),
        ..tool("bash", line, output)
    }
}

pub fn sh(line: &str, output: &str, status: i64) -> Call {
    shell(Dialect::Posix, line, output, status)
}
