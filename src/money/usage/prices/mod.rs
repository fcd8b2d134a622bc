//! Prices by provider, model and time: the user's own, DeepSeek's, and a data set of all others.

mod data_set;
mod lookup;
mod period;
mod price;
mod route;
mod table;
#[cfg(test)]
mod tests;

pub use data_set::{DATA_SET, TIER_STARTS};
pub use period::{DAY_MS, Peak, Tier};
pub use price::{Price, PriceOrigin, Rates, effective_tokens};
pub use table::{Problem, TableError};

use super::{Cost, ModelId, Slot, Tokens};
use crate::call::{Digest, digest};
use chrono::NaiveDate;
use lookup::Lists;
use route::Route;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use table::Table;

const DEEPSEEK: &str = include_str!("deepseek.json");
/// The last day on which the built-in prices were seen to hold.
pub const CHECKED_ON: NaiveDate = NaiveDate::from_ymd_opt(2026, 12, 8).unwrap();
/// DeepSeek changed its prices three times in as many months.
const DAYS_UNTIL_OLD: i64 = 90;
/// Longer than any run of holidays.
const DAYS_AHEAD: i64 = 21;

#[derive(Debug)]
pub struct Prices {
    built_in: &'static Table,
    user: Table,
    /// Converts a price that is given in one currency only.
    cny_per_usd: f64,
    holidays: Vec<NaiveDate>,
    user_text: String,
    true_lists: Memo,
    makers_lists: Memo,
}

/// A report prices each of a few models many times over.
#[derive(Debug, Default)]
struct Memo(Mutex<BTreeMap<ModelId, Arc<Lists>>>);

impl Memo {
    fn get(&self, model: &ModelId, look_up: impl FnOnce() -> Lists) -> Arc<Lists> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lists) = known.get(model) {
            return Arc::clone(lists);
        }
        let lists = Arc::new(look_up());
        known.insert(model.clone(), Arc::clone(&lists));
        lists
    }
}

impl Prices {
    pub fn built_in() -> Self {
        static TABLE: LazyLock<Table> = LazyLock::new(|| {
            let table = serde_json::from_str(DEEPSEEK).expect("the built-in table is JSON");
            Table::read(&table).expect("the built-in table is valid")
        });
        let table = &*TABLE;
        Self {
            cny_per_usd: table.cny_per_usd.expect("the built-in table has a rate"),
            holidays: table.holidays.clone(),
            built_in: table,
            user: Table::default(),
            user_text: String::new(),
            true_lists: Memo::default(),
            makers_lists: Memo::default(),
        }
    }

    /// With the user's table, whose periods hold from the first of them on.
    pub fn extended(mut self, table: &Map<String, Value>) -> Result<Self, TableError> {
        self.user = Table::read(table)?;
        self.user_text = serde_json::to_string(table).unwrap_or_default();
        self.cny_per_usd = self.user.cny_per_usd.unwrap_or(self.cny_per_usd);
        self.holidays.extend(&self.user.holidays);
        self.true_lists = Memo::default();
        for (alias, model) in &self.user.aliases {
            if !self.has_price_for(alias) {
                return Err(Problem::AliasWithoutPrice(model.clone()).under(alias));
            }
        }
        Ok(self)
    }

    /// Changes when any price does.
    pub fn basis(&self) -> Digest {
        let version = env!("CARGO_PKG_VERSION");
        digest([version, DATA_SET, DEEPSEEK, &self.user_text])
    }

    pub fn is_old(today: NaiveDate) -> bool {
        (today - CHECKED_ON).num_days() > DAYS_UNTIL_OLD
    }

    /// What the request's own route charges.
    pub fn at(&self, model: &ModelId, time_ms: i64, prompt_tokens: u64) -> Option<Price> {
        self.price_in(&self.lists(model), time_ms, prompt_tokens)
    }

    /// The true price, or else a known model's at its maker's.
    pub fn nearest(&self, model: &ModelId, time_ms: i64, prompt_tokens: u64) -> Option<Price> {
        self.nearest_at_any_time(model, prompt_tokens)(time_ms)
    }

