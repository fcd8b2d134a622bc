//! `te export`

use super::scope;
use crate::call::safe::printable;
use crate::cli::context::Context;
use crate::money::usage::export::{self, ExportRow};
use crate::report::Scope;
use crate::say;
use anyhow::{Result, ensure};
use std::collections::HashSet;

const LONGEST_LABEL: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// Whose spending the rows say it is [default: nobody's]
    #[arg(long, value_name = "LABEL")]
    user: Option<String>,
    #[command(flatten)]
    days: scope::Days,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let user = args.user.as_deref().map(|label| printable(label.trim()));
    let user = user.filter(|label| !label.is_empty());
    let length = user.as_ref().map_or(0, |label| label.chars().count());
    ensure!(
        length <= LONGEST_LABEL,
        say!("export-long-label", most = LONGEST_LABEL)
    );
    let scope = Scope::new(&scope::Args::on(args.days.clone()), context)?;

    let logs = scope.index.logs.values().filter(|entry| !entry.is_gone);
    let logged: HashSet<&str> = logs.map(|entry| entry.session.as_str()).collect();
    let mut rows = Vec::new();
    let mut foreign_sessions = 0_usize;
    for (top, bill) in scope.bills() {
        if bill.is_foreign() {
            foreign_sessions += 1;
            continue;
        }
        let mut base = ExportRow {
            user: user.clone(),
            repository: scope.repository_of(bill).label.clone(),
            session: top.to_owned(),
            is_subagent: bill.delegated_by.is_some(),
            ..ExportRow::default()
        };
        if let Some(enrolment) = &bill.arm {
            enrolment.mark_row(&mut base, bill.signs);
        }
        // A request that its log is about to show would get another id there, and count twice.
        let slots = match logged.contains(&*bill.session) {
            true => Vec::from_iter(bill.settled_slots()),
            false => Vec::from_iter(bill.slots()),
        };
        let all = export::rows(&bill.session, slots, &base, &scope.prices);
        let covered = all
            .into_iter()
            .filter(|(time_ms, _)| scope.covers(*time_ms));
        rows.extend(covered.map(|(_, row)| row));
    }
    rows.sort_by(|a, b| (&a.time, &a.id).cmp(&(&b.time, &b.id)));
    for row in &rows {
        context.out.raw(&(serde_json::to_string(row)? + "\n"));
    }

    let unpriced = rows.iter().filter(|row| row.cost_usd.is_none());
    let unpriced: u64 = unpriced.map(|row| row.requests).sum();
    if unpriced > 0 {
        context
            .out
            .warn([say!("export-unpriced", count = unpriced)]);
    }
    if foreign_sessions > 0 {
        context
            .out
            .warn([say!("export-foreign", count = foreign_sessions)]);
    }
    Ok(())
}
