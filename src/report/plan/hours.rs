//! What waiting for off-peak would save. Only an unattended turn waits, and only before its first request.

use super::work::{Billing, Piece, Work};
use super::{Change, Draft, Evidence};
use crate::config::Offpeak;
use crate::fold::Folded;
use crate::money::usage::Prices;
use crate::money::usage::cost_model::cache_life_ms;
use std::collections::HashMap;

pub struct Turns<'a> {
    logs: HashMap<&'a str, &'a Folded>,
    prices: &'a Prices,
}

impl<'a> Turns<'a> {
    pub fn of(evidence: &Evidence<'a>) -> Self {
        let logs = evidence.logs.iter();
        Self {
            logs: logs.map(|log| (log.header.id.as_str(), log)).collect(),
            prices: &evidence.scope.prices,
        }
    }

    pub fn apply_settings(&self, work: &mut Work) {
        work.apply(&|piece: &Piece, billing: &mut Billing| {
            let waits = piece.resolved.settings.offpeak == Offpeak::Wait;
            billing.is_off_peak = waits && self.would_run_off_peak(piece);
        });
    }

    pub fn offer(&self, draft: &mut Draft) {
        let moves =
            |piece: &Piece| piece.follows_global("offpeak") && self.would_run_off_peak(piece);
        let first = draft.work.pieces().find(|piece| moves(piece));
        if let Some(model) = first.map(|piece| piece.slot.model.clone()) {
            let rule = |piece: &Piece, billing: &mut Billing| billing.is_off_peak |= moves(piece);
            draft.offer(Change::OffPeak(model), &rule);
        }
    }

    fn would_run_off_peak(&self, piece: &Piece) -> bool {
        let (model, time_ms) = (&piece.slot.model, piece.slot.first_ms());
        let wait_ms = || {
            let turns = self
                .logs
                .get(piece.top.as_str())?
                .bookmark
                .unattended_turns();
            let began_ms = turns.start_of_turn_at(time_ms)?;
            Some(self.prices.peak_ends(model, began_ms)? - began_ms)
        };
        // A wait that outlasts the cache may not pay, and a long turn can run into the next peak.
        let pays = |wait_ms: i64| {
            wait_ms < cache_life_ms(model)
                && self.prices.peak_ends(model, time_ms + wait_ms).is_none()
        };
        piece.price.surge > 1.0 && wait_ms().is_some_and(pays)
    }
}
