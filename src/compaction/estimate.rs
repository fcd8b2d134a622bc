//! What compacting came to in a logged session, or would have, had the model taken the same steps.
//!
//! Beside the real context it follows an imagined one: DSH's alone where `te` compacted, and `te`'s where it did not.

use super::rule::{Moment, Plan};
use super::{Habits, KEPT_STEPS, LongSession, SessionContext};
use crate::config::BYTES_PER_TOKEN;
use crate::usage::cost_model::{self, Cut, LONG_CONTEXT, SUMMARY_TOKENS};
use crate::usage::{Cost, Price, Prices, Purpose, Request, Tokens};
use serde::{Deserialize, Serialize};

const MOST_LISTED: usize = 200;
/// The cache works in blocks, so a short tail is always missed.
const SMALL_MISS: u64 = 1024;
/// At its limit, DSH first cuts each result over the first size down to the second.
const PRUNED_FROM_BYTES: u64 = 8192;
const PRUNED_TO_BYTES: u64 = 5120;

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
    /// For `te`'s own, an estimate: what later requests saved, less that cost, the recalls and `te`'s text.
    pub net: Cost,
}

/// A compaction that `compact_at=auto` would have made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Possible {
    pub time_ms: i64,
    pub net: Cost,
}

/// What happened since the last request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Since {
    added_bytes: u64,
    was_compacted: bool,
    was_pruned: bool,
    recalled: bool,
}

/// One request, as both contexts take it.
struct Step {
    price: Price,
    growth: u64,
    /// The share of the last request that the cache still held.
    cached: f64,
}

impl Step {
    fn input_cost(&self, before: u64) -> Cost {
        let hit = (before as f64 * self.cached) as u64;
        let mut cost = cost_model::rereading(&self.price, hit);
        cost += cost_model::sending(&self.price, before - hit + self.growth);
        cost
    }
}

/// The context as DSH would have kept it alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Stock {
    /// `None` while that is the real one.
    tokens: Option<u64>,
    /// Its own limit, and what it keeps of a context there.
    limit: Option<(u64, u64)>,
    prunable: u64,
    /// The size at which the first result came that it would prune.
    prunable_from: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compactions {
    pub made: Vec<Compaction>,
    pub possible: Vec<Possible>,
    pub long: Option<LongSession>,
    last: Option<Tokens>,
    lost_share: f64,
    since: Since,
    stock: Stock,
    rule: SessionContext,
    /// The context under `auto`. `None` while that is the real one.
    auto_tokens: Option<u64>,
}

impl Compactions {
    /// Whether any figure here depends on the prices.
    pub fn is_priced(&self) -> bool {
        self.long.is_some() || !self.made.is_empty()
    }

    pub fn note_host_limit(&mut self, compacts_at: u64, keeps: u64) {
        self.stock.limit = Some((compacts_at, keeps));
    }

    pub fn note_prompt(&mut self, bytes: u64) {
        self.since.added_bytes += bytes;
    }

    pub fn note_result(&mut self, bytes: u64) {
        self.since.added_bytes += bytes;
        if bytes > PRUNED_FROM_BYTES && !self.since.recalled {
            let size = self.stock.tokens.or(self.last.map(|last| last.prompt()));
            self.stock.prunable += (bytes - PRUNED_TO_BYTES) / BYTES_PER_TOKEN as u64;
            self.stock.prunable_from = self.stock.prunable_from.or(size);
        }
    }

    pub fn note_recall(&mut self) {
        self.since.recalled = true;
        if let Some(latest) = self.made.last_mut() {
            latest.recalls += 1;
        }
    }

    pub fn note_pruned(&mut self) {
        self.since.was_pruned = true;
    }

    pub fn note_compacted(&mut self, time_ms: i64) {
        // A summary with usage has opened its entry already.
        if !self.since.was_compacted {
            self.open(time_ms, None);
        }
    }

