//! Gives a log's records to the engine, as the events that hooks would have brought.

use super::machine::PastOffers;
use crate::call::{Place, Reading};
use crate::config::{CompactAt, Settings};
use crate::dsh::log::Bookmark;
use crate::dsh::tools::{DshTools, describe};
use crate::environment::Environment;
use crate::fold::{Folded, History};
use crate::mechanisms::compaction::{Changed, Estimate, Habits, Obstacle};
use crate::mechanisms::facts::{NoMachine, adopt};
use crate::money::usage::{Cost, Prices, Purpose, Request, Totals};
use crate::session::{
    Decisions, Effect, Episode, Event, Features, Gate, Knowledge, Known, Logged, Record, Sent,
    Session, Start, StartKind, Step, Topic,
};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::Path;

#[derive(Debug, Default, Serialize)]
pub struct Replayed {
    pub session_id: String,
    pub repository: String,
    pub started_ms: i64,
    pub forked_from: Option<String>,
    pub calls: usize,
    pub requests: usize,
    pub facts: Vec<String>,
    pub hidden_tools: Vec<String>,
    pub restored_tools: Vec<String>,
    pub hints: Vec<Hint>,
    pub nudges: Vec<Nudge>,
    pub notices: Vec<Nudge>,
    /// The facts that came after each of the log's own compactions.
    pub facts_again: Vec<Vec<String>>,
    /// The requests before which `te` would have asked for a compaction.
    pub compaction_requests: Vec<usize>,
    pub spent: Cost,
    /// The same, with plans and gateways at their makers' prices.
    pub worth: Cost,
    pub largest_context: u64,
    /// The models whose sessions `compact_at=auto` leaves alone.
    pub not_compacted: BTreeMap<String, Obstacle>,
    /// An estimate of what `compact_at=auto` would have taken off that. It can be negative.
    pub estimated_saving: Cost,
    pub estimated_compactions: usize,
    pub subagents: Vec<Replayed>,
    /// The setting that it was played with.
    #[serde(skip)]
    pub fixed_compact_at: Option<u32>,
    /// `te` did compact it, so it has no estimate.
    #[serde(skip)]
    pub was_compacted: bool,
}

#[derive(Debug, Serialize)]
pub struct Hint {
    pub call: usize,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Nudge {
    pub call: usize,
    pub reason: String,
    #[serde(skip)]
    pub found: crate::mechanisms::loops::Loop,
}

/// Plays one repository's sessions.
pub struct Player<'a> {
    env: &'a Environment,
    settings: &'a Settings,
    prices: &'a Prices,
    habits: Habits,
    episodes: Vec<Episode<'a>>,
    offers: &'a PastOffers,
    paths: &'a HashMap<&'a str, &'a Path>,
    /// By the session that they came from, oldest first. Those that came from none that is known are under "".
    children: HashMap<&'a str, Vec<&'a Folded>>,
}

impl<'a> Player<'a> {
    pub fn new(
        env: &'a Environment,
        settings: &'a Settings,
        prices: &'a Prices,
        history: &'a History,
        offers: &'a PastOffers,
        paths: &'a HashMap<&'a str, &'a Path>,
    ) -> Self {
        let started: HashMap<&str, i64> = history
            .logs()
            .map(|log| (log.header.id.as_str(), log.header.created_ms))
            .collect();
        let mut children: HashMap<&str, Vec<&Folded>> = HashMap::new();
        for log in history.logs() {
            let header = &log.header;
            let is_earlier = |parent: &&str| {
                started
                    .get(parent)
                    .is_some_and(|at| *at < header.created_ms)
            };
            let parent = header
                .delegated_by
                .as_deref()
                .or(header.forked_from.as_deref().filter(is_earlier));
            children
                .entry(parent.unwrap_or_default())
                .or_default()
                .push(log);
        }
        children
            .values_mut()
            .for_each(|logs| logs.sort_by_key(|log| log.header.created_ms));
        Self {
            env,
            settings,
            prices,
            habits: env.habits(),
            episodes: history.episodes(),
            offers,
            paths,
            children,
        }
    }

    pub fn play_all(&self) -> Vec<Replayed> {
        let firsts = self.children_of("").par_iter();
        firsts.flat_map(|log| self.play(log, None)).collect()
    }

    fn children_of(&self, session: &str) -> &[&'a Folded] {
        self.children.get(session).map_or(&[], Vec::as_slice)
    }

