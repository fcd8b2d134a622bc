//! `te toolprune`

use crate::cli::context::Context;
use crate::config::{Settings, Toolprune, Value as _};
use crate::dsh::tools::describe;
use crate::environment::Memory;
use crate::session::hides_tools;
use crate::toolprune::{Choices, Group, Ruling, State, Tool, WORTH_HIDING_BYTES, is_named};
use crate::usage::{counted, short_count};
use anyhow::{Result, bail, ensure};
use serde_json::json;
use std::collections::BTreeMap;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Each tool or server with its size, evidence and state, largest first (the default)
    Show,
    /// Hide what `toolprune=propose` proposes
    Apply,
    /// Bring tools back for good
    Restore {
        /// Tools, servers, families or globs [default: all that are hidden]
        names: Vec<String>,
    },
    /// Hide tools without waiting for evidence
    Hide {
        /// Tools, servers, families or globs
        #[arg(required = true)]
        names: Vec<String>,
    },
}

/// The tools that recent sessions were offered, and those that the user hid.
pub fn catalog(memory: &Memory) -> Vec<Tool> {
    let mut sizes = memory.decisions.tools.hidden.clone();
    sizes.extend(
        memory
            .knowledge
            .tools
            .iter()
            .map(|(name, tool)| (name.clone(), tool.bytes)),
    );
    sizes
        .iter()
        .map(|(name, bytes)| describe(name, *bytes))
        .collect()
}

