//! The steps that only the user can take, apart from compacting. They come last, so that no other saving rests on them.

use super::work::{Billing, Piece};
use super::{Change, Draft, Evidence, Obstacle};
use crate::config::{BYTES_PER_TOKEN, Toolprune};
use crate::dsh::tools::describe;
use crate::environment::Memory;
use crate::fold::Folded;
use crate::mechanisms::compaction::Culprit;
use crate::mechanisms::tools::{Group, State, Tool};
use crate::money::usage::split::Part;
use crate::money::usage::{Cause, Miss, Purpose};
use crate::session::Known;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// From this share of the text that was sent again, a cache keeps missing.
const POOR_CACHE: f64 = 0.05;
/// Any session changes its prompt or its tools a few times.
const FEWEST_CHANGES: u32 = 5;

pub fn offer(draft: &mut Draft, evidence: &Evidence) {
    steady_caches(draft);
    steady_prefixes(draft, evidence.logs);
    let mut by_repository: BTreeMap<&str, Vec<&Folded>> = BTreeMap::new();
    for log in evidence.logs {
        let key = log.repository.key.as_str();
        by_repository.entry(key).or_default().push(log);
    }
    for (key, logs) in by_repository {
        // A step that cannot be worked out is left out. The fold has warned of the cause.
        let Ok(memory) = evidence.env.memory(&logs[0].repository) else {
            continue;
        };
        let settings = evidence.env.settings(Some(key)).settings;
        let is_hiding_off = matches!(settings.toolprune, Toolprune::Off | Toolprune::Shadow);
        let obstacle = Obstacle::of(evidence.installation, &settings)
            .or(is_hiding_off.then_some(Obstacle::Setting("toolprune", "auto")));
        hide_servers(draft, &memory.known(&settings), &logs, obstacle);
        fix_failures(draft, evidence, &memory, &logs);
    }
    step_limit(draft, evidence);
}

fn steady_caches(draft: &mut Draft) {
    let mut caches: BTreeMap<Option<String>, (u64, u64)> = BTreeMap::new();
    for Piece { slot, .. } in draft.work.pieces() {
        let (hit, dropped) = caches.entry(slot.model.provider.clone()).or_default();
        *hit += slot.tokens.hit;
        *dropped += slot.parts.dropped;
    }
    for (provider, (hit, dropped)) in caches {
        let share_lost = dropped as f64 / (dropped + hit).max(1) as f64;
        let rule = |piece: &Piece, billing: &mut Billing| {
            if piece.slot.model.provider == provider {
                billing.held_tokens += piece.slot.parts.dropped;
            }
        };
        let change = Change::SteadyCache {
            provider: provider.clone(),
            share_lost,
        };
        if share_lost >= POOR_CACHE {
            draft.offer(change, &rule);
        }
    }
}

/// The tool or the section of the system prompt that keeps changing in a session, if that loses its cache.
pub fn changing_part(log: &Folded) -> Option<&Culprit> {
    let (culprit, times) = log.bookmark.most_changed_part()?;
    let loses_cache = log.summary.meter.misses.iter().any(follows_a_change);
    (*times >= FEWEST_CHANGES && loses_cache).then_some(culprit)
}

fn follows_a_change(miss: &Miss) -> bool {
    matches!(miss.cause, Cause::PromptChanged | Cause::ToolsChanged)
}

fn steady_prefixes(draft: &mut Draft, logs: &[Folded]) {
    let mut culprits: Vec<&Culprit> = Vec::new();
    // Only a session's largest misses keep their causes, and they stand for the rest.
    let mut blamed: HashMap<&str, (&Culprit, f64)> = HashMap::new();
    for log in logs {
        let Some(culprit) = changing_part(log) else {
            continue;
        };
        let tokens = |is_counted: fn(&Miss) -> bool| {
            let misses = log
                .summary
                .meter
                .misses
                .iter()
                .filter(|miss| is_counted(miss));
            misses.map(|miss| miss.tokens as f64).sum::<f64>()
        };
        let share = tokens(follows_a_change) / tokens(|miss| miss.cause > Cause::LongPause);
        blamed.insert(&log.header.id, (culprit, share));
        if !culprits.contains(&culprit) {
            culprits.push(culprit);
        }
    }
    for culprit in culprits {
        let rule = |piece: &Piece, billing: &mut Billing| {
            let parts = &piece.slot.parts;
            let own = blamed.get(piece.session.as_str());
            if let Some((_, share)) = own.filter(|(own, _)| *own == culprit) {
                let after_changes = (parts.lost + parts.rewritten).saturating_sub(parts.dropped);
                billing.held_tokens += (after_changes as f64 * share) as u64;
            }
        };
        draft.offer(Change::SteadyPrefix(culprit.clone()), &rule);
    }
}

