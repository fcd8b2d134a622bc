//! Reads a session log, or only what is new in it.

mod bookmark;
mod calls;
mod lines;
mod prefix;
mod records;
mod requests;
mod translator;
mod turns;
mod wire;

pub use bookmark::Bookmark;
pub use turns::UnattendedTurns;
pub use wire::Usage;

use crate::call::safe;
use crate::dsh::Gap;
use crate::session::{Header, Logged};
use bookmark::RecordId;
use serde::de::IgnoredAny;
use std::io::{Read, Seek};
use std::ops::ControlFlow;
use translator::Translator;

/// Those that real logs were read in.
const KNOWN_FORMATS: [u32; 3] = [0, 3, 4];

/// `None` while DSH is still writing the first line.
pub fn header(log: &mut (impl Read + Seek)) -> Result<Option<Header>, Gap> {
    let mut first = None;
    let skipped = lines::read(log, 0, |line, _| {
        first = Some(serde_json::from_slice::<wire::Header>(line));
        ControlFlow::Break(())
    });
    let skipped = skipped.map_err(|_| Gap::Unopened)?;
    if skipped.damaged_frames + skipped.oversized_records > 0 {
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
        let Some(last) = self.last else { return false };
        let mut is_found = false;
        let read = lines::read(log, self.offset, |line, _| {
            let is_on_the_way = match serde_json::from_slice::<RecordId>(line) {
                Ok(id) => {
                    is_found = id == last;
                    id.seq <= last.seq
                }
                Err(_) => serde_json::from_slice::<IgnoredAny>(line).is_ok(),
            };
            match is_on_the_way && !is_found {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        is_found && read.is_ok_and(|read| read.damaged_frames == 0)
    }

    /// Why what was read may not be all.
    pub fn gaps(&self, header: &Header) -> Vec<Gap> {
        let is_unknown = !KNOWN_FORMATS.contains(&header.format);
        let format = is_unknown.then_some(Gap::Format(header.format));
        format.into_iter().chain(self.skipped).collect()
    }

    /// Gives the records of the last two turns that have been given before.
    pub fn reread(
        &self,
        log: &mut (impl Read + Seek),
        header: &Header,
        mut emit: impl FnMut(Logged),
    ) -> Result<(), Gap> {
        let Some(last) = self.last else { return Ok(()) };
        let start = self.turn_starts[0].clone();
        let mut again = Self {
            last: start.before,
            seed: start.seed,
            directory: start.directory,
            shell_directory: start.shell_directory,
            ..Self::default()
        };
        let mut translator = Translator::new(header, &mut again, &mut emit);
        let read = lines::read(log, start.offset, |line, offset| {
            translator.translate(line, offset);
            match translator.seq < last.seq {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        read.map(drop).map_err(|_| Gap::Unopened)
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
        let skipped = lines::read(&mut *log, start, |line, offset| {
            damaged_records += u32::from(translator.translate(line, offset).is_none());
            ControlFlow::Continue(())
        });
        let skipped = skipped.map_err(|_| Gap::Unopened)?;
        self.offset = translator.next_start().unwrap_or(start);
        if skipped.damaged_frames > 0 {
            self.skipped = Some(Gap::DamagedFrame);
        } else if skipped.oversized_records > 0 {
            self.skipped = Some(Gap::OversizedRecord);
        } else if damaged_records > 0 {
            self.skipped = Some(Gap::DamagedRecord);
        }
        Ok(())
    }
}