    /// The session with its subagents inside it, and then its forks.
    fn play(&self, log: &Folded, parent: Option<&Session>) -> Vec<Replayed> {
        let header = &log.header;
        let mut earlier = self.episodes.clone();
        earlier.retain(|episode| episode.last_ms < header.created_ms);
        let mut knowledge = Knowledge::of(&Episode::recent(earlier), &[]);
        adopt(
            &mut knowledge.facts,
            self.offers.pooled_before(header.created_ms),
        );
        let mut run = Run {
            player: self,
            log,
            parent,
            knowledge,
            place: self.env.place(&log.repository),
            session: Session::default(),
            replayed: self.outline(log),
            early: Some(Vec::new()),
            offer: BTreeMap::new(),
            last_request: None,
            summaries: Vec::new(),
            is_own: false,
            has_recall: false,
        };
        let children = self.children_of(&header.id);
        // A child starts from what its parent had been told by then.
        let mut snapshots: Vec<Session> = Vec::new();
        // It was read a moment ago, and whatever is wrong with it has been said.
        if let Ok(mut file) = File::open(self.paths[header.id.as_str()]) {
            let _ = Bookmark::default().advance(&mut file, header, |logged| {
                let is_born = |child: &&Folded| child.header.created_ms < logged.time_ms;
                while run.early.is_none() && children.get(snapshots.len()).is_some_and(is_born) {
                    snapshots.push(run.session.clone());
                }
                run.take(logged);
            });
        }
        run.start();
        run.send_summaries();
        snapshots.resize(children.len(), run.session);
        let mut sessions = vec![run.replayed];
        for (child, snapshot) in children.iter().zip(&snapshots) {
            let played = self.play(child, Some(snapshot));
            match child.header.delegated_by {
                Some(_) => sessions[0].subagents.extend(played),
                None => sessions.extend(played),
            }
        }
        sessions
    }

    /// What it cost, and nothing that takes playing it.
    pub fn outline(&self, log: &Folded) -> Replayed {
        let worth = |model: &_, time_ms, size| self.prices.worth(model, time_ms, size);
        let Estimate { made, possible } = Estimate::of(&log.summary.trace, &worth, &self.habits);
        let slots = &log.summary.meter.spending.slots;
        Replayed {
            session_id: log.header.id.clone(),
            repository: log.repository.label.clone(),
            started_ms: log.header.created_ms,
            forked_from: log.header.forked_from.clone(),
            spent: Totals::of(slots, self.prices).cost,
            worth: self.prices.worth_of(slots),
            largest_context: log.summary.meter.largest_context,
            not_compacted: Obstacle::among(slots, self.prices, self.env.now_ms),
            estimated_saving: possible.iter().map(|possible| possible.net).sum(),
            estimated_compactions: possible.len(),
            fixed_compact_at: match self.settings.compact_at {
                CompactAt::Tokens(size) => Some(size),
                CompactAt::Auto | CompactAt::Off => None,
            },
            was_compacted: made.iter().any(|made| made.is_own),
            ..Replayed::default()
        }
    }
}

/// One log being played.
struct Run<'a> {
    player: &'a Player<'a>,
    log: &'a Folded,
    parent: Option<&'a Session>,
    /// As of its start: a replay learns from a session only once that has ended.
    knowledge: Knowledge,
    place: Place,
    session: Session,
    replayed: Replayed,
    /// The log shows a session's tools only after its first prompt, so records wait here until its first answer.
    early: Option<Vec<Logged>>,
    offer: BTreeMap<String, u32>,
    last_request: Option<Sent>,
    /// The log says only after a summary whether `te` asked for it, so summaries wait here until the next request.
    summaries: Vec<(i64, Option<Request>)>,
    /// `te` asked for one of them, or for one that failed.
    is_own: bool,
    has_recall: bool,
}

