//! Every trial's result, for a terminal, a page or a program.

use super::tables;
use crate::cli::context::Context;
use crate::cli::money::document::{self, Block};
use crate::cli::output::when;
use crate::config::{Currency, Value as _};
use crate::environment::Environment;
use crate::money::trial::{ArmTotals, Changes, Comparison, TaskRun, Unit, Verdict};
use crate::report::Scope;
use crate::say;
use crate::store::Kept;
use anyhow::Result;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub struct Results {
    /// The one that runs, and then the newest first.
    trials: Vec<TrialResult>,
    currency: Currency,
    pub is_by_user: bool,
    pub unread: Vec<String>,
}

enum TrialResult {
    Daily(Daily),
    Tasks(TaskRun),
}

struct Daily {
    name: String,
    /// Exports do not say.
    started_ms: Option<i64>,
    stopped_ms: Option<i64>,
    /// Which spending it was worked out from.
    place: Option<String>,
    units: Vec<Unit>,
}

impl From<Kept> for TrialResult {
    fn from(kept: Kept) -> Self {
        match kept {
            Kept::Tasks(run) => Self::Tasks(run),
            Kept::Stopped {
                trial,
                stopped_ms,
                units,
            } => Self::Daily(Daily {
                name: trial.changes.name(),
                started_ms: Some(trial.started_ms),
                stopped_ms: Some(stopped_ms),
                place: None,
                units,
            }),
        }
    }
}

impl TrialResult {
    fn is_running(&self) -> bool {
        matches!(self, Self::Daily(daily) if daily.stopped_ms.is_none())
    }

    fn time_ms(&self) -> Option<i64> {
        match self {
            Self::Daily(daily) => daily.stopped_ms,
            Self::Tasks(run) => Some(run.started_ms),
        }
    }
}

impl Results {
    fn new(currency: Currency) -> Self {
        Self {
            trials: Vec::new(),
            currency,
            is_by_user: false,
            unread: Vec::new(),
        }
    }

    pub fn of_one(kept: Kept, currency: Currency) -> Self {
        let mut results = Self::new(currency);
        results.trials.push(kept.into());
        results
    }

    pub fn of(totals: &ArmTotals, scope: &Scope, env: &Environment) -> Self {
        let mut results = Self::new(scope.currency);
        let running = |name: String, id: &str, started_ms| {
            TrialResult::Daily(Daily {
                name,
                started_ms,
                stopped_ms: None,
                place: Some(scope.describe()),
                units: totals.units(id),
            })
        };
        if scope.is_from_exports() {
            let each = |name: &str| running(name.to_owned(), name, None);
            results.trials.extend(totals.trials().map(each));
            return results;
        }
        let stored = results.readable(env.store.running_trials().load());
        if let Some(trial) = stored.and_then(|stored| stored.trial) {
            let shown = running(trial.changes.name(), &trial.id, Some(trial.started_ms));
            results.trials.push(shown);
        }
        let only = scope.repository.as_ref().map(|one| &one.key);
        for document in env.store.kept_trials() {
            let kept = results.readable(document.with_copy().load());
            let shown = kept
                .filter(|kept| is_about(kept, only))
                .map(TrialResult::from);
            results.trials.extend(shown);
        }
        let order = |shown: &TrialResult| Reverse((shown.is_running(), shown.time_ms()));
        results.trials.sort_by_key(order);
        results
    }

    fn readable<T>(&mut self, loaded: Result<Option<T>>) -> Option<T> {
        let failure = loaded.as_ref().err().map(|failure| format!("{failure:#}"));
        self.unread.extend(failure);
        loaded.ok()?
    }

    pub fn print(&self, context: &mut Context) -> Result<()> {
        if context.json {
            return context.out.json(&self.to_json());
        }
        document::print(&self.in_full(), false, context.out);
        Ok(())
    }

    pub fn in_full(&self) -> Vec<Block> {
        self.blocks(self.trials.len())
    }

    /// Older trials get a line each.
    pub fn in_brief(&self) -> Vec<Block> {
        let running = self.trials.iter().filter(|shown| shown.is_running());
        let mut blocks = self.blocks(running.count() + 1);
        if self.trials.is_empty() {
            blocks.insert(0, Block::Line(say!("trial-none")));
        }
        blocks
    }

