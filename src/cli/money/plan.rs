//! Words the plan and its steps.

use super::figures::{list, percent};
use crate::cli::output::quoted;
use crate::mechanisms::compaction::Culprit;
use crate::money::usage::STEP_LIMIT;
use crate::report::Scope;
use crate::report::plan::{Change, Obstacle, Plan, Step};
use crate::say;
use crate::wording::effects;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct StepWords {
    pub title: String,
    /// What the user gives up.
    pub risk: String,
    /// What its figure rests on.
    pub basis: String,
    /// It takes the step, or helps with one that is done by hand.
    pub command: String,
}

impl StepWords {
    pub fn of(change: &Change, plan: &Plan, scope: &Scope) -> Self {
        let te = |arguments: String| say!("money-command", arguments = arguments);
        let pairs = change.settings().into_iter();
        let pairs = Vec::from_iter(pairs.map(|(key, value)| format!("{key}={}", quoted(value))));
        let take = te(match &scope.repository {
            _ if plan.is_whole => format!("save {}", change.topic()),
            Some(one) if !scope.is_from_exports() => {
                format!("config --repo {} set {}", one.key, pairs.join(" "))
            }
            _ => format!("config set --global {}", pairs.join(" ")),
        });
        let trial = || say!("risk-unknown", setting = pairs.join(" "));
        let (title, risk, basis, command) = match change {
            Change::OffPeak(model) => (
                say!("step-hours"),
                say!("risk-hours"),
                say!(
                    "basis-hours",
                    peak = scope.peak_hours(model).unwrap_or_default()
                ),
                take,
            ),
            Change::Compaction { sessions, also } => (
                say!("step-compaction"),
                match also.is_empty() {
                    true => say!("risk-compaction"),
                    false => say!("risk-compaction-and-rest"),
                },
                say!("basis-compaction", sessions = sessions),
                take,
            ),
            Change::Effort {
                from,
                to,
                spared,
                is_own_figure,
                is_on_deepseek,
            } => (
                say!("step-effort", from = from, to = to),
                if *from == "max" && *is_on_deepseek {
                    say!("risk-effort-max")
                } else {
                    trial()
                },
                match is_own_figure {
                    true => say!(
                        "basis-effort-own",
                        to = to,
                        from = from,
                        share = percent(*spared)
                    ),
                    false => say!(
                        "basis-effort-published",
                        from = from,
                        share = percent(*spared)
                    ),
                },
                take,
            ),
            Change::SubagentModel { from, to } => (
                say!("step-subagent-model", from = from, to = to),
                trial(),
                say!("basis-model", to = to),
                take,
            ),
            Change::Model { from, to } => (
                say!("step-model", from = from, to = to),
                trial(),
                say!("basis-model", to = to),
                take,
            ),
            Change::SteadyCache {
                provider,
                share_lost,
            } => (
                say!(
                    "step-cache",
                    provider = provider.clone().unwrap_or_else(|| say!("the-provider"))
                ),
                say!("risk-cache"),
                say!("basis-cache", share = percent(*share_lost)),
                scope.command("usage --by provider"),
            ),
            Change::SteadyPrefix(culprit) => (
                say!("step-prefix"),
                say!("risk-prefix"),
                changing_part(culprit),
                scope.command("why"),
            ),
            Change::CompactIn {
                repository,
                sessions,
            } => (
                say!("step-compaction-in", name = label_of(repository, scope)),
                say!("risk-compaction"),
                say!("basis-compaction", sessions = sessions),
                te(format!("config --repo {repository} set compact_at=auto")),
            ),
            Change::HideServers {
                repository,
                names,
                obstacle,
            } => (
                say!("step-servers"),
                say!("risk-servers"),
                say!("basis-servers", names = list(names.iter().cloned())),
                te(match obstacle {
                    Some(Obstacle::NotInstalled) => "install".to_owned(),
                    Some(Obstacle::NotLoaded) => "doctor".to_owned(),
                    Some(Obstacle::Setting(key, value)) => {
                        format!("config --repo {repository} set {key}={value}")
                    }
                    None => {
                        let names = Vec::from_iter(names.iter().map(|name| quoted(name)));
                        format!("tools --repo {repository} hide -- {}", names.join(" "))
                    }
                }),
            ),
            Change::FixFailures { repository, calls } => (
                say!("step-failures"),
                say!("risk-failures"),
                say!("basis-failures", count = calls),
                te(format!("facts --repo {repository}")),
            ),
            Change::StepLimit { sessions } => (
                say!("step-limit", limit = STEP_LIMIT),
                say!("risk-limit"),
                say!("basis-limit", sessions = sessions),
                te(format!("config set --global budget_steps={STEP_LIMIT}")),
            ),
        };
        Self {
            title,
            risk,
            basis,
            command,
        }
    }

    /// With where to start, for a step that is done by hand.
    pub fn basis_of(&self, step: &Step) -> String {
        match step.has_settings() {
            true => self.basis.clone(),
            false => say!(
                "save-basis-by-hand",
                basis = self.basis,
                command = self.command
            ),
        }
    }
}

