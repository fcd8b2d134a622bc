//! The requests of a period, and what they would cost once some steps are taken.

use crate::config::{Resolved, Source};
use crate::environment::Environment;
use crate::money::usage::{Cost, ModelId, Price, Purpose, Slot, Tokens};
use crate::report::Scope;
use std::collections::HashMap;
use std::rc::Rc;

/// Some requests as they were made.
pub struct Piece {
    pub slot: Slot,
    /// Its own route's, or else its maker's.
    pub price: Price,
    /// Otherwise it is counted at its maker's price, and was not billed so.
    pub is_billed: bool,
    pub session: String,
    pub top: String,
    pub repository: String,
    pub is_subagent: bool,
    /// It is on the model and effort that its top-level session began with, so nobody picked them for it.
    pub is_on_first_route: bool,
    pub resolved: Rc<Resolved>,
}

/// How a piece would be billed. Each kind of step changes a field of its own, so that steps never count a token twice.
#[derive(Clone, Copy)]
pub struct Billing {
    pub price: Price,
    pub is_off_peak: bool,
    /// A subagent that `subagent_model` has moved no longer follows its parent.
    pub has_own_model: bool,
    /// These three are shares.
    pub input_left: f64,
    pub reasoning_left: f64,
    pub requests_left: f64,
    /// Of the tokens that were sent again and missed the cache, those that would hit it.
    pub held_tokens: u64,
    pub unsent_schema_tokens: u64,
}

/// Changes how a piece would be billed, or leaves it.
pub trait Rule: Fn(&Piece, &mut Billing) {}
impl<F: Fn(&Piece, &mut Billing)> Rule for F {}

#[derive(Default)]
pub struct Work {
    pieces: Vec<(Piece, Billing)>,
    pub has_unpriced: bool,
}

impl Piece {
    /// Whether a setting made for all repositories would hold for it.
    pub fn follows_global(&self, key: &str) -> bool {
        let is_own = |key| {
            let source = self.resolved.source_of(key);
            !matches!(source, Source::Default | Source::Global)
        };
        let settings = &self.resolved.settings;
        let has_opted_out =
            !settings.enabled && is_own("enabled") || settings.shadow && is_own("shadow");
        !is_own(key) && !has_opted_out
    }

    /// Its repository's own settings that keep a step from holding there, with their values.
    pub fn overrides(&self) -> impl Iterator<Item = (&'static str, String)> {
        let settings = &self.resolved.settings;
        let opt_outs = [
            (!settings.enabled).then_some("enabled"),
            settings.shadow.then_some("shadow"),
        ];
        let keys = ["offpeak", "compact_at", "effort", "subagent_model", "model"];
        let keys = keys.into_iter().chain(opt_outs.into_iter().flatten());
        let own = keys.filter(|key| self.resolved.source_of(key) == Source::Repository);
        own.filter_map(|key| Some((key, settings.show(key)?)))
    }

    pub fn billed(&self) -> Billing {
        Billing {
            price: self.price,
            is_off_peak: false,
            has_own_model: false,
            input_left: 1.0,
            reasoning_left: 1.0,
            requests_left: 1.0,
            held_tokens: 0,
            unsent_schema_tokens: 0,
        }
    }

    pub fn input_cost(&self) -> Cost {
        self.price.cost(&Tokens {
            output: 0,
            ..self.slot.tokens
        })
    }

    pub fn cost(&self, billing: &Billing) -> Cost {
        let Slot { tokens, parts, .. } = &self.slot;
        let price = match billing.is_off_peak {
            true => billing.price.off_peak(),
            false => billing.price,
        };
        let held_writes = billing.held_tokens.min(parts.rewritten).min(tokens.write);
        let held_misses = (billing.held_tokens - held_writes).min(tokens.miss);
        let with_reasoning = |all: u64, reasoning: u64| {
            let reasoning = reasoning.min(all);
            all - reasoning + (reasoning as f64 * billing.reasoning_left) as u64
        };
        let hit = tokens.hit.saturating_sub(billing.unsent_schema_tokens);
        let input = price.cost(&Tokens {
            miss: tokens.miss - held_misses,
            hit: with_reasoning(hit, parts.old_reasoning) + held_misses + held_writes,
            write: tokens.write - held_writes,
            output: 0,
        });
        let output = price.cost(&Tokens {
            output: with_reasoning(tokens.output, parts.reasoning),
            ..Tokens::default()
        });
        (input.times(billing.input_left) + output).times(billing.requests_left)
    }
}

