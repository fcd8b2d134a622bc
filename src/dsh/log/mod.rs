//! Reads a session log, or only what is new in it.

mod calls;
mod lines;
mod prefix;
mod records;
mod requests;
mod wire;

pub use wire::Usage;

use crate::call::{Digest, digest, safe};
use crate::dsh::Gap;
use crate::session::{Header, Logged};
use crate::usage::ModelId;
use prefix::Prefix;
use records::Translator;
use serde::{Deserialize, Serialize};
use std::io::{Read, Seek, SeekFrom};
use std::ops::ControlFlow;

/// Those that real logs were read in.
const KNOWN_FORMATS: [u32; 3] = [0, 3, 4];
const FINGERPRINT_BYTES: u64 = 256;

/// How far a log has been read, and what is needed to go on from there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    offset: u64,
    /// Of the bytes at the start and before `offset`, to notice a log that was replaced.
    fingerprint: Digest,
    seq: Option<u64>,
    seed: Seed,
    directory: Option<String>,
    shell_directory: Option<String>,
    prefix: Prefix,
    /// The model that the next request goes to.
    route: Option<ModelId>,
    effort: Option<String>,
    max_output_tokens: u64,
    /// What had to be skipped.
    skipped: Option<Gap>,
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
pub fn header(log: &mut (impl Read + Seek)) -> Result<Option<Header>, Gap> {
    let mut first = None;
    let reach = lines::read(log, 0, |line, _| {
        first = Some(serde_json::from_slice::<wire::Header>(line));
        ControlFlow::Break(())
    });
    let reach = reach.map_err(|_| Gap::Unopened)?;
    if reach.damaged_frames + reach.oversized_records > 0 {
        return Err(Gap::NoHeader);
    }
    let Some(first) = first else { return Ok(None) };
    let header = first.map_err(|_| Gap::NoHeader)?;
    if header.kind.is_some_and(|kind| kind.0 != "session") {
        return Err(Gap::NoHeader);
    }
    let is_subagent = header.origin.is_some_and(|origin| origin.0 == "subagent");
    let parent = header
        .parent_session
        .map(|parent| safe::printable(&parent.0));
    let seed_length = header.seed_length.filter(|length| *length > 0);
    let is_seeded = header.is_seeded || seed_length.is_some();
    Ok(Some(Header {
        id: safe::printable(&header.id.0),
        cwd: header.cwd.0,
        created_ms: header.created_at,
        delegated_by: parent.clone().filter(|_| is_subagent),
        forked_from: is_seeded.then(|| parent.unwrap_or_default()),
        format: header.version,
        seed_length,
    }))
}

impl Bookmark {
    /// Whether this is still the log that the bookmark was made in.
    pub fn fits(&self, log: &mut (impl Read + Seek)) -> bool {
        fingerprint(log, self.offset).is_ok_and(|found| found == self.fingerprint)
    }

    /// Why what was read may not be all.
    pub fn gaps(&self, header: &Header) -> Vec<Gap> {
        let is_unknown = !KNOWN_FORMATS.contains(&header.format);
        let format = is_unknown.then_some(Gap::Format(header.format));
        format.into_iter().chain(self.skipped).collect()
    }

    /// Gives each record that has not been given before.
    pub fn advance(
        &mut self,
        log: &mut (impl Read + Seek),
        header: &Header,
        emit: impl FnMut(Logged),
    ) -> Result<(), Gap> {
        let start = self.offset;
        let mut damaged_records = 0;
        let mut translator = Translator::new(header, self, emit);
        let reach = lines::read(&mut *log, start, |line, offset| {
            damaged_records += u32::from(translator.translate(line, offset).is_none());
            ControlFlow::Continue(())
        });
        let reach = reach.map_err(|_| Gap::Unopened)?;
        self.offset = translator.earliest_open_call().unwrap_or(reach.offset);
        self.fingerprint = fingerprint(log, self.offset).map_err(|_| Gap::Unopened)?;
        if reach.damaged_frames > 0 {
            self.skipped = Some(Gap::DamagedFrame);
        } else if reach.oversized_records > 0 {
            self.skipped = Some(Gap::OversizedRecord);
        } else if damaged_records > 0 {
            self.skipped = Some(Gap::DamagedRecord);
        }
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
