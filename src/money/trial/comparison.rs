//! Sets the arms of a trial in daily use side by side. It may be looked at as often as one likes.

use super::statistics::{
    Estimate, Figure, USUAL_SPREAD, any_time_margin, sessions_needed, with_wider_spread,
};
use super::{Arm, InPlay, Signs, Unit};
use crate::config::Currency;
use serde::Serialize;

/// A typical session's cost counts as unchanged once its interval lies within this share.
pub const ALIKE_WITHIN: f64 = 0.1;
/// The savings that "too early" looks for, the easiest first.
const SOUGHT: [f64; 3] = [0.3, 0.2, ALIKE_WITHIN];
const FEWEST_IN_AN_ARM: usize = 5;
/// An arm's setting may be why a session has no price, so leaving many out could decide the result.
const MOST_LEFT_OUT: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "verdict")]
pub enum Verdict {
    TooEarly {
        more_sessions: usize,
        to_show_saving: f64,
    },
    Cheaper,
    Dearer,
    /// The typical session moved one way and the mean the other.
    Mixed,
    Alike,
    Unpriced,
    /// Nothing has told the arms apart, and nothing could have.
    NeverInPlay,
}

/// Each pair is the control's and the treatment's.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub verdict: Verdict,
    pub sessions: [usize; 2],
    pub prompts: [u64; 2],
    /// Sessions with no price, or no cost.
    pub left_out: usize,
    /// In a trial of compaction, the sessions that never got to the point where they could be compacted.
    pub short: usize,
    pub never_in_play: bool,
    /// Sessions of the treatment arm that ran without its effort or model. They count all the same.
    pub untreated: usize,
    /// The geometric mean, which a few long sessions do not sway.
    pub typical_session: Figure,
    pub cost_per_session: Figure,
    pub cost_per_prompt: Figure,
    pub steps_per_prompt: Figure,
    pub failing_turns: Figure,
    pub interrupted_turns: Figure,
    pub looped_turns: Figure,
}

impl Comparison {
    pub fn of(units: &[Unit], currency: Currency) -> Self {
        let cost = |unit: &Unit| unit.cost.money(currency).0;
        let (short, long): (Vec<_>, Vec<_>) =
            units.iter().partition(|it| it.is_long == Some(false));
        let arms = Arm::BOTH.map(|arm| {
            let counts = |unit: &&Unit| unit.arm == arm && unit.is_priced && cost(unit) > 0.0;
            Vec::from_iter(long.iter().copied().filter(counts))
        });
        let sessions = arms.each_ref().map(Vec::len);
        let counted = sessions[0] + sessions[1];
        let has_enough = sessions.iter().all(|count| *count >= FEWEST_IN_AN_ARM);
        let margin = any_time_margin(counted).filter(|_| has_enough);

        let ratio = |pair: &dyn Fn(&Unit) -> [f64; 2]| {
            let pairs = |arm: &Vec<&Unit>| Vec::from_iter(arm.iter().map(|unit| pair(unit)));
            let logs = arms.each_ref().map(|arm| Estimate::log_ratio(&pairs(arm)));
            Figure::of_logs(with_wider_spread(logs, sessions), margin)
        };
        let rate = |count: fn(&Signs) -> u32| {
            let pair = |unit: &&Unit| [count(&unit.signs).min(unit.signs.turns), unit.signs.turns];
            let of_arm =
                |arm: &Vec<&Unit>| Estimate::rate(arm.iter().map(|unit| pair(unit).map(f64::from)));
            Figure::of_rates(
                with_wider_spread(arms.each_ref().map(of_arm), sessions),
                margin,
            )
        };
        let mean_log = |arm: &Vec<&Unit>| Estimate::mean(arm.iter().map(|unit| cost(unit).ln()));
        let logs = arms.each_ref().map(mean_log);
        let prompts = |arm: &Vec<&Unit>| arm.iter().map(|unit| unit.prompts).sum();
        let is_untreated = |unit: &&&Unit| unit.in_play.took_effect == Some(false);

        let mut comparison = Self {
            verdict: too_early(counted, spread(logs, sessions).filter(|_| margin.is_some())),
            sessions,
            prompts: arms.each_ref().map(prompts),
            left_out: long.len() - counted,
            short: short.len(),
            never_in_play: InPlay::never(units.iter().map(|unit| (unit.arm, unit.in_play))),
            untreated: arms[1].iter().filter(is_untreated).count(),
            typical_session: Figure::of_logs(logs, margin),
            cost_per_session: ratio(&|unit| [cost(unit), 1.0]),
            cost_per_prompt: ratio(&|unit| [cost(unit), unit.prompts as f64]),
            steps_per_prompt: ratio(&|unit| [unit.steps as f64, unit.prompts as f64]),
            failing_turns: rate(|signs| signs.failing),
            interrupted_turns: rate(|signs| signs.interrupted),
            looped_turns: rate(|signs| signs.looped),
        };
        comparison.verdict = comparison.settled().unwrap_or(comparison.verdict);
        comparison
    }

    fn settled(&self) -> Option<Verdict> {
        let all = self.sessions[0] + self.sessions[1] + self.left_out;
        if self.left_out as f64 > MOST_LEFT_OUT * all as f64 {
            return Some(Verdict::Unpriced);
        }
        let costs = [self.typical_session, self.cost_per_session];
        let is_lower = costs.iter().any(Figure::is_lower);
        let is_higher = costs.iter().any(Figure::is_higher);
        let ends = self.typical_session.interval;
        let is_narrow = ends.is_some_and(|ends| ends.iter().all(|end| end.abs() <= ALIKE_WITHIN));
        match (is_lower, is_higher) {
            (true, true) => Some(Verdict::Mixed),
            (true, false) => Some(Verdict::Cheaper),
            (false, true) => Some(Verdict::Dearer),
            (false, false) if self.never_in_play => Some(Verdict::NeverInPlay),
            (false, false) => is_narrow.then_some(Verdict::Alike),
        }
    }
}

/// The standard deviation within the arms, from the variance of each one's mean.
fn spread(means: [Option<Estimate>; 2], sessions: [usize; 2]) -> Option<f64> {
    let variance = |arm: usize| Some(means[arm]?.spread(sessions[arm]).powi(2));
    Some(f64::midpoint(variance(0)?, variance(1)?).sqrt())
}

fn too_early(sessions: usize, spread: Option<f64>) -> Verdict {
    let needed = |saving| sessions_needed(spread.unwrap_or(USUAL_SPREAD), saving);
    let is_ahead = |saving: &f64| needed(*saving) > sessions;
    let saving = SOUGHT.into_iter().find(is_ahead).unwrap_or(ALIKE_WITHIN);
    // Past the last, an effect near that size takes a while longer to show.
    let more = needed(saving).saturating_sub(sessions).max(sessions / 10);
    Verdict::TooEarly {
        more_sessions: rounded_up(more.max(1)),
        to_show_saving: saving,
    }
}

/// To two figures, and to tens at least.
fn rounded_up(count: usize) -> usize {
    count.next_multiple_of(10_usize.pow(count.ilog10().saturating_sub(1).max(1)))
}
