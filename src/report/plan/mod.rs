//! What a user could change, and how much less their own sessions would then have come to.
//!
//! Steps come in order of risk, and each saving is on top of those before it, so they add up. Every figure is an
//! estimate that takes the model to make the same steps.

mod by_hand;
mod compaction;
mod effort;
mod hours;
mod model;
mod since;
mod taken;
mod work;

pub use by_hand::changing_part;
pub use since::{BeforeAndSince, Outcome};
pub use taken::{Edit, Taken, TakenSteps};

use super::{Scope, Span};
use crate::config::Settings;
use crate::dsh::plugin::Installation;
use crate::environment::{Environment, local_day};
use crate::fold::Folded;
use crate::mechanisms::compaction::Culprit;
use crate::money::usage::{Cost, ModelId};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use work::{Rule, Work};

const RECENT_DAYS: u64 = 30;
/// Below either of these, a step is not worth a user's time.
const LEAST_SHARE: f64 = 0.02;
const LEAST_USD: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// The model is one whose peak hours hold.
    OffPeak(ModelId),
    Compaction {
        sessions: usize,
        /// Other settings that keep `te` from compacting, with the values that let it.
        also: Vec<(&'static str, &'static str)>,
    },
    Effort {
        from: &'static str,
        to: &'static str,
        /// The share of the reasoning that would go.
        spared: f64,
        /// The user's own sessions show that share. Otherwise it is a published one.
        is_own_figure: bool,
        /// DeepSeek has published what its models lose at a lower effort.
        is_on_deepseek: bool,
    },
    SubagentModel {
        from: String,
        to: String,
    },
    Model {
        from: String,
        to: String,
    },
    /// This and the rest are done by hand.
    SteadyCache {
        provider: Option<String>,
        share_lost: f64,
    },
    SteadyPrefix(Culprit),
    /// The repository has its own `compact_at`, which no global setting changes.
    CompactIn {
        repository: String,
        sessions: usize,
    },
    HideServers {
        repository: String,
        names: BTreeSet<String>,
        /// What keeps any tool from being hidden.
        obstacle: Option<Obstacle>,
    },
    FixFailures {
        repository: String,
        calls: u64,
    },
    StepLimit {
        sessions: usize,
    },
}

/// What keeps `te` from acting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    NotInstalled,
    NotLoaded,
    /// The key, and the value that removes it.
    Setting(&'static str, &'static str),
}

impl Obstacle {
    pub fn of(installation: Installation, settings: &Settings) -> Option<Self> {
        match installation {
            Installation::Absent => Some(Self::NotInstalled),
            Installation::Inert => Some(Self::NotLoaded),
            Installation::Loads if !settings.enabled => Some(Self::Setting("enabled", "on")),
            Installation::Loads if settings.shadow => Some(Self::Setting("shadow", "off")),
            Installation::Loads => None,
        }
    }
}

impl Change {
    /// For programs, and for naming a step in a command.
    pub fn topic(&self) -> &'static str {
        match self {
            Self::OffPeak(_) => "peak_hours",
            Self::Compaction { .. } => "compaction",
            Self::Effort { .. } => "effort",
            Self::SubagentModel { .. } => "subagent_model",
            Self::Model { .. } => "model",
            Self::SteadyCache { .. } => "cache",
            Self::SteadyPrefix(_) => "changing_prefix",
            Self::CompactIn { .. } => "repository_compaction",
            Self::HideServers { .. } => "unused_servers",
            Self::FixFailures { .. } => "recurring_failures",
            Self::StepLimit { .. } => "runaway_turns",
        }
    }

    /// Keys and values. A change that is made by hand has none.
    pub fn settings(&self) -> Vec<(&'static str, &str)> {
        match self {
            Self::OffPeak(_) => vec![("offpeak", "wait")],
            Self::Compaction { also, .. } => [&[("compact_at", "auto")], &also[..]].concat(),
            Self::Effort { to, .. } => vec![("effort", to)],
            Self::SubagentModel { to, .. } => vec![("subagent_model", to)],
            Self::Model { to, .. } => vec![("model", to)],
            Self::SteadyCache { .. }
            | Self::SteadyPrefix(_)
            | Self::CompactIn { .. }
            | Self::HideServers { .. }
            | Self::FixFailures { .. }
            | Self::StepLimit { .. } => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub change: Change,
    pub saving: Cost,
    /// The part of it that comes off a bill.
    pub billed_saving: Cost,
}

impl Step {
    /// Otherwise it is done by hand.
    pub fn has_settings(&self) -> bool {
        !self.change.settings().is_empty()
    }
}

pub struct Plan {
    /// `None` where it covers just what its scope does.
    pub days: Option<Span>,
    /// It is of all the user's own recent spending, and so the one that `te save` offers.
    pub is_whole: bool,
    pub cost: Cost,
    /// Some of that is what a plan's or a gateway's requests are worth at their makers' prices.
    pub is_worth: bool,
    /// The rest of it.
    pub billed: Cost,
    /// Some requests have no price at all, and are left out.
    pub has_unpriced: bool,
    /// What today's settings would have taken off, where the requests were made without them. No step counts it.
    pub already: Cost,
    pub steps: Vec<Step>,
    pub taken: Vec<Taken>,
    pub obstacle: Option<Obstacle>,
    /// By repository, its own settings that no step changes.
    pub overrides: BTreeMap<String, BTreeMap<&'static str, String>>,
}

/// What the steps are worked out from.
struct Evidence<'a> {
    scope: &'a Scope,
    env: &'a Environment,
    logs: &'a [Folded],
    covers: &'a dyn Fn(i64) -> bool,
    installation: Installation,
}

