//! Bare `/te`, and `/te wait`: the commands about the session that they are typed in.

use super::context::Context;
use super::money::scope;
use super::output::when;
use crate::fold::Index;
use crate::money::usage::short_count;
use crate::report::Scope;
use crate::report::savings::Compactions;
use crate::say;
use crate::session::Change;
use crate::store::DatedChange;
use crate::wording::effects;
use anyhow::{Context as _, Result};
use serde_json::json;

const COMPACTIONS_SHOWN: usize = 10;

pub fn show(context: &mut Context) -> Result<()> {
    let id = context.session.unwrap_or_default();
    let mut scope = Scope::for_report(&scope::Args::default(), context)?;
    scope.session = Some(id.to_owned());
    let totals = scope.totals();
    let compactions = Compactions::of(&scope, &context.env, None);
    let changes = changes(id, context)?;
    let was_missed = |done: &DatedChange| was_missed(done, id, &scope.index);
    let out = &mut *context.out;
    if context.json {
        let as_json = |done: &DatedChange| {
            let mut object = effects::to_json(done);
            object["not_seen_in_log"] = was_missed(done).into();
            object
        };
        return out.json(&json!({
            "usage": totals.to_json(),
            "notes": scope.unread,
            "changes": changes.iter().map(as_json).collect::<Vec<_>>(),
            "compactions": compactions.to_json(),
        }));
    }
    // A compaction counts once the log shows that it was made.
    let is_compaction = |done: &DatedChange| matches!(done.change, Change::Compaction { .. });
    let others = changes
        .iter()
        .filter(|done| !done.shadow && !was_missed(done) && !is_compaction(done));
    let acts = others.count() + compactions.own();
    out.heading(say!(
        "session-heading",
        bill = scope.bill_of(&totals),
        acts = acts
    ));
    let tokens = totals.tokens;
    out.line(say!(
        "session-tokens",
        input = short_count((tokens.miss + tokens.write) as f64),
        cached = short_count(tokens.hit as f64),
        output = short_count(tokens.output as f64),
    ));
    scope.unread.iter().for_each(|note| out.line(note));
    if !changes.is_empty() {
        let row = |done: &DatedChange| {
            vec![
                when(done.time_ms),
                effects::kind(done, was_missed(done)),
                effects::change(&done.change),
            ]
        };
        out.table(
            &[say!("changes-when"), say!("changes-what"), String::new()],
            changes.iter().map(row),
        );
    }
    if !compactions.made.is_empty() {
        out.line(
            compactions
                .estimate(&scope)
                .unwrap_or_else(|| say!("compactions-heading")),
        );
        out.table(
            &Compactions::columns(),
            compactions.rows(COMPACTIONS_SHOWN, &scope),
        );
    }
    compactions.notes().iter().for_each(|note| out.line(note));
    out.line(say!("session-more"));
    Ok(())
}

/// Whether the session's log shows that it did not happen.
pub fn was_missed(done: &DatedChange, id: &str, index: &Index) -> bool {
    let mut logs = index.logs.values();
    let entry = logs.find(|entry| entry.session == id && !entry.is_gone);
    let verdict = entry
        .zip(done.change.checked_as())
        .and_then(|(entry, mechanism)| entry.seen.get(&mechanism));
    verdict == Some(&false)
}

/// Oldest first. Its subagents' loops are only in the repository's list.
pub fn changes(id: &str, context: &Context) -> Result<Vec<DatedChange>> {
    let store = &context.env.store;
    let mut changes = store.session(id).load_or_default()?.changes.0;
    let mut loops = store
        .activity(&context.repository()?.key)
        .load_or_default()?
        .loops
        .0;
    loops.retain(|found| found.session == id && !changes.contains(found));
    changes.extend(loops);
    changes.sort_by_key(|done| done.time_ms);
    Ok(changes)
}

#[derive(clap::Args)]
pub struct Wait {
    /// Off also ends a wait that is under way
    #[arg(value_enum, default_value = "on", ignore_case = true)]
    switch: Switch,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

pub fn wait(args: &Wait, context: &mut Context) -> Result<()> {
    let id = context
        .session
        .with_context(|| say!("wait-needs-session"))?;
    let repository = context.repository()?;
    let waits = args.switch == Switch::On;
    context.env.store.session(id).update(|record| {
        record.repository = repository;
        record.session.waiting.chosen = Some(waits);
    })?;
    context.done(&if waits {
        say!("wait-on")
    } else {
        say!("wait-off")
    })
}
