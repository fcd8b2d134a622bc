//! How sums of money are put, so that nothing unknown passes for free, and what stands beside them.

use super::days::Span;
use super::scope::{Entry, Scope};
use crate::config::Money;
use crate::environment::{local_day, local_time};
use crate::say;
use crate::usage::prices::{CHECKED_ON, DAY_MS};
use crate::usage::split::Amount;
use crate::usage::{Cost, ModelId, Prices, Purpose, Totals};
use serde_json::{Value, json};

const MODELS_NAMED: usize = 5;
/// Less would print as zero.
const LEAST_SHOWN: f64 = 0.0001;

impl Scope {
    pub fn money(&self, cost: Cost) -> Money {
        cost.money(self.currency)
    }

    pub fn price_of(&self, amount: &Amount) -> String {
        self.partial(amount.cost, amount.unpriced_tokens > 0.0)
    }

    pub fn cost_of(&self, totals: &Totals) -> String {
        self.partial(totals.cost, totals.unpriced_requests > 0)
    }

    /// `None` where it is not known.
    pub fn per_prompt(&self, totals: &Totals) -> Option<String> {
        let is_partial = totals.unpriced_requests > 0;
        let cost = totals
            .per_prompt()
            .filter(|cost| cost.usd > 0.0 || !is_partial)?;
        Some(self.partial(cost, is_partial))
    }

    /// The cost of all that the report covers, which is more than it says if something could not be read.
    pub fn total_cost(&self, totals: &Totals) -> String {
        match totals.cost.usd {
            _ if self.unread.is_empty() || totals.unpriced_requests > 0 => self.cost_of(totals),
            0.0 => say!("cost-unknown"),
            _ => self.partial(totals.cost, true),
        }
    }

    fn partial(&self, cost: Cost, is_partial: bool) -> String {
        let least_shown = Money(LEAST_SHOWN, self.currency);
        let is_tiny = cost.usd > 0.0 && self.money(cost).0 < LEAST_SHOWN;
        match cost.usd {
            _ if is_tiny && !is_partial => format!("<{least_shown}"),
            _ if !is_partial => self.money(cost).to_string(),
            0.0 => say!("no-price"),
            _ => say!("at-least", cost = self.money(cost)),
        }
    }

    /// The start of a headline.
    pub fn bill_of(&self, totals: &Totals) -> String {
        let cost = self.total_cost(totals);
        let mut bill = say!("bill", cost = cost, requests = totals.requests);
        if let Some(initial) = bill.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        bill
    }

    /// A model's peak hours as they are now, in local time.
    pub fn peak_hours(&self, model: &ModelId) -> Option<String> {
        let peak = self.prices.terms(model, self.now_ms).0?;
        let midnight = self.now_ms - self.now_ms.rem_euclid(DAY_MS);
        let clock = |edge: i64| local_time(midnight + edge).format("%H:%M");
        let spans = peak.spans.iter();
        let spans = spans.map(|(from, to)| format!("{}–{}", clock(*from), clock(*to)));
        Some(say!(
            "peak-hours",
            hours = list(spans),
            weekdays = peak.weekdays_only
        ))
    }
}

/// A report's total, with all that is said beside it.
#[derive(Default)]
pub struct Overview {
    pub total: Totals,
    pub searches: Totals,
    pub cut_off: Totals,
    /// This period and the one before.
    periods: Vec<(Span, Totals)>,
    /// One that was billed at its peak price.
    pub peak_model: Option<ModelId>,
    latest_ms: i64,
}

impl Overview {
    /// `also` sees each entry that is in the total.
    pub fn of(scope: &Scope, mut also: impl FnMut(&Entry)) -> anyhow::Result<Self> {
        let mut overview = Self::default();
        if let Some(days) = scope.compared_days() {
            let spans = [Some(days), days.before()].into_iter().flatten();
            overview.periods = spans.map(|span| (span, Totals::default())).collect();
        }
        scope.each_entry(|entry| {
            if overview.add(entry, scope) {
                also(entry);
            }
        })?;
        Ok(overview)
    }

    fn add(&mut self, entry: &Entry, scope: &Scope) -> bool {
        let slot = entry.slot;
        let price = entry.price.as_ref();
        let is_measured = !slot.purpose.is_estimated();
        let day = local_day(slot.time_ms);
        for (span, totals) in &mut self.periods {
            if is_measured && span.contains(day) {
                totals.add_at(slot, price);
            }
        }
        if !scope.covers(slot.time_ms) {
            return false;
        }
        match slot.purpose {
            Purpose::Search => self.searches.add_at(slot, price),
            Purpose::CutOff => self.cut_off.add_at(slot, price),
            _ => self.total.add_at(slot, price),
        }
        if self.peak_model.is_none() && price.is_some_and(|price| price.surge > 1.0) {
            self.peak_model = Some(slot.model.clone());
        }
        self.latest_ms = self.latest_ms.max(slot.time_ms);
        is_measured
    }

