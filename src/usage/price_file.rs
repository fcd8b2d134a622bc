//! Reads a price table as people type it: keys in any case, numbers in quotes, and a named cause for what is wrong.

use super::prices::{Peak, Period, Prices, Rates};
use crate::config::Value as _;
use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Datelike, NaiveDate, NaiveTime};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::iter::successors;

/// Aliases can form a circle.
const LONGEST_ALIAS_CHAIN: usize = 32;

impl Prices {
    pub fn built_in() -> Self {
        let table =
            serde_json::from_str(include_str!("prices.json")).expect("the built-in table is JSON");
        Self::default()
            .extended(&table)
            .expect("the built-in table is valid")
    }

    pub fn check(table: &Map<String, Value>) -> Result<()> {
        if table.is_empty() {
            Ok(())
        } else {
            Self::built_in().extended(table).map(drop)
        }
    }

    /// A model's new periods replace the known ones from the first of them on.
    pub fn extended(mut self, table: &Map<String, Value>) -> Result<Self> {
        let table = fields(
            table,
            &["format", "cny_per_usd", "holidays", "aliases", "models"],
        )?;
        if let Some(rate) = table.get("cny_per_usd") {
            self.cny_per_usd = number(rate)
                .ok()
                .filter(|rate| *rate > 0.0)
                .context("cny_per_usd must be above 0")?;
        }
        for day in table.get("holidays").map_or(&[][..], |days| list(days)) {
            self.holidays
                .push(date(day.as_str().unwrap_or_default()).context("in holidays")?);
        }
        for (model, periods) in table
            .get("models")
            .map(|models| object(models))
            .transpose()?
            .into_iter()
            .flatten()
        {
            let periods: Result<Vec<_>> = list(periods).iter().map(period).collect();
            let mut periods = periods.with_context(|| format!("in the prices of {model:?}"))?;
            periods.sort_by_key(|period| period.from_ms);
            let known = self.models.entry(model.to_lowercase()).or_default();
            known.retain(|old| {
                periods
                    .first()
                    .is_none_or(|first| old.from_ms < first.from_ms)
            });
            known.extend(periods);
        }
        for (alias, model) in table
            .get("aliases")
            .map(|aliases| object(aliases))
            .transpose()?
            .into_iter()
            .flatten()
        {
            let model = model
                .as_str()
                .with_context(|| format!("the alias {alias:?} must name a model"))?;
            self.aliases
                .insert(alias.to_lowercase(), model.to_lowercase());
        }
        for (alias, model) in self.aliases.clone() {
            let mut chain =
                successors(Some(&model), |name| self.aliases.get(*name)).take(LONGEST_ALIAS_CHAIN);
            let priced = chain.find(|name| self.models.contains_key(*name)).cloned();
            let priced = priced.with_context(|| {
                format!("the alias {alias:?} names {model:?}, which has no price")
            })?;
            self.aliases.insert(alias, priced);
        }
        Ok(self)
    }
}

fn period(value: &Value) -> Result<Period> {
    let period = fields(object(value)?, &["from", "usd", "cny", "peak"])?;
    let rates_in = |currency: &str| period.get(currency).map(|value| rates(value)).transpose();
    let (usd, cny) = (rates_in("usd")?, rates_in("cny")?);
    ensure!(
        usd.is_some() || cny.is_some(),
        "a period needs \"usd\" or \"cny\""
    );
    let from_ms = match period
        .get("from")
        .map(|from| from.as_str().unwrap_or_default())
    {
        None => i64::MIN,
        Some(text) => match DateTime::parse_from_rfc3339(text) {
            Ok(time) => time.timestamp_millis(),
            Err(_) => date(text)?
                .and_time(NaiveTime::MIN)
                .and_utc()
                .timestamp_millis(),
        },
    };
    Ok(Period {
        from_ms,
        usd,
        cny,
        peak: period.get("peak").map(|value| peak(value)).transpose()?,
    })
}

fn rates(value: &Value) -> Result<Rates> {
    let rates = fields(object(value)?, &["hit", "miss", "output", "write"])?;
    let rate = |name: &str| {
        number(
            rates
                .get(name)
                .with_context(|| format!("{name:?} is missing"))?,
        )
    };
    let miss = rate("miss")?;
    Ok(Rates {
        hit: rate("hit")?,
        miss,
        output: rate("output")?,
        write: rates.get("write").map_or(Ok(miss), |v| number(v))?,
    })
}

fn peak(value: &Value) -> Result<Peak> {
    let peak = fields(object(value)?, &["times", "utc_hours", "weekdays_only"])?;
    let span = |span: &Value| match list(span) {
        [from, to] => Ok((number(from)?, number(to)?)),
        _ => bail!("each of \"utc_hours\" must be a pair such as [1, 4]"),
    };
    let hours = list(peak.get("utc_hours").context("\"utc_hours\" is missing")?)
        .iter()
        .map(span);
    let hours = hours.collect::<Result<Vec<_>>>()?;
    let is_on_the_quarter = |hour: f64| hour <= 24.0 && (hour * 4.0).fract() == 0.0;
    let fits = hours
        .iter()
        .all(|(from, to)| is_on_the_quarter(*from) && is_on_the_quarter(*to));
    ensure!(
        fits,
        "\"utc_hours\" run from 0 to 24, in quarters of an hour"
    );
    let switch = peak
        .get("weekdays_only")
        .map(|value| value.as_str().map_or(value.to_string(), str::to_owned));
    let weekdays_only = switch
        .map_or(Some(false), |text| bool::parse(&text))
        .context("\"weekdays_only\" is true or false")?;
    Ok(Peak {
        times: number(peak.get("times").context("\"times\" is missing")?)?,
        hours,
        weekdays_only,
    })
}

fn fields<'a>(
    object: &'a Map<String, Value>,
    known: &[&str],
) -> Result<BTreeMap<String, &'a Value>> {
    let field = |(key, value): (&String, &'a Value)| {
        let name = crate::config::normal_key(key);
        ensure!(
            known.contains(&name.as_str()),
            "{key:?} is not one of {}",
            known.join(", ")
        );
        Ok((name, value))
    };
    object.iter().map(field).collect()
}

fn object(value: &Value) -> Result<&Map<String, Value>> {
    value
        .as_object()
        .with_context(|| format!("expected {{…}}, found {value}"))
}

/// One item needs no brackets.
fn list(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn number(value: &Value) -> Result<f64> {
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok());
    number
        .filter(|number| (0.0..1e9).contains(number))
        .with_context(|| format!("{value} is not a number from 0"))
}

fn date(text: &str) -> Result<NaiveDate> {
    let day = text
        .trim()
        .replace(['/', '.'], "-")
        .parse::<NaiveDate>()
        .ok()
        .filter(|day| day.year() >= 1000);
    day.with_context(|| format!("{text:?} is not a date such as 2026-10-01"))
}
