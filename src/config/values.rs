//! The kinds of value that a setting can have, read from text in any letter case.

use crate::loopguard::Preset;
use serde::{Deserialize, Serialize};
use std::fmt;

pub trait Value: Sized {
    /// What may be typed, for messages and the manual.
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
    "off, envfacts, envfacts+distiller or distiller",
    Off = "off" | "false",
    Free = "envfacts" | "on" | "true",
    Both = "envfacts+distiller",
    Distiller = "distiller"
);
choices!(
    Toolprune,
    "off, propose, auto or shadow",
    Off = "off" | "false",
    Propose = "propose",
    Auto = "auto" | "on" | "true",
    Shadow = "shadow"
);
choices!(
    Loopguard,
    "off, nudge or shadow",
    Off = "off" | "false",
    Nudge = "nudge" | "on" | "true",
    Shadow = "shadow"
);
choices!(
    impl Preset,
    "conservative, default or aggressive",
    Conservative = "conservative",
    Default = "default",
    Aggressive = "aggressive"
);
choices!(
    Currency,
    "usd or cny",
    Usd = "usd" | "$" | "dollar" | "dollars",
    Cny = "cny" | "rmb" | "yuan" | "¥" | "￥" | "元"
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
    const EXPECTS: &'static str = "on or off";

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
    const EXPECTS: &'static str = "a whole number from 1";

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

/// In tokens. It has a floor, since a forgotten `k` would compact a session again and again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContextSize(pub u32);

impl Value for ContextSize {
    const EXPECTS: &'static str = "a number of tokens from 1k, such as 150k";

    fn parse(text: &str) -> Option<Self> {
        u32::parse(text).filter(|tokens| *tokens >= 1000).map(Self)
    }

    fn show(&self) -> String {
        self.0.show()
    }
}

impl Value for String {
    const EXPECTS: &'static str = "a name";

    fn parse(text: &str) -> Option<Self> {
        (!text.contains(char::is_whitespace)).then(|| text.to_owned())
    }

    fn show(&self) -> String {
        self.clone()
    }
}

impl Value for Vec<String> {
    const EXPECTS: &'static str = "names or globs, with commas between";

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
    const EXPECTS: &'static str = "an amount above 0, such as 2.50, 5usd or 30cny";

    fn parse(text: &str) -> Option<Self> {
        let number = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '.');
        let unit = text.replacen(number, "", 1);
        let currency = if unit.is_empty() {
            None
        } else {
            Some(Currency::parse(unit.trim())?)
        };
        let value = number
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Money(pub f64, pub Currency);

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.1 == Currency::Usd { '$' } else { '¥' };
        let decimals = if self.0 == 0.0 || self.0 >= 0.1 { 2 } else { 4 };
        out.pad(&format!("{sign}{:.decimals$}", self.0 + 0.0))
    }
}
