//! Atomic writes and advisory locks.

use crate::os;
use anyhow::{Context, Result, bail};
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The longest that a hook waits for a lock.
pub const LOCK_WAIT: Duration = Duration::from_secs(1);
pub const TEMPORARY_PREFIX: &str = ".te-new-";

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// Whole after a crash of `te`. After one of the machine, it may be damaged.
    Quick,
    Synced,
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub fn write(path: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let attempt = |folder: &Path| -> io::Result<()> {
        let mut file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .tempfile_in(folder)?;
        file.write_all(bytes)?;
        if durability == Durability::Synced {
            if let Ok(old) = fs::metadata(path) {
                file.as_file().set_permissions(old.permissions())?;
            }
            file.as_file().sync_all()?;
        }
        Ok(file.persist(path).map(drop)?)
    };
    in_folder_of(path, attempt).with_context(|| format!("cannot write {}", path.display()))
}

/// For a file that a person edits: a link to it, as from a dotfiles repository, stays a link.
pub fn write_through_links(path: &Path, bytes: &[u8]) -> Result<()> {
    write(
        &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
        bytes,
        Durability::Synced,
    )
}

/// Creates the folder only if the attempt shows that it is missing.
pub fn in_folder_of<T>(path: &Path, attempt: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    let folder = path.parent().unwrap_or(Path::new("."));
    match attempt(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            os::create_private_dir(folder).and_then(|()| attempt(folder))
        }
        other => other,
    }
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The entries of a folder, or none if it cannot be read.
pub fn list(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Held until dropped, or until the process dies.
pub struct Lock {
    _file: fd_lock::RwLock<File>,
}

impl Lock {
    /// `None` if someone else still holds it after `wait`.
    pub fn try_take(path: &Path, wait: Duration) -> Result<Option<Self>> {
        let open = |_: &Path| {
            OpenOptions::new()
                .create(true)
                .truncate(false)
                .write(true)
                .open(path)
        };
        let file =
            in_folder_of(path, open).with_context(|| format!("cannot open {}", path.display()))?;
        let (mut file, started) = (fd_lock::RwLock::new(file), Instant::now());
        loop {
            // Closing the file releases the lock, so the guard, which borrows it, is not needed.
            match file.try_write().map(std::mem::forget) {
                Ok(()) => return Ok(Some(Self { _file: file })),
                Err(error) if error.kind() != ErrorKind::WouldBlock => {
                    return Err(error).context("cannot lock a file");
                }
                Err(_) if started.elapsed() >= wait => return Ok(None),
                Err(_) => std::thread::sleep(
                    (started.elapsed() / 50)
                        .clamp(Duration::from_micros(500), Duration::from_millis(50)),
                ),
            }
        }
    }

    /// The lock that guards `path`, which is a file beside it because `path` itself gets replaced.
    pub fn guarding(path: &Path) -> Result<Self> {
        match Self::try_take(&with_suffix(path, ".lock"), LOCK_WAIT)? {
            Some(lock) => Ok(lock),
            None => bail!(super::Fault::Locked(path.to_owned())),
        }
    }
}
