//! What `compact_at=auto` would save in the sessions that went without it.

use super::work::{Billing, Piece, Work};
use super::{Change, Draft, Evidence, Obstacle};
use crate::config::{CompactAt, Settings};
use crate::dsh::plugin::Installation;
use crate::mechanisms::compaction::Estimate;
use crate::money::usage::cost_model::LONG_CONTEXT;
use std::collections::{BTreeSet, HashMap};

pub struct Possible {
    sessions: HashMap<String, LongSession>,
    installation: Installation,
}

struct LongSession {
    /// The share of its input's cost that would remain. It is more than all where compacting would not have paid.
    input_left: f64,
    largest_context: u64,
}

impl Possible {
    pub fn of(evidence: &Evidence, work: &Work) -> Self {
        let inputs = work.by_session(|piece| piece.input_cost().usd);
        let habits = evidence.env.habits();
        let worth = |model: &_, time_ms, size| evidence.scope.prices.worth(model, time_ms, size);
        let mut sessions = HashMap::new();
        for log in evidence.logs {
            let largest_context = log.summary.meter.largest_context;
            let input = inputs.get(&log.header.id).filter(|usd| **usd > 0.0);
            let Some(input) = input.filter(|_| largest_context >= LONG_CONTEXT) else {
                continue;
            };
            let mut possible = Estimate::of(&log.summary.trace, &worth, &habits).possible;
            possible.retain(|one| (evidence.covers)(one.time_ms));
            if !possible.is_empty() {
                let net: f64 = possible.iter().map(|one| one.net.usd).sum();
                let session = LongSession {
                    input_left: (1.0 - net / input).max(0.0),
                    largest_context,
                };
                sessions.insert(log.header.id.clone(), session);
            }
        }
        Self {
            sessions,
            installation: evidence.installation,
        }
    }

    pub fn apply_settings(&self, work: &mut Work) {
        work.apply(&|piece: &Piece, billing: &mut Billing| {
            let is_auto = piece.resolved.settings.compact_at == CompactAt::Auto;
            if let Some(session) = self.sessions.get(&piece.session)
                && is_auto
                && self.is_compacted_now(piece, session)
            {
                billing.input_left = session.input_left;
            }
        });
    }

    pub fn offer(&self, draft: &mut Draft, global: &Settings) {
        let also = [
            (!global.enabled).then_some(("enabled", "on")),
            global.shadow.then_some(("shadow", "off")),
        ];
        let also = also.into_iter().flatten().collect();
        let follows = |piece: &Piece| piece.follows_global("compact_at");
        self.offer_for(draft, follows, |sessions| Change::Compaction {
            sessions,
            also,
        });
    }

    pub fn offer_by_hand(&self, draft: &mut Draft) {
        let has_own = |piece: &&Piece| {
            piece
                .overrides()
                .map(|(key, _)| key)
                .any(|key| key == "compact_at")
        };
        let is_acted_in =
            |piece: &&Piece| Obstacle::of(self.installation, &piece.resolved.settings).is_none();
        let pieces = draft.work.pieces().filter(has_own).filter(is_acted_in);
        for repository in BTreeSet::from_iter(pieces.map(|piece| piece.repository.clone())) {
            let change = |sessions| Change::CompactIn {
                repository: repository.clone(),
                sessions,
            };
            self.offer_for(draft, |piece| piece.repository == repository, change);
        }
    }

    fn offer_for(
        &self,
        draft: &mut Draft,
        is_reached: impl Fn(&Piece) -> bool,
        change: impl FnOnce(usize) -> Change,
    ) {
        let touched = |piece: &Piece| {
            let session = self.sessions.get(&piece.session)?;
            (is_reached(piece) && !self.is_compacted_now(piece, session)).then_some(session)
        };
        let pieces = draft.work.pieces().filter(|piece| touched(piece).is_some());
        let sessions = BTreeSet::from_iter(pieces.map(|piece| &piece.session)).len();
        let rule = |piece: &Piece, billing: &mut Billing| {
            if let Some(session) = touched(piece) {
                billing.input_left = session.input_left;
            }
        };
        draft.offer(change(sessions), &rule);
    }

    fn is_compacted_now(&self, piece: &Piece, session: &LongSession) -> bool {
        let settings = &piece.resolved.settings;
        let is_due = match settings.compact_at {
            CompactAt::Off => false,
            CompactAt::Auto => true,
            CompactAt::Tokens(limit) => session.largest_context >= limit.into(),
        };
        is_due && Obstacle::of(self.installation, settings).is_none()
    }
}
