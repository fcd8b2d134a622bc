//! The advice that needs the sessions behind a bill, and not just its tokens.

use super::scope::Scope;
use crate::config::{BYTES_PER_TOKEN, Settings, Toolprune};
use crate::dsh::plugin::Installation;
use crate::dsh::tools::describe;
use crate::environment::{Environment, Memory};
use crate::fold::Folded;
use crate::session::Known;
use crate::toolprune::{Group, State, Tool};
use crate::usage::advice::{Advice, Change, Obstacle};
use crate::usage::split::{Amount, Part, Split};
use crate::usage::{Purpose, Slot, Spending, Tokens, Totals};
use std::collections::{BTreeMap, BTreeSet};

pub fn findings(scope: &Scope, env: &Environment, logs: &[Folded]) -> Vec<Advice> {
    let mut by_repository: BTreeMap<&str, Vec<&Folded>> = BTreeMap::new();
    for log in logs {
        by_repository
            .entry(&log.repository.key)
            .or_default()
            .push(log);
    }
    let installation = env.dsh.installation();
    let mut advice = Vec::new();
    let mut unlimited = Vec::new();
    for (key, logs) in by_repository {
        let settings = env.settings(Some(key)).settings;
        if settings.budget_steps.is_none() {
            unlimited.extend(&logs);
        }
        // Advice that cannot be worked out is left out. The fold has warned of the cause.
        let Ok(memory) = env.memory(&logs[0].repository) else {
            continue;
        };
        advice.push(fix_failures(scope, &memory, &logs));
        let obstacle = obstacle(installation, &settings);
        advice.push(hide_servers(
            scope,
            &memory.known(&settings),
            &logs,
            obstacle,
        ));
    }
    advice.push(step_limit(scope, &unlimited));
    advice
}

fn covered<'a>(scope: &Scope, spending: &'a Spending) -> impl Iterator<Item = &'a Slot> {
    let slots = spending.slots.iter();
    slots.filter(|slot| scope.covers(slot.time_ms))
}

fn step_limit(scope: &Scope, logs: &[&Folded]) -> Advice {
    let mut sessions = 0;
    let mut saving = Amount::default();
    for log in logs {
        let slots = covered(scope, &log.summary.meter.past_step_limit);
        let totals = Totals::of(slots, &scope.prices);
        sessions += usize::from(totals.requests > 0);
        saving += totals.amount();
    }
    Advice {
        change: Change::StepLimit { sessions },
        saving,
    }
}

/// Each such call is taken to have cost one usual request, which loses no cache.
fn fix_failures(scope: &Scope, memory: &Memory, logs: &[&Folded]) -> Advice {
    let mut split = Split::default();
    let mut requests = 0;
    for log in logs {
        for slot in covered(scope, &log.summary.meter.spending) {
            split.add(slot, scope.prices.of_slot(slot).as_ref());
            requests += slot.requests;
        }
    }
    let mut usual = Vec::from(Part::ALL);
    usual.retain(|part| *part != Part::LostCache);
    let calls = recurring_failures(scope, memory, logs);
    let share = calls.min(requests) as f64 / requests.max(1) as f64;
    Advice {
        change: Change::FixFailures {
            calls,
            repository: logs[0].repository.key.clone(),
        },
        saving: split.sum(&usual).times(share),
    }
}

fn recurring_failures(scope: &Scope, memory: &Memory, logs: &[&Folded]) -> u64 {
    let facts = memory.knowledge.facts.iter();
    let active = facts.filter(|fact| fact.life.is_active());
    let recurring: Vec<_> = active.map(|fact| fact.subject.key()).collect();
    let stretches = logs.iter().flat_map(|log| &log.summary.stretches);
    let mut calls = 0;
    for stretch in stretches.filter(|stretch| scope.covers(stretch.last_ms)) {
        for key in &recurring {
            calls += u64::from(stretch.notes.failed_calls(*key));
        }
    }
    calls
}

fn obstacle(installation: Installation, settings: &Settings) -> Option<Obstacle> {
    let is_hiding_off = matches!(settings.toolprune, Toolprune::Off | Toolprune::Shadow);
    match installation {
        Installation::Absent => Some(Obstacle::NotInstalled),
        Installation::Inert => Some(Obstacle::NotLoaded),
        Installation::Loads if !settings.enabled => Some(Obstacle::Setting("enabled=on")),
        Installation::Loads if settings.shadow => Some(Obstacle::Setting("shadow=off")),
        Installation::Loads if is_hiding_off => Some(Obstacle::Setting("toolprune=auto")),
        Installation::Loads => None,
    }
}

/// MCP servers that went unused and are still sent.
fn hide_servers(
    scope: &Scope,
    known: &Known,
    logs: &[&Folded],
    obstacle: Option<Obstacle>,
) -> Advice {
    let busy = busy_groups(known, logs);
    let mut names = BTreeSet::new();
    let mut saving = Amount::default();
    for log in logs {
        let offer = log.summary.offer.iter();
        let catalog: Vec<Tool> = offer.map(|(name, bytes)| describe(name, *bytes)).collect();
        let mut bytes = 0;
        for ruling in known.rulings(&catalog) {
            let is_still_sent = match ruling.state {
                State::Watched | State::Proposed => true,
                State::Hidden => obstacle.is_some(),
                _ => false,
            };
            let group = &ruling.tool.group;
            if is_still_sent && matches!(group, Group::Server(_)) && !busy.contains(group) {
                bytes += u64::from(ruling.tool.bytes);
                names.insert(ruling.tool.group_name().to_owned());
            }
        }
        let slots = covered(scope, &log.summary.meter.spending);
        for slot in slots.filter(|slot| slot.purpose == Purpose::Agent) {
            let sent = bytes / BYTES_PER_TOKEN as u64 * slot.requests;
            let schemas = Tokens {
                hit: sent.min(slot.parts.prefix_hit),
                ..Tokens::default()
            };
            saving += Amount::of(&schemas, scope.prices.of_slot(slot).as_ref());
        }
    }
    let change = Change::HideServers {
        repository: logs[0].repository.key.clone(),
        names,
        obstacle,
    };
    Advice { change, saving }
}

fn busy_groups(known: &Known, logs: &[&Folded]) -> BTreeSet<Group> {
    let stretches = logs.iter().flat_map(|log| &log.summary.stretches);
    let used = stretches.flat_map(|stretch| &stretch.tools.used);
    let known = known.knowledge.tools.iter();
    let ever_used = known
        .filter(|(_, tool)| tool.ever_used)
        .map(|(name, _)| name);
    let all = used.chain(ever_used);
    all.map(|name| describe(name, 0).group).collect()
}
