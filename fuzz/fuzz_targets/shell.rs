//! Calls are parted by a NUL, and a command from its output by a byte 1. They are read and learned from in turn.
#![no_main]

use te::call::shell::Dialect;
use te::call::{Action, Call, Place, Reading, Status};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let place = Place {
        root: "/project".into(),
        home: "/home/me".into(),
    };
    let mut notes = te::mechanisms::facts::Notes::default();
    for part in text.split('\0').take(4) {
        let (line, output) = part.split_once('\x01').unwrap_or((part, ""));
        for dialect in [Dialect::Posix, Dialect::PowerShell] {
            let call = Call {
                tool: "bash".into(),
                action: Action::Shell {
                    dialect,
                    line: line.into(),
                },
                arguments: line.into(),
                exact: 0,
                output: output.into(),
                images: None,
                status: Status::Exited(if output.is_empty() { 0 } else { 127 }),
                step: None,
                directory: place.root.clone(),
            };
            notes.observe(
                &Reading::of(&call, &place),
                &te::mechanisms::facts::NoMachine,
            );
        }
    }
    assert!(
        notes
            .outcomes
            .iter()
            .all(|line| line.is_ascii()
                && !line.replace("$env:", "").contains(['{', '`', '\n', '$']))
    );
});
