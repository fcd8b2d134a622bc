//! The model called the tool that brings hidden ones back.

use super::visit::Visit;
use super::wire::text;
use crate::dsh::tools::describe;
use crate::toolprune::{Tool, way_back};
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    // The shim's list and not the record's: after a failed hook, only the shim knows what is hidden.
    let hidden: Vec<Tool> = visit
        .event
        .hidden_tools
        .iter()
        .flatten()
        .map(|name| describe(&name.0, 0))
        .collect();
    let wanted = way_back::asked_for(&hidden, text(&visit.event.group).unwrap_or_default());
    visit.tell_model("tools", &way_back::answer(&wanted, &hidden));
    visit.show_tools(wanted);
    Ok(())
}
