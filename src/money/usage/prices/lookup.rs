//! Which price lists speak of a model, and in what order.

use super::period::Period;
use super::route::{MAKERS, Route, is_given_away};
use super::{PriceOrigin, Prices, Rates, data_set};
use crate::money::usage::ModelId;

/// Aliases can form a circle.
const LONGEST_ALIAS_CHAIN: usize = 32;

/// At any time, the first list with a period that has begun gives the price.
#[derive(Debug, Default)]
pub struct Lists(Vec<(PriceOrigin, Vec<Period>)>);

impl Lists {
    pub fn at(&self, time_ms: i64) -> Option<(PriceOrigin, &Period)> {
        self.0.iter().find_map(|(source, periods)| {
            let period = periods.iter().rfind(|period| period.from_ms <= time_ms)?;
            Some((*source, period))
        })
    }

    pub fn periods(&self) -> impl Iterator<Item = &Period> {
        self.0.iter().flat_map(|(_, periods)| periods)
    }

    fn add(&mut self, source: PriceOrigin, periods: Option<&Vec<Period>>) {
        self.0.extend(periods.map(|found| (source, found.clone())));
    }
}

impl Prices {
    pub(super) fn true_lists(&self, model: &ModelId) -> Lists {
        let name = model.name.to_lowercase();
        let mut lists = Lists::default();
        let Some(provider) = model.provider.as_deref().map(str::to_lowercase) else {
            self.add_users(&mut lists, &name);
            self.add_users(&mut lists, self.current_name(&name));
            self.add_built_in(&mut lists, &name);
            return lists;
        };
        self.add_users(&mut lists, &format!("{provider}/{name}"));
        self.add_users(&mut lists, &name);
        self.add_users(&mut lists, &format!("{provider}/*"));
        if !matches!(Route::of(&provider, &name), Route::OwnMachine | Route::Plan) {
            self.add_users(&mut lists, self.current_name(&name));
        }
        self.add_published(&mut lists, &provider, &name);
        lists
    }

    pub(super) fn makers_lists(&self, model: &ModelId) -> Lists {
        let name = model.name.to_lowercase();
        // Resellers put the maker before the name, and their own terms after it.
        let name = name.rsplit('/').next().unwrap_or_default();
        let name = name.split([':', '@']).next().unwrap_or_default();
        let name = name.strip_suffix("-free").unwrap_or(name);
        let mut lists = Lists::default();
        self.add_built_in(&mut lists, deepseeks_name(name));
        if lists.0.is_empty() {
            lists.add(PriceOrigin::DataSet, Some(&data_set::periods(MAKERS, name)));
        }
        lists
    }

    pub(super) fn has_price_for(&self, alias: &str) -> bool {
        let mut lists = Lists::default();
        self.add_users(&mut lists, alias);
        self.built_in.models.contains_key(alias) || lists.periods().next().is_some()
    }

    /// What the user's table says under this key, and under each that its aliases lead to.
    fn add_users<'a>(&'a self, lists: &mut Lists, mut key: &'a str) {
        lists.add(PriceOrigin::User, self.user.models.get(key));
        for _ in 0..LONGEST_ALIAS_CHAIN {
            let is_a_model = self.built_in.models.contains_key(key);
            let Some(target) = self.user.aliases.get(key).filter(|_| !is_a_model) else {
                return;
            };
            key = target;
            lists.add(PriceOrigin::User, self.user.models.get(key));
            if self.user.aliases.contains_key(key) && !self.built_in.models.contains_key(key) {
                continue;
            }
            lists.add(
                PriceOrigin::User,
                self.user.models.get(self.current_name(key)),
            );
            self.add_built_in(lists, key);
            if let Some((provider, name)) = key.split_once('/') {
                self.add_published(lists, provider, name);
            }
        }
    }

    fn add_published(&self, lists: &mut Lists, provider: &str, name: &str) {
        match Route::of(provider, name) {
            Route::OwnMachine | Route::Plan => {
                lists.add(PriceOrigin::FreeRoute, Some(&vec![Period::free()]));
            }
            Route::DeepSeek => self.add_built_in(lists, deepseeks_name(name)),
            Route::Listed(providers) => {
                let mut periods = data_set::periods(&providers, name);
                if !providers.iter().all(|it| MAKERS.contains(it)) {
                    self.drop_far_below_makers(&mut periods, name);
                }
                lists.add(PriceOrigin::DataSet, Some(&periods));
                if is_given_away(provider, name) {
                    lists.add(PriceOrigin::FreeRoute, Some(&vec![Period::free()]));
                }
            }
        }
    }

    fn drop_far_below_makers(&self, periods: &mut [Period], name: &str) {
        for period in periods {
            let makers = self.makers_lists(&ModelId::new("", name));
            let is_far_below = |own: &mut Rates| {
                let mut makers = makers.periods().filter_map(|it| it.usd).peekable();
                makers.peek().is_some() && makers.all(|makers| own.is_far_below(&makers))
            };
            period.usd.take_if(is_far_below);
        }
    }

    fn add_built_in(&self, lists: &mut Lists, name: &str) {
        let periods = self.built_in.models.get(self.current_name(name));
        lists.add(PriceOrigin::BuiltIn, periods);
    }

    /// DeepSeek still takes some retired names.
    fn current_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.built_in.aliases.get(name).map_or(name, String::as_str)
    }
}

/// DeepSeek's own name for a model that goes by another, such as `deepseek-v4.1-flash` or `deepseek-v4-pro-0813`.
fn deepseeks_name(name: &str) -> &str {
    let has = |word: &str| name.split(['-', '_', '.', ' ']).any(|part| part == word);
    match () {
        () if has("deepseek") && has("flash") => "deepseek-flash",
        () if has("deepseek") && has("pro") => "deepseek-v4-pro",
        () => name,
    }
}
