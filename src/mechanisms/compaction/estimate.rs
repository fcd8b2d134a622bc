//! What compacting came to in a logged session, or would have, had the model taken the same steps.
//!
//! Beside the real context it follows an imagined one: DSH's alone where `te` compacted, and `te`'s where it did not.

use super::steps::Step;
use super::trace::{Event, Trace};
use super::{Habits, SessionContext};
use crate::money::usage::cost_model::{self, AFTERMATH_REQUESTS, Cut, SUMMARY_TOKENS, lost_tokens};
use crate::money::usage::{Cost, ModelId, Price, Request, Tokens};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compaction {
    pub time_ms: i64,
    /// `te` asked for it.
    pub is_own: bool,
    pub tokens_before: u64,
    /// 0 until a request has followed it.
    pub tokens_after: u64,
    pub recalls: u32,
    /// The summary, and sending again what was kept. `None` for a model with no price.
    pub cost: Option<Cost>,
    /// For `te`'s own, an estimate: what later requests saved, less that cost and the aftermath.
    pub net: Cost,
    #[serde(default)]
    pub model: ModelId,
}

/// A compaction that `compact_at=auto` would have made.
#[derive(Clone, Debug, PartialEq)]
pub struct Possible {
    pub time_ms: i64,
    pub model: ModelId,
    pub net: Cost,
}

#[derive(Debug, Default)]
pub struct Estimate {
    pub made: Vec<Compaction>,
    /// Empty where `te` did compact.
    pub possible: Vec<Possible>,
}

/// The price of a model at a time, for a prompt of a size.
type PriceOf<'a> = &'a dyn Fn(&ModelId, i64, u64) -> Option<Price>;

impl Estimate {
    pub fn of(trace: &Trace, price_of: PriceOf, habits: &Habits) -> Self {
        let steps = trace.steps.all();
        let mut reader = Reader {
            price_of,
            habits,
            estimate: Self {
                made: trace.settled.clone(),
                possible: Vec::new(),
            },
            model: ModelId::default(),
            last: trace.inherited,
            cached: 1.0,
            largest_cached: largest_cached(&steps).unwrap_or(u64::MAX),
            since: Since::default(),
            aftermath: 0,
            stock: Stock::with_limit(trace.host_limit),
            auto: SessionContext::default(),
        };
        let mut events = trace.events.iter().peekable();
        for number in 0..=steps.len() {
            while let Some((_, event)) = events.next_if(|(at, _)| *at == number) {
                reader.take_event(event);
            }
            if let Some(step) = steps.get(number) {
                reader.take_step(number as u64, step);
            }
        }
        let mut estimate = reader.estimate;
        if estimate.made.iter().any(|made| made.is_own) {
            estimate.possible.clear();
        }
        estimate
    }
}

/// Some routes cache nothing past a size. One run of misses may be an outage, so it takes two to show that.
fn largest_cached(steps: &[Step]) -> Option<u64> {
    let pairs = || steps.windows(2).map(|it| (it[0].tokens, it[1].tokens));
    let hits = pairs().filter(|(last, next)| next.hit > last.prompt() / 2);
    let largest = hits.map(|(_, next)| next.prompt()).max()?;
    let runs = pairs().filter(|(last, next)| last.prompt() <= largest && next.prompt() > largest);
    (runs.count() >= 2).then_some(largest)
}

/// What happened since the last request.
#[derive(Default)]
struct Since {
    /// What came in, where the history was rewritten.
    added: Option<u64>,
    summary: Option<(bool, Cost)>,
    recalled: bool,
}

/// One request, as both contexts take it.
struct Sending {
    price: Price,
    growth: u64,
    /// The share of the last request that the cache still held.
    cached: f64,
}

impl Sending {
    fn input_cost(&self, before: u64) -> Cost {
        cost_model::history(&self.price, before, self.cached)
            + cost_model::sending(&self.price, self.growth)
    }
}

