//! Estimates and their intervals.

use serde::Serialize;

/// How often an any-time interval may ever miss. A verdict rests on two, and so errs in at most 5% of trials.
const MISS_RATE: f64 = 0.025;
/// Any-time intervals are tightest at about ten times as many sessions.
const TUNING: f64 = 15.0;
/// The normal distribution's 97.5% and 80% points.
const NORMAL_95: f64 = 1.959_964;
const POWER_80: f64 = 0.841_621;

/// Of the logarithm of a session's cost, until the user's own is known.
pub const USUAL_SPREAD: f64 = 1.0;

/// One measure in both arms. Each part is `None` while there is too little to work it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Figure {
    pub control: Option<f64>,
    pub treatment: Option<f64>,
    /// As a share of the control's value. For a rate, it is the difference.
    pub change: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

impl Figure {
    pub fn is_lower(&self) -> bool {
        self.interval.is_some_and(|[_, high]| high < 0.0)
    }

    pub fn is_higher(&self) -> bool {
        self.interval.is_some_and(|[low, _]| low > 0.0)
    }

    /// From estimates of each arm's logarithm. `margin` is the interval's, in standard errors.
    pub fn of_logs(arms: [Option<Estimate>; 2], margin: Option<f64>) -> Self {
        let logs = Self::of_difference(arms, margin);
        Self {
            control: logs.control.map(f64::exp),
            treatment: logs.treatment.map(f64::exp),
            change: logs.change.map(f64::exp_m1),
            interval: logs.interval.map(|ends| ends.map(f64::exp_m1)),
        }
    }

    pub fn of_rates(arms: [Option<Estimate>; 2], margin: Option<f64>) -> Self {
        let mut figure = Self::of_difference(arms, margin);
        figure.interval = figure.interval.map(within_one);
        figure
    }

