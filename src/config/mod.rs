//! Follows TokenEconomizer's settings and their layers, less those that DSH makes needless, plus budgets.

mod checkout;
mod layers;
mod problem;
mod values;

pub use checkout::{CHECKOUT_KEYS, CheckoutProblem};
pub use layers::{Entries, Resolved, Source, entries_of};
pub use problem::{Expected, Problem, Warning};
pub use values::{
    Amount, CompactAt, Currency, Effort, Language, Loopguard, Microskills, Money, Offpeak, Summary,
    Toolprune, Value,
};

pub use crate::loopguard::{Preset, THRESHOLDS, Threshold};

use crate::loopguard::{self, Pinned};

/// How sizes become tokens wherever the provider's own count is not at hand.
pub const BYTES_PER_TOKEN: usize = 4;

pub struct Key {
    pub name: &'static str,
    pub default: &'static str,
    /// The id of the message that says what may be typed.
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
    budget_month: Option<Amount> = "off", "Stop every session once all of them have cost this much this month.";
    budget_steps: Option<u32> = "off", "Stop a turn, with its subagents, after this many requests.";
    compact_at: CompactAt = "auto", "Have DSH compact a session when that pays, or when its context has this many tokens.";
    effort: Effort = "off", "The reasoning effort of new sessions, unless you chose one in DSH.";
    subagent_effort: Effort = "off", "The reasoning effort of new subagents, in place of their parent's.";
    subagent_model: Option<String> = "off", "The model of new subagents, from their parent's provider.";
    offpeak: Offpeak = "off", "Whether headless, scheduled and goal turns wait until peak hours end.";
    summary: Summary = "auto", "End a headless run with its cost on stderr. Auto does so where CI is set.";
    language: Language = "auto", "The language of what you read. Auto follows the system, or DSH's window.";
}

/// Settings that make sense only for all repositories at once.
pub const GLOBAL_KEYS: &[&str] = &["budget_day", "budget_month", "currency", "language"];
pub const THRESHOLD_PREFIX: &str = "loopguard.";

impl Settings {
    /// Sets one value. Gives the key and the value as they are stored, or says what is wrong.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(String, String), Problem> {
        let key = known_key(key)?;
        let text = unquoted(text);
        let bad = |expected| Problem::BadValue {
            key: key.clone(),
            text: text.to_owned(),
            expected,
        };
        let value = match THRESHOLDS
            .iter()
            .find(|known| key.strip_prefix(THRESHOLD_PREFIX) == Some(known.name))
        {
            Some(known) => {
                let value = known.parse(text).ok_or_else(|| bad(Expected::of(known)))?;
                (known.pin)(&mut self.pinned, value);
                value.to_string()
            }
            None => {
                let expects = KEYS
                    .iter()
                    .find(|known| known.name == key)
                    .map_or("", |known| known.expects);
                self.assign(&key, text)
                    .ok_or_else(|| bad(Expected::Kind(expects)))?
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

    pub fn has_money_budget(&self) -> bool {
        self.budget_turn.is_some() || self.budget_session.is_some() || self.has_period_budget()
    }

    pub fn has_period_budget(&self) -> bool {
        self.budget_day.is_some() || self.budget_month.is_some()
    }

    pub fn has_budget(&self) -> bool {
        self.has_money_budget() || self.budget_steps.is_some()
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
            ("budget_month", self.budget_month),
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

/// Windows' `set` and Docker's env files leave the quotes in a value.
fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(text, str::trim)
}

/// The key's own spelling. `budgetDay`, `budget.day` and `day_budget` can each mean only one thing.
pub fn known_key(typed: &str) -> Result<String, Problem> {
    let key = normal_key(typed);
    let thresholds = THRESHOLDS
        .iter()
        .map(|known| format!("{THRESHOLD_PREFIX}{}", known.name));
    let names: Vec<String> = KEYS
        .iter()
        .map(|known| known.name.to_owned())
        .chain(thresholds)
        .collect();
    if names.contains(&key) {
        return Ok(key);
    }
    let letters = |name: &str| name.replace(['_', '.', ' '], "");
    let turned = key
        .strip_suffix("_budget")
        .map(|period| format!("budget{period}"));
    let meant = turned.unwrap_or_else(|| letters(&key));
    if let Some(name) = names.iter().find(|name| letters(name) == meant) {
        return Ok(name.clone());
    }
    let likeness = |name: &String| strsim::jaro_winkler(name, &key);
    let nearest = names
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Err(Problem::UnknownKey {
        typed: typed.to_owned(),
        nearest: nearest.filter(|name| likeness(name) > 0.8),
    })
}
