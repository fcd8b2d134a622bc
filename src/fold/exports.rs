//! Reads what `te export` wrote. It goes through the files twice, so that it holds only each row's id.

use crate::money::usage::Slot;
use crate::money::usage::export::{ExportRow, FORMAT, Invalid};
use crate::say;
use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const LONGEST_LINE: u64 = 64 * 1024;
const EXTENSIONS: [&str; 3] = ["jsonl", "ndjson", "json"];

#[derive(Default)]
pub struct Exports {
    /// The files and folders, as the user named them.
    pub typed: Vec<PathBuf>,
    /// What could not be read.
    pub unread: Vec<String>,
    /// A failed export leaves such a file, and so does one of a person who spent nothing.
    pub empty: Vec<PathBuf>,
    /// Files in the folders that are not named as exports are.
    pub skipped: BTreeSet<PathBuf>,
    /// Each with, for each of its lines that counts, whose it is.
    files: Vec<(PathBuf, Vec<Option<UserNumber>>)>,
    users: Vec<Option<String>>,
}

/// A place in `Exports::users`.
type UserNumber = u32;
const NOBODY: UserNumber = 0;

/// Of the rows that share an id, the one with the most requests and then the highest cost counts.
/// If it names no user, it takes the one that a twin names.
#[derive(Clone, Copy)]
struct Best {
    requests: u32,
    cost: f64,
    user: UserNumber,
    file: u32,
    line: u32,
}

impl Best {
    fn meet(&mut self, mut twin: Self) {
        if (twin.requests, twin.cost) > (self.requests, self.cost) {
            std::mem::swap(self, &mut twin);
        }
        if self.user == NOBODY {
            self.user = twin.user;
        }
    }
}

#[derive(Default)]
struct Survey {
    hasher: RandomState,
    best: HashMap<u64, Best>,
    users: HashMap<String, UserNumber>,
}

impl Exports {
    pub fn open(typed: &[PathBuf], cwd: &Path) -> Result<Self> {
        let mut exports = Self {
            typed: typed.to_vec(),
            users: vec![None],
            ..Self::default()
        };
        let mut survey = Survey::default();
        for path in exports.find_files(cwd)? {
            exports.survey(path, cwd, &mut survey)?;
        }
        if let Some(cause) = exports.unread.first().filter(|_| survey.best.is_empty()) {
            bail!(cause.clone());
        }
        for best in survey.best.into_values() {
            exports.files[best.file as usize].1[best.line as usize] = Some(best.user);
        }
        Ok(exports)
    }

    /// Gives each row once.
    pub fn each(&self, mut visit: impl FnMut(&ExportRow, &Slot)) -> Result<()> {
        for (path, counted) in &self.files {
            let mut left = counted.iter().flatten().count();
            if left == 0 {
                continue;
            }
            read_lines(path, |number, line| {
                if let Some(Some(user)) = counted.get(number)
                    && let Ok((mut row, slot)) = parse(line)
                {
                    row.user.clone_from(&self.users[*user as usize]);
                    visit(&row, &slot);
                    left -= 1;
                }
            })?;
            ensure!(left == 0, say!("export-changed", path = path.display()));
        }
        Ok(())
    }

    fn survey(&mut self, path: PathBuf, cwd: &Path, survey: &mut Survey) -> Result<()> {
        let mut lines = 0;
        let mut is_empty = true;
        let mut first_fault = None;
        let mut faults = 0_usize;
        read_lines(&path, |number, line| {
            lines += 1;
            if line.trim_ascii().is_empty() {
                return;
            }
            is_empty = false;
            match parse(line) {
                Ok((row, _)) => self.compete(row, number, survey),
                Err(cause) => {
                    faults += 1;
                    first_fault.get_or_insert((number + 1, cause));
                }
            }
        })?;
        self.files.push((path.clone(), vec![None; lines]));
        let path = as_typed(&path, cwd);
        self.empty.extend(is_empty.then(|| path.clone()));
        if let Some((line, cause)) = first_fault {
            self.unread.push(say!(
                "export-lines-left-out",
                count = faults,
                path = path.display(),
                line = line,
                cause = cause
            ));
        }
        Ok(())
    }

