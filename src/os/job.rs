//! Runs a command for a limited time, and ends it with all that it started.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(25);
/// DSH gives its plugins 5 s to finish.
const GRACE: Duration = Duration::from_secs(8);

/// Once there is one, Ctrl-C is noted and no longer ends this process.
pub struct Interruption(Arc<AtomicBool>);

impl Interruption {
    pub fn watch() -> io::Result<Self> {
        let flag = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&flag))?;
        }
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&flag))?;
        Ok(Self(flag))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum JobEnd {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

impl JobEnd {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }
}

/// A line as the person would type it in a script of this system's.
pub fn shell(line: &str) -> Command {
    #[cfg(unix)]
    {
        let mut command = Command::new("/bin/sh");
        command.args(["-ec", line]);
        command
    }
    #[cfg(windows)]
    {
        let steps = line.lines().filter(|step| !step.trim().is_empty());
        let line = Vec::from_iter(steps).join(" && ");
        let mut command = Command::new("cmd");
        std::os::windows::process::CommandExt::raw_arg(
            &mut command,
            format!("/d /s /c \"{line}\""),
        );
        command
    }
}

pub fn run_job(command: &mut Command, limit: Duration, stop: &Interruption) -> io::Result<JobEnd> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.spawn()?;
    let status = wait(&mut child, limit, || stop.has_come())?;
    if status.is_none() {
        signal_all(&child, "TERM");
        wait(&mut child, GRACE, || false)?;
    }
    // A server that a check left running would answer the next task's check.
    if status.is_none() || cfg!(unix) {
        signal_all(&child, "KILL");
    }
    child.wait()?;
    Ok(match status {
        _ if stop.has_come() => JobEnd::Interrupted,
        Some(status) => JobEnd::Exited(status),
        None => JobEnd::TimedOut,
    })
}

fn wait(
    child: &mut Child,
    limit: Duration,
    gives_up: impl Fn() -> bool,
) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        if status.is_some() || started.elapsed() >= limit || gives_up() {
            return Ok(status);
        }
        std::thread::sleep(POLL);
    }
}

/// It fails where nothing is left to end.
fn signal_all(child: &Child, signal: &str) {
    let id = child.id();
    let mut command = if cfg!(windows) {
        shell(&format!("taskkill /t /f /pid {id}"))
    } else {
        shell(&format!("kill -s {signal} -- -{id}"))
    };
    let _ = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
}
