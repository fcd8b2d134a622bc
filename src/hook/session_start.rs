//! A session starts, resumes or was compacted: its facts, and the tools that it goes without.

use super::visit::Visit;
use super::wire::text;
use crate::call::safe;
use crate::dsh::tools::{self, WAY_BACK};
use crate::fold;
use crate::session::{Outlook, hides_tools};
use crate::store::ToolPlan;
use crate::toolprune::{Tool, way_back};
use crate::usage::counted;
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    let event = visit.event;
    let source = text(&event.source).unwrap_or("startup");
    let (is_subagent, is_seeded) = (event.subagent == Some(true), event.seeded == Some(true));
    let is_new = source == "startup" && visit.is_stranger;
    // The person chose another preset before the first prompt, so nothing of the first plan was ever sent.
    let is_recomposed = source == "preset";
    if is_recomposed {
        (
            visit.record.plan,
            visit.record.announcing,
            visit.record.happenings,
        ) = Default::default();
    }
    let sized = event
        .tools
        .iter()
        .flatten()
        .filter(|tool| safe::is_tool_name(&tool.name.0));
    let catalog: Vec<Tool> = sized
        .map(|tool| tools::describe(&tool.name.0, tool.bytes))
        .collect();
    let (memory, settings) = (
        visit.env.memory(&visit.record.repository)?,
        visit.settings.clone(),
    );
    let outlook = memory.outlook(&settings);

    if visit.record.top.is_none() && !is_subagent {
        visit.record.live.envelope = outlook.envelope();
        visit.wants_fold = source == "startup";
    }
    match visit.parent.take().filter(|_| is_new) {
        Some(parent) => {
            visit.record.plan = parent.plan;
            visit.record.live.inherit(&parent.live);
        }
        None if (is_new || is_recomposed) && !is_subagent && !is_seeded => {
            plan_tools(visit, &outlook, &catalog)?
        }
        // A session from before `te` knew it has spent something already.
        None if visit.is_stranger => {
            visit.record.account.session = fold::tab_of(visit.env, visit.id)?
        }
        None => {}
    }
    if let Some(offered) = &event.offered_tools {
        follow_last_request(
            &mut visit.record.plan,
            &catalog,
            &offered
                .iter()
                .map(|name| name.0.as_str())
                .collect::<Vec<_>>(),
        );
    }
    if source == "compact" {
        visit.record.context.note_compacted();
    }
    if source == "compact"
        || event.facts_lost == Some(true)
        || is_recomposed
        || source == "startup" && !is_seeded
    {
        let block = visit.record.live.teach(&outlook);
        if !block.lines.is_empty()
            && visit.note(
                "facts",
                &counted(block.lines.len(), "line"),
                !settings.shadow,
            )
        {
            visit.tell_model("facts", &block.text());
        }
    }
    let ToolPlan {
        hidden,
        blank_sections,
        way_back,
        is_rebuilt,
        ..
    } = visit.record.plan.clone();
    if way_back.is_some() {
        // On a resume, a tool's server may only be down for the moment.
        let may_exist = event.tools.is_none() || event.offered_tools.is_some();
        let exists = |name: &String| may_exist || catalog.iter().any(|tool| tool.name == *name);
        visit.reply.hide_tools = Some(
            hidden
                .into_iter()
                .map(|tool| tool.name)
                .filter(exists)
                .collect(),
        );
        // Told nothing, the shim leaves out the sections that the last request did.
        visit.reply.hide_sections =
            Some(blank_sections).filter(|_| !is_rebuilt || event.offered_tools.is_none());
        visit.reply.way_back = way_back;
    }
    Ok(())
}

fn plan_hiding(hidden: Vec<Tool>, catalog: &[Tool]) -> ToolPlan {
    let (blank_sections, way_back) = (
        tools::sections_of(&hidden, catalog),
        Some(way_back::description(&hidden)),
    );
    ToolPlan {
        hidden,
        blank_sections,
        way_back,
        ..ToolPlan::default()
    }
}

fn plan_tools(visit: &mut Visit, outlook: &Outlook, catalog: &[Tool]) -> Result<()> {
    let hidden = outlook.tools_to_hide(catalog);
    let groups: Vec<String> = way_back::groups(&hidden)
        .into_keys()
        .map(str::to_owned)
        .collect();
    let what = format!(
        "{} ({})",
        counted(hidden.len(), "unused tool"),
        groups.join(", ")
    );
    if hidden.is_empty() || !visit.note("tools", &what, hides_tools(&visit.settings)) {
        return Ok(());
    }
    visit.record.plan = plan_hiding(hidden, catalog);
    let announced = visit
        .env
        .store
        .activity(&visit.record.repository.key)
        .load_or_default()?
        .announced;
    if groups.iter().any(|group| !announced.contains(group)) {
        visit.record.announcing = groups;
        visit.tell_person(&format!(
            "te: new sessions here go without {what}. The model can ask for them; `te tools` shows why."
        ));
    }
    Ok(())
}

/// What the last request offered wins over what is stored, or the history's cache would be lost.
fn follow_last_request(plan: &mut ToolPlan, catalog: &[Tool], offered: &[&str]) {
    let mut absent: Vec<Tool> = catalog
        .iter()
        .filter(|tool| !offered.contains(&tool.name.as_str()))
        .cloned()
        .collect();
    if !offered.contains(&WAY_BACK) {
        *plan = ToolPlan::default();
    } else if plan.way_back.is_none() {
        *plan = ToolPlan {
            is_rebuilt: true,
            is_in_use: true,
            ..plan_hiding(absent, catalog)
        };
    } else {
        // A tool that `te` never hid was installed since, and the user wants it.
        absent.retain(|tool| plan.restored.contains(&tool.name));
        plan.restored
            .retain(|name| absent.iter().all(|tool| tool.name != *name));
        let (shown, hidden): (Vec<Tool>, _) = plan
            .hidden
            .drain(..)
            .partition(|tool| offered.contains(&tool.name.as_str()));
        plan.restored
            .extend(shown.into_iter().map(|tool| tool.name));
        plan.hidden = [hidden, absent].concat();
    }
}
