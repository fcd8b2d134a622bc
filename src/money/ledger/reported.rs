//! The part of a session's bill that only hooks have told of.

use super::{Line, Marks, Numbering};
use crate::money::usage::{Mark, Slot, Spending};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reported {
    /// Calls that no log has, which are kept for good.
    pub unlogged: Spending,
    /// Requests that the log is yet to show, which it then counts in their place.
    awaited: Vec<(Mark, Slot)>,
    marks: Marks,
}

impl Reported {
    pub fn is_empty(&self) -> bool {
        self.unlogged.is_empty() && self.awaited.is_empty()
    }

    /// `logged` is how far the log is billed.
    pub fn marks(&self, logged: Mark) -> Marks {
        let mut marks = self.marks;
        marks.advance(Numbering::Log, logged);
        marks
    }

    /// A line may come more than once, and after its log.
    pub fn take(&mut self, line: &Line, logged: Mark) {
        if !self.marks(logged).is_new(line) {
            return;
        }
        self.marks.advance(line.numbering, line.place);
        match line.numbering {
            Numbering::Log => self.awaited.push((line.place, line.slot())),
            Numbering::Wire | Numbering::Own => self.unlogged.add_slot(line.slot()),
        }
    }

    /// The log has been billed as far as `logged`, and `read` are the requests that this brought.
    pub fn settle(&mut self, logged: Mark, read: &[Mark]) {
        if self.awaited.is_empty() {
            return;
        }
        let read: HashSet<&Mark> = read.iter().collect();
        let is_passed = |(place, _): &mut (Mark, Slot)| !place.is_past(logged);
        for (place, slot) in self.awaited.extract_if(.., is_passed) {
            // It was paid for all the same, though its log was cut or put back from a backup.
            if place.time_ms > 0 && !read.contains(&place) {
                self.unlogged.add_slot(slot);
            }
        }
    }

    pub fn awaited(&self) -> impl Iterator<Item = &Slot> {
        self.awaited.iter().map(|(_, slot)| slot)
    }
}