struct Reader<'a> {
    price_of: PriceOf<'a>,
    habits: &'a Habits,
    estimate: Estimate,
    model: ModelId,
    last: Option<Tokens>,
    cached: f64,
    largest_cached: u64,
    since: Since,
    /// The answers still to come that only follow from `te`'s summary.
    aftermath: u32,
    stock: Stock,
    /// The rule, as a live session runs it in shadow.
    auto: SessionContext,
}

impl Reader<'_> {
    fn take_event(&mut self, event: &Event) {
        let made = &mut self.estimate.made;
        match event {
            Event::Model(model) => self.model.clone_from(model),
            Event::Pruned => {}
            Event::Added(tokens) => self.since.added = Some(*tokens),
            Event::Recall => {
                self.since.recalled = true;
                made.last_mut().into_iter().for_each(|it| it.recalls += 1);
            }
            Event::Summary {
                time_ms,
                model,
                tokens,
                is_own,
            } => {
                let cost = tokens.and_then(|tokens| {
                    Some((self.price_of)(model, *time_ms, tokens.prompt())?.cost(&tokens))
                });
                let (was_own, earlier) = self.since.summary.unwrap_or_default();
                let paid = cost.unwrap_or_default();
                self.since.summary = Some((was_own || *is_own, earlier + paid));
                made.push(Compaction {
                    time_ms: *time_ms,
                    is_own: *is_own,
                    tokens_before: self.last.map_or(0, |last| last.prompt()),
                    cost,
                    net: paid.times(if *is_own { -1.0 } else { 0.0 }),
                    model: model.clone(),
                    ..Compaction::default()
                });
            }
        }
    }

    fn take_step(&mut self, number: u64, step: &Step) {
        let since = std::mem::take(&mut self.since);
        let size = step.tokens.prompt();
        if let Some(made) = self
            .estimate
            .made
            .last_mut()
            .filter(|_| since.summary.is_some())
        {
            made.tokens_after = size;
        }
        let price = (self.price_of)(&self.model, step.time_ms, size);
        if let Some((last, price)) = self.last.replace(step.tokens).zip(price) {
            self.compare(step, last, price, &since);
        }
        self.auto.observe(&Request {
            seq: number + 1,
            time_ms: step.time_ms,
            model: self.model.clone(),
            tokens: step.tokens,
            ..Request::default()
        });
    }

    fn compare(&mut self, step: &Step, last: Tokens, price: Price, since: &Since) {
        let (size, before) = (step.tokens.prompt(), last.prompt());
        let was_rewritten = since.added.is_some() || size < before / 2;
        let growth = if was_rewritten {
            last.output + since.added.unwrap_or(0)
        } else {
            // Another model's tokenizer, or a provider that drops old reasoning, shrinks DSH's own context too.
            self.stock.shrink(before.saturating_sub(size));
            self.cached = 1.0 - lost_tokens(before, &step.tokens) as f64 / before as f64;
            size.saturating_sub(before)
        };
        let was_idle = step.time_ms - self.auto.time_ms >= self.auto.cache_life_ms(self.habits);
        let sending = Sending {
            price,
            growth,
            cached: if was_rewritten && was_idle {
                0.0
            } else {
                self.cached
            },
        };
        let paid = price.cost(&Tokens {
            output: 0,
            ..step.tokens
        });
        let latest = self.estimate.made.last_mut();
        if let Some(cost) = latest.and_then(|made| since.summary.and(made.cost.as_mut())) {
            *cost += paid - sending.input_cost(size.saturating_sub(growth));
        }
        let is_extra = since.recalled || self.aftermath > 0;
        self.aftermath = self.aftermath.saturating_sub(1);
        match since.summary {
            Some((true, _)) => {
                self.stock.tokens.get_or_insert(before);
                self.aftermath = AFTERMATH_REQUESTS;
            }
            _ if was_rewritten => self.stock = Stock::with_limit(self.stock.limit),
            _ => {}
        }
        let alone = if is_extra {
            self.stock.skip(&price, last.output)
        } else if self.stock.tokens > Some(self.largest_cached) {
            let cold = Sending {
                cached: 0.0,
                ..sending
            };
            self.stock.take(&cold, before, step.prunable)
        } else {
            self.stock.take(&sending, before, step.prunable)
        };
        let own = self.estimate.made.iter_mut().rfind(|made| made.is_own);
        if let Some((own, alone)) = own.zip(alone) {
            own.net += alone - paid;
        }
        let summaries = since.summary.map(|(_, cost)| cost).unwrap_or_default();
        self.compare_with_auto(step, &sending, paid + summaries, was_rewritten);
    }

    /// `paid` is what the real session paid for this request's input, and for summaries before it.
    fn compare_with_auto(&mut self, step: &Step, sending: &Sending, paid: Cost, rewritten: bool) {
        let auto = &mut self.auto;
        let (size, price) = (step.tokens.prompt(), &sending.price);
        let mut saved = Cost::default();
        if rewritten {
            // Where the real one is now the smaller, nothing more is claimed for the last compaction.
            let imagined = auto.prompt + sending.growth;
            if auto.withheld == 0 || imagined >= size {
                return auto.note_compacted(0, false);
            }
            saved = paid - sending.input_cost(size.saturating_sub(sending.growth));
            auto.note_real_size(size - sending.growth.min(size));
        }
        let is_settled = auto.is_settled() && auto.tokens > 0;
        let due = is_settled.then(|| auto.pays(price, self.habits, step.moment, step.time_ms));
        saved += cost_model::history(price, auto.withheld, sending.cached);
        if let Some(kept_steps) = due.flatten() {
            let quote = auto.quote(kept_steps, price, self.habits, step.time_ms);
            auto.plan(Some(kept_steps), false);
            auto.withhold(kept_steps, self.habits);
            self.estimate.possible.push(Possible {
                time_ms: step.time_ms,
                model: self.model.clone(),
                net: quote.saving - quote.cost,
            });
        }
        if let Some(latest) = self.estimate.possible.last_mut() {
            latest.net += saved;
        }
    }
}

