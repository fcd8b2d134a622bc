//! Reads a price table as people type it: keys in any case, numbers in quotes, and a named cause for what is wrong.

use super::Rates;
use super::period::{Peak, Period};
use crate::config::Value as _;
use crate::config::typed;
use chrono::{DateTime, Datelike, NaiveDate, NaiveTime};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

const HOUR_MS: f64 = 3_600_000.0;

/// Its keys are in lower case.
#[derive(Debug, Default)]
pub struct Table {
    pub cny_per_usd: Option<f64>,
    pub holidays: Vec<NaiveDate>,
    pub aliases: BTreeMap<String, String>,
    /// Each with its earliest period first.
    pub models: BTreeMap<String, Vec<Period>>,
}

#[derive(Debug, PartialEq)]
pub struct TableError {
    /// The model, alias or field under which it stands.
    pub key: Option<String>,
    pub problem: Problem,
}

/// A `String` is what was found, as JSON.
#[derive(Debug, PartialEq)]
pub enum Problem {
    UnknownKey(String, &'static [&'static str]),
    Missing(&'static str),
    NoRates,
    NotAnObject(String),
    NotANumber(String),
    NotAboveZero,
    NotADate(String),
    NotHours(String),
    NotASwitch(String),
    NotAName(String),
    AliasWithoutPrice(String),
}

impl Problem {
    pub(super) fn under(self, key: &str) -> TableError {
        TableError {
            key: Some(key.to_owned()),
            problem: self,
        }
    }
}

impl From<Problem> for TableError {
    fn from(problem: Problem) -> Self {
        Self { key: None, problem }
    }
}

type Fields<'a> = BTreeMap<String, &'a Value>;

impl Table {
    pub fn read(source: &Map<String, Value>) -> Result<Self, TableError> {
        let known = &["format", "cny_per_usd", "holidays", "aliases", "models"];
        let source = fields(source, known)?;
        let mut table = Self::default();
        if let Some(rate) = source.get("cny_per_usd") {
            let rate = number(rate).ok().filter(|rate| *rate > 0.0);
            table.cny_per_usd = Some(rate.ok_or(Problem::NotAboveZero.under("cny_per_usd"))?);
        }
        for day in source.get("holidays").map_or(&[][..], |days| list(days)) {
            let day = date(day).map_err(|problem| problem.under("holidays"))?;
            table.holidays.push(day);
        }
        for (model, periods) in entries(&source, "models")? {
            let periods: Result<Vec<_>, _> = list(periods).iter().map(period).collect();
            let mut periods = periods.map_err(|problem| problem.under(model))?;
            periods.sort_by_key(|period| period.from_ms);
            table.models.insert(model.to_lowercase(), periods);
        }
        for (alias, model) in entries(&source, "aliases")? {
            let not_a_name = || Problem::NotAName(model.to_string()).under(alias);
            let model = model.as_str().ok_or_else(not_a_name)?.to_lowercase();
            table.aliases.insert(alias.to_lowercase(), model);
        }
        Ok(table)
    }
}

fn entries<'a>(source: &Fields<'a>, key: &str) -> Result<Vec<(&'a String, &'a Value)>, TableError> {
    let Some(value) = source.get(key) else {
        return Ok(Vec::new());
    };
    let entries = object(value).map_err(|problem| problem.under(key))?;
    Ok(entries.iter().collect())
}

fn period(value: &Value) -> Result<Period, Problem> {
    let period = fields(object(value)?, &["from", "usd", "cny", "peak"])?;
    let usd = period.get("usd").copied().map(rates).transpose()?;
    let cny = period.get("cny").copied().map(rates).transpose()?;
    if usd.is_none() && cny.is_none() {
        return Err(Problem::NoRates);
    }
    Ok(Period {
        from_ms: period.get("from").copied().map_or(Ok(i64::MIN), moment)?,
        usd,
        cny,
        tiers: Vec::new(),
        peak: period.get("peak").copied().map(peak).transpose()?,
    })
}

fn rates(value: &Value) -> Result<Rates, Problem> {
    let rates = fields(object(value)?, &["hit", "miss", "output", "write"])?;
    let miss = number(required(&rates, "miss")?)?;
    Ok(Rates {
        hit: number(required(&rates, "hit")?)?,
        miss,
        output: number(required(&rates, "output")?)?,
        write: rates.get("write").copied().map_or(Ok(miss), number)?,
    })
}

fn peak(value: &Value) -> Result<Peak, Problem> {
    let peak = fields(object(value)?, &["times", "utc_hours", "weekdays_only"])?;
    let spans = list(required(&peak, "utc_hours")?).iter().map(span);
    let weekdays_only = peak.get("weekdays_only").copied();
    Ok(Peak {
        spans: spans.collect::<Result<_, _>>()?,
        times: number(required(&peak, "times")?)?,
        weekdays_only: weekdays_only.map_or(Ok(false), switch)?,
    })
}

fn span(value: &Value) -> Result<(i64, i64), Problem> {
    let hour = |hour: &Value| number(hour).ok().filter(|hour| *hour <= 24.0);
    let in_ms = |hour: f64| (hour * HOUR_MS).round() as i64;
    let span = match list(value) {
        [from, to] => hour(from).map(in_ms).zip(hour(to).map(in_ms)),
        _ => None,
    };
    span.ok_or_else(|| Problem::NotHours(value.to_string()))
}

fn fields<'a>(
    object: &'a Map<String, Value>,
    known: &'static [&'static str],
) -> Result<Fields<'a>, Problem> {
    let mut fields = Fields::new();
    for (key, value) in object {
        let name = crate::config::normal_key(key);
        if !known.contains(&name.as_str()) {
            return Err(Problem::UnknownKey(format!("{key:?}"), known));
        }
        fields.insert(name, value);
    }
    Ok(fields)
}

fn required<'a>(fields: &Fields<'a>, key: &'static str) -> Result<&'a Value, Problem> {
    fields.get(key).copied().ok_or(Problem::Missing(key))
}

fn object(value: &Value) -> Result<&Map<String, Value>, Problem> {
    let object = value.as_object();
    object.ok_or_else(|| Problem::NotAnObject(value.to_string()))
}

/// One item needs no brackets.
fn list(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn number(value: &Value) -> Result<f64, Problem> {
    let number = value
        .as_f64()
        .or_else(|| typed::word(value.as_str()?).parse().ok());
    let number = number.filter(|number| (0.0..1e9).contains(number));
    number.ok_or_else(|| Problem::NotANumber(value.to_string()))
}

fn switch(value: &Value) -> Result<bool, Problem> {
    let text = value.as_str().map_or(value.to_string(), str::to_owned);
    bool::parse(&text).ok_or_else(|| Problem::NotASwitch(value.to_string()))
}

/// A date stands for its midnight in UTC.
fn moment(value: &Value) -> Result<i64, Problem> {
    if let Ok(time) = DateTime::parse_from_rfc3339(value.as_str().unwrap_or_default()) {
        return Ok(time.timestamp_millis());
    }
    let midnight = date(value)?.and_time(NaiveTime::MIN);
    Ok(midnight.and_utc().timestamp_millis())
}

fn date(value: &Value) -> Result<NaiveDate, Problem> {
    let text = value.as_str().unwrap_or_default();
    let day = text.trim().replace(['/', '.'], "-").parse::<NaiveDate>();
    let day = day.ok().filter(|day| day.year() >= 1000);
    day.ok_or_else(|| Problem::NotADate(value.to_string()))
}
