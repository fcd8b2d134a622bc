//! What the next session in a repository gets, for `te status` and `te install`.

use super::compactions;
use super::context::Context;
use super::learning::tools;
use super::money::figures::list;
use super::output::Output;
use crate::config::{CompactAt, Loopguard, Microskills, Offpeak, Settings, Value as _};
use crate::dsh::plugin::Installation;
use crate::mechanisms::compaction::Obstacle;
use crate::mechanisms::tools::State;
use crate::say;
use crate::session::{Feature, Gate, Known, Mechanism};
use crate::store::{Host, Repository};
use crate::wording::effects;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A fact is taught from the session after these.
const SESSIONS_FOR_A_FACT: usize = 4;

pub struct NextSession {
    pub sessions: usize,
    pub lines: Vec<(String, String)>,
    pub json: Value,
}

impl NextSession {
    pub fn of(
        repository: &Repository,
        left_alone: &BTreeMap<String, Obstacle>,
        context: &mut Context,
    ) -> Result<Self> {
        let settings = context.settings(Some(repository));
        let memory = context.env.memory(repository)?;
        let host = context
            .env
            .store
            .host()
            .load_or_default()
            .unwrap_or_default();
        let known = memory.known(&settings);
        let knowledge = &memory.knowledge;
        let teacher = known.teacher();
        let block = teacher.block();
        let untold = knowledge
            .facts
            .iter()
            .filter(|fact| !block.told.contains(&fact.subject.key()));
        let hints = untold
            .filter(|fact| teacher.hint_for(fact).is_some())
            .count();
        let catalog = known.catalog();
        let rulings = known.rulings(&catalog);
        let named = |state: State| -> Vec<&String> {
            let rulings = rulings.iter().filter(|ruling| ruling.state == state);
            rulings.map(|ruling| &ruling.tool.name).collect()
        };
        let json = json!({
            "repository": repository,
            "enabled": settings.enabled,
            "shadow": settings.shadow,
            "sessions": knowledge.sessions,
            "prompts": knowledge.prompts,
            "microskills": {
                "mode": settings.microskills.show(),
                "lines": block.lines,
                "tracked": knowledge.facts.len(),
                "hints": hints,
            },
            "toolprune": {
                "mode": settings.toolprune.show(),
                "hidden": named(State::Hidden),
                "proposed": named(State::Proposed),
            },
            "loopguard": {
                "mode": settings.loopguard.show(),
                "healthy_turns": knowledge.healthy_turns.len(),
                "envelope": known.envelope().map(|envelope| envelope.length),
            },
            "compact_at": settings.compact_at.show(),
            "offpeak": settings.offpeak.show(),
            "route": BTreeMap::from_iter(route(&settings)),
            "not_seen_in_logs": host.missed,
        });
        let as_seen = |mechanism: Mechanism, text: String| match host.missed.contains(&mechanism) {
            true => say!(
                "status-but-missed",
                text = text,
                what = effects::missed(mechanism)
            ),
            false => text,
        };
        let mut lines = vec![
            (
                say!("status-context"),
                as_seen(Mechanism::Compaction, context_line(&settings, &host)),
            ),
            (
                say!("status-facts"),
                as_seen(
                    Mechanism::Facts,
                    facts_line(&known, block.lines.len(), hints),
                ),
            ),
            (
                say!("status-tools"),
                as_seen(Mechanism::Tools, tools::summary(&rulings, &settings)),
            ),
            (
                say!("status-loops"),
                as_seen(Mechanism::Guard, guard_line(&known)),
            ),
        ];
        if settings.compact_at == CompactAt::Auto {
            let exceptions = compactions::left_alone(left_alone).into_iter();
            lines.splice(1..1, exceptions.map(|text| (String::new(), text)));
        }
        let route = route(&settings).into_iter();
        let route = Vec::from_iter(route.map(|(key, value)| format!("{key}={value}")));
        let loads = context.env.dsh.installation() == Installation::Loads;
        let is_applied = |mechanism| loads && Gate::of(&settings).applies(mechanism);
        if settings.offpeak == Offpeak::Wait && is_applied(Mechanism::Waiting) {
            lines.insert(0, (say!("status-hours"), say!("status-hours-wait")));
        }
        if !route.is_empty() && is_applied(Mechanism::Routing) {
            let text = say!("status-route-set", settings = list(route));
            lines.insert(0, (say!("status-route"), text));
        }
        Ok(Self {
            sessions: knowledge.sessions,
            lines,
            json,
        })
    }

    pub fn print(&self, out: &mut Output) {
        out.labelled(&self.lines);
    }
}

/// The models and efforts that are set in `te`.
fn route(settings: &Settings) -> Vec<(&'static str, String)> {
    let mut all = vec![
        ("model", settings.model.show()),
        ("effort", settings.effort.show()),
        ("subagent_model", settings.subagent_model.show()),
        ("subagent_effort", settings.subagent_effort.show()),
    ];
    all.retain(|(_, value)| value != "off");
    all
}

fn context_line(settings: &Settings, host: &Host) -> String {
    let needed = [
        Feature::CompactRegion,
        Feature::Records,
        Feature::StockCompaction,
        Feature::ToolAdding,
    ];
    let can_be_auto = |offered: &std::collections::BTreeSet<Feature>| {
        needed.iter().all(|one| offered.contains(one))
    };
    let is_unable = !host.profiles.is_empty() && !host.profiles.values().any(can_be_auto);
    if settings.compact_at == CompactAt::Auto && is_unable {
        say!("context-unable")
    } else {
        compactions::setting(settings)
    }
}

fn facts_line(known: &Known, lines: usize, hints: usize) -> String {
    let tracked = say!(
        "facts-tracked",
        failures = known.knowledge.facts.len(),
        hints = hints
    );
    match lines {
        _ if known.settings.microskills == Microskills::Off => say!("status-off"),
        0 if known.knowledge.sessions < SESSIONS_FOR_A_FACT => {
            say!(
                "facts-none-yet",
                sessions = SESSIONS_FOR_A_FACT,
                tracked = tracked
            )
        }
        0 => say!("facts-none", tracked = tracked),
        _ => say!("facts-lines", lines = lines, tracked = tracked),
    }
}

fn guard_line(known: &Known) -> String {
    let settings = known.settings;
    let usual = match known.envelope() {
        Some(envelope) => say!("guard-envelope", calls = format!("{:.0}", envelope.length)),
        None => say!(
            "guard-learning",
            turns = known.knowledge.healthy_turns.len(),
            needed = settings
                .guard()
                .thresholds()
                .envelope_min_samples
                .to_string(),
        ),
    };
    if settings.loopguard == Loopguard::Off || !settings.enabled {
        say!("status-off")
    } else if Gate::of(settings).applies(Mechanism::Guard) {
        say!("guard-watching", usual = usual)
    } else {
        say!("guard-in-shadow", usual = usual)
    }
}