pub fn summary(rulings: &[Ruling], settings: &Settings) -> String {
    let size = |state: State| {
        let tools: Vec<_> = rulings
            .iter()
            .filter(|ruling| ruling.state == state)
            .collect();
        let bytes: u32 = tools.iter().map(|ruling| ruling.tool.bytes).sum();
        (!tools.is_empty()).then(|| {
            format!(
                "{} ({} bytes a request)",
                counted(tools.len(), "tool"),
                short_count(bytes.into())
            )
        })
    };
    let watched = rulings
        .iter()
        .filter(|ruling| ruling.state == State::Watched && !ruling.high_risk)
        .map(|ruling| ruling.disuse.sessions)
        .max();
    match (size(State::Hidden), size(State::Proposed)) {
        _ if settings.toolprune == Toolprune::Off => {
            "no tool is hidden, because toolprune is off".to_owned()
        }
        (Some(hidden), _) if hides_tools(settings) => format!("new sessions go without {hidden}"),
        (Some(hidden), _) => format!("{hidden} would be hidden, but te is off or in shadow"),
        (None, Some(proposed)) => format!("{proposed} can go: run `te tools apply`"),
        (None, None) if rulings.is_empty() || watched.is_some() => {
            format!(
                "no tool is hidden yet ({} of {} sessions of evidence)",
                watched.unwrap_or(0),
                settings.toolprune_sessions
            )
        }
        (None, None) => "no tool is hidden".to_owned(),
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    context.fold();
    let repository = context.repository()?;
    let (settings, mut memory) = (
        context.settings(Some(&repository)),
        context.env.memory(&repository)?,
    );
    let catalog = catalog(&memory);
    let rulings = memory.outlook(&settings).rulings(&catalog);
    let Some(action) = args
        .action
        .as_ref()
        .filter(|action| !matches!(action, Action::Show))
    else {
        return show(&rulings, &settings, &repository.label, context);
    };
    memory.decisions.tools =
        context
            .env
            .store
            .decisions(&repository.key)
            .try_update(|decisions| {
                decide(action, &rulings, &mut decisions.tools)?;
                Ok(decisions.tools.clone())
            })?;
    let after = memory.outlook(&settings).rulings(&catalog);
    if matches!(action, Action::Hide { .. })
        && after.iter().any(|ruling| ruling.state == State::TooSmall)
    {
        context.out.warn([format!(
            "Nothing is hidden until it totals {WORTH_HIDING_BYTES} bytes."
        )]);
    }
    context.done(&format!(
        "Done: {}. Open sessions keep the tools that they have.",
        summary(&after, &settings)
    ))
}

fn decide(action: &Action, rulings: &[Ruling], choices: &mut Choices) -> Result<()> {
    let in_state = |state: State| {
        rulings
            .iter()
            .filter(move |ruling| ruling.state == state)
            .map(|ruling| ruling.tool.name.clone())
    };
    let (names, hides) = match action {
        Action::Restore { names } if names.is_empty() => (in_state(State::Hidden).collect(), false),
        Action::Restore { names } => (names.clone(), false),
        Action::Hide { names } => (names.clone(), true),
        Action::Apply | Action::Show => {
            choices.applied.extend(in_state(State::Proposed));
            return Ok(());
        }
    };
    for name in names {
        let named: Vec<&Ruling> = rulings
            .iter()
            .filter(|ruling| is_named(ruling.tool, &name))
            .collect();
        if named.is_empty() {
            bail!(
                "no recent session here was offered {name:?}, so nothing was changed; `te tools` lists them"
            );
        }
        let is_free = named.iter().any(|ruling| ruling.state != State::Protected);
        ensure!(
            is_free || !hides,
            "{name:?} is protected: the agent needs it, or toolprune_protect names it"
        );
        // A family stays or goes whole.
        let is_kin = |tool: &Tool| {
            named.iter().any(|one| {
                one.tool == tool
                    || matches!(tool.group, Group::Family(_)) && one.tool.group == tool.group
            })
        };
        for tool in rulings
            .iter()
            .map(|ruling| ruling.tool)
            .filter(|tool| is_kin(tool) && tool.group != Group::Core)
        {
            if hides {
                choices.restored.remove(&tool.name);
                choices.hidden.insert(tool.name.clone(), tool.bytes);
            } else {
                choices.hidden.remove(&tool.name);
                choices.restored.insert(tool.name.clone());
            }
        }
    }
    Ok(())
}

fn show(rulings: &[Ruling], settings: &Settings, label: &str, context: &mut Context) -> Result<()> {
    let out = &mut *context.out;
    if context.json {
        let tool = |Ruling {
                        tool,
                        disuse,
                        high_risk,
                        state,
                    }: &Ruling| {
            json!({ "name": tool.name, "group": tool.group_name(), "bytes": tool.bytes, "state": state, "high_risk": high_risk,
                    "unused_sessions": disuse.sessions, "unused_prompts": disuse.prompts })
        };
        return out.json(
            &json!({ "mode": settings.toolprune.show(), "tools": rulings.iter().map(tool).collect::<Vec<_>>() }),
        );
    }
    out.heading(format!("In {label}, {}.", summary(rulings, settings)));
    let mut groups: BTreeMap<(&str, State), Vec<&Ruling>> = BTreeMap::new();
    for ruling in rulings {
        let name = if ruling.tool.group == Group::Core {
            "(core tools)"
        } else {
            ruling.tool.group_name()
        };
        groups.entry((name, ruling.state)).or_default().push(ruling);
    }
    let bytes = |members: &[&Ruling]| members.iter().map(|ruling| ruling.tool.bytes).sum::<u32>();
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, members)| std::cmp::Reverse(bytes(members)));
    let row = |((name, state), members): &((&str, State), Vec<&Ruling>)| {
        let least = members
            .iter()
            .map(|ruling| ruling.disuse)
            .min_by_key(|disuse| disuse.sessions)
            .unwrap_or_default();
        let unused = format!(
            "{}, {}",
            counted(least.sessions, "session"),
            counted(least.prompts, "prompt")
        );
        let state = match state {
            State::Protected => "protected",
            State::Restored => "restored by you",
            State::Used => "in use",
            State::Watched if members[0].high_risk => {
                "watched (its server is in use, so it needs 3 times the evidence)"
            }
            State::Watched => "watched",
            State::TooSmall => "too small to be worth hiding",
            State::Proposed => "proposed",
            State::Hidden if hides_tools(settings) => "hidden",
            State::Hidden => "would be hidden",
        };
        let unused = if least.sessions == 0 {
            "-".to_owned()
        } else {
            unused
        };
        vec![
            (*name).to_owned(),
            members.len().to_string(),
            bytes(members).to_string(),
            unused,
            state.to_owned(),
        ]
    };
    if !groups.is_empty() {
        out.table(
            &["name", "tools>", "bytes>", "unused for", "state"],
            groups.iter().map(row),
        );
    }
    Ok(())
}
