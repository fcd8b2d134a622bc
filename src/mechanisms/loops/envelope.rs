//! Follows TokenEconomizer's envelope and learned thresholds; only which turns count as healthy differs.

use super::signals::Figures;
use crate::config::thresholds::{Options, Thresholds};
use serde::{Deserialize, Serialize};

/// How many healthy turns are kept.
pub const HISTORY: usize = 500;

/// What healthy turns look like in a repository.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    /// In tool calls, with the margin.
    pub length: f64,
    // The rest are 90th percentiles.
    calls: f64,
    churn: f64,
    files: f64,
    failures: f64,
    stagnation: f64,
}

impl Envelope {
    /// `None` until there are enough turns to trust.
    pub fn of(turns: &[Figures], options: &Options) -> Option<Self> {
        let thresholds = options.thresholds();
        if turns.len() < thresholds.envelope_min_samples as usize {
            return None;
        }
        let at = |percent: f64, figure: fn(&Figures) -> f64| {
            percentile(turns.iter().map(figure).collect(), percent)
        };
        let long_turn = at(thresholds.envelope_pct, |turn| turn.calls.into());
        Some(Self {
            length: long_turn * thresholds.envelope_margin,
            calls: at(90.0, |turn| turn.calls.into()),
            churn: at(90.0, |turn| turn.churn.into()),
            files: at(90.0, |turn| turn.files.into()),
            failures: at(90.0, |turn| turn.failures.into()),
            stagnation: at(90.0, Figures::stagnation),
        })
    }

    /// A pinned value wins. A learned one can wake the guard sooner, but never lowers the bar for being stuck.
    fn thresholds(&self, options: &Options) -> Thresholds {
        let preset = options.thresholds();
        let above = |usual: f64| (usual + 1.0).ceil() as u32;
        let well_into_a_turn = (0.6 * self.calls).round() as u32;
        let learned = Thresholds {
            min_turns: preset.min_turns.min(well_into_a_turn.max(8)),
            gate_min_turns: preset.gate_min_turns.min(well_into_a_turn.max(6)),
            edit_churn: preset.edit_churn.max(above(self.churn)),
            distinct_edit_files: preset.distinct_edit_files.max(above(self.files)),
            error_outputs: preset.error_outputs.max(above(self.failures)),
            gate_error_outputs: preset.gate_error_outputs.max(above(self.failures)),
            stagnation: preset.stagnation.max(self.stagnation),
            ..preset
        };
        learned.overridden_by(&options.pinned)
    }

    pub(super) fn is_stuck(&self, turn: &Figures, options: &Options) -> bool {
        let limits = self.thresholds(options);
        let is_long = turn.calls >= limits.min_turns;
        let churns = turn.churn >= limits.edit_churn || turn.files >= limits.distinct_edit_files;
        let keeps_failing =
            turn.failures >= limits.error_outputs && turn.stagnation() >= limits.stagnation;
        is_long && churns && keeps_failing
    }

    pub(super) fn wakes_judge(&self, turn: &Figures, options: &Options) -> bool {
        let limits = self.thresholds(options);
        let is_long = turn.calls >= limits.gate_min_turns.max(limits.min_turns);
        let keeps_failing = turn.repeats > 0 || turn.failures >= limits.gate_error_outputs;
        is_long && keeps_failing
    }
}

fn percentile(mut values: Vec<f64>, percent: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = percent / 100.0 * (values.len() - 1) as f64;
    let low = values[rank.floor() as usize];
    let high = values[rank.ceil() as usize];
    low + (high - low) * rank.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn envelope(calls: u32, churn: u32) -> Envelope {
        let turn = Figures {
            calls,
            churn,
            ..Figures::default()
        };
        Envelope::of(&[turn; 5], &Options::default()).unwrap()
    }

    #[test]
    fn a_percentile_lies_between_its_neighbours() {
        for (percent, expected) in [(1.0, 10.4), (50.0, 30.0), (90.0, 46.0), (100.0, 50.0)] {
            let found = percentile(vec![50.0, 10.0, 30.0, 20.0, 40.0], percent);
            assert!((found - expected).abs() < 1e-9, "{percent}: {found}");
        }
    }

    #[test]
    fn short_turns_wake_the_guard_sooner_and_much_churn_raises_the_bar() {
        for (calls, churn, min_turns, edit_churn) in [(2, 0, 8, 4), (20, 3, 12, 4), (90, 9, 20, 10)]
        {
            let learned = envelope(calls, churn).thresholds(&Options::default());
            assert_eq!(learned.min_turns, min_turns);
            assert_eq!(learned.edit_churn, edit_churn);
        }
    }

    #[test]
    fn a_pinned_threshold_is_not_learned() {
        let mut options = Options::default();
        options.pinned.min_turns = Some(45);
        options.pinned.edit_churn = Some(2);
        let learned = envelope(2, 9).thresholds(&options);
        assert_eq!((learned.min_turns, learned.edit_churn), (45, 2));
    }
}
