//! What the next lower effort would save: a share of the reasoning, as it is written and as it is read again.

use super::work::{Billing, Piece, Work};
use super::{Change, Draft};
use crate::config::Value as _;
use crate::money::usage::Purpose;
use std::collections::{BTreeMap, BTreeSet};

/// DeepSeek says that `max` runs 1.6 to 1.8 times as long as `high`.
const PUBLISHED_MAX: f64 = 1.6;
/// On a public leaderboard `low` cost 17% less than `high`, and reasoning is 46% of a usual bill.
const PUBLISHED_LOW: f64 = 1.0 - 0.17 / 0.46;
/// With fewer sessions at either effort, the work differs more than the efforts do.
const FEWEST_SESSIONS: usize = 10;

/// How much each effort reasons, where `high` is 1.
pub struct Efforts {
    own_max: Option<f64>,
    own_low: Option<f64>,
}

#[derive(Default)]
struct Sample<'a> {
    sessions: BTreeSet<&'a str>,
    requests: u64,
    reasoning: u64,
}

impl Efforts {
    pub fn of(work: &Work) -> Self {
        let mut samples: BTreeMap<(&str, &str), Sample> = BTreeMap::new();
        for piece in work.pieces().filter(|piece| !piece.is_subagent) {
            let slot = &piece.slot;
            if let Some(effort) = effort_of(piece) {
                let sample = samples.entry((&slot.model.name, effort)).or_default();
                sample.sessions.insert(&piece.session);
                sample.requests += slot.requests;
                sample.reasoning += slot.parts.reasoning;
            }
        }
        samples
            .retain(|_, sample| sample.sessions.len() >= FEWEST_SESSIONS && sample.reasoning > 0);
        let each = |sample: &Sample| sample.reasoning as f64 / sample.requests as f64;
        // On the one model that has the most requests to compare.
        let own = |wanted: &str| {
            let at_effort = samples.iter().filter(|((_, effort), _)| *effort == wanted);
            let pairs = at_effort
                .filter_map(|((model, _), sample)| Some((sample, samples.get(&(*model, "high"))?)));
            let (sample, high) =
                pairs.max_by_key(|(one, other)| one.requests.min(other.requests))?;
            Some(each(sample) / each(high))
        };
        Self {
            own_max: own("max"),
            own_low: own("low"),
        }
    }

    pub fn apply_settings(&self, work: &mut Work) {
        work.apply(&|piece: &Piece, billing: &mut Billing| {
            let settings = &piece.resolved.settings;
            let own = settings.subagent_effort.show();
            let effort = match piece.is_subagent && own != "off" {
                true => own,
                false => settings.effort.show(),
            };
            let left = self.reasoning_left(piece, &effort);
            billing.reasoning_left = left.map_or(1.0, |left| left.min(1.0));
        });
    }

    /// One notch at a time.
    pub fn offer(&self, draft: &mut Draft) {
        let is_touched = |piece: &Piece| {
            let has_own =
                piece.is_subagent && piece.resolved.settings.subagent_effort.show() != "off";
            // Nothing says how much such an effort as `medium` reasons, so a step could raise it.
            let set = piece.resolved.settings.effort.show();
            let is_comparable = set == "off" || self.weight(&set).is_some();
            piece.follows_global("effort") && !has_own && is_comparable
        };
        for (from, to, own) in [("max", "high", self.own_max), ("high", "low", self.own_low)] {
            let is_used = |piece: &Piece| is_touched(piece) && effort_of(piece) == Some(from);
            let Some((before, after)) = self.weight(from).zip(self.weight(to)) else {
                continue;
            };
            let change = Change::Effort {
                from,
                to,
                spared: 1.0 - after / before,
                is_own_figure: own.is_some(),
                is_on_deepseek: (draft.work.pieces().filter(|piece| is_used(piece)))
                    .all(|piece| piece.slot.model.is_deepseeks()),
            };
            // The setting also raises a session that ran lower, and that counts against it.
            let rule = |piece: &Piece, billing: &mut Billing| {
                if let Some(left) = self.reasoning_left(piece, to).filter(|_| is_touched(piece)) {
                    billing.reasoning_left = left;
                }
            };
            if draft.work.pieces().any(is_used) && draft.offer(change, &rule) {
                return;
            }
        }
    }

    fn weight(&self, effort: &str) -> Option<f64> {
        match effort {
            "max" => Some(self.own_max.unwrap_or(PUBLISHED_MAX)),
            "high" => Some(1.0),
            "low" => Some(self.own_low.unwrap_or(PUBLISHED_LOW)),
            "none" => Some(0.0),
            _ => None,
        }
    }

    fn reasoning_left(&self, piece: &Piece, effort: &str) -> Option<f64> {
        let before = self
            .weight(effort_of(piece)?)
            .filter(|weight| *weight > 0.0)?;
        Some(self.weight(effort)? / before)
    }
}

/// `None` where no setting would change it, or the route names no effort and so may have none.
/// DeepSeek's own API takes `high` where none is named.
fn effort_of(piece: &Piece) -> Option<&str> {
    let is_settable = piece.is_on_first_route && piece.slot.purpose == Purpose::Agent;
    let is_deepseeks = piece.slot.model.provider.as_deref() == Some("deepseek-official");
    let effort = piece
        .slot
        .effort
        .as_deref()
        .or(is_deepseeks.then_some("high"));
    effort.filter(|_| is_settable)
}
