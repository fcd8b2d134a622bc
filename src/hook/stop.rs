//! A turn or a session is over, so its log is worth folding.

use super::spend;
use super::visit::Visit;
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    visit.wants_fold = true;
    let requests = spend::reported(visit);
    if !requests.is_empty() {
        // The fold settles the tabs anyway, so it must start even if this fails.
        let charged = spend::charge(visit, &requests, &visit.env.prices().0, |_, _| ());
        charged.unwrap_or_else(|error| visit.env.log_error("hook/stop", &error));
    }
    Ok(())
}
