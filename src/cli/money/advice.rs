//! Words each piece of advice, and gives the command that goes with it.

use super::figures::{list, tokens};
use super::scope::Scope;
use crate::say;
use crate::usage::STEP_LIMIT;
use crate::usage::advice::{Advice, Change, Obstacle};
use crate::usage::split::Amount;

pub struct Wording {
    /// For programs.
    pub topic: &'static str,
    pub text: String,
    pub command: String,
}

impl Wording {
    pub fn of(advice: &Advice, scope: &Scope) -> Self {
        let saving = saving(&advice.saving, scope);
        let change = what(&advice.change, scope);
        let arguments = arguments(&advice.change, scope);
        Self {
            topic: topic(&advice.change),
            text: say!("advice", saving = saving, change = change),
            command: say!("money-command", arguments = arguments),
        }
    }
}

fn saving(saving: &Amount, scope: &Scope) -> String {
    let cost = scope.money(saving.cost);
    let unpriced = tokens(saving.unpriced_tokens);
    match (saving.cost.usd > 0.0, saving.unpriced_tokens > 0.0) {
        (true, true) => say!("saving-in-both", cost = cost, tokens = unpriced),
        (false, true) => say!("saving-in-tokens", tokens = unpriced),
        (_, false) => say!("saving-in-money", cost = cost),
    }
}

fn topic(change: &Change) -> &'static str {
    match change {
        Change::SmallerModel {
            for_subagents: false,
            ..
        } => "model",
        Change::SmallerModel {
            for_subagents: true,
            ..
        } => "subagent_model",
        Change::LowEffort {
            for_subagents: false,
        } => "effort",
        Change::LowEffort {
            for_subagents: true,
        } => "subagent_effort",
        Change::OffPeak(_) => "peak_hours",
        Change::SteadyCache { .. } => "cache",
        Change::StepLimit { .. } => "runaway_turns",
        Change::FixFailures { .. } => "recurring_failures",
        Change::HideServers { .. } => "unused_servers",
    }
}

fn what(change: &Change, scope: &Scope) -> String {
    match change {
        Change::SmallerModel {
            from,
            to,
            for_subagents: false,
        } => {
            say!("advice-model", from = from.name, to = to.name)
        }
        Change::SmallerModel { from, to, .. } => {
            say!("advice-subagent-model", from = from.name, to = to.name)
        }
        Change::LowEffort { for_subagents } => say!("advice-effort", subagents = for_subagents),
        Change::OffPeak(model) => {
            say!(
                "advice-hours",
                peak = scope.peak_hours(model).unwrap_or_default(),
                waits = scope.waits
            )
        }
        Change::SteadyCache {
            provider,
            percent_lost,
        } => {
            let provider = provider.clone().unwrap_or_else(|| say!("the-provider"));
            say!("advice-cache", provider = provider, percent = percent_lost)
        }
        Change::StepLimit { sessions } => {
            say!("advice-steps", limit = STEP_LIMIT, sessions = sessions)
        }
        Change::FixFailures { calls, .. } => say!("advice-failures", count = calls),
        Change::HideServers { names, .. } => {
            say!("advice-servers", names = list(names.iter().cloned()))
        }
    }
}

fn arguments(change: &Change, scope: &Scope) -> String {
    match change {
        Change::SmallerModel {
            for_subagents: false,
            ..
        } => "usage --by model".to_owned(),
        Change::SmallerModel { to, .. } => {
            format!("trial start subagent_model={}", quoted(&to.name))
        }
        Change::LowEffort { .. } => format!("trial start {}=low", topic(change)),
        Change::OffPeak(_) if scope.waits => "usage --by hour".to_owned(),
        Change::OffPeak(_) => "config set --global offpeak=wait".to_owned(),
        Change::SteadyCache { .. } => "usage --by provider".to_owned(),
        Change::StepLimit { .. } => format!("config set --global budget_steps={STEP_LIMIT}"),
        Change::FixFailures { repository, .. } => format!("facts --repo {repository}"),
        Change::HideServers {
            repository,
            names,
            obstacle,
        } => match obstacle {
            Some(Obstacle::NotInstalled) => "install".to_owned(),
            Some(Obstacle::NotLoaded) => "doctor".to_owned(),
            Some(Obstacle::Setting(setting)) => format!("config --repo {repository} set {setting}"),
            None => {
                let names = Vec::from_iter(names.iter().map(|name| quoted(name)));
                format!("tools --repo {repository} hide -- {}", names.join(" "))
            }
        },
    }
}

/// A name from a session is one word in a command that a person may paste.
pub fn quoted(name: &str) -> String {
    shlex::try_quote(name).unwrap_or_default().into_owned()
}
