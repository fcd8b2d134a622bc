//! The kinds of value that a setting can have, read from text in any letter case.

use super::{Preset, typed};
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
                match typed::word(text).as_str() {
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
    Usd = "usd" | "$" | "dollar" | "dollars" | "us$" | "美元" | "美金" | "刀",
    Cny = "cny" | "rmb" | "yuan" | "¥" | "元" | "块" | "块钱" | "人民币" | "元人民币"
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
        match typed::word(text).as_str() {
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
        typed::count(text)
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompactAt {
    Off,
    Auto,
    /// It has a floor, since a forgotten `k` would compact a session again and again.
    Tokens(u32),
}

impl Value for CompactAt {
    const EXPECTS: &'static str = "expects-compact-at";

    fn parse(text: &str) -> Option<Self> {
        if matches!(typed::word(text).as_str(), "auto" | "on" | "true") {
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
            text.split([',', '，', '、', ' ', '\u{3000}'])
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
        if matches!(typed::word(text).as_str(), "" | "off" | "none" | "false") {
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

impl Amount {
    /// The id of the message that says what to type in place of this.
    pub fn expected_for(text: &str) -> &'static str {
        if typed::has_unclear_comma(text) {
            "expects-amount-without-comma"
        } else {
            Self::EXPECTS
        }
    }
}

impl Value for Amount {
    const EXPECTS: &'static str = "expects-amount";

    fn parse(text: &str) -> Option<Self> {
        let (value, currency) = typed::money(text)?;
        (value > 0.0).then_some(Self { value, currency })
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

impl Money {
    pub fn as_setting(self) -> String {
        format!("{}{}", self.0, self.1.show())
    }
}

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.1 == Currency::Usd { '$' } else { '¥' };
        let amount = self.0.abs();
        let decimals = if amount == 0.0 || amount >= 0.1 { 2 } else { 4 };
        let minus = if self.0 < 0.0 { "-" } else { "" };
        out.pad(&format!("{minus}{sign}{amount:.decimals$}"))
    }
}
