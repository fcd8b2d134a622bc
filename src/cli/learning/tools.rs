//! `te toolprune`

use crate::cli::context::Context;
use crate::config::{Settings, Toolprune, Value as _};
use crate::mechanisms::tools::{Choices, Group, Ruling, State, Tool, WORTH_HIDING_BYTES, is_named};
use crate::money::usage::short_count;
use crate::say;
use crate::session::{Gate, Mechanism};
use crate::wording::effects;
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

fn hides_tools(settings: &Settings) -> bool {
    Gate::of(settings).applies(Mechanism::Tools)
}

pub fn summary(rulings: &[Ruling], settings: &Settings) -> String {
    let in_state = |state: State| rulings.iter().filter(move |ruling| ruling.state == state);
    let size = |state: State| {
        let count = in_state(state).count();
        let bytes: u32 = in_state(state).map(|ruling| ruling.tool.bytes).sum();
        (count > 0).then(|| {
            say!(
                "tools-size",
                count = count,
                bytes = short_count(bytes.into())
            )
        })
    };
    let watched = in_state(State::Watched).filter(|ruling| !ruling.high_risk);
    let evidence = watched.map(|ruling| ruling.disuse.sessions).max();
    match (size(State::Hidden), size(State::Proposed)) {
        _ if settings.toolprune == Toolprune::Off => say!("tools-off"),
        (Some(tools), _) if hides_tools(settings) => say!("tools-going-without", tools = tools),
        (Some(tools), _) => say!("tools-would-hide", tools = tools),
        (None, Some(tools)) => say!("tools-proposed", tools = tools),
        (None, None) if rulings.is_empty() || evidence.is_some() => {
            say!(
                "tools-none-yet",
                sessions = evidence.unwrap_or(0),
                needed = settings.toolprune_sessions
            )
        }
        (None, None) => say!("tools-none"),
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    context.fold();
    let repository = context.repository()?;
    let settings = context.settings(Some(&repository));
    let mut memory = context.env.memory(&repository)?;
    let catalog = memory.known(&settings).catalog();
    let rulings = memory.known(&settings).rulings(&catalog);
    let action = match &args.action {
        None | Some(Action::Show) => return show(&rulings, &settings, &repository.label, context),
        Some(action) => action,
    };
    context.remember_checkout();
    let document = context.env.store.decisions(&repository.key);
    memory.decisions.tools = document.try_update(|decisions| {
        decide(action, &rulings, &mut decisions.tools)?;
        Ok(decisions.tools.clone())
    })?;
    let after = memory.known(&settings).rulings(&catalog);
    let is_too_small = after.iter().any(|ruling| ruling.state == State::TooSmall);
    if matches!(action, Action::Hide { .. }) && is_too_small {
        context
            .out
            .warn([say!("tools-too-small", bytes = WORTH_HIDING_BYTES)]);
    }
    context.done(&say!("tools-done", summary = summary(&after, &settings)))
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
            bail!(say!("tools-unknown", name = format!("{name:?}")));
        }
        let is_free = named.iter().any(|ruling| ruling.state != State::Protected);
        ensure!(
            is_free || !hides,
            say!("tools-protected", name = format!("{name:?}"))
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
    let host = context
        .env
        .store
        .host()
        .load_or_default()
        .unwrap_or_default();
    let was_missed = host.missed.contains(&Mechanism::Tools);
    let out = &mut *context.out;
    if context.json {
        let tools: Vec<_> = rulings.iter().map(to_json).collect();
        return out.json(&json!({ "mode": settings.toolprune.show(), "tools": tools, "not_seen_in_logs": was_missed }));
    }
    let mut summary = summary(rulings, settings);
    if was_missed {
        summary = say!(
            "status-but-missed",
            text = summary,
            what = effects::missed(Mechanism::Tools)
        );
    }
    out.heading(say!("tools-heading", repository = label, summary = summary));
    let core = say!("tools-core");
    let mut groups: BTreeMap<(&str, State), Vec<&Ruling>> = BTreeMap::new();
    for ruling in rulings {
        let name = if ruling.tool.group == Group::Core {
            &core
        } else {
            ruling.tool.group_name()
        };
        groups.entry((name, ruling.state)).or_default().push(ruling);
    }
    let bytes = |members: &[&Ruling]| members.iter().map(|ruling| ruling.tool.bytes).sum::<u32>();
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, members)| std::cmp::Reverse(bytes(members)));
    let row = |((name, _), members): &((&str, State), Vec<&Ruling>)| {
        let disuses = members.iter().map(|ruling| ruling.disuse);
        let unused = match disuses.min_by_key(|disuse| disuse.sessions) {
            Some(least) if least.sessions > 0 => say!(
                "tools-unused",
                sessions = least.sessions,
                prompts = least.prompts
            ),
            _ => "-".to_owned(),
        };
        let state = state_of(members[0], hides_tools(settings), was_missed);
        vec![
            (*name).to_owned(),
            members.len().to_string(),
            bytes(members).to_string(),
            unused,
            state,
        ]
    };
    let columns = [
        say!("tools-column-name"),
        say!("tools-column-tools") + ">",
        say!("tools-column-bytes") + ">",
        say!("tools-column-unused"),
        say!("tools-column-state"),
    ];
    if !groups.is_empty() {
        out.table(&columns, groups.iter().map(row));
    }
    Ok(())
}

fn state_of(ruling: &Ruling, is_hiding: bool, was_missed: bool) -> String {
    match ruling.state {
        State::Protected => say!("tool-protected"),
        State::Restored => say!("tool-restored"),
        State::Used => say!("tool-in-use"),
        State::Watched if ruling.high_risk => say!("tool-watched-longer"),
        State::Watched => say!("tool-watched"),
        State::TooSmall => say!("tool-too-small"),
        State::Proposed => say!("tool-proposed"),
        State::Hidden if !is_hiding => say!("tool-would-hide"),
        State::Hidden if was_missed => say!("tool-still-sent"),
        State::Hidden => say!("tool-hidden"),
    }
}

fn to_json(ruling: &Ruling) -> serde_json::Value {
    json!({
        "name": ruling.tool.name,
        "group": ruling.tool.group_name(),
        "bytes": ruling.tool.bytes,
        "state": ruling.state,
        "high_risk": ruling.high_risk,
        "unused_sessions": ruling.disuse.sessions,
        "unused_prompts": ruling.disuse.prompts,
    })
}
