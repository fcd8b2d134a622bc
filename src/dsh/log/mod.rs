//! Reads a session log, or only what is new in it.

mod lines;
mod records;
mod wire;

pub use wire::Usage;

use crate::call::{Digest, digest, safe};
use crate::session::{Event, Header};
use anyhow::{Context, Result, ensure};
use records::Translator;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::ops::ControlFlow;

const FORMATS: [u32; 2] = [3, 4];
const FINGERPRINT_BYTES: u64 = 256;

/// How far a log has been read, and what is needed to go on from there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    offset: u64,
    /// Of the bytes at the start and before `offset`, to notice a log that was replaced.
    fingerprint: Digest,
    seq: Option<u64>,
    seed: Seed,
    directory: Option<String>,
    sent_tools: BTreeMap<String, u32>,
    declared_tools: BTreeMap<String, u32>,
    /// What had to be skipped.
    pub damage: Option<String>,
}

/// Where a fork's log is in the history that it copied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Seed {
    #[default]
    Inside,
    /// A fork of a fork holds its parent's marker too, so the copy goes on while records are older than the session.
    Marked,
    Past,
}

/// `None` while DSH is still writing the first line.
pub fn header(log: &mut (impl Read + Seek)) -> Result<Option<Header>> {
    let mut first = None;
    let reach = lines::read(log, 0, |line, _| {
        first = Some(serde_json::from_slice::<wire::Header>(line));
        ControlFlow::Break(())
    })?;
    ensure!(
        reach.damaged_frames + reach.oversized_records == 0,
        "its start is damaged"
    );
    let Some(first) = first else { return Ok(None) };
    let header = first
        .ok()
        .context("it does not start with a DSH session header")?;
    ensure!(
        FORMATS.contains(&header.version),
        "it is in format {}, and this te reads 3 and 4",
        header.version
    );
    let is_subagent = header.origin.is_some_and(|origin| origin.0 == "subagent");
    let parent = header
        .parent_session
        .map(|parent| safe::printable(&parent.0));
    Ok(Some(Header {
        id: safe::printable(&header.id.0),
        cwd: header.cwd.0,
        created_ms: header.created_at,
        delegated_by: parent.clone().filter(|_| is_subagent),
        forked_from: header.is_seeded.then(|| parent.unwrap_or_default()),
    }))
}

impl Bookmark {
    /// Whether this is still the log that the bookmark was made in.
    pub fn fits(&self, log: &mut (impl Read + Seek)) -> bool {
        fingerprint(log, self.offset).is_ok_and(|found| found == self.fingerprint)
    }

    /// Gives each event that has not been given before.
    pub fn advance(
        &mut self,
        log: &mut (impl Read + Seek),
        header: &Header,
        emit: impl FnMut(Event),
    ) -> Result<()> {
        let (start, mut unreadable) = (self.offset, 0);
        let mut translator = Translator::new(header, self, emit);
        let reach = lines::read(&mut *log, start, |line, offset| {
            unreadable += u32::from(translator.translate(line, offset).is_none());
            ControlFlow::Continue(())
        })?;
        self.offset = translator.earliest_open_call().unwrap_or(reach.offset);
        self.fingerprint = fingerprint(log, self.offset)?;
        let damage = [
            (reach.damaged_frames, "a damaged frame was skipped"),
            (reach.oversized_records, "a record over 64 MiB was skipped"),
            (unreadable, "a damaged record was skipped"),
        ];
        self.damage = damage
            .iter()
            .find(|(count, _)| *count > 0)
            .map(|(_, what)| (*what).to_owned())
            .or(self.damage.take());
        Ok(())
    }
}

fn fingerprint(log: &mut (impl Read + Seek), offset: u64) -> std::io::Result<Digest> {
    let length = offset.min(FINGERPRINT_BYTES);
    let mut bytes = Vec::new();
    for start in [0, offset - length] {
        log.seek(SeekFrom::Start(start))?;
        log.take(length).read_to_end(&mut bytes)?;
    }
    Ok(digest([bytes]))
}

/// A model's name as it is stored and shown.
pub fn model_name(name: &str) -> String {
    if name.is_empty() {
        "unknown".to_owned()
    } else {
        safe::printable(&name[..name.floor_char_boundary(100)])
    }
}
