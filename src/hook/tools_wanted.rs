//! The model called the tool that brings hidden ones back.

use super::visit::Visit;
use super::wire::text;
use crate::toolprune::way_back;
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    // With no record of what is hidden, an empty reply has the shim show everything.
    if visit.record.plan.way_back.is_some() {
        let wanted = way_back::asked_for(&visit.record.plan.hidden, text(&visit.event.group).unwrap_or_default());
        visit.tell_model("tools", &way_back::answer(&wanted, &visit.record.plan.hidden));
        visit.show_tools(wanted);
    }
    Ok(())
}