    /// What stands right under the headline.
    pub fn lead(&self, scope: &Scope) -> Vec<String> {
        let mut lines = scope.unread.clone();
        lines.extend(self.counts(scope));
        lines.extend(self.comparison(scope));
        lines
    }

    fn counts(&self, scope: &Scope) -> Option<String> {
        let total = &self.total;
        let each = scope.per_prompt(total);
        let prompts = each.map(|each| say!("prompts-at", count = total.prompts, each = each));
        let compactions = total.compactions;
        let compactions = (compactions > 0).then(|| say!("compactions", count = compactions));
        let counts = Vec::from_iter(prompts.into_iter().chain(compactions));
        let sentence = say!("money-sentence", text = counts.join(&say!("money-comma")));
        (!counts.is_empty()).then_some(sentence)
    }

    fn comparison(&self, scope: &Scope) -> Option<String> {
        let [(days, now), (earlier_days, before)] = &self.periods[..] else {
            return None;
        };
        if before.requests == 0 {
            return None;
        }
        let is_priced = now.unpriced_requests + before.unpriced_requests == 0;
        let in_money = is_priced && before.cost.usd > 0.0;
        let figure = |totals: &Totals| match in_money {
            true => (totals.cost.usd, scope.money(totals.cost).to_string()),
            false => {
                let amount = totals.amount();
                (amount.tokens, tokens(amount.tokens))
            }
        };
        let (size, now) = figure(now);
        let (earlier_size, before) = figure(before);
        let change = 100.0 * (size / earlier_size - 1.0);
        let change = change.is_finite().then(|| format!(" ({change:+.0}%)"));
        Some(say!(
            "comparison",
            days = days.describe(),
            now = now + &change.unwrap_or_default(),
            earlier = earlier_days.describe(),
            before = before
        ))
    }

    /// Those that apply to this total.
    pub fn notes(&self, scope: &Scope) -> Vec<String> {
        let mut notes = Vec::new();
        let estimate = |totals: &Totals| match totals.unpriced_requests {
            0 => scope.cost_of(totals),
            _ => tokens(totals.amount().tokens),
        };
        let Self {
            searches, cut_off, ..
        } = self;
        if searches.requests > 0 {
            let cost = estimate(searches);
            notes.push(say!("searches", count = searches.requests, cost = cost));
        }
        if cut_off.requests > 0 {
            let cost = estimate(cut_off);
            notes.push(say!("cut-off", count = cut_off.requests, cost = cost));
        }
        if self.total.overhead_cost.usd > 0.0 {
            notes.push(say!(
                "overhead",
                cost = scope.money(self.total.overhead_cost)
            ));
        }
        notes.extend(unpriced_note(&self.total));
        notes.extend(old_prices_note(self.latest_ms));
        notes
    }

    pub fn to_json(&self, scope: &Scope) -> Value {
        let period = |(span, totals): &(Span, Totals)| {
            let mut period = totals.to_json();
            period["since"] = span.first.to_string().into();
            period["until"] = span.last.to_string().into();
            period
        };
        json!({
            "total": self.total.to_json(),
            "estimated": {
                "web_searches": self.searches.to_json(),
                "cut_off_requests": self.cut_off.to_json(),
            },
            "this_period": self.periods.first().map(period),
            "last_period": self.periods.get(1).map(period),
            "unread": scope.unread,
            "notes": ([scope.unread.clone(), self.notes(scope)].concat()),
        })
    }
}

fn unpriced_note(totals: &Totals) -> Option<String> {
    let models = &totals.unpriced_models;
    let named = models.iter().take(MODELS_NAMED).map(ModelId::to_string);
    let more = (models.len() > MODELS_NAMED).then(|| "…".to_owned());
    let note = say!(
        "unpriced",
        count = totals.unpriced_requests,
        models = list(named.chain(more))
    );
    (!models.is_empty()).then_some(note)
}

/// Set if the built-in prices were old at that time.
pub fn old_prices_note(time_ms: i64) -> Option<String> {
    let note = || say!("prices-old", day = CHECKED_ON.to_string());
    Prices::is_old(local_day(time_ms)).then(note)
}

pub fn tokens(count: f64) -> String {
    say!("token-count", count = crate::usage::short_count(count))
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(&say!("money-list-comma"))
}
