//! How sums of money are put, so that nothing unknown passes for free, and what stands beside them.

use crate::cli::output::{quoted, short_id};
use crate::config::Money;
use crate::environment::local_time;
use crate::money::budget::Used;
use crate::money::usage::prices::{CHECKED_ON, DAY_MS};
use crate::money::usage::split::Amount;
use crate::money::usage::{Cost, ModelId, Prices, Totals};
use crate::report::{Overview, Scope};
use crate::say;
use crate::wording::budgets;
use chrono::NaiveDate;

const MOST_NAMED: usize = 5;
/// Less would print as zero.
const LEAST_SHOWN: f64 = 0.0001;

impl Scope {
    pub fn price_of(&self, amount: &Amount) -> String {
        self.partial(amount.cost, amount.unpriced_tokens > 0.0)
    }

    pub fn cost_of(&self, totals: &Totals) -> String {
        let measured = match free_beside_unpriced(totals) {
            Some(_) => say!("free-or-no-price"),
            None => self.partial(totals.cost, totals.unpriced_requests > 0),
        };
        let estimated = self.partial(totals.unreported_cost, false);
        match (totals.cost.usd, totals.unreported_cost.usd) {
            (_, 0.0) => measured,
            (0.0, _) if totals.unpriced_requests == 0 => {
                say!("cost-estimated", estimated = estimated)
            }
            _ => say!("cost-with-estimate", cost = measured, estimated = estimated),
        }
    }

    /// `None` where it is not known.
    pub fn per_prompt(&self, totals: &Totals) -> Option<String> {
        let is_partial = totals.unpriced_requests > 0;
        let cost = totals
            .per_prompt()
            .filter(|cost| cost.usd > 0.0 || !is_partial && totals.unreported_cost.usd == 0.0)?;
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
        if let Some(free) = free_beside_unpriced(totals) {
            return say!(
                "bill-free-and-unpriced",
                requests = totals.requests,
                free = free,
                unpriced = totals.unpriced_requests
            );
        }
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

impl Overview {
    /// It names the days that were asked for, or else those with any spending.
    pub fn headline(&self, scope: &Scope) -> String {
        let mut place = scope.describe();
        if let Some(days) = self.days.filter(|_| !scope.is_dated()) {
            place += &(say!("money-comma") + &days.describe());
        }
        say!("headline", bill = scope.bill_of(&self.total), place = place)
    }

    /// What stands right under the headline.
    pub fn lead(&self, scope: &Scope) -> Vec<String> {
        let stop = |(session, used): &(String, Used)| {
            say!(
                "stopped-by-budget",
                id = short_id(session),
                used = budgets::used(used)
            )
        };
        let stops = scope.stops.iter().map(stop).collect();
        [scope.caveats(), stops, self.in_brief(scope)].concat()
    }

    /// The prompts, and the trend.
    pub fn in_brief(&self, scope: &Scope) -> Vec<String> {
        Vec::from_iter(self.counts(scope).into_iter().chain(self.comparison(scope)))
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
        let trend = self.trend(scope)?;
        let figure = |amount: &Amount| match trend.in_money {
            true => scope.price_of(amount),
            false => tokens(amount.tokens),
        };
        let unpriced_tokens = trend.now.1.unpriced_tokens + trend.before.1.unpriced_tokens;
        let mut now = figure(&trend.now.1);
        if let Some(growth) = trend.growth {
            now = say!(
                "with-growth",
                figure = now,
                growth = format!("{:+.0}%", 100.0 * growth),
                partial = trend.in_money && unpriced_tokens > 0.0
            );
        }
        Some(say!(
            "comparison",
            days = trend.now.0.describe(),
            unfinished = trend.now.0.contains(scope.today()),
            now = now,
            earlier = trend.before.0.describe(),
            before = figure(&trend.before.1)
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
        let count = self.total.requests_without_usage;
        if count > 0 && scope.is_from_exports() {
            notes.push(say!("exports-without-usage", count = count));
        }
        if self.on_plans.cost.usd > 0.0 {
            let worth = scope.cost_of(&self.on_plans);
            notes.push(say!(
                "on-plans",
                count = self.on_plans.requests,
                worth = worth
            ));
        }
        if self.total.overhead_cost.usd > 0.0 {
            notes.push(say!(
                "overhead",
                cost = scope.money(self.total.overhead_cost)
            ));
        }
        notes.extend(unpriced_note(&self.total, scope));
        notes.extend(self.days.and_then(|days| old_prices_note(days.last)));
        notes
    }
}

/// How many requests were free, where all the others have no price.
fn free_beside_unpriced(totals: &Totals) -> Option<u64> {
    let free = totals.requests - totals.unpriced_requests;
    (totals.cost.usd == 0.0 && totals.unpriced_requests > 0 && free > 0).then_some(free)
}

fn unpriced_note(totals: &Totals, scope: &Scope) -> Option<String> {
    let models = &totals.unpriced_models;
    let first = models.first()?;
    // Alone, `te prices` lists only the models that this machine has used.
    let arguments = match scope.is_from_exports() {
        true => format!("prices {}", quoted(&first.to_string())),
        false => "prices".to_owned(),
    };
    Some(say!(
        "unpriced",
        count = totals.unpriced_requests,
        models = short_list(models.iter().map(ModelId::to_string)),
        arguments = arguments
    ))
}

/// The first few, and how many more there are.
pub fn short_list(mut items: impl Iterator<Item = String>) -> String {
    let named = list(items.by_ref().take(MOST_NAMED));
    match items.count() {
        0 => named,
        more => say!("list-and-more", list = named, count = more),
    }
}

/// Set if the built-in prices were old on that day.
pub fn old_prices_note(day: NaiveDate) -> Option<String> {
    let note = || say!("prices-old", day = CHECKED_ON.to_string());
    Prices::is_old(day).then(note)
}

pub fn tokens(count: f64) -> String {
    say!(
        "token-count",
        count = crate::money::usage::short_count(count)
    )
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(&say!("money-list-comma"))
}