/// A plan while its steps are added.
struct Draft<'a> {
    work: Work,
    steps: Vec<Step>,
    least_usd: f64,
    taken: &'a [Taken],
}

impl Draft<'_> {
    /// Adds the step if it is worth it.
    fn offer(&mut self, change: Change, rule: &impl Rule) -> bool {
        let saving = self.work.saving(rule);
        // An effort or a model that was taken is not taken a notch further: that is for a trial to settle.
        let has_notches = matches!(
            change,
            Change::Effort { .. } | Change::SubagentModel { .. } | Change::Model { .. }
        );
        let is_taken = self.taken.iter().any(|taken| taken.topic == change.topic());
        let is_offered = saving.usd >= self.least_usd && !(has_notches && is_taken);
        if is_offered {
            let billed = self.work.billed_cost();
            self.work.apply(rule);
            let billed_saving = billed - self.work.billed_cost();
            self.steps.push(Step {
                change,
                saving,
                billed_saving,
            });
        }
        is_offered
    }
}

impl Plan {
    /// `logs` are those of the scope.
    pub fn of(scope: &Scope, env: &Environment, logs: &[Folded]) -> Result<Self> {
        let days = Self::days(scope)?;
        let covers = |time_ms| match days {
            Some(days) => days.contains(local_day(time_ms)),
            None => scope.covers(time_ms),
        };
        let evidence = &Evidence {
            scope,
            env,
            logs,
            covers: &covers,
            installation: env.dsh.installation(),
        };
        let mut work = Work::of(scope, env, &covers)?;
        let (cost, billed) = (work.cost(), work.billed_cost());
        let turns = hours::Turns::of(evidence);
        let compactions = compaction::Possible::of(evidence, &work);
        let efforts = effort::Efforts::of(&work);
        turns.apply_settings(&mut work);
        compactions.apply_settings(&mut work);
        efforts.apply_settings(&mut work);
        model::apply_settings(&mut work, &scope.prices);
        let already = cost - work.cost();

        let taken = match scope.is_from_exports() {
            true => Vec::new(),
            // A record that cannot be read must not cost a report. Taking or undoing a step names the cause.
            false => TakenSteps::in_force(env).unwrap_or_default(),
        };
        let mut draft = Draft {
            work,
            steps: Vec::new(),
            least_usd: LEAST_USD.max(cost.usd * LEAST_SHARE),
            taken: &taken,
        };
        let global = env.settings(None).settings;
        turns.offer(&mut draft);
        compactions.offer(&mut draft, &global);
        compactions.offer_by_hand(&mut draft);
        efforts.offer(&mut draft);
        model::offer(&mut draft, &scope.prices);
        by_hand::offer(&mut draft, evidence);
        let mut overrides = BTreeMap::new();
        for piece in draft.work.pieces() {
            if !overrides.contains_key(&piece.repository) {
                let own = BTreeMap::from_iter(piece.overrides());
                overrides.insert(piece.repository.clone(), own);
            }
        }
        for step in &draft.steps {
            if let Change::CompactIn { repository, .. } = &step.change
                && let Some(own) = overrides.get_mut(repository)
            {
                own.remove("compact_at");
            }
        }
        overrides.retain(|_, own| !own.is_empty());
        Ok(Self {
            overrides,
            days,
            is_whole: days.is_some() && scope.repository.is_none() && !scope.is_from_exports(),
            cost,
            is_worth: draft.work.pieces().any(|piece| !piece.is_billed),
            billed,
            has_unpriced: draft.work.has_unpriced,
            already: if already.usd >= draft.least_usd {
                already
            } else {
                Cost::default()
            },
            steps: draft.steps,
            taken,
            obstacle: Obstacle::of(evidence.installation, &global)
                .filter(|_| !scope.is_from_exports()),
        })
    }

    /// Where a scope names no days and no session: the last 30 days, or else the last 30 that had any spending.
    fn days(scope: &Scope) -> Result<Option<Span>> {
        if scope.is_dated() || scope.session.is_some() || scope.job.is_some() {
            return Ok(None);
        }
        let mut latest_ms = None;
        scope.each_entry(|entry| latest_ms = latest_ms.max(Some(entry.slot.time_ms)))?;
        let recent = Span::ending(scope.today(), RECENT_DAYS);
        let earlier = latest_ms.map(local_day).filter(|day| *day < recent.first);
        Ok(Some(
            earlier.map_or(recent, |day| Span::ending(day, RECENT_DAYS)),
        ))
    }

    /// Whether it has a step that `te` can take.
    pub fn has_settings(&self) -> bool {
        self.steps.iter().any(Step::has_settings)
    }

    pub fn saving(&self) -> Cost {
        self.steps.iter().map(|step| step.saving).sum()
    }

    pub fn share(&self, saving: Cost) -> f64 {
        saving.usd / self.cost.usd.max(f64::MIN_POSITIVE)
    }
}
