//! What a session decides before each request: whether to wait, to compact, and to ask a model about the turn.

use super::repetition::WORTH_ASKING_BYTES;
use super::{Effect, Feature, Known, Origin, Sent, Session, Step};
use crate::config::{CompactAt, Loopguard, Offpeak};
use crate::mechanisms::compaction::{Habits, Moment, Plan};
use crate::money::usage::cost_model::{self, Wait};
use crate::money::usage::prices::is_on_own_machine;
use crate::money::usage::{ModelId, Prices};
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
    /// The end of the peak that a turn last did not wait for.
    skipped_until_ms: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoWait {
    /// The person or a changed setting ended it early.
    CalledOff,
    /// The cache would be lost by then.
    CostsMore { until_ms: i64 },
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

    /// `peak_ends_ms` is set if the turn was to wait. A goal's rounds are many, so only the first says it.
    fn why_not(&mut self, peak_ends_ms: Option<i64>, now_ms: i64) -> Option<NoWait> {
        let Some(until_ms) = peak_ends_ms else {
            let is_early = self.until_ms.is_some_and(|until_ms| until_ms > now_ms);
            return is_early.then_some(NoWait::CalledOff);
        };
        let is_news = self.skipped_until_ms.replace(until_ms) != Some(until_ms);
        (is_news || self.starting == Some(Origin::Person)).then_some(NoWait::CostsMore { until_ms })
    }

    fn note_request(&mut self) {
        self.turns += u64::from(self.starting.take().is_some());
        self.requests += 1;
        self.until_ms = None;
    }
}

impl Session {
    pub(super) fn observe(&mut self, Sent { request, changed }: &Sent) {
        let context = &mut self.context;
        if context.is_news(request) {
            let pause_ms = request.time_ms - context.time_ms;
            let could_hit = request.model == context.model
                && pause_ms < cost_model::cache_life_ms(&request.model);
            let sent_before = if could_hit { context.sent } else { 0 };
            self.cache.observe(&request.tokens, sent_before, changed);
            if changed.is_any() {
                context.disregard_pause(request.time_ms);
            }
            context.observe(request);
        }
    }

    /// Where it may not compact, the session goes on as though it had, so that shadow shows what `te` would do.
    pub(super) fn on_step(&mut self, step: &Step, known: &Known, may_compact: bool) -> Vec<Effect> {
        if let Some(sent) = &step.last_request {
            self.observe(sent);
        }
        if may_compact {
            self.context.return_to_real_size();
        }
        let model = step.model.as_ref().unwrap_or(&self.context.model);
        self.waiting.model.clone_from(model);
        self.waiting.is_headless = step.is_headless;
        let mut effects = Vec::new();
        self.step_cuts = Default::default();
        if step.features.has(Feature::Retrying) && known.settings.loopguard != Loopguard::Off {
            effects.push(Effect::WatchReasoning {
                bytes: WORTH_ASKING_BYTES,
            });
        }
        if step.features.has(Feature::LastRequest) {
            effects.push(Effect::WatchSummaries);
        }
        effects.extend(self.cache_loss(step.prices, known.now_ms));
        let moment = self.moment.take();
        effects.extend(self.wait(step.prices, step.habits, known));
        // A summary made before a wait would be billed at the peak price.
        if self.waiting.until_ms.is_none() {
            effects.extend(self.compact(step, known, moment, may_compact));
        }
        if known.settings.loopguard != Loopguard::Off {
            let ask = self.asks.for_guard(&mut self.guard, self.envelope, known);
            effects.extend(ask.map(Effect::AskForGuard));
        }
        effects
    }

    fn cache_loss(&mut self, prices: &Prices, now_ms: i64) -> Option<Effect> {
        let (model, tokens) = (&self.context.model, self.context.sent);
        let loss = self.cache.verdict(|| prices.worth(model, now_ms, tokens))?;
        (!is_on_own_machine(model)).then_some(Effect::CacheLoss(loss))
    }

    pub(super) fn wait(
        &mut self,
        prices: &Prices,
        habits: &Habits,
        known: &Known,
    ) -> Option<Effect> {
        let is_wanted = self.waiting.is_wanted(known.settings.offpeak);
        let peak_ends_ms = is_wanted
            .then(|| prices.peak_ends(&self.waiting.model, known.now_ms))
            .flatten();
        let pays = |until_ms: &i64| {
            self.waiting_pays(*until_ms, prices, habits, known.now_ms) == Some(true)
        };
        let Some(until_ms) = peak_ends_ms.filter(pays) else {
            let reason = self.waiting.why_not(peak_ends_ms, known.now_ms);
            self.waiting.note_request();
            return reason.map(Effect::NoWait);
        };
        let is_new = self.waiting.until_ms.replace(until_ms) != Some(until_ms);
        Some(Effect::Wait { until_ms, is_new })
    }

    fn waiting_pays(
        &self,
        until_ms: i64,
        prices: &Prices,
        habits: &Habits,
        now_ms: i64,
    ) -> Option<bool> {
        let Waiting {
            model,
            turns,
            requests,
            ..
        } = &self.waiting;
        let context = self.context.tokens;
        let wait = Wait {
            context,
            requests: requests.checked_div(*turns).unwrap_or(USUAL_TURN),
            idle_ms: now_ms - self.context.time_ms,
            idle_then_ms: until_ms - self.context.time_ms,
            cache_life_ms: self.context.cache_life_ms(habits),
        };
        let now = prices.at(model, now_ms, context)?;
        let then = prices.at(model, until_ms, context)?;
        Some(wait.pays(&now, &then))
    }

    fn compact(
        &mut self,
        step: &Step,
        known: &Known,
        moment: Moment,
        may_compact: bool,
    ) -> Option<Effect> {
        let features = step.features;
        let tokens = self.context.tokens;
        if tokens == 0 || !self.context.is_settled() {
            return None;
        }
        let can_be_auto = features.can_keep_steps() && features.can_recall();
        let price = || step.prices.worth(&self.waiting.model, known.now_ms, tokens);
        let due = match known.settings.compact_at {
            CompactAt::Tokens(_)
                if features.lacks(Feature::CompactAll) && !features.can_keep_steps() =>
            {
                None
            }
            CompactAt::Tokens(limit) => self.context.has_reached(limit.into()),
            CompactAt::Auto | CompactAt::Off if features.lacks(Feature::StockCompaction) => None,
            CompactAt::Auto if can_be_auto => {
                self.context
                    .pays(&price()?, step.habits, moment, known.now_ms)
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
                if !may_compact {
                    self.context.withhold(kept_steps, step.habits);
                }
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
        let price = step
            .prices
            .worth(&self.waiting.model, known.now_ms, tokens)?;
        let quote = self.context.suggestion(&price, step.habits, known.now_ms)?;
        Some(Effect::SuggestCompacting { tokens, quote })
    }
}
