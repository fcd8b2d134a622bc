//! One of `te`'s own model calls has ended, with an answer or without.

use super::spend;
use super::visit::Visit;
use super::wire::text;
use crate::store::Bill;
use crate::usage::{Parts, Purpose};
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    let (event, record, store) = (visit.event, &mut visit.record, &visit.env.store);
    let answer = text(&event.answer);
    let heard = event.call_id.and_then(|id| {
        record.asks.hear(
            id,
            answer.unwrap_or_default(),
            &mut record.live,
            &visit.settings,
        )
    });
    let Some(purpose) = heard else { return Ok(()) };
    let repository = record.repository.clone();
    if let Some(billed) = &event.last_request {
        let mut request = billed.request(purpose, visit.env.now_ms);
        store.overhead(visit.id).update(|bill| {
            (bill.session, bill.repository) = (visit.id.to_owned(), repository.clone());
            request.seq = bill.spending.through + 1;
            bill.spending.add(&request, Parts::default());
        })?;
        spend::charge(
            visit,
            &[(Bill::tab_key(visit.id, true), request)],
            &visit.env.prices().0,
            |_, _| (),
        )?;
    }
    if purpose == Purpose::Distiller {
        store
            .distillery(&repository.key)
            .update(|distillery| distillery.hear(answer))?;
        visit.wants_fold = true;
    }
    Ok(())
}
