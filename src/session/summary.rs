//! What one log comes to. It is small, holds no text of the session's, and can take more records at any time.

use super::record::{Ending, Logged, Origin, Record, Topic};
use super::{Seen, metering};
use crate::bounded::keep_last;
use crate::call::{Place, Reading};
use crate::mechanisms::compaction::{RECALL, Trace};
use crate::mechanisms::facts::{Machine, Notes};
use crate::mechanisms::loops::{Figures, Guard, Options};
use crate::mechanisms::tools::Usage;
use crate::money::trial::SignReader;
use crate::money::usage::Meter;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A web session can stay open for weeks, so a pause this long starts a new one.
pub const IDLE_MS: i64 = 6 * 3_600_000;
/// How many sessions a repository learns from.
pub const RECENT_SESSIONS: usize = 200;
const TURNS_PER_STRETCH: usize = 50;

/// Work without a long pause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub first_ms: i64,
    pub last_ms: i64,
    pub prompts: u32,
    /// Goal rounds and scheduled runs.
    #[serde(default)]
    pub rounds: u32,
    pub notes: Notes,
    pub tools: Usage,
    pub healthy_turns: Vec<Figures>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub stretches: Vec<Stretch>,
    pub meter: Meter,
    /// The tools of the last request.
    pub offer: BTreeMap<String, u32>,
    #[serde(default)]
    pub trace: Trace,
    #[serde(default)]
    pub seen: Seen,
    #[serde(default)]
    pub quality: SignReader,
    turn: Turn,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Turn {
    /// Run with the default rules, so that a loop from before `te` was installed is no healthy turn either.
    /// It holds hashes of commands and outputs, so it is read from the log again and never stored.
    #[serde(skip)]
    guard: Guard,
    looped: bool,
    /// A finished subagent can wake the turn again, and its figures are then replaced.
    counted: bool,
    asked_for_tools: bool,
    offer_noted: bool,
}

/// How a log is to be read.
pub struct ReadOptions<'a> {
    pub place: &'a Place,
    pub machine: &'a dyn Machine,
    /// Up to this time only spending is kept.
    pub unlearned_until_ms: i64,
}

impl Summary {
    pub fn observe(&mut self, logged: &Logged, options: &ReadOptions) {
        let reading = match &logged.record {
            Record::Call(call) if !logged.inherited => Some(Reading::of(call, options.place)),
            _ => None,
        };
        metering::observe(&mut self.meter, logged, reading.as_ref(), self.turn.looped);
        self.note_context(logged, reading.as_ref());
        if !logged.inherited {
            self.seen.observe(logged);
            self.note_quality(logged, reading.as_ref());
        }
        let may_learn = !logged.inherited && logged.time_ms > options.unlearned_until_ms;
        match &logged.record {
            Record::Offer(tools) => self.note_offer(tools.clone()),
            Record::SeedEnded => {
                self.stretches.clear();
                self.quality = SignReader::default();
                self.turn = Turn::default();
            }
            _ if !may_learn => {}
            Record::Told {
                topic: Topic::Nudge,
                ..
            } => self.turn.looped = true,
            Record::Compacted(_) => self.turn.guard.forget_results(),
            Record::AskedForTools => self.turn.asked_for_tools = true,
            Record::Prompt { origin, .. } => {
                self.turn = Turn::default();
                let stretch = self.stretch_at(logged.time_ms);
                stretch.notes.start_turn();
                stretch.prompts += u32::from(*origin == Origin::Person);
                stretch.rounds += u32::from(matches!(origin, Origin::Goal | Origin::Schedule));
            }
            Record::TurnEnded(ending) => self.end_turn(*ending == Ending::Completed),
            _ => {}
        }
        if let Some(reading) = reading.filter(|_| may_learn) {
            self.note_call(&reading, logged.time_ms, options.machine);
        }
    }

    fn note_quality(&mut self, logged: &Logged, reading: Option<&Reading>) {
        let quality = &mut self.quality;
        match &logged.record {
            Record::Prompt { origin, .. } if *origin != Origin::Parent => quality.note_prompt(),
            Record::TurnEnded(ending) => quality.note_end(*ending == Ending::Interrupted),
            Record::Resumed => quality.note_resume(),
            _ => {}
        }
        if let Some(reading) = reading.filter(|reading| reading.check().is_some()) {
            quality.note_check(reading.failure.is_some());
        }
    }

