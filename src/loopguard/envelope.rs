//! Follows TokenEconomizer's envelope and learned thresholds; only which turns count as healthy differs.

use super::signals::Figures;
use crate::config::Settings;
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
    pub fn of(turns: &[Figures], settings: &Settings) -> Option<Self> {
        if (turns.len() as f64) < settings.threshold("envelope_min_samples") {
            return None;
        }
        let at = |percent: f64, figure: fn(&Figures) -> f64| {
            percentile(turns.iter().map(figure).collect(), percent)
        };
        Some(Self {
            length: at(settings.threshold("envelope_pct"), |turn| turn.calls.into())
                * settings.threshold("envelope_margin"),
            calls: at(90.0, |turn| turn.calls.into()),
            churn: at(90.0, |turn| turn.churn.into()),
            files: at(90.0, |turn| turn.files.into()),
            failures: at(90.0, |turn| turn.failures.into()),
            stagnation: at(90.0, Figures::stagnation),
        })
    }

    /// A pinned value wins. A learned one can wake the guard sooner, but never lowers the bar for being stuck.
    pub fn threshold(&self, name: &str, settings: &Settings) -> f64 {
        let preset = settings.threshold(name);
        let above = |usual: f64| preset.max((usual + 1.0).ceil());
        let sooner = |least: f64| (0.6 * self.calls).round().max(least).min(preset);
        match name {
            _ if settings.pinned.contains_key(name) => preset,
            "min_turns" => sooner(8.0),
            "gate_min_turns" => sooner(6.0),
            "edit_churn" => above(self.churn),
            "distinct_edit_files" => above(self.files),
            "error_outputs" | "gate_error_outputs" => above(self.failures),
            "stagnation" => preset.max(self.stagnation),
            _ => preset,
        }
    }

    pub fn is_stuck(&self, turn: &Figures, settings: &Settings) -> bool {
        let reaches = |figure: u32, name: &str| f64::from(figure) >= self.threshold(name, settings);
        reaches(turn.calls, "min_turns")
            && (reaches(turn.churn, "edit_churn") || reaches(turn.files, "distinct_edit_files"))
            && reaches(turn.failures, "error_outputs")
            && turn.stagnation() >= self.threshold("stagnation", settings)
    }

    pub fn wakes_judge(&self, turn: &Figures, settings: &Settings) -> bool {
        let reaches = |figure: u32, name: &str| f64::from(figure) >= self.threshold(name, settings);
        reaches(turn.calls, "gate_min_turns")
            && reaches(turn.calls, "min_turns")
            && (turn.repeats > 0 || reaches(turn.failures, "gate_error_outputs"))
    }
}

fn percentile(mut values: Vec<f64>, percent: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = percent / 100.0 * (values.len() - 1) as f64;
    let (low, high) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
    low + (high - low) * rank.fract()
}
