//! How spending is known to belong to a trial, in a bill and in an export's row.

use super::{Arm, Enrolment, Signs};
use crate::usage::export::Row;

#[derive(Clone, Copy)]
pub struct Mark<'a> {
    /// An export has none, and its trial is known by name.
    pub id: Option<&'a str>,
    pub name: &'a str,
    pub arm: Arm,
    pub unit: &'a str,
    /// Those of the top-level session, so far.
    pub signs: Option<Signs>,
}

impl<'a> Mark<'a> {
    pub fn of_row(row: &'a Row) -> Option<Self> {
        let arm = row.arm.as_deref()?;
        let signs = row.session_turns.map(|turns| Signs {
            turns,
            failing: row.session_failing_turns.unwrap_or(0),
            interrupted: row.session_interrupted_turns.unwrap_or(0),
            looped: row.session_looped_turns.unwrap_or(0),
        });
        Some(Self {
            id: None,
            name: row.trial.as_deref()?,
            arm: Arm::BOTH.into_iter().find(|known| known.name() == arm)?,
            unit: row.arm_session.as_deref().unwrap_or(&row.session),
            signs,
        })
    }
}

impl Enrolment {
    /// `name` is that of its changes.
    pub fn mark<'a>(&'a self, name: &'a str, signs: Option<Signs>) -> Mark<'a> {
        Mark {
            id: Some(&self.trial),
            name,
            arm: self.arm,
            unit: &self.unit,
            signs,
        }
    }

    /// An attempt at a task is no sample of daily use, so its rows stay plain spending.
    pub fn mark_row(&self, row: &mut Row, signs: Option<Signs>) {
        if self.task.is_some() {
            return;
        }
        row.trial = Some(self.changes.name());
        row.arm = Some(self.arm.name().to_owned());
        row.arm_session = Some(self.unit.clone());
        row.session_turns = signs.map(|signs| signs.turns);
        row.session_failing_turns = signs.map(|signs| signs.failing);
        row.session_interrupted_turns = signs.map(|signs| signs.interrupted);
        row.session_looped_turns = signs.map(|signs| signs.looped);
    }
}
