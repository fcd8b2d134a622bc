//! `te microskills`

use crate::call::safe;
use crate::cli::context::Context;
use crate::cli::output::when;
use crate::config::BYTES_PER_TOKEN;
use crate::fold::{self, History};
use crate::mechanisms::facts::{Block, Fact, Teacher, Withheld, distiller, own_line_id};
use crate::say;
use crate::session::Episode;
use crate::store::Repository;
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
    /// Write what was learned here into the checkout's .te.json, for you to review and commit
    Share,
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
        Some(Action::Share) => super::share::run(&repository, context),
        Some(Action::Distill { .. }) => {
            let (env, trees) = (&context.env, index.trees());
            let recent = fold::recent(&trees, &repository.key);
            let history = History::load(env, &repository.key, &recent)?;
            let episodes = Episode::recent(history.episodes());
            let distiller = env.store.distiller(&repository.key).load_or_default()?;
            let (window, prompt) =
                fold::distiller_request(env, &repository, &episodes, &distiller)?;
            if !window.is_worth_sending() {
                return context.done(&say!("facts-nothing-to-distill"));
            }
            if context.json {
                return context
                    .out
                    .json(&json!({ "system": distiller::INSTRUCTIONS, "prompt": prompt }));
            }
            context.out.raw(&format!(
                "{}\n\n{}\n\n{prompt}\n",
                say!("facts-would-distill"),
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
                "why": if is_shown { say!("facts-shown") } else { say!("facts-own-not-shown") } })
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
    let size = say!(
        "facts-size",
        count = block.lines.len(),
        tokens = block.text().len() / BYTES_PER_TOKEN
    );
    let label = &repository.label;
    out.heading(match block.lines.len() {
        0 => say!(
            "facts-heading-none",
            repository = label,
            sessions = memory.knowledge.sessions
        ),
        _ if is_sent => say!("facts-heading", repository = label, size = size),
        _ => say!("facts-heading-off", repository = label, size = size),
    });
    out.indented(&block.text());
    if !facts.is_empty() {
        out.heading(say!("facts-heading-tracked"));
    }
    for fact in &facts {
        let field = |name: &str| fact[name].as_str().unwrap_or_default();
        out.line(format!("  {}  {}", field("id"), field("text")));
        out.line(format!("            {}", about(fact)));
    }
    Ok(())
}

fn about(fact: &Value) -> String {
    let field = |name: &str| fact[name].as_str().unwrap_or_default();
    let family = say!(
        "facts-family",
        key = field("family").replace(' ', "-"),
        name = field("family")
    );
    let (state, last_seen_ms) = match field("source") {
        "checkout" => (say!("fact-from-checkout"), None),
        "machine" => (say!("fact-from-machine"), None),
        _ => (
            say!("facts-state", state = field("state")),
            fact["last_seen_ms"].as_i64(),
        ),
    };
    let why = field("why");
    match last_seen_ms {
        Some(time) => say!(
            "facts-about-seen",
            family = family,
            state = state,
            sessions = fact["sessions"].as_u64().unwrap_or(0),
            last = when(time),
            why = why
        ),
        None => say!("facts-about", family = family, state = state, why = why),
    }
}

fn describe(fact: &Fact, teacher: &Teacher, block: &Block) -> Value {
    let is_shown = block.shown.contains(&fact.subject.key());
    let is_hint = !is_shown && teacher.hint_for(fact).is_some();
    let objection = why_not_shown(teacher.why_withheld(fact));
    let why = match (is_shown, is_hint) {
        (true, _) => say!("facts-shown"),
        (_, true) => say!("facts-only-hint", reason = objection),
        _ => say!("facts-not-shown", reason = objection),
    };
    json!({
        "id": fact.subject.id(),
        "text": teacher.line(fact),
        "family": fact.subject.family(teacher.remedy(fact).or(fact.repairs.first().map(|repair| &repair.remedy))),
        "source": fact.source,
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
        return say!("withheld-too-large");
    };
    match withheld {
        Withheld::Forgotten => say!("withheld-forgotten"),
        Withheld::SwitchedOff => say!("withheld-off"),
        Withheld::Retired => say!("withheld-retired"),
        Withheld::SeenTooSeldom { sessions, needed } => {
            say!("withheld-seldom", sessions = sessions, needed = needed)
        }
        Withheld::TestedTooSeldom => say!("withheld-untested"),
        Withheld::MattersTooSeldom => say!("withheld-rare"),
        Withheld::Contradicted => say!("withheld-contradicted"),
        Withheld::NoRepair => say!("withheld-no-repair"),
        Withheld::ProgramIsThere => say!("withheld-program-there"),
        Withheld::FileIsThere => say!("withheld-file-there"),
        Withheld::Stale => say!("withheld-stale"),
    }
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
                    bail!(say!(
                        "facts-unknown",
                        repository = repository.label,
                        id = format!("{id:?}")
                    ));
                }
                choices.forgotten.extend(forgotten.then_some(id));
            }
            Ok(())
        })?;
    context.done(&if forgotten {
        say!("facts-forgot", count = ids.len())
    } else {
        say!("facts-restored", count = ids.len())
    })
}

fn add(text: &str, repository: &Repository, context: &mut Context) -> Result<()> {
    let line = safe::printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    ensure!(
        (1..=LONGEST_OWN_LINE).contains(&line.len()),
        say!(
            "facts-line-length",
            most = LONGEST_OWN_LINE,
            bytes = line.len()
        )
    );
    ensure!(!safe::looks_secret(&line), say!("facts-line-secret"));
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
                say!("facts-too-many", most = MAX_OWN_LINES)
            );
            choices.own_lines.push(line.clone());
            Ok(())
        })?;
    context.done(&say!("facts-added", id = own_line_id(&line)))
}
