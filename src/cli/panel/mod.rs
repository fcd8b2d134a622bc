//! `te panel`: what the panel in DSH's window shows, as JSON that is worded already, and what its buttons do.

mod budgets;
mod money;
mod status;
mod tab;

use super::context::Context;
use super::output::Output;
use crate::environment::Environment;
use crate::store::SessionRecord;
use crate::{messages, say};
use anyhow::{Context as _, Result, bail};
use clap::Parser;
use serde_json::{Value, json};
use std::path::PathBuf;

/// The client shows nothing of a view that has another.
const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value = "")]
    session: String,
    /// A turn is under way, so the log lags
    #[arg(long)]
    running: bool,
    #[arg(value_enum)]
    request: Request,
    values: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Request {
    Title,
    Status,
    Tab,
    Forget,
    Unforget,
    Restore,
    Hide,
    Budget,
    Wait,
}

/// `cwd` is the session's, which the shim knows only while DSH has the session open.
pub fn run(args: &Args, cwd: Option<PathBuf>, out: &mut Output) -> Result<()> {
    if matches!(args.request, Request::Title) {
        return print(json!({ "title": say!("panel-title") }), out);
    }
    let env = Environment::of_process()?;
    let (id, record) = top_session(&env, &args.session, cwd)?;
    let cwd = Some(record.repository.root.clone());
    let view = match args.request {
        Request::Status => {
            let context = &mut Context::new(cwd, None, false, Some(&id), out)?;
            status::view(&id, record, args.running, context)?
        }
        Request::Tab => {
            let context = &mut Context::new(cwd, None, false, Some(&id), out)?;
            tab::view(&id, record, context)?
        }
        _ => {
            let cli = super::Cli::try_parse_from(command(args)?)?;
            return super::run(super::Cli { cwd, ..cli }, Some(&id), out);
        }
    };
    print(view, out)
}

fn print(mut view: Value, out: &mut Output) -> Result<()> {
    view["format"] = FORMAT.into();
    view["language"] = messages::language().tag().into();
    out.json(&view)
}

/// A subagent's money is its top-level session's. An old session has a bill, and no record any more.
fn top_session(
    env: &Environment,
    id: &str,
    cwd: Option<PathBuf>,
) -> Result<(String, SessionRecord)> {
    let store = &env.store;
    let top = match store.session(id).load()? {
        Some(record) => record.top,
        None => store.bill(id).load()?.and_then(|bill| bill.delegated_by),
    };
    let top = top.unwrap_or_else(|| id.to_owned());
    if let Some(record) = store.session(&top).load()? {
        return Ok((top, record));
    }
    let billed = store.bill(&top).load()?.map(|bill| bill.repository);
    let repository = billed.or_else(|| cwd.map(|cwd| env.repository_at(&cwd)));
    let record = SessionRecord {
        repository: repository.with_context(|| say!("panel-unknown-session"))?,
        ..SessionRecord::default()
    };
    Ok((top, record))
}

/// The command that a person would type for it.
fn command(args: &Args) -> Result<Vec<String>> {
    let values: Vec<&str> = args.values.iter().map(|value| value.trim()).collect();
    let words = |words: &[&str]| {
        ["te"]
            .iter()
            .chain(words)
            .map(|word| word.to_string())
            .collect()
    };
    Ok(match (args.request, &values[..]) {
        (Request::Forget, [id]) => words(&["facts", "forget", "--", id]),
        (Request::Unforget, [id]) => words(&["facts", "unforget", "--", id]),
        (Request::Restore, [name]) => words(&["tools", "restore", "--", name]),
        (Request::Hide, [name]) => words(&["tools", "hide", "--", name]),
        (Request::Wait, [switch]) => words(&["wait", "--", switch]),
        (Request::Budget, [key, amount]) if budgets::is_key(key) => {
            words(&["config", "set", &budgets::assignment(key, amount)])
        }
        _ => bail!(say!("command-for-dsh")),
    })
}
