//! Words how sessions have gone since steps were taken.

use super::edits::as_setting;
use crate::cli::money::figures::list;
use crate::environment::local_day;
use crate::fold::Folded;
use crate::money::trial::Signs;
use crate::report::Scope;
use crate::report::plan::{BeforeAndSince, Outcome, Taken};
use crate::say;
use serde_json::{Value, json};

pub struct Since {
    /// Of the first step.
    taken_ms: i64,
    settings: Vec<String>,
    outcomes: BeforeAndSince,
}

impl Since {
    pub fn of(taken: &[Taken], scope: &Scope, logs: &[Folded]) -> Option<Self> {
        let taken_ms = taken.first()?.time_ms;
        let edits = taken.iter().flat_map(|step| &step.edits);
        Some(Self {
            taken_ms,
            settings: edits.map(as_setting).collect(),
            outcomes: BeforeAndSince::of(taken_ms, scope, logs),
        })
    }

    pub fn heading(&self) -> String {
        say!(
            "since-heading",
            day = local_day(self.taken_ms).to_string(),
            settings = list(self.settings.iter().cloned())
        )
    }

    pub fn lines(&self, scope: &Scope) -> Vec<String> {
        let BeforeAndSince { before, since } = &self.outcomes;
        if since.prompts == 0 {
            return vec![say!("since-no-session")];
        }
        let cost = |outcome: &Outcome| match outcome.per_prompt() {
            Some(cost) => say!(
                "since-cost",
                cost = scope.money(cost),
                count = outcome.prompts
            ),
            None => "-".to_owned(),
        };
        let line = |what: String, figure: &dyn Fn(&Outcome) -> String| {
            say!(
                "since-line",
                what = what,
                before = figure(before),
                since = figure(since)
            )
        };
        let sign = |what: String, count: fn(&Signs) -> u32| {
            line(what, &|outcome| {
                say!(
                    "since-count",
                    count = count(&outcome.signs),
                    of = outcome.signs.turns
                )
            })
        };
        vec![
            line(say!("since-per-prompt"), &cost),
            sign(say!("trial-failing"), |signs| signs.failing),
            sign(say!("trial-interrupted"), |signs| signs.interrupted),
            sign(say!("trial-looped"), |signs| signs.looped),
            say!("since-no-trial"),
        ]
    }

    pub fn to_json(&self) -> Value {
        let outcome = |outcome: &Outcome| {
            json!({
                "prompts": outcome.prompts,
                "cost_per_prompt_usd": outcome.per_prompt().map(|cost| cost.usd),
                "signs": outcome.signs,
            })
        };
        json!({
            "time_ms": self.taken_ms,
            "settings": self.settings,
            "before": outcome(&self.outcomes.before),
            "since": outcome(&self.outcomes.since),
            "is_trial": false,
        })
    }
}
