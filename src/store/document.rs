//! A versioned JSON file. An older one is upgraded as it is read, one from a newer `te` is left alone, and a damaged
//! one is set aside.

use super::Fault;
use super::file::{self, Durability, Lock, with_suffix};
use crate::say;
use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

pub const GOOD_COPY: &str = ".good";
pub const SET_ASIDE: &str = ".damaged";

/// What a document holds. Each kind has its own version.
pub trait Stored: Serialize + DeserializeOwned {
    const FORMAT: u64;

    /// Reads the body of an older format.
    fn upgrade(_format: u64, body: Value) -> serde_json::Result<Self> {
        serde_json::from_value(body)
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    body: T,
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

pub struct Document<T> {
    pub path: PathBuf,
    has_copy: bool,
    durability: Durability,
    kind: PhantomData<fn() -> T>,
}

impl<T: Stored> Document<T> {
    /// For what can be worked out again.
    pub fn derived(path: PathBuf) -> Self {
        Self {
            path,
            has_copy: false,
            durability: Durability::Quick,
            kind: PhantomData,
        }
    }

    /// For what cannot be rebuilt but is written by hooks, which must not wait for a busy disk.
    pub fn with_copy(self) -> Self {
        Self {
            has_copy: true,
            ..self
        }
    }

    /// For what cannot be rebuilt.
    pub fn with_synced_copy(self) -> Self {
        Self {
            durability: Durability::Synced,
            ..self.with_copy()
        }
    }

    /// `None` if there is none. One that is damaged, and has no good copy, is an error.
    pub fn load(&self) -> Result<Option<T>> {
        match read(&self.path)? {
            Found::Current(body) | Found::Upgraded(body) => Ok(Some(body)),
            Found::Nothing => Ok(None),
            Found::Damaged => {
                // A copy, not a move: a reader holds no lock, and a writer may have just replaced the file.
                let _ = fs::copy(&self.path, with_suffix(&self.path, SET_ASIDE));
                match read(&with_suffix(&self.path, GOOD_COPY))? {
                    Found::Current(body) | Found::Upgraded(body) => Ok(Some(body)),
                    Found::Nothing | Found::Damaged => bail!(Fault::Damaged(self.path.clone())),
                }
            }
        }
    }

    /// For a caller that makes it again when this gives `None`.
    pub fn load_unless_damaged(&self) -> Result<Option<T>> {
        match self.load() {
            Err(error) if matches!(error.downcast_ref(), Some(Fault::Damaged(_))) => Ok(None),
            other => other,
        }
    }

    /// The caller has loaded it, and so knows that it is not from a newer `te`.
    pub fn save(&self, body: &T) -> Result<()> {
        let bytes = serde_json::to_vec(&Versioned {
            format: T::FORMAT,
            body,
        })?;
        file::write(&self.path, &bytes, self.durability)?;
        let copy = with_suffix(&self.path, GOOD_COPY);
        if self.has_copy {
            file::write(&copy, &bytes, self.durability)?;
        }
        Ok(())
    }

    /// Writes it and its copy in today's format, where they are older. The caller keeps other writers out.
    pub fn rewrite_if_older(&self) -> Result<()> {
        for path in [self.path.clone(), with_suffix(&self.path, GOOD_COPY)] {
            if let Found::Upgraded(body) = read::<T>(&path)? {
                let format = T::FORMAT;
                let bytes = serde_json::to_vec(&Versioned { format, body })?;
                file::write(&path, &bytes, self.durability)?;
            }
        }
        Ok(())
    }

    pub fn lock(&self) -> Result<Lock> {
        Lock::guarding(&self.path)
    }
}

impl<T: Stored + Default + Clone + PartialEq> Document<T> {
    /// For a change that seldom changes anything, and then takes no lock and writes nothing.
    pub fn adjust(&self, change: impl Fn(&mut T)) -> Result<()> {
        let stored = self.load_or_default()?;
        let mut changed = stored.clone();
        change(&mut changed);
        if changed == stored {
            Ok(())
        } else {
            self.update(change)
        }
    }
}

impl<T: Stored + Default> Document<T> {
    /// A damaged one counts as new only if it is derived.
    pub fn load_or_default(&self) -> Result<T> {
        let loaded = if self.has_copy {
            self.load()
        } else {
            self.load_unless_damaged()
        };
        Ok(loaded?.unwrap_or_default())
    }

    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        self.try_update(|body| Ok(change(body)))
    }

    /// Nothing is saved if `change` fails.
    pub fn try_update<R>(&self, change: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let _lock = self.lock()?;
        let mut body = self.load_or_default()?;
        let result = change(&mut body)?;
        self.save(&body)?;
        Ok(result)
    }
}

enum Found<T> {
    Current(T),
    Upgraded(T),
    Nothing,
    Damaged,
}

fn read<T: Stored>(path: &Path) -> Result<Found<T>> {
    let bytes = file::read(path).with_context(|| say!("cannot-read", path = path.display()))?;
    let Some(bytes) = bytes else {
        return Ok(Found::Nothing);
    };
    if let Ok(Versioned { format, body }) = serde_json::from_slice(&bytes)
        && format == T::FORMAT
    {
        return Ok(Found::Current(body));
    }
    if format_of(&bytes).is_some_and(|format| format > T::FORMAT) {
        bail!(Fault::Newer(path.to_owned()));
    }
    Ok(match serde_json::from_slice(&bytes) {
        Ok(Versioned { format, body }) if format < T::FORMAT => {
            T::upgrade(format, body).map_or(Found::Damaged, Found::Upgraded)
        }
        _ => Found::Damaged,
    })
}

pub fn format_of(bytes: &[u8]) -> Option<u64> {
    let version: Version = serde_json::from_slice(bytes).ok()?;
    Some(version.format)
}

/// It starts as `save` writes one, whatever became of the rest.
pub fn is_document(bytes: &[u8]) -> bool {
    let after_number = |rest: &[u8]| rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    bytes
        .strip_prefix(br#"{"format":"#)
        .is_some_and(|rest| rest[after_number(rest)..].starts_with(br#","body":"#))
}
