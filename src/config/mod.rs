//! Follows TokenEconomizer's settings and their layers, less those that DSH makes needless, plus budgets.

mod budgets;
mod checkout;
mod key;
mod layers;
mod problem;
pub mod thresholds;
pub mod typed;
mod values;

pub use budgets::{Counted, Limit, Period};
pub use checkout::{CHECKOUT_KEYS, CheckoutProblem};
pub use key::{Holds, Key, Listed, Tried, is_global};
pub use layers::{Entries, Resolved, Source, entries_of};
pub use problem::{Expected, Problem, Warning};
pub use thresholds::{Preset, THRESHOLDS, Threshold};
pub use values::{
    Amount, CompactAt, Currency, Effort, Language, Loopguard, Microskills, Money, Offpeak, Summary,
    Toolprune, Value,
};

use Holds::{Budget, Globally, PerRepository};
use Listed::{Everyday, OnRequest};
use thresholds::Pinned;

/// How sizes become tokens wherever the provider's own count is not at hand.
pub const BYTES_PER_TOKEN: usize = 4;

macro_rules! settings {
    ($($name:ident: $kind:ty = $default:literal, $listed:expr, $holds:expr, $tried:expr, $help:literal;)+) => {
        #[derive(Clone, Debug)]
        pub struct Settings {
            $(pub $name: $kind,)+
            /// Loop guard thresholds that the user fixed.
            pub pinned: Pinned,
            /// What is left of the budget of the `te trial run` that started this DSH.
            pub trial_allowance: Option<Amount>,
        }

        pub const KEYS: &[Key] = &[$(Key {
            name: stringify!($name),
            default: $default,
            expects: <$kind>::EXPECTS,
            listed: $listed,
            holds: $holds,
            tried: $tried,
            help: $help,
        }),+];

        impl Default for Settings {
            fn default() -> Self {
                Self {
                    $($name: Value::parse($default).expect("a default is valid"),)+
                    pinned: Pinned::default(),
                    trial_allowance: None,
                }
            }
        }

        impl Settings {
            /// `None` for a threshold of the guard's, which has no one value until it is pinned.
            pub fn show(&self, key: &str) -> Option<String> {
                match key {
                    $(stringify!($name) => Some(self.$name.show()),)+
                    _ => None,
                }
            }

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
    enabled: bool = "on", Everyday, PerRepository, Tried::Never,
        "Off stops everything in a repository but its budgets, learning included. Its spending is still reported.";
    shadow: bool = "off", OnRequest, PerRepository, Tried::Everything,
        "Decide and record, but change no request.";
    microskills: Microskills = "envfacts", OnRequest, PerRepository, Tried::Facts,
        "Which facts are taught. The distiller calls a model.";
    microskills_max_facts: u32 = "4", OnRequest, PerRepository, Tried::Facts,
        "Lines of learned facts that a session gets.";
    microskills_max_tokens: u32 = "150", OnRequest, PerRepository, Tried::Facts,
        "The size of those lines with their frame, at 4 bytes a token.";
    microskills_propose_every: u32 = "3", OnRequest, PerRepository, Tried::Distiller,
        "Sessions between two requests to the distiller.";
    toolprune: Toolprune = "auto", OnRequest, PerRepository, Tried::Tools,
        "Whether unused tools are hidden, or only proposed.";
    toolprune_evidence: u32 = "10", OnRequest, PerRepository, Tried::Tools,
        "Prompts without a use that are enough to hide a tool.";
    toolprune_min_sessions: u32 = "2", OnRequest, PerRepository, Tried::Tools,
        "Sessions that those prompts must span.";
    toolprune_sessions: u32 = "5", OnRequest, PerRepository, Tried::Tools,
        "Sessions without a use that are enough, however short.";
    toolprune_protect: Vec<String> = "", OnRequest, PerRepository, Tried::Tools,
        "Tools, servers and families that are never hidden.";
    loopguard: Loopguard = "nudge", OnRequest, PerRepository, Tried::Guard,
        "Whether a looping agent is nudged.";
    loopguard_aggr: Preset = "default", OnRequest, PerRepository, Tried::Guard,
        "How soon the guard speaks.";
    loopguard_nudges: u32 = "1", OnRequest, PerRepository, Tried::Guard,
        "Nudges in a turn before the person is told instead.";
    loopguard_judge: bool = "off", OnRequest, PerRepository, Tried::Judge,
        "Ask a model whether a long turn is stuck, and to word the nudge.";
    paid_model: Option<String> = "off", OnRequest, PerRepository, Tried::Judge,
        "The model for te's own calls, if not the session's.";
    currency: Currency = "usd", Everyday, Globally, Tried::Never,
        "For reports, and for a budget typed without one, which then keeps it.";
    budget_turn: Option<Amount> = "off", OnRequest, Budget(Limit::Turn), Tried::Never,
        "Stop a turn, with its subagents, once it has cost this much.";
    budget_session: Option<Amount> = "off", OnRequest, Budget(Limit::Session), Tried::Never,
        "Stop a session, with its subagents, once it has cost this much.";
    budget_job: Option<Amount> = "off", OnRequest, Budget(Limit::Job), Tried::Never,
        "Stop every session of the CI job that TE_JOB names once they have cost this much.";
    budget_day: Option<Amount> = "off", Everyday, Budget(Limit::Day), Tried::Never,
        "Stop every session once all of them have cost this much today.";
    budget_month: Option<Amount> = "off", Everyday, Budget(Limit::Month), Tried::Never,
        "Stop every session once all of them have cost this much this month.";
    budget_steps: Option<u32> = "off", OnRequest, Budget(Limit::Steps), Tried::Never,
        "Stop a turn, with its subagents, after this many requests.";
    compact_at: CompactAt = "auto", Everyday, PerRepository, Tried::Compaction,
        "Have DSH compact a session when that pays, or when its context has this many tokens.";
    model: Option<String> = "off", Everyday, PerRepository, Tried::Route,
        "The model of new sessions, unless you pick one in the session. Off leaves it to DSH.";
    effort: Effort = "off", Everyday, PerRepository, Tried::Route,
        "The reasoning effort of new sessions, unless you pick one in the session. Off leaves it to DSH.";
    subagent_effort: Effort = "off", OnRequest, PerRepository, Tried::Route,
        "The reasoning effort of new subagents, in place of their parent's.";
    subagent_model: Option<String> = "off", OnRequest, PerRepository, Tried::Route,
        "The model of new subagents, from their parent's provider.";
    offpeak: Offpeak = "off", Everyday, PerRepository, Tried::Never,
        "Whether headless, scheduled and goal turns wait until peak hours end.";
    summary: Summary = "auto", OnRequest, PerRepository, Tried::Never,
        "End a headless run with its cost on stderr. Auto does so where CI is set.";
    language: Language = "auto", OnRequest, Globally, Tried::Never,
        "The language of what you read. Auto follows the system, or DSH's window.";
}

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
                let expects = match Key::named(&key).map_or("", |known| known.expects) {
                    Amount::EXPECTS => Amount::expected_for(text),
                    other => other,
                };
                self.assign(&key, text)
                    .ok_or_else(|| bad(Expected::Kind(expects)))?
            }
        };
        Ok((key, value))
    }

    pub fn guard(&self) -> thresholds::Options {
        thresholds::Options {
            preset: self.loopguard_aggr,
            pinned: self.pinned,
            nudges: self.loopguard_nudges,
            has_judge: self.loopguard_judge,
        }
    }
}

pub fn normal_key(typed: &str) -> String {
    typed::word(typed).replace('-', "_")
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
    // Every hook comes here for each setting, and is spared the list below.
    if Key::named(&key).is_some() {
        return Ok(key);
    }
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
