//! Reads what `te export` wrote. It goes through the files twice, so that it holds only each row's id.

use crate::say;
use crate::usage::Slot;
use crate::usage::export::{FORMAT, Invalid, Row};
use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const LONGEST_LINE: u64 = 64 * 1024;
const EXTENSIONS: [&str; 3] = ["jsonl", "ndjson", "json"];

pub struct Exports {
    /// Each with whether each of its lines counts.
    files: Vec<(PathBuf, Vec<bool>)>,
    /// What could not be read.
    pub unread: Vec<String>,
}

/// Of the rows that share an id, the one with the most requests and then the highest cost counts.
struct Best {
    rank: (u32, f64),
    file: u32,
    line: u32,
}

impl Exports {
    /// Each path is a file or a folder of them.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut exports = Self {
            files: Vec::new(),
            unread: Vec::new(),
        };
        let mut best = Ids::default();
        for path in files(paths)? {
            exports.survey(path, &mut best)?;
        }
        if let Some(cause) = exports.unread.first().filter(|_| best.rows.is_empty()) {
            bail!(cause.clone());
        }
        Ok(exports)
    }

    /// A failed export leaves such a file, and so does one of a person who spent nothing.
    pub fn empty_files(&self) -> impl Iterator<Item = &Path> {
        let empty = self.files.iter().filter(|(_, lines)| lines.is_empty());
        empty.map(|(path, _)| path.as_path())
    }

    /// Gives each row once.
    pub fn each(&self, mut visit: impl FnMut(&Row, &Slot)) -> Result<()> {
        for (path, counted) in &self.files {
            let mut left = counted.iter().filter(|counts| **counts).count();
            if left == 0 {
                continue;
            }
            read_lines(path, |number, line| {
                if counted.get(number) == Some(&true)
                    && let Ok((row, slot)) = parse(line)
                {
                    visit(&row, &slot);
                    left -= 1;
                }
            })?;
            ensure!(left == 0, say!("export-changed", path = path.display()));
        }
        Ok(())
    }

    fn survey(&mut self, path: PathBuf, ids: &mut Ids) -> Result<()> {
        let file = self.files.len();
        self.files.push((path.clone(), Vec::new()));
        let mut first_fault = None;
        let mut faults = 0_usize;
        read_lines(&path, |number, line| {
            self.files[file].1.push(false);
            if line.trim_ascii().is_empty() {
                return;
            }
            match parse(line) {
                Ok((row, _)) => self.compete(&row, file, number, ids),
                Err(cause) => {
                    faults += 1;
                    first_fault.get_or_insert((number + 1, cause));
                }
            }
        })?;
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

    fn compete(&mut self, row: &Row, file: usize, line: usize, ids: &mut Ids) {
        let requests = row.requests.try_into().unwrap_or(u32::MAX);
        let this = Best {
            rank: (requests, row.cost_usd.unwrap_or(-1.0)),
            file: file as u32,
            line: line as u32,
        };
        match ids.rows.entry(ids.hasher.hash_one(&row.id)) {
            Entry::Occupied(known) if known.get().rank >= this.rank => return,
            Entry::Occupied(mut known) => {
                let beaten = known.insert(this);
                self.files[beaten.file as usize].1[beaten.line as usize] = false;
            }
            Entry::Vacant(new) => drop(new.insert(this)),
        }
        self.files[file].1[line] = true;
    }
}

#[derive(Default)]
struct Ids {
    hasher: RandomState,
    rows: HashMap<u64, Best>,
}

fn files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for path in paths {
        if path.is_file() {
            files.insert(path.clone());
            continue;
        }
        ensure!(
            path.is_dir(),
            say!("export-not-found", path = path.display())
        );
        let found = files_in(path).with_context(|| say!("cannot-read", path = path.display()))?;
        ensure!(
            !found.is_empty(),
            say!("export-none-in", path = path.display())
        );
        files.extend(found);
    }
    Ok(files)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.')
    };
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let path = entry?.into_path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if path.is_file() && EXTENSIONS.iter().any(|known| extension == *known) {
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

fn parse(line: &[u8]) -> Result<(Row, Slot), String> {
    let row = serde_json::from_slice::<Row>(line);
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
