//! `te reset`

use crate::cli::context::Context;
use crate::cli::output::Consent;
use crate::say;
use crate::session::Reset;
use anyhow::{Result, bail};

pub fn run(consent: &Consent, context: &mut Context) -> Result<()> {
    let repository = context.repository()?;
    consent.ask(&say!("reset-ask", repository = repository.label))?;
    // The fold erases it, once it has read what is new. If this one is cut off, the next does.
    let lock = context.lock_fold()?;
    let decisions = context.env.store.decisions(&repository.key);
    decisions.update(|decisions| decisions.reset = Some(Reset::Everything))?;
    if let Some(failure) = context.try_fold(&lock, &[])?.failures.first()
        && decisions.load_or_default()?.reset.is_some()
    {
        bail!(context.explain(failure));
    }
    context.done(&say!("reset-done", repository = repository.label))
}
