//! Atomic writes and advisory locks.

use crate::os;
use crate::say;
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::{NamedTempFile, TempPath};
use wildmatch::WildMatch;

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
    let attempt = || {
        // To open a pipe is to wait for its writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other(say!("file-not-plain")));
        }
        fs::read(path)
    };
    match os::retry_while_busy(attempt) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub fn write(path: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let attempt = |folder: &Path| -> io::Result<()> {
        let mut file = temporary_in(folder)?;
        file.write_all(bytes)?;
        if durability == Durability::Synced {
            if let Ok(old) = fs::metadata(path) {
                os::keep_owner(file.as_file(), &old);
                file.as_file().set_permissions(old.permissions())?;
            }
            file.as_file().sync_all()?;
        }
        put_in_place(file.into_temp_path(), path)
    };
    in_folder_of(path, attempt).with_context(|| say!("file-cannot-write", path = path.display()))
}

// Made and renamed by the standard library, which alone takes a Windows path of over 260 characters.
fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, os::create_private_file)
}

fn put_in_place(mut temporary: TempPath, path: &Path) -> io::Result<()> {
    os::retry_while_busy(|| fs::rename(&temporary, path))?;
    temporary.disable_cleanup(true);
    Ok(())
}

pub fn delete(path: &Path) -> Result<()> {
    os::retry_while_busy(|| fs::remove_file(path))
        .with_context(|| say!("file-cannot-delete", path = path.display()))
}

pub fn delete_if_there(path: &Path) -> Result<()> {
    delete(path).or_else(|failure| if path.exists() { Err(failure) } else { Ok(()) })
}

/// Copies a program, with its time, over one that may be running.
pub fn copy_program(source: &Path, path: &Path) -> Result<()> {
    let attempt = |folder: &Path| -> io::Result<()> {
        delete_leftovers(folder);
        let mut copy = temporary_in(folder)?;
        let mut original = File::open(source)?;
        let metadata = original.metadata()?;
        io::copy(&mut original, copy.as_file_mut())?;
        copy.as_file().set_permissions(metadata.permissions())?;
        copy.as_file().set_modified(metadata.modified()?)?;
        copy.as_file().sync_all()?;
        // Closed first: a program that is open for writing cannot be started.
        let copy = copy.into_temp_path();
        if cfg!(windows) && path.exists() {
            move_aside(path, folder)?;
        }
        put_in_place(copy, path)
    };
    in_folder_of(path, attempt).with_context(|| say!("file-cannot-write", path = path.display()))
}

/// Deletes a program that may be running, or gone already.
pub fn delete_program(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    delete_leftovers(folder);
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            move_aside(path, &std::env::temp_dir())
                .or_else(|_| move_aside(path, folder))
                .with_context(|| say!("file-cannot-delete", path = path.display()))
        }
        _ => Ok(()),
    }
}

/// Windows lets a running program be renamed, but not replaced or deleted. This deletes it if it can.
fn move_aside(path: &Path, folder: &Path) -> io::Result<()> {
    let aside = temporary_in(folder)?.into_temp_path();
    os::retry_while_busy(|| fs::rename(path, &aside))
}

fn delete_leftovers(folder: &Path) {
    for entry in list(folder) {
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(TEMPORARY_PREFIX)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A rename replaces whatever is there, so this asks first whether the person meant it to be written.
pub fn check_editable(path: &Path) -> Result<()> {
    let Ok(metadata) = fs::metadata(path) else {
        return match fs::read_link(path) {
            Ok(target) => bail!(say!("file-dangling", target = target.display())),
            Err(_) => Ok(()),
        };
    };
    ensure!(metadata.is_file(), say!("file-not-plain"));
    // Root can open anything, so the mode is asked too.
    let can_open = || os::retry_while_busy(|| OpenOptions::new().write(true).open(path)).is_ok();
    ensure!(
        !metadata.permissions().readonly() && can_open(),
        say!("file-read-only")
    );
    Ok(())
}

/// For a file that a person edits: a link to it, as from a dotfiles repository, stays a link.
pub fn write_through_links(path: &Path, bytes: &[u8]) -> Result<()> {
    let cannot_write = || say!("file-cannot-write", path = path.display());
    check_editable(path).with_context(cannot_write)?;
    if fs::metadata(path).is_ok_and(|file| os::has_other_names(&file)) {
        // A rename would part it from them.
        let in_place = || {
            let mut file = OpenOptions::new().write(true).open(path)?;
            file.write_all(bytes)?;
            file.set_len(bytes.len() as u64)?;
            file.sync_all()
        };
        return in_place().with_context(cannot_write);
    }
    write(
        &dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
        bytes,
        Durability::Synced,
    )
}

/// For a file that is written in place. It is created like any other, so that it gets the right owner.
pub fn open_or_create(path: &Path, options: &OpenOptions) -> io::Result<File> {
    match options.open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        other => return other,
    }
    match in_folder_of(path, |_| os::create_private_file(path)) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => options.open(path),
    }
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

/// The files that a path with `*` or `?` stands for. Windows' shells leave that to the program.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    if pattern.is_file() {
        return vec![pattern.to_owned()];
    }
    let mut paths = vec![PathBuf::new()];
    for part in pattern.components() {
        let name = part.as_os_str().to_string_lossy();
        let is_wild = matches!(part, Component::Normal(_)) && name.contains(['*', '?']);
        if !is_wild {
            paths.iter_mut().for_each(|path| path.push(part));
            continue;
        }
        let wanted = WildMatch::new(&os::comparable(&name));
        paths = paths
            .iter()
            .flat_map(|folder| list(folder))
            .filter(|entry| wanted.matches(&os::comparable(&entry.file_name().to_string_lossy())))
            .map(|entry| entry.path())
            .collect();
    }
    paths.retain(|path| path.is_file());
    paths.sort();
    paths
}

/// Held until dropped, or until the process dies.
pub struct Lock {
    _file: fd_lock::RwLock<File>,
}

impl Lock {
    /// `None` if someone else still holds it after `wait`.
    pub fn try_take(path: &Path, wait: Duration) -> Result<Option<Self>> {
        // With reading too, a pipe in its place opens at once.
        let file = open_or_create(path, OpenOptions::new().read(true).write(true))
            .with_context(|| say!("file-cannot-open", path = path.display()))?;
        let (mut file, started) = (fd_lock::RwLock::new(file), Instant::now());
        loop {
            // Closing the file releases the lock, so the guard, which borrows it, is not needed.
            match file.try_write().map(std::mem::forget) {
                Ok(()) => return Ok(Some(Self { _file: file })),
                Err(error) if error.kind() != ErrorKind::WouldBlock => {
                    return Err(error)
                        .with_context(|| say!("file-cannot-lock", path = path.display()));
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
