//! How long a trial would take, at the pace and the spread of costs of past sessions.

use super::statistics::{Estimate, USUAL_SPREAD, sessions_needed};
use serde::Serialize;

/// The saving that a forecast is for.
pub const FORECAST_SAVING: f64 = 0.3;
const FEWEST_FOR_A_SPREAD: usize = 10;

#[derive(Debug, PartialEq, Serialize)]
pub struct Forecast {
    pub past_days: u64,
    /// Those that the trial would have counted.
    pub past_sessions: usize,
    pub to_show_saving: f64,
    pub sessions: usize,
    /// `None` with no past session to set the pace.
    pub days: Option<u64>,
}

impl Forecast {
    /// `costs` are what the trial would have counted of each session in those days.
    pub fn of(costs: &[f64], past_days: u64) -> Self {
        let mean = Estimate::mean(costs.iter().map(|cost| cost.ln()));
        let mean = mean.filter(|_| costs.len() >= FEWEST_FOR_A_SPREAD);
        let spread = mean.map_or(USUAL_SPREAD, |mean| mean.spread(costs.len()));
        let sessions = sessions_needed(spread, FORECAST_SAVING);
        Self {
            past_days,
            past_sessions: costs.len(),
            to_show_saving: FORECAST_SAVING,
            sessions,
            days: (!costs.is_empty())
                .then(|| (sessions as u64 * past_days).div_ceil(costs.len() as u64)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_goes_by_the_users_own_pace_and_spread() {
        let costs = |count: usize, factor: f64| [1.0, factor].repeat(count / 2);
        let steady = Forecast::of(&costs(30, 2.0), 30);
        assert_eq!(steady.days, Some(steady.sessions as u64));
        assert!(Forecast::of(&costs(30, 50.0), 30).sessions > 10 * steady.sessions);
        let usual = sessions_needed(USUAL_SPREAD, FORECAST_SAVING);
        assert_eq!(Forecast::of(&costs(4, 1.0), 4).days, Some(usual as u64));
        assert_eq!(Forecast::of(&[], 30).days, None);
    }
}