fn label_of<'a>(key: &'a str, scope: &'a Scope) -> &'a str {
    let known = scope.index.repositories.get(key);
    known.map_or(key, |repository| &repository.label)
}

/// Names it, and says what to do.
pub fn changing_part(culprit: &Culprit) -> String {
    let (cause, remedy) = (effects::culprit(culprit), effects::remedy(culprit));
    say!("basis-prefix", cause = cause, remedy = remedy)
}

/// Each as `key=value`.
pub fn settings(change: &Change) -> Vec<String> {
    let pairs = change.settings().into_iter();
    pairs.map(|(key, value)| format!("{key}={value}")).collect()
}

/// What the plan's shares are shares of.
pub fn spent(plan: &Plan, scope: &Scope) -> String {
    let days = plan.days.map(|days| match days.last == scope.today() {
        true => say!("plan-last-days"),
        false => say!("plan-on-days", days = days.describe()),
    });
    let period = match days {
        Some(days) if scope.repository.is_none() => days,
        Some(days) => say!("plan-in-place", period = days, place = scope.describe()),
        None => scope.describe(),
    };
    say!(
        "plan-spent",
        cost = scope.money(plan.cost),
        worth = plan.is_worth,
        period = period
    )
}

/// What all the steps would take off what was spent.
pub fn headline(plan: &Plan, scope: &Scope) -> String {
    let spent = spent(plan, scope);
    match plan.steps.len() {
        _ if plan.cost.usd == 0.0 => say!("plan-no-spending"),
        0 => say!("plan-empty", spent = spent),
        count => say!(
            "plan-total",
            count = count,
            saving = scope.money(plan.saving()),
            share = percent(plan.share(plan.saving())),
            spent = spent
        ),
    }
}

/// What a reader of the steps must also know.
pub fn notes(plan: &Plan, scope: &Scope) -> Vec<String> {
    let already = say!(
        "plan-already",
        saving = scope.money(plan.already),
        share = percent(plan.share(plan.already)),
        spent = spent(plan, scope)
    );
    let obstacle = plan.obstacle.filter(|_| plan.has_settings());
    let billed = plan.billed;
    let saving = plan.steps.iter().map(|step| step.billed_saving).sum();
    let is_mixed = plan.is_worth && billed.usd > 0.0 && !plan.steps.is_empty();
    let notes = [
        is_mixed.then(|| {
            say!(
                "plan-billed",
                saving = scope.money(saving),
                cost = scope.money(billed)
            )
        }),
        (plan.already.usd > 0.0).then_some(already),
        plan.has_unpriced.then(|| say!("plan-unpriced")),
        obstacle.map(obstacle_note),
        (scope.is_from_exports() && !plan.steps.is_empty()).then(|| say!("plan-from-exports")),
    ];
    let overridden = |(repository, own): (&String, &BTreeMap<&str, String>)| {
        say!(
            "plan-overridden",
            name = label_of(repository, scope),
            repository = repository,
            settings = list(own.iter().map(|(key, value)| format!("{key}={value}"))),
            keys = Vec::from_iter(own.keys().copied()).join(" ")
        )
    };
    let notes = notes.into_iter().flatten();
    notes.chain(plan.overrides.iter().map(overridden)).collect()
}

pub fn obstacle_note(obstacle: Obstacle) -> String {
    let arguments = match obstacle {
        Obstacle::NotInstalled => return say!("plan-not-installed"),
        Obstacle::NotLoaded => "doctor".to_owned(),
        Obstacle::Setting(key, value) => format!("config set --global {key}={value}"),
    };
    say!("plan-not-acting", arguments = arguments)
}

/// A step in a sentence or two, with the command that goes with it.
pub fn advice(step: &Step, plan: &Plan, scope: &Scope) -> (String, String) {
    let words = StepWords::of(&step.change, plan, scope);
    let text = say!(
        "plan-advice",
        saving = scope.money(step.saving),
        title = words.title,
        basis = words.basis,
        risk = words.risk
    );
    (text, words.command)
}

pub fn to_json(plan: &Plan, scope: &Scope) -> Value {
    let step = |step: &Step| {
        let words = StepWords::of(&step.change, plan, scope);
        let is_published = matches!(
            step.change,
            Change::Effort {
                is_own_figure: false,
                ..
            }
        );
        json!({
            "topic": step.change.topic(),
            "settings": settings(&step.change),
            "saving_usd": step.saving.usd,
            "saving_cny": step.saving.cny,
            "assumption": if is_published { "published" } else { "own_sessions" },
            "title": words.title,
            "gives_up": words.risk,
            "basis": words.basis,
            "command": words.command,
        })
    };
    json!({
        "since": plan.days.map(|days| days.first).or(scope.since).map(|day| day.to_string()),
        "until": plan.days.map(|days| days.last).or(scope.until).map(|day| day.to_string()),
        "cost_usd": plan.cost.usd,
        "cost_cny": plan.cost.cny,
        "is_at_makers_prices": plan.is_worth,
        "is_estimate": true,
        "saving_usd": plan.saving().usd,
        "saving_cny": plan.saving().cny,
        "already_usd": plan.already.usd,
        "steps": Value::from_iter(plan.steps.iter().map(step)),
        "notes": notes(plan, scope),
    })
}
