//! What a session decides before each request: whether to wait, to compact, and to ask a model about the turn.

use super::repetition::WORTH_ASKING_BYTES;
use super::{Effect, Feature, Known, Origin, Session, Step};
use crate::compaction::{Moment, Plan};
use crate::config::{CompactAt, Loopguard, Offpeak};
use crate::usage::cost_model::Wait;
use crate::usage::{ModelId, Prices};
use serde::{Deserialize, Serialize};

/// The requests of a turn, until the session has shown its own.
const USUAL_TURN: u64 = 20;

/// Whether a session's turns wait for off-peak.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Waiting {
    /// What the person chose for this session, over the setting.
    pub chosen: Option<bool>,
    pub until_ms: Option<i64>,
    /// Who started the turn, until its first request has gone.
    starting: Option<Origin>,
    is_headless: bool,
    model: ModelId,
    turns: u64,
    requests: u64,
}

impl Waiting {
    pub(super) fn start_turn(&mut self, origin: Origin) {
        self.starting = Some(origin);
        self.until_ms = None;
    }

    fn is_wanted(&self, offpeak: Offpeak) -> bool {
        let is_unattended = match self.starting {
            None | Some(Origin::Parent) => return false,
            Some(Origin::Person) => self.is_headless,
            Some(Origin::Goal | Origin::Schedule) => true,
        };
        self.chosen
            .unwrap_or(is_unattended && offpeak == Offpeak::Wait)
    }

    fn note_request(&mut self) {
        self.turns += u64::from(self.starting.take().is_some());
        self.requests += 1;
        self.until_ms = None;
    }
}

impl Session {
    pub(super) fn on_step(&mut self, step: &Step, known: &Known) -> Vec<Effect> {
        if let Some(request) = &step.last_request {
            self.context.observe(request);
        }
        let model = step.model.as_ref().unwrap_or(&self.context.model);
        self.waiting.model.clone_from(model);
        self.waiting.is_headless = step.is_headless;
        let mut effects = Vec::new();
        if step.features.are_announced() && known.settings.loopguard != Loopguard::Off {
            effects.push(Effect::WatchReasoning {
                bytes: WORTH_ASKING_BYTES,
            });
        }
        // A summary made before a wait would be billed at the peak price.
        match self.wait(step.prices, known) {
            Some(wait) => effects.push(wait),
            None => effects.extend(self.compact(step, known)),
        }
        if self.moment == Moment::Good {
            self.moment = Moment::Plain;
        }
        if known.settings.loopguard != Loopguard::Off {
            let ask = self.asks.for_guard(&mut self.guard, self.envelope, known);
            effects.extend(ask.map(Effect::Ask));
        }
        effects
    }

    pub(super) fn wait(&mut self, prices: &Prices, known: &Known) -> Option<Effect> {
        let is_wanted = self.waiting.is_wanted(known.settings.offpeak);
        let until_ms = is_wanted
            .then(|| self.worth_waiting_until(prices, known.now_ms))
            .flatten();
        let Some(until_ms) = until_ms else {
            self.waiting.note_request();
            return None;
        };
        let is_new = self.waiting.until_ms.replace(until_ms) != Some(until_ms);
        Some(Effect::Wait { until_ms, is_new })
    }

    fn worth_waiting_until(&self, prices: &Prices, now_ms: i64) -> Option<i64> {
        let Waiting {
            model,
            turns,
            requests,
            ..
        } = &self.waiting;
        let until_ms = prices.peak_ends(model, now_ms)?;
        let context = self.context.tokens;
        let wait = Wait {
            context,
            requests: requests.checked_div(*turns).unwrap_or(USUAL_TURN),
            idle_ms: now_ms - self.context.time_ms,
            idle_then_ms: until_ms - self.context.time_ms,
        };
        let now = prices.at(model, now_ms, context)?;
        let then = prices.at(model, until_ms, context)?;
        wait.pays(&now, &then).then_some(until_ms)
    }

    fn compact(&mut self, step: &Step, known: &Known) -> Option<Effect> {
        let features = step.features;
        let tokens = self.context.tokens;
        if tokens == 0 || !self.context.is_settled() {
            return None;
        }
        let can_be_auto = features.can_keep_steps() && features.can_recall();
        let price = || {
            step.prices
                .nearest(&self.waiting.model, known.now_ms, tokens)
        };
        let due = match known.settings.compact_at {
            CompactAt::Tokens(_)
                if features.lacks(Feature::CompactAll) && !features.can_keep_steps() =>
            {
                None
            }
            CompactAt::Tokens(limit) => self.context.has_reached(limit.into()),
            CompactAt::Auto | CompactAt::Off if features.lacks(Feature::StockCompaction) => None,
            CompactAt::Auto if can_be_auto => {
                self.context.pays(&price()?, &step.habits, self.moment)
            }
            CompactAt::Auto | CompactAt::Off => return self.suggest_compacting(step, known),
        };
        let brings_recall = features.can_recall() && !step.has_recall;
        match self
            .context
            .plan(due, brings_recall && !features.has(Feature::LateTools))
        {
            Plan::Nothing => None,
            Plan::Prepare => Some(Effect::OfferRecall),
            Plan::Compact { kept_steps } => {
                let kept_steps = features.can_keep_steps().then_some(kept_steps);
                self.kept_steps = kept_steps.unwrap_or(0);
                let is_auto = known.settings.compact_at == CompactAt::Auto;
                Some(Effect::Compact {
                    tokens,
                    kept_steps,
                    is_auto,
                })
            }
        }
    }

    fn suggest_compacting(&mut self, step: &Step, known: &Known) -> Option<Effect> {
        if self.is_subagent {
            return None;
        }
        let tokens = self.context.tokens;
        let price = step.prices.at(&self.waiting.model, known.now_ms, tokens)?;
        let quote = self.context.suggestion(&price, &step.habits)?;
        Some(Effect::SuggestCompacting { tokens, quote })
    }
}
