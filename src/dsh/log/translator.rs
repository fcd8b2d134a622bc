//! The state of one read of a log, which gives each record once.

use super::bookmark::{Bookmark, RecordId, Seed};
use super::wire;
use crate::session::{Header, Logged, Record};
use serde::Deserialize;
use std::collections::HashMap;

/// The year 9999. A time beyond it is damage, and would overflow a calendar.
const LAST_MS: i64 = 253_402_300_799_000;

/// Calls with no result yet. A command is never stored, so a later read starts at the first of them.
#[derive(Default)]
pub struct OpenCalls {
    /// Each with where it is in the file.
    pub calls: HashMap<String, (wire::ToolCall, u64)>,
    pub exit_codes: HashMap<String, i64>,
}

pub struct Translator<'a, F> {
    pub(super) header: &'a Header,
    pub(super) bookmark: &'a mut Bookmark,
    pub(super) open_calls: OpenCalls,
    /// No earlier read has given the record at hand.
    pub(super) is_new: bool,
    emit: F,
    pub(super) seq: u64,
    pub(super) time_ms: i64,
    /// From where a read comes to the record at hand, and to the bookmark's last.
    pub(super) offset: u64,
    last_offset: Option<u64>,
}

impl<'a, F: FnMut(Logged)> Translator<'a, F> {
    pub fn new(header: &'a Header, bookmark: &'a mut Bookmark, emit: F) -> Self {
        Self {
            header,
            bookmark,
            open_calls: OpenCalls::default(),
            is_new: false,
            emit,
            seq: 0,
            time_ms: 0,
            offset: 0,
            last_offset: None,
        }
    }

    pub(super) fn earliest_open_call(&self) -> Option<u64> {
        let calls = self.open_calls.calls.values();
        calls.map(|(_, offset)| *offset).min()
    }

    pub fn next_start(&self) -> Option<u64> {
        let needed = [self.earliest_open_call(), self.last_offset];
        needed.into_iter().flatten().min()
    }

    pub(super) fn open<'l, T: Deserialize<'l>>(
        &mut self,
        line: &'l [u8],
    ) -> Option<wire::Record<'l, T>> {
        let record: wire::Record<T> = serde_json::from_slice(line).ok()?;
        let (seq, time) = (record.seq, record.time);
        self.is_new = self.bookmark.last.is_none_or(|last| seq > last.seq);
        if self.is_new || self.bookmark.last == Some(RecordId { seq, time }) {
            self.bookmark.last = Some(RecordId { seq, time });
            self.last_offset = Some(self.offset);
        }
        self.seq = record.seq;
        self.time_ms = record.time.clamp(0, LAST_MS);
        Some(record)
    }

    pub(super) fn send(&mut self, record: Record) {
        if !self.is_new {
            return;
        }
        let has_left_seed = match self.header.seed_length {
            Some(length) => self.seq >= length,
            None => self.bookmark.seed == Seed::Marked && self.time_ms >= self.header.created_ms,
        };
        if has_left_seed {
            self.bookmark.seed = Seed::Past;
        }
        (self.emit)(Logged {
            time_ms: self.time_ms,
            inherited: self.header.forked_from.is_some() && self.bookmark.seed != Seed::Past,
            record,
        });
    }
}
