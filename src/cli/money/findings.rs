//! Gathers from the sessions behind a bill what the advice is worked out from.

use super::scope::Scope;
use crate::config::{BYTES_PER_TOKEN, Settings, Toolprune};
use crate::dsh::plugin::Standing;
use crate::dsh::tools::describe;
use crate::environment::{Environment, Memory};
use crate::fold::Folded;
use crate::session::Outlook;
use crate::toolprune::{Group, State, Tool};
use crate::usage::advice::{Findings, IdleServers, LONG_CONTEXT};
use crate::usage::{Purpose, Spending, Tokens, Totals};
use std::collections::{BTreeMap, BTreeSet};

pub fn findings(scope: &Scope, env: &Environment, logs: &[Folded]) -> Findings {
    let mut by_repository: BTreeMap<&str, Vec<&Folded>> = BTreeMap::new();
    logs.iter().for_each(|log| {
        by_repository
            .entry(&log.repository.key)
            .or_default()
            .push(log)
    });
    let (mut findings, standing) = (Findings::default(), env.dsh.standing());
    for (key, logs) in by_repository {
        let settings = env.settings(Some(key)).settings;
        add_uncapped(&mut findings, scope, &settings, &logs);
        // Advice that cannot be worked out is left out. The fold has warned of the cause.
        let Ok(memory) = env.memory(&logs[0].repository) else {
            continue;
        };
        findings
            .recurring_failures
            .insert(key.to_owned(), recurring_failures(scope, &memory, &logs));
        let switch = switch_for_hiding(standing, key, &settings);
        findings.idle_servers.insert(
            key.to_owned(),
            idle_servers(scope, &memory.outlook(&settings), &logs, switch),
        );
    }
    findings
}

/// Long sessions and runaway turns, unless the user has set the limit for them already.
fn add_uncapped(findings: &mut Findings, scope: &Scope, settings: &Settings, logs: &[&Folded]) {
    let totals = |spending: &Spending| {
        Totals::of(
            spending
                .slots
                .iter()
                .filter(|slot| scope.covers(slot.time_ms)),
            &scope.prices,
        )
    };
    let compacts = settings
        .compact_at
        .is_some_and(|size| u64::from(size.0) <= LONG_CONTEXT);
    for meter in logs.iter().map(|log| &log.summary.meter) {
        if meter.largest_context >= LONG_CONTEXT && !compacts {
            findings.long_sessions += 1;
            findings.long_history += totals(&meter.spending).history();
        }
        if settings.budget_steps.is_none() {
            let after_loops = totals(&meter.after_loops);
            findings.looping_sessions += usize::from(after_loops.requests > 0);
            findings.after_loops += after_loops.cost;
        }
    }
}

fn recurring_failures(scope: &Scope, memory: &Memory, logs: &[&Folded]) -> u64 {
    let recurring: Vec<_> = memory
        .knowledge
        .facts
        .iter()
        .filter(|fact| fact.life.is_active())
        .map(|fact| fact.subject.key())
        .collect();
    let stretches = logs
        .iter()
        .flat_map(|log| &log.summary.stretches)
        .filter(|stretch| scope.covers(stretch.last_ms));
    let calls =
        stretches.flat_map(|stretch| recurring.iter().map(|key| stretch.notes.failed_calls(*key)));
    calls.map(u64::from).sum()
}

/// The command that must come before any tool can be hidden.
fn switch_for_hiding(standing: Standing, key: &str, settings: &Settings) -> Option<String> {
    let change = match standing {
        Standing::Absent => return Some("te install".to_owned()),
        Standing::Inert => return Some("te doctor".to_owned()),
        Standing::Loads if !settings.enabled => "enabled=on",
        Standing::Loads if settings.shadow => "shadow=off",
        Standing::Loads if matches!(settings.toolprune, Toolprune::Off | Toolprune::Shadow) => {
            "toolprune=auto"
        }
        Standing::Loads => return None,
    };
    Some(format!("te config --repo {key} set {change}"))
}

fn idle_servers(
    scope: &Scope,
    outlook: &Outlook,
    logs: &[&Folded],
    switch: Option<String>,
) -> IdleServers {
    let used = logs
        .iter()
        .flat_map(|log| &log.summary.stretches)
        .flat_map(|stretch| &stretch.tools.used);
    let ever_used = outlook
        .knowledge
        .tools
        .iter()
        .filter(|(_, tool)| tool.ever_used)
        .map(|(name, _)| name);
    let busy: BTreeSet<Group> = used
        .chain(ever_used)
        .map(|name| describe(name, 0).group)
        .collect();
    let mut servers = IdleServers {
        switch,
        ..IdleServers::default()
    };
    for log in logs {
        let catalog: Vec<Tool> = log
            .summary
            .offer
            .iter()
            .map(|(name, bytes)| describe(name, *bytes))
            .collect();
        let mut idle = outlook.rulings(&catalog);
        idle.retain(|ruling| {
            let is_still_sent = matches!(ruling.state, State::Watched | State::Proposed)
                || ruling.state == State::Hidden && servers.switch.is_some();
            is_still_sent
                && matches!(ruling.tool.group, Group::Server(_))
                && !busy.contains(&ruling.tool.group)
        });
        let tokens = idle
            .iter()
            .map(|ruling| u64::from(ruling.tool.bytes))
            .sum::<u64>()
            / BYTES_PER_TOKEN as u64;
        servers.names.extend(
            idle.iter()
                .map(|ruling| ruling.tool.group_name().to_owned()),
        );
        let slots = log.summary.meter.spending.slots.iter();
        for slot in slots.filter(|slot| {
            tokens > 0 && slot.purpose == Purpose::Agent && scope.covers(slot.time_ms)
        }) {
            let hit = (tokens * slot.requests).min(slot.parts.prefix_hit);
            servers.cost += scope.prices.cost(
                &slot.model,
                slot.time_ms,
                &Tokens {
                    hit,
                    ..Tokens::default()
                },
            );
        }
    }
    servers
}
