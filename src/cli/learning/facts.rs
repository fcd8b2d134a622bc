//! `te microskills`

use crate::call::safe;
use crate::cli::context::Context;
use crate::cli::output::when;
use crate::config::BYTES_PER_TOKEN;
use crate::fold::{self, History};
use crate::microskills::{Block, Fact, Teacher, Withheld, distiller, own_line_id};
use crate::session::Episode;
use crate::store::Repository;
use crate::usage::counted;
use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

const MAX_OWN_LINES: usize = 10;
const LONGEST_OWN_LINE: usize = 300;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Never teach these facts again, even if they are seen again
    Forget {
        /// As `te facts` shows them
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// Let forgotten facts be taught again
    Unforget {
        /// As `te facts` shows them
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// Add a line of your own for every new session in this repository
    Add {
        /// At most 300 bytes
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Print exactly what the distiller would be sent now
    Distill {
        /// Required: te itself never calls a model, the next DSH session does
        #[arg(long, required = true)]
        dry_run: bool,
    },
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let index = context.fold();
    let repository = context.repository()?;
    if args.action.is_some() {
        context.remember_checkout();
    }
    match &args.action {
        None => show(&repository, context),
        Some(Action::Forget { ids }) => set_forgotten(ids, true, &repository, context),
        Some(Action::Unforget { ids }) => set_forgotten(ids, false, &repository, context),
        Some(Action::Add { text }) => add(&text.join(" "), &repository, context),
        Some(Action::Distill { .. }) => {
            let (env, trees) = (&context.env, index.trees());
            let history = History::load(env, &fold::recent(&trees, &repository.key))?;
            let episodes = Episode::recent(history.episodes());
            let distillery = env.store.distillery(&repository.key).load_or_default()?;
            let (window, prompt) =
                fold::distiller_request(env, &repository, &episodes, &distillery)?;
            if !window.is_worth_sending() {
                return context.done(
                    "Nothing would be sent: the distiller needs two sessions that ran commands.",
                );
            }
            if context.json {
                return context
                    .out
                    .json(&json!({ "system": distiller::INSTRUCTIONS, "prompt": prompt }));
            }
            context.out.raw(&format!(
                "The distiller would be sent:\n\n{}\n\n{prompt}\n",
                distiller::INSTRUCTIONS
            ));
            Ok(())
        }
    }
}

fn show(repository: &Repository, context: &mut Context) -> Result<()> {
    let (settings, memory) = (
        context.settings(Some(repository)),
        context.env.memory(repository)?,
    );
    let teacher = memory.known(&settings).teacher();
    let block = teacher.block();
    let own = memory.decisions.facts.own_lines.iter().map(|line| {
        let is_shown = block.lines.contains(line);
        json!({ "id": own_line_id(line), "text": line, "family": "your own", "state": "active", "shown": is_shown,
                "why": if is_shown { "shown" } else { "not shown: you forgot it, or microskills is off" } })
    });
    let facts: Vec<Value> = own
        .chain(
            teacher
                .facts
                .iter()
                .map(|fact| describe(fact, &teacher, &block)),
        )
        .collect();
    let (out, is_sent) = (&mut *context.out, settings.enabled && !settings.shadow);
    if context.json {
        return out.json(
            &json!({ "text": if is_sent { block.text() } else { String::new() }, "facts": facts }),
        );
    }
    let size = format!(
        "{} (about {} tokens)",
        counted(block.lines.len(), "line"),
        block.text().len() / BYTES_PER_TOKEN
    );
    out.heading(match block.lines.len() {
        0 => format!(
            "The next session in {} gets no facts yet ({} read).",
            repository.label,
            counted(memory.knowledge.sessions, "session")
        ),
        _ if is_sent => format!("The next session in {} gets {size}:", repository.label),
        _ => format!(
            "te is off or in shadow in {}, so no session gets these {size}:",
            repository.label
        ),
    });
    out.indented(&block.text());
    if !facts.is_empty() {
        out.heading("Tracked");
    }
    for fact in &facts {
        let field = |name: &str| fact[name].as_str().unwrap_or_default();
        let evidence = fact["last_seen_ms"].as_i64().map(|time| {
            format!(
                ", seen in {} (last {})",
                counted(fact["sessions"].as_u64().unwrap_or(0), "session"),
                when(time)
            )
        });
        out.line(format!("  {}  {}", field("id"), field("text")));
        out.line(format!(
            "            {}, {}{}; {}",
            field("family"),
            field("state"),
            evidence.unwrap_or_default(),
            field("why")
        ));
    }
    Ok(())
}

fn describe(fact: &Fact, teacher: &Teacher, block: &Block) -> Value {
    let is_shown = block.shown.contains(&fact.subject.key());
    let is_hint = !is_shown && teacher.hint_for(fact).is_some();
    let objection = why_not_shown(teacher.why_withheld(fact));
    let why = match (is_shown, is_hint) {
        (true, _) => "shown".to_owned(),
        (_, true) => format!("only a hint when it fails: {objection}"),
        _ => format!("not shown: {objection}"),
    };
    json!({
        "id": fact.subject.id(),
        "text": teacher.line(fact),
        "family": fact.subject.family(teacher.remedy(fact).or(fact.repairs.first().map(|repair| &repair.remedy))),
        "state": fact.life.state(),
        "sessions": fact.life.confirmations,
        "failed_calls": fact.calls,
        "fired": fact.life.times_mattered(),
        "exercised": fact.life.times_tested(),
        "last_seen_ms": fact.life.last_seen_ms,
        "shown": is_shown,
        "hint": is_hint,
        "why": why,
    })
}

fn why_not_shown(withheld: Option<Withheld>) -> String {
    let Some(withheld) = withheld else {
        return "it does not fit the size limit".to_owned();
    };
    let reason = match withheld {
        Withheld::Forgotten => "you forgot it",
        Withheld::SwitchedOff => "the microskills setting leaves it out",
        Withheld::Retired => "later sessions contradicted it",
        Withheld::SeenTooSeldom { sessions, needed } => {
            return format!("seen in {sessions} of the {needed} sessions it needs");
        }
        Withheld::TestedTooSeldom => "one more session must put it to the test",
        Withheld::MattersTooSeldom => "it comes up too rarely",
        Withheld::Contradicted => "the last session to test it contradicted it",
        Withheld::NoRepair => "no repair that works on this machine is agreed on",
        Withheld::ProgramIsThere => "the program is on PATH now",
        Withheld::FileIsThere => "the file is there now",
        Withheld::Stale => "it cannot be checked and has not been seen lately",
    };
    reason.to_owned()
}

fn set_forgotten(
    ids: &[String],
    forgotten: bool,
    repository: &Repository,
    context: &mut Context,
) -> Result<()> {
    let facts = context.env.memory(repository)?.knowledge.facts;
    context
        .env
        .store
        .decisions(&repository.key)
        .try_update(|decisions| {
            let choices = &mut decisions.facts;
            for id in ids.iter().map(|id| id.trim().to_lowercase()) {
                let is_known = facts.iter().any(|fact| fact.subject.id() == id)
                    || choices.own_lines.iter().any(|line| own_line_id(line) == id);
                if !choices.forgotten.remove(&id) && !is_known {
                    bail!(
                        "{} has no fact {id:?}, so nothing was changed; `te facts` lists them",
                        repository.label
                    );
                }
                choices.forgotten.extend(forgotten.then_some(id));
            }
            Ok(())
        })?;
    let verb = if forgotten { "Forgot" } else { "Restored" };
    context.done(&format!(
        "{verb} {}. This applies to new sessions.",
        counted(ids.len(), "fact")
    ))
}

fn add(text: &str, repository: &Repository, context: &mut Context) -> Result<()> {
    let line = safe::printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    ensure!(
        (1..=LONGEST_OWN_LINE).contains(&line.len()),
        "a line takes 1 to {LONGEST_OWN_LINE} bytes, and this has {}",
        line.len()
    );
    ensure!(
        !safe::looks_secret(&line),
        "this looks like it holds a secret, and it would be sent to the model in every session"
    );
    context
        .env
        .store
        .decisions(&repository.key)
        .try_update(|decisions| {
            let choices = &mut decisions.facts;
            choices.forgotten.remove(&own_line_id(&line));
            choices.own_lines.retain(|known| *known != line);
            let kept = choices
                .own_lines
                .iter()
                .filter(|known| !choices.forgotten.contains(&own_line_id(known)))
                .count();
            ensure!(
                kept < MAX_OWN_LINES,
                "there are {MAX_OWN_LINES} lines of yours already; `te facts forget` one first"
            );
            choices.own_lines.push(line.clone());
            Ok(())
        })?;
    context.done(&format!(
        "Added as {}. This applies to new sessions.",
        own_line_id(&line)
    ))
}
