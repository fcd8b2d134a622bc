//! Local days, as people type them.

use crate::config::typed;
use crate::say;
use anyhow::{Context, Result};
use chrono::{Datelike, Days, NaiveDate};

/// It includes both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Span {
    /// A day or a month.
    pub fn parse(text: &str, today: NaiveDate) -> Result<Self> {
        let text = typed::word(text).replace('/', "-");
        let back = |count: u64| today.checked_sub_days(Days::new(count));
        let day = match (text.as_str(), text.strip_suffix(['d', '天'])) {
            ("today" | "今天", _) => back(0),
            ("yesterday" | "昨天", _) => back(1),
            (_, Some(count)) => count
                .parse::<u64>()
                .ok()
                .and_then(|count| back(count.checked_sub(1)?)),
            _ => text.parse().ok(),
        };
        let month = || format!("{text}-01").parse().ok().map(Self::month_of);
        let span = day.map(Self::day).or_else(month);
        let span = span.filter(|span| span.first.year() >= 1000);
        span.with_context(|| say!("not-a-day", text = format!("{text:?}")))
    }

    pub fn day(day: NaiveDate) -> Self {
        Self {
            first: day,
            last: day,
        }
    }

    pub fn month_of(day: NaiveDate) -> Self {
        let first = day - Days::new(day.day0().into());
        let last = first + Days::new(u64::from(day.num_days_in_month()) - 1);
        Self { first, last }
    }

    /// So many days, up to and including `last`.
    pub fn ending(last: NaiveDate, count: u64) -> Self {
        let first = last - Days::new(count - 1);
        Self { first, last }
    }

    pub fn count(self) -> usize {
        (self.last - self.first).num_days() as usize + 1
    }

    pub fn contains(self, day: NaiveDate) -> bool {
        self.first <= day && day <= self.last
    }

    /// The month before a whole month, and otherwise as many days.
    pub fn before(self) -> Option<Self> {
        let last = self.first.pred_opt()?;
        if self == Self::month_of(self.first) {
            return Some(Self::month_of(last));
        }
        let first = last.checked_sub_signed(self.last - self.first)?;
        Some(Self { first, last })
    }

    pub fn describe(self) -> String {
        if self.first == self.last {
            return self.first.to_string();
        }
        let [first, last] = [self.first, self.last].map(|day| day.to_string());
        say!("span-of-days", first = first, last = last)
    }
}

#[cfg(test)]
mod tests {
    use super::Span;

    #[test]
    fn the_period_before_is_as_long_or_the_month_before() {
        let span = |[first, last]: [&str; 2]| Span {
            first: format!("2026-{first}").parse().unwrap(),
            last: format!("2026-{last}").parse().unwrap(),
        };
        for (days, before) in [
            (["12-08", "12-08"], ["12-07", "12-07"]),
            (["12-01", "12-07"], ["11-24", "11-30"]),
            (["03-01", "03-31"], ["02-01", "02-28"]),
        ] {
            assert_eq!(span(days).before(), Some(span(before)));
        }
    }
}
