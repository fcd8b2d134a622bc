//! The rule on made-up sessions, billed here by a cache of its own and not by the cost model.

use super::*;
use crate::money::usage::cost_model::tests::price;
use crate::money::usage::{ModelId, Price, Request, Tokens};

const PREFIX: u64 = 6_000;
const AFTERMATH: [u64; 3] = [3_800; 3];
const MINUTE_MS: i64 = 60_000;

struct Server {
    price: Price,
    /// `None` where every one fails.
    summary: Option<u64>,
    caches_summaries: bool,
    /// It serves nothing of a larger request.
    caches_up_to: u64,
    /// The step that follows a pause of two days, which no cache outlasts.
    pause_before: usize,
}

fn flash() -> Server {
    Server {
        price: price(0.003, 0.15, 0.6),
        summary: Some(8000),
        caches_summaries: true,
        caches_up_to: u64::MAX,
        pause_before: usize::MAX,
    }
}

#[derive(Default)]
struct Played {
    usd: f64,
    /// The step of each attempt, with what it cost.
    attempts: Vec<(usize, f64)>,
    context: SessionContext,
    time_ms: i64,
    seq: u64,
}

impl Played {
    fn bill(&mut self, server: &Server, hit: u64, size: u64, output: u64) -> Request {
        let hit = if size > server.caches_up_to { 0 } else { hit };
        let tokens = Tokens {
            hit,
            miss: size - hit,
            write: 0,
            output,
        };
        self.usd += server.price.cost(&tokens).usd;
        self.seq += 1;
        Request {
            seq: self.seq,
            time_ms: self.time_ms,
            model: ModelId::new("p", "deepseek-flash"),
            tokens,
            ..Request::default()
        }
    }

    fn steps(&self) -> Vec<usize> {
        self.attempts.iter().map(|(at, _)| *at).collect()
    }
}

fn play(
    steps: &[u64],
    server: &Server,
    mut due: impl FnMut(&mut SessionContext, i64) -> Option<usize>,
) -> Played {
    let mut played = Played::default();
    let (mut cached, mut size) = (0, PREFIX);
    let mut taken: Vec<u64> = Vec::new();
    for (at, added) in steps.iter().enumerate() {
        played.time_ms += MINUTE_MS;
        if at == server.pause_before {
            played.time_ms += 48 * 60 * MINUTE_MS;
            cached = 0;
        }
        let (context, mut now) = (&mut played.context, vec![*added]);
        let is_due = context.is_settled().then(|| due(context, played.time_ms));
        let before = played.usd;
        let plan = context.plan(is_due.flatten(), false);
        if let (Plan::Compact { kept_steps }, Some(summary)) = (plan, server.summary) {
            let kept: u64 = taken.iter().rev().take(kept_steps).sum();
            let hit = if server.caches_summaries { cached } else { 0 };
            let request = played.bill(server, hit.min(size - kept), size - kept + 500, summary);
            played.context.note_summary(&request);
            played.context.note_compacted(kept_steps, true);
            (cached, size) = (cached.min(PREFIX), PREFIX + summary + kept);
            now.splice(..0, AFTERMATH);
        }
        for added in now {
            let request = played.bill(server, cached, size, added / 4);
            played.context.observe(&request);
            taken.push(added);
            (cached, size) = (size, size + added);
        }
        if plan != Plan::Nothing {
            played.attempts.push((at, played.usd - before));
        }
    }
    played
}

fn auto_with(habits: &Habits, steps: &[u64], server: &Server, moment: Moment) -> Played {
    play(steps, server, |context, now_ms| {
        context.pays(&server.price, habits, moment, now_ms)
    })
}

fn auto(steps: &[u64], server: &Server) -> Played {
    auto_with(&Habits::default(), steps, server, Moment::Plain)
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
        let server = Server {
            price: prices[random.usize(..prices.len())],
            summary: Some(random.u64(500..30_000)),
            caches_summaries: random.bool(),
            caches_up_to: [u64::MAX, 150_000][random.usize(..4) / 3],
            pause_before: random.usize(..2000),
        };
        let stock = play(&steps, &server, |_, _| None);
        let with_te = auto(&steps, &server);
        let last_cost = with_te.attempts.last().map_or(0.0, |(_, cost)| *cost);
        assert!(with_te.usd - stock.usd <= last_cost + stock.usd / 100.0);
        assert!(!with_te.attempts.is_empty() || with_te.usd == stock.usd);
        compacted += usize::from(!with_te.attempts.is_empty());
    }
    assert!(compacted > 300);
}

#[test]
fn auto_waits_for_the_floor_and_for_a_failing_check() {
    let first = |moment| auto_with(&Habits::default(), &[500; 600], &flash(), moment).steps()[0];
    assert_eq!([first(Moment::Plain), first(Moment::Failing)], [389, 397]);
    let free = Server {
        price: price(0.0, 0.0, 0.0),
        ..flash()
    };
    assert!(auto(&[1000; 900], &free).attempts.is_empty());
}

