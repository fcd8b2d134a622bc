//! How spending is known to belong to a trial, in a bill and in an export's row.

use super::{Arm, Changes, Enrolment, Signs};
use crate::money::usage::export::ExportRow;

#[derive(Clone, Copy)]
pub struct ArmLabel<'a> {
    /// An export has none, and its trial is known by name.
    pub id: Option<&'a str>,
    pub name: &'a str,
    pub arm: Arm,
    pub unit: &'a str,
    /// Those of the top-level session, so far.
    pub signs: Option<Signs>,
    /// As in `InPlay`.
    pub has_acted: Option<bool>,
    pub counts_from: CountsFrom,
}

/// Of the sessions that share an arm's draw, the least of these holds for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CountsFrom {
    /// The time at which it could first be compacted.
    Point(i64),
    PointToCome,
    Start,
}

impl CountsFrom {
    fn of(is_from_point: bool, point_ms: Option<i64>) -> Self {
        match point_ms {
            _ if !is_from_point => Self::Start,
            Some(point_ms) => Self::Point(point_ms),
            None => Self::PointToCome,
        }
    }
}

impl<'a> ArmLabel<'a> {
    pub fn of_row(row: &'a ExportRow) -> Option<Self> {
        let arm = row.arm.as_deref()?;
        let signs = row.session_turns.map(|turns| Signs {
            turns,
            failing: row.session_failing_turns.unwrap_or(0),
            interrupted: row.session_interrupted_turns.unwrap_or(0),
            looped: row.session_looped_turns.unwrap_or(0),
        });
        let name = row.trial.as_deref()?;
        let is_from_point = row.arm_in_play.is_some() && Changes::named(name).is_of_compaction();
        Some(Self {
            id: None,
            name,
            has_acted: row.arm_in_play,
            counts_from: CountsFrom::of(is_from_point, row.arm_counts_from_ms),
            arm: Arm::BOTH.into_iter().find(|known| known.name() == arm)?,
            unit: row.arm_session.as_deref().unwrap_or(&row.session),
            signs,
        })
    }
}

impl Enrolment {
    /// `name` is that of its changes.
    pub fn mark<'a>(&'a self, name: &'a str, signs: Option<Signs>) -> ArmLabel<'a> {
        ArmLabel {
            id: Some(&self.trial),
            name,
            arm: self.arm,
            unit: &self.unit,
            has_acted: self.has_acted,
            counts_from: CountsFrom::of(self.compact_at.is_some(), self.point_ms),
            signs,
        }
    }

    /// An attempt at a task is no sample of daily use, so its rows stay plain spending.
    pub fn mark_row(&self, row: &mut ExportRow, signs: Option<Signs>) {
        if self.task.is_some() {
            return;
        }
        row.trial = Some(self.changes.name());
        row.arm = Some(self.arm.name().to_owned());
        row.arm_session = Some(self.unit.clone());
        row.arm_in_play = self.has_acted;
        row.arm_counts_from_ms = self.point_ms;
        row.session_turns = signs.map(|signs| signs.turns);
        row.session_failing_turns = signs.map(|signs| signs.failing);
        row.session_interrupted_turns = signs.map(|signs| signs.interrupted);
        row.session_looped_turns = signs.map(|signs| signs.looped);
    }
}
