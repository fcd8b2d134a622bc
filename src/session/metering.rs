//! Feeds a log's records to its meter. Spending is kept even where nothing may be learned.

use super::record::{Logged, Origin, Record, Topic};
use crate::call::vocabulary::{self, Intent};
use crate::call::{Action, Reading, safe};
use crate::money::usage::inputs::Caller;
use crate::money::usage::{Cause, Meter};

/// `reading` comes with a call. `in_loop` says that the turn has been found to loop.
pub fn observe(meter: &mut Meter, logged: &Logged, reading: Option<&Reading>, in_loop: bool) {
    match &logged.record {
        Record::SystemPrompt { digest, bytes } => meter.note_system(*digest, *bytes),
        Record::Catalog { digest, bytes } => meter.note_tools(*digest, *bytes),
        Record::Pruned => meter.note_change(Cause::Pruning),
        Record::Compacted(_) if logged.inherited => meter.note_change(Cause::Compaction),
        Record::Compacted(_) => meter.note_compaction(),
        Record::SeedEnded => meter.disown(),
        Record::Request(request) if logged.inherited => meter.inherit(request),
        _ if logged.inherited => {}
        Record::Prompt { origin, text } => {
            meter.note_input(text.len() as u64);
            if *origin != Origin::Parent {
                meter.note_prompt();
            }
        }
        Record::Request(request) => meter.charge(request, in_loop),
        Record::Unmetered {
            request,
            answer_bytes,
        } => meter.estimate(request, *answer_bytes),
        Record::Call(_) => meter.inputs.note_call(reading.and_then(caller)),
        Record::ResultSize(bytes) => {
            meter.note_input(*bytes);
            meter.inputs.note_result(*bytes);
        }
        Record::Told {
            topic: Topic::Nudge,
            ..
        } => meter.note_nudge(),
        _ => {}
    }
}

fn caller(reading: &Reading) -> Option<Caller> {
    let tool = &reading.call.tool;
    let is_shell = matches!(reading.call.action, Action::Shell { .. });
    safe::is_tool_name(tool).then(|| Caller {
        tool: tool.clone(),
        program: program(reading).filter(|_| is_shell),
    })
}

/// The line's check, or else its first program. Only a word of the vocabulary is sure to be no secret.
fn program(reading: &Reading) -> Option<String> {
    let mut runs = reading.script.runs.iter();
    let first = runs.find(|run| run.intent != Intent::Builtin);
    let name = reading.check().or(first)?.tool();
    vocabulary::is_known_name(name).then(|| name.to_owned())
}