impl Work {
    pub fn of(
        scope: &Scope,
        env: &Environment,
        covers: &dyn Fn(i64) -> bool,
    ) -> anyhow::Result<Self> {
        let mut work = Self::default();
        let mut settings: HashMap<String, Rc<Resolved>> = HashMap::new();
        let mut first_routes: HashMap<String, (i64, ModelId, Option<String>)> = HashMap::new();
        scope.each_entry(|entry| {
            let slot = entry.slot;
            let first = first_routes.get(entry.top);
            let is_first = first.is_none_or(|(time_ms, ..)| slot.first_ms() < *time_ms);
            if is_first && slot.purpose == Purpose::Agent && !entry.is_subagent {
                let route = (slot.first_ms(), slot.model.clone(), slot.effort.clone());
                first_routes.insert(entry.top.to_owned(), route);
            }
            if !covers(slot.time_ms) || slot.purpose.is_estimated() {
                return;
            }
            let billed = entry.price.filter(|price| !price.is_free());
            let worth = || scope.prices.worth_of_slot(slot);
            let Some(price) = billed.or_else(worth) else {
                work.has_unpriced |= entry.price.is_none();
                return;
            };
            let key = entry.repository_key;
            // What this machine has set says nothing of a team's sessions.
            let resolve = || match scope.is_from_exports() {
                true => Rc::default(),
                false => Rc::new(env.settings(Some(key).filter(|key| !key.is_empty()))),
            };
            let piece = Piece {
                slot: slot.clone(),
                price,
                is_billed: billed.is_some(),
                session: entry
                    .bill
                    .map_or(entry.top, |bill| &bill.session)
                    .to_owned(),
                top: entry.top.to_owned(),
                repository: key.to_owned(),
                is_subagent: entry.is_subagent,
                is_on_first_route: false,
                resolved: Rc::clone(settings.entry(key.to_owned()).or_insert_with(resolve)),
            };
            let billing = piece.billed();
            work.pieces.push((piece, billing));
        })?;
        for (piece, _) in &mut work.pieces {
            let (slot, first) = (&piece.slot, first_routes.get(&piece.top));
            piece.is_on_first_route = match slot.purpose {
                Purpose::Agent => first.is_none_or(|(_, model, effort)| {
                    *model == slot.model && *effort == slot.effort
                }),
                Purpose::Compaction | Purpose::FailedSummary => {
                    first.is_none_or(|(_, model, _)| *model == slot.model)
                }
                _ => false,
            };
        }
        Ok(work)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().map(|(piece, _)| piece)
    }

    /// With the steps taken so far.
    pub fn cost(&self) -> Cost {
        let costs = self.pieces.iter();
        costs.map(|(piece, billing)| piece.cost(billing)).sum()
    }

    /// The part of that which is money, and no plan's worth.
    pub fn billed_cost(&self) -> Cost {
        let billed = self.pieces.iter().filter(|(piece, _)| piece.is_billed);
        billed.map(|(piece, billing)| piece.cost(billing)).sum()
    }

    /// On top of the steps taken so far.
    pub fn saving(&self, rule: &impl Rule) -> Cost {
        let saving = |(piece, billing): &(Piece, Billing)| {
            let mut changed = *billing;
            rule(piece, &mut changed);
            piece.cost(billing) - piece.cost(&changed)
        };
        self.pieces.iter().map(saving).sum()
    }

    pub fn apply(&mut self, rule: &impl Rule) {
        for (piece, billing) in &mut self.pieces {
            rule(piece, billing);
        }
    }

    /// A sum over each session's pieces, as they were billed.
    pub fn by_session(&self, figure: impl Fn(&Piece) -> f64) -> HashMap<String, f64> {
        let mut sums = HashMap::new();
        for piece in self.pieces() {
            *sums.entry(piece.session.clone()).or_default() += figure(piece);
        }
        sums
    }
}
