//! Finds in a log the point from which a trial of compaction counts the session.
//!
//! Up to there both arms are alike, so leaving that part out, and each session that never gets there, favours neither.

use crate::config::CompactAt;
use crate::mechanisms::compaction::SessionContext;
use crate::money::trial::Enrolment;
use crate::money::usage::{Prices, Purpose};
use crate::session::{Logged, Record, Summary};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct PointFinder {
    compact_at: [CompactAt; 2],
    context: SessionContext,
}

impl PointFinder {
    /// `None` in any other trial.
    pub fn of(enrolment: &Enrolment) -> Option<Self> {
        Some(Self {
            compact_at: enrolment.compact_at?,
            context: SessionContext::default(),
        })
    }

    /// For a record that the summary has just taken.
    pub fn observe(&mut self, logged: &Logged, summary: &mut Summary, prices: &Prices) {
        let split_ms = &mut summary.meter.spending.split_ms;
        let Record::Request(request) = &logged.record else {
            return;
        };
        if logged.inherited || request.purpose != Purpose::Agent || split_ms.is_some() {
            return;
        }
        self.context.observe(request);
        let price = prices.worth(&request.model, request.time_ms, self.context.tokens);
        let could_compact = |arm| self.context.is_large_enough(arm, price.as_ref());
        if self.compact_at.into_iter().any(could_compact) {
            *split_ms = Some(request.time_ms + 1);
            summary.quality.forget_earlier_turns();
        }
    }
}
