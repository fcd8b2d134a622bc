//! `compact_at=auto` against the best moments in hindsight, on made-up sessions with a sound cache.

use te::mechanisms::compaction::{Habits, KEPT_STEPS, KEPT_TOKENS, Moment, Plan, SessionContext};
use te::money::usage::cost_model::SUMMARY_TOKENS;
use te::money::usage::{ModelId, Price, Prices, Request, Tokens};

const SESSIONS: usize = 200;
const PREFIX: u64 = 6_000;
/// After a summary the model takes three more steps, which read and write this much each.
const AFTERMATH: [(u64, u64); 3] = [(3_000, 830); 3];
/// Where DSH compacts by itself, which no session here is allowed to reach.
const LARGEST_CONTEXT: u64 = 800_000;
/// A Sunday, so off-peak.
const PRICED_AT_MS: i64 = 1_794_139_200_000;

/// What each step adds to the context. Half of it is the model's answer.
struct Session<'a> {
    steps: Vec<u64>,
    price: &'a Price,
}

impl Session<'_> {
    fn usd(&self, hit: u64, miss: u64, output: u64) -> f64 {
        self.price
            .cost(&Tokens {
                hit,
                miss,
                write: 0,
                output,
            })
            .usd
    }

    fn kept_before(&self, step: usize) -> u64 {
        let mut newest = self.steps[..step].iter().rev().take(KEPT_STEPS);
        let very_newest = newest.next().copied().unwrap_or(0);
        let sums = newest.scan(0, |sum, added| {
            *sum += added;
            Some(*sum)
        });
        very_newest + sums.filter(|sum| *sum <= KEPT_TOKENS).last().unwrap_or(0)
    }

    /// The cost of the aftermath of a compaction before that step, and the hits and size of the step itself.
    /// Step 0 has had none.
    fn start_at(&self, step: usize) -> (f64, u64, u64) {
        if step == 0 {
            return (0.0, PREFIX, PREFIX);
        }
        let mut size = PREFIX + self.kept_before(step) + SUMMARY_TOKENS;
        let (mut usd, mut cached) = (0.0, PREFIX);
        for (read, written) in AFTERMATH {
            usd += self.usd(cached, size - cached, written);
            (cached, size) = (size, size + read + written);
        }
        (usd, cached, size)
    }

    fn summary_cost(&self, step: usize, size: u64) -> f64 {
        self.usd(size - self.kept_before(step), 500, SUMMARY_TOKENS)
    }

    fn bill(&self, mut due: impl FnMut(&mut SessionContext) -> Option<usize>) -> f64 {
        let mut context = SessionContext::default();
        let (mut usd, mut cached, mut size) = self.start_at(0);
        for (step, added) in self.steps.iter().enumerate() {
            let kept_steps = context.is_settled().then(|| due(&mut context)).flatten();
            if let Plan::Compact { kept_steps } = context.plan(kept_steps, false) {
                usd += self.summary_cost(step, size);
                let aftermath;
                (aftermath, cached, size) = self.start_at(step);
                usd += aftermath;
                context.note_compacted(kept_steps, true);
            }
            let tokens = Tokens {
                hit: cached,
                miss: size - cached,
                write: 0,
                output: added / 2,
            };
            usd += self.price.cost(&tokens).usd;
            context.observe(&Request {
                seq: step as u64 + 1,
                tokens,
                ..Request::default()
            });
            (cached, size) = (size, size + added);
        }
        usd
    }

    /// The least that any choice of moments costs.
    fn best_bill(&self) -> f64 {
        let mut up_to = vec![f64::INFINITY; self.steps.len() + 1];
        up_to[0] = 0.0;
        for start in 0..self.steps.len() {
            let (mut usd, mut cached, mut size) = self.start_at(start);
            usd += up_to[start];
            for step in start..self.steps.len() {
                usd += self.usd(cached, size - cached, self.steps[step] / 2);
                (cached, size) = (size, size + self.steps[step]);
                let next = step + 1;
                let summary = if next < self.steps.len() {
                    self.summary_cost(next, size)
                } else {
                    0.0
                };
                up_to[next] = up_to[next].min(usd + summary);
            }
        }
        up_to[self.steps.len()]
    }
}

/// Most steps are small and a few are huge, as in real sessions.
fn made_up_steps(random: &mut fastrand::Rng, length: usize) -> Vec<u64> {
    let usual = random.u64(1_200..2_600) as f64;
    let mut size = PREFIX;
    let step = |_| (usual / random.f64().max(1e-3).powf(0.6) / 2.4) as u64;
    let fits = |added: &u64| {
        size += added;
        size < LARGEST_CONTEXT
    };
    (0..length).map(step).take_while(fits).collect()
}

pub fn run() {
    let prices = Prices::built_in();
    for (provider, model) in [("deepseek-official", "deepseek-flash"), ("openai", "gpt-5")] {
        let price = prices
            .at(&ModelId::new(provider, model), PRICED_AT_MS, 0)
            .unwrap();
        for length in [100, 200, 400] {
            let mut random = fastrand::Rng::with_seed(length as u64);
            let (mut stock, mut auto, mut best, mut worst) = (0.0, 0.0, 0.0, 0.0_f64);
            for _ in 0..SESSIONS {
                let session = Session {
                    steps: made_up_steps(&mut random, length),
                    price: &price,
                };
                let without = session.bill(|_| None);
                let habits = Habits::default();
                let with = session.bill(|context| context.pays(&price, &habits, Moment::Plain, 0));
                stock += without;
                auto += with;
                best += session.best_bill();
                worst = worst.max(with / without - 1.0);
            }
            let [saved, at_best] = [auto, best].map(|bill| 100.0 * (1.0 - bill / stock));
            println!(
                "{model}, {length} steps: auto takes off {saved:.1}%, hindsight {at_best:.1}%; \
                 auto's bill is {:.2} of the best; the worst session costs {:.1}% more than stock",
                auto / best,
                100.0 * worst
            );
        }
    }
}