/// MCP servers that went unused and are still sent.
fn hide_servers(draft: &mut Draft, known: &Known, logs: &[&Folded], obstacle: Option<Obstacle>) {
    let busy = busy_groups(known, logs);
    let mut names = BTreeSet::new();
    let mut bytes: HashMap<&str, u64> = HashMap::new();
    for log in logs {
        let offer = log.summary.offer.iter();
        let catalog: Vec<Tool> = offer.map(|(name, bytes)| describe(name, *bytes)).collect();
        for ruling in known.rulings(&catalog) {
            let is_still_sent = match ruling.state {
                State::Watched | State::Proposed => true,
                State::Hidden => obstacle.is_some(),
                _ => false,
            };
            let group = &ruling.tool.group;
            if is_still_sent && matches!(group, Group::Server(_)) && !busy.contains(group) {
                *bytes.entry(&log.header.id).or_default() += u64::from(ruling.tool.bytes);
                names.insert(ruling.tool.group_name().to_owned());
            }
        }
    }
    let rule = |Piece { slot, session, .. }: &Piece, billing: &mut Billing| {
        if let Some(bytes) = bytes.get(session.as_str())
            && slot.purpose == Purpose::Agent
        {
            let sent = bytes / BYTES_PER_TOKEN as u64 * slot.requests;
            billing.unsent_schema_tokens = sent.min(slot.parts.prefix_hit);
        }
    };
    if !names.is_empty() {
        let change = Change::HideServers {
            repository: logs[0].repository.key.clone(),
            names,
            obstacle,
        };
        draft.offer(change, &rule);
    }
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

/// Each call that failed as in earlier sessions is taken to have cost one usual request, which loses no cache.
fn fix_failures(draft: &mut Draft, evidence: &Evidence, memory: &Memory, logs: &[&Folded]) {
    let facts = memory.knowledge.facts.iter();
    let active = facts.filter(|fact| fact.life.is_active());
    let recurring: Vec<_> = active.map(|fact| fact.subject.key()).collect();
    let stretches = logs.iter().flat_map(|log| &log.summary.stretches);
    let mut calls = 0;
    for stretch in stretches.filter(|stretch| (evidence.covers)(stretch.last_ms)) {
        for key in &recurring {
            calls += u64::from(stretch.notes.failed_calls(*key));
        }
    }
    if calls == 0 {
        return;
    }
    let repository = &logs[0].repository.key;
    let is_here =
        |piece: &Piece| piece.repository == *repository && piece.slot.purpose == Purpose::Agent;
    let here = draft.work.pieces().filter(|piece| is_here(piece));
    let requests: u64 = here.map(|piece| piece.slot.requests).sum();
    // A turn's last request makes no call, so some always remain.
    let share = calls as f64 / requests.max(calls + 1) as f64;
    let rule = |piece: &Piece, billing: &mut Billing| {
        let whole = piece.cost(&piece.billed()).usd;
        if is_here(piece) && whole > 0.0 {
            let lost = piece.price.cost(&Part::LostCache.of(&piece.slot)).usd;
            billing.requests_left *= 1.0 - share * (1.0 - lost / whole);
        }
    };
    let repository = repository.clone();
    draft.offer(Change::FixFailures { repository, calls }, &rule);
}

fn step_limit(draft: &mut Draft, evidence: &Evidence) {
    let costs = draft
        .work
        .by_session(|piece| match piece.resolved.settings.budget_steps {
            Some(_) => 0.0,
            None => piece.cost(&piece.billed()).usd,
        });
    let mut shares: HashMap<&str, f64> = HashMap::new();
    for log in evidence.logs {
        let slots = log.summary.meter.past_step_limit.slots.iter();
        let slots = slots.filter(|slot| (evidence.covers)(slot.time_ms));
        let past_limit = evidence.scope.prices.worth_of(slots).usd;
        let whole = costs.get(&log.header.id).copied().unwrap_or_default();
        if past_limit > 0.0 && whole > 0.0 {
            shares.insert(&log.header.id, (past_limit / whole).min(1.0));
        }
    }
    let rule = |piece: &Piece, billing: &mut Billing| {
        billing.requests_left *= 1.0 - shares.get(piece.session.as_str()).unwrap_or(&0.0);
    };
    let sessions = shares.len();
    draft.offer(Change::StepLimit { sessions }, &rule);
}