    fn compete(&mut self, row: ExportRow, line: usize, survey: &mut Survey) {
        let number = |user| {
            *survey.users.entry(user).or_insert_with_key(|user| {
                self.users.push(Some(user.clone()));
                self.users.len() as UserNumber - 1
            })
        };
        let this = Best {
            requests: row.requests.try_into().unwrap_or(u32::MAX),
            cost: row.cost_usd.unwrap_or(-1.0),
            user: row.user.map_or(NOBODY, number),
            file: self.files.len() as u32,
            line: line as u32,
        };
        let best = survey.best.entry(survey.hasher.hash_one(&row.id));
        best.and_modify(|best| best.meet(this)).or_insert(this);
    }

    fn find_files(&mut self, cwd: &Path) -> Result<BTreeSet<PathBuf>> {
        let mut files = BTreeSet::new();
        let mut others = BTreeSet::new();
        for path in self.typed.iter().map(|typed| cwd.join(typed)) {
            if path.is_file() {
                files.insert(path);
                continue;
            }
            let shown = path.display();
            ensure!(path.is_dir(), say!("export-not-found", path = shown));
            let all = files_in(&path).with_context(|| say!("cannot-read", path = shown))?;
            let (found, other): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| is_export(it));
            ensure!(!found.is_empty(), say!("export-none-in", path = shown));
            files.extend(found);
            others.extend(other);
        }
        let skipped = others.difference(&files);
        self.skipped = skipped.map(|path| as_typed(path, cwd)).collect();
        Ok(files)
    }
}

/// A page that is passed on need not say where its maker's home is.
fn as_typed(path: &Path, cwd: &Path) -> PathBuf {
    path.strip_prefix(cwd).unwrap_or(path).to_owned()
}

fn is_export(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    EXTENSIONS.iter().any(|known| extension == *known)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.')
    };
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let path = entry?.into_path();
        if path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// Lines are counted from 0. One that is too long is cut, and so does not parse.
fn read_lines(path: &Path, mut visit: impl FnMut(usize, &[u8])) -> Result<()> {
    let mut read = || -> std::io::Result<()> {
        // This follows a byte-order mark, so it reads what PowerShell's `>` writes.
        let text = DecodeReaderBytesBuilder::new().build(File::open(path)?);
        let mut text = BufReader::with_capacity(LONGEST_LINE as usize, text);
        let mut line = Vec::new();
        for number in 0.. {
            line.clear();
            if text
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)?
                == 0
            {
                break;
            }
            if !line.ends_with(b"\n") {
                text.skip_until(b'\n')?;
            }
            visit(number, &line);
        }
        Ok(())
    };
    read().with_context(|| say!("cannot-read", path = path.display()))
}

fn parse(line: &[u8]) -> Result<(ExportRow, Slot), String> {
    let row = serde_json::from_slice::<ExportRow>(line);
    let format = match &row {
        Ok(row) => Some(row.format),
        Err(_) => serde_json::from_slice::<serde_json::Value>(line)
            .ok()
            .and_then(|other| other["format"].as_u64()),
    };
    if format > Some(FORMAT) {
        return Err(say!("export-newer"));
    }
    let row = row.map_err(|error| {
        // Its line is always 1, since it saw only one.
        let error = error.to_string();
        let cause = error.split(" at line ").next().unwrap_or_default();
        say!("export-not-a-row", cause = cause)
    })?;
    match row.slot() {
        Ok(slot) => Ok((row, slot)),
        Err(Invalid::Time) => Err(say!("export-bad-time")),
        Err(Invalid::Figure) => Err(say!("export-bad-figure")),
    }
}
