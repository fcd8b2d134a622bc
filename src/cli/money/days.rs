//! Local days, as people type them.

use crate::say;
use anyhow::{Context, Result};
use chrono::{Datelike, Days, Months, NaiveDate};

/// It includes both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Span {
    /// A day or a month.
    pub fn parse(text: &str, today: NaiveDate) -> Result<Self> {
        let text = text.trim().to_lowercase().replace('/', "-");
        let back = |count: u64| today.checked_sub_days(Days::new(count));
        let day = match (text.as_str(), text.strip_suffix('d')) {
            ("today", _) => back(0),
            ("yesterday", _) => back(1),
            (_, Some(count)) => count
                .parse::<u64>()
                .ok()
                .and_then(|count| back(count.checked_sub(1)?)),
            _ => text.parse().ok(),
        };
        let month = || Self::month(format!("{text}-01").parse().ok()?);
        let span = day.map(|first| Self { first, last: first }).or_else(month);
        let span = span.filter(|span| span.first.year() >= 1000);
        span.with_context(|| say!("not-a-day", text = format!("{text:?}")))
    }

    fn month(first: NaiveDate) -> Option<Self> {
        let last = first.checked_add_months(Months::new(1))?.pred_opt()?;
        Some(Self { first, last })
    }

    pub fn contains(self, day: NaiveDate) -> bool {
        self.first <= day && day <= self.last
    }

    /// The month before a whole month, and otherwise as many days.
    pub fn before(self) -> Option<Self> {
        if self.first.day() == 1 && Self::month(self.first) == Some(self) {
            return Self::month(self.first.checked_sub_months(Months::new(1))?);
        }
        let last = self.first.pred_opt()?;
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
