//! `te panel`: what the panel in DSH's window shows, as JSON that is worded already, and what its controls do.

mod actions;
mod budgets;
mod compactions;
mod learning;
mod money;
mod plan;
mod row;
mod start;
mod status;
mod tab;

use super::context::Context;
use super::output::Output;
use crate::config::{Counted, Settings};
use crate::environment::Environment;
use crate::money::budget::{Books, Used};
use crate::store::SessionRecord;
use crate::{messages, say};
use anyhow::{Context as _, Result};
use serde_json::{Value, json};
use std::path::PathBuf;

/// The client draws no view that has another.
const FORMAT: u32 = 2;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value = "")]
    session: String,
    /// A turn is under way, so the log lags
    #[arg(long)]
    running: bool,
    request: String,
    values: Vec<String>,
}

/// The session that a page of the window is about.
struct Page {
    /// The top-level session, whose money a subagent's is.
    id: String,
    record: SessionRecord,
    is_subagents: bool,
    is_running: bool,
}

/// `cwd` is the session's, which the shim knows only while DSH has the session open.
pub fn run(args: &Args, cwd: Option<PathBuf>, out: &mut Output) -> Result<()> {
    crate::wording::window::enter();
    if args.request == "title" {
        return print(title(), out);
    }
    let page = Page::of(args, cwd, &Environment::of_process()?)?;
    let cwd = Some(page.record.repository.root.clone());
    let context = &mut Context::new(cwd, None, false, Some(&page.id), out)?;
    let view = match args.request.as_str() {
        "status" => status::view(&page, context)?,
        "start" => start::view(&page, context)?,
        "tab" => tab::view(&page, context)?,
        "plan" => plan::view(context)?,
        action => return actions::run(action, &args.values, context),
    };
    print(view, out)
}

/// With the words that the client needs when it can no longer ask.
fn title() -> Value {
    json!({
        "title": say!("panel-title"),
        "words": {
            "unreachable": say!("panel-unreachable"),
            "unsaved": say!("panel-unsaved"),
            "silent": say!("panel-silent"),
            "reload": say!("panel-reload"),
        },
    })
}

fn print(mut view: Value, out: &mut Output) -> Result<()> {
    view["format"] = FORMAT.into();
    view["language"] = messages::language().tag().into();
    out.json(&view)
}

impl Page {
    /// An old session has a bill, and no record any more.
    fn of(args: &Args, cwd: Option<PathBuf>, env: &Environment) -> Result<Self> {
        let store = &env.store;
        let top = match store.session(&args.session).load()? {
            Some(record) => record.top,
            None => (store.bill(&args.session).load()?).and_then(|bill| bill.delegated_by),
        };
        let id = top.unwrap_or_else(|| args.session.clone());
        let record = match store.session(&id).load()? {
            Some(record) => record,
            None => {
                let billed = store.bill(&id).load()?.map(|bill| bill.repository);
                let repository = billed.or_else(|| cwd.map(|cwd| env.repository_at(&cwd)));
                SessionRecord {
                    repository: repository.with_context(|| say!("panel-unknown-session"))?,
                    ..SessionRecord::default()
                }
            }
        };
        Ok(Self {
            is_subagents: id != args.session,
            is_running: args.running,
            id,
            record,
        })
    }

    /// The next prompt starts a turn's limits afresh, so they count only while one runs.
    fn budgets(&self, books: &Books, settings: &Settings) -> Vec<Used> {
        let mut used = self.record.account.used(books, settings);
        used.retain(|used| self.is_running || used.limit.counts() != Counted::Turn);
        used
    }
}
