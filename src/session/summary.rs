//! What one log comes to. It is small, holds no text of the session's, and can take more records at any time.

use super::record::{Event, Record};
use crate::bounded::keep_last;
use crate::call::{Place, Reading};
use crate::config::Settings;
use crate::loopguard::{Figures, Guard};
use crate::microskills::Notes;
use crate::toolprune::Usage;
use crate::usage::{Cause, Meter};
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
    turn: Turn,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Turn {
    /// Run with the default rules, so that a loop from before `te` was installed is no healthy turn either.
    guard: Guard,
    looped: bool,
    /// A finished subagent can wake the turn again, and its figures are then replaced.
    counted: bool,
    asked_for_tools: bool,
    offer_noted: bool,
}

/// How a log is to be read.
pub struct Lens<'a> {
    pub place: &'a Place,
    pub defaults: &'a Settings,
    /// Up to this time only spending is kept.
    pub unlearned_until_ms: i64,
}

impl Summary {
    pub fn observe(&mut self, event: Event, lens: &Lens) {
        match event.record {
            Record::SystemPrompt { digest, bytes } => self.meter.note_system(digest, bytes),
            Record::Catalog { digest, bytes } => self.meter.note_tools(digest, bytes),
            Record::Pruned => self.meter.note_change(Cause::Pruning),
            Record::Compacted => self.meter.note_change(Cause::Compaction),
            Record::Offer(tools) => self.note_offer(tools),
            Record::SeedEnded => {
                self.meter.disown();
                (self.stretches, self.turn) = Default::default();
            }
            Record::Request(request) if event.inherited => self.meter.inherit(&request),
            _ if event.inherited => {}
            Record::Request(request) => self.meter.charge(&request, self.turn.looped),
            Record::Nudged => {
                self.meter.note_nudge();
                self.turn.looped = true;
            }
            _ if event.time_ms <= lens.unlearned_until_ms => {}
            Record::AskedForTools => self.turn.asked_for_tools = true,
            Record::Prompt { by_person } => {
                self.turn = Turn::default();
                self.stretch_at(event.time_ms).prompts += u32::from(by_person);
            }
            Record::Call(call) => {
                self.note_call(&Reading::of(&call, lens.place), event.time_ms, lens)
            }
            Record::TurnEnded { completed } => self.end_turn(completed),
        }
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
        (self.offer, self.turn.offer_noted, self.turn.asked_for_tools) = (tools, false, false);
    }

    fn note_call(&mut self, reading: &Reading, time_ms: i64, lens: &Lens) {
        self.turn.looped |= self
            .turn
            .guard
            .observe(reading, None, lens.defaults)
            .is_some();
        self.stretch_at(time_ms);
        let Some(stretch) = self.stretches.last_mut() else {
            return;
        };
        stretch.notes.observe(reading);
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
            self.stretches
                .last_mut()
                .into_iter()
                .for_each(|last| last.notes.close());
            keep_last(&mut self.stretches, RECENT_SESSIONS - 1);
            self.stretches.push(Stretch {
                first_ms: time_ms,
                ..Stretch::default()
            });
            (self.turn.counted, self.turn.offer_noted) = (false, false);
        }
        let last = self.stretches.len() - 1;
        let stretch = &mut self.stretches[last];
        stretch.last_ms = stretch.last_ms.max(time_ms);
        stretch
    }
}
