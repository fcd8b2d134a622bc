//! A trial on a task list: what is left to run, in which order, and what the pairs show.

use super::statistics::{Figure, paired_costs, paired_passes};
use super::tasks::Task;
use super::{Arm, Changes, InPlay};
use crate::call::{Digest, digest};
use crate::config::Currency;
use crate::money::usage::Cost;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// It holds no prompt or command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskRun {
    pub id: String,
    pub started_ms: i64,
    pub changes: Changes,
    pub repository: String,
    pub commit: String,
    /// Stands for the prompts and commands.
    pub list: Digest,
    pub names: Vec<String>,
    pub rounds: u32,
    pub outcomes: Vec<FinishedRun>,
}

/// One task in one arm, once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedRun {
    pub task: usize,
    pub round: u32,
    pub arm: Arm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FinishedRun {
    pub place: PlannedRun,
    pub passed: bool,
    /// At off-peak prices.
    pub cost: Cost,
    #[serde(default)]
    pub in_play: InPlay,
}

/// What the pairs show, of one task or of all.
#[derive(Clone, Debug, Serialize)]
pub struct Paired {
    pub pairs: usize,
    pub cost_per_run: Figure,
    pub pass_rate: Figure,
}

impl TaskRun {
    pub fn digest_of(tasks: &[Task]) -> Digest {
        digest(tasks.iter().flat_map(|task| {
            let setup = task.setup.as_deref().unwrap_or_default();
            [task.prompt.as_str(), &task.check, setup]
        }))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.list == other.list
            && self.changes == other.changes
            && self.repository == other.repository
    }

    /// Each round takes the tasks in a new order. A task's two runs follow one another, with a coin for which is
    /// first, so a run that stops early leaves whole pairs.
    pub fn left(&self) -> Vec<PlannedRun> {
        let key = |place: &PlannedRun| (place.round, place.task, place.arm as u8);
        let done = BTreeSet::from_iter(self.outcomes.iter().map(|outcome| key(&outcome.place)));
        let mut places = Vec::new();
        for round in 0..self.rounds {
            let pair = |task: usize| format!("{round} {task}");
            let mut tasks = Vec::from_iter(0..self.names.len());
            tasks.sort_by_cached_key(|task| digest([self.id.as_str(), "order", &pair(*task)]));
            for task in tasks {
                let first = Arm::drawn_by(&[&self.id, &pair(task)]);
                places.extend([first, first.other()].map(|arm| PlannedRun { task, round, arm }));
            }
        }
        places.retain(|place| !done.contains(&key(place)));
        places
    }

    pub fn never_in_play(&self) -> bool {
        InPlay::never(self.outcomes.iter().map(|it| (it.place.arm, it.in_play)))
    }

    /// Of one task, or else of all. A run whose partner has not finished is left out.
    pub fn paired(&self, task: Option<usize>, currency: Currency) -> Paired {
        let mut sides: BTreeMap<_, [Option<&FinishedRun>; 2]> = BTreeMap::new();
        for outcome in &self.outcomes {
            let place = outcome.place;
            if task.is_none_or(|task| task == place.task) {
                let pair = sides.entry((place.task, place.round)).or_default();
                pair[place.arm as usize] = Some(outcome);
            }
        }
        let mut costs = Vec::new();
        let mut passes = Vec::new();
        for sides in sides.into_values() {
            if let [Some(control), Some(treatment)] = sides {
                costs.push([control, treatment].map(|side| side.cost.money(currency).0));
                passes.push([control.passed, treatment.passed]);
            }
        }
        Paired {
            pairs: costs.len(),
            cost_per_run: paired_costs(&costs),
            pass_rate: paired_passes(&passes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run() -> TaskRun {
        TaskRun {
            id: "run".into(),
            started_ms: 0,
            changes: Changes::default(),
            repository: String::new(),
            commit: String::new(),
            list: 0,
            names: vec![String::new(); 10],
            rounds: 4,
            outcomes: Vec::new(),
        }
    }

    #[test]
    fn each_task_runs_in_both_arms_in_a_mixed_order() {
        let places = run().left();
        assert_eq!(places.len(), 80);
        let is_pair = |two: &[PlannedRun]| two[0].task == two[1].task && two[0].arm != two[1].arm;
        assert!(places.chunks(2).all(is_pair));
        let control_first = places.chunks(2).filter(|two| two[0].arm == Arm::Control);
        assert!((10..=30).contains(&control_first.count()));
        let order = |round: &[PlannedRun]| Vec::from_iter(round.iter().map(|place| place.task));
        assert_ne!(order(&places[..20]), order(&places[20..40]));
    }

    #[test]
    fn it_goes_on_where_it_stopped_and_counts_only_whole_pairs() {
        let mut run = run();
        let places = run.left();
        run.outcomes
            .extend(places[..3].iter().map(|place| FinishedRun {
                place: *place,
                passed: true,
                cost: Cost::default(),
                in_play: InPlay::default(),
            }));
        assert_eq!(run.left(), places[3..]);
        assert_eq!(run.paired(None, Currency::Usd).pairs, 1);
    }
}
