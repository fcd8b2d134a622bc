//! A turn or a session is over, so its log is worth folding.

use super::spend;
use super::visit::Visit;
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    visit.wants_fold = true;
    spend::charge_reported(visit);
    Ok(())
}
