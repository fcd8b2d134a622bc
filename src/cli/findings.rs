//! Gathers from the sessions behind a bill what the advice is worked out from.

use super::scope::Scope;
use crate::config::BYTES_PER_TOKEN;
use crate::dsh::tools::describe;
use crate::environment::Environment;
use crate::fold::Folded;
use crate::toolprune::{Group, State, Tool};
use crate::usage::advice::{Findings, LONG_CONTEXT};
use crate::usage::{Purpose, Spending, Tokens, Totals};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

pub fn findings(scope: &Scope, env: &Environment, logs: &[Folded]) -> Findings {
    let totals = |spending: &Spending| {
        Totals::of(spending.slots.iter().filter(|slot| scope.covers(slot.time_ms)), &scope.prices)
    };
    let mut findings = Findings::default();
    let mut by_repository: BTreeMap<&str, Vec<&Folded>> = BTreeMap::new();
    for log in logs {
        let meter = &log.summary.meter;
        if meter.largest_context >= LONG_CONTEXT {
            findings.long_sessions += 1;
            findings.long_history += totals(&meter.spending).history();
        }
        let after_loops = totals(&meter.after_loops);
        findings.looping_sessions += usize::from(after_loops.requests > 0);
        findings.after_loops += after_loops.cost;
        by_repository.entry(&log.repository.key).or_default().push(log);
    }
    for logs in by_repository.values() {
        // Advice that cannot be worked out is left out. The fold has warned of the cause.
        let _ = add_repository(&mut findings, scope, env, logs);
    }
    findings
}

fn add_repository(findings: &mut Findings, scope: &Scope, env: &Environment, logs: &[&Folded]) -> Result<()> {
    let repository = &logs[0].repository;
    let (memory, settings) = (env.memory(repository)?, env.settings(Some(&repository.key)).settings);
    let stretches = || logs.iter().flat_map(|log| &log.summary.stretches);
    let recurring: Vec<_> =
        memory.knowledge.facts.iter().filter(|fact| fact.life.is_active()).map(|fact| fact.subject.key()).collect();
    for stretch in stretches().filter(|stretch| scope.covers(stretch.last_ms)) {
        findings.recurring_failures +=
            recurring.iter().filter_map(|key| stretch.notes.met.get(key)).map(|met| u64::from(met.calls)).sum::<u64>();
    }
    let mut busy: BTreeSet<Group> =
        stretches().flat_map(|stretch| &stretch.tools.used).map(|name| describe(name, 0).group).collect();
    busy.extend(
        memory.knowledge.tools.iter().filter(|(_, tool)| tool.ever_used).map(|(name, _)| describe(name, 0).group),
    );
    for log in logs {
        let catalog: Vec<Tool> = log.summary.offer.iter().map(|(name, bytes)| describe(name, *bytes)).collect();
        let mut idle = memory.outlook(&settings).rulings(&catalog);
        idle.retain(|ruling| {
            let is_open_to_change = matches!(ruling.state, State::Watched | State::Proposed);
            is_open_to_change && matches!(ruling.tool.group, Group::Server(_)) && !busy.contains(&ruling.tool.group)
        });
        if idle.is_empty() {
            continue;
        }
        let tokens = idle.iter().map(|ruling| u64::from(ruling.tool.bytes)).sum::<u64>() / BYTES_PER_TOKEN as u64;
        let (servers, cost) = findings.idle_servers.entry(repository.key.clone()).or_default();
        servers.extend(idle.iter().map(|ruling| ruling.tool.group_name().to_owned()));
        for slot in log
            .summary
            .meter
            .spending
            .slots
            .iter()
            .filter(|slot| slot.purpose == Purpose::Agent && scope.covers(slot.time_ms))
        {
            let hit = (tokens * slot.requests).min(slot.parts.prefix_hit);
            *cost += scope.prices.cost(&slot.model, slot.time_ms, &Tokens { hit, ..Tokens::default() });
        }
    }
    Ok(())
}
