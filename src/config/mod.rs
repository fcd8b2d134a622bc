//! Follows TokenEconomizer's settings and their layers, less those that DSH makes needless, plus budgets.

mod layers;
mod values;

pub use layers::{Entries, Resolved, Source, entries_of};
pub use values::{
    Amount, ContextSize, Currency, Loopguard, Microskills, Money, Preset, Toolprune, Value,
};

use std::collections::BTreeMap;

/// How sizes become tokens wherever the provider's own count is not at hand.
pub const BYTES_PER_TOKEN: usize = 4;

pub struct Key {
    pub name: &'static str,
    pub default: &'static str,
    pub expects: &'static str,
    pub help: &'static str,
}

macro_rules! settings {
    ($($name:ident: $kind:ty = $default:literal, $help:literal;)+) => {
        #[derive(Clone, Debug)]
        pub struct Settings {
            $(pub $name: $kind,)+
            /// Loop guard thresholds that the user fixed, by their names in `THRESHOLDS`.
            pub pinned: BTreeMap<&'static str, f64>,
        }

        pub const KEYS: &[Key] =
            &[$(Key { name: stringify!($name), default: $default, expects: <$kind>::EXPECTS, help: $help }),+];

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: Value::parse($default).expect("a default is valid"),)+ pinned: BTreeMap::new() }
            }
        }

        impl Settings {
            /// The value as it is shown, or `None` if it is not valid.
            fn assign(&mut self, key: &str, text: &str) -> Option<String> {
                match key {
                    $(stringify!($name) => {
                        self.$name = Value::parse(text)?;
                        Some(self.$name.show())
                    })+
                    _ => None,
                }
            }
        }
    };
}

settings! {
    enabled: bool = "on", "Off stops everything in a repository, learning included. Its spending is still reported.";
    shadow: bool = "off", "Decide and record, but change no request.";
    microskills: Microskills = "envfacts", "Which facts are taught. The distiller calls a model.";
    microskills_max_facts: u32 = "4", "Lines of learned facts that a session gets.";
    microskills_max_tokens: u32 = "150", "The size of those lines with their frame, at 4 bytes a token.";
    microskills_propose_every: u32 = "3", "Sessions between two requests to the distiller.";
    toolprune: Toolprune = "auto", "Whether unused tools are hidden, or only proposed.";
    toolprune_evidence: u32 = "10", "Prompts without a use that are enough to hide a tool.";
    toolprune_min_sessions: u32 = "2", "Sessions that those prompts must span.";
    toolprune_sessions: u32 = "5", "Sessions without a use that are enough, however short.";
    toolprune_protect: Vec<String> = "", "Tools, servers and families that are never hidden.";
    loopguard: Loopguard = "nudge", "Whether a looping agent is nudged.";
    loopguard_aggr: Preset = "default", "How soon the guard speaks.";
    loopguard_nudges: u32 = "1", "Nudges in a turn before the person is told instead.";
    loopguard_judge: bool = "off", "Ask a model whether a long turn is stuck, and to word the nudge.";
    paid_model: Option<String> = "off", "The model for te's own calls, if not the session's.";
    currency: Currency = "usd", "For reports, and for a budget typed without one, which then keeps it.";
    budget_turn: Option<Amount> = "off", "Stop a turn, with its subagents, once it has cost this much.";
    budget_session: Option<Amount> = "off", "Stop a session, with its subagents, once it has cost this much.";
    budget_day: Option<Amount> = "off", "Stop every session once all of them have cost this much today.";
    budget_steps: Option<u32> = "off", "Stop a turn, with its subagents, after this many requests.";
    compact_at: Option<ContextSize> = "off", "Have DSH compact a session whose context has this many tokens.";
}

/// Settings that make sense only for all repositories at once.
pub const GLOBAL_KEYS: &[&str] = &["budget_day", "currency"];
pub const THRESHOLD_PREFIX: &str = "loopguard.";

pub struct Threshold {
    pub name: &'static str,
    pub least: f64,
    pub most: f64,
    pub whole: bool,
    /// Conservative, default and aggressive.
    pub presets: [f64; 3],
    pub help: &'static str,
}

const fn count(name: &'static str, presets: [f64; 3], help: &'static str) -> Threshold {
    Threshold {
        name,
        least: 1.0,
        most: 100_000.0,
        whole: true,
        presets,
        help,
    }
}

const fn ratio(
    name: &'static str,
    least: f64,
    most: f64,
    presets: [f64; 3],
    help: &'static str,
) -> Threshold {
    Threshold {
        name,
        least,
        most,
        whole: false,
        presets,
        help,
    }
}