    fn of_difference([control, treatment]: [Option<Estimate>; 2], margin: Option<f64>) -> Self {
        let difference = control.zip(treatment).map(|(control, treatment)| Estimate {
            value: treatment.value - control.value,
            variance: treatment.variance + control.variance,
        });
        Self {
            control: control.map(|arm| arm.value),
            treatment: treatment.map(|arm| arm.value),
            change: difference.map(|difference| difference.value),
            interval: difference.and_then(|difference| difference.interval(margin)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub variance: f64,
}

impl Estimate {
    pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::ratio(values.into_iter().map(|value| [value, 1.0]))
    }

    /// The sum of the first of each pair over that of the second. A pair is one session's, so
    /// the turns of a session are not taken to be independent.
    fn ratio(pairs: impl IntoIterator<Item = [f64; 2]>) -> Option<Self> {
        let pairs = Vec::from_iter(pairs);
        let count = pairs.len() as f64;
        let below: f64 = pairs.iter().map(|[_, below]| below).sum();
        if below <= 0.0 {
            return None;
        }
        let value = pairs.iter().map(|[above, _]| above).sum::<f64>() / below;
        let square = |[above, below]: &[f64; 2]| (above - value * below).powi(2);
        let squares: f64 = pairs.iter().map(square).sum();
        let variance = squares / below.powi(2) * count / (count - 1.0).max(1.0);
        Some(Self { value, variance })
    }

    /// As `ratio`, for events among trials. A rate that has been 0 so far is not known to be 0.
    pub fn rate(pairs: impl IntoIterator<Item = [f64; 2]>) -> Option<Self> {
        let pairs = Vec::from_iter(pairs);
        let trials: f64 = pairs.iter().map(|[_, trials]| trials).sum();
        let mut rate = Self::ratio(pairs)?;
        let padded = (rate.value * trials + 2.0) / (trials + 4.0);
        rate.variance = rate.variance.max(padded * (1.0 - padded) / (trials + 4.0));
        Some(rate)
    }

    /// The logarithm of `ratio`. Its variance is the jackknife's, which one outsize pair widens as it should.
    pub fn log_ratio(pairs: &[[f64; 2]]) -> Option<Self> {
        let sum = |side: usize| pairs.iter().map(|pair| pair[side]).sum::<f64>();
        let [above, below] = [0, 1].map(sum);
        let without = |pair: &[f64; 2]| ((above - pair[0]) / (below - pair[1])).ln();
        let spread = Self::mean(pairs.iter().map(without))?.variance;
        let variance = spread * (pairs.len() as f64 - 1.0).powi(2);
        let value = (above / below).ln();
        value.is_finite().then_some(Self { value, variance })
    }

    /// The standard deviation of one value, for the mean of so many.
    pub fn spread(self, count: usize) -> f64 {
        (self.variance * count as f64).sqrt()
    }

    fn interval(self, margin: Option<f64>) -> Option<[f64; 2]> {
        let half = margin? * self.variance.sqrt();
        half.is_finite()
            .then_some([self.value - half, self.value + half])
    }
}

/// An arm that has not yet drawn one of the rare, outsize sessions looks steadier than it is.
/// So each is given the wider of the two spreads.
pub fn with_wider_spread(
    arms: [Option<Estimate>; 2],
    sessions: [usize; 2],
) -> [Option<Estimate>; 2] {
    let spread = |arm: usize| arms[arm].map_or(0.0, |it| it.variance * sessions[arm] as f64);
    let wider = [0, 1]
        .map(spread)
        .into_iter()
        .max_by(|a, b| a.abs().total_cmp(&b.abs()));
    [0, 1].map(|arm| {
        Some(Estimate {
            value: arms[arm]?.value,
            variance: wider? / sessions[arm] as f64,
        })
    })
}

fn within_one(ends: [f64; 2]) -> [f64; 2] {
    ends.map(|end| end.clamp(-1.0, 1.0))
}

/// The standard errors that an interval must reach to hold at every look, with so many sessions in both arms.
/// It inverts the likelihood ratio of a t statistic under a normal mixture of effects. `None` where it has no end.
pub fn any_time_margin(sessions: usize) -> Option<f64> {
    let freedom = sessions.checked_sub(2)? as f64;
    let shrink = TUNING / (TUNING + sessions as f64);
    let bar = (MISS_RATE.powi(2) * shrink).powf(-1.0 / (freedom + 1.0));
    (bar * shrink < 1.0).then(|| (freedom * (bar - 1.0) / (1.0 - bar * shrink)).sqrt())
}

/// Student's 97.5% point, for one look at so many pairs.
fn one_look_margin(pairs: usize) -> Option<f64> {
    const FIRST: [f64; 9] = [
        12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262,
    ];
    let listed = FIRST.get(pairs.checked_sub(2)?).copied();
    let freedom = (pairs - 1) as f64;
    // The Cornish-Fisher series, which is right to 0.003 from there on.
    Some(listed.unwrap_or(NORMAL_95 + 2.3723 / freedom + 2.8225 / freedom.powi(2)))
}

/// The sessions, in both arms, with which a saving of this share shows in four trials of five.
/// `spread` is the standard deviation of the logarithm of a session's cost.
pub fn sessions_needed(spread: f64, saving: f64) -> usize {
    let effect = -(1.0 - saving).ln();
    let shows = |sessions: usize| {
        let error = 2.0 * spread / (sessions as f64).sqrt();
        any_time_margin(sessions).is_some_and(|margin| (margin + POWER_80) * error <= effect)
    };
    let mut sessions = 10;
    while !shows(sessions) && sessions < 100_000_000 {
        sessions += 1 + sessions / 100;
    }
    sessions
}

/// The mean cost of a run in each arm, from each pair's control and treatment.
pub fn paired_costs(pairs: &[[f64; 2]]) -> Figure {
    let mean = |arm: usize| Estimate::mean(pairs.iter().map(|pair| pair[arm]));
    let turned = Vec::from_iter(pairs.iter().map(|[control, treated]| [*treated, *control]));
    let ratio = Estimate::log_ratio(&turned);
    let interval = ratio.and_then(|ratio| ratio.interval(one_look_margin(effective_count(pairs))));
    Figure {
        control: mean(0).map(|mean| mean.value),
        treatment: mean(1).map(|mean| mean.value),
        change: ratio.map(|ratio| ratio.value.exp_m1()),
        interval: interval.map(|ends| ends.map(f64::exp_m1)),
    }
}

/// Where a few costly pairs make up most of the sum, the others say little about it.
fn effective_count(pairs: &[[f64; 2]]) -> usize {
    let sizes = || pairs.iter().map(|pair| pair[0] + pair[1]);
    let squares: f64 = sizes().map(|size| size * size).sum();
    (sizes().sum::<f64>().powi(2) / squares).round() as usize
}

/// The pass rate in each arm. The interval is Bonett and Price's, which adds a pair won by each arm.
pub fn paired_passes(pairs: &[[bool; 2]]) -> Figure {
    if pairs.is_empty() {
        return Figure::default();
    }
    let count =
        |wanted: fn(&[bool; 2]) -> bool| pairs.iter().filter(|it| wanted(it)).count() as f64;
    let all = pairs.len() as f64;
    let control = count(|pair| pair[0]) / all;
    let treatment = count(|pair| pair[1]) / all;
    let won = (count(|pair| pair[1] && !pair[0]) + 1.0) / (all + 2.0);
    let lost = (count(|pair| pair[0] && !pair[1]) + 1.0) / (all + 2.0);
    let padded = Estimate {
        value: won - lost,
        variance: (won + lost - (won - lost).powi(2)) / (all + 2.0),
    };
    Figure {
        control: Some(control),
        treatment: Some(treatment),
        change: Some(treatment - control),
        interval: padded.interval(Some(NORMAL_95)).map(within_one),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_points_are_those_of_the_tables() {
        for (pairs, point) in [(2, 12.706), (10, 2.262), (11, 2.228), (31, 2.042)] {
            assert!((one_look_margin(pairs).unwrap() - point).abs() < 0.003);
        }
        assert_eq!(one_look_margin(1), None);
    }

    #[test]
    fn a_few_sessions_give_no_interval_and_many_a_wider_one_than_a_single_look() {
        assert!((0..=12).all(|sessions| any_time_margin(sessions).is_none()));
        for sessions in [100, 1000, 10_000] {
            assert!((3.2..3.8).contains(&any_time_margin(sessions).unwrap()));
        }
    }

    #[test]
    fn a_ratio_takes_each_pair_as_one_draw() {
        let ratio = Estimate::ratio([[1.0, 1.0], [7.0, 3.0]]).unwrap();
        assert_eq!([ratio.value, ratio.variance], [2.0, 0.25]);
        assert!(Estimate::ratio([[1.0, 0.0]]).is_none());
        assert!(Estimate::rate([[0.0, 5.0]; 4]).unwrap().variance > 0.0);
    }

    #[test]
    fn pairs_that_agree_leave_the_pass_rates_open() {
        let same = paired_passes(&[[true, true]; 4]);
        assert!(same.interval.is_some_and(|[low, _]| low < -0.4));
        assert!(paired_passes(&[[true, false]; 6]).is_lower());
    }
}