    /// `te`'s message after a summary says that it asked for it.
    pub fn note_own(&mut self) {
        if let Some(latest) = self.made.last_mut().filter(|_| self.since.was_compacted) {
            latest.is_own = true;
            latest.net = latest.cost.unwrap_or_default().times(-1.0);
        }
    }

    /// Keeps only the last request of a history that was copied from another session.
    pub fn inherit(&mut self, request: &Request) {
        if request.purpose == Purpose::Agent {
            self.rule
                .note_size(request.tokens.prompt(), request.tokens.output);
            self.last = Some(request.tokens);
        }
    }

    pub fn note_request(&mut self, request: &Request, prices: &Prices) {
        let tokens = request.tokens;
        let price = || prices.at(&request.model, request.time_ms, tokens.prompt());
        if request.purpose == Purpose::Compaction {
            return self.note_summary(request, price());
        }
        if request.purpose != Purpose::Agent {
            return;
        }
        if tokens.prompt() >= LONG_CONTEXT || self.long.is_some() {
            self.long.get_or_insert_default().requests += 1;
        }
        let since = std::mem::take(&mut self.since);
        let price = self.is_priced().then(price).flatten();
        if let Some(latest) = self.made.last_mut().filter(|_| since.was_compacted) {
            latest.tokens_after = tokens.prompt();
        }
        match self.last.replace(tokens).zip(price) {
            Some((last, price)) => self.compare(request, last, price, &since),
            None => self.rule.note_size(tokens.prompt(), tokens.output),
        }
    }

    fn note_summary(&mut self, request: &Request, price: Option<Price>) {
        let cost = price.map(|price| price.cost(&request.tokens));
        self.open(request.time_ms, cost);
        if let Some(long) = &mut self.long {
            long.summary_tokens = Some(request.tokens.output);
        }
    }

    fn open(&mut self, time_ms: i64, cost: Option<Cost>) {
        self.since.was_compacted = true;
        if self.made.len() == MOST_LISTED {
            let oldest = self.made.remove(0);
            self.made[0].net += oldest.net;
        }
        self.made.push(Compaction {
            time_ms,
            tokens_before: self.last.map_or(0, |last| last.prompt()),
            cost,
            ..Compaction::default()
        });
    }

    fn compare(&mut self, request: &Request, last: Tokens, price: Price, since: &Since) {
        let tokens = request.tokens;
        let was_rewritten =
            since.was_compacted || since.was_pruned || tokens.prompt() < last.prompt();
        let growth = if was_rewritten {
            last.output + since.added_bytes / BYTES_PER_TOKEN as u64
        } else {
            let lost = last.prompt().saturating_sub(tokens.hit);
            self.lost_share = if lost < SMALL_MISS {
                0.0
            } else {
                lost as f64 / last.prompt() as f64
            };
            tokens.prompt() - last.prompt()
        };
        let step = Step {
            price,
            growth,
            cached: 1.0 - self.lost_share,
        };
        let paid = price.cost(&Tokens {
            output: 0,
            ..tokens
        });
        let latest = self.made.last_mut().filter(|_| since.was_compacted);
        let is_own = latest.as_ref().is_some_and(|latest| latest.is_own);
        let summary_cost = latest
            .as_ref()
            .and_then(|latest| latest.cost)
            .unwrap_or_default();
        if let Some(cost) = latest.and_then(|latest| latest.cost.as_mut()) {
            *cost += paid;
            *cost += step
                .input_cost(tokens.prompt().saturating_sub(growth))
                .times(-1.0);
        }
        if is_own {
            self.stock.tokens.get_or_insert(last.prompt());
        } else if was_rewritten {
            self.stock = Stock {
                limit: self.stock.limit,
                ..Stock::default()
            };
        }
        self.compare_with_stock(&step, paid, since.recalled.then_some(last.output));
        if self.made.iter().any(|made| made.is_own) {
            self.possible.clear();
        } else {
            self.compare_with_auto(request, &step, paid, was_rewritten.then_some(summary_cost));
        }
    }

