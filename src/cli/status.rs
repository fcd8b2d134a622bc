//! `te status`

use super::context::Context;
use super::learning::tools;
use super::money::scope::{self, Scope};
use super::output::{BOLD, Output, short_id, when};
use crate::config::{Loopguard, Microskills, Value as _};
use crate::dsh::plugin::Standing;
use crate::session::guard_speaks;
use crate::store::{Happening, Repository};
use crate::toolprune::State;
use crate::usage::{Totals, counted};
use anyhow::Result;
use serde_json::{Value, json};

const NUDGES_SHOWN: usize = 8;

/// What the next session in a repository gets.
pub struct Prospect {
    pub sessions: usize,
    lines: [(&'static str, String); 3],
    json: Value,
}

impl Prospect {
    pub fn of(repository: &Repository, context: &mut Context) -> Result<Self> {
        let (settings, memory) = (
            context.settings(Some(repository)),
            context.env.memory(repository)?,
        );
        let (outlook, knowledge) = (memory.outlook(&settings), &memory.knowledge);
        let (block, catalog) = (outlook.teacher().block(), tools::catalog(&memory));
        let rulings = outlook.rulings(&catalog);
        let hints = knowledge
            .facts
            .iter()
            .filter(|fact| {
                !block.told.contains(&fact.subject.key())
                    && outlook.teacher().hint_for(fact).is_some()
            })
            .count();
        let tracked = format!(
            "{} tracked, {} ready",
            counted(knowledge.facts.len(), "failure"),
            counted(hints, "hint")
        );
        let facts = match block.lines.len() {
            _ if settings.microskills == Microskills::Off => "off".to_owned(),
            0 => format!("none yet: a fact takes 4 sessions ({tracked})"),
            lines => format!(
                "{} for each new session ({tracked})",
                counted(lines, "line")
            ),
        };
        let healthy = knowledge.healthy_turns.len();
        let usual = match outlook.envelope() {
            Some(envelope) => format!("a turn here is long from {:.0} calls", envelope.length),
            None => format!(
                "still learning how long turns are ({healthy} of {})",
                settings.guard().thresholds().envelope_min_samples
            ),
        };
        let guard = match settings.loopguard {
            mode if mode == Loopguard::Off || !settings.enabled => "off".to_owned(),
            _ if guard_speaks(&settings) => format!("watching; {usual}"),
            _ => format!("in shadow; {usual}"),
        };
        let named = |state: State| {
            rulings
                .iter()
                .filter(|ruling| ruling.state == state)
                .map(|ruling| &ruling.tool.name)
                .collect::<Vec<_>>()
        };
        let json = json!({
            "repository": repository,
            "enabled": settings.enabled,
            "shadow": settings.shadow,
            "sessions": knowledge.sessions,
            "prompts": knowledge.prompts,
            "microskills": { "mode": settings.microskills.show(), "lines": block.lines, "tracked": knowledge.facts.len(), "hints": hints },
            "toolprune": { "mode": settings.toolprune.show(), "hidden": named(State::Hidden), "proposed": named(State::Proposed) },
            "loopguard": { "mode": settings.loopguard.show(), "healthy_turns": healthy, "envelope": outlook.envelope().map(|envelope| envelope.length) },
        });
        Ok(Self {
            sessions: knowledge.sessions,
            lines: [
                ("Facts", facts),
                ("Tools", tools::summary(&rulings, &settings)),
                ("Loops", guard),
            ],
            json,
        })
    }

    pub fn print(&self, out: &mut Output) {
        self.lines
            .iter()
            .for_each(|(name, text)| out.styled(BOLD, &format!("  {name}  "), text));
    }
}

pub fn run(context: &mut Context) -> Result<()> {
    let scope = Scope::new(&scope::Args::default(), context)?;
    let repository = context.repository()?;
    let mut prospect = Prospect::of(&repository, context)?;
    let here = scope
        .slots()
        .filter(|(_, bill, _)| bill.repository.key == repository.key);
    let totals = Totals::of(here.map(|(.., slot)| slot), &scope.prices);
    let nudges = context
        .env
        .store
        .activity(&repository.key)
        .load_or_default()?
        .loops
        .0;
    let standing = context.env.dsh.standing();
    let out = &mut *context.out;
    if context.json {
        prospect.json["installed"] = (standing != Standing::Absent).into();
        prospect.json["loads"] = (standing == Standing::Loads).into();
        prospect.json["usage"] = totals.to_json();
        prospect.json["loopguard"]["nudges"] = serde_json::to_value(nudges)?;
        return out.json(&prospect.json);
    }
    let state = match () {
        () if standing == Standing::Absent => "is not installed (run `te install`)",
        () if standing == Standing::Inert => {
            "is installed, but DSH cannot run it (run `te doctor`)"
        }
        () if prospect.json["enabled"] == false => "is off",
        () if prospect.json["shadow"] == true => "is in shadow, and changes no request",
        () => "is on",
    };
    out.heading(format!(
        "te {state}. In {} it has learned from {}.",
        repository.label,
        counted(prospect.sessions, "session")
    ));
    prospect.print(out);
    let spent = format!("{} here; `te why` explains it", scope.bill_of(&totals));
    out.styled(BOLD, "  Spent  ", &spent);
    if !nudges.is_empty() {
        out.heading("Recent loops");
        let row = |nudge: &Happening| {
            vec![
                when(nudge.time_ms),
                short_id(&nudge.session),
                deed(nudge),
                nudge.text.clone(),
            ]
        };
        out.table(
            &["when", "session", "what", "why"],
            nudges.iter().rev().take(NUDGES_SHOWN).map(row),
        );
    }
    Ok(())
}

pub fn deed(happening: &Happening) -> String {
    format!(
        "{}{}",
        happening.kind,
        if happening.shadow { " (shadow)" } else { "" }
    )
}
