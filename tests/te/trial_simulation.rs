//! Seeded trials on heavy-tailed costs. `SIMULATED_TRIALS=2000 cargo test trial_simulation -- --nocapture` runs more.

use fastrand::Rng;
use te::config::Currency;
use te::money::trial::statistics::{Figure, paired_costs, paired_passes, sessions_needed};
use te::money::trial::{Arm, Comparison, Signs, Unit, Verdict};

const SAVING: f64 = 0.3;
const DAYS: usize = 60;

#[derive(Clone, Copy, Debug)]
enum Costs {
    /// With this standard deviation of the logarithm.
    LogNormal(f64),
    /// With this index. Below 2 the variance has no end.
    Pareto(f64),
}

const SHAPES: [Costs; 3] = [
    Costs::LogNormal(1.0),
    Costs::LogNormal(1.5),
    Costs::Pareto(1.2),
];

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

impl Costs {
    fn draw(self, rng: &mut Rng) -> f64 {
        match self {
            Self::LogNormal(spread) => (spread * normal(rng)).exp(),
            Self::Pareto(index) => (1.0 - rng.f64()).powf(-1.0 / index),
        }
    }

    /// For a t-test on logarithms, at 5% and with a power of 80%. One on the costs themselves needs more.
    fn fixed_size(self) -> usize {
        let spread = match self {
            Self::LogNormal(spread) => spread,
            Self::Pareto(index) => 1.0 / index,
        };
        (2.0 * 2.8016 * spread / (1.0 - SAVING).ln()).powi(2) as usize
    }

    /// A costlier session has more prompts, and the turns of a bad session fail together.
    fn session(self, saving: f64, rng: &mut Rng) -> Unit {
        let mut unit = Unit::new(Arm::BOTH[rng.usize(..2)], "");
        let cost = self.draw(rng);
        let turns = 1 + (2.0 * cost.sqrt() * rng.f64()).min(200.0) as u32;
        let is_bad = rng.f64() < 0.2;
        let mut count = |rate: f64| (0..turns).filter(|_| rng.f64() < rate).count() as u32;
        unit.signs = Signs {
            turns,
            failing: count(if is_bad { 0.6 } else { 0.05 }),
            interrupted: count(0.1),
            looped: count(0.01),
        };
        unit.prompts = turns.into();
        unit.steps = (20.0 * cost.powf(0.7)) as u64 + 1;
        unit.cost.usd = match unit.arm {
            Arm::Control => cost,
            Arm::Treatment => cost * (1.0 - saving),
        };
        unit
    }

    /// What `te trial` says at each look.
    fn looks(self, saving: f64, step: usize, seed: u64) -> impl Iterator<Item = Comparison> {
        let mut rng = Rng::with_seed(seed);
        let mut units = Vec::new();
        std::iter::repeat_with(move || {
            units.extend((0..step).map(|_| self.session(saving, &mut rng)));
            Comparison::of(&units, Currency::Usd)
        })
    }
}

/// Sessions of which the costliest 8.5% pass the point where they could be compacted, and hold a third of the money.
#[derive(Clone, Copy)]
struct Mix {
    /// The share that the treatment takes off what a session costs from that point on.
    saving: f64,
    counts_from_point: bool,
}

impl Mix {
    const SPREAD: f64 = 0.94;
    /// The normal distribution's 91.5% point.
    const LONG_FROM: f64 = 1.372;
    /// The `saving` with which long sessions cost 30% less in all, since three fifths of their cost comes before the point.
    const SAVING_ON_THE_WHOLE: f64 = 0.74;

    fn cost_at_point() -> f64 {
        (Self::SPREAD * Self::LONG_FROM).exp()
    }

