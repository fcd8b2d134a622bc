//! A versioned JSON file. One from a newer `te` is left alone, and a damaged one is set aside.

use super::Fault;
use super::file::{self, Durability, Lock, with_suffix};
use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

pub const FORMAT: u64 = 1;
pub const GOOD_COPY: &str = ".good";
pub const SET_ASIDE: &str = ".damaged";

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

impl<T: Serialize + DeserializeOwned> Document<T> {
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

    pub fn precious(self) -> Self {
        Self {
            durability: Durability::Synced,
            ..self.with_copy()
        }
    }

    /// `None` if there is none, or if it is damaged and has no good copy.
    pub fn load(&self) -> Result<Option<T>> {
        Ok(match read(&self.path)? {
            Found::Whole(body) => Some(body),
            Found::Nothing => None,
            Found::Damaged => {
                // A copy, not a move: a reader holds no lock, and a writer may have just replaced the file.
                let _ = fs::copy(&self.path, with_suffix(&self.path, SET_ASIDE));
                if let Found::Whole(body) = read(&with_suffix(&self.path, GOOD_COPY))? {
                    Some(body)
                } else {
                    None
                }
            }
        })
    }

    /// The caller has loaded it, and so knows that it is not from a newer `te`.
    pub fn save(&self, body: &T) -> Result<()> {
        let bytes = serde_json::to_vec(&Versioned {
            format: FORMAT,
            body,
        })?;
        file::write(&self.path, &bytes, self.durability)?;
        if self.has_copy {
            file::write(&with_suffix(&self.path, GOOD_COPY), &bytes, self.durability)
        } else {
            Ok(())
        }
    }

    pub fn lock(&self) -> Result<Lock> {
        Lock::guarding(&self.path)
    }
}

impl<T: Serialize + DeserializeOwned + Default> Document<T> {
    pub fn load_or_default(&self) -> Result<T> {
        Ok(self.load()?.unwrap_or_default())
    }

    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        self.try_update(|body| Ok(change(body)))
    }

    /// Nothing is saved if `change` fails.
    pub fn try_update<R>(&self, change: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let _lock = self.lock()?;
        let stored = self.load()?;
        let is_unread =
            stored.is_none() && self.durability == Durability::Synced && self.path.exists();
        ensure!(
            !is_unread,
            "{} and its copy are damaged, so nothing was changed; mend or delete it first",
            self.path.display()
        );
        let mut body = stored.unwrap_or_default();
        let result = change(&mut body)?;
        self.save(&body)?;
        Ok(result)
    }
}

enum Found<T> {
    Whole(T),
    Nothing,
    Damaged,
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Found<T>> {
    let Some(bytes) =
        file::read(path).with_context(|| format!("cannot read {}", path.display()))?
    else {
        return Ok(Found::Nothing);
    };
    match serde_json::from_slice::<Versioned<T>>(&bytes) {
        Ok(Versioned {
            format: FORMAT,
            body,
        }) => Ok(Found::Whole(body)),
        _ if is_newer(&bytes) => bail!(Fault::Newer(path.to_owned())),
        _ => Ok(Found::Damaged),
    }
}

pub fn is_newer(bytes: &[u8]) -> bool {
    serde_json::from_slice::<Version>(bytes).is_ok_and(|version| version.format > FORMAT)
}

/// It starts as `save` writes one, whatever became of the rest.
pub fn is_document(bytes: &[u8]) -> bool {
    let after_number = |rest: &[u8]| rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    bytes
        .strip_prefix(br#"{"format":"#)
        .is_some_and(|rest| rest[after_number(rest)..].starts_with(br#","body":"#))
}
