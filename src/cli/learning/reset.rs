//! `te reset`

use crate::cli::context::Context;
use crate::cli::output::Consent;
use crate::session::Distillery;
use anyhow::Result;

pub fn run(consent: &Consent, context: &mut Context) -> Result<()> {
    let repository = context.repository()?;
    consent.ask(&format!(
        "Forget the facts, tool evidence and turn lengths learned in {}?",
        repository.label
    ))?;
    // DSH's logs stay, so a reset is a cut-off time: deleted knowledge would come back with the next fold.
    let store = &context.env.store;
    store
        .decisions(&repository.key)
        .update(|decisions| decisions.reset_ms = Some(context.env.now_ms))?;
    store
        .distillery(&repository.key)
        .update(|distillery| *distillery = Distillery::default())?;
    store
        .activity(&repository.key)
        .update(|activity| activity.announced.clear())?;
    context.fold();
    context.done(&format!(
        "Reset {}. Only sessions from now on are learned from.",
        repository.label
    ))
}