    fn session(self, rng: &mut Rng) -> Unit {
        let mut unit = Unit::new(Arm::BOTH[rng.usize(..2)], "");
        let cost = Costs::LogNormal(Self::SPREAD).draw(rng);
        let before = cost.min(Self::cost_at_point());
        let after = match unit.arm {
            Arm::Control => cost - before,
            Arm::Treatment => (cost - before) * (1.0 - self.saving),
        };
        unit.is_long = self.counts_from_point.then_some(after > 0.0);
        unit.cost.usd = after + if self.counts_from_point { 0.0 } else { before };
        unit
    }

    /// The sessions started and the verdict at each look, with a quarter more sessions each time.
    fn looks(self, seed: u64) -> impl Iterator<Item = (usize, Verdict)> {
        let mut rng = Rng::with_seed(seed);
        let (mut started, mut units) = (0, Vec::new());
        std::iter::repeat_with(move || {
            let more = (started / 4).max(100);
            started += more;
            let sessions = (0..more).map(|_| self.session(&mut rng));
            units.extend(sessions.filter(|unit| unit.is_long != Some(false)));
            (started, Comparison::of(&units, Currency::Usd).verdict)
        })
    }

    /// In the median trial.
    fn started_until_found(self, trials: u64) -> usize {
        let until_found = |seed| self.looks(seed).find(|look| look.1 == Verdict::Cheaper);
        let mut started = Vec::from_iter((0..trials).map(|seed| until_found(seed).unwrap().0));
        started.sort_unstable();
        started[started.len() / 2]
    }
}

fn runs() -> u64 {
    std::env::var("SIMULATED_TRIALS").map_or(200, |runs| runs.parse().unwrap())
}

/// The share of seeds for which it holds.
fn share(what: &str, holds: impl Fn(u64) -> bool) -> f64 {
    let runs = runs();
    let share = (0..runs).filter(|seed| holds(*seed)).count() as f64 / runs as f64;
    println!("{what}: {:.1}% of {runs}", 100.0 * share);
    share
}

fn covers(figure: &Figure, truth: f64) -> bool {
    let interval = figure.interval;
    interval.is_none_or(|[low, high]| (low..=high).contains(&truth))
}

#[test]
fn equal_arms_that_are_looked_at_daily_are_seldom_called_different() {
    let is_called = |look: Comparison| {
        let said = [
            look.typical_session,
            look.cost_per_session,
            look.steps_per_prompt,
            look.failing_turns,
            look.interrupted_turns,
            look.looped_turns,
        ];
        said.iter().any(|figure| !covers(figure, 0.0))
    };
    for costs in SHAPES {
        let called = share(&format!("{costs:?}, called different"), |seed| {
            costs.looks(0.0, 5, seed).take(DAYS).any(is_called)
        });
        assert!(called <= 0.05, "{costs:?}");
    }
}

#[test]
fn the_intervals_cover_a_planted_saving_at_every_look() {
    let is_covered = |look: Comparison| {
        let costs = [
            look.typical_session,
            look.cost_per_session,
            look.cost_per_prompt,
        ];
        costs.iter().all(|figure| covers(figure, -SAVING))
    };
    for costs in SHAPES {
        let covered = share(&format!("{costs:?}, always covered"), |seed| {
            let mut looks = costs.looks(SAVING, 5, seed + 1_000_000).take(DAYS);
            looks.all(is_covered)
        });
        assert!(covered >= 0.94, "{costs:?}");
    }
}

#[test]
fn a_planted_saving_is_found_within_three_times_a_fixed_size() {
    const LOOKS: usize = 10;
    for costs in SHAPES {
        let step = 3 * costs.fixed_size() / LOOKS;
        let found = share(&format!("{costs:?}, found"), |seed| {
            let mut looks = costs.looks(SAVING, step, seed + 2_000_000).take(LOOKS);
            looks.any(|look| look.verdict == Verdict::Cheaper)
        });
        assert!(found >= 0.8, "{costs:?}");
    }
}