#[test]
fn a_cache_that_is_cold_anyway_brings_a_compaction_forward_but_not_below_the_floor() {
    let first = |server| auto(&[2000; 200], &server).steps()[0];
    let paused = |pause_before| Server {
        pause_before,
        ..flash()
    };
    let stopping = Server {
        caches_up_to: 100_000,
        ..flash()
    };
    let warm = first(flash());
    assert!(warm > 130);
    assert_eq!([first(paused(120)), first(paused(80))], [120, warm]);
    assert_eq!(first(stopping), 73);
}

#[test]
fn summaries_that_miss_the_cache_are_learned_for_a_fortnight() {
    let cold = Server {
        caches_summaries: false,
        ..flash()
    };
    let [sound, first] = [flash(), cold].map(|server| auto(&[2000; 330], &server));
    assert_eq!((sound.attempts.len(), first.attempts.len()), (3, 2));

    let mut habits = Habits::default();
    habits.note_route(&first.context.model, first.context.route);
    let next = auto_with(&habits, &[2000; 330], &flash(), Moment::Plain);
    assert!(next.steps()[0] > first.steps()[0] + 80);
    let days = |days: i64| habits.of_route(&first.context.model, days * 24 * 60 * MINUTE_MS);
    assert_eq!([13, 15].map(|at| days(at).summary_cached()), [0.0, 1.0]);
}

#[test]
fn a_cache_is_taken_to_live_as_long_as_it_was_seen_to() {
    let table = [
        ("deepseek-flash", vec![], 24 * 60),
        ("gpt-5", vec![(1, false)], 5),
        ("gpt-5", vec![(60, true)], 60),
        ("deepseek-flash", vec![(90, false), (30, true)], 90),
        ("deepseek-flash", vec![(30, false), (90, true)], 24 * 60),
    ];
    for (model, pauses, minutes) in table {
        let mut route = RouteHabits::default();
        for (pause, was_kept) in pauses {
            route.note_pause(pause * MINUTE_MS, was_kept);
        }
        let life_ms = route.cache_life_ms(&ModelId::new("p", model));
        assert_eq!(life_ms / MINUTE_MS, minutes, "{model}");
    }
}

#[test]
fn a_summary_that_fails_is_tried_ever_more_seldom() {
    for caches_up_to in [u64::MAX, 0] {
        let failing = Server {
            summary: None,
            caches_up_to,
            ..flash()
        };
        let attempts = auto(&[2000; 400], &failing).steps();
        let gaps: Vec<usize> = attempts.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(gaps.len() > 1 && gaps.is_sorted(), "{attempts:?}");
        assert!(attempts.len() < 10, "{attempts:?}");
    }
}

#[test]
fn the_newest_steps_are_kept_by_number_and_by_size() {
    let table = [
        (500, 30_000, 20),
        (1000, 40_000, 20),
        (2000, 30_000, 4),
        (9000, 20_000, 1),
        (2000, 200_000, 20),
        (8000, 200_000, 6),
    ];
    for (step, limit, kept) in table {
        let mut first = None;
        play(&[step; 120], &flash(), |context, _| {
            let due = context.has_reached(limit);
            first = first.or(due);
            due
        });
        assert_eq!(first, Some(kept), "{step}");
    }
}

#[test]
fn the_horizon_follows_the_users_own_sessions() {
    let horizons = [(4, 10), (5, 10), (5, 80), (5, 900)].map(|(count, requests)| {
        let mut habits = Habits::default();
        habits.note_lengths(&vec![requests; count]);
        habits.horizon
    });
    assert_eq!(horizons, [22.0, 12.0, 20.0, 26.0]);
}

#[test]
fn the_cache_is_blamed_on_what_keeps_changing_and_only_when_that_costs() {
    let section = |name: String| Changed {
        sections: vec![name],
        ..Changed::default()
    };
    let rewritten = Changed {
        history: true,
        ..Changed::default()
    };
    let culprit = |output: u64, changed: &dyn Fn(usize) -> Changed| {
        let mut watch = CacheWatch::default();
        let tokens = Tokens {
            miss: 50_000,
            output,
            ..Tokens::default()
        };
        let verdicts = (0..30).filter_map(|at| {
            watch.observe(&tokens, 49_000, &changed(at));
            watch.verdict(|| Some(flash().price))
        });
        Vec::from_iter(verdicts.map(|loss| (loss.culprit, loss.times)))
    };
    let clock = Culprit::Section("clock".into());
    assert_eq!(culprit(300, &|_| section("clock".into())), [(clock, 5)]);
    assert_eq!(
        culprit(300, &|_| Changed::default()),
        [(Culprit::Provider, 5)]
    );
    assert_eq!(culprit(300, &|at| section(at.to_string())), []);
    assert_eq!(culprit(300, &|_| rewritten.clone()), []);
    assert_eq!(culprit(100_000, &|_| Changed::default()), []);
}