/// The context as DSH would have kept it alone.
struct Stock {
    /// `None` while that is the real one.
    tokens: Option<u64>,
    /// Its own limit, and what it keeps of a context there.
    limit: Option<(u64, u64)>,
    prunable: u64,
    /// The size at which the first result came that it would prune.
    prunable_from: Option<u64>,
}

impl Stock {
    fn with_limit(limit: Option<(u64, u64)>) -> Self {
        Self {
            tokens: None,
            limit,
            prunable: 0,
            prunable_from: None,
        }
    }

    fn shrink(&mut self, tokens: u64) {
        self.tokens = self.tokens.map(|size| size.saturating_sub(tokens));
    }

    /// DSH alone would have had neither the answer before this request, nor this request.
    fn skip(&self, price: &Price, output: u64) -> Option<Cost> {
        let answer = price.cost(&Tokens {
            output,
            ..Tokens::default()
        });
        self.tokens.map(|_| answer.times(-1.0))
    }

    /// Gives the cost of the request's input, and of what DSH would have done to make room for it.
    fn take(&mut self, sending: &Sending, real_before: u64, prunable: u64) -> Option<Cost> {
        if prunable > 0 {
            self.prunable += prunable;
            self.prunable_from
                .get_or_insert(self.tokens.unwrap_or(real_before));
        }
        let before = self.tokens?;
        let mut size = before + sending.growth;
        let (limit, keeps) = self.limit.unwrap_or((u64::MAX, 0));
        if size < limit {
            self.tokens = Some(size);
            return Some(sending.input_cost(before));
        }
        let price = &sending.price;
        size -= std::mem::take(&mut self.prunable).min(size);
        let mut cached = self.prunable_from.take().unwrap_or(before).min(size);
        let mut cost = Cost::default();
        if size >= limit {
            let cut = Cut {
                prefix: 0,
                dropped: size.saturating_sub(keeps),
                kept: keeps,
                summary: SUMMARY_TOKENS,
            };
            let share = (cached as f64 / cut.dropped.max(1) as f64).min(1.0);
            cost = cut.summary_cost(price, share);
            size = cut.left();
            cached = 0;
        }
        self.tokens = Some(size);
        Some(
            cost + cost_model::rereading(price, cached) + cost_model::sending(price, size - cached),
        )
    }
}
