//! All that differs between operating systems.

use std::fs::DirBuilder;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// Creates a folder and its parents, for this user alone. On Windows the profile folder's own rules see to that.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Starts a process that holds none of our pipes and outlives a Ctrl-C in the host's terminal.
pub fn spawn_detached(command: &mut Command) -> io::Result<()> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const NEW_PROCESS_GROUP_WITH_NO_WINDOW: u32 = 0x0800_0200;
        std::os::windows::process::CommandExt::creation_flags(
            command,
            NEW_PROCESS_GROUP_WITH_NO_WINDOW,
        );
    }
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}
