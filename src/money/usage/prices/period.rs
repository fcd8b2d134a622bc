//! A price from some date on, with its tiers and its peak hours.

use super::Rates;
use chrono::{DateTime, Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

pub const DAY_MS: i64 = 86_400_000;

#[derive(Clone, Debug)]
pub struct Period {
    pub from_ms: i64,
    pub usd: Option<Rates>,
    pub cny: Option<Rates>,
    /// Smallest first.
    pub tiers: Vec<Tier>,
    pub peak: Option<Peak>,
}

/// The rates for the whole of a request whose prompt has more tokens than `above`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tier {
    pub above: u64,
    pub usd: Rates,
}

#[derive(Clone, Debug)]
pub struct Peak {
    pub times: f64,
    /// From and to, in milliseconds after midnight UTC. A span may pass midnight.
    pub spans: Vec<(i64, i64)>,
    pub weekdays_only: bool,
}

impl Period {
    pub fn free() -> Self {
        Self {
            from_ms: i64::MIN,
            usd: Some(Rates::default()),
            cny: None,
            tiers: Vec::new(),
            peak: None,
        }
    }

    pub fn usd_for(&self, prompt_tokens: u64) -> Option<Rates> {
        let tier = self.tiers.iter().rfind(|tier| prompt_tokens > tier.above);
        tier.map(|tier| tier.usd).or(self.usd)
    }

    pub fn surge(&self, time_ms: i64, holidays: &[NaiveDate]) -> f64 {
        match &self.peak {
            Some(peak) if peak.covers(time_ms, holidays) => peak.times,
            _ => 1.0,
        }
    }

    /// The times of day at which the surge can change.
    pub fn edges(&self) -> impl Iterator<Item = i64> {
        let spans = self.peak.iter().flat_map(|peak| &peak.spans);
        spans.flat_map(|(from, to)| [0, *from, *to])
    }
}

impl Peak {
    fn covers(&self, time_ms: i64, holidays: &[NaiveDate]) -> bool {
        let Some(time) = DateTime::from_timestamp_millis(time_ms) else {
            return false;
        };
        let is_weekend = time.weekday().number_from_monday() > 5;
        if self.weekdays_only && (is_weekend || holidays.contains(&time.date_naive())) {
            return false;
        }
        let time_of_day = time_ms.rem_euclid(DAY_MS);
        self.spans.iter().any(|&(from, to)| {
            if from <= to {
                from <= time_of_day && time_of_day < to
            } else {
                from <= time_of_day || time_of_day < to
            }
        })
    }
}
