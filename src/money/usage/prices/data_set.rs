//! Looks a model up in the prices of `genai-prices`, as `build.rs` indexed them.
//!
//! `MODELS` has a line of JSON for each model. A provider's index is small, and each of its lines is a place in `MODELS`
//! and a text that a name must contain to be that model's.

use super::Rates;
use super::period::{Period, Tier};
use chrono::{NaiveDate, NaiveTime};
use regex::bytes::RegexBuilder;
use serde::Deserialize;

include!(concat!(env!("OUT_DIR"), "/data_set.rs"));

const PLACE_DIGITS: usize = 8;

#[derive(Deserialize)]
struct Model {
    rule: Rule,
    periods: Vec<Dated>,
}

#[derive(Deserialize)]
struct Dated {
    from: Option<String>,
    usd: Rates,
    tiers: Vec<Tier>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Rule {
    And(Vec<Rule>),
    Or(Vec<Rule>),
    Equals(String),
    StartsWith(String),
    EndsWith(String),
    Contains(String),
    Regex(String),
}

impl Rule {
    fn matches(&self, name: &str) -> bool {
        match self {
            Self::And(rules) => rules.iter().all(|rule| rule.matches(name)),
            Self::Or(rules) => rules.iter().any(|rule| rule.matches(name)),
            Self::Equals(text) => name == text,
            Self::StartsWith(text) => name.starts_with(text),
            Self::EndsWith(text) => name.ends_with(text),
            Self::Contains(text) => name.contains(text),
            Self::Regex(pattern) => {
                let compiled = RegexBuilder::new(pattern).unicode(false).build();
                compiled.is_ok_and(|regex| regex.is_match(name.as_bytes()))
            }
        }
    }
}

/// No model that an agent can use asks less for output than for input, or more for a hit than for a miss.
fn could_be_right(rates: &Rates) -> bool {
    rates.hit <= rates.miss && (rates.output == 0.0 || rates.output >= rates.miss)
}

impl From<Dated> for Period {
    fn from(dated: Dated) -> Self {
        let day = dated.from.and_then(|day| day.parse::<NaiveDate>().ok());
        let start = day.map(|day| day.and_time(NaiveTime::MIN).and_utc());
        Self {
            from_ms: start.map_or(i64::MIN, |start| start.timestamp_millis()),
            usd: Some(dated.usd).filter(could_be_right),
            cny: None,
            tiers: dated.tiers,
            peak: None,
        }
    }
}

/// The prices of the first of these providers that lists the model. `name` is in lower case.
pub fn periods(providers: &[&str], name: &str) -> Vec<Period> {
    // It stands for whichever model is the latest, so no dated price can hold for it.
    if name.starts_with('~') {
        return Vec::new();
    }
    let find = |name: &str| providers.iter().find_map(|provider| find(provider, name));
    let model = find(name).or_else(|| find(&with_dashed_date(name)?));
    let periods = model.map(|model| model.periods).unwrap_or_default();
    periods.into_iter().map(Period::from).collect()
}

fn find(provider: &str, name: &str) -> Option<Model> {
    let (_, lines) = PROVIDERS.iter().find(|(id, _)| *id == provider)?;
    for line in lines.lines() {
        let (place, needle) = line.split_at(PLACE_DIGITS);
        // `contains` takes longer to prepare than such a short search does.
        let mut starts = 0..(name.len() + 1).saturating_sub(needle.len());
        if !starts.any(|start| name.as_bytes()[start..].starts_with(needle.as_bytes())) {
            continue;
        }
        let place: usize = place.parse().ok()?;
        let json = MODELS[place..].lines().next()?;
        let model: Model = serde_json::from_str(json).expect("build.rs wrote it");
        if model.rule.matches(name) {
            return Some(model);
        }
    }
    None
}

/// Gateways write `gpt-5-20250807` for `gpt-5-2025-08-07`.
fn with_dashed_date(name: &str) -> Option<String> {
    let is_date = |part: &&str| part.len() == 8 && part.starts_with("20");
    let compact = name.split(['-', ':']).find(is_date)?;
    let date = NaiveDate::parse_from_str(compact, "%Y%m%d").ok()?;
    Some(name.replace(compact, &date.to_string()))
}
