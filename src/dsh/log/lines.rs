//! The lines of a log, plain or in many zstd frames, from any point where an earlier read stopped.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer};

pub const MAX_RECORD_BYTES: usize = 64 * 1024 * 1024;
const CHUNK: usize = 128 * 1024;
/// A frame's lines wait for its checksum, unless it is larger than any that DSH writes in the ordinary way.
const UNVERIFIED_BYTES: usize = 4 * 1024 * 1024;
const FRAME_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

#[derive(Debug, Default)]
pub struct Skipped {
    pub damaged_frames: u32,
    pub oversized_records: u32,
}

/// Calls `each` with every whole line, and an offset from which a read would come to that line again.
pub fn read(
    mut log: impl Read + Seek,
    offset: u64,
    each: impl FnMut(&[u8], u64) -> ControlFlow<()>,
) -> io::Result<Skipped> {
    let mut magic = Vec::new();
    log.rewind()?;
    log.by_ref().take(4).read_to_end(&mut magic)?;
    log.seek(SeekFrom::Start(offset))?;
    let mut splitter = Splitter {
        pending: Vec::new(),
        is_oversized: false,
        is_done: false,
        offset,
        skipped: Skipped::default(),
        each,
    };
    let log = BufReader::with_capacity(CHUNK, log);
    if magic == FRAME_MAGIC {
        splitter.frames(log)
    } else {
        splitter.plain(log)
    }?;
    Ok(splitter.skipped)
}

struct Splitter<F> {
    pending: Vec<u8>,
    /// Inside a record that is past the limit.
    is_oversized: bool,
    is_done: bool,
    /// Where a read could start, to come to the line at hand.
    offset: u64,
    skipped: Skipped,
    each: F,
}

impl<F: FnMut(&[u8], u64) -> ControlFlow<()>> Splitter<F> {
    fn plain(&mut self, mut log: impl BufRead) -> io::Result<()> {
        let mut position = self.offset;
        loop {
            let chunk = log.fill_buf()?;
            let length = memchr::memchr(b'\n', chunk).map_or(chunk.len(), |newline| newline + 1);
            if length == 0 || self.is_done {
                return Ok(());
            }
            position += length as u64;
            self.feed(&chunk[..length], Some(position));
            log.consume(length);
        }
    }

    fn frames(&mut self, mut log: BufReader<impl Read + Seek>) -> io::Result<()> {
        let mut decoder = Decoder::new()?;
        let mut decoded: Vec<u8> = Vec::new();
        let (mut position, mut frame_start) = (self.offset, self.offset);
        while !self.is_done {
            decoded.reserve(CHUNK);
            let (mut input, before) = (InBuffer::around(log.fill_buf()?), decoded.len());
            let outcome = decoder.run(&mut input, &mut OutBuffer::around_pos(&mut decoded, before));
            let consumed = input.pos();
            log.consume(consumed);
            position += consumed as u64;
            let is_torn = consumed == 0 && decoded.len() == before;
            match outcome {
                Ok(0) if !is_torn => {
                    self.feed(&decoded, Some(position));
                    frame_start = position;
                }
                Ok(_) if !is_torn && decoded.len() < UNVERIFIED_BYTES => continue,
                Ok(_) if !is_torn => self.feed(&decoded, None),
                // A frame that never ends is a torn tail, unless another starts inside what it claims.
                _ => {
                    let next = next_frame(&mut log, frame_start + 1)?;
                    self.skipped.damaged_frames += u32::from(outcome.is_err() || next.is_some());
                    let Some(next) = next else { return Ok(()) };
                    decoder.reinit()?;
                    (position, frame_start, self.is_oversized) = (next, next, false);
                    self.pending.clear();
                }
            }
            decoded.clear();
        }
        Ok(())
    }

    /// `end` is the offset just after these bytes, if a read could start there.
    fn feed(&mut self, mut bytes: &[u8], end: Option<u64>) {
        while !bytes.is_empty() && !self.is_done {
            let newline = memchr::memchr(b'\n', bytes);
            let (part, rest) =
                newline.map_or((bytes, &[][..]), |at| (&bytes[..at], &bytes[at + 1..]));
            bytes = rest;
            if !self.is_oversized && self.pending.len() + part.len() > MAX_RECORD_BYTES {
                (self.pending, self.is_oversized) = (Vec::new(), true);
            }
            match (newline.is_some(), self.is_oversized) {
                (true, true) => {
                    (self.is_oversized, self.skipped.oversized_records) =
                        (false, self.skipped.oversized_records + 1)
                }
                (false, true) => {}
                (true, false) if self.pending.is_empty() => {
                    self.is_done = (self.each)(part, self.offset).is_break()
                }
                (true, false) => {
                    self.pending.extend_from_slice(part);
                    self.is_done =
                        (self.each)(&std::mem::take(&mut self.pending), self.offset).is_break();
                }
                (false, false) => self.pending.extend_from_slice(part),
            }
        }
        if let Some(end) = end.filter(|_| self.pending.is_empty() && !self.is_oversized) {
            self.offset = end;
        }
    }
}

/// Moves to the next frame at or after `from`.
fn next_frame(log: &mut BufReader<impl Read + Seek>, from: u64) -> io::Result<Option<u64>> {
    log.seek(SeekFrom::Start(from))?;
    let mut window = [0; 4];
    for (byte, position) in log.by_ref().bytes().zip(from..) {
        window = [window[1], window[2], window[3], byte?];
        if window == FRAME_MAGIC {
            log.seek_relative(-4)?;
            return Ok(Some(position - 3));
        }
    }
    Ok(None)
}
