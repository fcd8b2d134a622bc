//! A logged session's requests. Every fold stores them again and only an estimate reads them, so they stay text.

use super::Moment;
use crate::money::usage::Tokens;
use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// One of the agent's requests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub time_ms: i64,
    pub tokens: Tokens,
    pub moment: Moment,
    /// Of the results that it was the first to send.
    pub prunable: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Steps {
    count: usize,
    /// Numbers with commas between them, and a semicolon after each step.
    rows: String,
}

impl Steps {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn push(&mut self, step: Step) {
        let Tokens {
            miss,
            hit,
            write,
            output,
        } = step.tokens;
        let (time_ms, moment, prunable) = (step.time_ms, step.moment as u8, step.prunable);
        self.count += 1;
        let _ = write!(
            self.rows,
            "{time_ms},{miss},{hit},{write},{output},{moment},{prunable};"
        );
    }

    pub fn all(&self) -> Vec<Step> {
        let rows = self.rows.split_terminator(';');
        rows.filter_map(step_in).collect()
    }
}

fn step_in(row: &str) -> Option<Step> {
    let mut numbers = row.split(',');
    let mut next = || numbers.next()?.parse::<u64>().ok();
    let moments = [Moment::Good, Moment::Plain, Moment::Failing];
    Some(Step {
        time_ms: next()?.try_into().ok()?,
        tokens: Tokens {
            miss: next()?,
            hit: next()?,
            write: next()?,
            output: next()?,
        },
        moment: *moments.get(usize::try_from(next()?).ok()?)?,
        prunable: next()?,
    })
}