    /// `recall` is the output of a step that only recalled, which DSH alone would not have taken.
    fn compare_with_stock(&mut self, step: &Step, paid: Cost, recall: Option<u64>) {
        let Some(before) = self.stock.tokens else {
            return;
        };
        let alone = match recall {
            Some(output) => step
                .price
                .cost(&Tokens {
                    output,
                    ..Tokens::default()
                })
                .times(-1.0),
            None => self.stock.take(step, before),
        };
        if let Some(own) = self.made.iter_mut().rfind(|made| made.is_own) {
            own.net += alone;
            own.net += paid.times(-1.0);
        }
    }

    /// `rewritten` is the cost of a summary that the real session has just had.
    fn compare_with_auto(
        &mut self,
        request: &Request,
        step: &Step,
        paid: Cost,
        rewritten: Option<Cost>,
    ) {
        let real = request.tokens;
        if rewritten.is_some()
            && self
                .auto_tokens
                .is_none_or(|tokens| tokens + step.growth >= real.prompt())
        {
            // The real one is now the smaller, so nothing more is claimed for the last compaction.
            self.auto_tokens = None;
            self.rule.note_compacted(0);
            return self.rule.note_size(real.prompt(), real.output);
        }
        let due = self
            .rule
            .pays(&step.price, &Habits::default(), Moment::Plain);
        let cost = match (self.rule.plan(due, false), self.auto_tokens) {
            (Plan::Compact { .. }, _) => self.compact_in_thought(request.time_ms, step),
            (_, Some(before)) => {
                self.auto_tokens = Some(before + step.growth);
                step.input_cost(before)
            }
            (_, None) => return self.rule.note_size(real.prompt(), real.output),
        };
        self.rule
            .note_size(self.auto_tokens.unwrap_or_default(), real.output);
        if let Some(latest) = self.possible.last_mut() {
            latest.net += paid;
            latest.net += rewritten.unwrap_or_default();
            latest.net += cost.times(-1.0);
        }
    }

    /// Gives the cost of the summary, and of the input of the request after it.
    fn compact_in_thought(&mut self, time_ms: i64, step: &Step) -> Cost {
        let cut = self.rule.cut(KEPT_STEPS, SUMMARY_TOKENS);
        self.rule.note_compacted(KEPT_STEPS);
        self.auto_tokens = Some(cut.left() + step.growth);
        if self.possible.len() < MOST_LISTED {
            self.possible.push(Possible {
                time_ms,
                net: Cost::default(),
            });
        }
        let mut cost = cut.summary_cost(&step.price);
        cost += cost_model::sending(&step.price, cut.left() + step.growth);
        cost
    }
}

impl Stock {
    /// Gives the cost of the request's input, and of what DSH would have done to make room for it.
    fn take(&mut self, step: &Step, before: u64) -> Cost {
        let mut size = before + step.growth;
        let (limit, keeps) = self.limit.unwrap_or((u64::MAX, 0));
        if size < limit {
            self.tokens = Some(size);
            return step.input_cost(before);
        }
        size -= std::mem::take(&mut self.prunable).min(size);
        let mut cached = self.prunable_from.take().unwrap_or(before).min(size);
        let mut cost = Cost::default();
        if size >= limit {
            let dropped = size.saturating_sub(keeps);
            let cut = Cut {
                prefix: 0,
                dropped,
                kept: keeps,
                summary: SUMMARY_TOKENS,
            };
            cost += cut.summary_cost(&step.price);
            cost += cost_model::losing_cache(&step.price, dropped.saturating_sub(cached));
            size = cut.left();
            cached = 0;
        }
        self.tokens = Some(size);
        cost += cost_model::rereading(&step.price, cached);
        cost += cost_model::sending(&step.price, size - cached);
        cost
    }
}
