//! The kinds of value that a setting can have, read from text in any letter case.

use crate::loopguard::Preset;
use serde::{Deserialize, Serialize};
use std::fmt;

pub trait Value: Sized {
    /// The id of the message that says what may be typed.
    const EXPECTS: &'static str;
    fn parse(text: &str) -> Option<Self>;
    fn show(&self) -> String;
}

/// The first name of each choice is the one shown.
macro_rules! choices {
    ($name:ident, $expects:literal, $($variant:ident = $first:literal $(| $other:literal)*),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name { $($variant),+ }

        choices!(impl $name, $expects, $($variant = $first $(| $other)*),+);
    };
    (impl $name:ident, $expects:literal, $($variant:ident = $first:literal $(| $other:literal)*),+) => {
        impl Value for $name {
            const EXPECTS: &'static str = $expects;

            fn parse(text: &str) -> Option<Self> {
                match text.to_ascii_lowercase().as_str() {
                    $($first $(| $other)* => Some(Self::$variant),)+
                    _ => None,
                }
            }

            fn show(&self) -> String {
                match self { $(Self::$variant => $first),+ }.to_owned()
            }
        }
    };
}

choices!(
    Microskills,
    "expects-microskills",
    Off = "off" | "false",
    Free = "envfacts" | "on" | "true",
    Both = "envfacts+distiller",
    Distiller = "distiller"
);
choices!(
    Toolprune,
    "expects-toolprune",
    Off = "off" | "false",
    Propose = "propose",
    Auto = "auto" | "on" | "true",
    Shadow = "shadow"
);
choices!(
    Loopguard,
    "expects-loopguard",
    Off = "off" | "false",
    Nudge = "nudge" | "on" | "true",
    Shadow = "shadow"
);
choices!(
    impl Preset,
    "expects-preset",
    Conservative = "conservative",
    Default = "default",
    Aggressive = "aggressive"
);
choices!(
    Currency,
    "expects-currency",
    Usd = "usd" | "$" | "dollar" | "dollars",
    Cny = "cny" | "rmb" | "yuan" | "¥" | "￥" | "元"
);

choices!(
    Offpeak,
    "expects-offpeak",
    Off = "off" | "false",
    Wait = "wait" | "on" | "true"
);
choices!(
    Effort,
    "expects-effort",
    Off = "off" | "false" | "",
    NoReasoning = "none",
    Minimal = "minimal",
    Low = "low",
    Medium = "medium",
    High = "high",
    ExtraHigh = "xhigh",
    Max = "max"
);
choices!(
    Summary,
    "expects-summary",
    Auto = "auto",
    On = "on" | "true" | "yes" | "1",
    Off = "off" | "false" | "no" | "0"
);
choices!(
    Language,
    "expects-language",
    Auto = "auto",
    English = "en" | "english" | "en-us" | "en_us",
    Chinese = "zh" | "zh-cn" | "zh_cn" | "zh-hans" | "cn" | "chinese" | "中文"
);

impl Microskills {
    pub fn has_free_facts(self) -> bool {
        matches!(self, Self::Free | Self::Both)
    }

    pub fn has_distiller(self) -> bool {
        matches!(self, Self::Distiller | Self::Both)
    }
}

impl Value for bool {
    const EXPECTS: &'static str = "expects-switch";

    fn parse(text: &str) -> Option<Self> {
        match text.to_ascii_lowercase().as_str() {
            "on" | "true" | "yes" | "1" => Some(true),
            "off" | "false" | "no" | "0" => Some(false),
            _ => None,
        }
    }

    fn show(&self) -> String {
        if *self { "on" } else { "off" }.to_owned()
    }
}

impl Value for u32 {
    const EXPECTS: &'static str = "expects-count";

    fn parse(text: &str) -> Option<Self> {
        let (digits, scale) = text
            .strip_suffix(['k', 'K'])
            .map_or((text, 1.0), |digits| (digits, 1000.0));
        let number = digits.parse::<f64>().ok()? * scale;
        (number.fract() == 0.0 && (1.0..=f64::from(u32::MAX)).contains(&number))
            .then_some(number as u32)
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CompactAt {
    Off,
    Auto,
    /// It has a floor, since a forgotten `k` would compact a session again and again.
    Tokens(u32),
}

impl Value for CompactAt {
    const EXPECTS: &'static str = "expects-compact-at";

    fn parse(text: &str) -> Option<Self> {
        if ["auto", "on", "true"]
            .iter()
            .any(|auto| text.eq_ignore_ascii_case(auto))
        {
            return Some(Self::Auto);
        }
        match Option::<u32>::parse(text)? {
            None => Some(Self::Off),
            Some(tokens) => (tokens >= 1000).then_some(Self::Tokens(tokens)),
        }
    }

    fn show(&self) -> String {
        match self {
            Self::Off => "off".to_owned(),
            Self::Auto => "auto".to_owned(),
            Self::Tokens(tokens) => tokens.show(),
        }
    }
}

impl Value for String {
    const EXPECTS: &'static str = "expects-name";

    fn parse(text: &str) -> Option<Self> {
        (!text.contains(char::is_whitespace)).then(|| text.to_owned())
    }

    fn show(&self) -> String {
        self.clone()
    }
}

impl Value for Vec<String> {
    const EXPECTS: &'static str = "expects-names";

    fn parse(text: &str) -> Option<Self> {
        Some(
            text.split([',', '，', ' '])
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    fn show(&self) -> String {
        self.join(",")
    }
}

impl<T: Value> Value for Option<T> {
    const EXPECTS: &'static str = T::EXPECTS;

    fn parse(text: &str) -> Option<Self> {
        let is_off = ["", "off", "none", "false"]
            .iter()
            .any(|off| text.eq_ignore_ascii_case(off));
        if is_off {
            Some(None)
        } else {
            T::parse(text).map(Some)
        }
    }

    fn show(&self) -> String {
        self.as_ref().map_or("off".to_owned(), T::show)
    }
}

/// An amount with no currency is in that of the `currency` setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub value: f64,
    pub currency: Option<Currency>,
}

impl Value for Amount {
    const EXPECTS: &'static str = "expects-amount";

    fn parse(text: &str) -> Option<Self> {
        let number = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '.');
        let unit = text.replacen(number, "", 1);
        let currency = if unit.is_empty() {
            None
        } else {
            Some(Currency::parse(unit.trim())?)
        };
        // A comma before one or two digits is a decimal point. Before three it could be either, and is refused.
        let has_decimal_comma = number
            .split_once(',')
            .is_some_and(|(_, cents)| (1..=2).contains(&cents.len()));
        let value = number
            .replacen(',', if has_decimal_comma { "." } else { "," }, 1)
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite() && *value > 0.0)?;
        Some(Self { value, currency })
    }

    fn show(&self) -> String {
        format!(
            "{}{}",
            self.value,
            self.currency
                .map(|currency| currency.show())
                .unwrap_or_default()
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Money(pub f64, pub Currency);

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.1 == Currency::Usd { '$' } else { '¥' };
        let amount = self.0.abs();
        let decimals = if amount == 0.0 || amount >= 0.1 { 2 } else { 4 };
        let minus = if self.0 < 0.0 { "-" } else { "" };
        out.pad(&format!("{minus}{sign}{amount:.decimals$}"))
    }
}
