//! Which price lists speak of a model, and in what order.

use super::period::Period;
use super::route::{MAKERS, Route};
use super::{Prices, Source, data_set};
use crate::usage::ModelId;

/// Aliases can form a circle.
const LONGEST_ALIAS_CHAIN: usize = 32;

/// At any time, the first list with a period that has begun gives the price.
#[derive(Debug, Default)]
pub struct Lists(Vec<(Source, Vec<Period>)>);

impl Lists {
    pub fn at(&self, time_ms: i64) -> Option<(Source, &Period)> {
        self.0.iter().find_map(|(source, periods)| {
            let period = periods.iter().rfind(|period| period.from_ms <= time_ms)?;
            Some((*source, period))
        })
    }

    pub fn periods(&self) -> impl Iterator<Item = &Period> {
        self.0.iter().flat_map(|(_, periods)| periods)
    }

    fn add(&mut self, source: Source, periods: Option<&Vec<Period>>) {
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
        if Route::of(&provider) != Route::Free {
            self.add_users(&mut lists, self.current_name(&name));
        }
        self.add_published(&mut lists, &provider, &name);
        lists
    }

    pub(super) fn makers_lists(&self, model: &ModelId) -> Lists {
        let name = model.name.to_lowercase();
        // Resellers put the maker before the name.
        let name = name.rsplit('/').next().unwrap_or_default();
        let mut lists = Lists::default();
        self.add_built_in(&mut lists, family_of(name));
        if lists.0.is_empty() {
            lists.add(Source::DataSet, Some(&data_set::periods(MAKERS, name)));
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
        lists.add(Source::User, self.user.models.get(key));
        for _ in 0..LONGEST_ALIAS_CHAIN {
            let is_a_model = self.built_in.models.contains_key(key);
            let Some(target) = self.user.aliases.get(key).filter(|_| !is_a_model) else {
                return;
            };
            key = target;
            lists.add(Source::User, self.user.models.get(key));
            if self.user.aliases.contains_key(key) && !self.built_in.models.contains_key(key) {
                continue;
            }
            lists.add(Source::User, self.user.models.get(self.current_name(key)));
            self.add_built_in(lists, key);
            if let Some((provider, name)) = key.split_once('/') {
                self.add_published(lists, provider, name);
            }
        }
    }

    fn add_published(&self, lists: &mut Lists, provider: &str, name: &str) {
        match Route::of(provider) {
            Route::Free => lists.add(Source::FreeRoute, Some(&vec![Period::free()])),
            Route::DeepSeek => self.add_built_in(lists, family_of(name)),
            Route::Listed(providers) => {
                lists.add(Source::DataSet, Some(&data_set::periods(&providers, name)));
            }
        }
    }

    fn add_built_in(&self, lists: &mut Lists, name: &str) {
        let periods = self.built_in.models.get(self.current_name(name));
        lists.add(Source::BuiltIn, periods);
    }

    /// DeepSeek still takes some retired names.
    fn current_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.built_in.aliases.get(name).map_or(name, String::as_str)
    }
}

/// `deepseek-v4-pro` for its snapshot `deepseek-v4-pro-0813`.
fn family_of(name: &str) -> &str {
    match name.rsplit_once('-') {
        Some((family, date)) if date.bytes().all(|byte| byte.is_ascii_digit()) => family,
        _ => name,
    }
}