#[test]
fn the_mix_of_sessions_is_as_described() {
    let mix = Mix {
        saving: Mix::SAVING_ON_THE_WHOLE,
        counts_from_point: false,
    };
    let mut rng = Rng::with_seed(0);
    let units = Vec::from_iter((0..200_000).map(|_| mix.session(&mut rng)));
    let is_long = |unit: &&Unit| unit.cost.usd > Mix::cost_at_point();
    let cost = |unit: &Unit| unit.cost.usd;
    let [control, treatment] = Arm::BOTH.map(|arm| units.iter().filter(move |it| it.arm == arm));
    let long_cost: f64 = control.clone().filter(is_long).map(cost).sum();
    let treated_cost: f64 = treatment.filter(is_long).map(cost).sum();
    let long_share = units.iter().filter(is_long).count() as f64 / units.len() as f64;
    assert!((long_share - 0.085).abs() < 0.003);
    assert!((long_cost / control.map(cost).sum::<f64>() - 1.0 / 3.0).abs() < 0.02);
    assert!((1.0 - treated_cost / long_cost - SAVING).abs() < 0.02);
}

#[test]
fn a_trial_of_compaction_needs_a_fraction_of_the_sessions_if_it_counts_from_the_point() {
    for (saving, times_fewer) in [(Mix::SAVING_ON_THE_WHOLE, 10), (SAVING, 5)] {
        let mix = |counts_from_point| Mix {
            saving,
            counts_from_point,
        };
        let from_point = mix(true).started_until_found(runs() / 4);
        let whole = mix(false).started_until_found(runs() / 25);
        println!("{saving} off the rest: {from_point} sessions started, not {whole}");
        assert!(from_point * times_fewer <= whole, "{saving}");
    }
}

#[test]
fn equal_arms_of_a_trial_of_compaction_are_seldom_called_different() {
    let equal = Mix {
        saving: 0.0,
        counts_from_point: true,
    };
    let called = share("compaction, called different", |seed| {
        let mut looks = equal
            .looks(seed + 3_000_000)
            .take_while(|(started, _)| *started < 10_000);
        looks.any(|(_, it)| matches!(it, Verdict::Cheaper | Verdict::Dearer | Verdict::Mixed))
    });
    assert!(called <= 0.05);
}

#[test]
fn the_manual_gives_the_sessions_that_it_takes() {
    let manual = include_str!("../../docs/trials.md");
    for spread in [0.5, 1.0, 1.5] {
        let needed = |saving| sessions_needed(spread, saving).next_multiple_of(10);
        let [small, medium, large] = [0.1, 0.3, 0.5].map(needed);
        let row = format!("| {spread:.1} | {small} | {medium} | {large} |");
        assert!(manual.contains(&row), "{row}");
    }
    for saving in [0.3, 0.5] {
        let needed = sessions_needed(1.0, saving);
        let found = share(&format!("{saving} found at {needed}"), |seed| {
            let mut looks = Costs::LogNormal(1.0).looks(saving, needed, seed);
            looks.next().unwrap().verdict == Verdict::Cheaper
        });
        assert!((0.7..=0.9).contains(&found), "{saving}");
    }
}

#[test]
fn paired_intervals_cover_the_truth_on_a_short_task_list() {
    let sizes = [0.2, 0.5, 0.7, 1.0, 1.5, 3.0];
    let rounds = |seed| (Rng::with_seed(seed), sizes.iter().cycle().take(18));
    let costs = share("paired costs covered", |seed| {
        let (mut rng, tasks) = rounds(seed);
        let mut cost = |size: f64| size * Costs::LogNormal(0.5).draw(&mut rng);
        let pairs = Vec::from_iter(tasks.map(|size| [cost(*size), cost(size * (1.0 - SAVING))]));
        covers(&paired_costs(&pairs), -SAVING)
    });
    let passes = share("paired passes covered", |seed| {
        let (mut rng, tasks) = rounds(seed);
        let pairs = Vec::from_iter(tasks.map(|_| [rng.f64() < 0.8, rng.f64() < 0.6]));
        covers(&paired_passes(&pairs), -0.2)
    });
    assert!(costs >= 0.93 && passes >= 0.93);
}