impl Run<'_> {
    fn take(&mut self, logged: Logged) {
        match (&logged.record, &mut self.early) {
            (Record::Offer(offer), _) => self.offer.clone_from(offer),
            _ if logged.inherited => {}
            (Record::Request(_) | Record::Call(_), _) | (_, None) => {
                self.start();
                self.play(logged);
            }
            (_, Some(early)) => early.push(logged),
        }
    }

    fn start(&mut self) {
        let Some(early) = self.early.take() else {
            return;
        };
        let header = &self.log.header;
        let kind = match header.forked_from {
            Some(_) => StartKind::Forked { facts_lost: false },
            None => StartKind::Fresh,
        };
        self.send_start(kind, self.parent, header.created_ms);
        early.into_iter().for_each(|logged| self.play(logged));
    }

    fn send_start(&mut self, kind: StartKind, parent: Option<&Session>, time_ms: i64) {
        let catalog = self
            .offer
            .iter()
            .map(|(name, bytes)| describe(name, *bytes));
        let start = Start {
            kind,
            is_subagent: self.log.header.delegated_by.is_some(),
            parent,
            catalog: (!self.offer.is_empty()).then(|| catalog.collect()),
            offered: None,
            features: &Features::all(),
        };
        self.send(Event::Start(start), time_ms);
    }

    fn play(
        &mut self,
        Logged {
            record, time_ms, ..
        }: Logged,
    ) {
        match record {
            Record::Resumed => {
                self.send_start(StartKind::Resumed { facts_lost: false }, None, time_ms)
            }
            Record::Prompt { origin, text } => self.send(
                Event::Prompt {
                    origin,
                    text: &text,
                },
                time_ms,
            ),
            Record::Request(request) if request.purpose == Purpose::Agent => {
                self.send_step(request)
            }
            Record::Call(call) => {
                let place = self.place.clone();
                self.send(Event::Call(&Reading::of(&call, &place)), time_ms);
                self.replayed.calls += 1;
            }
            Record::Compacted(request) => self.summaries.push((time_ms, request)),
            Record::CompactionFailed
            | Record::Told {
                topic: Topic::Compacted | Topic::CompactedAgain,
                ..
            } => self.is_own = true,
            Record::TurnEnded(_) => {
                let last_request = self.last_request.take();
                self.send(Event::TurnEnded { last_request }, time_ms);
            }
            _ => {}
        }
    }

    fn send_step(&mut self, request: Request) {
        if !self.is_own {
            self.send_summaries();
        }
        let step = Step {
            last_request: self.last_request.take(),
            model: Some(request.model.clone()),
            is_headless: false,
            has_recall: self.has_recall,
            features: &Features::all(),
            prices: self.player.prices,
            habits: &self.player.habits,
        };
        let gate = if self.is_own {
            Gate::OPEN
        } else {
            Gate::WITHOUT_COMPACTION
        };
        self.send_through(gate, Event::Step(step), request.time_ms);
        self.send_summaries();
        self.replayed.requests += 1;
        let changed = Changed::default();
        self.last_request = Some(Sent { request, changed });
    }

    fn send_summaries(&mut self) {
        let is_unasked = !std::mem::take(&mut self.is_own);
        for (time_ms, request) in std::mem::take(&mut self.summaries) {
            let last_request = self.last_request.take();
            self.send(Event::TurnEnded { last_request }, time_ms);
            self.replayed.facts_again.push(Vec::new());
            let compacted = Event::Compacted {
                is_unasked,
                past: Default::default(),
                features: &Features::all(),
                request,
            };
            self.send(compacted, time_ms);
        }
    }

    fn send(&mut self, event: Event, now_ms: i64) {
        self.send_through(Gate::OPEN, event, now_ms);
    }

    fn send_through(&mut self, gate: Gate, event: Event, now_ms: i64) {
        let known = Known {
            knowledge: &self.knowledge,
            decisions: &Decisions::default(),
            settings: self.player.settings,
            machine: &NoMachine,
            toolbox: &DshTools,
            now_ms,
        };
        for decided in self.session.step(event, &known, gate) {
            self.note(decided.effect);
        }
    }

    fn note(&mut self, effect: Effect) {
        let replayed = &mut self.replayed;
        let call = replayed.calls;
        let nudge = |found: crate::mechanisms::loops::Loop| Nudge {
            call,
            reason: found.reason(),
            found,
        };
        match effect {
            Effect::Teach { lines, .. } | Effect::Note { facts: lines, .. } => {
                *replayed
                    .facts_again
                    .last_mut()
                    .unwrap_or(&mut replayed.facts) = lines;
            }
            Effect::HideTools(plan) => {
                replayed.hidden_tools = plan.hidden.into_iter().map(|tool| tool.name).collect()
            }
            Effect::KeepHidden(hiding) if replayed.requests == 0 => {
                replayed.hidden_tools = hiding.tools
            }
            Effect::ShowTools { names, .. } => replayed.restored_tools.extend(names),
            Effect::Hint(text) => replayed.hints.push(Hint { call, text }),
            Effect::Nudge(found) => replayed.nudges.push(nudge(found)),
            Effect::StillLooping(found) => replayed.notices.push(nudge(found)),
            Effect::Compact { .. } => replayed.compaction_requests.push(replayed.requests),
            Effect::OfferRecall => self.has_recall = true,
            _ => {}
        }
    }
}
