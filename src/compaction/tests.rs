//! The rule on made-up sessions, billed here by a perfect cache and not by the cost model.

use super::*;
use crate::usage::cost_model::tests::price;
use crate::usage::{Price, Tokens};

const PREFIX: u64 = 6_000;

#[derive(Default)]
struct Played {
    usd: f64,
    /// The step of each attempt, with what it cost.
    attempts: Vec<(usize, f64)>,
}

/// `summary` is `None` where every one fails.
fn play(
    steps: &[u64],
    price: &Price,
    summary: Option<u64>,
    mut due: impl FnMut(&mut SessionContext) -> Option<usize>,
) -> Played {
    let usd = |hit, miss, output| {
        price
            .cost(&Tokens {
                hit,
                miss,
                write: 0,
                output,
            })
            .usd
    };
    let mut context = SessionContext::default();
    let mut played = Played::default();
    let mut cached = 0;
    let mut size = PREFIX;
    for (at, added) in steps.iter().enumerate() {
        let is_due = context.is_settled().then(|| due(&mut context)).flatten();
        if let Plan::Compact { kept_steps } = context.plan(is_due, false) {
            let mut cost = 0.0;
            if let Some(summary) = summary {
                let kept: u64 = steps[at.saturating_sub(kept_steps)..at].iter().sum();
                cost = usd(size - kept, 500, summary);
                played.usd += cost;
                cached = PREFIX;
                size = PREFIX + summary + kept;
                cost += usd(0, size - PREFIX, 0) - usd(size - PREFIX, 0, 0);
                context.note_compacted(kept_steps);
            }
            played.attempts.push((at, cost));
        }
        played.usd += usd(cached, size - cached, added / 2);
        context.note_size(size, added / 2);
        cached = size;
        size += added;
    }
    played
}

fn auto(steps: &[u64], price: &Price, summary: Option<u64>, moment: Moment) -> Played {
    play(steps, price, summary, |context| {
        context.pays(price, &Habits::default(), moment)
    })
}

fn steps_of(played: &Played) -> Vec<usize> {
    played.attempts.iter().map(|(at, _)| *at).collect()
}

#[test]
fn no_session_loses_more_than_its_last_compaction_cost_and_a_hundredth_of_its_bill() {
    let mut random = fastrand::Rng::with_seed(16);
    let prices = [
        price(0.003, 0.15, 0.6),
        price(0.022, 0.66, 1.98),
        price(0.1, 1.0, 6.0),
    ];
    let mut compacted = 0;
    for _ in 0..600 {
        let usual = random.u64(100..8_000) as f64;
        let step = |_| (usual / random.f64().max(1e-3).powf(0.6) / 2.5) as u64;
        let mut steps: Vec<u64> = (0..700).map(step).collect();
        steps.truncate(random.usize(20..700));
        let price = &prices[random.usize(..prices.len())];
        let stock = play(&steps, price, None, |_| None);
        let with_te = auto(&steps, price, Some(random.u64(500..30_000)), Moment::Plain);
        let last_cost = with_te.attempts.last().map_or(0.0, |(_, cost)| *cost);
        assert!(with_te.usd - stock.usd <= last_cost + stock.usd / 100.0);
        assert!(!with_te.attempts.is_empty() || with_te.usd == stock.usd);
        compacted += usize::from(!with_te.attempts.is_empty());
    }
    assert!(compacted > 300);
}

#[test]
fn auto_waits_for_the_floor_and_for_a_failing_check() {
    let flash = price(0.003, 0.15, 0.6);
    let first = |moment| steps_of(&auto(&[1000; 300], &flash, Some(8000), moment))[0];
    assert_eq!([first(Moment::Plain), first(Moment::Failing)], [195, 203]);
    assert!(
        auto(
            &[1000; 900],
            &price(0.0, 0.0, 0.0),
            Some(8000),
            Moment::Good
        )
        .attempts
        .is_empty()
    );
}

#[test]
fn a_summary_that_fails_is_tried_ever_more_seldom() {
    let attempts = steps_of(&auto(
        &[2000; 400],
        &price(0.003, 0.15, 0.6),
        None,
        Moment::Plain,
    ));
    let gaps: Vec<usize> = attempts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        gaps.len() > 1 && gaps[0] >= 20 && gaps.is_sorted(),
        "{attempts:?}"
    );
}

#[test]
fn a_number_keeps_the_newest_steps_that_fit() {
    let table = [
        (500, 30_000, 20),
        (1000, 40_000, 20),
        (2000, 30_000, 4),
        (9000, 20_000, 1),
    ];
    for (step, limit, kept) in table {
        let mut first = None;
        play(&[step; 60], &price(1.0, 1.0, 1.0), Some(100), |context| {
            let due = context.has_reached(limit);
            first = first.or(due);
            due
        });
        assert_eq!(first, Some(kept), "{step}");
    }
}

#[test]
fn habits_follow_the_users_own_sessions() {
    let of = |count, requests| {
        Habits::of(&vec![
            LongSession {
                requests,
                summary_tokens: Some(3000)
            };
            count
        ])
    };
    let horizons = [of(4, 10), of(5, 10), of(5, 80), of(5, 900)].map(|habits| habits.horizon);
    assert_eq!(horizons, [22.0, 12.0, 20.0, 26.0]);
    assert_eq!(
        [of(0, 0), of(1, 0)].map(|habits| habits.summary_tokens),
        [8000, 3000]
    );
}
