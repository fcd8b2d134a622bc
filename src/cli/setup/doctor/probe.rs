//! Asks another program, without waiting for ever.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// The first line that it prints in time. Closing the pipe also ends a grandchild that would print for ever.
pub fn first_line_of(command: &mut Command, input: &str, patience: Duration) -> Option<String> {
    const LONGEST_LINE: u64 = 4096;
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let _ = child.stdin.take()?.write_all(input.as_bytes());
    let (output, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    std::thread::spawn(move || {
        sender.send(BufReader::new(output.take(LONGEST_LINE)).lines().next())
    });
    let line = receiver.recv_timeout(patience);
    let _ = child.kill().and_then(|()| child.wait());
    line.ok()??.ok()
}
