//! All that differs between operating systems.

mod command;
mod job;
mod owner;

pub use command::{command_name, this_binary};
pub use job::{Interruption, JobEnd, run_job, shell};
pub use owner::keep_owner;

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Whether it is a hard link. The standard library cannot tell on Windows.
pub fn has_other_names(_file: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(_file) > 1;
    #[cfg(windows)]
    false
}

/// This system, as Node and the npm packages name it.
pub fn platform() -> String {
    let system = match std::env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let processor = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{system}-{processor}")
}

/// The name of a file or a variable in the form to compare: on Windows, case does not count.
pub fn comparable(name: &str) -> String {
    if cfg!(windows) {
        name.to_uppercase()
    } else {
        name.to_owned()
    }
}

/// Creates a folder and its parents, for their owner alone. On Windows the profile folder's own rules see to that.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let missing = Vec::from_iter(path.ancestors().take_while(|folder| !folder.exists()));
    builder.recursive(true).create(path)?;
    missing.into_iter().rev().for_each(owner::give_folder_away);
    Ok(())
}

/// Creates a new file, for its owner alone.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path)?;
    owner::give_file_away(&file, path);
    Ok(file)
}

/// Windows refuses to replace a file while another process reads it, and to open one that is being replaced.
/// Another `te`, an indexer or a virus scanner soon lets go, so this tries again, within a hook's time.
pub fn retry_while_busy<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const PATIENCE: Duration = Duration::from_millis(500);
    const SHARING_VIOLATION: i32 = 32;
    let is_busy = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if cfg!(windows) && is_busy(&error) && started.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome,
        }
    }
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
        keep_pipes_from_children();
    }
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}

/// On Windows a child inherits our pipes even when it is given others, and stable Rust has no switch for that.
#[cfg(windows)]
#[expect(unsafe_code)]
fn keep_pipes_from_children() {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    const INHERIT: u32 = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    let pipes = [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ];
    for pipe in pipes {
        // SAFETY: the call touches no memory of ours, and only fails if the handle is not open.
        unsafe { SetHandleInformation(pipe, INHERIT, 0) };
    }
}
