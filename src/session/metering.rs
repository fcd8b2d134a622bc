//! Feeds a log's records to its meter. Spending is kept even where nothing may be learned.

use super::record::{Logged, Record, Topic};
use crate::call::Reading;
use crate::usage::{Cause, Meter};

/// `reading` comes with a call. `in_loop` says that the turn has been found to loop.
pub fn observe(meter: &mut Meter, logged: &Logged, _reading: Option<&Reading>, in_loop: bool) {
    match &logged.record {
        Record::SystemPrompt { digest, bytes } => meter.note_system(*digest, *bytes),
        Record::Catalog { digest, bytes } => meter.note_tools(*digest, *bytes),
        Record::Pruned => meter.note_change(Cause::Pruning),
        Record::Compacted => meter.note_change(Cause::Compaction),
        Record::SeedEnded => meter.disown(),
        Record::Request(request) if logged.inherited => meter.inherit(request),
        _ if logged.inherited => {}
        Record::Prompt { .. } => meter.note_prompt(),
        Record::Request(request) => meter.charge(request, in_loop),
        Record::Told {
            topic: Topic::Nudge,
            ..
        } => meter.note_nudge(),
        _ => {}
    }
}
