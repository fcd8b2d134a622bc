//! What has been spent, for a budget or the panel: the fold's totals, and the tail past their marks.

use super::index::Index;
use super::totals;
use crate::config::Settings;
use crate::environment::{Environment, span_at};
use crate::money::budget::Books;
use crate::money::ledger::{Line, Tally};
use crate::money::usage::Prices;
use crate::store::tail::{Item, requests_in};
use anyhow::Result;
use std::collections::BTreeSet;

/// What a hook did with the lines that it was given.
pub struct Entered<'a> {
    pub books: Books<'a>,
    /// The tail is long, or a total is missing.
    pub is_fold_due: bool,
}

/// Appends the lines that are new. `settings` say what is read; with none, the books are not brought up to date.
pub fn enter<'a>(
    env: &Environment,
    top: &str,
    lines: &[Line],
    settings: Option<&Settings>,
    prices: &'a Prices,
) -> Result<Entered<'a>> {
    // Held throughout, so that no fold moves a line between these reads.
    let tail = env.store.lock_tail()?;
    let index = || env.store.index::<Index>().load_or_default();
    let mut is_fold_due = false;
    let mut total_of = |top: &str| match env.store.team(top).load_unless_damaged()? {
        Some(team) => Ok(team),
        // A new session is spared reading the index.
        None if !env.store.bill(top).path.exists() => {
            totals::team(env, &Index::default(), top, &[], prices)
        }
        None => {
            is_fold_due = !lines.is_empty();
            totals::team(env, &index()?, top, &[], prices)
        }
    };
    let mut team = total_of(top)?;
    let in_job = match settings.and_then(|settings| settings.budget_job) {
        Some(_) => sessions_of_job(env, top)?,
        None => BTreeSet::new(),
    };
    let mut job = Tally::default();
    for session in &in_job {
        let is_own = session == top;
        job.extend(if is_own {
            team.clone()
        } else {
            total_of(session)?
        });
    }
    let new = lines.iter().filter(|line| team.is_new(line));
    is_fold_due |= tail.append(&Vec::from_iter(new.cloned().map(Item::Request)))?;

    let mut recent = Tally::default();
    if let Some(settings) = settings {
        let is_needed = settings.money_budgets().any(|(limit, _)| limit.is_global());
        if is_needed {
            recent = match env.store.recent().load_unless_damaged()? {
                Some(stored) => stored.tally,
                None => {
                    is_fold_due = true;
                    totals::recent(env, &index()?, Vec::new(), prices)?.0
                }
            };
        }
        for line in requests_in(&tail.read()?) {
            if line.top == top {
                team.add_line(line, prices);
            }
            if in_job.contains(&line.top) {
                job.add_line(line, prices);
            }
            if is_needed {
                recent.add_line(line, prices);
            }
        }
    }
    let now_ms = env.now_ms;
    let books = Books {
        recent,
        team,
        job,
        prices,
        span_of: Box::new(move |period| span_at(period, now_ms)),
    };
    Ok(Entered { books, is_fold_due })
}

fn sessions_of_job(env: &Environment, top: &str) -> Result<BTreeSet<String>> {
    let job = env.job().map(|job| env.store.job(job).load_or_default());
    let mut sessions = job.transpose()?.unwrap_or_default().sessions;
    sessions.insert(top.to_owned());
    Ok(sessions)
}

pub fn books<'a>(
    env: &Environment,
    top: &str,
    settings: &Settings,
    prices: &'a Prices,
) -> Result<Books<'a>> {
    Ok(enter(env, top, &[], Some(settings), prices)?.books)
}