    fn blocks(&self, in_full: usize) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (index, shown) in self.trials.iter().enumerate() {
            let mut own = match shown {
                TrialResult::Daily(daily) => self.daily_blocks(daily),
                TrialResult::Tasks(run) => tables::tasks(run, self.currency),
            };
            if index >= in_full {
                own.truncate(2);
            }
            blocks.extend(own);
        }
        if !self.unread.is_empty() {
            blocks.push(Block::Notes(self.unread.clone()));
        }
        blocks
    }

    /// It starts with a heading and the verdict.
    fn daily_blocks(&self, daily: &Daily) -> Vec<Block> {
        let name = &daily.name;
        let place = daily.place.clone().unwrap_or_default();
        let title = match (daily.started_ms.map(when), daily.stopped_ms.map(when)) {
            (Some(from), Some(to)) => {
                say!("trial-title-stopped", name = name, from = from, to = to)
            }
            (Some(from), None) => say!("trial-title", name = name, from = from, place = place),
            (None, _) => say!("trial-title-exported", name = name, place = place),
        };
        let all = Comparison::of(&daily.units, self.currency);
        let is_from_point = Changes::named(name).is_of_compaction()
            && daily.units.iter().all(|unit| unit.is_long.is_some());
        let mut blocks = vec![Block::Heading(title)];
        let verdict = match all.verdict {
            Verdict::TooEarly { .. } if daily.stopped_ms.is_some() => say!("trial-stopped-early"),
            verdict => tables::verdict(name, verdict, is_from_point),
        };
        blocks.extend(tables::daily(name, &all, verdict, self.currency));
        if self.is_by_user {
            blocks.extend(tables::users(&self.users(daily)));
        }
        blocks.push(tables::daily_notes(&all, is_from_point));
        blocks
    }

    fn users<'a>(&self, daily: &'a Daily) -> BTreeMap<&'a str, Comparison> {
        let mut users: BTreeMap<&str, Vec<Unit>> = BTreeMap::new();
        for unit in &daily.units {
            users.entry(&unit.user).or_default().push(unit.clone());
        }
        let compare = |(user, units): (_, Vec<_>)| (user, Comparison::of(&units, self.currency));
        users.into_iter().map(compare).collect()
    }

    pub fn to_json(&self) -> Value {
        let each = |shown: &TrialResult| match shown {
            TrialResult::Daily(daily) => self.daily_json(daily),
            TrialResult::Tasks(run) => self.tasks_json(run),
        };
        json!({
            "currency": self.currency.show(),
            "trials": Vec::from_iter(self.trials.iter().map(each)),
            "unread": self.unread,
        })
    }

    fn daily_json(&self, daily: &Daily) -> Value {
        let mut object = json!(Comparison::of(&daily.units, self.currency));
        object["kind"] = json!("daily");
        object["name"] = json!(daily.name);
        object["started_ms"] = json!(daily.started_ms);
        object["stopped_ms"] = json!(daily.stopped_ms);
        if self.is_by_user {
            object["users"] = json!(self.users(daily));
        }
        object
    }

    fn tasks_json(&self, run: &TaskRun) -> Value {
        let task = |(index, name): (usize, &String)| {
            let mut object = json!(run.paired(Some(index), self.currency));
            object["name"] = json!(name);
            object
        };
        let mut object = json!(run.paired(None, self.currency));
        object["kind"] = json!("tasks");
        object["name"] = json!(run.changes.name());
        object["started_ms"] = json!(run.started_ms);
        object["never_in_play"] = json!(run.never_in_play());
        object["commit"] = json!(run.commit);
        object["runs_left"] = json!(run.left().len());
        object["tasks"] = run.names.iter().enumerate().map(task).collect();
        object
    }
}

/// A trial in all repositories is about each, and a task list that never got a result about none.
fn is_about(kept: &Kept, repository: Option<&String>) -> bool {
    let own = match kept {
        Kept::Stopped { trial, .. } => trial.repository.as_ref(),
        Kept::Tasks(run) if run.outcomes.is_empty() => return false,
        Kept::Tasks(run) => Some(&run.repository),
    };
    own.zip(repository).is_none_or(|(own, only)| own == only)
}
