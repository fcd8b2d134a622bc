//! A person's prompt or a goal's round. The prompt is searched for hidden tools and never stored.

use super::spend;
use super::visit::Visit;
use super::wire::text;
use crate::dsh::tools::GOAL_FAMILY;
use crate::toolprune::way_back;
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    // They belong to the turn that has just ended.
    spend::charge_reported(visit);
    let announced = std::mem::take(&mut visit.record.announcing);
    if !announced.is_empty() {
        visit
            .env
            .store
            .activity(&visit.record.repository.key)
            .update(|activity| activity.announced.extend(announced))?;
    }
    visit.record.live.start_turn();
    visit.record.account.start_turn();
    let is_follow_up = std::mem::replace(&mut visit.record.plan.is_in_use, true);
    let named_in = if is_follow_up {
        way_back::named_in_follow_up
    } else {
        way_back::named_in
    };
    let hidden = &visit.record.plan.hidden;
    let mut wanted = named_in(hidden, text(&visit.event.prompt).unwrap_or_default());
    if visit.event.goal_round == Some(true) {
        wanted.extend(way_back::asked_for(hidden, GOAL_FAMILY));
    }
    wanted.sort();
    wanted.dedup();
    visit.show_tools(wanted);
    Ok(())
}