pub const THRESHOLDS: &[Threshold] = &[
    count(
        "same_failure",
        [7.0, 5.0, 4.0],
        "Times that one failure comes in 20 calls; 2 more with edits between.",
    ),
    count(
        "nothing_new",
        [9.0, 7.0, 6.0],
        "Calls among the last 10 that bring nothing new.",
    ),
    count(
        "same_result",
        [5.0, 3.0, 2.0],
        "Times in 10 calls that one call returns a result already seen.",
    ),
    count(
        "counter_calls",
        [30.0, 20.0, 15.0],
        "Calls in a row that differ only by a number and return next to nothing.",
    ),
    count(
        "min_turns",
        [28.0, 20.0, 14.0],
        "Calls before the backstop can call a turn stuck.",
    ),
    count(
        "edit_churn",
        [5.0, 4.0, 3.0],
        "Edits to one file that count as churn.",
    ),
    count(
        "distinct_edit_files",
        [3.0, 3.0, 3.0],
        "Edited files that count as churn.",
    ),
    count(
        "error_outputs",
        [8.0, 6.0, 4.0],
        "Failures before a turn can be stuck.",
    ),
    ratio(
        "stagnation",
        0.0,
        1.0,
        [0.3, 0.2, 0.12],
        "The share of failures that must be repeats.",
    ),
    ratio(
        "envelope_pct",
        1.0,
        100.0,
        [90.0, 90.0, 90.0],
        "The percentile of healthy turn lengths.",
    ),
    ratio(
        "envelope_margin",
        0.1,
        100.0,
        [1.5, 1.25, 1.0],
        "The envelope is that percentile times this.",
    ),
    count(
        "envelope_min_samples",
        [7.0, 5.0, 3.0],
        "Healthy turns before the envelope is trusted.",
    ),
    ratio(
        "backstop_mult",
        0.1,
        100.0,
        [3.5, 2.5, 1.8],
        "Envelopes after which the backstop acts.",
    ),
    ratio(
        "judge_confidence",
        0.0,
        1.0,
        [0.85, 0.7, 0.55],
        "How sure the judge must be.",
    ),
    count(
        "gate_min_turns",
        [24.0, 18.0, 12.0],
        "Calls before the judge is asked.",
    ),
    count(
        "gate_error_outputs",
        [8.0, 8.0, 8.0],
        "Failures that wake the judge when none repeats.",
    ),
];

impl Threshold {
    pub fn expects(&self) -> String {
        if self.whole {
            u32::EXPECTS.to_owned()
        } else {
            format!("a number from {} to {}", self.least, self.most)
        }
    }
}

impl Settings {
    /// Sets one value. Gives the key and the value as they are stored, or says what is wrong.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(String, String), String> {
        let (key, text) = (known_key(key)?, text.trim());
        let bad = |expects: &str| format!("{key} cannot be {text:?}: it takes {expects}");
        let value = match THRESHOLDS
            .iter()
            .find(|known| key.strip_prefix(THRESHOLD_PREFIX) == Some(known.name))
        {
            Some(known) => {
                let fits = |value: &f64| {
                    (known.least..=known.most).contains(value)
                        && (!known.whole || value.fract() == 0.0)
                };
                let value = text
                    .parse()
                    .ok()
                    .filter(fits)
                    .ok_or_else(|| bad(&known.expects()))?;
                self.pinned.insert(known.name, value);
                value.to_string()
            }
            None => {
                let expects = KEYS
                    .iter()
                    .find(|known| known.name == key)
                    .map_or("", |known| known.expects);
                self.assign(&key, text).ok_or_else(|| bad(expects))?
            }
        };
        Ok((key, value))
    }

    /// The pinned value, or else the preset's.
    pub fn threshold(&self, name: &str) -> f64 {
        let preset = || {
            THRESHOLDS
                .iter()
                .find(|known| known.name == name)
                .expect("a known threshold")
                .presets
        };
        self.pinned
            .get(name)
            .copied()
            .unwrap_or_else(|| preset()[self.loopguard_aggr as usize])
    }

    pub fn money(&self, amount: Amount) -> Money {
        Money(amount.value, amount.currency.unwrap_or(self.currency))
    }

    /// A money budget as it is stored, so that a later change of `currency` does not move it.
    pub fn budget_with_unit(&self, key: &str) -> Option<String> {
        let budgets = [
            ("budget_turn", self.budget_turn),
            ("budget_session", self.budget_session),
            ("budget_day", self.budget_day),
        ];
        let Money(value, currency) =
            self.money(budgets.into_iter().find(|(name, _)| *name == key)?.1?);
        Some(
            Amount {
                value,
                currency: Some(currency),
            }
            .show(),
        )
    }
}

pub fn normal_key(typed: &str) -> String {
    typed.trim().to_ascii_lowercase().replace('-', "_")
}

/// The key's own spelling, or a message that suggests the nearest one.
pub fn known_key(typed: &str) -> Result<String, String> {
    let key = normal_key(typed);
    let thresholds = THRESHOLDS
        .iter()
        .map(|known| format!("{THRESHOLD_PREFIX}{}", known.name));
    let names = KEYS
        .iter()
        .map(|known| known.name.to_owned())
        .chain(thresholds);
    if names.clone().any(|name| name == key) {
        return Ok(key);
    }
    let nearest = names
        .map(|name| (strsim::jaro_winkler(&name, &key), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    Err(match nearest {
        Some((likeness, name)) if likeness > 0.8 => {
            format!("there is no setting {typed:?}; did you mean {name}?")
        }
        _ => format!("there is no setting {typed:?}; `te config show` lists them"),
    })
}