    fn note_context(&mut self, logged: &Logged, reading: Option<&Reading>) {
        let trace = &mut self.trace;
        match &logged.record {
            Record::HostLimit { compacts_at, keeps } => trace.note_host_limit(*compacts_at, *keeps),
            Record::Request(request) if logged.inherited => trace.inherit(request),
            _ if logged.inherited => {}
            Record::Request(request) => trace.note_request(request),
            Record::Prompt { text, .. } => trace.note_prompt(text.len() as u64),
            Record::ResultSize(bytes) => trace.note_result(*bytes),
            Record::Call(call) if call.tool == RECALL => trace.note_recall(),
            Record::Told {
                topic: Topic::Compacted | Topic::CompactedAgain,
                ..
            } => trace.note_own(),
            Record::Compacted(request) => trace.note_summary(logged.time_ms, request.as_ref()),
            Record::Pruned => trace.note_pruned(),
            _ => {}
        }
        if let Some(reading) = reading {
            trace.moment.note_call(reading);
        }
    }

    /// Gets back what is never stored. `reread` is the summary of the last two turns alone.
    pub fn take_up(&mut self, mut reread: Self) {
        self.turn.guard = reread.turn.guard;
        if let Some((stretch, reread)) = self.stretches.last_mut().zip(reread.stretches.pop()) {
            stretch.notes.take_up_failures(reread.notes);
        }
    }

    /// Drops each word that an earlier `te` kept and that is not known to be harmless.
    pub fn clean(&mut self, machine: &dyn Machine) {
        for stretch in &mut self.stretches {
            stretch.notes.clean(machine);
        }
    }

    /// Drops what was learned from work that began up to that time, and gives the time at which that work ended.
    pub fn erase(&mut self, until_ms: i64) -> Option<i64> {
        let erased = self
            .stretches
            .extract_if(.., |stretch| stretch.first_ms <= until_ms);
        let ended_ms = erased.map(|stretch| stretch.last_ms).max()?;
        self.turn = Turn::default();
        Some(ended_ms)
    }

    fn note_offer(&mut self, tools: BTreeMap<String, u32>) {
        if let Some(stretch) = self
            .stretches
            .last_mut()
            .filter(|_| self.turn.asked_for_tools)
        {
            tools
                .keys()
                .filter(|name| !self.offer.contains_key(*name))
                .for_each(|name| stretch.tools.note_use(name));
        }
        self.offer = tools;
        self.turn.offer_noted = false;
        self.turn.asked_for_tools = false;
    }

    fn note_call(&mut self, reading: &Reading, time_ms: i64, machine: &dyn Machine) {
        let found = self.turn.guard.observe(reading, None, &Options::default());
        if found.is_some() {
            self.turn.looped = true;
            self.quality.note_loop();
        }
        self.stretch_at(time_ms);
        let Some(stretch) = self.stretches.last_mut() else {
            return;
        };
        stretch.notes.observe(reading, machine);
        if crate::call::safe::is_tool_name(&reading.call.tool) {
            stretch.tools.note_use(&reading.call.tool);
        }
        if !std::mem::replace(&mut self.turn.offer_noted, true) {
            stretch.tools.note_offer(&self.offer);
        }
    }

    fn end_turn(&mut self, completed: bool) {
        let Some(turns) = self
            .stretches
            .last_mut()
            .map(|stretch| &mut stretch.healthy_turns)
        else {
            return;
        };
        if self.turn.counted {
            turns.pop();
        }
        let figures = self
            .turn
            .guard
            .healthy_figures()
            .filter(|_| completed && !self.turn.looped);
        self.turn.counted = figures.is_some();
        turns.extend(figures);
        keep_last(turns, TURNS_PER_STRETCH);
    }

    fn stretch_at(&mut self, time_ms: i64) -> &mut Stretch {
        if self
            .stretches
            .last()
            .is_none_or(|last| time_ms - last.last_ms >= IDLE_MS)
        {
            keep_last(&mut self.stretches, RECENT_SESSIONS - 1);
            self.stretches.push(Stretch {
                first_ms: time_ms,
                ..Stretch::default()
            });
            self.turn.counted = false;
            self.turn.offer_noted = false;
        }
        let last = self.stretches.len() - 1;
        let stretch = &mut self.stretches[last];
        stretch.last_ms = stretch.last_ms.max(time_ms);
        stretch
    }
}
