//! A request is about to be sent: budgets, compaction, and `te`'s own model calls.

use super::spend;
use super::visit::Visit;
use super::wire::ModelCall;
use crate::session::Ask;
use crate::usage::Purpose;
use anyhow::Result;

const MODEL_TIMEOUT_MS: u32 = 60_000;

pub fn handle(visit: &mut Visit) -> Result<()> {
    let (prices, settings, now_ms) = (
        visit.env.prices().0,
        visit.settings.clone(),
        visit.env.now_ms,
    );
    let acts = !settings.shadow;
    let requests = spend::reported(visit);
    let check = spend::charge(visit, &requests, &prices, |account, today| {
        account.check(today, &settings)
    })?;
    visit.reply.counted = !requests.is_empty();
    for notice in &check.notices {
        if visit.note("budget", notice.trim_start_matches("te: "), acts) {
            visit.tell_person(notice);
        }
    }
    if !acts {
        return Ok(());
    }
    if check.stop.is_some() {
        (visit.reply.goes_on, visit.reply.stop_reason) = (Some(false), check.stop);
        return Ok(());
    }
    if let Some(last) = &visit.event.last_request {
        visit
            .record
            .context
            .observe(&last.request(Purpose::Agent, now_ms));
    }
    visit.reply.compact = visit.record.context.wants_compacting(&settings);
    if visit.record.top.is_none() {
        if let Some(advice) = visit.record.context.advice(&prices, now_ms, &settings) {
            visit.tell_person(&advice);
        }
        let call = |Ask {
                        id,
                        system,
                        prompt,
                        max_tokens,
                    }| ModelCall {
            id,
            system,
            prompt,
            max_tokens,
            timeout_ms: MODEL_TIMEOUT_MS,
            model: settings.paid_model.clone(),
        };
        visit.reply.model_calls = asks(visit)?.into_iter().flatten().map(call).collect();
    }
    Ok(())
}

fn asks(visit: &mut Visit) -> Result<[Option<Ask>; 2]> {
    let (record, settings, now_ms) = (&mut visit.record, &visit.settings, visit.env.now_ms);
    let for_guard = crate::session::guard_speaks(settings)
        .then(|| record.asks.for_guard(&mut record.live, settings, now_ms));
    let distillery = visit.env.store.distillery(&record.repository.key);
    let is_queued =
        settings.microskills.has_distiller() && distillery.load_or_default()?.has_request(now_ms);
    let for_distiller = is_queued
        .then(|| distillery.update(|distillery| record.asks.for_distiller(distillery, now_ms)));
    Ok([for_guard.flatten(), for_distiller.transpose()?.flatten()])
}
