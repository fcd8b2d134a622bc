//! Follows TokenEconomizer's settings and their layers, less those that DSH makes needless, plus budgets.

mod layers;
mod values;

pub use layers::{Entries, Resolved, Source, entries_of};
pub use values::{Amount, ContextSize, Currency, Loopguard, Microskills, Money, Toolprune, Value};

pub use crate::loopguard::{Preset, THRESHOLDS, Threshold};

use crate::loopguard::{self, Pinned};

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
            /// Loop guard thresholds that the user fixed.
            pub pinned: Pinned,
        }

        pub const KEYS: &[Key] =
            &[$(Key { name: stringify!($name), default: $default, expects: <$kind>::EXPECTS, help: $help }),+];

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: Value::parse($default).expect("a default is valid"),)+ pinned: Pinned::default() }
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

fn expects(threshold: &Threshold) -> String {
    if threshold.whole {
        u32::EXPECTS.to_owned()
    } else {
        format!("a number from {} to {}", threshold.least, threshold.most)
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
                let value = known.parse(text).ok_or_else(|| bad(&expects(known)))?;
                (known.pin)(&mut self.pinned, value);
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

    pub fn guard(&self) -> loopguard::Options {
        loopguard::Options {
            preset: self.loopguard_aggr,
            pinned: self.pinned,
            nudges: self.loopguard_nudges,
            has_judge: self.loopguard_judge,
        }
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
