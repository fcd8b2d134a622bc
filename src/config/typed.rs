//! Words, counts and amounts as people type them, with a Chinese input method too.

use super::{Currency, Value as _};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// What the keys for `.`, `,` and `-` give, where NFKC does not turn it back.
const MARKS: [(char, char); 4] = [('。', '.'), ('、', ','), ('—', '-'), ('−', '-')];
/// Measure words, which add nothing to a count.
const COUNTED: [char; 7] = ['个', '次', '步', '条', '行', '轮', '遍'];
const SCALES: [(char, f64); 5] = [
    ('k', 1e3),
    ('千', 1e3),
    ('w', 1e4),
    ('万', 1e4),
    ('萬', 1e4),
];

/// With full-width letters, digits and marks as ASCII has them.
pub fn normal(text: &str) -> Cow<'_, str> {
    // NFKC would read 10² as 102.
    let is_no_digit = |c: char| c.is_numeric() && !matches!(c, '0'..='9' | '０'..='９');
    if text.is_ascii() || text.contains(is_no_digit) {
        return text.into();
    }
    let as_ascii = |c| MARKS.iter().find(|mark| mark.0 == c).map_or(c, |it| it.1);
    text.nfkc().map(as_ascii).collect()
}

/// For comparing with a name or a choice.
pub fn word(text: &str) -> String {
    normal(text).trim().to_ascii_lowercase()
}

/// `KEY=VALUE`. The value is left as it is, since it may be a name.
pub fn pair(text: &str) -> Option<(&str, &str)> {
    text.split_once(['=', '＝'])
}

/// A whole number from 1, such as `150k`, `15万` or `３次`.
pub fn count(text: &str) -> Option<u32> {
    let text = word(text);
    let text = text.strip_suffix(COUNTED).unwrap_or(&text).trim_end();
    let scaled = |(unit, scale): &(char, f64)| Some((text.strip_suffix(*unit)?, *scale));
    let (digits, scale) = SCALES.iter().find_map(scaled).unwrap_or((text, 1.0));
    let number = digits.trim_end().parse::<f64>().ok()? * scale;
    let is_whole = (number - number.round()).abs() < 1e-6;
    (is_whole && (1.0..=f64::from(u32::MAX)).contains(&number)).then_some(number.round() as u32)
}

/// A number from 0, and the currency that is named before it, after it or both, as in `¥30元`.
pub fn money(text: &str) -> Option<(f64, Option<Currency>)> {
    let text = word(text);
    let is_of_number = |c: char| c.is_ascii_digit() || c == '.';
    let (start, end) = (text.find(is_of_number)?, text.rfind(is_of_number)? + 1);
    let mut currency = None;
    for name in [text[..start].trim(), text[end..].trim()] {
        if !name.is_empty() {
            let named = Currency::parse(name)?;
            if *currency.get_or_insert(named) != named {
                return None;
            }
        }
    }
    // A comma before one or two digits is a decimal point. Before three it could be either, and is refused.
    let number = match text[start..end].split_once(',') {
        Some((whole, cents)) if cents.len() <= 2 => format!("{whole}.{cents}"),
        _ => text[start..end].to_owned(),
    };
    let value: f64 = number.parse().ok()?;
    value.is_finite().then_some((value, currency))
}

/// Why `money` refuses `1,500`.
pub fn has_unclear_comma(text: &str) -> bool {
    let is_unclear = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() == 3;
    normal(text).split(',').skip(1).any(is_unclear)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_read_however_it_was_typed() {
        let [usd, cny] = [Currency::Usd, Currency::Cny].map(Some);
        for (text, value, currency) in [
            ("３０", 30.0, None),
            ("￥３０", 30.0, cny),
            ("30。5", 30.5, None),
            ("３０．５　元", 30.5, cny),
            ("30，5", 30.5, None),
            ("30块", 30.0, cny),
            ("30块钱", 30.0, cny),
            ("¥30元", 30.0, cny),
            ("人民币30元", 30.0, cny),
            ("３０ＲＭＢ", 30.0, cny),
            ("＄５", 5.0, usd),
            ("5美元", 5.0, usd),
            ("$5 USD", 5.0, usd),
            ("0", 0.0, None),
        ] {
            assert_eq!(money(text), Some((value, currency)), "{text}");
        }
    }

    #[test]
    fn an_amount_that_could_mean_something_else_is_refused() {
        for text in [
            "$30元", "30块5", "3万元", "5毛", "30日元", "1，500", "－５", "10²", "½", "三十",
            "3 0", "元",
        ] {
            assert_eq!(money(text), None, "{text}");
        }
    }

    #[test]
    fn a_count_takes_a_scale_and_a_measure_word() {
        for (text, expected) in [
            ("１５０Ｋ", Some(150_000)),
            ("15万", Some(150_000)),
            ("1。1万", Some(11_000)),
            ("20w", Some(200_000)),
            ("200 步", Some(200)),
            ("３次", Some(3)),
            ("2。5", None),
            ("０", None),
            ("1万5", None),
            ("30元", None),
            ("2³", None),
        ] {
            assert_eq!(count(text), expected, "{text}");
        }
    }
}