    /// The same for many times, with the model looked up once.
    pub fn nearest_at_any_time<'a>(
        &'a self,
        model: &'a ModelId,
        prompt_tokens: u64,
    ) -> impl Fn(i64) -> Option<Price> + 'a {
        let lists = self.lists(model);
        move |time_ms| {
            self.price_in(&lists, time_ms, prompt_tokens)
                .or_else(|| self.makers(model, time_ms, prompt_tokens))
        }
    }

    /// A subscription, by its name or because the user has said that it bills nothing.
    pub fn is_plan(&self, model: &ModelId, price: &Price) -> bool {
        let provider = model.provider.as_deref().unwrap_or_default();
        price.is_free()
            && price.source != PriceOrigin::DataSet
            && !is_on_own_machine(model)
            && !route::is_given_away(provider, &model.name)
    }

    /// What its tokens are worth: the same, but that a plan, which bills none, has its maker's price too.
    pub fn worth(&self, model: &ModelId, time_ms: i64, prompt_tokens: u64) -> Option<Price> {
        match self.at(model, time_ms, prompt_tokens) {
            Some(price) if !price.is_free() => Some(price),
            _ if is_on_own_machine(model) => None,
            _ => self.makers(model, time_ms, prompt_tokens),
        }
    }

    fn makers(&self, model: &ModelId, time_ms: i64, prompt_tokens: u64) -> Option<Price> {
        let lists = self.makers_lists.get(model, || self.makers_lists(model));
        let price = self.price_in(&lists, time_ms, prompt_tokens)?;
        // That its maker gives it away says nothing of this route.
        (!price.is_free()).then_some(Price {
            is_makers: true,
            ..price
        })
    }

    pub fn of_slot(&self, slot: &Slot) -> Option<Price> {
        self.at(&slot.model, slot.first_ms(), slot.mean_prompt())
    }

    pub fn nearest_of_slot(&self, slot: &Slot) -> Option<Price> {
        self.nearest(&slot.model, slot.first_ms(), slot.mean_prompt())
    }

    pub fn worth_of_slot(&self, slot: &Slot) -> Option<Price> {
        self.worth(&slot.model, slot.first_ms(), slot.mean_prompt())
    }

    pub fn worth_of<'a>(&self, slots: impl IntoIterator<Item = &'a Slot>) -> Cost {
        let worth = |slot: &Slot| Some(self.worth_of_slot(slot)?.cost(&slot.tokens));
        slots.into_iter().filter_map(worth).sum()
    }

    /// Of one request. Nothing for a model with no price.
    pub fn cost(&self, model: &ModelId, time_ms: i64, tokens: &Tokens) -> Cost {
        let price = self.at(model, time_ms, tokens.prompt());
        price.map(|price| price.cost(tokens)).unwrap_or_default()
    }

    /// The model's peak hours and its dearer rates for long prompts, as they stand at that time.
    pub fn terms(&self, model: &ModelId, time_ms: i64) -> (Option<Peak>, Vec<Tier>) {
        match self.lists(model).at(time_ms) {
            Some((_, period)) => (period.peak.clone(), period.tiers.clone()),
            None => (None, Vec::new()),
        }
    }

    /// `None` outside peak hours, and for a peak with no end.
    pub fn peak_ends(&self, model: &ModelId, time_ms: i64) -> Option<i64> {
        let lists = self.lists(model);
        if !self.is_peak(&lists, time_ms) {
            return None;
        }
        let mut changes = changes_after(&lists, time_ms).into_iter();
        changes.find(|change| !self.is_peak(&lists, *change))
    }

    /// When the next peak begins. One that is under way does not count.
    pub fn next_peak(&self, model: &ModelId, time_ms: i64) -> Option<i64> {
        let lists = self.lists(model);
        let begins = |time: &i64| self.is_peak(&lists, *time) && !self.is_peak(&lists, time - 1);
        changes_after(&lists, time_ms).into_iter().find(begins)
    }

    fn lists(&self, model: &ModelId) -> Arc<Lists> {
        self.true_lists.get(model, || self.true_lists(model))
    }

    fn is_peak(&self, lists: &Lists, time_ms: i64) -> bool {
        let period = lists.at(time_ms);
        period.is_some_and(|(_, period)| period.surge(time_ms, &self.holidays) > 1.0)
    }

    fn price_in(&self, lists: &Lists, time_ms: i64, prompt_tokens: u64) -> Option<Price> {
        let (source, period) = lists.at(time_ms)?;
        let converted = period.cny.map(|cny| cny.times(1.0 / self.cny_per_usd));
        let usd = period.usd_for(prompt_tokens).or(converted)?;
        Some(Price {
            usd,
            cny: period.cny.unwrap_or(usd.times(self.cny_per_usd)),
            surge: period.surge(time_ms, &self.holidays),
            source,
            is_makers: false,
        })
    }
}

pub fn is_on_own_machine(model: &ModelId) -> bool {
    let provider = model.provider.as_deref().unwrap_or_default();
    Route::of(&provider.to_lowercase(), &model.name.to_lowercase()) == Route::OwnMachine
}

/// In order, each time in the coming weeks at which a peak can begin or end.
fn changes_after(lists: &Lists, time_ms: i64) -> Vec<i64> {
    let midnight = time_ms - time_ms.rem_euclid(DAY_MS);
    let mut changes = Vec::new();
    for period in lists.periods() {
        changes.push(period.from_ms);
        for edge in period.edges() {
            changes.extend((0..DAYS_AHEAD).map(|day| midnight + day * DAY_MS + edge));
        }
    }
    changes.retain(|change| (time_ms + 1..midnight + DAYS_AHEAD * DAY_MS).contains(change));
    changes.sort_unstable();
    changes.dedup();
    changes
}
